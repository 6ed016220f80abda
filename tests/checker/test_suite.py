"""`neuralobj test` and run_suite."""

import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from support import ROOT, TRANSCRIPTS, golden

from neuralobj import InputError, check, run_suite

NAMES = (TRANSCRIPTS / "ORDER").read_text().split()
PORT = (ROOT / "docs" / "port.c").read_text()
EXACT = "example-1 trace-single-layer zero-inputs exact-error untouched-weights rationals"
NET = "(define N (create-neural-net 2 1 #:epochs 3)) (define d '((#(0.5 -1.5) #(0.9))))\n"
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


@pytest.fixture
def built(write):
    """The command of the guide's port, with a change to its source."""

    def built(old="", new=""):
        assert old in PORT
        source = write(PORT.replace(old, new), "port.c")
        program = source.with_name("a port")
        subprocess.run(["cc", "-ffp-contract=off", source, "-o", program, "-lm"], check=True)
        return f'"{program}"'

    return built


@pytest.fixture
def script(write):
    return lambda code, more="": f'"{sys.executable}" -S "{write(code, "port.py")}" {more}'


@pytest.fixture
def mine(tmp_path, monkeypatch):
    """A folder of two sessions with their goldens."""
    monkeypatch.chdir(tmp_path)
    os.mkdir("mine")
    for name, new in (("one-update", "b"), ("forward-pass", "A")):
        for ending in (".scm", ".txt"):
            shutil.copy(TRANSCRIPTS / f"{name}{ending}", f"mine/{new}{ending}")
    return tmp_path / "mine"


def verdicts(result):
    return {os.path.basename(each.file): each.verdict for each in result.results}


def test_the_built_in_suite_in_its_order(cli):
    status, out, err = cli("test")
    *lines, summary = out.splitlines()
    assert [line.split(":")[0] for line in lines] == [f"pass  {name}" for name in NAMES]
    assert (status, summary, err) == (0, f"{len(NAMES)} passed, 0 failed, 0 skipped", "")


@needs_cc
@pytest.mark.parametrize("digits", ["%.17g", "%g", "%.6E"])
def test_the_guide_s_port_passes(built, digits):
    result = run_suite(run=built("%.17g", digits))
    assert str(result) == f"{len(NAMES)} passed, 0 failed, 0 skipped"


@needs_cc
def test_strict_words_demand_the_same_doubles_and_skip_exact(built):
    if not run_suite(strict=True):
        pytest.skip("this platform rounds exp in another way")
    result = run_suite(run=built(), strict=True)
    skipped = [name for name, verdict in verdicts(result).items() if verdict != "identical"]
    assert (bool(result), skipped) == (True, [*EXACT.split(), "exact-updates"])

    command = built("net.rate * (layer->delta[j] * x[k])", "net.rate * layer->delta[j] * x[k]")
    assert run_suite("brackets", run=command)
    result = run_suite("brackets", run=command, strict=True)
    assert (bool(result), "\n--- expected\n+++ found\n@@" in str(result)) == (False, True)


@needs_cc
@pytest.mark.parametrize(
    ("old", "new", "session", "said"),
    [
        ("order[n] + 1", "n + 1", "trace-shuffled", "expected 3\n    found    1"),
        (
            "net = before;",
            "before.state = net.state, net = before;",
            "trace-shuffled",
            "a trace draw",
        ),
        ("net = before;", "", "trace-two-outputs", "Likely cause [trace-learns]"),
        ("net = before;", "net.state = before.state;", "trace-shuffled", "what a trace learns"),
        ("exp(-sum)", "exp(sum)", "example-1", "Likely cause [flipped-sigmoid]"),
        ("epoch < net.epochs", "epoch <= net.epochs", "example-1", "trains for 1001 epochs"),
        ("total / count", "total", "forward-pass", "Likely cause [averaged-error]"),
        (" * o[j]) * (1 - o[j])", ")", "two-layer-xor", "Likely cause [no-derivative]"),
        ("%.17g", "%.3f", "one-update", "inconclusive"),
        (
            "total / count",
            "total / count / net.output.units",
            "example-2",
            "cause [averaged-error]",
        ),
        ("net.shuffles = 0;", "net.shuffles &= two;", "several-nets", "\n    two 2 1 1 1.0 4\n"),
    ],
)
def test_a_wrong_port_is_shown_where_and_why(built, old, new, session, said):
    result = run_suite(session, run=built(old, new))
    assert not result
    assert said in str(result)


