import json
import math
import multiprocessing
import random
import statistics
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import XOR, needs, python

from neuralobj import InputError, create_two_layer_net, dataset, evaluate
from neuralobj.study.folds import cut
from neuralobj.study.intervals import mean_margin, t_quantile
from neuralobj.tables.table import Table

FRUIT = "name,weight,colour,kind\n" + "".join(
    f"f{n},{'?' if n == 3 else 100 + n + 200 * (n > 9)},{'rgb'[n % 3]},"
    + ("$melon^$\n" if n > 9 else "apple\n")
    for n in range(20)
)
LINE = [(x, 1000 + 50 * x) for x in range(-12, 12)]
QUICK = {"k": 2, "runs": 2, "hidden": 2, "seed": 1}


def test_classes_from_a_sorted_file(cli, write, brief):
    arguments = ["evaluate", write(FRUIT), "--target", "kind", "--k", 5, "--runs", 2, "--hidden", 3]
    result = json.loads(cli(*arguments, "--format", "json")[1])
    assert list(result["accuracy"]) == ["mean", "sd", "low", "high"]
    (a, b), (c, d) = result["confusion"]["counts"]
    assert (a + b, c + d) == (20, 20)
    assert result["accuracy"]["mean"] == pytest.approx((a + d) / 40)
    assert result["baseline"] == 0.5
    status, text, _ = cli(*arguments, "--seed", result["seed"])
    assert status == 0
    assert f"Accuracy  {result['accuracy']['mean']:.1%}" in text
    assert "Left out column 1 (name)" in text


@pytest.mark.parametrize("plain", [False, True])
def test_numbers_are_scored_in_their_own_units(plain, brief):
    result = evaluate(LINE, k=4, runs=1, hidden=3, seed=1, plain=plain)
    squares = [(y - given) ** 2 for (_, y), given in zip(LINE, result.predictions)]
    assert result.score.mean == pytest.approx(math.sqrt(statistics.mean(squares)))
    assert result.score.low < result.score.mean < result.score.high < result.baseline / 2
    assert result.baseline == pytest.approx(statistics.pstdev(y for _, y in LINE))
    assert result.predictor()([[0], [5]]) == pytest.approx([1000, 1250], abs=60)


def test_plain_is_the_assignment_s_net_on_scaled_data(brief):
    data = [([0, 10], [5]), ([4, 10], [7]), ([0, 30], [7]), ([4, 30], [5])]
    net = create_two_layer_net(2, 10, 1, epochs=300, seed=6)
    net("train", XOR)
    predict = evaluate(data, task="numbers", k=2, runs=1, plain=True, seed=6).predictor()
    assert predict([4, 10]) == pytest.approx(5 + 2 * (net("predict", [0.9, 0.1])[0] - 0.1) / 0.8)


def test_the_predictor_takes_the_file_s_own_units_and_labels(write, brief):
    predict = evaluate(write(FRUIT), target="kind", **QUICK).predictor()
    assert (
        predict([310, "G"]) == predict({"Colour": None, "weight": "320", "name": "x"}) == "$melon^$"
    )
    assert predict([[105, "r"], [315, "?"]]) == ["apple", "$melon^$"]
    for row, message in (([1, "pink"], "colour.: 'pink'"), ([1], "expected weight, colour")):
        with pytest.raises(InputError, match=message):
            predict(row)


def test_the_predictor_reads_numbers_as_the_file_has_them(write, brief):
    path = write("price;y\n" + "".join(f"{n}.250,50 \u20ac;{n},5\n" for n in range(1, 10)))
    predict = evaluate(path, target="y", **QUICK).predictor()
    assert predict("9.250,50 \u20ac") == predict(9250.5)
    assert predict("9.250") == predict(9250) != predict(9.25)


def test_how_a_target_is_taken(brief, write):
    coded = [(n, n % 3) for n in range(9)]
    assert evaluate(coded, **QUICK).labels == (0, 1, 2)
    assert "taken as numbers" in str(evaluate(coded, task="numbers", **QUICK))
    assert evaluate(dataset("example-2"), **QUICK).labels == (1, 2)
    assert len(evaluate([(n, (n, -n)) for n in range(6)], **QUICK).predictions[0]) == 2
    gap = evaluate(write("x,y\n1,2.5\n2,?\n4,3\n3,8\n"), target="y", **QUICK)
    assert gap.table.notes == ["Left out 1 row whose target is empty, ? or NA."]


