"""Which rows are held out. Which rows are tied is tested with the tables."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from support import ROOT, needs

from neuralobj import InputError, evaluate, read_data
from neuralobj.study.folds import all_folds, check_k, cut
from neuralobj.tables.table import Column, Table


def grouped(ids, labels):
    """Rows that all differ, and are tied by their ids alone."""
    inputs = [Column("x", [n + 0.5 for n in range(len(ids))])]
    target = Column("y", list(labels), tuple(sorted(set(labels))))
    return Table(inputs, [target], ids=(Column("id", list(ids)),))


def folds_of(table, k, seed=1):
    return [cut(table, k, fold) for fold in all_folds(k, 1, seed)]


@pytest.mark.parametrize("seed", range(20))
def test_each_row_is_tested_once_and_never_with_its_group_in_training(seed):
    rng = random.Random(seed)
    ids = [rng.randrange(12) for _ in range(40)]
    folds = folds_of(grouped(ids, rng.choices("abc", k=40)), rng.randint(2, 8), seed)
    assert sorted(n for _, test, _ in folds for n in test) == list(range(40))
    for train, test, _ in folds:
        assert test and sorted(train + test) == list(range(40))
        assert {ids[n] for n in train}.isdisjoint(ids[n] for n in test)


def test_each_run_has_new_folds_and_each_fold_new_nets():
    folds = [cut(grouped(range(30), "ab" * 15), 3, fold) for fold in all_folds(3, 2, 1)]
    assert len({frozenset(test) for _, test, _ in folds}) == len({x for *_, x in folds}) == 6


@pytest.mark.parametrize("seed", range(5))
def test_classes_are_spread_and_folds_are_even(seed):
    labels = "a" * 7 + "b" * 11 + "c" * 17
    for _, test, _ in folds_of(grouped(range(35), labels), 5, seed):
        counts = Counter(labels[n] for n in test)
        assert (counts["a"] in (1, 2), counts["b"] in (2, 3), counts["c"] in (3, 4)) == (1, 1, 1)
        assert len(test) == 7


def test_a_large_group_counts_for_all_its_rows():
    table = grouped([0] * 20 + list(range(1, 61)), "a" * 80)
    sizes = [[len(test) for _, test, _ in folds_of(table, 2, seed)] for seed in range(9)]
    assert sizes.count([40, 40]) >= 3  # in the other runs, it was dealt too late to be made up for


def test_there_are_no_more_folds_than_groups():
    assert check_k(grouped([n // 3 for n in range(18)], "ab" * 9), None) == 6
    assert check_k(grouped(range(18), "ab" * 9), None) == 10
    rng = random.Random(1)
    thrice = read_data(([rng.random() for _ in range(20)] * 3, ["a", "b"] * 30))
    with pytest.raises(InputError, match="20 different rows allow 20"):
        evaluate(thrice, k=21)
    with pytest.raises(InputError, match="all the rows are tied"):
        evaluate(grouped([7] * 6, "ab" * 3))


def herds(*counts):
    """Each class has so many groups of its own, of three rows."""
    ids = [(label, n) for label, count in zip("abc", counts) for n in range(count)] * 3
    return grouped(ids, [label for label, _ in ids])


@pytest.mark.parametrize(
    ("counts", "k"),
    [((3, 3, 3), 3), ((8, 5), 5), ((12, 11), 10), ((20, 20, 2), 10), ((2, 1), 2), ((1, 1, 1), 3)],
)
def test_by_default_each_fold_has_a_group_of_every_common_class(counts, k):
    assert check_k(herds(*counts), None) == k
    assert check_k(herds(*counts), 3) == 3


def test_mixed_groups_or_a_copy_leave_the_number_of_folds_alone():
    assert check_k(grouped([n // 2 for n in range(20)], "ab" * 8 + "aa" * 2), None) == 10
    assert check_k(grouped([0, *range(11)], "aa" + "ab" * 5), None) == 10


def test_groups_of_one_class_do_not_put_guessing_below_chance():
    # With no inputs to go by, a net gives the class that was commonest in training.
    table = herds(3, 3, 3)
    table = replace(table, inputs=[Column("x", [1.0] * len(table))])
    assert evaluate(table, hidden=2, epochs=20, runs=2, seed=1).score.mean == pytest.approx(1 / 3)


@pytest.mark.parametrize("seed", range(10))
def test_spare_groups_of_scarce_classes_share_a_fold(seed):
    table = herds(4, 4, 4)
    for k, sizes in (3, [9, 9, 18]), (12, [3] * 12):
        tests = [test for _, test, _ in folds_of(table, k, seed)]
        assert sorted(map(len, tests)) == sizes
        assert sorted(n for test in tests for n in test) == list(range(36))
    for _, test, _ in folds_of(table, 3, seed):
        assert len(set(Counter(table.targets[0].values[n] for n in test).values())) == 1


def test_classes_with_many_groups_keep_folds_of_even_sizes():
    assert {len(test) for _, test, _ in folds_of(herds(15, 15), 10)} == {9}


@needs("llvmlite")
def test_noise_in_a_few_uneven_groups_scores_about_chance():
    path = ROOT / "tests" / "tables" / "cases" / "animals.csv"
    result = evaluate(path, target="feed", group="hen", runs=10, seed=1)
    assert result.score.mean == pytest.approx(1 / 3, abs=0.1)
