import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import TRANSCRIPTS, environment, golden, python

from neuralobj import limits

NET = "(define N (create-neural-net 2 1))\n"


def test_built_in_session(cli, rounded_exp):
    assert cli("run", "example-2") == (0, golden("example-2"), "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_session_as_people_save_it(cli, write, encoding, rounded_exp):
    text = "#lang racket\n; café\n" + (TRANSCRIPTS / "example-1.scm").read_text()
    text = text.replace("(N 'train train-data)", "[N \u2019train train-data]").replace(
        "define", "DEFINE"
    )
    text = text if encoding.startswith("utf") else text.replace("\u2019", "'")
    assert cli("run", write(text.replace("\n", "\r\n").encode(encoding))) == (
        0,
        golden("example-1"),
        "",
    )


def test_it_plays_on_after_a_bad_operation(cli, rounded_exp):
    assert cli("run", TRANSCRIPTS / "retrain.scm") == (
        1,
        golden("retrain"),
        "Did you mean 'train'?\n",
    )


def test_a_session_can_show_values(cli):
    shows = """(display "W = ") (displayln (N 'weights)) (display (N 'predict '#(1 -1))) (newline)
        (displayln (N 'error '((#(1 -1) #(1))))) (display (N 'predict '(#(0 0) #(0 0))))"""
    assert cli("run", "-", stdin=NET + shows) == (
        0,
        "W = (#(1 1))\n#(0.5)\n0.25\n(#(0.5) #(0.5))",
        "",
    )


def test_a_message_s_options_are_keywords(cli):
    rest = "(define d '(((1 2) 0))) (N 'train {}) (N 'test d)"
    options = "#:epochs 7 #:learning-rate 1/4"
    made_so = cli("run", "-", stdin=NET.replace("2 1", f"2 1 {options}") + rest.format("d"))
    assert "for 7 epochs" in made_so[1]
    for arguments in (f"d {options}", f"{options} d"):
        assert cli("run", "-", stdin=NET + rest.format(arguments)) == made_so


def test_help_lists_the_main_uses_first(cli):
    commands = re.findall(r"(?m)^    (\w+) ", cli("--help")[1])
    assert commands[:5] == ["run", "test", "check", "grade", "evaluate"]


@pytest.mark.parametrize(("started_as", "error"), [("-m", "SystemExit"), ("x.py", "ImportError")])
def test_an_old_python_is_told_so(started_as, error):
    done = python(
        f"import sys; sys.version_info, sys.argv = (3, 9, 6), [{started_as!r}]\n"
        f"try: import neuralobj\nexcept {error} as error: print(error)"
    )
    assert done.stdout == "neuralobj needs Python 3.10 or later, and this is 3.9\n"


def test_what_messages_return_is_not_printed_and_warnings_are_plain(cli, write):
    status, out, err = cli("run", write(NET + "(N 'weights) (N 'train '(((1 1) 2)))"))
    assert (status, out) == (0, "Trained network for 1000 epochs.\n")
    assert err.startswith("neuralobj: warning: example 1: a sigmoid cannot reach")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NET + "(display (+ 1 2))", "line 2: cannot play (+ 1 2)"),
        (NET + "(display 1 2)", "line 2: display takes one value"),
        (NET + "(define (f x) x)", "line 2: cannot play (define (f x) x)"),
        ("Training example 1\n" + NET, "line 1: cannot play Training: if this line is a title"),
        (NET + "\n(N 'test d)", "line 3: d is not defined"),
        (NET + "(M 'help)", "line 2: M is not defined as a net"),
        (NET + "(N test)", "line 2: a message is a quoted name"),
        (NET + "(N 'test '((#(1) #(1))))", "line 2: example 1: has 1 input; expected 2"),
        (NET + "(N 'test)", "line 2: expected examples"),
        ("(define N (create-neural-net 2))", "expected (create-neural-net inputs outputs)"),
        ("(define N (create-neural-net 2 1 #:seed 1))", "it has #:learning-rate #:epochs"),
        ("(define N (create-neural-net 2 1 #:epochs))", "#:epochs needs a value"),
        ("(define N (create-neural-net 1000 1000))" * 3, "limit of 2,000,000"),
        (
            NET + "(N 'train '((1 1) 1) #:rate 1)",
            "no option #:rate; it has #:epochs #:learning-rate",
        ),
        (NET + "(N 'weights #:data 1)", "line 2: 'weights has no option #:data; it has none"),
        (NET + "(N 'train 1 #:epochs 1 #:epochs 2)", "#:epochs is given twice"),
        (NET + "(N 'train 1 #:epochs #:learning-rate 2)", "#:epochs needs a value"),
        (NET + "(N 'train '(((1 1) 1)) #:epochs -1)", "line 2: epochs must be from 0"),
        (NET + "(N 'train 1 2)", "a message takes one value"),
        (NET, "sends no message"),
    ],
)
def test_bad_sessions(cli, write, text, message):
    status, out, err = cli("run", write(text))
    assert (status, out) == (2, "")
    assert "file.txt: " in err
    assert message in err


