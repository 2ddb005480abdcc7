"""Work on a stream of articles, in order, spread over processes when there is enough of it."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from thence.cluster import Cluster, check_workers

Item = TypeVar("Item")
Result = TypeVar("Result")
Workers = int | Cluster | None
"""So many processes, a cluster, or one process a core."""
_TASK, _PARTITION = (2_000, 32), (30_000, 256)
"""Texts travel together up to so many characters or items: to a process, and to a cluster."""
_TASKS_WORTH_WORKERS = 6
"""Less work than this is done before workers could start."""


def in_workers(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    size: Callable[[Item], int],
    workers: Workers,
) -> Iterator[Result]:
    """Lazy. `work` must survive pickling, and `size` gives an item's characters."""
    if isinstance(workers, Cluster):
        partitions = _tasks(items, size, *_PARTITION)
        return chain.from_iterable(workers.map(partial(_each, work), partitions))
    check_workers(workers)
    if workers == 1:
        return map(work, items)
    return chain.from_iterable(_run(work, _tasks(items, size, *_TASK), workers))


def _tasks(
    items: Iterable[Item], size: Callable[[Item], int], characters: int, most: int
) -> Iterator[list[Item]]:
    task: list[Item] = []
    total = 0
    for item in items:
        task.append(item)
        total += size(item)
        if total >= characters or len(task) == most:
            yield task
            task, total = [], 0
    if task:
        yield task


def _each(work: Callable[[Item], Result], task: list[Item]) -> list[Result]:
    return [work(item) for item in task]


def _follow(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so each watches for that."""

    def watch() -> None:
        while os.getppid() == first:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a launcher may stand between the two.
    first = parent if os.name == "posix" else os.getppid()
    threading.Thread(target=watch, daemon=True).start()


def process_pool(workers: int) -> Executor:
    """Unlike multiprocessing's, these workers do not rerun the user's script on starting."""
    import loky

    return loky.ProcessPoolExecutor(
        workers, initializer=_follow, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )


def _run(
    work: Callable[[Item], Result], tasks: Iterator[list[Item]], workers: int | None
) -> Iterator[list[Result]]:
    first = list(islice(tasks, _TASKS_WORTH_WORKERS))
    if len(first) == _TASKS_WORTH_WORKERS:
        import loky

        workers = workers or loky.cpu_count()
    else:
        workers = 1
    if workers == 1:
        yield from (_each(work, task) for task in chain(first, tasks))
        return
    pool = process_pool(workers)
    pending: deque[Any] = deque()
    try:
        for task in chain(first, tasks):
            pending.append(pool.submit(_each, work, task))
            # Enough queued that one long article does not idle the other workers.
            if len(pending) >= 6 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown()
