"""The two-layer net's options, against other people's numbers and code."""

import pytest
from support import XOR, needs, printed

from neuralobj import InputError, create_two_layer_net


def test_the_defaults_are_the_assignment_s_net():
    defaults = {"bias": 0.5, "output_bias": False, "momentum": 0, "weight_decay": 0}
    given, plain = (create_two_layer_net(2, 3, 1, seed=1, **options) for options in (defaults, {}))
    assert printed(given, "trace", XOR) == printed(plain, "trace", XOR)
    assert printed(given, "help") == printed(plain, "help")


def test_mazur_s_worked_step():
    """From Matt Mazur's "A Step by Step Backpropagation Example" (2015)."""
    net = create_two_layer_net(2, 2, 2, learning_rate=0.5, epochs=1, bias=1, output_bias=True)
    net(
        "set-weights",
        [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]],
    )
    net("train", [((0.05, 0.1), (0.01, 0.99))])
    v, w = net("weights")
    assert (w[0][1], v[0][1]) == pytest.approx((0.35891648, 0.149780716), abs=1e-9)


@needs("llvmlite")
@pytest.mark.parametrize("output_bias", [False, True])
def test_mitchell_s_encoder_needs_an_output_bias(output_bias):
    """From Tom Mitchell's "Machine Learning" (1997), chapter 4."""
    rows = [[float(k == n) for k in range(8)] for n in range(8)]
    options = {"learning_rate": 0.3, "initial_bounds": 0.1, "bias": 1, "output_bias": output_bias}
    net = create_two_layer_net(8, 3, 8, seed=1, **options)
    net("train", zip(rows, rows))
    assert ([[round(o) for o in row] for row in net("predict", rows)] == rows) == output_bias


@needs("sklearn")
@pytest.mark.parametrize(("momentum", "decay"), [(0.9, 0), (0, 0.01), (0.5, 0.02)])
def test_against_scikit_learn_s_descent(momentum, decay):
    """Its optimiser keeps the velocities. The gradients are by central differences."""
    import numpy as np
    from scipy.special import expit
    from sklearn.neural_network._stochastic_optimizers import SGDOptimizer

    options = {"momentum": momentum, "weight_decay": decay, "bias": -1, "output_bias": True}
    net = create_two_layer_net(
        2, 3, 1, learning_rate=0.4, epochs=5, shuffle=False, seed=3, **options
    )
    weights = [np.array(matrix) for matrix in net("weights")]
    optimiser = SGDOptimizer(weights, learning_rate_init=0.4, momentum=momentum, nesterov=False)

    def loss(x, c):
        o = expit(weights[1] @ [-1, *expit(weights[0] @ [-1, *x])])
        return np.sum((c - o) ** 2) / 2 + decay * sum(np.sum(w**2) for w in weights) / 2

    def gradient(w, x, c):
        slopes = np.zeros_like(w)
        for place in np.ndindex(w.shape):
            middle = w[place]
            for step in (1e-6, -1e-6):
                w[place] = middle + step
                slopes[place] += loss(x, c) / (2 * step)
            w[place] = middle
        return slopes

    for x, c in XOR * 10:
        optimiser.update_params(weights, [gradient(w, x, c) for w in weights])
    for _ in range(2):  # the last changes go on from one training to the next
        net("train", XOR)
    for found, expected in zip(net("weights"), weights):
        assert np.array(found) == pytest.approx(expected, abs=1e-7)


def test_a_trace_and_a_copy_keep_the_last_changes():
    net, twin = (create_two_layer_net(2, 3, 1, epochs=n, seed=1, momentum=0.9) for n in (3, 6))
    net("train", XOR)
    net("trace", XOR)
    copy = net("copy")
    for each in (copy, twin):
        each("train", XOR)
    assert copy("weights") == twin("weights")


@pytest.mark.parametrize(
    "options", [{"momentum": 1}, {"weight_decay": -1}, {"bias": "1"}, {"output_bias": "yes"}]
)
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        create_two_layer_net(2, 3, 1, **options)
