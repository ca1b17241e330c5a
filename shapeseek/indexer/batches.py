"""Jobs to outcomes, a batch at a time. A local run and a Ray worker both go through here."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import Analysis
from shapeseek.geometry.types import Geometry
from shapeseek.indexer.analysing import analyse_each
from shapeseek.indexer.loading import Facts
from shapeseek.indexer.plan import Job
from shapeseek.indexer.prefetch import BUDGET_BYTES, Failed, Loaded, prefetch
from shapeseek.store.records import KindOption, UpOption

BATCH_FILES = 16
_BATCH_VERTICES = 600_000  # scans are slow, so that few of them are in flight at once


class Done(NamedTuple):
    job: Job
    facts: Facts
    key: bytes
    analysis: Analysis | None
    """None if the library already has one with this key."""


Outcome = Done | Failed


def process(
    jobs: Sequence[Job], analyser: Analyser, *, is_stored: Callable[[bytes], bool], readers: int
) -> Generator[list[Outcome]]:
    with closing(prefetch(jobs, readers)) as results:
        for batch in _in_batches(results):
            yield _analyse_batch(batch, analyser, is_stored)


def _in_batches(results: Iterable[Loaded | Failed]) -> Iterator[list[Loaded | Failed]]:
    batch: list[Loaded | Failed] = []
    vertices = memory = 0
    for result in results:
        batch.append(result)
        if isinstance(result, Loaded):
            vertices += result.facts.points
            memory += result.memory
        if len(batch) == BATCH_FILES or vertices > _BATCH_VERTICES or memory > BUDGET_BYTES:
            yield batch
            batch, vertices, memory = [], 0, 0
    if batch:
        yield batch


def _analyse_batch(
    batch: Sequence[Loaded | Failed], analyser: Analyser, is_stored: Callable[[bytes], bool]
) -> list[Outcome]:
    keyed = [(_key(loaded, analyser.fingerprint), loaded) for loaded in batch if isinstance(loaded, Loaded)]
    wanted: dict[tuple[KindOption, UpOption], dict[bytes, Geometry]] = defaultdict(dict)
    for key, (job, geometry, _) in keyed:
        if not is_stored(key):
            wanted[job.source.kind, job.source.up][key] = geometry
    answers: dict[bytes, Analysis | str] = {}
    for (kind, up), geometries in wanted.items():
        answers |= zip(geometries, analyse_each(analyser, list(geometries.values()), kind, up), strict=True)

    outcomes: list[Outcome] = [failed for failed in batch if isinstance(failed, Failed)]
    for key, (job, _, facts) in keyed:
        answer = answers.get(key)
        outcomes.append(Failed(job, answer) if isinstance(answer, str) else Done(job, facts, key, answer))
    return outcomes


def _key(loaded: Loaded, fingerprint: str) -> bytes:
    source = loaded.job.source
    options = f"{source.kind} {source.up} {fingerprint}"
    return hashlib.sha256(loaded.facts.digest + options.encode()).digest()[:16]
