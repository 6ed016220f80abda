"""Speed is never a reason to fail."""

import threading

import pytest
from support import XOR, needs, python

from neuralobj import InputError, create_neural_net, dataset
from neuralobj.backprop import k_fold_validation

# Any job counts as large, so that a small one will do.
TRAIN = f"""
import sys, neuralobj
from neuralobj.engine import floats
floats.WORTH_COMPILING = 0
for _ in range(2):
    net = neuralobj.create_two_layer_net(2, 3, 1, epochs=50, seed=1)
    net('train', {XOR})
print(net('weights'))
"""
WAS_COMPILED = "assert not floats._failures and 'neuralobj.engine.compiled' in sys.modules"


@pytest.fixture(scope="module")
def expected():
    return python(TRAIN, NEURALOBJ_ENGINE="python").stdout


def assert_quiet(done, expected):
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, "")


def assert_said_once(done, expected):
    assert (done.returncode, done.stdout) == (0, expected)
    (line,) = done.stderr.splitlines()
    assert "plain Python: more slowly, with the same digits" in line


def test_without_threads(engine, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    arguments = dataset("voting"), 4, 10, 1.0, 2, 10
    expected = k_fold_validation(*arguments, seed=1)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert k_fold_validation(*arguments, seed=1) == expected


@needs("llvmlite")
def test_long_work_is_compiled(expected):
    assert_quiet(python(f"{TRAIN}\n{WAS_COMPILED}"), expected)


def test_without_threads_or_llvmlite(expected):
    refuse = "def refuse(_): raise RuntimeError\nthreading.Thread.start = refuse"
    code = f"import sys, threading; sys.modules['llvmlite'] = None\n{refuse}\n{TRAIN}"
    assert_quiet(python(code), expected)


@pytest.mark.parametrize("text", ["raise ImportError('a DLL is missing')", "raise OSError", "1 +"])
def test_an_llvmlite_that_will_not_import(expected, write, text):
    folder = write(text, "llvmlite.py").parent
    assert_said_once(python(f"import sys; sys.path.insert(0, {str(folder)!r})\n{TRAIN}"), expected)


@needs("llvmlite")
def test_another_exp_is_not_used():
    """This one differs too seldom for a few rows to show it."""
    other_exp = "import math; exp = math.exp; math.exp = lambda x: exp(x) * (2 if x > 19 else 1)"
    code = f"{other_exp}\n{TRAIN}"
    assert_said_once(python(code), python(code, NEURALOBJ_ENGINE="python").stdout)


@needs("llvmlite")
@pytest.mark.parametrize(
    "fault", ["values.INSTRUCTIONS['-'] = 'fadd'", "shuffle.ON_WORDS['+'] = 'sub'"]
)
def test_code_with_other_digits_is_not_used(expected, fault):
    planted = f"from neuralobj.engine.compiled import shuffle, values; {fault}"
    assert_said_once(python(f"{planted}\n{TRAIN}"), expected)


@needs("llvmlite")
def test_another_shuffle_is_found_though_the_first_net_does_not_shuffle():
    code = f"""
import neuralobj
from neuralobj.engine import floats
from neuralobj.engine.compiled import shuffle
floats.WORTH_COMPILING, shuffle.ON_WORDS['+'] = 0, 'sub'
neuralobj.create_two_layer_net(2, 3, 1, epochs=50, shuffle=False)('train', {XOR})
{TRAIN}"""
    assert_said_once(python(code), python(code, NEURALOBJ_ENGINE="python").stdout)


@needs("llvmlite")
def test_a_forward_pass_with_other_digits_is_not_used():
    code = """
import neuralobj
from neuralobj.engine import floats
from neuralobj.engine.compiled import values
floats.WORTH_COMPILING, values.INSTRUCTIONS['/'] = 0, 'fmul'
print(neuralobj.create_two_layer_net(2, 3, 1, seed=1)('predict', [(0, 1)] * 100))
"""
    assert_said_once(python(code), python(code, NEURALOBJ_ENGINE="python").stdout)


def test_compiled_without_llvmlite_is_a_clear_error():
    done = python(
        f"import sys; sys.modules['llvmlite'] = None\n{TRAIN}", NEURALOBJ_ENGINE="compiled"
    )
    assert "`fast` extra" in done.stderr.splitlines()[-1]


def test_an_unknown_engine(monkeypatch):
    monkeypatch.setenv("NEURALOBJ_ENGINE", "turbo")
    with pytest.raises(InputError, match="python, compiled or unset"):
        create_neural_net(2, 1)("train", XOR)
