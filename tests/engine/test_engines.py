import gc
import importlib.util
import os
import random
import threading
from functools import cache

import pytest
from support import XOR, needs, python

from neuralobj import create_neural_net, create_two_layer_net, kernel
from neuralobj.backprop import k_fold_validation
from neuralobj.data import Vectors
from neuralobj.data.examples import examples_for
from neuralobj.engine import floats, threads, train_all, train_in_python, unrolled
from neuralobj.messages import data_members

HAS_LLVM = importlib.util.find_spec("llvmlite")
SHAPES = int(os.environ.get("NEURALOBJ_SHAPES", 40))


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
        "bias": rng.choice([0.5, -1, 1, 0, 3]),
        "output_bias": rng.random() < 0.6,
        "momentum": rng.choice([0, 0.9]),
        "weight_decay": rng.choice([0, 0, 0.01]),
    }


@pytest.mark.parametrize("seed", range(8))
def test_every_engine_gives_the_same_bits(seed, monkeypatch):
    rng = random.Random(seed)
    n_in, n_hidden, n_out = rng.randint(1, 9), rng.randint(1, 40), rng.choice([1, 2, 4, 5, 17])
    data = random_examples(rng, rng.randint(2, 23), n_in, n_out)
    k, epochs, shuffle = rng.randint(2, len(data)), rng.randint(1, 4), rng.random() < 0.7
    net_seed = rng.getrandbits(64)

    options = random_options(rng)

    def results(engine, cores, worth_unrolling=10**9):
        monkeypatch.setattr(floats, "WORTH_UNROLLING", worth_unrolling)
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
    if HAS_LLVM:
        assert results("python", 1) == results("compiled", 1) == results("compiled", 3)


def as_written(net, examples, epochs):
    pairs = [(examples.inputs.row(n), examples.targets.row(n)) for n in examples.rows]
    state = [net.random]
    shuffler = state if net.shuffled else None
    return kernel.train(net.rule, net.matrices, pairs, net.rate, epochs, shuffler), state[0]


@needs("llvmlite")
@pytest.mark.parametrize("seed", range(SHAPES))
def test_random_shapes_lanes_and_registers(seed, monkeypatch):
    """Each net has rows of its own. Any processor can run code for registers of any width."""
    from neuralobj.engine import compiled

    rng = random.Random(seed)
    width = rng.choice([2, 4, 8])
    monkeypatch.setattr(compiled.program, "register_width", lambda: width)
    n_in, n_out = rng.choice([1, 2, 3, 5, 9, 17, 70]), rng.choice([1, 1, 2, 3, 5, 10, 37])
    n_hidden, epochs = rng.randint(1, rng.choice([9, 40, 130])), rng.randint(1, 3)
    options = random_options(rng) | {"shuffle": rng.random() < 0.7}
    nets, examples = [], []
    for _ in range(rng.choice([1, 1, 1, 2, 3, 4, 5, 7, 8])):
        net = create_two_layer_net(n_in, n_hidden, n_out, seed=rng.getrandbits(64), **options)
        if seed % 7 == 0:
            net = create_neural_net(n_in, n_out, learning_rate=options["learning_rate"])
            net("set-weights", [[rng.gauss(0, 1) for _ in range(n_in)] for _ in range(n_out)])
        nets.append(data_members(net))
        all_rows = examples_for(nets[-1], random_examples(rng, 7, n_in, n_out))
        examples.append(all_rows.select(rng.sample(range(7), rng.randint(1, 7))))
    trained = compiled.trainer(nets, examples)(nets, epochs)
    expected = [as_written(*each, epochs) for each in zip(nets, examples)]
    assert repr([(net.matrices, net.random) for net in trained]) == repr(expected)
    net, (inputs, _, rows) = trained[0], examples[0]
    outputs = [o for n in rows for o in net.forward(net.weights, inputs.row(n))]
    assert repr(compiled.outputs(net, inputs, rows).tolist()) == repr(outputs)
    if n_hidden < 20:
        monkeypatch.setattr(floats, "WORTH_UNROLLING", 0)
        plain = train_in_python(nets[0], examples[0], epochs)
        assert repr((plain.matrices, plain.random)) == repr(expected[0])


def test_nets_of_different_kinds_train_together(monkeypatch):
    monkeypatch.setenv("NEURALOBJ_ENGINE", "compiled" if HAS_LLVM else "python")
    kinds = [{}, {"learning_rate": 0.5}, {"momentum": 0.5}, {"momentum": 0.6}, {"shuffle": False}]
    nets = [
        data_members(create_two_layer_net(2, hidden, 1, seed=seed, **options))
        for seed in range(2)
        for hidden in (2, 3)
        for options in kinds
    ]
    examples = examples_for(nets[0], XOR)
    trained = train_all(nets, [examples] * len(nets), 3)
    assert [(n.matrices, n.random) for n in trained] == [as_written(n, examples, 3) for n in nets]


