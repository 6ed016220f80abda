import csv
import io
import json
import math
import random
import re
import struct
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest
from ports import mistakes_of, output, port, random_mistake
from support import OR, ROOT, TRANSCRIPTS, golden, transcript

from neuralobj import InputError, assert_matches, check
from neuralobj.checker.mistakes import IDS
from neuralobj.checker.verdict import Checker
from neuralobj.session import read_session

SHORT = ["short-single-layer", "short-two-layer"]
OUTPUTS = Path(__file__).parent / "outputs"


@cache
def checker(session):
    return Checker(read_session(session), None, False)


def judge(text, session="example-1", with_notes=False):
    return checker(session).check(text, with_notes=with_notes)


def lay_out(row, error="error {!r}", head="", planted=None):
    """Example 1's results, with a format for a row from its n, x, c and o."""
    lines = []
    for rows, sse in port("example-1", planted or {}):
        lines.append(head)
        for n, ((x, (c,)), (o,)) in enumerate(zip(OR, rows), 1):
            known = {"n": n, "i": n - 1, "x": list(x), "c": c, "k": int(o > 0.5)}
            lines.append(row.format(**known, o=o, e=(c - o) ** 2, u=math.log(o / (1 - o))))
        lines.append(error.format(sse))
    return "\n".join(lines) + "\n"


def test_line_breaks_do_not_matter(rounded_exp):
    assert check("one-update", " ".join(golden("one-update").split())).verdict == "identical"


@pytest.mark.parametrize(
    ("session", "name", "verdict", "said"),
    [
        ("example-1", "wrong-port-should-be", "different", "Likely cause [wrong-sign]"),
        ("short-two-layer", "lisp-halved-error", "equivalent", "Lisp assignment's halved error"),
        (OUTPUTS / "single-floats-1.scm", "single-floats-1", "equivalent", "single precision"),
        (OUTPUTS / "single-floats-2.scm", "single-floats-2", "equivalent", "single precision"),
        ("example-1", "right-port-error-rate", "equivalent", "6 decimals"),
        ("example-1", "right-port-iteration", "equivalent", "6 decimals"),
        ("example-1", "right-port-prompt", "equivalent", "6 decimals"),
        ("example-2", "right-port-output-1", "equivalent", "6 decimals"),
        ("example-1", "skip-last-example", "different", "Likely cause [skipped-example]"),
        ("trace-two-layer", "partial-trace", "equivalent", "leaves out hidden sums, hidden out"),
        ("short-two-layer", "backtrace", "different", "The variable SIGMOID is unbound."),
    ],
)
def test_outputs_that_are_easy_to_misjudge(session, name, verdict, said):
    result = judge((OUTPUTS / f"{name}.txt").read_text(), session)
    assert result.verdict == verdict
    assert said in str(result)


