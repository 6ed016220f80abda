import copy
import inspect
import math
import os
import pydoc
import random
import threading
from decimal import Decimal
from fractions import Fraction

import pytest
from support import OR, XOR, golden, needs, printed, python

from neuralobj import create_neural_net, create_two_layer_net
from neuralobj.extras import MESSAGES

FACTORIES = {
    "single": lambda **options: create_neural_net(2, 1, **options),
    "two": lambda **options: create_two_layer_net(2, 3, 1, seed=7, **options),
}


@pytest.fixture(params=FACTORIES)
def create(request):
    return FACTORIES[request.param]


@pytest.mark.parametrize(
    "data",
    [
        lambda: OR,
        lambda: zip(*zip(*OR)),
        lambda: ((iter(x), c[0]) for x, c in OR),
        lambda: [([Fraction(a), b], [bool(c)]) for (a, b), (c,) in OR],
        lambda: "'((#(-1 -1) #(0)) (#(-1 1) #(1)) (#(1 -1) #(1)) (#(1 1) #(1)))",
        lambda: "(define d '((#(-1 -1) #(0)) (#(-1 1) #(1)) (#(1 -1) #(1)) (#(1 1) #(1))))",
        lambda: "(defparameter *or*\n'(((-1 -1) (0)) ((-1 1) (1)) ((1 -1) (1)) ((1 1) (1))))",
        lambda: "(#(-1 -1) #(0))\n(#(-1 1) #(1))\n(#(1 -1) #(1))\n(#(1 1) #(1))",
    ],
)
def test_every_form_of_examples(data, rounded_exp):
    net = create_neural_net(2, 1)
    text = "".join(printed(net, message, data()) for message in ("test", "train", "test"))
    assert text == golden("example-1")


@needs("numpy")
def test_numpy_rows(rounded_exp):
    import numpy as np

    x, y = (np.array(part) for part in zip(*OR))
    net = create_neural_net(2, 1)
    for data in (zip(x, y), zip(x, y[:, 0]), [(list(a), list(b)) for a, b in zip(x, y)]):
        assert golden("example-1").startswith(printed(net, "test", data))
    assert net("predict", x.astype(np.float32))[1:3] == [[0.5], [0.5]]
    assert net("predict", x[1]) == [0.5]


@pytest.mark.parametrize(
    ("bad", "error", "message"),
    [
        (((1, 2, 3), (1,)), ValueError, "example 2: has 3 inputs; expected 2"),
        (((1, 2), ()), ValueError, "example 2: has 0 targets; expected 1"),
        (((1, math.nan), (1,)), ValueError, "example 2: input 2: nan is not a finite"),
        (((1, 2), (math.inf,)), ValueError, "example 2: target 1: inf"),
        (((10**400, 2), (1,)), ValueError, "example 2: input 1"),
        (((Fraction(1, 10**500), 2), (1,)), ValueError, "example 2: input 1: .* 400 digits"),
        (((1, "2"), (1,)), TypeError, "example 2: input 2: '2' is not a real number"),
        (((1, None), (1,)), TypeError, "example 2: input 2: None"),
        (((1, 2j), (1,)), TypeError, "example 2: input 2"),
        (({1, 2}, (1,)), TypeError, "example 2: expected a list of inputs"),
        ((1, 2, 1), ValueError, "example 2: has 3 parts"),
        (7, TypeError, "example 2: expected an"),
    ],
)
def test_a_bad_example_changes_nothing(create, bad, error, message):
    net = create()
    before = net("weights")
    with pytest.raises(error, match=message):
        net("train", [OR[0], bad])
    assert net("weights") == before
    assert "before" in printed(net, "test", OR)