@needs_cc
@pytest.mark.parametrize(
    ("old", "new", "ids"),
    [
        ("total / count", "total / (count > 1 ? count - 1 : 1)", set()),
        (" * o[j]) * (1 - o[j])", " * o[j]) * (1 - target[j])", set()),
        ("epoch < net.epochs", "epoch <= net.epochs", {"epochs"}),
        ("net = before;", "", {"trace-learns"}),
    ],
)
def test_no_session_names_a_cause_that_the_port_s_other_answers_refute(built, old, new, ids):
    results = run_suite(run=built(old, new)).results
    assert not all(results)
    assert {id for result in results for cause in result.causes[:1] for id in cause.ids} == ids


@needs_cc
def test_a_mistake_before_training_is_named_beside_an_unknown_one(built):
    source = PORT.replace("exp(-sum)", "exp(sum)").replace("* (1 - o[j])", "* (1 - target[j])")
    (result,) = run_suite("forward-pass", run=built(PORT, source)).results
    assert ["flipped-sigmoid"] in [cause.ids for cause in result.causes]


@needs_cc
@pytest.mark.parametrize(("old", "new"), [("#:epochs 3", "#:epochs 4"), ("0.9", "0.8")])
def test_a_stale_golden_is_not_blamed_on_the_port(cli, mine, built, old, new):
    session = NET + "(N 'train d) (N 'test d)"
    (mine / "b.scm").write_text(session)
    cli("test", mine, "--update")
    (mine / "b.scm").write_text(session.replace(old, new))
    said = str(run_suite(mine / "b.scm", run=built()))
    assert ("see --update" in said, "Look at" in said, "+0,0" in said) == (True, False, False)


def test_update_points_out_a_misspelled_message(cli, mine):
    (mine / "b.scm").write_text(NET + "(N 'trian d)")
    status, _, err = cli("test", mine, "--update")
    assert (status, err.count("bad operation"), "b.txt records" in err) == (0, 1, True)


def test_a_keyword_as_lisp_writes_it(cli):
    assert "written #:epochs" in cli("run", "-", stdin=NET + "(N 'train d :epochs 2)")[2]


@needs_cc
def test_asking_names_a_pair_on_a_session_too_long_to_search(built):
    source = built("in[n][0] = 0.5;", "in[n][0] = 1; net.rate = -fabs(net.rate);")
    (result,) = run_suite("two-layer-xor", run=source).results
    assert set(result.causes[0].ids) == {"bias-value", "wrong-sign"}


@pytest.mark.skipif(not shutil.which("racket"), reason="needs racket")
def test_a_port_that_reads_sessions():
    command = f'racket "{ROOT / "tests" / "oracle" / "oracle.rkt"}" {{}}'
    assert run_suite("trace-shuffled", "printing", run=command)


@pytest.mark.parametrize("place", ["", "{}"])
@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import time; time.sleep(60)", "It gave no answer in 0.3 s."),
        ("1 / 0", "It exited with status 1: ZeroDivisionError: division by zero"),
        (
            "print('= 0.268941 0.398235\\n= 0.300502 0.359398'); raise SystemExit(3)",
            "exited with status 3.",
        ),
        ("", "empty|It gives 0 answers"),
    ],
)
def test_a_fault_fails_that_session_and_the_rest_go_on(script, code, said, place):
    timeout = 0.3 if "sleep" in code else 10
    result = run_suite("one-update", "printing", run=script(code, place), timeout=timeout)
    assert verdicts(result) == {"one-update": "different", "printing": "different"}
    assert any(words in result.results[0].reason for words in said.split("|"))


@pytest.mark.parametrize(
    ("answers", "said"),
    [
        ("= 0.268941 0.398235\nx = 1\n== a ==\n  =0,300502 3.59398d-1", "1 passed"),
        ("= 0.268941 0.398235", "It gives 1 answer to 2 questions."),
        ("= 0.268941 0.398235\n= 1\n", "with 1 number, not 2."),
        ("= 0.268941 0.398235\n= -NaN +Infinity\n", "found    -NaN"),
        ("== a ==\n= 0.268941,0.398235\n", "spaces between, not `= 0.268941,0.398235`."),
        ("= 0.398235 0.268941\n= 0.359398 0.300502", "found    0.398235"),
        ("= 0 0\n= 0 0\n", "FAIL"),
    ],
)
def test_answers(script, answers, said):
    assert said in str(run_suite("one-update", run=script(f"print({answers!r})")))


