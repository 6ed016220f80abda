"""Which engine runs a job. They all give the same bits, so this is about time alone."""

import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Literal, Protocol

from neuralobj.engine import interpreted
from neuralobj.engine.job import Examples, Job, Vectors
from neuralobj.engine.kernel import Matrix
from neuralobj.engine.threads import in_thread
from neuralobj.errors import InputError

Task = Literal["outputs", "one layer", "two layers", "4 lanes", "8 lanes"]  # compiled separately

WORTH_LOADING = 0.5  # seconds of plain Python: about what numba takes to load
WORTH_COMPILING = 5.0  # about what a first compile takes; small jobs have to add up to this
WORTH_CALLING = 50e-6  # less than this is over before the numbers could be packed

_asked: dict[Task, float] = defaultdict(float)  # seconds so far


class Engine(Protocol):
    COMPILED: bool
    SPEED: int

    def train(self, jobs: Sequence[Job], epochs: int) -> list[Job]: ...

    def outputs(self, layers: list[Matrix], inputs: Vectors, rows: Sequence[int]) -> Matrix: ...


def seconds_an_update(layers: Sequence[Matrix]) -> float:
    """Roughly, in plain Python."""
    return sum(len(w) * (len(w[0]) * 0.12e-6 + 1e-6) + 2e-6 for w in layers)


def choose(task: Task, seconds: float) -> Engine:
    """The engine for work that would take plain Python this long."""
    forced = os.environ.get("NEURALOBJ_ENGINE", "").lower()
    if forced not in ("", "python", "compiled"):
        raise InputError(f"NEURALOBJ_ENGINE is {forced!r}; it must be python, compiled or unset")
    _asked[task] += WORTH_COMPILING if seconds > WORTH_LOADING else seconds
    worth_it = _asked[task] >= WORTH_COMPILING and seconds > WORTH_CALLING
    if forced == "python" or not (forced or worth_it):
        return interpreted
    engine = _compiled(task)
    if forced and engine is None:
        raise InputError(
            "NEURALOBJ_ENGINE is compiled, but numba is absent or off; install neuralobj's"
            " `fast` extra, or unset the variable"
        )
    return engine or interpreted


@cache
def _compiled(task: Task) -> Engine | None:
    def load() -> Engine | None:
        try:
            import numba
        except ImportError:
            return None
        if numba.config.DISABLE_JIT:
            return None
        from neuralobj.engine import compiled

        # The smallest job of its kind, so that compiling happens here, where Ctrl-C can leave it.
        one = Vectors([[1.0]], 1)
        job = Job([[[0.0]]] * (1 if task == "one layer" else 2), Examples(one, one), [0], 1.0)
        if task == "outputs":
            compiled.outputs(job.layers, one, [0])
        else:
            compiled.train([job] * {"4 lanes": 4, "8 lanes": 8}.get(task, 1), 1)
        return compiled

    return in_thread(load)