def test_each_run_tests_every_row_once_on_new_folds():
    table = Table.from_examples(LINE[:7])
    runs = [[cut(table, 3, (seed, n)) for n in range(3)] for seed in (1, 2)]
    for folds in runs:
        assert sorted(n for _, test, _ in folds for n in test) == list(range(7))
        assert all(sorted(train + test) == list(range(7)) for train, test, _ in folds)
    assert runs[0][0][1] != runs[1][0][1]


def test_a_held_out_row_cannot_touch_its_fold_s_answers(brief):
    _, (changed, *others), _ = cut(Table.from_examples(LINE), 2, (1, 0))
    outlier = [(1e6, -1e6) if n == changed else row for n, row in enumerate(LINE)]
    first, second = (evaluate(data, **QUICK).predictions for data in (LINE, outlier))
    assert [first[n] for n in others] == [second[n] for n in others]
    assert first != second


@needs("numba")
def test_shuffled_labels_score_at_the_baseline():
    inputs, targets = map(list, zip(*dataset("voting")))
    random.Random(0).shuffle(targets)
    result = evaluate(zip(inputs, targets), runs=2, seed=0)
    assert result.score.mean == pytest.approx(result.baseline, abs=0.06)
    assert result.baseline == pytest.approx(267 / 435)


@needs("numba")
def test_wine_is_learned():
    assert evaluate("wine", runs=1, seed=0).score.mean > 0.95


@needs("numba")
@pytest.mark.parametrize("plain", [False, True])
def test_the_engines_agree(monkeypatch, brief, plain):
    results = []
    for engine in ("python", "compiled"):
        monkeypatch.setenv("NEURALOBJ_ENGINE", engine)
        results.append(evaluate(LINE, k=5, runs=2, hidden=2, seed=1, plain=plain).as_dict())
    assert results[0] == results[1]


def test_the_interval():
    # Student's t, from the printed tables.
    found = [t_quantile(n) for n in (1, 2, 9, 30, 299, 10**6)]
    assert found == pytest.approx([12.706, 4.303, 2.262, 2.042, 1.968, 1.960], abs=0.002)
    assert mean_margin(2, 3) == pytest.approx(4.303, rel=1e-3)


POOLED = {"k": 2, "runs": 5, "hidden": 1, "seed": 3, "plain": True}


def test_a_process_pool_gives_the_same_numbers():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert evaluate(LINE[:4], executor=pool, **POOLED) == evaluate(LINE[:4], **POOLED)


@needs("distributed")
def test_a_dask_cluster_gives_the_same_numbers():
    from distributed import Client

    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        found = evaluate("wine", k=3, runs=2, seed=3, executor=client.get_executor())
    assert found == evaluate("wine", k=3, runs=2, seed=3)


def test_a_long_job_without_numba_says_so_at_its_start():
    done = python(
        "import sys; sys.modules['numba'] = None; from neuralobj.study import evaluation;"
        "evaluation.fit = lambda *_: sys.exit(); evaluation.evaluate('voting')"
    )
    assert "`fast`" in done.stderr


@needs("matplotlib")
@pytest.mark.parametrize(("target", "words"), [("kind", "$melon^$"), ("weight", "actual weight")])
def test_evaluate_draws_users_words_as_they_are(cli, write, tmp_path, brief, target, words):
    from matplotlib import rc_context

    picture = tmp_path / "picture.svg"
    with rc_context({"svg.fonttype": "none"}):
        options = "--target", target, "--k", 2, "--runs", 2, "--plot", picture
        assert cli("evaluate", write(FRUIT), *options)[0] == 0
    assert f">{words}<" in picture.read_text()


def test_a_target_with_a_unit_is_numbers(write):
    rows = "".join(f"{n}.5,{n % 3} / 10\n" for n in range(12))
    result = evaluate(write("x,score\n" + rows), target="score", **QUICK)
    assert result.as_dict()["task"] == "numbers"
