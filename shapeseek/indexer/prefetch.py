"""Reading ahead of the model, on several cores and within a memory budget."""

import threading
from collections.abc import Generator, Sequence
from queue import SimpleQueue
from typing import NamedTuple

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.types import Geometry
from shapeseek.indexer.loading import Facts, arrays_of, load, time_limit_s
from shapeseek.indexer.plan import Job
from shapeseek.indexer.workers import Workers

BUDGET_BYTES = 400_000_000
_MOST_FILES_AHEAD = 64
_GROWTH_WHEN_READ = 4


class Loaded(NamedTuple):
    job: Job
    geometry: Geometry
    facts: Facts

    @property
    def memory(self) -> int:
        return sum(array.nbytes for array in arrays_of(self.geometry))


class Failed(NamedTuple):
    job: Job
    reason: str


def prefetch(jobs: Sequence[Job], processes: int) -> Generator[Loaded | Failed]:
    """One result for each job, as they become ready."""
    readers = _Readers(jobs)
    try:
        for _ in range(min(processes, len(jobs))):
            threading.Thread(target=readers.read_jobs, daemon=True).start()
        for _ in jobs:
            yield readers.next_result()
    finally:
        readers.stop()


class _Readers:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self._pending = list(reversed(jobs))
        self._workers = Workers()
        self._ready: SimpleQueue[tuple[Loaded | Failed | Exception, int]] = SimpleQueue()
        self._room = threading.Condition()
        self._held = 0

    def read_jobs(self) -> None:
        while (job := self._next_job()) is not None:
            result = self._read(job)
            memory = result.memory if isinstance(result, Loaded) else 0
            weight = max(memory, BUDGET_BYTES // _MOST_FILES_AHEAD)
            self._release(_GROWTH_WHEN_READ * job.disk_size - weight)  # the estimate gives way to the truth
            self._ready.put((result, weight))

    def next_result(self) -> Loaded | Failed:
        result, weight = self._ready.get()
        self._release(weight)
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        with self._room:
            self._pending.clear()
            self._room.notify_all()
        self._workers.close()

    def _read(self, job: Job) -> Loaded | Failed | Exception:
        timeout_s = time_limit_s(job.disk_size)
        try:
            return Loaded(job, *self._workers.call(load, job.path, job.source.root, timeout_s=timeout_s))
        except UnreadableFileError as error:
            return Failed(job, str(error))
        except Exception as error:  # no fault of the file's, so it is raised in the caller's thread
            return error

    def _next_job(self) -> Job | None:
        with self._room:
            self._room.wait_for(lambda: self._held < BUDGET_BYTES or not self._pending)
            if not self._pending:
                return None
            job = self._pending.pop()
            self._held += _GROWTH_WHEN_READ * job.disk_size
            return job

    def _release(self, weight: int) -> None:
        with self._room:
            self._held -= weight
            self._room.notify_all()
