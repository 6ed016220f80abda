"""The same numbers wherever the fits run, and a word before a long job."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
from support import XOR, environment, needs

from neuralobj import compare, evaluate
from neuralobj.study import running, training
from neuralobj.tables.table import Table

LINE = [(x, 1000 + 50 * x) for x in range(-12, 12)]
QUICK = {"hidden": 2, "runs": 5, "epochs": 20, "seed": 3}


@needs("llvmlite")
@pytest.mark.parametrize("plain", [False, True])
def test_the_engines_agree(monkeypatch, plain):
    results = []
    for engine in ("python", "compiled"):
        monkeypatch.setenv("NEURALOBJ_ENGINE", engine)
        results.append(evaluate(LINE, k=5, plain=plain, **QUICK))
    assert results[0] == results[1]


def test_a_process_pool_gives_the_same_numbers():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        assert evaluate(LINE, k=2, executor=pool, **QUICK) == evaluate(LINE, k=2, **QUICK)
        settings = QUICK | {"hidden": [2, 3]}
        assert compare("xor", executor=pool, **settings) == compare("xor", **settings)


@needs("distributed")
def test_a_dask_cluster_gives_the_same_numbers():
    from distributed import Client

    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as client:
        found = evaluate("wine", k=3, runs=2, seed=3, executor=client.get_executor())
    assert found == evaluate("wine", k=3, runs=2, seed=3)


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setenv("NEURALOBJ_ENGINE", "python")
    monkeypatch.setattr(running, "WORTH_PROCESSES", 0)
    monkeypatch.setattr(running.threads, "cores", lambda: 2)


def test_a_long_command_in_plain_python_takes_every_core(cli, monkeypatch, two_cores):
    submit, jobs = ProcessPoolExecutor.submit, []
    monkeypatch.setattr(ProcessPoolExecutor, "submit", lambda *a: jobs.append(a) or submit(*a))
    out = cli("compare", "xor", "--runs", 3, "--epochs", 50, "--seed", 1)[1]
    assert (out, len(jobs)) == (f"{compare('xor', runs=3, epochs=50, seed=1)}\n", 3)


def double_or_die(recipe, numbers, advance):
    if numbers == [5] and multiprocessing.parent_process():
        os._exit(1)
    return [2 * n for n in numbers]


def test_a_worker_that_dies_loses_nothing(two_cores):
    table, numbers = Table.from_examples(XOR), list(range(200))
    with pytest.warns(UserWarning, match="a worker process was ended"):
        found = running.run(
            "", table, double_or_die, [training.PLAIN], numbers, running.SPARE_CORES
        )
    assert found == [list(range(0, 400, 2))]


INTERRUPTED = """
import multiprocessing, os, signal
from concurrent.futures import Future
from neuralobj import cli
from neuralobj.study import running

multiprocessing.set_start_method("spawn")
signal.signal(signal.SIGINT, signal.default_int_handler)
running.threads.cores = lambda: 2
Future.result = lambda _: os.kill(os.getpid(), signal.SIGINT)
raise SystemExit(cli.main(["evaluate", "xor", "--plain", "--epochs", "100000000"]))
"""


@pytest.mark.skipif(os.name == "nt", reason="sends a signal")
def test_ctrl_c_leaves_no_worker_and_no_complaint():
    variables = environment(NEURALOBJ_ENGINE="python")
    command = [sys.executable, "-c", INTERRUPTED]
    done = subprocess.run(command, capture_output=True, text=True, env=variables, timeout=100)
    assert (done.returncode, done.stderr.splitlines()[1:]) == (128 + signal.SIGINT, [])


@pytest.mark.parametrize("has_extra", [False, True])
def test_long_and_large_runs_say_so(monkeypatch, capsys, has_extra):
    def announced(fits):
        table = Table.from_examples(XOR)
        running.run("", table, lambda _, items, __: items, [training.PLAIN], [0] * fits)
        return capsys.readouterr().err

    monkeypatch.setattr(running.engine, "can_compile", lambda: has_extra)
    monkeypatch.setattr(running.threads, "cores", lambda: 1)
    assert announced(1) == ""
    monkeypatch.setattr(running, "BYTES_A_NUMBER", 10**9)
    said = announced(50_000)
    assert "This may take" in said and "12 GB of memory" in said
    assert ("`fast`" in said) != has_extra