@pytest.mark.parametrize(("status", "verdict"), [(1, "identical"), (2, "different")])
def test_only_a_bad_operation_excuses_a_status_of_1(script, status, verdict):
    code = f"import sys; print(open(sys.argv[1][:-3] + 'txt').read()); sys.exit({status})"
    result = run_suite("retrain", "one-update", run=script(code, "{}"))
    assert verdicts(result) == {"retrain": verdict, "one-update": "different"}


@pytest.mark.parametrize(
    ("skip", "played"),
    [
        ("two", "example-1 brackets"),
        ("seed,trace", "example-1 one-backprop"),
        (["exact", "brackets.scm"], "one-backprop seeded-shuffle"),
    ],
)
def test_skipping(skip, played):
    result = run_suite("example-1", "brackets", "one-backprop", "seeded-shuffle", skip=skip)
    assert [name for name, its in verdicts(result).items() if its != "skipped"] == played.split()
    assert str(result) == "2 passed, 0 failed, 2 skipped"


def test_the_list(cli):
    lines = cli("test", "--list", "--skip", "exact")[1].splitlines()
    rows = {line.split()[0]: " ".join(line.split()[1:]) for line in lines}
    assert rows["trace-shuffled"].startswith("two,seed,trace A trace shuffles")
    assert rows["one-update"].startswith("One example") and "rationals" not in rows


def test_a_folder_goes_in_order_of_name(mine):
    (mine / "._b.scm").write_bytes(b"\0")
    assert list(verdicts(run_suite(mine))) == ["A.scm", "b.scm"]


@pytest.mark.parametrize(
    ("old", "new", "verdict", "said"),
    [
        ("0.300502122821349", "0.300502122821351", "equivalent", "1 passed"),
        ("0.300502122821349", "0.3105021228213", "different", "expected 0.3105021228213\n"),
        ("#(0.300502122821349)\n", "", "different", "b.txt is not what neuralobj prints"),
        (golden("one-update"), "0.268941 0.398235 0.300502 0.359398", "equivalent", "1 passed"),
        (
            golden("one-update"),
            "o .268941 SSE .398235 o .300502 SSE .359398",
            "equivalent",
            "",
        ),
    ],
)
def test_the_golden_is_what_counts(mine, old, new, verdict, said):
    (mine / "b.txt").write_text(golden("one-update").replace(old, new))
    result = run_suite(mine / "b.scm")
    assert verdicts(result) == {"b.scm": verdict}
    assert said in str(result)
    assert "\n+#(0.3005021228213" in str(run_suite(mine, strict=True))


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("(displayln (N 'weights))", "", "-(#(1."),
        ("(N 'train d) (N 'test d) (displayln (N 'weights))", "", "-Trained network"),
        ("#:epochs 2", "#:epochs 3", "+Trained network for 3 epochs."),
        ("(N 'test d)\n", "(N 'test d) (N 'tset d)\n", "+ERROR: Bad operation"),
        ("(N 'test d)\n", "(N 'test d) (N 'test d)\n", "+Network outputs before"),
        ('"done"', '"finished"', "+finished"),
        ('(displayln "done")', "", "-done"),
    ],
)
def test_a_golden_of_other_messages_is_out_of_date(cli, mine, old, new, line):
    session = """(define N (create-neural-net 2 1)) (define d '((#(1 0.5) #(0.9)))) (N 'test d)
        (N 'train d) (N 'test d) (displayln (N 'weights)) (N 'train d #:epochs 2)
        (displayln "done")"""
    (mine / "b.scm").write_text(session)
    assert cli("test", mine, "--update")[0] == cli("test", mine)[0] == 0
    (mine / "b.scm").write_text(session.replace(old, new))
    status, out, _ = cli("test", mine)
    assert (status, "see --update" in out, line in out) == (1, True, True), out


