"""Scaling, and when the default recipe stops, as docs/evaluating.md states them."""

import json
import random

import pytest
from support import ROOT, XOR, needs

from neuralobj import create_two_layer_net, engine, evaluate, train_predictor
from neuralobj.study.folds import cut
from neuralobj.study.scales import fit_scales
from neuralobj.tables.table import Column, Table

CASES = ROOT / "tests" / "tables" / "cases"
LINE = [(x, 1000 + 50 * x) for x in range(-12, 12)]
SIDES = [(x, x > 0) for x, _ in LINE]
QUICK = {"k": 2, "runs": 1, "hidden": 2, "seed": 1}


@pytest.mark.parametrize(
    ("standard", "expected"), [(True, [-1, -1, 0, 1, 1]), (False, [0.1, 0.1, 0.5, 0.9, 0.9])]
)
def test_a_gap_is_filled_with_the_mean(standard, expected):
    table = Table([Column("x", [10, 10, None, 16, 16])], [Column("y", [1, 2, 3, 4, 5])])
    examples = fit_scales(table, standard, (0.3, 0.7)).examples(table, ())
    assert list(examples.inputs.doubles) == pytest.approx(expected)
    assert list(examples.targets.doubles) == pytest.approx([0.3, 0.4, 0.5, 0.6, 0.7])


def test_a_gap_is_an_input_where_it_tells_something(brief):
    assert evaluate(CASES / "blank-flag.csv", target="y", **QUICK).score.mean == 1
    column = Column("x", [None if n % 2 else n for n in range(20)])
    for target, inputs in ([n % 2 for n in range(20)], 2), (list(range(20)), 1):
        assert (
            len(fit_scales(Table([column], [Column("y", target)]), True, (0, 1)).inputs) == inputs
        )


def test_plain_folds_may_differ_in_their_inputs(brief):
    x = [None, None, 1, 2, 3, 4, 5, 6]
    result = evaluate((x, list("aabbbbbb")), k=4, runs=1, hidden=2, seed=1, plain=True)
    assert result.predictions[-1] == "b"


@pytest.mark.parametrize("plain", [False, True])
def test_a_held_out_row_cannot_touch_its_fold_s_answers(brief, plain):
    _, (changed, *others), _ = cut(Table.from_examples(LINE), 2, (1, 0))
    outlier = [(1e6, -1e6) if n == changed else row for n, row in enumerate(LINE)]
    first, second = (evaluate(data, plain=plain, **QUICK).predictions for data in (LINE, outlier))
    assert [first[n] for n in others] == [second[n] for n in others]
    assert first != second


@pytest.mark.parametrize("shuffle", [False, True])
def test_settings_reach_the_net_from_the_command_line(cli, tmp_path, shuffle):
    net, path = create_two_layer_net(2, 3, 1, epochs=9, seed=6, shuffle=shuffle), tmp_path / "p"
    net("train", XOR)
    options = (
        "--plain",
        "--hidden",
        3,
        "--epochs",
        9,
        "--seed",
        6,
        "--shuffle",
        str(shuffle).lower(),
    )
    assert cli("train", "xor", *options, "--save", path)[0] == 0
    (saved,) = json.loads(path.read_text())["nets"]
    assert saved["W"][0] == pytest.approx(net("weights")[1][0], rel=1e-12)
    assert evaluate("xor", epochs=0, shuffle=shuffle, **QUICK).recipe.settings["shuffle"] == shuffle


@pytest.mark.parametrize(
    ("plain", "rmse", "accuracy", "share"),
    [
        (False, 3.3002193845683188, 0.9887640449438202, 0.7738328993421048),
        (True, 3.5835588080950727, 0.651685393258427, 0.45639560658496126),
    ],
)
def test_seeded_results_are_those_of_0_2_0(plain, rmse, accuracy, share):
    settings = {"k": 2, "runs": 1, "hidden": 2, "epochs": 4, "seed": 7, "plain": plain}
    mpg, wine = evaluate("mpg", **settings), evaluate("wine", **settings)
    first_row = [column.values[0] for column in wine.table.inputs]
    found = mpg.score.mean, wine.score.mean, wine.predictor().probabilities(first_row)[1]
    assert found == pytest.approx((rmse, accuracy, share), rel=1e-12)


def stopping(monkeypatch, data, error_at, **settings):
    """The epoch of the nets that are kept, and the last one reached, with made-up errors."""
    reached = {}

    def train_together(nets, examples, epochs, stops):
        for epoch in range(1, epochs + 1):
            reached[epoch] = list(nets)
            yield epoch, reached[epoch]

    monkeypatch.setattr(engine, "train_together", train_together)
    monkeypatch.setattr(engine, "squared_errors", lambda *_: [error_at(len(reached))])
    kept = train_predictor(data, hidden=1, seed=1, **settings)._fitted.nets
    return next(epoch for epoch, nets in reached.items() if nets is kept), len(reached)


def least_at(best):
    return lambda epoch: 1 + 0.003 * abs(epoch - best)


@pytest.mark.parametrize(
    ("data", "best", "settings", "expected"),
    [
        (LINE, 5, {}, (5, 100)),  # at least 100 epochs, and the best nets
        (LINE, 70, {}, (70, 210)),  # three times the best epoch
        (SIDES, 70, {}, (103, 210)),  # for classes, the latest within 10%
        (LINE, 5000, {}, (833, 833)),  # 20,000 updates of 24 rows
        ([(x, x) for x in range(100)], 5000, {}, (300, 300)),
        (LINE, 5000, {"epochs": 40}, (40, 40)),
        (LINE[:7], 5, {}, (100, 100)),  # too few rows for each net to hold one out
    ],
)
def test_when_training_stops(monkeypatch, data, best, settings, expected):
    assert stopping(monkeypatch, data, least_at(best), **settings) == expected


def test_no_net_is_stopped_by_a_copy_of_a_row_that_it_learned(monkeypatch):
    rng, learned, held_out = random.Random(1), [], []
    rows = [((rng.random(), rng.random()), rng.random()) for _ in range(24)] * 3
    train_together = engine.train_together

    def inputs(examples):
        return {tuple(examples.inputs.floats[n]) for n in examples.rows}

    def spy(nets, examples, *more):
        learned.extend(map(inputs, examples))
        return train_together(nets, examples, *more)

    monkeypatch.setattr(engine, "train_together", spy)
    monkeypatch.setattr(engine, "squared_errors", lambda _, x: held_out.append(inputs(x)) or [1])
    evaluate(rows, k=3, runs=1, hidden=1, epochs=1, seed=1)
    assert [(len(a), len(b), a & b) for a, b in zip(learned, held_out)] == [(14, 2, set())] * 24


@needs("llvmlite")
def test_copies_score_chance_and_xor_is_learned():
    assert evaluate(CASES / "dup-twice.csv", target="y", runs=2, seed=1).score.mean < 0.68
    assert evaluate(XOR * 25, runs=1, seed=1).score.mean == 1
