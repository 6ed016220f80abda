"""`grade --run`, with the porting guide's port in C."""

import os
import shutil
import subprocess
import sys

import pytest
from support import ROOT

from neuralobj import InputError, grade

SOURCE = (ROOT / "docs" / "port.c").read_text()
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


@pytest.fixture
def graded(write, monkeypatch):
    def graded(source, **options):
        monkeypatch.chdir(write(source, "port.c").parent)
        subprocess.run(["cc", "port.c", "-o", "port", "-lm"], check=True)
        return grade(run=os.path.join(".", "port"), **options)

    return graded


@needs_cc
@pytest.mark.parametrize(
    "source",
    [SOURCE, SOURCE.replace("double", "float").replace("%lf", "%f").replace("%.17g", "%g")],
    ids=["doubles", "singles"],
)
def test_the_guide_s_port(graded, source):
    assert graded(source).score == 10


@needs_cc
@pytest.mark.parametrize(
    ("old", "new", "parts", "cause"),
    [
        ("return 1;", "return 0.5;", "single/start", "initial-weights"),
        ("exp(-sum)", "exp(-2 * sum)", "single/forward two/forward", None),
        ("= 0.5; /*", "= 1; /*", "two/forward", "bias-value"),
        ("total / count", "total / 2 / count", "single/error", "halved-error"),
        ("total / count", "total", "single/error two/error", "averaged-error"),
        (" * o[j]) * (1 - o[j])", ")", "single/update two/w-update", "no-derivative"),
        ("sum += net.output.w", "sum = net.output.w", "two/v-update", "last-output-only"),
        ("epoch < net.epochs", "epoch <= net.epochs", "single/epochs two/epochs", "epochs"),
        ("order[n] = n;", "order[n] = count - 1 - n;", "single/epochs two/epochs", "reversed-order"),
    ],
)  # fmt: skip
def test_a_mistake_costs_its_own_part(graded, old, new, parts, cause):
    assert old in SOURCE
    lost = [part for part in graded(SOURCE.replace(old, new)).parts if not part]
    assert [part.name for part in lost] == parts.split()
    for part in lost:
        assert "should be" in part.reason
        assert [found.ids for found in part.causes][:1] == ([[cause]] if cause else [])


@needs_cc
def test_starting_rows_that_are_one_row(graded):
    source = SOURCE.replace("static int count;", "static int count, shared;")
    source = source.replace("net.two = two,", "shared = !two, net.two = two,")
    source = source.replace('"set-weights"))', '"set-weights")) shared = 0,')
    source = source.replace("w[j][k] += net.rate", "w[shared ? 0 : j][k] += net.rate")
    assert [part.name for part in graded(source).parts if not part] == ["single/start"]


@needs_cc
def test_a_sum_that_is_never_reset(graded):
    assert "double total = 0" in SOURCE
    result = graded(SOURCE.replace("double total = 0", "static double total = 0"), net="two")
    assert "keeps something from earlier commands" in result.parts[1].reason
    assert "shuffling are not graded" in result.parts[-1].remarks[0]


@needs_cc
def test_one_net_alone(graded):
    assert [part.name for part in graded(SOURCE, net="two").parts] == [
        f"two/{name}" for name in ("forward", "error", "w-update", "v-update", "epochs")
    ]


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("print('=== hello ===')", "missing", "It gives 0 answers"),
        ("print('= 1')", "fail", "1 answer to"),
        ("1 / 0", "crashed", "ZeroDivisionError: division by zero"),
    ],
)
def test_a_port_that_does_not_answer(write, code, status, said):
    result = grade(run=f'"{sys.executable}" -S "{write(code, "port.py")}"', net="single")
    assert {part.status for part in result.parts} == {status}
    assert said in result.parts[0].reason


def test_points_are_checked_before_the_port_is_run():
    with pytest.raises(InputError, match="no part named 'single/start'"):
        grade(run="./absent", net="two", points={"single/start": 2})


def test_no_such_command():
    with pytest.raises(InputError, match="no such program"):
        grade(run="./absent")
