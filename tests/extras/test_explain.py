"""'explain'. Each state, cause and piece of advice is checked by sending the net other messages."""

import itertools
import random
from fractions import Fraction

import pytest
from support import OR, XOR, needs, printed

from neuralobj import create_neural_net, create_two_layer_net, dataset
from neuralobj.extras import advice
from neuralobj.extras.separation import cancelling


def trained(net, data, **options):
    net("train", data, **options)
    return net


def causes(explanation):
    return [(cause.id, cause.examples) for cause in explanation.causes]


def assert_advice_is_true(net, data, explanation):
    """A user has the factory that made the net, and no other name."""
    factory = create_two_layer_net if "two" in repr(net) else create_neural_net
    for piece in explanation.advice:
        names = {"N": net("copy"), "data": data, factory.__name__: factory}
        exec(piece.code, names)
        assert names["N"]("error", names["data"]) == piece.error
    errors = [piece.error for piece in explanation.advice]
    assert errors == sorted(errors)


def test_example_1(capsys):
    net = trained(create_neural_net(2, 1), OR)
    before = printed(net, "trace", OR), net("curve", OR), capsys.readouterr()
    explanation = net("explain", OR)
    assert capsys.readouterr() == ("", "")
    assert (printed(net, "trace", OR), net("curve", OR)) == before[:2]
    assert (explanation.state, causes(explanation)) == ("stuck", [("not-separable", [2, 3])])
    assert "add up to 1, and both want 1" in explanation.causes[0].text
    assert [piece.error < 0.001 for piece in explanation.advice if "(1, *i)" in piece.code] == [
        True
    ]
    assert all(piece.error <= 0.9 * net("error", OR) for piece in explanation.advice)
    assert_advice_is_true(net, OR, explanation)
    assert repr(explanation) == str(explanation)
    assert len(repr(explanation).splitlines()) <= 24


@pytest.mark.parametrize(
    ("name", "seed", "state", "cause"),
    [
        ("xor", 2, "stuck", ("same-hidden", [2, 4])),
        ("xor", 23, "stuck", ("silent-hidden", [4])),
        ("xor", 15, "learning", ("silent-hidden", [2])),
        ("nand", 1000, "stuck", ("overshot", [1])),
    ],
)
def test_stuck_gates(name, seed, state, cause):
    data = dataset(name)
    net = trained(create_two_layer_net(2, 3, 1, seed=seed), data)
    explanation = net("explain", data)
    assert (explanation.state, causes(explanation)) == (state, [cause])
    assert explanation.advice[0].error < 1e-9
    error = net("error", data)
    assert (trained(net("copy"), data)("error", data) <= 0.9 * error) == (state == "learning")
    if seed == 2:
        assert_advice_is_true(net, data, explanation)


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(advice, "BUDGET", 2_000_000)


@pytest.mark.parametrize(("target", "state"), [(0.549, "learned"), (0.551, "stuck")])
def test_learned_means_within_a_twentieth(target, state, small_budget):
    explanation = create_neural_net(1, 1)("explain", [(0, target)])
    assert explanation.state == state
    assert causes(explanation) == [("not-separable", [1])] * (state == "stuck")


def test_a_rate_that_is_too_high_is_unstable(small_budget):
    data = [(1, 0.3), (1, 0.7)]
    net = trained(create_neural_net(1, 1, learning_rate=12, epochs=200), data)
    explanation = net("explain", data)
    assert (explanation.state, causes(explanation)[0]) == ("unstable", ("conflict", [1, 2]))


def test_it_trains_on_for_as_long_again():
    net = trained(create_neural_net(1, 1, epochs=2), [(1, 0.2)], epochs=9)
    assert "N('train', data, epochs=9)" in [x.code for x in net("explain", [(1, 0.2)]).advice]


def test_a_conflict_is_not_blamed_on_the_hidden_units(small_budget):
    data = [(0, 0.1), (1, 0.1), (0.0, 0.9), (1, 0.1)]
    net = create_two_layer_net(1, 1, 1)
    net("set-weights", [[[0, 3]], [[1]]])
    assert causes(net("explain", data)) == [("conflict", [1, 3])]


