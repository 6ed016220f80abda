import importlib.util
import io
import sys

import pytest
from support import use_rounded_exp

from neuralobj.cli import main


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    """Pictures are drawn without a screen, and closed after each test."""
    monkeypatch.setenv("MPLBACKEND", "agg")
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")


@pytest.fixture(params=["python", "compiled"])
def engine(request, monkeypatch):
    """Runs a test once on each engine."""
    if request.param == "compiled" and not importlib.util.find_spec("llvmlite"):
        pytest.skip("needs llvmlite")
    monkeypatch.setenv("NEURALOBJ_ENGINE", request.param)


@pytest.fixture
def rounded_exp(monkeypatch):
    use_rounded_exp(monkeypatch)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line, and gives its exit status, standard output and standard error."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    """Writes a file, and gives its path."""

    def write(content, name="file.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
