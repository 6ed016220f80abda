"""Trains many nets at once: small ones side by side in the lanes of a core, and a thread a core."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from neuralobj import limits
from neuralobj.data import Examples
from neuralobj.data.folds import split
from neuralobj.data.settings import count_weights
from neuralobj.engine import threads
from neuralobj.engine.floats import Trainer
from neuralobj.net import Net, shapes_of

MOST_AT_ONCE = 128  # nets; each has its own list of rows, so this bounds the memory
LANES = (8, 4)  # the most that fit are taken
FIRST_CACHE = 4800  # weights in all the lanes; beyond this, one net after another is as fast


def _groups(nets: Sequence[Net]) -> list[list[int]]:
    """Which nets train together. They are alike, and there are groups enough for every core."""
    kinds: dict[Hashable, list[int]] = defaultdict(list)
    for n, net in enumerate(nets):
        kinds[net.rule, net.rate, net.shapes].append(n)
    groups, share = [], threads.cores()
    for alike in kinds.values():
        weights = count_weights(shapes_of(nets[alike[0]].matrices))
        lanes = next((lanes for lanes in LANES if lanes * weights <= FIRST_CACHE), 1)
        parts = split(len(alike), share * math.ceil(len(alike) / lanes / share))
        groups += [alike[part.start : part.stop] for part in parts if part]
    return groups


def train_all(
    nets: Iterable[Net],
    examples: Iterable[Examples],
    epochs: int,
    advance: Callable[[float], None] = lambda _: None,
) -> Iterator[Net]:
    """Each net after these epochs on its own examples. They are taken as memory allows.

    `advance` is told of epochs as any net does them.
    """
    waiting = zip(nets, examples)
    for first in waiting:
        fit_in_memory = limits.WEIGHTS // count_weights(first[0].shapes)
        batch = [first, *islice(waiting, max(2, min(MOST_AT_ONCE, fit_in_memory)) - 1)]
        some, lessons = zip(*batch)
        for _, trained in train_together(list(some), lessons, epochs, [epochs], advance):
            yield from trained


def train_together(
    nets: list[Net],
    examples: Sequence[Examples],
    epochs: int,
    stops: Iterable[int],
    advance: Callable[[float], None] = lambda _: None,
) -> Iterator[tuple[int, list[Net]]]:
    """Trains all the nets at once. At each stop, a count of epochs, it yields that and the nets."""
    groups, done = _groups(nets), 0
    trainers = [
        Trainer([nets[n] for n in group], [examples[n] for n in group], epochs, len(groups))
        for group in groups
    ]
    threaded = len(groups) > 1 and all(trainer.is_compiled for trainer in trainers)

    def train_group(epochs: int, place: int) -> list[tuple[int, Net]]:
        so_far = [nets[n] for n in groups[place]]
        for later in trainers[place].stretches(so_far, epochs):
            threads.stop_if_asked()
            advance((later[0].epochs_done - so_far[0].epochs_done) * len(later))
            so_far = later
        return list(zip(groups[place], so_far))

    for stop in stops:
        work, places = partial(train_group, stop - done), range(len(groups))
        trained = dict(chain(*(threads.map_in_threads if threaded else map)(work, places)))
        nets, done = [trained[n] for n in range(len(nets))], stop
        yield done, nets


def checkpoints(epochs: int, closeness: int) -> list[int]:
    """Stops up to `epochs`, each about 1/closeness further on than the last."""
    counts, done = [], 0
    while done < epochs:
        done = min(epochs, done + 1 + done // closeness)
        counts.append(done)
    return counts