LAYOUTS = [
    {"row": "[{o!r}]"},
    {"row": "array([{o:.8f}])"},
    {"row": "[np.float64({o!r})]"},
    {"row": "{o:g}", "error": "SSE={:g}"},
    {"row": "{o:.6e}", "error": "{:.6E}"},
    {"row": "Example {n}: {o:.6f}", "head": "Net 2-1, rate 0.5, after 1000 epochs"},
    {"row": "{n}. {o:.6f}"},
    {"row": "{n}) {x} got {o:.6f} {c}", "head": "Welcome to Racket v8.7 [cs]."},
    {"row": "#{n} {o:.6f} err={e:.6f}", "head": "HW 4, Python 3.12"},
    {"row": "{i} {o:.6f} target {c} {e:.6f}", "head": "Data:\n-1 -1 0\n-1 1 1\n1 -1 1\n1 1 1"},
    {"row": "{o:.6f}", "head": "With the weights"},
    {"row": "out-{o!r}", "error": "error-{!r}"},
    {"row": "{n}/{o!r}", "error": "error---{:.6e}"},
    {"row": "out{o!r}", "error": "error{!r}", "head": "Racket v8.7, sbcl-2.2.9"},
    {"row": "out_{o!r}", "error": "error_{!r}"},
    {"row": "o[{i}] = {o:.6f}"},
    {"row": "12:00:07.100 INFO o[{i}][0] = {o:.6f}", "head": "100%|####| 10/10 [00:00, 9.5it/s]"},
    {"row": "{o!r}", "error": "error {0!r}\n{0!r}", "head": "> const d = [0.25, 0.75]"},
    {"row": "[1] {o:.7g}", "error": "[1] {:.7g}"},
    {"row": "{x} -> [{o!r}]"},
    {"row": "in {x[0]:.1f} {x[1]:.1f} out {o:.6f} target {c:.1f}"},
    {"row": "{i} {x[0]} {x[1]} {c} {o:.10f}", "head": "2 inputs and 1 output"},
    {"row": "{o:.6f}, sq.err: {e:.6f}", "error": "total: 0.9\naverage: {:.6f}"},
    {"row": "{o:.6f}", "error": "Error {:.6f}, 3 of 4 right"},
    {"row": "net {u:.6f} gives {o:.6f}"},
    {"row": "[{n}/4] {o:.6f}"},
    {"row": "case {n} of 4: {o:.6f} [{k}]"},
    {"row": "20270102 output {i} {o:.6f}"},
    {"row": "{o:.6f}", "error": "loss {:.6f}\nEpoch 1/2\nloss 0.25\nEpoch 2/2\nloss 0.2"},
    {"row": "{x} gives {o:.6f}, error {e:.6f}"},
    {"row": "> {o!r}", "head": "> (N 'test '((#(-1 -1) #(0))\n  (#(0.25 1) #(1))))"},
    {"row": "[{o!r}]", "head": ">>> net.test([[-1.0, -1.0], [0.25, 1.0]])"},
    {"row": "\x1b[33m{o!r}\x1b[39m", "head": "Epoch 1: 0.25\nEpoch 2: 0.2\nTook 0.31 s"},
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_changes_neither_verdict_nor_diagnosis(layout):
    assert judge(lay_out(**layout)).verdict == "equivalent"
    wrong = judge(lay_out(**layout, planted={"no-derivative": True}))
    assert [cause.ids for cause in wrong.causes] == [["no-derivative"]]


def single(text):
    def rounded(found):
        return repr(struct.unpack("f", struct.pack("f", float(found[0])))[0])

    return re.sub(r"0\.\d+", rounded, text)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text.replace("1/2", "0.5"), "allowing for decimals for fractions."),
        (lambda text: text.replace("0.", "."), "no zero before the point"),
        (lambda text: text.replace("0.", "0,"), "decimal commas"),
        (lambda text: text.replace("0.01612309163838964", "1.612309163838964d-2"), "exponent"),
        (lambda text: text.replace("#(", "[").replace(")", "]"), "brackets"),
        (lambda text: text.replace("38964", "38971"), "order of multiplication"),
        (lambda text: re.sub(r"0\.\d+", lambda x: f"{float(x[0]):.6f}", text), "to 6 decimals"),
        (single, "single precision"),
        (lambda text: text.replace("Network", "Net"), "other wording"),
        (lambda text: "Welcome to Racket v8.7 [cs].\n> > > " + text + "> ", "REPL prompts"),
        (lambda text: text.replace("1000", "999"), "The numbers agree"),
    ],
)
def test_it_says_how_an_equivalent_output_differs(change, said):
    result = judge(change(golden("example-1")))
    assert result.verdict == "equivalent"
    assert said in result.reason


def test_other_results_beside_the_right_ones():
    assert judge(lay_out("{x} {c} {o:.6f} {e:.6f}")).verdict == "equivalent"
    assert judge(lay_out("{o!r}") + "Final weights:\n[2.0878, 2.0234]").verdict == "equivalent"
    backwards = judge("\n".join(reversed(golden("example-1").splitlines())))
    assert (backwards.verdict, backwards.causes) == ("different", [])
    assert "not in their places" in backwards.reason


