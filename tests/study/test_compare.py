import json

import pytest
from support import XOR, needs

from neuralobj import (
    InputError,
    compare,
    create_two_layer_net,
    evaluate,
    generator,
    load_predictor,
    read_data,
    train_predictor,
)
from neuralobj.study import comparing

LINE = [(x, 1000 + 50 * x) for x in range(-8, 8)]
QUICK = {"k": 2, "runs": 3, "epochs": 20, "seed": 1}


def test_the_first_run_is_the_net_with_that_seed():
    options = {"momentum": 0.9, "output_bias": True, "seed": 4}
    (row,) = compare("xor", runs=1, hidden=3, epochs=2000, **options).as_dict()["rows"]
    assert (row["converged"], row["solved"]) == (1, 1)

    def worst_error(epochs):
        net = create_two_layer_net(2, 3, 1, epochs=epochs, **options)
        net("train", XOR)
        return max(net("error", [example]) / 2 for example in XOR)

    assert worst_error(row["median_epochs"]) < 1e-9 < worst_error(int(0.9 * row["median_epochs"]))


def test_every_combination_is_run_and_a_plain_gain_is_called_one(cli):
    arguments = "compare", "xor", "--hidden=1,5", "--momentum=.9", "--epochs=0,700", "--runs=10"
    arguments += ("--seed=1",)
    rows = json.loads(cli(*arguments, "--format", "json")[1])["rows"]
    settings = [(row["settings"]["hidden"], row["settings"]["epochs"]) for row in rows]
    assert settings == [(1, 0), (1, 700), (5, 0), (5, 700)]
    assert "difference" not in rows[0]
    assert [row["converged"] for row in rows[:3]] == [0, 0, 0]  # one hidden unit cannot do XOR
    assert rows[3]["difference"]["mean"] == rows[3]["converged"] > rows[3]["difference"]["low"] > 0
    lines = cli(*arguments)[1].splitlines()
    assert [line.rpartition("  ")[2] for line in lines[5:9]] == [
        "baseline",
        "within chance",
        "within chance",
        "better",
    ]


def test_held_out_scores_are_evaluate_s():
    result = compare(LINE, hidden=[2, 3], plain=[True, False], **QUICK).as_dict()
    for row in result["rows"]:
        assert row["rmse"] == evaluate(LINE, **row["settings"] | QUICK).score._asdict()
    first, second = result["rows"][:2]
    assert second["difference"]["mean"] == second["rmse"]["mean"] - first["rmse"]["mean"]


def test_the_same_setting_twice_has_the_same_seeds_and_folds():
    result = compare(LINE, hidden=[2, 2], **QUICK)
    assert result.as_dict()["rows"][1]["difference"] == {"mean": 0, "low": 0, "high": 0}
    assert "No combination differs" in str(result)


def test_a_lower_rmse_is_better():
    assert "better" in str(compare(LINE, learning_rate=[0, 3], **{**QUICK, "epochs": 200}))


