"""Faults that users of similar libraries have reported, each with its right answer."""

import pytest

from neuralobj import create_neural_net, create_two_layer_net, two_layer
from neuralobj.backprop import (
    back_propagate,
    k_fold_validation,
    net_error,
    scale_data,
    scale_list,
    shuffle,
    sigmoid,
)


def test_hdelta_uses_the_old_w_and_the_derivative_is_right():
    assert back_propagate([[[1]], [[1]]], 1, [[0]], [[0]]) == [[[0]], [[0.0625]]]


def test_the_update_has_the_input_factor():
    net = create_neural_net(2, 1, epochs=1)
    net("train", [((1, -1), 1)])
    assert net("weights") == [[1.0625, 0.9375]]


def test_the_update_multiplies_in_the_given_order(engine):
    # From a weight of 0 the output is 0.5, and no larger term rounds the last digit away.
    delta, x = ((0.9 - 0.5) * 0.5) * 0.5, 0.9
    assert 0.3 * (delta * x) != (0.3 * delta) * x
    net = create_neural_net(1, 1, learning_rate=0.3, epochs=1)
    net("set-weights", [[0.0]])
    net("train", [(x, 0.9)])
    assert net("weights") == [[0.3 * (delta * x)]]


def test_the_bias_learns():
    net = create_two_layer_net(2, 3, 1, epochs=1, seed=1)
    before = net("weights")[0]
    net("train", [((0, 0), 1)])
    for old, new in zip(before, net("weights")[0]):
        assert new[0] != old[0]
        assert new[1:] == old[1:]


def test_zip_hides_no_wrong_width():
    net = create_neural_net(2, 1)
    with pytest.raises(ValueError, match="example 1: has 3 inputs; expected 2"):
        net("train", [((1, 2, 3), 1)])
    assert net("weights") == [[1, 1]]


def test_exp_does_not_overflow():
    assert repr((sigmoid(-1000), sigmoid(1000), sigmoid(0))) == "(0.0, 1.0, 0.5)"


def test_scaling_does_not_divide_by_zero():
    assert scale_list([7, 7, 7]) == [0.5, 0.5, 0.5]
    assert scale_data([(7, 1), (7, 2)]) == [[[0.5], [0.1]], [[0.5], [0.9]]]
    with pytest.raises(ValueError, match="one example has no range"):
        scale_data([(7, 1)])


def test_the_output_is_not_left_to_stick_at_1():
    with pytest.raises(ValueError, match="scale_data"):
        create_two_layer_net(1, 1, 1)("train", [(1, 25)])


def test_sums_run_left_to_right(engine):
    assert create_neural_net(3, 1)("predict", (1e16, 1.0, -1e16)) == [0.5]


@pytest.fixture
def lessons(monkeypatch):
    """The first input of each example that is learned from, in order."""
    seen = []
    monkeypatch.setenv("NEURALOBJ_ENGINE", "python")

    def rule(weights, i, c, rate):
        seen.append(int(i[1]))
        return weights

    monkeypatch.setattr(two_layer, "backpropagation", rule)
    return seen


def test_shuffling_has_an_effect(lessons):
    data = [(n, 0.5) for n in range(6)]
    create_two_layer_net(1, 1, 1, epochs=5, seed=3)("train", data)
    orders = [tuple(lessons[n : n + 6]) for n in range(0, 30, 6)]
    assert all(sorted(order) == [0, 1, 2, 3, 4, 5] for order in orders)
    assert len(set(orders)) > 2
    assert sorted(shuffle(data, seed=1)) == data == [(n, 0.5) for n in range(6)]
    assert shuffle(data, seed=1) != data


def test_no_fold_is_tiny_or_dropped(lessons):
    # With all weights at 0, every output is 0.5, so each row's error is known.
    targets = [0.5 + 2.0**-n for n in range(1, 8)]
    error = k_fold_validation(enumerate(targets), 3, 1, 1.0, 0, 1)
    assert error == pytest.approx(sum(4.0**-n / 2 for n in range(1, 8)) / 7, abs=1e-15)
    trained = lessons[:5], lessons[5:10], lessons[10:]
    assert [set(range(7)) - set(rows) for rows in trained] == [{0, 1}, {2, 3}, {4, 5, 6}]


def test_every_output_is_scored():
    assert net_error([[0], [0]], [[1], [1]]) == 1.0