def test_an_unrolled_rule_changes_its_weights_all_at_once():
    def swap(weights, i, c, rate):
        [[[a, b]]] = weights
        return [[[b * rate, round(a + i[0] // 1, 1)]]]

    arguments = swap, [[[1.26, 2.0]]], [([3.5], [0.0])], 2.0, 1
    assert unrolled.train(*arguments) == [[[4.0, 4.3]]]


@needs("llvmlite")
def test_sizes_are_checked_before_machine_code_runs():
    from neuralobj.engine import compiled

    net, other = (data_members(create_two_layer_net(2, hidden, 1)) for hidden in (3, 4))
    good, narrow = examples_for(net, XOR), Vectors([(1, 2)] * 4, 2)
    ragged = net._replace(weights=[[*net.weights[0][:2], [1.0]], net.weights[1]])
    for nets, examples in [
        ([net], [good.select([0, 4])]),
        ([net], [good.select([-1])]),
        ([net], [good.select(range(5))]),
        ([net], [good.select([])]),
        ([net], [good._replace(inputs=narrow)]),
        ([net], [good._replace(targets=narrow)]),
        ([net], [good._replace(targets=Vectors([(1,)], 1))]),
        ([ragged], [good]),
        ([net, other], [good, good]),
        ([net, net], [good]),
        ([net, net.with_settings(learning_rate=2)], [good, good]),
    ]:
        with pytest.raises((ValueError, IndexError)):
            compiled.trainer(nets, examples)(nets, 1)
    for inputs, rows in [(narrow, [0]), (good.inputs, [4])]:
        with pytest.raises((ValueError, IndexError)):
            compiled.outputs(net, inputs, rows)


@needs("llvmlite")
def test_a_program_is_tried_on_a_sample_only_once(monkeypatch):
    from neuralobj.engine import compiled

    net = data_members(create_two_layer_net(2, 3, 1))
    compiled.trainer([net], [examples_for(net, XOR)])
    monkeypatch.delattr(compiled, "_as_written")
    assert compiled.trainer([net], [examples_for(net, XOR)])([net], 1)[0].epochs_done == 1


@needs("llvmlite")
def test_machine_code_is_given_back(monkeypatch):
    from llvmlite.binding.newpassmanagers import NewPassManager

    from neuralobj.engine import compiled

    net, closed = data_members(create_two_layer_net(2, 3, 1)), []
    compiled.shuffler()
    compiled._program.cache_clear()
    gc.collect()
    for home, name in [(compiled.llvm, "_close"), (NewPassManager, "_dispose")]:
        real = getattr(home, name)
        monkeypatch.setattr(home, name, lambda *its, real=real: closed.append(real(*its)))
    trainer = compiled.trainer([net], [examples_for(net, XOR)])
    trainer.circle = trainer
    compiled._program.cache_clear()
    assert len(closed) == 1
    del trainer
    gc.collect()
    assert len(closed) == 2


def test_a_weight_of_minus_zero_keeps_its_sign(engine):
    # The output is 0.5 and the target 0, so the delta is negative, and -0.0 + delta * 0.0 is -0.0.
    net = create_neural_net(2, 1, epochs=1)
    net("set-weights", [[-0.0, 0.0]])
    net("train", [([0.0, 1.0], [0.0])])
    assert repr(net("weights")) == "[[-0.0, -0.0625]]"


@needs("llvmlite")
def test_pieces_of_work_add_up_to_compiling(monkeypatch):
    monkeypatch.delenv("NEURALOBJ_ENGINE", raising=False)
    monkeypatch.setattr(floats, "_tally", cache(floats.Tally))
    monkeypatch.setattr(floats, "seconds_an_update", lambda _: floats.WORTH_COMPILING / 1000)
    net = data_members(create_two_layer_net(2, 3, 1))
    trainers = [floats.Trainer([net], [examples_for(net, XOR)], 100) for _ in range(3)]
    assert [trainer.is_compiled for trainer in trainers] == [False, False, True]


def test_the_length_of_a_stretch_changes_nothing(engine, monkeypatch):
    def weights():
        net = create_two_layer_net(2, 3, 1, epochs=7, seed=1)
        net("train", XOR)
        return net("weights"), net("predict", [x for x, _ in XOR] * 10)

    expected = weights()
    monkeypatch.setattr(floats, "STRETCH", 1e-12)
    if HAS_LLVM:
        from neuralobj.engine import compiled

        monkeypatch.setattr(compiled.program, "LONGEST_CALL", 1)
    assert weights() == expected


def test_memory_does_not_grow_with_the_epochs(engine, monkeypatch):
    monkeypatch.setattr(floats, "LONGEST_STRETCH", 1000)
    tracemalloc = pytest.importorskip("tracemalloc")

    def peak(epochs):
        net = create_two_layer_net(2, 3, 1, epochs=epochs)
        tracemalloc.start()
        net("train", XOR)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1000)  # which is long enough to be unrolled, or compiled
    assert peak(2000) < peak(500) + 6000


def test_a_small_job_imports_no_extra():
    done = python(
        "import sys; from neuralobj.cli import main; main(['run', 'example-1']);"
        "sys.exit(any(name in sys.modules for name in ('llvmlite', 'numpy', 'matplotlib')))"
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("quota", "cores"), [("max 100000\n", 4), ("150000 100000\n", 2), ("900000 100000\n", 4)]
)
def test_a_container_s_quota_limits_the_cores(quota, cores, write, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4), raising=False)
    monkeypatch.setattr(threads, "QUOTA", write(quota))
    assert threads.cores() == cores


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


def test_training_in_a_worker_stops_when_asked(engine, monkeypatch):
    monkeypatch.setattr(threads._worker, "stop", threading.Event(), raising=False)
    threads._worker.stop.set()
    with pytest.raises(threads._Stopped):
        k_fold_validation(XOR, 2, 3, 1.0, 2, 1)


@pytest.mark.parametrize(
    ("weights", "examples", "is_unrolled"),
    [
        (100, 499, False),
        (100, 500, True),
        (17_000, 1499, False),
        (17_000, 1500, True),
        (20_001, 10**6, False),
    ],
)
def test_a_larger_net_is_unrolled_later_as_the_manual_says(weights, examples, is_unrolled):
    assert floats._what_pays(object(), ((1, weights),), examples)[0] == is_unrolled
