"""Threads for compiled code, which releases Python's lock but cannot hear Ctrl-C."""

import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_worker = threading.local()  # in a worker, `stop` is the Event that calls its work off


class _Stopped(Exception):
    pass


def cores() -> int:
    """How many this thread may use: in a worker, its own."""
    if hasattr(_worker, "stop"):
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_if_asked() -> None:
    """Long work calls this often, so that a worker ends soon after its caller gives up."""
    if hasattr(_worker, "stop") and _worker.stop.is_set():
        raise _Stopped


def map_in_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order, from a thread a core. Ctrl-C does not wait for the threads."""
    if hasattr(_worker, "stop"):
        return [function(item) for item in items]
    stop, waiting = threading.Event(), iter(range(len(items)))
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    taking = threading.Lock()

    def work() -> None:
        _worker.stop = stop
        try:
            while not stop.is_set():
                with taking:
                    n = next(waiting, None)
                if n is None:
                    return
                results[n] = function(items[n])
        except BaseException as failure:
            failures.append(failure)
            stop.set()

    threads = [threading.Thread(target=work, daemon=True) for _ in range(min(cores(), len(items)))]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.1)  # an endless wait is deaf to Ctrl-C on Windows
    finally:
        stop.set()
    if failures:
        raise failures[0]
    return [results[n] for n in range(len(items))]


def in_thread(function: Callable[[], Result]) -> Result:
    return map_in_threads(lambda _: function(), [None])[0]
