"""One run of the indexer. Each batch is one transaction, so a kill loses that batch alone."""

import os
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from shapeseek.analysis.analyser import Analyser
from shapeseek.errors import ShapeseekError
from shapeseek.indexer import drives, naming, rows
from shapeseek.indexer.batches import Done, Outcome, process
from shapeseek.indexer.plan import Job, Plan, make_plan, record
from shapeseek.indexer.prefetch import Failed
from shapeseek.indexer.results import IndexReport, Progress
from shapeseek.store import ledger, moves, places, sources
from shapeseek.store.database import Database
from shapeseek.store.neighbours import Indexes
from shapeseek.store.records import Failure, Source

_MOST_READERS = 8  # each takes memory, and more would only wait for the model


@dataclass
class _Tally:
    plan: Plan
    done: int = 0
    warned: int = 0
    indexed: set[str] = field(default_factory=set)
    failed: list[Failure] = field(default_factory=list)
    scenes: list[str] = field(default_factory=list)

    def progress(self) -> Progress:
        return Progress(self.done, len(self.plan.jobs), len(self.plan.failed) + len(self.failed))

    def report(self, moved: Mapping[str, str]) -> IndexReport:
        indexed = len(self.indexed.difference(moved.values()))
        return IndexReport(
            indexed=indexed,
            unchanged=self.plan.unchanged + self.done - indexed - len(self.failed),
            removed=len(self.plan.missing - moved.keys()),
            failed=tuple(sorted(self.plan.failed + self.failed, key=lambda failure: failure.path)),
            moved=len(moved),
            scenes=tuple(sorted(self.scenes)),
            warned=self.warned,
            unsupported=dict(self.plan.unsupported.most_common()),
        )


class Indexer:
    def __init__(
        self, database: Database, indexes: Indexes, analyser: Analyser, make_analyser: Callable[[], Analyser]
    ) -> None:
        """`make_analyser` is sent to Ray workers, which each need an analyser of their own."""
        self._database, self._indexes = database, indexes
        self._make_analyser, self._analyser = make_analyser, analyser

    def index(
        self, named: Sequence[Source], *, ray: str | None, progress: Callable[[Progress], object]
    ) -> IndexReport:
        """With no sources, rescans the remembered ones."""
        with self._database.indexing():
            chosen = self._choose(named)
            plan = make_plan(self._database, chosen, self._analyser.fingerprint)
            with self._database.write() as connection:
                record(connection, plan, chosen)

            tally = _Tally(plan)
            if plan.jobs:
                progress(tally.progress())
                with closing(self._outcomes(plan.jobs, ray)) as batches:
                    for batch in batches:
                        self._write(batch, tally)
                        progress(tally.progress())

            with self._database.write() as connection:
                moved = moves.settle(connection, drives.comeback_check(connection))
                for path in sources.vanished(connection):
                    sources.forget(connection, path)
                    places.forget(connection, places.known_within(connection, path))
                swept = ledger.sweep(connection)
            if plan.jobs or swept:
                self._indexes.maintain()
        return tally.report(moved)

    def remove(self, paths: Sequence[str]) -> int:
        removed = 0
        with self._database.indexing(), self._database.write() as connection:
            for path in paths:
                withdrawn = ledger.withdraw_within(connection, path)
                if not (sources.forget(connection, path) or withdrawn):
                    raise ShapeseekError(f"{path} is not in the library, so nothing was removed.")
                places.forget(connection, places.known_within(connection, path))
                sources.ignore(connection, path)
                removed += withdrawn
            ledger.sweep(connection)
        return removed

    def _choose(self, named: Sequence[Source]) -> list[Source]:
        with self._database.read() as connection:
            earlier = sources.remembered(connection)
        if not (named or earlier):
            raise ShapeseekError("There is nothing to rescan yet. Name a folder: shapeseek index FOLDER")
        return naming.spelled_as_before(named, earlier) or earlier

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
        tally.failed += failures
        tally.indexed |= {outcome.job.path for outcome in done} - unchanged
        tally.scenes += [one.job.path for one in done if one.analysis and one.analysis.kind == "scene"]
        tally.warned += sum(bool(outcome.facts.warnings) for outcome in done)
