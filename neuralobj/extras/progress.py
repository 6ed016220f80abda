"""A progress line on standard error, shown only on a terminal and only for long work."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from neuralobj.engine import Advance
from neuralobj.net import Net

PATIENCE = 1.0  # seconds before the line appears
REFRESH = 0.2  # seconds between one line and the next


@contextmanager
def progress(label: str, total: float) -> Iterator[Advance]:
    """Gives a function to call, from any thread, with each amount of work done.

    An amount of 0 wipes the line, so that something else can be printed.
    """
    stream, lock = sys.stderr, threading.Lock()
    visible = stream is not None and stream.isatty()
    start = time.monotonic()
    due, done, line = start + PATIENCE, 0.0, ""
    first: tuple[float, float] | None = None  # the pace counts from here, past any compiling

    def advance(amount: float) -> None:
        nonlocal due, done, line, first
        with lock:
            now, done = time.monotonic(), done + amount
            first = first or (now, done)
            if not amount and line:
                print("\r" + " " * len(line) + "\r", end="", file=stream, flush=True)
                line = ""
            if amount and visible and now >= due and first[1] < done < total:
                left = round((total - done) * (now - first[0]) / (done - first[1]))
                text = f"{label}: {done / total:.0%}, {left // 60}:{left % 60:02} left"
                line, due = text.ljust(len(line)), now + REFRESH
                print("\r" + line, end="", file=stream, flush=True)

    try:
        yield advance
    finally:
        visible = False
        advance(0)


def with_progress(training: Iterable[Net], start: Net) -> Iterator[Net]:
    """Pass on the nets of one 'train', showing how far it has come."""
    done = start.epochs_done
    with progress("Training", start.settings["epochs"]) as advance:
        for net in training:
            yield net
            advance(net.epochs_done - done)
            done = net.epochs_done