@pytest.mark.parametrize(("planted", "causes"), [({}, []), ({"epochs": 20}, [["epochs"]])])
def test_a_labelled_error_may_come_before_its_outputs(planted, causes):
    lines = output("short-two-layer", planted).splitlines()
    text = "\n".join([lines[5], *lines[:5], lines[11], *lines[6:11]])
    result = judge(text, "short-two-layer")
    assert (bool(result), [cause.ids for cause in result.causes]) == (not planted, causes)


def test_outputs_stuck_at_a_half_prove_no_pair():
    before = golden("example-2").partition("Trained")[0]
    result = judge(before + "#(0.5 0.5)\n" * 4 + "error 0.5", "example-2")
    assert all(len(cause.ids) == 1 for cause in result.causes)


def test_few_decimals_are_inconclusive():
    result = judge(output("example-1", {}, "{:.4f}"))
    assert (result.verdict, bool(result)) == ("inconclusive", False)
    assert "Print at least 5" in result.reason
    assert judge(output("example-1", {}, "{:.5f}")).verdict == "equivalent"


def test_a_short_number_in_a_precise_output_is_taken_as_precise():
    result = judge(golden("example-1").replace("0.4838939964137099", "0.5"))
    assert result.verdict == "different"
    assert result.first_difference == (
        "'test on line 10 of the session (after training), example 2, output 1",
        "0.4838939964137099",
        "0.5",
        10,
    )
    assert result.causes == []
    assert "The forward pass is right and training is not" in result.reason


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (" \n", "empty"),
        ("Segmentation fault", "stopped with an error. Line 1 says: Segmentation fault"),
        ("Traceback (most recent call last):\n  File 3\nKeyError: 'w'", "says: KeyError: 'w'"),
        ("Traceback (most recent call last):\nValueError: bad 0.5", "says: ValueError: bad 0.5"),
        ("0.5\nTypeError: w is undefined\n  at f (/hw2/10/net.js:3:7)", "Line 2 says: TypeError"),
        ("TypeError: bad value 0.25", "says: TypeError: bad value 0.25"),
        ("Hello", "unrelated"),
        (golden("example-2"), "do not fall into the session's tests"),
        (golden("example-1")[:250], "cut off after"),
        (golden("example-1")[:-14], "cut off"),
        (
            golden("example-1").partition("epochs.")[2],
            "leaves some out. Taken as results: 0.01612309163838964 0.48",
        ),
        (golden("example-1").replace("0.11920292202211755", "NaN"), "wrong before training"),
        (golden("example-1").replace("0.1321", "0.3321"), "how the error is computed"),
    ],
)
def test_other_failures_say_what_they_are(text, said):
    result = judge(text)
    assert result.verdict == "different"
    assert said in result.reason


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (golden("example-1") + "#(0.25)\n", "0.25 (line 14) could be results too"),
        (lay_out("{o:.6f} 0.{n}23456"), "0.119203 0.123456 0.500000 0.223456"),
        (lay_out("{o:.6f} (should be 0.{n}23456)"), "0.423456 (lines 2 to 11) could be results"),
        (lay_out("{o:.6f}", "error 0.75\nall in all {:.6f}"), "not in their places"),
        (lay_out("expected {o:.6f}"), "labelled as expected"),
    ],
)
def test_numbers_that_could_be_the_answer_are_shown(text, said):
    result = judge(text)
    assert result.verdict == "inconclusive"
    assert said in result.reason


def test_an_unknown_error_formula_hides_no_mistake():
    text = output("short-single-layer", {"reversed-order": True}).replace("SSE 0.", "SSE 1.")
    result = judge(text, "short-single-layer")
    assert [cause.ids for cause in result.causes] == [["reversed-order"]]
    assert "no known formula" in str(result)