def test_a_port_may_match_a_golden_that_neuralobj_does_not(mine, script):
    (mine / "b.txt").write_text("0.111111 0.222222 0.333333 0.444444")
    assert run_suite(mine / "b.scm", run=script("print('= .111111 .222222\\n= .333333 .444444')"))


def test_update(cli, mine, rounded_exp):
    (mine / "b.txt").unlink()
    status, out, _ = cli("test", "mine")
    assert (status, "there is no b.txt beside it" in out, "1 passed" in out) == (2, True, True)
    assert cli("test", "mine", "--update")[1].split()[::2] == ["kept", "wrote"]
    assert (mine / "b.txt").read_text() == golden("one-update")


def test_update_writes_nothing_if_a_session_is_bad(cli, mine):
    (mine / "A.txt").write_text("old")
    (mine / "c.scm").write_text("(oops")
    status, _, err = cli("test", "mine", "--update")
    assert (status, "c.scm: line 1" in err, (mine / "A.txt").read_text()) == (2, True, "old")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--update"], "Racket's"),
        (["--update", "example-1"], "Racket's"),
        (["--update", TRANSCRIPTS], "Racket's"),
        (["--update", "mine", "--run", f'"{sys.executable}"'], "no --run"),
        (["--update", "mine/b.txt"], "beside that golden"),
        (["--run", f'"{sys.executable}"', __file__], "put that in quotes"),
        (["absent"], "no such file or folder"),
        (["."], "nothing to test"),
        (["mine", "--skip", "A,b"], "nothing to test"),
        (["--skip", "tow"], "cannot skip tow"),
        (["--run", "./absent"], "no such program"),
        (["--timeout", "0"], "more than 0"),
    ],
)
def test_bad_requests(cli, mine, arguments, said):
    status, _, err = cli("test", *arguments)
    assert (status, said in err) == (2, True), err


def test_nothing_tested_is_no_pass():
    assert not run_suite("one-backprop", skip=["two"])
    with pytest.raises(InputError, match="no such file"):
        run_suite("absent")


def test_formats(cli, mine):
    (mine / "b.txt").write_text(golden("one-update").replace("0.30", "<\x1b0.31"))
    (mine / "c.scm").write_text("")
    arguments = "test", "mine", "--skip", "c", "--strict", "--format"
    status, out, _ = cli(*arguments, "json")
    assert [each["status"] for each in json.loads(out)[1:]] == ["fail", "skip"]
    assert (status, json.loads(out)[1]["first_difference"]["line"]) == (1, 6)
    report = ElementTree.fromstring(cli(*arguments, "junit")[1])
    assert [[part.tag for part in case] for case in report][1:] == [["failure"], ["skipped"]]
    assert (report.get("tests"), report.get("skipped")) == ("3", "1")
    assert "+#(0.3005" in report[1][0].text


def test_a_session_with_no_results_is_compared_as_text(mine):
    (mine / "b.scm").write_text(NET + "(N 'train d)")
    for epochs, verdict in ((3, "identical"), (4, "different")):
        (mine / "b.txt").write_text(f"Trained network for {epochs} epochs.")
        assert verdicts(run_suite(mine))["b.scm"] == verdict


@pytest.mark.parametrize(
    ("session", "said"),
    [
        ("(define N (create-two-layer-net 2 1 1 #:seed 1 #:bias 1)) (N 'test d)", "options of"),
        ("(display (N 'error d))", "'error on line 2"),
        ("(N 'train d #:epochs 1) (N 'test d)", "the options of 'train on line 2"),
        ("(N 'train d)", "prints no results"),
    ],
)
def test_what_the_words_cannot_express_is_skipped(cli, mine, script, session, said):
    (mine / "b.scm").write_text(NET + session)
    cli("test", mine, "--update")
    (result,) = run_suite(mine / "b.scm", run=script("")).results
    assert (result.verdict, said in result.reason) == ("skipped", True)


SHOWN = """(define M (create-two-layer-net 2 2 1 #:seed 3 #:epochs 4))
(M 'train d #:learning-rate 0.5) (M 'reset #:seed 9) (M 'train d) (displayln "Part 2, at 0.25:") {}
(M 'test d)"""


