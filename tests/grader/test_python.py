"""Solutions in Python, which need no other interpreter: marks, formats, and keeping them in bounds."""

import csv
import io
import json
import os

import pytest
from support import ROOT

from neuralobj import InputError, grade

SIGMOID = "import math\ndef sigmoid(u):\n    return 1 / (1 + math.exp(-u))\n"
NET_ERROR = """
def net_error(output, correct_output):
    return sum((c - o) ** 2 for (o,), (c,) in zip(output, correct_output)) / 2
"""


def statuses(result):
    return [part.status for part in result.parts]


@pytest.mark.parametrize(("file", "score"), [("backprop.py", 7), ("single_layer.py", 3)])
def test_the_package_gets_full_marks(file, score):
    result = grade(ROOT / "neuralobj" / file)
    assert (bool(result), result.score) == (True, score), result


def test_top_level_calls_and_stubs_cost_nothing_else(write):
    rest = """
def forward_propagate(datum, v, w):
    "To do."
def net_build(*_):
    raise NotImplementedError()
print(undefined); input(); exit()
for _ in range(10**9): net_build()
"""
    assert (
        statuses(grade(write(SIGMOID + rest + NET_ERROR, "hw.py")))
        == ["pass"] * 2 + ["missing"] * 5
    )


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("while True: print('x' * 10**5)", "timed-out", "after printing 10 MB"),
        ("import os; os._exit(3)", "crashed", "exited with status 3"),
        ("raise ValueError('\\x1b[2Jno\\nway')", "crashed", "ValueError: \\x1b[2Jno way"),
        ("return input()", "crashed", "EOFError"),
    ],
)
def test_a_runaway_costs_its_own_part(write, body, status, said):
    result = grade(write(f"def sigmoid(u):\n    {body}\n{NET_ERROR}", "hw.py"), timeout=60)
    assert statuses(result)[:2] == [status, "pass"]
    assert said in result.parts[0].reason


