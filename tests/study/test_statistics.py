"""Scores, intervals and verdicts, for answers that are made up.

The expected figures were worked out with NumPy and SciPy, from the manual's formulas.
"""

import math
import random
import statistics
from dataclasses import replace

import pytest
from support import XOR
from tools.coverage import covered

from neuralobj.study import intervals
from neuralobj.study.comparing import Comparison
from neuralobj.study.evaluation import Evaluation, Outcome
from neuralobj.study.training import PLAIN, Course
from neuralobj.tables.table import Column, Table

approx = pytest.approx


def evaluation(targets, *runs):
    """Each run has an answer for each row, and they fall into two folds."""
    count = len(runs[0])
    table = Table([Column("x", [n + 0.5 for n in range(count)])], targets)
    halves = list(range(1, count, 2)), list(range(0, count, 2))
    outcomes = [Outcome(rows, [run[n] for n in rows]) for run in runs for rows in halves]
    return Evaluation(table, 2, 1, PLAIN, outcomes)


def off_by(*runs):
    y = [10, 20, 30, 40, 50, 60]
    return evaluation([Column("y", y)], *([a + b for a, b in zip(y, run)] for run in runs))


def classes(actual, *runs):
    return evaluation([Column("y", list(actual), ("a", "b"))], *runs)


NEAR = off_by([1, -2, 0, 3, -1, 2], [2, -1, 1, 4, -1, 1])
FAR = off_by([3, -4, 2, 3, -5, 2], [1, -6, 2, 2, -3, 5])


def test_student_s_t_is_as_in_the_printed_tables():
    found = [intervals.t_quantile(n) for n in (1, 2, 9, 30, 299, 10**6)]
    assert found == approx([12.706, 4.303, 2.262, 2.042, 1.968, 1.960], abs=0.002)
    assert intervals.t_quantile(9, 0.005) == approx(3.690, abs=0.001)


def test_the_interval_of_an_rmse():
    assert NEAR.score == approx((1.889757, 0.155908, 0.761557, 4.689312), abs=1e-6)
    assert off_by([0] * 6).score == (0, 0, 0, 0)
    assert NEAR.predictions == [11, 18, 30, 43, 49, 62]
    assert off_by([0, 0, 0, 0, 1, 9]).score == approx((3.696846, 0, 0.783683, 17.439033), abs=1e-6)


def test_several_targets_share_one_rmse():
    result = evaluation([Column("y", [0, 2]), Column("z", [0, 4])], [[1, 1], [3, 9]])
    assert (result.score.mean, result.baseline) == approx((math.sqrt(28 / 4), math.sqrt(10 / 4)))


def test_the_interval_of_an_accuracy():
    score = classes("a" * 50, "a" * 40 + "b" * 10).score
    assert score == approx((0.8, 0, 0.628477, 0.916631), abs=1e-6)
    assert classes("ab" * 6, "ab" * 6).score.low == approx(12 / (12 + 1.96**2), abs=1e-4)
    assert classes("a" * 12, "a" + "b" * 11).score.high > 0.5  # chance is not ruled out
    # Below 50% the rows count half. Wilson's interval for 81 of 263 is 0.2553 to 0.3662.
    assert intervals.wilson_interval(81 / 263, 2 * 263) == approx((0.2553, 0.3662), abs=1e-4)


