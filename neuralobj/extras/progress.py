"""A progress line on standard error, shown only on a terminal and only for long work."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from neuralobj import engine
from neuralobj.data import Examples
from neuralobj.data.settings import check_int, check_nonnegative
from neuralobj.engine import Advance
from neuralobj.net import Net, history_for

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


def training(
    net: Net, examples: Examples, epochs: object = None, learning_rate: object = None
) -> Iterator[Net]:
    """One 'train': yields the net so far every few epochs, and shows how far it has come.

    Either option holds for this call alone.
    """
    count = net.settings["epochs"] if epochs is None else check_int("epochs", epochs, 0)
    rate = net.rate if learning_rate is None else check_nonnegative("learning_rate", learning_rate)
    net = net._replace(trained=True, history=history_for(net, examples, rate))
    if not count:
        yield net
        return
    done = 0
    try:
        with progress("Training", count) as advance:
            for so_far in engine.train(net.with_settings(learning_rate=rate), examples, count):
                before, done = done, so_far.epochs_done - net.epochs_done
                yield so_far._replace(settings=net.settings)
                advance(done - before)
    except KeyboardInterrupt:
        note = f"Stopped after {done} of {count} epochs; 'train' goes on from there."
        print(note, file=sys.stderr)
        raise
