"""Where batches are analysed: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from stylekit.errors import StylekitError
from stylekit.vision.analyser import get_analyser

Task = TypeVar("Task")
Result = TypeVar("Result")

_CLUSTER_BATCH = 16
_PATIENCE_SECONDS = 10
_WORKER_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Workers:
    """An executor, and how much work it should be given at once."""

    executor: Executor
    batch_size: int
    capacity: Callable[[], int]  # how many batches may be in flight now

    def run(
        self, start: Callable[[Task], "Future[Result]"], tasks: Iterable[Task]
    ) -> Generator[tuple[Task, Result]]:
        """Yield each task with its result, as they finish. Tasks are drawn as there is room."""
        running: dict[Future[Result], Task] = {}

        def drain(spare_slots: int | None) -> Iterator[tuple[Task, Result]]:
            """Yield results until this many slots are free or, with None, until all have come."""
            while running:
                capacity = self.capacity()  # which raises if a cluster has died, so always ask
                if spare_slots and len(running) + spare_slots <= capacity:
                    return
                for future in wait(running, _PATIENCE_SECONDS, FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()

        try:
            for task in tasks:
                running[start(task)] = task
                yield from drain(spare_slots=1)
            yield from drain(spare_slots=None)
        finally:
            for future in running:
                future.cancel()


@contextmanager
def local_workers(device: str) -> Iterator[Workers]:
    """Provide a pool of this machine's threads."""
    analyser = get_analyser(device)
    with ThreadPoolExecutor(analyser.workers, "analyse") as pool:
        yield Workers(pool, analyser.batch_size, lambda: 2 * analyser.workers)


@contextmanager
def cluster_workers(address: str) -> Iterator[Workers]:
    """Provide the workers of the Dask scheduler at `address`. Its failures become messages."""
    try:
        import distributed
    except ImportError:
        raise StylekitError(
            "--scheduler needs Dask. In the checkout, run: pip install '.[cluster]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=_PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StylekitError(f"Could not reach a Dask scheduler at {address}: {error}") from error

    def capacity() -> int:
        """Ask the scheduler anew each time, since workers come and go."""
        if not (threads := client.nthreads()):
            client.wait_for_workers(1, timeout=_WORKER_PATIENCE_SECONDS)
        return 2 * max(1, sum(threads.values()))

    with client:
        try:
            yield Workers(client.get_executor(pure=False), _CLUSTER_BATCH, capacity)
        except StylekitError:
            raise
        except Exception as error:  # Dask has a dozen ways to say that a process has gone
            raise StylekitError(
                f"The cluster at {address} stopped working: {error!r}. What was analysed is "
                "kept. Check the scheduler and its workers, then run the command again."
            ) from error