def test_a_cause_that_contradicts_the_stated_epochs_comes_last(write):
    """With two examples alike, averaging their updates is the same as halving the epochs."""
    session = "(define N (create-neural-net 1 1 #:epochs {})) (define d '((1 0) (1 0)))"
    session += "(N 'train d) (N 'test d)"
    text = transcript(session.format(5))
    for stated, first in ((5, "epochs"), (10, "batch")):
        causes = check(
            write(session.format(10)), text.replace("5 epochs", f"{stated} epochs")
        ).causes
        assert {"epochs", "batch"} <= {cause.ids[0] for cause in causes}
        assert causes[0].ids == [first]


def test_a_chaotic_session_cannot_tell(write):
    session = (TRANSCRIPTS / "short-two-layer.scm").read_text()
    session = session.replace("0.3 #:epochs 10", "{} #:epochs 400")
    result = check(write(session.format("20.0")), transcript(session.format("20.000000000000004")))
    assert (result.verdict, result.causes) == ("inconclusive", [])
    assert "a last bit of exp" in result.reason
    assert "short-two-layer can tell" in result.reason


def test_a_mistake_within_single_precision_is_still_a_mistake(write):
    session = (
        "(define N (create-neural-net 1 1 #:learning-rate 1e-6 #:epochs {}))(define d '((1 0)))"
    )
    session += "(N 'test d) (N 'train d) (N 'test d)"
    result = check(write(session.format(10)), transcript(session.format(11)))
    assert result.verdict == "different"
    assert ["epochs"] in [cause.ids for cause in result.causes]


def test_a_long_error_shows_what_short_outputs_hide(write):
    session = "(define N (create-neural-net 1 1 #:epochs {})) (define d '((4 1)))"
    session += "(N 'test d) (N 'train d) (N 'test d)"
    text = transcript(session.format(499)).replace("499 epochs", "")
    text = re.sub(r"#\((.*)\)", lambda found: f"{float(found[1]):.5f}", text)
    result = check(write(session.format(500)), text)
    assert ["epochs"] in [cause.ids for cause in result.causes]


def test_tolerance_and_strict():
    text = golden("example-1").replace("0.4838939", "0.4839939")
    assert check("example-1", text, tolerance=1e-3).verdict == "equivalent"
    assert check("example-1", single(golden("example-1")), tolerance=1e-12).verdict == "different"
    assert not check("example-1", golden("example-1").replace("1/2", ".5"), strict=True)


def test_the_failure_message_is_the_explanation():
    assert_matches("example-1", golden("example-1"))
    with pytest.raises(AssertionError, match=r"(?s)\[epochs\].*trains for 999 epochs.*Fix"):
        assert_matches("example-1", output("example-1", {"epochs": 999}))


@pytest.mark.parametrize(
    ("planted", "said"),
    [
        ({"learning-rate": 0.37}, "learning rate of 0.37,"),
        ({"learning-rate": 0.5 / 3}, "learning rate of 0.16666"),
        ({"learning-rate": 3}, "learning rate of 3,"),
        ({"initial-weights": 0.25}, "every weight at 0.25."),
        ({"epochs": 5000}, "for 5000 epochs"),
    ],
)
def test_the_value_is_reported(planted, said):
    (cause,) = judge(output("example-1", planted)).causes
    assert said in cause.explanation


def test_a_pass_names_what_the_session_hides():
    assert "form of batch, reversed-order, skipped-example and recomputed-output." in str(
        check("example-2", golden("example-2"))
    )


@pytest.mark.parametrize("session", SHORT)
def test_the_short_sessions_reveal_every_mistake(session):
    assert judge(golden(session), session, with_notes=True).notes == []
    assert judge(output(session, {}), session).verdict == "equivalent"
    for name, seed in product(mistakes_of(session), (0, 1, 5)):
        planted = {name: random_mistake(random.Random(seed), name)}
        result = judge(output(session, planted), session)
        assert [cause.ids for cause in result.causes] == [[name]], planted


