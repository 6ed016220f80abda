"""Trains many nets of one shape at once: several in the lanes of a core, and a thread a core."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from neuralobj.data import Examples
from neuralobj.data.folds import split
from neuralobj.data.settings import count_weights
from neuralobj.engine import threads
from neuralobj.engine.choice import choose, will_compile
from neuralobj.engine.floats import seconds_an_epoch, stretches
from neuralobj.engine.work import Work
from neuralobj.net import Net

Item = TypeVar("Item")
Result = TypeVar("Result")
Advance = Callable[[float], None]  # is told of work as it gets done

MOST_WEIGHTS_IN_LANES = 3500  # beyond this, eight nets overflow the first cache by too much
FEWEST_NETS = {8: 6, 4: 3, 1: 1}  # for each number of lanes, the nets from which it pays


def _lanes(nets: int) -> int:
    return next(lanes for lanes, fewest in FEWEST_NETS.items() if nets >= fewest)


def _groups(nets: Sequence[Net]) -> list[list[int]]:
    """Which nets train together, the largest groups first, so as to keep every core busy."""
    if count_weights(nets[0].shapes) > MOST_WEIGHTS_IN_LANES:
        return [[n] for n in range(len(nets))]
    groups = []
    for share in split(len(nets), threads.cores()):
        left = list(share)
        while left:
            size = _lanes(len(left))
            groups.append(left[:size])
            del left[:size]
    return sorted(groups, key=len, reverse=True)


def train_all(
    nets: list[Net], examples: Sequence[Examples], epochs: int, advance: Advance = lambda _: None
) -> list[Net]:
    """The nets after these epochs, each on its own examples. They have one shape and one rule.

    `advance` is told of epochs as any net does them.
    """
    for _, trained in train_together(nets, examples, epochs, [epochs], advance):
        nets = trained
    return nets


def train_together(
    nets: list[Net],
    examples: Sequence[Examples],
    epochs: int,
    stops: Iterable[int] | int,
    advance: Advance = lambda _: None,
) -> Iterator[tuple[int, list[Net]]]:
    """As train_all, but yields the epochs so far and the nets at each of the stops.

    These are given as counts of epochs, or as the step between them with a last one at `epochs`.
    """
    if isinstance(stops, int):
        stops = chain(range(stops, epochs, stops), [epochs] if epochs else [])
    seconds = seconds_an_epoch(nets[0], examples) * epochs
    groups, done = _groups(nets), 0
    engines = {
        lanes: choose(Work(nets[0].rule, len(nets[0].weights), lanes), seconds)
        for lanes in {_lanes(len(group)) for group in groups}
    }
    threaded = len(groups) > 1 and all(engine.COMPILED for engine in engines.values())

    def train_group(epochs: int, group: list[int]) -> list[tuple[int, Net]]:
        engine = engines[_lanes(len(group))]
        so_far = start = [nets[n] for n in group]
        for count, so_far in stretches(start, [examples[n] for n in group], epochs, engine):
            advance(count * len(so_far))
        return list(zip(group, so_far))

    for stop in stops:
        work = partial(train_group, stop - done)
        trained = dict(chain(*(threads.map_in_threads if threaded else map)(work, groups)))
        nets, done = [trained[n] for n in range(len(nets))], stop
        yield done, nets


def map_side_by_side(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """map, for a function that trains nets. Only compiled code gains by threads."""
    if will_compile():
        return threads.map_in_threads(function, items)
    return list(map(function, items))