@pytest.mark.parametrize(("data", "error"), [([], ValueError), ("", ValueError), (None, TypeError)])
def test_no_examples(create, data, error):
    with pytest.raises(error, match="examples"):
        create()("train", data)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: create_neural_net(0, 1), "n_in must be from 1"),
        (lambda: create_neural_net(2, 1.0), "n_out must be a whole number"),
        (lambda: create_neural_net(2, 1, epochs=-1), "epochs"),
        (lambda: create_neural_net(2, 1, learning_rate=math.nan), "learning_rate"),
        (lambda: create_neural_net(10**6, 10**6), "limit of 2,000,000"),
        (lambda: create_two_layer_net(10**6, 10**6, 1), "limit of 2,000,000"),
        (lambda: create_two_layer_net(1, 1, 1, seed="1"), "seed"),
        (lambda: create_two_layer_net(1, 1, 1, shuffle="no"), "shuffle"),
    ],
)
def test_bad_settings(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_target_out_of_reach():
    net = create_neural_net(1, 1, epochs=1)
    with pytest.warns(UserWarning, match="example 1.*25") as caught:
        net("train", [(1, 25)])
    assert caught[0].filename == __file__
    assert net("weights")[0][0] > 1
    with pytest.raises(ValueError, match="example 2.*scale_data"):
        create_two_layer_net(1, 1, 1)("train", [(1, 1), (1, 25)])


def test_it_is_a_closure_that_describes_itself(create):
    net = create(epochs=3)
    assert inspect.isfunction(net)
    assert net.__closure__
    assert "epochs=3" in repr(net)
    for text in (printed(net, "help", "dummy"), pydoc.render_doc(net)):
        assert all(f"'{message}'" in text for message in MESSAGES)


def test_help_shows_a_seed_that_repeats_the_net():
    net = create_two_layer_net(2, 3, 1)
    assert eval(printed(net, "help").splitlines()[0])("weights") == net("weights")


def test_a_bad_operation(create, capsys):
    assert create()("trian", OR) is None
    assert capsys.readouterr() == (
        "\nERROR: Bad operation on object: trian\n",
        "Did you mean 'train'?\n",
    )
    assert printed(create(), ["x"]) == "\nERROR: Bad operation on object: ['x']\n"


def test_predict_and_error(rounded_exp):
    net = create_neural_net(2, 1)
    assert net("predict", (1, 1)) == net("predict", "#(1 1)") == [0.8807970779778823]
    assert net("predict", [[1, -1], [Decimal(-1), -1]]) == [[0.5], [0.11920292202211755]]
    assert type(net("predict", [1, -1])[0]) is float
    assert net("error", OR) == 0.13210466830930553
    assert create_neural_net(1, 2)("predict", 0) == [0.5, 0.5]
    with pytest.raises(ValueError, match="has 2 inputs; expected 1"):
        create_neural_net(1, 1)("predict", [1, 2])


def test_weights_are_copied_in_and_out():
    net, given = create_neural_net(3, 1), [[2, Fraction(1, 3), 0.5]]
    net("set-weights", given)
    given[0][0] = net("weights")[0][1] = 9
    assert repr(net("weights")) == "[[2, Fraction(1, 3), 0.5]]"
    assert printed(net, "test", [((1, -6, 0), 1)]).splitlines()[:2] == [
        "Network outputs before training:",
        "#(1/2)",
    ]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([[[0, 0]], [[0]]], "V, row 1: has 2 weights; expected 3"),
        ([[[0, 0, 0]], [[0], [0]]], "W has 2 rows; expected 1"),
        ([[[0, 0, 0]], [[math.nan]]], "W, row 1: weight 1"),
        ([[0, 0, 0]], r"expected \[V, W\]"),
    ],
)
def test_bad_weights(weights, message):
    net = create_two_layer_net(2, 1, 1)
    before = net("weights")
    with pytest.raises(ValueError, match=message):
        net("set-weights", weights)
    assert net("weights") == before


def test_two_trainings_of_50_are_one_of_100(create, engine):
    twice, once = create(epochs=50), create(epochs=100)
    data = [[list(x), list(c)] for x, c in XOR]
    untouched = copy.deepcopy(data)
    twice("train", data)
    twice("trace", data)
    twice("train", data)
    once("train", data)
    assert twice("weights") == once("weights") != create()("weights")
    assert data == untouched


def test_a_copy_is_a_net_of_its_own(create):
    net, twin = create(epochs=5), create(epochs=5)
    for each in (net, twin):
        each("train", XOR)
    before, copied = net("weights"), net("copy")
    assert printed(copied, "test", XOR) == printed(net, "test", XOR)
    for each in (copied, twin):
        each("train", XOR)
    assert copied("weights") == twin("weights") != net("weights") == before


