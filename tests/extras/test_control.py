"""Options for one 'train'; 'reset', 'hidden' and 'curve'; and a beginner's slips."""

import math
import subprocess
import sys

import pytest
from support import OR, XOR, environment, needs, printed, python

from neuralobj import InputError, create_neural_net, create_two_layer_net, load_net


@pytest.fixture(params=["single", "two", "options"])
def create(request):
    if request.param == "single":
        return lambda **settings: create_neural_net(2, 1, **settings)
    options = {"momentum": 0.5, "output_bias": True} if request.param == "options" else {}
    return lambda **settings: create_two_layer_net(2, 3, 1, **{"seed": 7} | options | settings)


def test_options_hold_for_one_train(create):
    net, twin = create(epochs=3), create(epochs=10, learning_rate=0.1)
    said = printed(net, "train", XOR, epochs=10, learning_rate=0.1)
    assert said == printed(twin, "train", XOR) == "Trained network for 10 epochs.\n"
    assert net("weights") == twin("weights")
    assert printed(net, "help") == printed(create(epochs=3), "help")
    assert printed(net, "train", XOR) == "Trained network for 3 epochs.\n"


@pytest.mark.parametrize("options", [{"epochs": -1}, {"epochs": 1.5}, {"learning_rate": "1"}])
def test_a_bad_option_changes_nothing(create, options):
    net = create()
    with pytest.raises(InputError, match=next(iter(options))):
        net("train", XOR, **options)
    assert printed(net, "test", XOR) == printed(create(), "test", XOR)


def test_no_epochs_still_count_as_training(create):
    net = create()
    assert printed(net, "train", XOR, epochs=0) == "Trained network for 0 epochs.\n"
    assert "after" in printed(net, "test", XOR)


def story(net):
    return [printed(net, message, XOR) for message in ("help", "test", "train", "test")]


def test_reset(create, tmp_path):
    net = create(epochs=5)
    net("train", OR)
    net("save", tmp_path / "net.json")
    for each in (net, load_net(tmp_path / "net.json")):
        each("reset")
        assert len(each("curve", XOR)) == 1
        assert story(each) == story(create(epochs=5))


def test_reset_with_a_seed():
    net, twin = (create_two_layer_net(2, 3, 1, epochs=5, seed=seed) for seed in (1, 0))
    net("reset", seed=0)
    assert story(net) == story(twin)
    assert net.__doc__ == twin.__doc__


def test_hidden_outputs_have_no_bias():
    net = create_two_layer_net(1, 2, 1, bias=1, output_bias=True)
    net("set-weights", [[[1, -1], [0, math.log(3)]], [[1, 1, 1]]])
    assert net("hidden", [1]) == pytest.approx([0.5, 0.75])
    assert net("hidden", [[1], [0]])[1] == pytest.approx([1 / (1 + 1 / math.e), 0.5])


def test_the_curve_has_every_epoch_across_calls(create):
    net, twin = create(), create()
    calls = [(3, 0.5), (0, 9.0), (150, 0.1), (47, 2.0)]
    errors = [twin("error", OR)]
    for epochs, rate in calls:
        net("train", XOR, epochs=epochs, learning_rate=rate)
        for _ in range(epochs):
            twin("train", XOR, epochs=1, learning_rate=rate)
            errors.append(twin("error", OR))
    assert net("curve", OR) == list(enumerate(errors))


@pytest.mark.parametrize("epochs", [201, 260, 5000])
def test_a_long_curve_has_about_200_points(create, epochs):
    net = create()
    net("train", XOR, epochs=epochs - 7)
    net("train", XOR, epochs=7, learning_rate=0.2)
    curve = net("curve", XOR)
    assert 190 <= len(curve) == len(dict(curve)) <= 211
    assert curve[-1] == (epochs, net("error", XOR))


def train():
    pass


@pytest.mark.parametrize(
    ("slip", "right"),
    [
        (lambda N: N("train", [[0, 1]], [1]), "N('train', list(zip(X, y)))"),
        (lambda N: N("train", OR, 10), "N('train', data, epochs=10"),
        (lambda N: N(), "N('train', data)"),
        (lambda N: N("train"), "N('train', data)"),
        (lambda N: N(train, OR), "N('train', data)"),
        (lambda N: N(help), "N('train', data)"),
        (lambda N: N("train", OR, rate=1), "N('train', data, epochs=10, learning_rate=0.1)"),
        (lambda N: N("test", OR, epochs=1), "N('test', data)"),
        (lambda N: N("hidden", [0, 1]), "N('predict', inputs)"),
        (lambda N: N("predict", OR), "[inputs for inputs, targets in data]"),
        (lambda N: N("save"), "N('save', 'net.json')"),
        (lambda N: N("reset", seed=1), "N('reset')"),
        (lambda N: N("reset", 5), "N('reset', seed=5)"),
        (lambda N: N("train", iter([])), "list(zip(X, y))"),
    ],
)
def test_a_slip_is_shown_the_right_call(slip, right):
    with pytest.raises(InputError) as caught:
        slip(create_neural_net(2, 1))
    assert right in str(caught.value)
    assert caught.value.__context__ is None


def test_a_bad_operation_keeps_its_wording():
    said = printed(create_neural_net(2, 1), "fit", OR, OR, epochs=1)
    assert said == "\nERROR: Bad operation on object: fit\n"


@needs("IPython")
def test_ipython_shows_a_few_lines(tmp_path):
    code = "from neuralobj import *\ncreate_neural_net(2, 1)('train', [((1, 'x'), 1)])"
    done = subprocess.run(
        [sys.executable, "-m", "IPython", "-c", code],
        capture_output=True,
        text=True,
        env=environment(IPYTHONDIR=str(tmp_path)),
    )
    assert (done.stdout + done.stderr).splitlines() == [
        f"Line 2: {code.splitlines()[1]}",
        "InputError: example 1: input 2: 'x' is not a real number",
    ]


@pytest.mark.parametrize("net", ["create_neural_net(2, 1)", "create_two_layer_net(2, 3, 1)"])
def test_the_assignment_s_messages_load_little(net):
    sending = f"N = neuralobj.{net}; N('test', {OR}); N('train', {OR})"
    counting = "print(sum(name.startswith('neuralobj') for name in sys.modules))"
    assert int(python(f"import sys, neuralobj; {sending}; {counting}").stdout.split()[-1]) <= 20