def test_every_mistake_in_the_catalogue_is_planted_and_in_the_manual():
    planted = {name for session in SHORT for name in mistakes_of(session)}
    assert planted | {"trace-learns"} == set(IDS)  # which test_suite.py plants in the C port
    manual = (ROOT / "docs" / "testing.md").read_text(encoding="utf-8")
    assert [name for name in IDS if f"| `{name}` |" not in manual] == []


def numbers(text):
    return [float(word) for word in text.split() if word != "SSE"]


@pytest.mark.parametrize("form", ["{!r}", "{:.6f}"])
@pytest.mark.parametrize("session", SHORT)
def test_pairs_are_named(session, form):
    rng = random.Random(session + form)
    unpaired = ("momentum", "approximate")
    names = [name for name in IDS if name in mistakes_of(session) and name not in unpaired]
    missed = [  # each changes one step twice
        ("batch", "replaced-weights"),
        ("batch", "no-rate"),
        ("recomputed-output", "shared-rows"),
        ("shared-rows", "replaced-weights"),
        ("last-output-only", "untransposed"),
        ("flipped-sigmoid", "wrong-sign"),  # and this is the same as weights that start at -1
    ]
    for pair in rng.sample([pair for pair in combinations(names, 2) if pair not in missed], 5):
        planted = {name: random_mistake(rng, name) for name in pair}
        text = output(session, planted, form)
        # One mistake may shrink the other's effect to the size of rounding.
        alone = [
            name
            for name in pair
            if numbers(output(session, {name: planted[name]}, form))
            == pytest.approx(numbers(text), abs=0 if form == "{!r}" else 5e-6)
        ]
        named = [cause.ids for cause in judge(text, session).causes]
        assert (alone[:1] or list(pair)) in named, planted


@pytest.mark.parametrize(
    ("session", "planted"),
    [
        ("short-single-layer", {"learning-rate": 0.1, "momentum": 0.5}),
        ("short-single-layer", {"learning-rate": 0.37, "momentum": 0.9}),
        ("short-single-layer", {"epochs": 20, "momentum": 0.35}),
        ("short-single-layer", {"epochs": 30, "learning-rate": 0.1}),
        ("short-single-layer", {"momentum": 0.9, "bias": 1}),
        ("short-two-layer", {"momentum": 0.25, "untransposed": True}),
        ("short-two-layer", {"skipped-example": "inputs", "raw-error": "o"}),
    ],
)
def test_rarer_pairs_are_named(session, planted):
    assert [cause.ids for cause in judge(output(session, planted), session).causes] == [[*planted]]


def test_a_trace_names_the_quantity():
    session, text = TRANSCRIPTS / "trace-two-layer.scm", golden("trace-two-layer")
    assert judge(text.replace("#(", "[").replace(")", "]"), session).verdict == "equivalent"
    result = judge(text.replace("-0.0568", "-0.0569"), session)
    assert result.first_difference.what.endswith("update 1, example 1, hidden deltas, number 2")


def test_the_wide_trace_reveals_every_mistake_in_hdelta():
    (note,) = check("trace-two-outputs", golden("trace-two-outputs")).notes
    assert "cannot reveal every form of epochs." in note


@pytest.mark.parametrize("session", sorted(TRANSCRIPTS.glob("*.scm")), ids=lambda path: path.stem)
def test_bare_numbers_pass_every_session(session):
    text = re.sub(r"#\(|\)|Update.*|Trained.*|[A-Za-z ]+:", " ", golden(session.stem))
    assert judge(re.sub(r"\b(\d)\.0\b", r"\1", text), session.stem).verdict == "equivalent"


@pytest.mark.parametrize("options", ["", "#:shuffle #f"])
def test_a_session_without_a_repeatable_answer(write, options):
    session = write(f"(define N (create-two-layer-net 1 1 1 {options})) (N 'test '((1 1)))")
    with pytest.raises(InputError, match="line 1: this net has no repeatable answer"):
        check(session, "0.5")


