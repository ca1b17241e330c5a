"""One run of the indexer. Each batch is one transaction, so a kill loses that batch alone."""

import os
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from shapeseek.analysis.analyser import Analyser
from shapeseek.errors import ShapeseekError
from shapeseek.indexer import drives, rows
from shapeseek.indexer.batches import Done, Outcome, process
from shapeseek.indexer.plan import Job, Plan, make_plan
from shapeseek.indexer.prefetch import Failed
from shapeseek.indexer.results import IndexReport, Progress
from shapeseek.store import ledger, moves, sources
from shapeseek.store.database import Database
from shapeseek.store.neighbours import Indexes
from shapeseek.store.paths import AnyPath, absolute, file_on_disk
from shapeseek.store.records import Failure, KindOption, Source, UpOption

_MOST_READERS = 8  # each takes memory, and more would only wait for the model


def source_at(
    path: AnyPath, kind: KindOption, up: UpOption, exclude: Sequence[str], root: AnyPath | None
) -> Source:
    place = Path(absolute(path))
    own_root = place if place.is_dir() else file_on_disk(str(place)).parent.parent
    return Source(absolute(path), absolute(own_root if root is None else root), kind, up, tuple(exclude))


def _is_on_disk(path: str) -> bool:
    return os.path.lexists(file_on_disk(path))


@dataclass
class _Tally:
    plan: Plan
    done: int = 0
    indexed: set[str] = field(default_factory=set)
    scenes: list[str] = field(default_factory=list)
    warned: int = 0


class Indexer:
    def __init__(
        self, database: Database, indexes: Indexes, analyser: Analyser, make_analyser: Callable[[], Analyser]
    ) -> None:
        """`make_analyser` is sent to Ray workers, which each need an analyser of their own."""
        self._database, self._indexes = database, indexes
        self._make_analyser, self._analyser = make_analyser, analyser

    def index(
        self, chosen: Sequence[Source], *, ray: str | None, progress: Callable[[Progress], object]
    ) -> IndexReport:
        """With no sources, rescans the remembered ones."""
        with self._database.indexing():
            plan = make_plan(
                self._database, list(dict.fromkeys(chosen)) or self._remembered(), self._analyser.fingerprint
            )
            tally = _Tally(plan)
            if plan.jobs:
                progress(Progress(0, len(plan.jobs), len(plan.failed)))
                with closing(self._outcomes(plan.jobs, ray)) as batches:
                    for batch in batches:
                        self._write(batch, tally)
                        progress(Progress(tally.done, len(plan.jobs), len(plan.failed)))

            with self._database.write() as connection:
                may_come_back = partial(drives.may_come_back, sources.identities(connection))
                moved = moves.settle(connection, _is_on_disk, may_come_back)
                sources.forget_vanished(connection, _is_on_disk)
                ledger.sweep(connection)
            if plan.jobs or plan.missing:
                self._indexes.maintain()

        only_moved = tally.indexed.intersection(moved.values())
        return IndexReport(
            indexed=len(tally.indexed - only_moved),
            unchanged=plan.unchanged + len(only_moved),
            removed=len(plan.missing - moved.keys()),
            failed=tuple(sorted(plan.failed, key=lambda failure: failure.path)),
            moved=len(moved),
            scenes=tuple(sorted(tally.scenes)),
            warned=tally.warned,
        )

    def remove(self, paths: Sequence[str]) -> int:
        removed = 0
        with self._database.indexing(), self._database.write() as connection:
            for path in paths:
                withdrawn = ledger.withdraw_within(connection, path)
                if not (sources.forget(connection, path) or withdrawn):
                    raise ShapeseekError(f"{path} is not in the library, so nothing was removed.")
                sources.ignore(connection, path)
                removed += withdrawn
            ledger.sweep(connection)
        return removed

    def _remembered(self) -> list[Source]:
        with self._database.read() as connection:
            if not (remembered := sources.remembered(connection)):
                raise ShapeseekError("There is nothing to rescan yet. Name a folder: shapeseek index FOLDER")
            return remembered

    def _outcomes(self, jobs: Sequence[Job], ray: str | None) -> Generator[list[Outcome]]:
        if ray is None:
            readers = min(os.cpu_count() or 1, _MOST_READERS)
            return process(jobs, self._analyser, is_stored=self._is_stored, readers=readers)
        from shapeseek.indexer.cluster import process_on_ray

        with self._database.read() as connection:
            stored = ledger.analysis_keys(connection)
        return process_on_ray(ray, jobs, self._make_analyser, self._analyser.fingerprint, stored)

    def _is_stored(self, key: bytes) -> bool:
        with self._database.read() as connection:
            return ledger.analysis_with(connection, key) is not None

    def _write(self, batch: Sequence[Outcome], tally: _Tally) -> None:
        done = [outcome for outcome in batch if isinstance(outcome, Done)]
        failed = [outcome for outcome in batch if isinstance(outcome, Failed)]
        failures = [Failure(job.path, reason) for job, reason in failed]
        with self._database.write() as connection:
            unchanged = rows.write(connection, done, self._analyser.fingerprint)
            sources.record_failures(connection, failures)
            for job, _ in failed:
                ledger.withdraw_if_changed(connection, job.path, job.stamp)
        tally.done += len(batch)
        tally.plan.failed += failures
        tally.plan.unchanged += len(unchanged)
        tally.indexed.update(job.path for job, *_ in done if job.path not in unchanged)
        tally.scenes += [job.path for job, _, _, analysis in done if analysis and analysis.kind == "scene"]
        tally.warned += sum(bool(outcome.facts.warnings) for outcome in done)