@pytest.mark.parametrize(
    "form",
    [
        "(displayln (M 'curve d))",
        "(displayln (M 'hidden '#(0.5 -1.5)))",
        "(displayln (M 'explain d))",
        "(M 'trace d #:working #t)",
        "(M 'reset) (M 'help)",
    ],
)
def test_the_other_messages(cli, mine, form):
    session, path = mine / "b.scm", mine / "b.txt"
    session.write_text(NET + SHOWN.format(form))
    assert cli("test", session, "--update")[0] == cli("test", session, "--strict")[0] == 0
    text = path.read_text()
    assert "#<" not in text
    assert check(session, text.replace("#(", "[")).verdict == "equivalent"

    session.write_text(NET + SHOWN.format(form).replace("#:seed 9", "#:seed 8").replace("3", "5"))
    assert (cli("test", session)[0], check(session, text).verdict) == (1, "different")


@needs_cc
def test_in_words_a_reset_is_a_new_net(cli, mine, built):
    session = SHOWN.format("(M 'reset) (N 'train d) (N 'reset) (N 'test d)")
    (mine / "b.scm").write_text(NET + session.replace("#:learning-rate 0.5", ""))
    (mine / "b.txt").write_text(cli("run", mine / "b.scm")[1])
    assert verdicts(run_suite(mine, run=built()))["b.scm"] == "identical"


def test_a_curve_displays_as_a_list_of_pairs(cli):
    session = NET + "(N 'train d #:epochs 1) (display (N 'curve d))"
    assert re.search(
        r"\(#\(0 0.398234\d+\) #\(1 0.359397\d+\)\)$", cli("run", "-", stdin=session)[1]
    )


@pytest.mark.parametrize(("reset", "is_repeatable"), [("#:seed 1", True), ("", False)])
def test_a_reset_net_is_repeatable_only_with_a_seed(cli, write, reset, is_repeatable):
    session = f"""(define M (create-two-layer-net 1 1 1 #:shuffle #f))
        (M 'set-weights '(((1 1)) ((1)))) (M 'reset {reset}) (M 'test '((1 1)))"""
    _, _, err = cli("test", write(session, "a.scm"), "--update")
    assert ("no repeatable answer" not in err) == is_repeatable


def test_junit_survives_a_shell_that_writes_utf_16(cli, mine):
    (mine / "b.txt").write_text("caf\u00e9", encoding="utf-8")
    out = cli("test", "mine", "--strict", "--format", "junit")[1]
    assert out.isascii()
    assert "-caf\u00e9" in ElementTree.fromstring(out.encode("utf-16"))[1][0].text


def test_run_shows_control_codes(cli):
    out = cli("run", "-", stdin=NET + '(display "\x1b[2J\x07") (N \'a\x9bb d)')[1]
    assert out == "\\x1b[2J\\x07\nERROR: Bad operation on object: a\\x9bb\n"


@pytest.mark.parametrize("form", ["text", "json", "junit"])
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_test_shows_control_codes(cli, mine, script, form, stream):
    (mine / "b.txt").write_text("\x1b]0;golden\x07")
    code = f"import sys; print('\\x1b]0;port\\x07', file=sys.{stream})"
    code += "; sys.exit(3)" if stream == "stderr" else ""
    _, out, err = cli("test", "mine", "--strict", "--format", form, "--run", script(code, "{}"))
    assert "]0;port" in out
    assert "\x1b" not in out + err and "\x07" not in out + err


def test_junit_holds_what_is_no_character(cli, mine):
    (mine / "b.txt").write_text("a\uffff", encoding="utf-8")
    out = cli("test", "mine", "--strict", "--format", "junit")[1]
    assert "-a\\uffff" in ElementTree.fromstring(out)[1][0].text


def test_a_trace_in_another_order_shows_its_first_difference():
    swapped = re.sub(
        r"new W:(.*)\n  new V:(.*)", r"new W:\2\n  new V:\1", golden("trace-two-outputs")
    )
    result = check("trace-two-outputs", re.sub(r"(?m)^  [\w ]+:", "", swapped))
    assert "update 1, example 1, new W" in result.first_difference.what


def test_the_protocol_has_no_way_of_printing_to_remark_on(script):
    command = script("print('= 2.68941e-1 .398235\\n= .300502 .359398')")
    (result,) = run_suite("one-update", run=command).results
    assert result.reason == "The numbers agree, allowing for rounding to 6 decimals."
