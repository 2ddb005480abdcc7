"""Work on a stream of articles, in order, spread over a Ray cluster by Ray Data."""

import logging
import os
import pickle
import socket
import traceback
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any, TypeVar

from thence.errors import InputError, ThenceError

log = logging.getLogger("thence")
Part = TypeVar("Part")
Result = TypeVar("Result")
ROUND = 8
"""Partitions a core that make one data set. Two sets at most are under way, which bounds memory."""
CONNECT_SECONDS = 5
_HTTP2_PREFACE, _HTTP2_SETTINGS = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", b"\x04"
_CURE = "start one with `ray start --head`, and give the address that it prints"


def check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"workers is {workers}; give 1 or more")


class Cluster:
    """A running Ray cluster, to give as `workers`. `address` is HOST:PORT or "auto".

    `workers` limits the cores that it uses. A program that has called `ray.init` keeps that
    connection.
    """

    def __init__(self, address: str = "auto", workers: int | None = None) -> None:
        check_workers(workers)
        self.address, self.workers = address, workers
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        try:
            import ray
            import ray.data
        except ImportError as error:
            raise ThenceError(
                "a cluster needs Ray; in the checkout, run: pip install '.[ray]'"
            ) from error
        if not ray.is_initialized():
            _connect(address)

    def map(self, work: Callable[[Part], Result], partitions: Iterator[Part]) -> Iterator[Result]:
        """Lazy. Partitions are drawn on the caller's thread, since they may come from SQLite."""
        import ray

        running: Iterator[Result] = iter(())
        try:
            while batch := list(islice(partitions, ROUND * (cores := self._cores()))):
                results = self._results(work, batch)
                # Asking for one starts the set, so no core waits for the end of the last one.
                first = next(results)
                yield from running
                running = chain([first], results)
                yield from islice(running, max(0, len(batch) - (0 if self.workers else cores)))
            yield from running
        except ray.exceptions.RayError as error:
            raise ThenceError(
                f"{self.address}: the cluster failed ({_cause(error)}); check that every "
                "machine has this version of thence and enough memory, and run this again"
            ) from error

    def _cores(self) -> int:
        import ray

        # A cluster that scales up on demand may have none yet.
        return self.workers or max(1, int(ray.cluster_resources().get("CPU", 0)))

    def _results(self, work: Callable[[Part], Result], batch: list[Part]) -> Iterator[Result]:
        import ray.data

        rows = [{"data": pickle.dumps(part)} for part in batch]
        dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = dataset.context.print_on_execution_start = False
        # Tasks and not actors, which end with their set: Ray reuses a process and so its reader.
        done = dataset.map(_run, fn_args=(work,), num_cpus=1, concurrency=self.workers)
        for row in done.iter_rows():
            if isinstance(result := pickle.loads(row["data"]), Exception):
                raise result
            yield result


def _run(row: dict[str, bytes], work: Callable[[Any], object]) -> dict[str, bytes]:
    try:
        result = work(pickle.loads(row["data"]))
    except Exception as error:  # raised again by the caller, as its own type and not Ray's
        error.add_note(f"On a worker:\n{traceback.format_exc()}")
        result = error
    return {"data": pickle.dumps(result)}


def _cause(error: Exception) -> str:
    inner = getattr(error, "cause", None) or error.__cause__ or error
    return _first_sentence(str(inner))


def _first_sentence(text: str) -> str:
    return text.strip().partition("\n")[0].partition(". ")[0].rstrip(".")


def _log_notice(data: dict[str, Any], *_: object, **__: object) -> None:
    for notice in data["lines"]:
        log.warning("Ray: %s", _first_sentence(notice))


def _connect(address: str) -> None:
    import ray

    found = _answering(address)
    # Ray prints notices, such as a worker's death, to standard output, whatever its options say.
    ray._private.worker.print_to_stdstream = _log_notice
    for handler in logging.getLogger("ray.data").handlers:
        if isinstance(handler, logging.StreamHandler) and handler.__module__.startswith("ray."):
            handler.setLevel(logging.CRITICAL)
    try:
        ray.init(found, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        raise ThenceError(
            f"{address}: cannot join the cluster ({_cause(error)}); run this on one of its "
            "machines, with its token and its versions of Python and Ray"
        ) from error


def _answering(address: str) -> str:
    """HOST:PORT, if it speaks gRPC. Ray itself would go on trying for minutes."""
    from ray._private.services import canonicalize_bootstrap_address

    host, _, port = address.rpartition(":")
    if address != "auto" and not (host and "/" not in host and port.isdecimal()):
        raise InputError(f"{address!r} is not a Ray address; give HOST:PORT or auto")
    try:
        found = canonicalize_bootstrap_address(address) or ""
        host, _, port = found.rpartition(":")
        with socket.create_connection((host.strip("[]"), int(port)), CONNECT_SECONDS) as server:
            server.sendall(_HTTP2_PREFACE)
            if server.recv(4)[3:] == _HTTP2_SETTINGS:
                return found
    except (OSError, ValueError, OverflowError):
        pass
    raise ThenceError(f"{address}: no Ray cluster answers there; {_CURE}")