@pytest.mark.parametrize(
    "command", ["run FILE", "check FILE FILE", "check example-1 FILE", "evaluate FILE --target 1"]
)
def test_bad_files(cli, write, tmp_path, command, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2000)
    files = [
        (tmp_path / "absent", "o such file"),
        (tmp_path, ""),
        (write(b"\x89PNG\r\n\x1a\n\0\0\0\r", "binary"), "binary"),
        (write("", "blank"), "empty"),
        (write(" " * 2001, "large"), "limit of 2,000 bytes"),
    ]
    for path, cause in files:
        status, out, err = cli(*(path if word == "FILE" else word for word in command.split()))
        assert status == 2 or "The output is empty" in out
        assert str(path) in out + err
        assert cause in out + err


@pytest.mark.parametrize(
    "command",
    [
        "",
        "walk",
        "run",
        "check example-1 - --format xml",
        "evaluate xor --k 5",
        "evaluate wine --k one",
        "evaluate wine --runs 0",
        "evaluate wine --hidden 99999999",
        "evaluate wine --target ash",
        "evaluate voting --task numbers",
        "evaluate wine --plot wine.doc",
    ],
)
def test_bad_options(cli, command):
    status, out, err = cli(*command.split())
    assert (status, out) == (2, "")
    assert "neuralobj" in err


def test_a_closed_pipe_ends_quietly(write):
    session = write(NET + "(define d '(((1 2) 1)))" + "(N 'test d)" * 5000)
    command = [sys.executable, "-m", "neuralobj", "run", session]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), **pipes) as process:
        assert process.stdout.readline().startswith(b"Network outputs")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_wildcards_are_expanded(cli, write, tmp_path, rounded_exp):
    for name in ("b[1].txt", "a.txt", "c.log"):
        write(golden("one-update"), name)
    session = TRANSCRIPTS / "one-update.scm"
    status, out, _ = cli("check", session, tmp_path / "*.txt", "--format", "json")
    assert (status, [Path(result["file"]).name for result in json.loads(out)]) == (
        0,
        ["a.txt", "b[1].txt"],
    )
    assert cli("check", session, tmp_path / "*.absent")[0] == 2


def test_redirected_csv_is_utf_8(write):
    path = write(golden("one-update"), "\u0141ukasz.txt")
    arguments = ["check", TRANSCRIPTS / "one-update.scm", path, "--format", "csv"]
    done = subprocess.run(
        [sys.executable, "-m", "neuralobj", *arguments],
        input=b"",
        capture_output=True,
        env=environment(PYTHONIOENCODING="cp1252"),
    )
    assert done.stdout.decode("utf-8-sig").splitlines()[1].startswith(f"{path},")
