"""A thread a core, for work that needs no Python: compiled code, and other programs."""

import math
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LONGEST_WAIT = 0.1  # seconds; on Windows, a wait cannot be interrupted by Ctrl-C
QUOTA = "/sys/fs/cgroup/cpu.max"  # a container's share of the processors, on Linux

_worker = threading.local()  # in a worker, `stop` is the Event that calls its work off


class _Stopped(BaseException):
    """Like Ctrl-C, it is no error, and is not caught as one."""


def _is_worker() -> bool:
    return hasattr(_worker, "stop")


def cores() -> int:
    """How many this thread may use: in a worker, its own."""
    if _is_worker():
        return 1
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError), open(QUOTA, encoding="ascii") as file:
        allowed, period = map(int, file.read().split())  # or "max", where there is no quota
        return min(count or 1, math.ceil(allowed / period))
    return count or 1


def stop_if_asked() -> None:
    """Long work calls this often, since a worker cannot hear Ctrl-C."""
    if _is_worker() and _worker.stop.is_set():
        raise _Stopped


def map_in_threads(
    function: Callable[[Item], Result], items: Sequence[Item], tidy: bool = False
) -> list[Result]:
    """The results in order. A failure or Ctrl-C calls the rest off, and if `tidy` waits for it."""
    if _is_worker():
        return list(map(function, items))
    from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

    stop = threading.Event()
    pool = ThreadPoolExecutor(cores(), initializer=setattr, initargs=(_worker, "stop", stop))
    try:
        try:
            futures = [pool.submit(function, item) for item in items]
        except RuntimeError:  # a thread cannot be started, as in a browser
            stop.set()
            return list(map(function, items))
        waiting = set(futures)
        while waiting:
            finished, waiting = wait(waiting, LONGEST_WAIT, FIRST_EXCEPTION)
            for future in finished:
                future.result()  # raises its failure, if it had one
        return [future.result() for future in futures]
    finally:
        stop.set()
        pool.shutdown(wait=tidy, cancel_futures=True)