def test_it_gets_a_scratch_folder_and_no_secrets(write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    body = "open('left.txt', 'w').close(); return f'{os.getenv(\"MY_TOKEN\")} {os.getcwd()}'"
    reason = grade(write(f"import os\ndef sigmoid(u):\n    {body}", "hw.py")).parts[0].reason
    assert not os.path.exists(reason.partition("returns None ")[2].rstrip("."))
    assert "returns None" in reason
    assert os.listdir() == ["hw.py"]


def test_a_class_in_each_format(cli, write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write(SIGMOID.replace("\n", "\r\n").encode("utf-16"), "=ann.py")
    write(SIGMOID + NET_ERROR, "bo.py")
    status, text, _ = cli("grade", "*.py")
    assert (status, text.splitlines()[-1].split()[:6]) == (
        1,
        ["bo.py", "2", "of", "7", "pass", "pass"],
    )

    ann, _ = json.loads(cli("grade", "*.py", "--format", "json")[1])
    assert list(ann) == ["file", "score", "max_score", "parts"]
    assert ann["parts"][0] == {
        "name": "sigmoid",
        "status": "pass",
        "reason": "",
        "remarks": [],
        "causes": [],
    }

    status, text, err = cli("grade", "=ann.py", "gone.py", "--format", "csv")
    rows = [
        (row["file"], row["score"], row["net-error"]) for row in csv.DictReader(io.StringIO(text))
    ]
    assert (status, rows) == (2, [("'=ann.py", "1", "missing"), ("gone.py", "0", "missing")])
    assert "gone.py: No such file" in err

    results = json.loads(cli("grade", "bo.py", "--format", "gradescope")[1])
    assert results["score"] == 2
    assert [
        (t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"][1:3]
    ] == [
        ("net-error", 1, 1, "passed"),
        ("forward-propagate", 0, 1, "failed"),
    ]


@pytest.mark.parametrize("form", ["text", "json", "csv", "gradescope"])
def test_an_absent_interpreter_gives_no_score(cli, write, monkeypatch, form):
    monkeypatch.setenv("PATH", "")
    lisp = write("(defun sigmoid (u) u)", "hw.lisp")
    status, out, err = cli("grade", lisp, "--format", form)
    assert (status, out) == (2, "")
    assert "run by sbcl, which is not on the PATH" in err

    status, out, err = cli("grade", lisp, write(SIGMOID, "ann.py"), "--format", form)
    assert (status, "hw.lisp" in out) == (2, False)
    assert out == "" if form == "gradescope" else "ann.py" in out and "hw.lisp" in err


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("os._exit(3)", "`os._exit(3)` was cut short. It exited with status 3."),
        ("while True:\n  try: net_build()\n  except: pass", "`while True:` was cut short. It gave no"),
        ("try:\n  while True: net_build()\nexcept Exception: pass", "test runs are skipped"),
        ("RATE = 1 / 0", "`RATE = 1 / 0` did not finish: ZeroDivisionError"),
    ],
)  # fmt: skip
def test_a_form_that_does_not_finish_costs_nothing_else_and_is_named(write, form, said):
    text = f"import os\n{SIGMOID}def net_build(): return 1\n{form}\n{NET_ERROR}"
    result = grade(write(text, "hw.py"), timeout=0.5)
    assert statuses(result)[:3] == ["pass", "pass", "missing"]
    assert said in result.parts[2].reason


def test_too_many_such_forms_give_no_score(write):
    with pytest.raises(InputError, match="over 10 of its top-level forms"):
        grade(write("import os\n" + "os._exit(1)\n" * 11, "hw.py"))


def test_a_helper_is_loaded_in_the_same_way(write):
    write(f"{SIGMOID}exit()\n{NET_ERROR}".encode("utf-16"), "helper.py")
    assert grade(write("from helper import *", "hw.py")).score == 2


@pytest.mark.parametrize(
    "text", ["import inspect\ninspect.signature = None", "import ast\nast.FunctionDef = 0\npass"]
)
def test_the_driver_s_failure_is_no_score(cli, write, text):
    status, out, err = cli("grade", write(SIGMOID + text, "hw.py"), "--format", "csv")
    assert (status, out, "not graded" in err, "own driver failed" in err) == (2, "", True, True)


def test_a_template_that_stops_it_is_no_score(cli, write):
    exits = write("import os; os._exit(3)", "exits.py")
    status, out, err = cli("grade", write(SIGMOID, "hw.py"), "--with", exits, "--format", "csv")
    assert (status, out, "exited with status 3" in err) == (2, "", True)


@pytest.mark.parametrize("form", ["text", "json", "csv", "gradescope"])
def test_stray_files_are_named_and_left_out(cli, write, monkeypatch, tmp_path, form):
    monkeypatch.chdir(tmp_path)
    write(SIGMOID, "ann.py")
    alone = cli("grade", "*", "--format", form)[1]
    strays = ["README", "bo.py.txt", "hw.fasl"]
    for name in strays:
        write(SIGMOID, name)
    status, out, err = cli("grade", "*", "--format", form)
    assert (status, out) == (2, alone)
    assert [line.split(": ")[1:3] for line in err.splitlines()] == [
        ["not graded", name] for name in strays
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a program"),
        ({"program": "hw.py", "run": "port"}, "either a program"),
        ({"program": "hw.java"}, "use --run"),
        ({"program": "hw.py", "net": "two"}, "only for a command"),
        ({"program": "hw.py", "timeout": 0}, "more than 0"),
    ],
)
def test_bad_requests(options, message):
    with pytest.raises(InputError, match=message):
        grade(**options)


def test_printing_through_a_kept_stdout_counts(write):
    solution = """
import contextlib, sys
from neuralobj import backprop
from neuralobj.backprop import *
out = sys.stdout
def net_build(*arguments):
    with contextlib.redirect_stdout(out):
        return backprop.net_build(*arguments, seed=42)
"""
    assert grade(write(solution, "hw.py")).parts[4].status == "pass"