def test_a_predictor_keeps_its_output_bias(tmp_path):
    predict = train_predictor(LINE, hidden=2, epochs=20, output_bias=True, momentum=0.5, seed=1)
    predict.save(tmp_path / "line.json")
    assert load_predictor(tmp_path / "line.json")([[1], [5]]) == predict([[1], [5]])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"momentun": [0, 0.9]}, "no setting 'momentun'"),
        ({"momentum": []}, "no values"),
        ({"momentum": [0, 2]}, "momentum must be"),
        ({"plain": False}, "only with k folds"),
        ({"hidden": range(1, 100), "epochs": range(100)}, "limit of 1000"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(InputError, match=message):
        compare("xor", **settings)


@needs("matplotlib")
def test_the_picture_has_training_and_held_out_curves():
    (axes,) = compare(LINE, hidden=[2, 3], **QUICK).plot().axes
    lines = [line for line in axes.lines if len(line.get_xdata())]
    assert [line.get_linestyle() for line in lines] == ["-", "--"] * 2
    assert (len(axes.collections), lines[0].get_xdata()[-1]) == (4, 20)
    assert lines[0].get_ydata()[-1] != lines[1].get_ydata()[-1]


def final_outputs(seed, **settings):
    net = create_two_layer_net(2, 3, 1, seed=seed, **settings)
    net("train", XOR)
    return [(net("predict", inputs)[0], target) for inputs, (target,) in XOR]


def test_the_unsolved_seeds_repeat_their_runs():
    (row,) = compare("xor", hidden=3, epochs=450, runs=12, seed=1).as_dict()["rows"]
    ends = {seed: final_outputs(seed, epochs=450) for seed in generator.seeds(1, 12)}
    unsolved = [seed for seed, pairs in ends.items() if any(abs(o - c) > 0.2 for o, c in pairs)]
    assert (row["unsolved_seeds"], row["solved"]) == (unsolved, (12 - len(unsolved)) / 12)
    assert 0 < len(unsolved) < 12
    # Being on the right side of 0.5 is not enough.
    assert any(all(abs(o - c) < 0.4 for o, c in ends[seed]) for seed in unsolved)


@needs("matplotlib")
def test_the_picture_shows_the_unsolved_runs():
    result = compare("xor", hidden=3, epochs=450, runs=12, seed=1)
    lines = [x for x in result.plot().axes[0].lines if x.get_linestyle() == ":"]
    seeds = result.as_dict()["rows"][0]["unsolved_seeds"]
    errors = [sum((o - c) ** 2 for o, c in final_outputs(s, epochs=450)) / 8 for s in seeds]
    assert [line.get_ydata()[-1] for line in lines[:-1]] == pytest.approx(errors)


def test_where_nothing_converges_the_errors_are_compared():
    result = compare("nand", learning_rate=[0, 1], hidden=3, epochs=100, runs=8, seed=1)
    first, second = result.as_dict()["rows"]
    assert result.as_dict()["compared_by"] == "median_error"
    assert second["difference"]["mean"] == second["median_error"] - first["median_error"]
    assert "better" in str(result) and "The best is (learning_rate 1)" in str(result)


def test_net_error_is_on_the_assignment_s_scale():
    result = compare(LINE, plain=[True, False], hidden=2, **QUICK | {"runs": 1}).as_dict()
    assert result["compared_by"] == "rmse"
    for row in result["rows"]:  # the targets span 750, which becomes 0.8
        assert row["net_error"] == pytest.approx((row["rmse"]["mean"] * 0.8 / 750) ** 2 / 2)
    # With no weights, each of three outputs is 0.5, and so 0.4 from its target.
    blank = compare("wine", initial_bounds=0, epochs=0, k=2, runs=2).as_dict()
    assert blank["rows"][0]["net_error"] == pytest.approx(3 * 0.4**2 / 2)


def test_a_predictor_warns_far_outside_its_rows():
    predict = train_predictor(LINE, hidden=2, epochs=5, seed=1)
    with pytest.warns(UserWarning, match="row 2: input 1 is 20, .* -8 to 7 .* 1 more") as caught:
        predict([[9], [20], [90]])
    assert caught[0].filename == __file__


def test_a_varied_number_of_epochs_labels_its_rows():
    lines = str(compare("xor", epochs=[3, 7], runs=1)).splitlines()
    assert [line.split()[0] for line in lines[4:7]] == ["epochs", "3", "7"]


def test_training_that_runs_away_is_a_clear_error():
    with pytest.raises(InputError, match="grew without bound with learning_rate 5"):
        evaluate(LINE, plain=True, learning_rate=5, weight_decay=0.9, epochs=200, k=2, runs=2)


def test_a_table_s_run_is_repeated_on_the_result_s_examples():
    result = compare(([[1, None], [4, 7], [2, 9], [3, 8]], list("abab")), epochs=9, runs=1, seed=5)
    call = str(result).rpartition("such as ")[2]
    assert call == "create_two_layer_net(2, 10, 1, epochs=9, seed=5)"
    net = eval(call)
    net("train", result.examples)
    error = result.as_dict()["rows"][0]["median_error"]
    assert net("error", result.examples) / 2 == pytest.approx(error)


def test_the_held_out_curve_ends_at_the_held_out_error():
    table = read_data(([n + 0.5 for n in range(8)], list("aaaabbbb")))
    result = compare(table, k=2, runs=1, epochs=30, seed=1).results[0]
    (course,) = comparing._first_folds(table, result.recipe, 2, 1, 1)
    assert course.held_out[-1] == pytest.approx(result.outcomes[0].net_error / 4)


def test_examples_go_to_the_net_as_they_are_with_its_bias():
    data = [([-2, 3], [0.5]), ([1, 0], [1]), ([4, -1], [0])]
    net = create_two_layer_net(2, 10, 1, bias=-2, epochs=200, seed=5)
    net("train", data)
    (row,) = compare(data, bias=-2, epochs=200, runs=1, seed=5).as_dict()["rows"]
    assert row["median_error"] == pytest.approx(net("error", data) / 2)
    assert row["solved"] == 1  # a target of 0.5 cannot be nearer than 0.5, and does not count


def test_examples_are_taken_as_they_are_in_any_form(write):
    text, pairs = "((#(0 0) #(0)) (#(0 5) #(1)))", [((0, 0), (0,)), ((0, 5), (1,))]
    for data in (text, pairs, iter(pairs)):
        assert compare(data, runs=1, epochs=1).examples == pairs
    scaled = [((0.5, 0.1), (0.1,)), ((0.5, 0.9), (0.9,))]
    assert compare(write(text, "data.scm"), runs=1, epochs=1).examples == scaled


def test_the_assignment_s_small_sets_are_not_scaled():
    assert compare("example-1", runs=1, epochs=1).examples[0] == ((-1, -1), (0,))
