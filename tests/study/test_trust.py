"""Scores that mean what they say: copies, classes, gaps, intervals and long runs."""

import math
import random
import statistics

import pytest
from support import ROOT, XOR, needs
from tools.coverage import covered

from neuralobj import InputError, evaluate, read_data
from neuralobj.study import recipes, running
from neuralobj.study.folds import all_folds, check_k, cut, gather
from neuralobj.study.intervals import accuracy_interval, wilson_interval
from neuralobj.study.problem import load
from neuralobj.study.scales import fit_scales
from neuralobj.tables.table import Column, Table

CASES = ROOT / "tests" / "tables" / "cases"
QUICK = {"k": 2, "runs": 1, "hidden": 2, "seed": 1}


def test_copies_stay_in_one_fold():
    rng = random.Random(1)
    thrice = read_data(([rng.random() for _ in range(20)] * 3, ["a", "b"] * 30))
    for table in (read_data(CASES / "dup-twice.csv", target="y"), thrice):
        for train, test, _ in (cut(table, 5, fold) for fold in all_folds(5, 1, 1)):
            assert sorted(train + test) == list(range(len(table)))
            assert {table[n] for n in train}.isdisjoint(table[n] for n in test)
    with pytest.raises(InputError, match="20 different rows allow 20"):
        check_k(thrice, 21)


def test_coarse_inputs_are_bound_to_repeat():
    assert len(set(load(XOR * 25, None, None, {}).groups)) == 100
    assert len(set(read_data(CASES / "minus-rows.csv", target="active").groups)) == 40


@needs("numba")
def test_copies_score_chance_and_xor_is_learned():
    assert evaluate(CASES / "dup-twice.csv", target="y", runs=2, seed=1).score.mean < 0.68
    assert evaluate(XOR * 25, runs=1, seed=1).score.mean == 1
    assert evaluate(CASES / "blank-flag.csv", target="y", runs=2, seed=1).score.mean == 1


def test_folds_are_stratified():
    labels = list("a" * 5 + "b" * 10 + "c" * 20)
    table = read_data((list(range(35)), labels))
    for _, test, _ in (cut(table, 5, fold) for fold in all_folds(5, 2, 1)):
        assert "".join(sorted(labels[n] for n in test)) == "abbcccc"


def test_a_gap_is_an_input_where_it_tells_something(brief):
    assert evaluate(CASES / "blank-flag.csv", target="y", **QUICK).score.mean == 1
    column = [None if n % 2 else n for n in range(20)]
    for target, inputs in ([n % 2 for n in range(20)], 2), ([n // 10 for n in range(20)], 1):
        table = Table([Column("x", column)], [Column("y", target)])
        assert len(fit_scales(table, True, (0.1, 0.9)).inputs) == inputs


def test_plain_folds_may_differ_in_their_inputs(brief):
    x = [None, None, 1, 2, 3, 4, 5, 6]
    result = evaluate((x, list("aabbbbbb")), k=4, runs=1, hidden=2, seed=1, plain=True)
    assert result.predictions[-1] == "b"


def test_a_perfect_score_is_as_unsure_as_its_rows(brief):
    score = evaluate(CASES / "perfect.csv", target="y", **QUICK).score
    assert (score.mean, score.low) == (1, pytest.approx(12 / (12 + 1.96**2), abs=1e-3))
    # Below 50% the rows count half. Wilson's interval for 81 of 263 is 0.2553 to 0.3662.
    assert wilson_interval(81 / 263, 2 * 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_score_far_below_chance_does_not_rule_out_chance():
    assert accuracy_interval(1 / 12, 12)[1] > 0.5


def test_a_patients_rows_stay_in_one_fold(write):
    rows = "".join(f"P{n % 6},{n}.5,{'ab'[n % 2]}\n" for n in range(18))
    table = read_data(write("patient_id,x,y\n" + rows), target="y")
    k = check_k(table, None)
    held_out = sorted(sorted(cut(table, k, fold)[1]) for fold in all_folds(k, 1, 1))
    assert held_out == [[n, n + 6, n + 12] for n in range(6)]
    assert [column.name for column in table.inputs] == ["x"]


def groups_in(write, header, rows):
    table = read_data(write(header + "\n" + "\n".join(rows)), target="y")
    return gather(table.groups)


def test_ids_group_rows_however_few_repeat(write):
    rows = [f"{n // 2},{n}.5,{n % 2}" for n in range(7)]
    assert groups_in(write, "id,x,y", rows) == [[0, 1], [2, 3], [4, 5], [6]]


def test_rows_without_an_id_are_not_one_group(write):
    rows = [f"{n // 2 if n < 6 else ''},{n}.5,{n % 2}" for n in range(8)]
    assert groups_in(write, "patient_id,x,y", rows) == [[0, 1], [2, 3], [4, 5], [6], [7]]


def test_a_copy_under_another_id_stays_in_the_same_fold(write):
    rows = [f"{n // 2},{n % 12}.5,{n % 2}" for n in range(24)]
    expected = [[n, n + 1, n + 12, n + 13] for n in range(0, 12, 2)]
    assert groups_in(write, "order_id,x,y", rows) == expected


@pytest.mark.parametrize("problem", ["overlapping classes", "normal errors"])
def test_intervals_cover_the_truth(problem):
    rng, trials = random.Random(1), 100
    share = statistics.fmean(covered(rng, problem, 12, runs=1)[0] for _ in range(trials))
    assert share > 0.95 - 3 * math.sqrt(0.95 * 0.05 / trials)


@pytest.mark.parametrize("has_numba", [False, True])
def test_long_and_large_runs_say_so(monkeypatch, capsys, has_numba):
    monkeypatch.setattr(running, "find_spec", lambda _: has_numba)
    table = load(XOR, None, None, {})
    running.run("", table, lambda _, items, __: items, [recipes.FOR_CLASSES], [0])
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(running, "BYTES_A_NUMBER", 10**9)
    running.run("", table, lambda _, items, __: items, [recipes.PLAIN], [0] * 100_000)
    said = capsys.readouterr().err
    assert "This may take" in said
    assert "GB of memory" in said
    assert ("`fast`" in said) != has_numba
