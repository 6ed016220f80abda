"""Which engine does a piece of work. They all give the same bits, so this is about time alone."""

import os
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Protocol

from neuralobj.data import Examples, Vectors
from neuralobj.engine import python
from neuralobj.engine.threads import in_thread, is_worker
from neuralobj.engine.work import Work
from neuralobj.errors import InputError, shorten
from neuralobj.kernel import Matrix
from neuralobj.net import Net

# In seconds of plain Python.
WORTH_COMPILING = 5.0  # about what a first compile takes; small jobs have to add up to this
WORTH_LOADING = 1.0  # the same, for importing numba and reading its cache
WORTH_CALLING = 50e-6  # less than this is over before the numbers could be packed
A_WEIGHT, A_UNIT, A_LAYER = 0.04e-6, 0.33e-6, 0.67e-6  # the cost of each in one unrolled update

NOTICE_AFTER = 2.0  # seconds


class Engine(Protocol):
    COMPILED: bool
    SPEED: int

    def train(
        self, nets: Sequence[Net], examples: Sequence[Examples], epochs: int
    ) -> list[Net]: ...

    def outputs(
        self, weights: list[Matrix], inputs: Vectors, rows: Sequence[int], bias: Sequence[float]
    ) -> Matrix: ...


_seconds_so_far: dict[Work, float] = defaultdict(float)
_failures: list[str] = []  # why numba could not be used


def seconds_an_update(shapes: Iterable[tuple[int, int]]) -> float:
    """Roughly, in plain Python, for matrices of these rows and columns."""
    return sum(units * (inputs * A_WEIGHT + A_UNIT) + A_LAYER for units, inputs in shapes)


def choose(work: Work, seconds: float) -> Engine:
    """The engine for work that would take plain Python this long."""
    _seconds_so_far[work] += seconds
    is_long = _has_come_to_pay(work) or is_worker()  # which has a share of a long job
    return _engine(work, is_long and seconds > WORTH_CALLING)


def expect(seconds: float) -> None:
    """Says that a job this long is coming in pieces, so that it is judged as a whole."""
    _seconds_so_far[Work()] += seconds


def will_compile() -> bool:
    """Whether the jobs so far have come to pay for numba, and it works. Asking may load it."""
    return _engine(Work(), _seconds_so_far[Work()] >= WORTH_COMPILING).COMPILED


def _has_come_to_pay(work: Work) -> bool:
    seconds = _seconds_so_far[work]
    return seconds >= WORTH_COMPILING or (seconds >= WORTH_LOADING and _is_cached(work))


@cache
def _is_cached(work: Work) -> bool:
    """Whether numba has left an index for it beside the package. A wrong answer costs only time."""
    folder = os.path.join(os.path.dirname(__file__), "compiled", "__pycache__")
    files = os.listdir(folder) if os.path.isdir(folder) else []
    return any(file.startswith(f"loops.{work.name}_") for file in files)


def _engine(work: Work, worth_it: bool) -> Engine:
    forced = os.environ.get("NEURALOBJ_ENGINE", "").lower()
    if forced not in ("", "python", "compiled"):
        raise InputError(f"NEURALOBJ_ENGINE is {forced!r}; it must be python, compiled or unset")
    if forced == "python" or not (forced or worth_it):
        return python
    engine = _compiled(work)
    if forced and engine is None:
        raise InputError(
            "NEURALOBJ_ENGINE is compiled, but numba is absent, off or broken; install neuralobj's"
            " `fast` extra, or unset the variable"
        )
    return engine or python


@contextmanager
def _notice_if_slow() -> Iterator[None]:
    """On a terminal, explain a wait that is too long for loading from numba's cache."""
    notice = "Compiling, which takes some seconds the first time..."
    timer = threading.Timer(NOTICE_AFTER, print, [notice], {"file": sys.stderr})
    if sys.stderr is not None and sys.stderr.isatty():
        with suppress(RuntimeError):  # where no thread can be started
            timer.start()
    try:
        yield
    finally:
        timer.cancel()


@cache
def _compiled(work: Work) -> Engine | None:
    """The compiled engine, ready for this work, if there is a numba that can provide it."""

    def load() -> Engine | None:
        import numba

        if numba.config.DISABLE_JIT:
            return None
        from neuralobj.engine import compiled

        with _notice_if_slow():
            compiled.prepare(work)
        return compiled

    try:
        return None if _failures else in_thread(load)  # where Ctrl-C can leave the compiler behind
    except Exception as error:  # whatever numba's trouble is, plain Python has the same answer
        is_absent = isinstance(error, ModuleNotFoundError) and error.name == "numba"
        _failures.append(shorten(" ".join(f"{type(error).__name__}: {error}".split()), 120))
        if not is_absent and len(_failures) == 1:
            print(
                f"neuralobj: numba is not working ({_failures[0]}), so this runs in plain Python:"
                " more slowly, with the same digits.",
                file=sys.stderr,
            )
        return None