def test_an_output_bias_is_never_silent(small_budget):
    net = create_two_layer_net(1, 1, 1, output_bias=True)
    net("set-weights", [[[-99, 0]], [[0, 1]]])
    assert causes(net("explain", [(0, 0.9)])) == []


@pytest.mark.parametrize(
    ("weights", "data", "expected"),
    [
        ([[3]], [(1, 0.1)], []),  # 0.95 is far off, but not pinned
        ([[5]], [(1, 0.1)], [("saturated", [1])]),
        ([[0]], [(1, -1)], [("out-of-range", [1])]),
        ([[-1]], [(1, 0.9), (2, 0.5)], []),  # 0.5 has no side
        ([[[0, 0.1]], [[1]]], [(0, 0.9), (0.1, 0.9)], []),  # alike, as their targets are
        ([[[0, 0.1], [0, 0]], [[30, -30]]], [(0, 0.9), (1, 0.1)], []),  # W tells them apart
        ([[[-8, 0]], [[100]]], [(0, 0.1)], []),  # nearly off, but W makes up for it
    ],
)
@pytest.mark.filterwarnings("ignore:.*cannot reach")
def test_no_cause_is_named_that_is_not_so(weights, data, expected, small_budget):
    hidden = len(weights[0])
    net = create_neural_net(1, 1) if len(weights) == 1 else create_two_layer_net(1, hidden, 1)
    net("set-weights", weights)
    assert causes(net("explain", data)) == expected


def test_multiples_are_not_called_opposite(small_budget):
    (cause,) = create_neural_net(1, 1)("explain", [(1, 1), (-2, 1)]).causes
    assert "since 2 * inputs 1 + inputs 2 = 0," in cause.text


def test_a_rounded_multiple_is_not_given_as_exact(small_budget):
    (cause,) = create_neural_net(1, 1)("explain", [(1, 1), (1.0004, 0)]).causes
    assert "since roughly inputs 1 = inputs 2," in cause.text


@pytest.mark.filterwarnings("ignore:.*cannot reach")
def test_an_error_that_stays_infinite_has_not_fallen(small_budget):
    explanation = create_neural_net(1, 1)("explain", [(1, 1e200), (2, 0)])
    assert explanation.state == "stuck"
    assert {piece.error < 1 for piece in explanation.advice} == {True}


@pytest.mark.filterwarnings("ignore:.*saturated")
def test_large_inputs_saturate_and_scaling_helps(small_budget):
    data = [((100, 300), 0.1), ((300, 100), 0.9), ((150, 250), 0.2)]
    net = create_neural_net(2, 1)
    explanation = net("explain", data)
    assert causes(explanation) == [("saturated", [1, 3]), ("overshot", [2])]
    assert any("scale_data" in piece.code for piece in explanation.advice)
    assert_advice_is_true(net, data, explanation)


@pytest.mark.parametrize("net", [create_neural_net(1, 1), create_two_layer_net(1, 2, 1, seed=1)])
@pytest.mark.filterwarnings("ignore:.*cannot reach")
def test_targets_out_of_range(net, small_budget):
    data = [(0.1, 0.5), (0.5, 20), (0.9, 30)]
    explanation = net("explain", data)
    assert causes(explanation)[0] == ("out-of-range", [2, 3])
    assert "data = scale_data(data)" in explanation.advice[0].code
    assert_advice_is_true(net, data, explanation)


@pytest.mark.parametrize(
    "data", ["'((#(1) #(0.9)) (#(2) #(0.1)))", [(1, 0.9), (2, 0.1)], [([1], 0.9), (2, 0.1)]]
)
def test_advice_suits_the_form_of_the_data(data, small_budget):
    net = create_neural_net(1, 1)
    explanation = net("explain", data)
    assert explanation.advice
    assert_advice_is_true(net, data, explanation)


