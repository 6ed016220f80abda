import importlib.util
import random
import threading
from collections import defaultdict
from functools import partial

import pytest
from support import XOR, needs, python

from neuralobj import create_neural_net, create_two_layer_net
from neuralobj.backprop import k_fold_validation
from neuralobj.data import Examples, Vectors
from neuralobj.engine import choice, floats, threads
from neuralobj.engine import python as plain
from neuralobj.generator import random_matrix
from neuralobj.messages import data_members
from neuralobj.net import Net
from neuralobj.two_layer import backpropagation


def random_examples(rng, count, n_in, n_out):
    def number():
        return rng.choice([0, 0, 0.0, 1, rng.uniform(-2, 2), rng.uniform(-2, 2), -900.0])

    return [
        ([number() for _ in range(n_in)], [rng.random() for _ in range(n_out)])
        for _ in range(count)
    ]


def random_options(rng):
    return {
        "learning_rate": rng.choice([1.0, 0.3]),
        "bias": rng.choice([0.5, -1, 3]),
        "output_bias": rng.random() < 0.6,
        "momentum": rng.choice([0, 0.9]),
        "weight_decay": rng.choice([0, 0, 0.01]),
    }


@pytest.mark.parametrize("seed", range(30 if importlib.util.find_spec("numba") else 8))
def test_every_engine_gives_the_same_bits(seed, monkeypatch):
    rng = random.Random(seed)
    n_in, n_hidden, n_out = rng.randint(1, 9), rng.randint(1, 40), rng.choice([1, 2, 4, 5, 17])
    data = random_examples(rng, rng.randint(2, 23), n_in, n_out)
    k, epochs, shuffle = rng.randint(2, len(data)), rng.randint(1, 4), rng.random() < 0.7
    net_seed = rng.getrandbits(64)

    options = random_options(rng)

    def results(engine, cores, worth_unrolling=10**9):
        monkeypatch.setattr(plain, "WORTH_UNROLLING", worth_unrolling)
        monkeypatch.setenv("NEURALOBJ_ENGINE", engine)
        monkeypatch.setattr(threads, "cores", lambda: cores)
        found = [k_fold_validation(data, k, n_hidden, 0.8, 2, epochs, seed=net_seed)]
        for net in (
            create_neural_net(n_in, n_out, epochs=epochs),
            create_two_layer_net(
                n_in, n_hidden, n_out, epochs=epochs, shuffle=shuffle, seed=net_seed
            ),
            create_two_layer_net(n_in, n_hidden, n_out, epochs=epochs, seed=net_seed, **options),
        ):
            net("train", data)
            net("train", data)
            found += [net("weights"), net("predict", [x for x, _ in data]), net("error", data)]
        return repr(found)

    assert results("python", 1) == results("python", 1, worth_unrolling=0)
    if importlib.util.find_spec("numba"):
        assert results("python", 1) == results("compiled", 1) == results("compiled", 3)


@needs("numba")
@pytest.mark.parametrize("lanes", range(2, 9))
def test_a_net_in_a_lane_ends_as_it_would_alone(lanes):
    from neuralobj.engine import compiled

    rng, state, nets, examples = random.Random(lanes), [lanes], [], []
    hidden = rng.randint(1, 9)
    for _ in range(lanes):
        inputs, targets = zip(*random_examples(rng, 9, 3, 2))
        layers = [random_matrix(hidden, 4, 2, state), random_matrix(2, hidden, 2, state)]
        rows = rng.sample(range(9), rng.randint(1, 9))
        examples.append(Examples(Vectors(inputs, 3, [0.5]), Vectors(targets, 2), rows))
        settings = {"learning_rate": rng.random(), "shuffle": lanes != 5}
        nets.append(Net("", settings, backpropagation, layers, random=rng.getrandbits(64)))
    assert repr(compiled.train(nets, examples, 3)) == repr(plain.train(nets, examples, 3))


