"""Runs the kernel on floats in short stretches, for the sake of progress, Ctrl-C and threads."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from neuralobj.engine import kernel, threads
from neuralobj.engine.choice import Engine, Task, choose, seconds_an_update
from neuralobj.engine.job import Examples, Job, Vectors, count_weights, split
from neuralobj.engine.kernel import Matrix
from neuralobj.progress import Advance

STRETCH = 0.25  # seconds
MOST_WEIGHTS_IN_LANES = 6000  # beyond this, a full set of lanes no longer fits the cache


def _seconds_an_epoch(jobs: Sequence[Job]) -> float:
    """Roughly, in plain Python."""
    return seconds_an_update(jobs[0].layers) * sum(len(job.rows) for job in jobs)


def _groups(jobs: Sequence[Job]) -> list[list[int]]:
    """Which nets train together, the largest groups first, so as to keep every core busy."""
    if len(jobs) < 3 or count_weights(jobs[0].layers) > MOST_WEIGHTS_IN_LANES:
        return [[n] for n in range(len(jobs))]
    groups = []
    for share in split(len(jobs), threads.cores()):
        left = list(share)
        while left:  # 8 lanes cost about what 5 lone nets do, and 4 lanes what 2.5 do
            size = 8 if len(left) > 5 else 4 if len(left) > 2 else 1
            groups.append(left[:size])
            del left[:size]
    return sorted(groups, key=len, reverse=True)


def engine_for(jobs: Sequence[Job], epochs: int) -> Engine:
    task: Task = "one layer" if len(jobs[0].layers) == 1 else "two layers"
    if (together := len(_groups(jobs)[0])) > 1:
        task = "8 lanes" if together > 4 else "4 lanes"
    return choose(task, _seconds_an_epoch(jobs) * epochs)


def _stretches(jobs: list[Job], epochs: int, engine: Engine) -> Iterator[tuple[int, list[Job]]]:
    seconds = _seconds_an_epoch(jobs) / engine.SPEED  # a guess at first, and then as measured
    count = max(1, int(STRETCH / seconds))
    while epochs:
        threads.stop_if_asked()
        count, begun = min(epochs, count), time.perf_counter()
        stretch = partial(engine.train, jobs, count)
        # Compiled code is deaf to Ctrl-C, so a stretch that has to be long gets a thread.
        is_long = engine.COMPILED and seconds > 1.5 * STRETCH
        jobs = threads.in_thread(stretch) if is_long else stretch()
        epochs, seconds = epochs - count, time.perf_counter() - begun
        yield count, jobs
        # It never shrinks, since on a large net much of the time goes on packing the weights.
        count = max(count, int(count * STRETCH / max(seconds, STRETCH / 4)))


def train(job: Job, epochs: int) -> Iterator[tuple[int, Job]]:
    """Train one net. After each stretch, yield its number of epochs and the net so far."""
    for count, (trained,) in _stretches([job], epochs, engine_for([job], epochs)):
        yield count, trained


def train_all(
    jobs: list[Job], epochs: int, advance: Advance = lambda _: None, engine: Engine | None = None
) -> list[Job]:
    """Train nets of one shape, in lanes and threads if the engine can. Reports epochs of a net.

    A caller that trains bit by bit chooses the engine itself, for the whole of its work.
    """
    chosen = engine or engine_for(jobs, epochs)

    def finish(group: list[int]) -> list[tuple[int, Job]]:
        trained = start = [jobs[n] for n in group]
        for count, trained in _stretches(start, epochs, chosen):
            advance(count * len(trained))
        return list(zip(group, trained))

    groups = _groups(jobs)
    threaded = chosen.COMPILED and len(groups) > 1
    finished = dict(chain(*(threads.map_in_threads if threaded else map)(finish, groups)))
    return [finished[n] for n in range(len(jobs))]


def outputs(layers: list[Matrix], inputs: Vectors, rows: Sequence[int] | None = None) -> Matrix:
    """The last layer's outputs for each of these rows, or for all."""
    rows = range(len(inputs)) if rows is None else rows
    seconds = seconds_an_update(layers) / 2
    # Packing the weights costs about as much as one row in plain Python.
    engine = choose("outputs", seconds * (len(rows) - 1))
    length = max(16, int(STRETCH * engine.SPEED / seconds))
    result: Matrix = []
    for start in range(0, len(rows), length):
        result += engine.outputs(layers, inputs, rows[start : start + length])
    return result


def squared_errors(layers: list[Matrix], examples: Examples, rows: Sequence[int]) -> list[float]:
    """The sum of squares for each of these rows."""
    targets = examples.targets.floats
    found = outputs(layers, examples.inputs, rows)
    return [kernel.squared_error(targets[n], o) for n, o in zip(rows, found)]
