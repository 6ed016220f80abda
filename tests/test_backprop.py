import copy
import json
import random
import re
from pathlib import Path

import pytest
from support import ROOT, XOR, needs, printed

from neuralobj import create_two_layer_net
from neuralobj.backprop import (
    average,
    back_propagate,
    convert_data,
    forward_propagate,
    k_fold_validation,
    net_build,
    net_error,
    optionally_print,
    scale_list,
    simple_generalization,
)

# Computed by SBCL in doubles, with the Lisp assignment's own matrix functions.
STEPS = json.loads((Path(__file__).parent / "cases" / "backprop-steps.json").read_text())


def worst_error(weights):
    return max(net_error(forward_propagate(d, *weights), d[1]) for d in convert_data(XOR))


@pytest.mark.parametrize("step", STEPS)
def test_steps_match_sbcl(step):
    untouched = copy.deepcopy(step)
    output = forward_propagate(step["datum"], step["v"], step["w"])
    v, w = back_propagate(step["datum"], step["alpha"], step["v"], step["w"])
    for found, name in ((output, "output"), (v, "new_v"), (w, "new_w")):
        assert found == [pytest.approx(row, abs=1e-14, rel=0) for row in step[name]]
    assert net_error(output, step["datum"][1]) == pytest.approx(step["error"], abs=1e-14, rel=0)
    assert step == untouched


@pytest.mark.parametrize("step", STEPS)
def test_the_manual_s_matrix_equations_give_the_same_bits(step):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "reference.md").read_text(), re.S)
    names = {}
    exec(next(block for block in blocks if "def by_the_book" in block), names)
    arguments = step["datum"], step["alpha"], step["v"], step["w"]
    assert names["by_the_book"](*arguments) == back_propagate(*arguments)


def test_net_build_is_the_two_layer_net_and_reports_on_schedule(capsys):
    weights = net_build(convert_data(XOR), 3, 1.0, 5, 25, 10, True, seed=4)
    lines = capsys.readouterr().out.splitlines()
    net = create_two_layer_net(2, 3, 1, initial_bounds=5, epochs=5, seed=4)
    for _ in range(4):
        net("train", XOR)
    errors = [net("error", [example]) / 2 for example in XOR]
    assert lines[5:] == [
        *(f"Example {n}: error {error}" for n, error in enumerate(errors, 1)),
        f"Iteration 20: worst error {max(errors)}, mean error {net('error', XOR) / 2}",
    ]
    net("train", XOR)
    assert weights == net("weights")


def test_net_build_stops_at_a_good_error(capsys):
    weights = net_build(convert_data(XOR), 3, 1.0, 5, 20000, 1000, seed=1)
    worst = [float(x) for x in re.findall(r"worst error (\S+),", capsys.readouterr().out)]
    assert worst[-1] == worst_error(weights) < 1e-9 <= min(worst[:-1])


def test_restarts_print_and_return_the_best(engine, capsys):
    errors = []
    for restarts in range(1, 7):
        weights = net_build(convert_data(XOR), 3, 1.0, 5, 200, 100, seed=0, restarts=restarts)
        errors.append(worst_error(weights))
        lines = capsys.readouterr().out.splitlines()
        assert len(lines) == 2
        assert f"worst error {errors[-1]}," in lines[-1]
    assert errors == sorted(errors, reverse=True)
    assert errors[-1] < errors[0]


@needs("llvmlite")
def test_xor_with_restarts_converges_for_30_seeds_of_30():
    for seed in range(30):
        weights = net_build(convert_data(XOR), 3, 1.0, 5, 20000, 1000, seed=seed, restarts=8)
        assert worst_error(weights) < 1e-9


def test_simple_generalization_trains_on_the_first_half(capsys):
    rng = random.Random(0)
    data = [((rng.random(), rng.random()), (rng.random(),)) for _ in range(7)]
    error = simple_generalization(data, 3, 0.5, 1, 20, seed=9)
    assert capsys.readouterr() == ("", "")
    net = create_two_layer_net(2, 3, 1, learning_rate=0.5, initial_bounds=1, epochs=20, seed=9)
    net("train", data[:3])
    assert error == pytest.approx(net("error", data[3:]) / 2, rel=1e-14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: net_build(XOR, 3, 1, 5, 1, 1), "example 1: .*convert_data"),
        (lambda: net_build(convert_data([(1, 2)]), 3, 1, 5, 1, 1), "scale_data"),
        (lambda: net_build(convert_data(XOR), 3, 1, 5, 1, 0), "modulo"),
        (lambda: simple_generalization([(1, 1), (1, 2)], 3, 1, 5, 1), "example 2.*scale_data"),
        (lambda: simple_generalization(XOR[:1], 3, 1, 5, 1), "at least 2"),
        (lambda: k_fold_validation(convert_data(XOR), 2, 3, 1, 5, 1), "example 1: input 1"),
        (lambda: k_fold_validation(XOR, 5, 3, 1, 5, 1), "k must be from 2 to 4"),
        (lambda: k_fold_validation(XOR, 1, 3, 1, 5, 1), "k must be from 2 to 4"),
        (lambda: back_propagate([[[1], [1]], [[1]]], 1, [[0]], [[0]]), "2 inputs; expected 1"),
        (lambda: forward_propagate([[[1]], [[1]]], [[0]], [[0, 0]]), "w, row 1"),
        (lambda: net_error([[1]], [[1], [1]]), "2 rows; expected 1"),
    ],
)
def test_misuse(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_small_helpers():
    assert convert_data([((1, 2), (0.9,))]) == [[[[0.5], [1], [2]], [[0.9]]]]
    assert scale_list([10, 30, 15]) == [0.1, 0.9, 0.1 + 0.8 * 0.25]
    assert scale_list([-1e308, 1e308]) == [0.1, 0.9]
    assert (average([]), average([1, 2]), average([1e16, 1.0, -1e16])) == (0, 1.5, 0)
    assert printed(optionally_print, 3, True) == "3\n"
    assert printed(optionally_print, 3, False) == ""
    assert optionally_print(XOR, False) is XOR
