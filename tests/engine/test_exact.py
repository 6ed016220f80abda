"""Where floats alone would give another answer than Scheme. The answers are Racket's."""

import math

import pytest

from neuralobj import create_neural_net


def test_large_whole_inputs_are_summed_exactly(rounded_exp):
    assert create_neural_net(3, 1)("predict", (2**53 + 1, -(2**53), 1)) == [0.8807970779778823]


def test_large_whole_weights_are_summed_exactly(rounded_exp):
    net = create_neural_net(3, 1)
    net("set-weights", [[2**53 + 1, -(2**53), 1]])
    assert net("predict", (1, 1, 1)) == [0.8807970779778823]


def overflowing(epochs, weights):
    """The first example makes the first weight infinite. The others have an exact 0 there."""
    net = create_neural_net(3, 1, learning_rate=1e300, epochs=epochs)
    net("set-weights", [weights])
    net("train", [((1e300, 0, 0), 1), ((0, 1.0, 0), 0)])
    return net


@pytest.mark.parametrize("last", [0.0, 1], ids=["among floats", "beside an exact weight"])
@pytest.mark.parametrize("epochs", [1, 3])
def test_exact_0_times_an_infinite_weight_is_0(engine, epochs, last):
    weights = overflowing(epochs, [0.0, 0.0, last])("weights")
    assert repr(weights) == repr([[math.inf, 1e300 * -0.125, last]])


def test_an_infinite_weight_leaves_an_exact_0_s_output_alone(engine):
    assert overflowing(1, [0.0, 0.0, 0.0])("predict", (0, -1.0, 0)) == [1.0]
