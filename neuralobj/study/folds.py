"""Which rows are held out together: a group stays in one fold, and classes are spread evenly."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import product

from neuralobj import generator
from neuralobj.data.folds import hold_out, split
from neuralobj.data.settings import check_int
from neuralobj.errors import InputError, counted
from neuralobj.tables.table import Column, Table

USUAL_FOLDS = 10
GROUPED = 2  # rows in the average group, from which a table is made of groups
MIXED = 1.5  # classes in the average group, from which holding one out favours none
COMMON = 0.5  # of the commonest class's rows, from which a class is a rival to it

Rows = list[int]  # their numbers, from 0
Fold = tuple[int, int]  # its run's seed, and its number within the run


def check_k(table: Table, k: int | None) -> int:
    """The number of folds."""
    groups = len(set(table.groups))
    if groups == 1:
        advice = "; give --ignore for one of the id columns" if table.ids else ""
        raise InputError(f"all the rows are tied together, so none can be held out{advice}")
    if k is not None and check_int("k", k, 2) > groups:
        noun = "row" if groups == len(table) else "group" if table.ids else "different row"
        raise InputError(f"k is {k}, but {counted(groups, noun)} allow {groups} at most")
    return int(k or min(USUAL_FOLDS, groups, *_scarce_classes(table)))


def _scarce_classes(table: Table) -> list[int]:
    """For groups of one class: how many each common class has, if too few for the usual folds.

    The class that is held out is then short in training, which puts guessing far below chance.
    """
    target, count = table.targets[0], len(set(table.groups))
    if not target.labels or len(table) < GROUPED * count:
        return []
    pairs = set(zip(target.values, table.groups))
    rows, groups = Counter(target.values), Counter(label for label, _ in pairs)
    common = (n for x, n in groups.items() if rows[x] >= COMMON * max(rows.values()))
    return [n for n in common if 1 < n < USUAL_FOLDS and len(pairs) < MIXED * count]


def all_folds(k: int, runs: int, seed: int) -> list[Fold]:
    """Run by run. A run's folds depend on the seed alone, whatever is trained on them."""
    return list(product(generator.seeds(seed, runs), range(k)))


def cut(table: Table, k: int, fold: Fold) -> tuple[Rows, Rows, int]:
    """The rows to train on, the rows to test, and the seed for the nets."""
    run_seed, number = fold
    _, order_seed, *seeds = generator.seeds(run_seed ^ generator.MASK, k + 2)
    groups = _shuffled(table.groups, order_seed)
    homes = (_deal_in_step if _scarce_classes(table) else _deal)(groups, table.targets[0], k)
    train = [n for rows, home in zip(groups, homes) if home != number for n in rows]
    test = [n for rows, home in zip(groups, homes) if home == number for n in rows]
    return train, test, seeds[number]


def _deal(groups: list[Rows], target: Column, k: int) -> list[int]:
    """Each group goes to the fold with the fewest of its class, and then the fewest rows."""
    places = {label: n for n, label in enumerate(target.labels)}
    classes = [places.get(target.values[rows[0]], 0) for rows in groups]
    homes, last_class = [0] * len(groups), -1
    queue = [(0, 0, number) for number in range(k)]
    for group in sorted(range(len(groups)), key=classes.__getitem__):
        if classes[group] != last_class:
            queue = sorted((0, rows, number) for _, rows, number in queue)
            last_class = classes[group]
        (alike, rows, number), size = queue[0], len(groups[group])
        heapq.heapreplace(queue, (alike + size, rows + size, number))
        homes[group] = number
    return homes


def _deal_in_step(groups: list[Rows], target: Column, k: int) -> list[int]:
    """Each goes to the fold with the fewest of its classes, and then an empty one or the fullest.

    So the classes' spare groups meet, and the folds differ in size but not in their shares.
    """
    homes, folds = [], [Counter[object]() for _ in range(k)]
    for rows in groups:
        labels = [target.values[n] for n in rows]
        claims = [(sum(fold[x] for x in labels), bool(fold), -fold.total()) for fold in folds]
        homes.append(claims.index(min(claims)))
        folds[homes[-1]].update(labels)
    return homes


def inner_folds(group_numbers: list[int], k: int, seed: int) -> Iterator[tuple[Rows, Rows]]:
    """For stopping early: the rows to learn and to hold out, which may be none, for k nets."""
    groups = _shuffled(group_numbers, seed)
    for part in split(len(groups), k):
        sides = hold_out(range(len(groups)), part)
        learned, held_out = ([n for group in side for n in groups[group]] for side in sides)
        yield learned or held_out, held_out


def _shuffled(group_numbers: list[int], seed: int) -> list[Rows]:
    """The rows of each group, with the groups in a random order."""
    by_number: dict[int, Rows] = {}
    for n, number in enumerate(group_numbers):
        by_number.setdefault(number, []).append(n)
    return generator.shuffled(by_number.values(), [seed])