def test_every_message_in_the_help_is_answered(create, tmp_path):
    net = create(epochs=1)
    data = {"predict": [0, 1], "set-weights": net("weights"), "save": tmp_path / "net.json"}
    for message in MESSAGES.keys() - {"plot", "hidden", "explain"}:
        assert "ERROR" not in printed(net, message, data.get(message, XOR))


def test_a_seed_gives_the_draws_that_java_makes(engine):
    """The values are from java.util.SplittableRandom(42): six weights, then two shuffles."""
    weights = [
        [[0.9662595150872932, -1.3603584284923196], [-0.8855954789794453, -0.6232371339054499]],
        [[-1.8478793258390152, 1.4729123061861293]],
    ]
    data = [(n / 3, n / 7) for n in range(6)]
    net = create_two_layer_net(1, 2, 1, seed=42, epochs=2)
    assert net("weights") == weights
    by_hand = create_two_layer_net(1, 2, 1, shuffle=False, epochs=1)
    by_hand("set-weights", weights)
    by_hand("train", [data[n] for n in (2, 0, 3, 5, 4, 1, 3, 0, 1, 4, 5, 2)])
    assert "Update 1, example 3:" in printed(net, "trace", data)
    net("train", data)
    assert net("weights") == by_hand("weights")


@pytest.mark.parametrize("layers", [1, 2])
def test_an_update_follows_the_finite_difference_gradient(layers):
    rng, rate, step = random.Random(layers), 0.7, 1e-6
    example = [([rng.uniform(-1, 1) for _ in range(3)], [0.2, 0.7])]
    if layers == 1:
        net = create_neural_net(3, 2, learning_rate=rate, epochs=1)
        net("set-weights", [[rng.uniform(-1, 1) for _ in range(3)] for _ in range(2)])
    else:
        net = create_two_layer_net(3, 4, 2, learning_rate=rate, epochs=1, seed=1)

    def rows(weights):
        return weights if layers == 1 else weights[0] + weights[1]

    start = net("weights")

    def half_error(j, k, nudge):
        weights = copy.deepcopy(start)
        rows(weights)[j][k] += nudge
        net("set-weights", weights)
        return net("error", example) / 2

    net("train", example)
    for j, (old, new) in enumerate(zip(rows(start), rows(net("weights")))):
        for k in range(len(old)):
            slope = (half_error(j, k, step) - half_error(j, k, -step)) / (2 * step)
            assert new[k] - old[k] == pytest.approx(-rate * slope, abs=1e-9)


def test_nets_in_two_threads_share_nothing(create, engine):
    nets = [create(epochs=1500) for _ in range(3)]
    threads = [threading.Thread(target=net, args=("train", XOR)) for net in nets[1:]]
    for thread in threads:
        thread.start()
    nets[0]("train", XOR)
    for thread in threads:
        thread.join()
    assert nets[0]("weights") == nets[1]("weights") == nets[2]("weights")


def test_ctrl_c_leaves_a_whole_epoch(engine):
    code = f"""
import _thread, io, re, signal, sys, threading
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits SIG_IGN
from neuralobj import create_two_layer_net
create_two_layer_net(2, 3, 1, epochs=1)('train', {XOR})
net = create_two_layer_net(2, 3, 1, seed=1, epochs=10**9)
sys.stderr = io.StringIO()
threading.Timer(0.4, _thread.interrupt_main).start()
try:
    net('train', {XOR})
except KeyboardInterrupt:
    done = int(re.match(r'Stopped after (\\d+) of 1000000000 epochs', sys.stderr.getvalue())[1])
twin = create_two_layer_net(2, 3, 1, seed=1, epochs=done)
twin('train', {XOR})
assert net('weights') == twin('weights')
net('trace', {XOR})
print('---')
twin('trace', {XOR})
"""
    done = python(code, NEURALOBJ_ENGINE=os.environ["NEURALOBJ_ENGINE"])
    assert done.returncode == 0, done.stdout
    ours, twins = done.stdout.split("---\n")
    assert twins.startswith("Trace")
    assert ours.endswith(twins)
