"""Work on a stream of articles, in order, spread over processes when there is enough of it."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from thence.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")
_TASK_CHARACTERS, _TASK_ITEMS = 2_000, 32
"""Short texts travel to a worker together, up to this much."""
_TASKS_WORTH_WORKERS = 6
"""Less work than this is done before workers could start."""


def in_workers(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    size: Callable[[Item], int],
    workers: int | None,
) -> Iterator[Result]:
    """Lazy. `work` must survive pickling, and `size` gives an item's characters."""
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}; give 1 or more")
    if workers == 1:
        return map(work, items)
    return chain.from_iterable(_run(work, _tasks(items, size), workers))


def _tasks(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    task: list[Item] = []
    total = 0
    for item in items:
        task.append(item)
        total += size(item)
        if total >= _TASK_CHARACTERS or len(task) == _TASK_ITEMS:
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


def _run(
    work: Callable[[Item], Result], tasks: Iterator[list[Item]], workers: int | None
) -> Iterator[list[Result]]:
    first = list(islice(tasks, _TASKS_WORTH_WORKERS))
    if len(first) == _TASKS_WORTH_WORKERS:
        # Unlike multiprocessing's, these workers do not rerun the user's script on starting.
        import loky

        workers = workers or loky.cpu_count()
    else:
        workers = 1
    if workers == 1:
        yield from (_each(work, task) for task in chain(first, tasks))
        return
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_follow, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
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