@needs("pandas")
def test_advice_suits_rows_and_numbers_from_pandas(small_budget):
    import pandas

    frame = pandas.DataFrame({"x": [True, False], "y": [0.9, 0.1]})
    for data in [row for _, row in frame.iterrows()], list(zip(frame.x.to_numpy(), frame.y)):
        net = create_neural_net(1, 1)
        explanation = net("explain", data)
        assert any("(1, i)" in piece.code for piece in explanation.advice)
        assert_advice_is_true(net, data, explanation)


def test_a_rate_far_too_low_is_offered_the_usual_one():
    text = str(create_two_layer_net(2, 3, 1, seed=1, learning_rate=0.001)("explain", XOR))
    assert "learned\nN('train', data, learning_rate=1)\n" in text


def test_advice_says_how_many_are_still_off():
    text = str(create_neural_net(2, 1)("explain", OR))
    assert "still off\nfrom neuralobj.backprop import scale_data" in text


def test_many_outputs_show_their_worst(small_budget):
    data = [(0, (0.5, 0.5, 0.5, 0.6, 0.9))] * 5
    text = str(create_neural_net(1, 5)("explain", data))
    assert "number 5 is 0.500, not 0.9\nand 1 more\n" in text


def test_an_iterator(small_budget):
    assert create_neural_net(2, 1)("explain", iter(OR)).advice


def test_weights_that_have_overflowed(small_budget):
    net = create_two_layer_net(2, 2, 1, seed=1, weight_decay=1)
    net("train", XOR, learning_rate=1e300, epochs=2)
    explanation = net("explain", XOR)
    assert (explanation.state, causes(explanation)) == ("stuck", [])
    assert_advice_is_true(net, XOR, explanation)


def test_the_budget_holds_and_is_told_of(monkeypatch):
    voting, updates = dataset("voting"), []
    train = advice._train

    def counted(trial, names, epochs):
        updates.append(
            epochs * len(voting) * sum(map(len, itertools.chain(*names["N"]("weights"))))
        )
        return train(trial, names, epochs)

    monkeypatch.setattr(advice, "BUDGET", 3_000_000)
    monkeypatch.setattr(advice, "_train", counted)
    text = str(create_two_layer_net(16, 10, 1, seed=1)("explain", voting))
    assert 2_000_000 < sum(updates) <= 3_000_000
    assert f"The budget cut {len(updates)} short" in text
    assert len(text.splitlines()) <= 30


@needs("llvmlite")
def test_the_engines_give_one_answer(monkeypatch, small_budget):
    texts = set()
    for engine in ("python", "compiled"):
        monkeypatch.setenv("NEURALOBJ_ENGINE", engine)
        texts.add(str(create_two_layer_net(2, 2, 1, seed=1)("explain", XOR)))
    assert len(texts) == 1


def test_of_the_functions_of_three_bits_104_are_separable():
    """The count of threshold functions is Muroga's (OEIS A000609)."""
    corners = [(1, *bits) for bits in itertools.product((0.1, 0.9), repeat=3)]
    separable = 0
    for signs in itertools.product((1, -1), repeat=8):
        vectors = [[sign * x for x in corner] for sign, corner in zip(signs, corners)]
        separable += not cancelling(vectors)
    assert separable == 104


@pytest.mark.parametrize("seed", range(30))
def test_a_proof_is_exact(seed):
    rng = random.Random(seed)
    vectors = [[rng.uniform(-1, 1) for _ in range(4)] for _ in range(40)]
    proof = cancelling(vectors)
    assert min(proof.values()) > 0
    assert {sum(m * Fraction(vectors[n][k]) for n, m in proof.items()) for k in range(4)} == {0}


def test_nearly_opposite_is_not_enough():
    assert not cancelling([[1, 1], [-1, -1 + 1e-12]])


def test_weights_that_start_at_zero_are_cured():
    N = create_two_layer_net(2, 3, 1, seed=1, initial_bounds=0)
    N("train", dataset("xor"))
    best = N("explain", dataset("xor")).advice[0]
    assert best.code.startswith("N = create_two_layer_net(2, 3, 1, seed=1);")
    assert best.error < 1e-4