@pytest.mark.parametrize(("sizes", "rows"), [([5] * 8, 8), ([12, 4, 4, 4], 3)])
def test_tied_rows_count_as_one_and_unequal_groups_as_fewer(sizes, rows):
    ids = Column("id", [group for group, size in enumerate(sizes) for _ in range(size)])
    perfect = classes(*["ab" * (sum(sizes) // 2)] * 2)
    tied = replace(perfect, table=replace(perfect.table, ids=(ids,)))
    assert tied.score.low == approx(rows / (rows + 1.96**2), abs=1e-4)
    assert tied.as_dict()["independent_rows"] == len(sizes)
    # Where two always agree, one row's doubt is left. t is 2.365 for 8 rows, and 4.303 for 3.
    margin = {8: 2.365, 3: 4.303}[rows] * math.sqrt(1.5) / rows
    assert tied.minus(tied, 0.05) == approx((0, -margin, margin), abs=1e-3)


def test_the_confusion_table_has_actual_classes_down():
    result = classes("baaa", "bbba", "baba")
    assert result.baseline == 0.75
    assert result.as_dict()["confusion"]["counts"] == [[3, 3], [0, 2]]
    assert str(result).endswith("\n       a    b\n  a  1.5  1.5\n  b  0.0  1.0")


def test_the_deviation_has_the_same_digits_on_every_python():
    assert intervals.deviation([0.89, 0.83, 0.9]) == 0.037859388972001855  # 3.10 ends in 186


@pytest.mark.parametrize("problem", ["overlapping classes", "normal errors"])
def test_intervals_cover_the_truth(problem):
    rng, trials = random.Random(1), 100
    share = statistics.fmean(covered(rng, problem, 12, runs=1)[0] for _ in range(trials))
    assert share > 0.95 - 3 * math.sqrt(0.95 * 0.05 / trials)


def comparison(*results):
    """What compare would give, with `hidden` from 1 up."""
    k = 2 if isinstance(results[0], Evaluation) else None
    combinations = [{"hidden": n + 1} for n in range(len(results))]
    table, recipes = Table.from_examples(XOR), [PLAIN] * len(results)
    table = results[0].table if k else table
    return Comparison(table, [] if k else XOR, k, 30, 1, combinations, recipes, list(results))


def converging(marks, epoch=100):
    return [Course(0, [0.1], [], epoch if mark == "+" else None, True) for mark in marks]


def ending_at(errors):
    return [Course(0, [error], [], None, True) for error in errors]


def test_a_difference_of_rmses_and_bonferroni_s_allowance():
    assert comparison(FAR, NEAR).differences[0] == approx((-1.595367, -4.151957, 0.961223), 1e-6)
    five = comparison(FAR, *[NEAR] * 5).differences
    assert five == [approx((-1.595367, -5.605562, 2.414829), 1e-6)] * 5


def test_a_difference_of_accuracies():
    worse, better = classes("a" * 6, "abbaba", "bbabba"), classes("a" * 6, "aaaaba", "aaaaaa")
    assert comparison(worse, better).differences[0] == approx((0.5, -0.289986, 1.289986), abs=1e-6)


def test_a_difference_of_shares_may_be_real_alone_but_not_among_three():
    baseline = converging("-" * 12 + "+" * 3 + "+" * 10 + "-" * 5)
    other = converging("+" * 12 + "-" * 3 + "+" * 10 + "-" * 5)
    alone, among = comparison(baseline, other), comparison(baseline, other, other, other)
    assert alone.differences[0] == approx((0.3, 0.047345, 0.515155), abs=1e-6)
    assert among.differences[0] == approx((0.3, -0.009014, 0.571514), abs=1e-6)
    (certain,) = comparison(converging("-" * 30), converging("+" * 30)).differences
    assert certain == approx((1, 0.829432, 1), abs=1e-6)
    assert ("better" in str(alone), "better" in str(among)) == (True, False)


def test_the_best_must_beat_the_others_allowing_for_every_pair():
    never = converging("-" * 30)
    second = converging("-" * 12 + "+" * 3 + "+" * 10 + "-" * 5)
    best = converging("+" * 12 + "-" * 3 + "+" * 10 + "-" * 5)
    expected = "The best here is (hidden 3), but it is within chance of (hidden 2)."
    assert comparison(never, second, best).as_dict()["conclusion"] == expected
    slow, quick = converging("+" * 30, 900), converging("+" * 30, 200)
    assert "best here is (hidden 3)" in str(comparison(never, slow, quick, slow))


@pytest.mark.parametrize(("runs", "low", "high"), [(30, 10, 21), (12, 3, 10), (8, 1, 8)])
def test_a_median_s_interval_has_the_sign_test_s_ranks(runs, low, high):
    errors = [rank**2 / 1e4 for rank in range(runs, 0, -1)]
    expected = statistics.median(errors), low**2 / 1e4, high**2 / 1e4
    assert comparison(ending_at([0] * runs), ending_at(errors)).differences[0] == approx(expected)
    (turned,) = comparison(ending_at(errors), ending_at([0] * runs)).differences
    assert turned == approx((-expected[0], -expected[2], -expected[1]))


def test_two_medians_margins_add_as_squares():
    one, other = ending_at([0.07, *[0.1] * 6, 0.13]), ending_at([0.26, *[0.3] * 6, 0.34])
    assert comparison(one, other).differences[0] == approx((0.2, 0.15, 0.25))


def test_a_few_runs_say_little_about_a_median():
    (four,) = comparison(ending_at([0] * 4), ending_at([0.1, 0.2, 0.2, 0.3])).differences
    assert four == approx((0.2, 0.2 - 0.207444, 0.2 + 0.207444), abs=1e-6)
    (two,) = comparison(ending_at([0.1, 0.1]), ending_at([0.3, 0.3])).differences
    assert two == approx((0.2, -0.5, 0.5))


@pytest.mark.parametrize("others", [1, 11])
@pytest.mark.parametrize("figure", ["converged", "median_error"])
def test_luck_is_seldom_called_a_difference(figure, others):
    rng = random.Random(others)

    def runs():
        if figure == "converged":
            return converging(rng.choices("++-", k=30))
        return ending_at(rng.choice([1e-6, 0.02]) * rng.uniform(1, 2) for _ in range(30))

    trials = (comparison(*(runs() for _ in range(1 + others))) for _ in range(200))
    assert sum(any(d.is_real for d in trial.differences) for trial in trials) <= 14