def test_checking_in_threads_leaves_standard_output_alone(capsys):
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(check, ["short-single-layer"] * 4, [golden("short-single-layer")] * 4))
    print("mine")
    assert capsys.readouterr().out == "mine\n"


def test_checking_saves_nothing(write, tmp_path):
    save = f"(N 'save {json.dumps(str(tmp_path / 'net.json'))})"
    assert check(write((TRANSCRIPTS / "one-update.scm").read_text() + save), golden("one-update"))
    assert not (tmp_path / "net.json").exists()


def test_several_outputs_in_each_format(cli, write, monkeypatch, tmp_path, rounded_exp):
    monkeypatch.chdir(tmp_path)
    write(golden("short-two-layer").replace("\n", "\r\n").encode("utf-16"), "good")
    write(output("short-two-layer", {"batch": "sum"}), "=bad")
    arguments = "check", "short-two-layer", "good", "absent", "=bad"
    status, out, err = cli(*arguments)
    assert (status, err) == (2, "neuralobj: absent: No such file or directory\n")
    assert re.search(r"good +identical\nabsent +unreadable\n=bad +different +batch\n", out)

    good, _, bad = json.loads(cli(*arguments, "--format", "json")[1])
    assert list(good) == ["file", "verdict", "reason", "first_difference", "causes"]
    assert (good["first_difference"], good["causes"]) == (None, [])
    assert (bad["first_difference"]["line"], bad["causes"][0]["ids"]) == (7, ["batch"])

    rows = list(csv.DictReader(io.StringIO(cli(*arguments, "--format", "csv")[1])))
    assert [(row["file"], row["causes"]) for row in rows] == [
        ("good", ""),
        ("absent", ""),
        ("'=bad", "batch"),
    ]


def test_exit_statuses(cli):
    def status(text, *options):
        return cli("check", "short-two-layer", "-", *options, stdin=text)[0]

    right = output("short-two-layer", {})
    assert (status(right), status(right, "--strict"), status("")) == (0, 1, 1)
    assert status(right, "--tolerance", "-1") == 2


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        ("#:shuffle #f", "#:shuffle #f #:momentum 0.5", []),
        ("(N 'test train-data)", "(displayln (N 'error train-data))", []),
        ("(N 'test train-data)", "(displayln (N 'weights))", [["learning-rate"]]),
    ],
)
def test_options_and_displayed_values_are_compared(write, old, new, causes):
    session = (TRANSCRIPTS / "short-two-layer.scm").read_text().replace(old, new)
    assert check(write(session), single(transcript(session))).verdict == "equivalent"
    wrong = check(write(session), transcript(session.replace("rate 0.3", "rate 0.4")))
    assert (wrong.verdict, [cause.ids for cause in wrong.causes]) == ("different", causes)


def test_errors_need_decimals_of_their_own():
    assert judge(lay_out("{o!r}", "error {:.1f}")).verdict == "inconclusive"


def test_a_crash_after_the_last_number_is_quoted():
    result = judge(lay_out("{o!r}") + "Segmentation fault")
    assert (bool(result), "Segmentation fault" in result.reason) == (True, True)


