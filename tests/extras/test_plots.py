import pytest
from support import XOR, needs

from neuralobj import create_neural_net, create_two_layer_net


@needs("matplotlib")
def test_the_learning_curve_is_the_net_s_history():
    net, errors = create_two_layer_net(2, 3, 1, epochs=2, seed=1), []
    for _ in range(3):
        errors.append(net("error", XOR[:2]))
        net("train", XOR)
    curve = net("plot", XOR[:2]).axes[0]
    assert list(curve.lines[0].get_ydata()[::2]) == [*errors, net("error", XOR[:2])]


@needs("matplotlib")
@pytest.mark.parametrize(
    ("sizes", "panels"),
    [
        ((1, 2), "Learning Fitted Weights"),
        ((2, 3), "Learning Decision Weights"),
        ((4, 2), "Learning Weights"),
        ((16, 1), "Learning"),
    ],
)
def test_the_panels_suit_the_net(sizes, panels):
    from matplotlib import pyplot

    figure = create_neural_net(*sizes)("plot", [([0] * sizes[0], [1] * sizes[1])])
    assert [
        axes.get_title().split()[0] for axes in figure.axes if axes.get_title()
    ] == panels.split()
    assert pyplot.gcf() is figure  # so that pyplot.show() shows it
    figure.canvas.draw()


@needs("matplotlib")
def test_the_diagram_has_a_line_for_each_weight():
    net = create_two_layer_net(3, 1, 1, output_bias=True)
    net("set-weights", [[[1, -2, 4, -4]], [[2, -1]]])
    lines = net("plot", [((0, 0, 0), 1)]).axes[-1].lines
    assert [line.get_linewidth() for line in lines] == [1.25, 2.5, 5, 5, 2.5, 1.25]
    assert len({line.get_color() for line in lines[::2]}) == 1


@needs("matplotlib")
def test_the_curve_starts_again_on_new_weights_or_new_examples():
    def last_epoch(net):
        return net("plot", XOR).axes[0].lines[0].get_xdata()[-1]

    net = create_two_layer_net(2, 3, 1, epochs=2, seed=1)
    net("train", XOR)
    net("train", XOR)
    assert last_epoch(net) == last_epoch(net("copy")) == 4
    net("train", XOR[:3])
    assert last_epoch(net) == 2
    net("set-weights", net("weights"))
    assert last_epoch(net) == 0