@needs("numba")
@pytest.mark.parametrize(("output_bias", "momentum"), [(True, 0), (False, 0.5), (True, 0.5)])
def test_options_in_lanes(output_bias, momentum):
    from neuralobj.engine import compiled

    rng, nets, examples = random.Random(0), [], []
    for n in range(7):
        inputs, targets = zip(*random_examples(rng, 9, 3, 2))
        examples.append(Examples(Vectors(inputs, 3, [n]), Vectors(targets, 2), range(n + 2)))
        options = {"momentum": momentum, "weight_decay": momentum * n / 50, "bias": n}
        net = create_two_layer_net(3, 5, 2, seed=n, output_bias=output_bias, **options)
        nets.append(data_members(net))
    assert repr(compiled.train(nets, examples, 3)) == repr(plain.train(nets, examples, 3))


def test_a_weight_of_minus_zero_keeps_its_sign(engine):
    # The output is 0.5 and the target 0, so the delta is negative, and -0.0 + delta * 0.0 is -0.0.
    net = create_neural_net(2, 1, epochs=1)
    net("set-weights", [[-0.0, 0.0]])
    net("train", [([0.0, 1.0], [0.0])])
    assert repr(net("weights")) == "[[-0.0, -0.0625]]"


def test_pieces_of_work_add_up_to_compiling(monkeypatch):
    monkeypatch.delenv("NEURALOBJ_ENGINE", raising=False)
    monkeypatch.setattr(choice, "_seconds_so_far", defaultdict(float))
    monkeypatch.setattr(choice, "_compiled", lambda work: "compiled")
    monkeypatch.setattr(choice, "_is_cached", lambda work: False)
    work = choice.Work(backpropagation, 2)
    assert [choice.choose(work, 2.0) for _ in range(3)] == [plain, plain, "compiled"]
    in_lanes = partial(choice.choose, work._replace(lanes=8), 0.1)
    assert (in_lanes(), threads.in_thread(in_lanes)) == (plain, "compiled")
    monkeypatch.setattr(choice, "_is_cached", lambda work: True)
    assert [choice.choose(work._replace(layers=1), 0.6) for _ in range(2)] == [plain, "compiled"]


def test_the_length_of_a_stretch_changes_nothing(engine, monkeypatch):
    def weights():
        net = create_two_layer_net(2, 3, 1, epochs=7, seed=1)
        net("train", XOR)
        return net("weights"), net("predict", [x for x, _ in XOR] * 10)

    expected = weights()
    monkeypatch.setattr(floats, "STRETCH", 1e-12)
    assert weights() == expected


def test_memory_does_not_grow_with_the_epochs(engine):
    tracemalloc = pytest.importorskip("tracemalloc")

    def peak(epochs):
        net = create_two_layer_net(2, 3, 1, epochs=epochs)
        tracemalloc.start()
        net("train", XOR)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1000)  # which is long enough to be unrolled, or compiled
    assert peak(1000) < peak(10) + 4000


def test_a_small_job_imports_no_extra():
    done = python(
        "import sys; from neuralobj.cli import main; main(['run', 'example-1']);"
        "sys.exit(any(name in sys.modules for name in ('numba', 'numpy', 'matplotlib')))"
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_a_failure_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        threads.map_in_threads(lambda x: 1 / x, [1, 0, 2])


def test_a_failure_calls_the_other_workers_off(monkeypatch):
    begun, ended = threading.Event(), threading.Event()

    def work(fails):
        if fails:
            begun.wait()
            raise ZeroDivisionError
        begun.set()
        try:
            while not ended.wait(0.001):
                threads.stop_if_asked()
        finally:
            ended.set()

    monkeypatch.setattr(threads, "cores", lambda: 2)
    with pytest.raises(ZeroDivisionError):
        threads.map_in_threads(work, [False, True])
    stopped = ended.wait(60)  # a bound on a failing test, not a target
    ended.set()
    assert stopped


def test_training_in_a_worker_stops_when_asked(monkeypatch):
    monkeypatch.setattr(threads._worker, "stop", threading.Event(), raising=False)
    threads._worker.stop.set()
    with pytest.raises(threads._Stopped):
        create_two_layer_net(2, 3, 1, epochs=1)("train", XOR)