@pytest.mark.parametrize(
    "error",
    [
        "AverageError\n{}",
        "AverageError\n\n  all rows: {}",
        "MeanError: over all examples = {}",
        "Average error: over all examples {}",
        "Average error: over all examples\n{}",
    ],
)
def test_the_label_of_an_error_is_no_crash(error):
    for form, verdict in (("{!r}", "equivalent"), ("{:.3f}", "inconclusive")):
        text = lay_out(form.replace("{", "{o"), error.format(form))
        assert judge(text).verdict == verdict
        assert "stopped" not in str(judge(text)) + str(judge(text[: len(text) * 3 // 4]))


@pytest.mark.parametrize("joint", "-/_")
def test_a_separator_may_touch_both_numbers(joint):
    text = output("short-single-layer", {}).replace(" ", joint)
    assert judge(text, "short-single-layer").verdict == "equivalent"


def test_a_dash_is_a_minus_sign_in_a_trace():
    text = golden("trace-two-outputs")
    assert " -" in text
    assert judge(text.replace(" -", "-"), "trace-two-outputs").verdict == "equivalent"


@pytest.mark.parametrize("sessions", [SHORT, SHORT[::-1]])
def test_a_session_with_both_nets(write, sessions):
    both = write("".join((TRANSCRIPTS / f"{name}.scm").read_text() for name in sessions))

    def with_mistake(session, planted):
        return check(both, "".join(output(s, planted if s == session else {}) for s in sessions))

    assert with_mistake("short-two-layer", {})
    assert with_mistake("short-two-layer", {"halved-error": True})
    for session, name in zip(SHORT, ["bias", "output-bias"]):
        assert [cause.ids for cause in with_mistake(session, {name: 1}).causes] == [[name]]


def test_a_session_that_only_displays(write):
    assert check(write("(define N (create-neural-net 2 1)) (display (N 'weights))"), "[[1, 1]]")


def test_few_digits_give_every_likely_cause_and_no_pass():
    halved = judge(output("example-1", {"epochs": 500}, "{:.5f}"))
    assert ["epochs"] in [cause.ids for cause in halved.causes]
    assert not judge(output("example-1", {"epochs": 999}, "{:.5f}"))


def test_outputs_of_a_half_are_not_taken_for_the_data(write):
    session = """(define N (create-neural-net 1 2)) (N 'set-weights '((0) (0)))
        (N 'test '((#(0.5) #(0.9 0.1)) (#(1.5) #(0.2 0.6))))"""
    assert check(write(session), "#(.5 .5)\n#(.5 .5)\nerror 0.21000")


@pytest.mark.parametrize("epochs", [29_999, 30_001])
def test_one_epoch_more_or_less_is_named_with_no_budget(write, epochs):
    session = (
        "(define N (create-neural-net 1 1 #:epochs {})) (N 'train '((1 0))) (N 'test '((1 0)))"
    )
    result = Checker(read_session(write(session.format(30_000))), budget=0).check(
        transcript(session.format(epochs))
    )
    assert f"trains for {epochs} epochs" in result.causes[0].explanation


def test_options_of_a_message_are_replayed(write):
    session = (TRANSCRIPTS / "short-two-layer.scm").read_text()
    session = session.replace(
        "'train train-data", "'train train-data #:epochs {} #:learning-rate {}"
    )
    path = write(session.format(7, 0.9))
    assert check(path, single(transcript(session.format(7, 0.9)))).verdict == "equivalent"
    for numbers, said in (((8, 0.9), "8 epochs.*has 7"), ((7, 0.3), "rate of 0.3,.*add 0.9 ")):
        (cause,) = check(path, transcript(session.format(*numbers))).causes
        assert re.search(said, cause.explanation)


def test_strict_shows_a_diff(cli):
    status, out, _ = cli("check", "example-1", "-", "--strict", stdin=output("example-1", {}))
    assert (status, "\n--- expected\n+++ found\n@@ -1," in out) == (1, True)
    assert "\n-#(1/2)\n" in out and "\n+0.5\n" in out


def test_other_first_weights_are_named_where_large_inputs_saturate_the_net(write):
    session = "(define N (create-neural-net 2 1)) {} (N 'test '((#(900 400) #(1)) (#(700 2) #(0))))"
    result = check(
        write(session.format("")), transcript(session.format("(N 'set-weights '((0 0)))"))
    )
    assert "starts every weight at 0." in result.causes[0].explanation


@pytest.mark.parametrize("session", SHORT)
def test_a_search_that_finds_nothing_claims_no_more(session):
    result = judge(output(session, {"epochs": 2000}), session)
    assert "The search of known mistakes found no cause." in result.reason
