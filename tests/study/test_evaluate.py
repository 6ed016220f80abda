import json
import math
import random
import statistics

import pytest
from support import XOR, needs

from neuralobj import InputError, compare, create_two_layer_net, dataset, evaluate, train_predictor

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


@needs("llvmlite")
def test_shuffled_labels_score_at_the_baseline():
    inputs, targets = map(list, zip(*dataset("voting")))
    random.Random(0).shuffle(targets)
    result = evaluate(zip(inputs, targets), runs=2, seed=0)
    assert result.score.mean == pytest.approx(result.baseline, abs=0.06)
    assert result.baseline == pytest.approx(267 / 435)


@needs("llvmlite")
def test_wine_is_learned():
    assert evaluate("wine", runs=1, seed=0).score.mean > 0.95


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


def test_control_codes_are_shown_and_not_obeyed(write):
    rows = "".join(f"{n}.5,{'ab'[n % 2]}\x1b[2J\n" for n in range(8))
    path = write("x\x07,y\x1b[31m\n" + rows)
    result = evaluate(path, target=2, epochs=1, **QUICK)
    text = f"{result}{result.predictor()}{compare(path, target=2, epochs=1, **QUICK)}"
    assert "a\\x1b[2J" in text and text.replace("\n", "").isprintable()


def test_the_options_for_tables_reach_every_tool(write):
    rows = "".join(f"{n // 3},{n * 7 % 12}.5,{'ab'[n % 2]}\n" for n in range(12))
    path = write(f"K\u00e4fig,x,y\n{rows}9,9,c\n".encode("cp1252"))
    options = {
        "target": "y",
        "group": "K\u00e4fig",
        "skip": [14],
        "keep": [13],
        "encoding": "cp1252",
    }
    result = evaluate(path, epochs=1, **options, **QUICK)
    facts = result.as_dict()
    assert (facts["rows"], facts["independent_rows"], facts["inputs"]) == (12, 4, ["x"])
    (row,) = compare(path, epochs=1, plain=False, **options, **QUICK).as_dict()["rows"]
    assert row["accuracy"] == facts["accuracy"]
    predictor = train_predictor(path, epochs=1, hidden=2, seed=1, **options)
    assert predictor.probabilities(3) == result.predictor().probabilities(3)
