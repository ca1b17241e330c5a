"""The indexer's batches on Ray. Workers read the files from a shared file system, and the driver writes."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from shapeseek.analysis.analyser import Analyser
from shapeseek.errors import ModelUnavailableError, ShapeseekError
from shapeseek.indexer.batches import BATCH_FILES, Outcome, process
from shapeseek.indexer.plan import Job
from shapeseek.store.batches import batched

try:
    import ray
    from ray.exceptions import RayError, RayTaskError
    from ray.util import ActorPool
except ImportError as error:
    raise ShapeseekError(
        "Indexing on Ray needs an extra: pip install '.[ray]' in shapeseek's folder"
    ) from error

_CORES_PER_WORKER = 2
_MOST_FILES_PER_TASK = 8 * BATCH_FILES  # enough to pay for starting the readers
_RETRIES = 5


class _Worker:
    def __init__(self, make_analyser: Callable[[], Analyser], fingerprint: str, cores: int) -> None:
        self._analyser = make_analyser()
        self._fingerprint, self._cores = fingerprint, cores

    def process(self, jobs: Sequence[Job], stored_keys: np.ndarray) -> list[list[Outcome]]:
        if self._analyser.fingerprint != self._fingerprint:
            raise ModelUnavailableError("A Ray worker has other weights or another release of shapeseek.")

        def is_stored(key: bytes) -> bool:
            return bool(stored_keys.searchsorted(key, "right") > stored_keys.searchsorted(key, "left"))

        return list(process(jobs, self._analyser, is_stored=is_stored, readers=self._cores))


def process_on_ray(
    address: str,
    jobs: Sequence[Job],
    make_analyser: Callable[[], Analyser],
    fingerprint: str,
    stored_keys: Sequence[bytes],
) -> Generator[list[Outcome]]:
    """A worker that dies is started again, and is given its files again."""
    with _connected(address):
        count, cores, gpus = _layout()
        as_actor = ray.remote(num_cpus=cores, num_gpus=gpus, max_restarts=-1, max_task_retries=_RETRIES)
        worker = as_actor(_Worker)
        pool = ActorPool([worker.remote(make_analyser, fingerprint, cores) for _ in range(count)])
        keys = ray.put(np.sort(np.array(stored_keys, bytes)))  # a node's workers share one copy of an array
        files_per_task = min(max(len(jobs) // (4 * count), BATCH_FILES), _MOST_FILES_PER_TASK)
        tasks = list(batched(jobs, files_per_task))
        for batches in pool.map_unordered(lambda actor, task: actor.process.remote(task, keys), tasks):
            yield from batches


def _layout() -> tuple[int, int, int]:
    """How many workers, and the cores and GPUs of each: one for each GPU, or else for every two cores."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    if with_gpus := [node for node in nodes if node.get("GPU")]:
        cores = min(int(node["CPU"] // node["GPU"]) for node in with_gpus)
        return sum(int(node["GPU"]) for node in with_gpus), max(cores, 1), 1
    cores = min([_CORES_PER_WORKER, *(int(node["CPU"]) for node in nodes)])
    return max(sum(int(node["CPU"]) // cores for node in nodes), 1), cores, 0


@contextmanager
def _connected(address: str) -> Iterator[None]:
    is_users_connection = ray.is_initialized()
    try:
        ray.init(address, ignore_reinit_error=True, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise ShapeseekError(f"Ray cannot be reached at {address}: {error}") from error
    try:
        yield
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, ShapeseekError):
            raise error.cause from None
        last_line = str(error).strip().splitlines()[-1].rstrip(".")
        raise ShapeseekError(f"Ray gave up: {last_line}. What was finished is kept.") from error
    finally:
        if not is_users_connection:
            ray.shutdown()
