"""The indexer's batches on Ray. Workers read the files from a shared file system, and the driver writes."""

import logging
from collections.abc import Callable, Generator, Sequence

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
    raise ShapeseekError("Indexing on Ray needs an extra: pip install 'shapeseek[ray]'") from error

_CORES_PER_WORKER = 2
_MOST_FILES_PER_TASK = 8 * BATCH_FILES  # enough to pay for starting the readers
_RETRIES = 5


class _Worker:
    def __init__(
        self, make_analyser: Callable[[], Analyser], weights: str, stored: frozenset[bytes], cores: int
    ) -> None:
        self._analyser = make_analyser()
        self._weights, self._stored, self._cores = weights, stored, cores

    def process(self, jobs: Sequence[Job]) -> list[list[Outcome]]:
        if self._analyser.fingerprint != self._weights:
            raise ModelUnavailableError(
                "A Ray worker has other weights. Install the same shapeseek everywhere."
            )
        return list(process(jobs, self._analyser, is_stored=self._stored.__contains__, readers=self._cores))


def process_on_ray(
    address: str,
    jobs: Sequence[Job],
    make_analyser: Callable[[], Analyser],
    weights: str,
    stored: frozenset[bytes],
) -> Generator[list[Outcome]]:
    """A worker that dies is started again, and is given its files again."""
    is_users_connection = ray.is_initialized()
    try:
        ray.init(address, ignore_reinit_error=True, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, RuntimeError, ValueError) as error:
        raise ShapeseekError(f"Ray cannot be reached at {address}: {error}") from error
    try:
        resources = ray.cluster_resources()
        gpus, cores = int(resources.get("GPU", 0)), int(resources.get("CPU", 0))
        count = gpus or max(1, cores // _CORES_PER_WORKER)
        # The smallest node must fit one, which the average over the cluster does not promise.
        smallest_node = min(
            filter(None, (int(node["Resources"].get("CPU", 0)) for node in ray.nodes())), default=1
        )
        cores_each = max(1, min(cores // count, smallest_node))
        worker = ray.remote(
            num_cpus=cores_each, num_gpus=min(gpus, 1), max_restarts=-1, max_task_retries=_RETRIES
        )(_Worker)
        shared = ray.put(stored)
        pool = ActorPool([worker.remote(make_analyser, weights, shared, cores_each) for _ in range(count)])

        files_per_task = min(max(len(jobs) // (4 * count), BATCH_FILES), _MOST_FILES_PER_TASK)
        tasks = list(batched(jobs, files_per_task))
        for batches in pool.map_unordered(lambda actor, task: actor.process.remote(task), tasks):
            yield from batches
    except RayError as error:
        if isinstance(error, RayTaskError) and isinstance(error.cause, ShapeseekError):
            raise error.cause from None
        last_line = str(error).strip().splitlines()[-1]
        raise ShapeseekError(f"Ray gave up: {last_line} What was finished is kept.") from error
    finally:
        if not is_users_connection:
            ray.shutdown()
