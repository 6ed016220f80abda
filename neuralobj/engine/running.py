"""Runs the kernel on floats in short stretches, for the sake of progress, Ctrl-C and threads."""

from collections.abc import Iterator, Sequence
from functools import partial

from neuralobj.engine import kernel
from neuralobj.engine.choice import Engine, Task, choose, seconds_an_update
from neuralobj.engine.job import Examples, Job, Vectors, split
from neuralobj.engine.kernel import Matrix
from neuralobj.engine.threads import in_thread, map_in_threads, stop_if_asked
from neuralobj.progress import Advance

STRETCH = 0.1  # seconds
FEWEST_IN_LANES = 5  # fewer nets train faster one after another
MOST_WEIGHTS_IN_LANES = 6000  # beyond this, a full set of lanes no longer fits the cache


def seconds_an_epoch(jobs: Sequence[Job]) -> float:
    """Roughly, in plain Python."""
    return seconds_an_update(jobs[0].layers) * sum(len(job.rows) for job in jobs)


def _task(jobs: Sequence[Job]) -> Task:
    weights = sum(len(w) * len(w[0]) for w in jobs[0].layers)
    if len(jobs) >= FEWEST_IN_LANES and weights <= MOST_WEIGHTS_IN_LANES:
        return "lanes"
    return "one layer" if len(jobs[0].layers) == 1 else "two layers"


def engine_for(jobs: Sequence[Job], epochs: int) -> Engine:
    return choose(_task(jobs), seconds_an_epoch(jobs) * epochs)


def _stretches(jobs: list[Job], epochs: int, engine: Engine) -> Iterator[tuple[int, list[Job]]]:
    seconds = seconds_an_epoch(jobs) / engine.SPEED
    length = max(1, int(STRETCH / seconds))
    for done in range(0, epochs, length):
        stop_if_asked()
        count = min(length, epochs - done)
        stretch = partial(engine.train, jobs, count)
        # Compiled code is deaf to Ctrl-C, so an epoch that is long in itself gets a thread.
        jobs = in_thread(stretch) if engine.SPEED > 1 and seconds > STRETCH else stretch()
        yield count, jobs


def train(job: Job, epochs: int) -> Iterator[tuple[int, Job]]:
    """Train one net. After each stretch, yield its number of epochs and the net so far."""
    for count, (trained,) in _stretches([job], epochs, engine_for([job], epochs)):
        yield count, trained


def train_all(
    jobs: list[Job], epochs: int, engine: Engine, advance: Advance = lambda _: None
) -> list[Job]:
    """Train nets of one shape, in lanes and threads if the engine can. Reports epochs of a net."""

    def finish(group: list[Job]) -> list[Job]:
        trained = group
        for count, trained in _stretches(group, epochs, engine):
            advance(count * len(trained))
        return trained

    groups = []
    for part in split(len(jobs), -(-len(jobs) // engine.LANES)):
        group = jobs[part.start : part.stop]
        groups += [group] if _task(group) == "lanes" else [[job] for job in group]
    threaded = engine.SPEED > 1 and len(groups) > 1
    finished = map_in_threads(finish, groups) if threaded else map(finish, groups)
    return [job for group in finished for job in group]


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
