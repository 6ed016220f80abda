"""Speed is never a reason to fail."""

import shutil
import threading

import pytest
from support import ROOT, XOR, needs, python

from neuralobj import InputError, create_neural_net, dataset
from neuralobj.backprop import k_fold_validation

# Any job counts as large, so that a small one will do.
TRAIN = f"""
import sys, neuralobj
from neuralobj.engine import choice
choice.WORTH_COMPILING = 0
for _ in range(2):
    net = neuralobj.create_two_layer_net(2, 3, 1, epochs=50, seed=1)
    net('train', {XOR})
print(net('weights'))
"""
WAS_COMPILED = "assert not choice._failures and 'neuralobj.engine.compiled' in sys.modules"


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


def test_without_threads_or_numba(expected):
    refuse = "def refuse(_): raise RuntimeError\nthreading.Thread.start = refuse"
    code = f"import sys, threading; sys.modules['numba'] = None\n{refuse}\n{TRAIN}"
    assert_quiet(python(code), expected)


def test_numba_switched_off(expected):
    assert_quiet(python(TRAIN, NUMBA_DISABLE_JIT="1"), expected)


@pytest.mark.parametrize("text", ["raise ImportError('needs NumPy 1.0')", "raise OSError", "1 +"])
def test_a_numba_that_will_not_import(expected, write, text):
    folder = write(text, "numba.py").parent
    assert_said_once(python(f"import sys; sys.path.insert(0, {str(folder)!r})\n{TRAIN}"), expected)


@needs("numba")
def test_a_numba_whose_internals_have_moved(expected):
    moved = "import numba.cpython.unsafe.tuple as module; del module.tuple_setitem"
    assert_said_once(python(f"{moved}\n{TRAIN}"), expected)


@needs("numba")
def test_compiled_code_with_other_digits_is_not_used():
    other_exp = "import math; exp = math.exp; math.exp = lambda x: exp(x) * (1 + 2**-52)"
    code = f"{other_exp}\n{TRAIN}"
    assert_said_once(python(code), python(code, NEURALOBJ_ENGINE="python").stdout)


@needs("numba")
def test_work_that_is_cached_is_compiled_sooner(expected, tmp_path):
    shutil.copytree(ROOT / "neuralobj", tmp_path / "neuralobj", ignore=lambda *_: ["__pycache__"])
    first = f"import sys; sys.path.insert(0, {str(tmp_path)!r})\n{TRAIN}"
    short = first.replace("WORTH_COMPILING", "WORTH_LOADING")
    assert_quiet(python(f"{short}\nassert 'numba' not in sys.modules"), expected)
    assert_quiet(python(f"{first}\n{WAS_COMPILED}"), expected)
    assert_quiet(python(f"{short}\n{WAS_COMPILED}"), expected)


@needs("numba")
def test_nowhere_to_cache(expected):
    no_cache = "from numba.core import caching; caching.CacheImpl._locator_classes = []"
    assert_quiet(python(f"{no_cache}\n{TRAIN}\n{WAS_COMPILED}"), expected)


@needs("numba")
def test_a_cache_that_cannot_be_written(expected, tmp_path):
    full_disk = (
        "from numba.core import caching\ndef fail(*_): raise OSError(28, 'No space left')\n"
        "caching.IndexDataCacheFile._open_for_write = fail"
    )
    done = python(f"{full_disk}\n{TRAIN}\n{WAS_COMPILED}", NUMBA_CACHE_DIR=str(tmp_path))
    assert_quiet(done, expected)


@needs("numba")
def test_a_cut_off_cache_is_mended(expected, tmp_path):
    def run():
        assert_quiet(python(f"{TRAIN}\n{WAS_COMPILED}", NUMBA_CACHE_DIR=str(tmp_path)), expected)

    run()
    for pattern in ("*.nbc", "*.nbi"):
        (path,) = tmp_path.rglob(pattern)
        cut = path.read_bytes()[:100]
        path.write_bytes(cut)
        run()
        assert len(path.read_bytes()) > len(cut)


def test_compiled_without_numba_is_a_clear_error():
    done = python(f"import sys; sys.modules['numba'] = None\n{TRAIN}", NEURALOBJ_ENGINE="compiled")
    assert "`fast` extra" in done.stderr.splitlines()[-1]


def test_an_unknown_engine(monkeypatch):
    monkeypatch.setenv("NEURALOBJ_ENGINE", "turbo")
    with pytest.raises(InputError, match="python, compiled or unset"):
        create_neural_net(2, 1)("train", XOR)
