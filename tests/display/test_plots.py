from support import XOR, needs

from neuralobj import create_neural_net, create_two_layer_net, dataset


@needs("matplotlib")
def test_the_learning_curve_is_the_net_s_history():
    net, errors = create_two_layer_net(2, 3, 1, epochs=2, seed=1), []
    for _ in range(3):
        errors.append(net("error", XOR[:2]))
        net("train", XOR)
    curve, surface, _ = net("plot", XOR[:2]).axes
    assert list(curve.lines[0].get_ydata()[::2]) == [*errors, net("error", XOR[:2])]
    assert "Decision surface" in surface.get_title()
    assert len(create_neural_net(4, 2)("plot", dataset("example-2")).axes) == 1
    assert (
        create_neural_net(2, 3)("plot", [((0, 0), (0, 1, 0))])._repr_png_().startswith(b"\x89PNG")
    )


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
