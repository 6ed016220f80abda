"""The limits and doubts that keep the checker from passing, naming or printing too much."""

import re

import pytest
from ports import output, port
from support import TRANSCRIPTS, golden, transcript

from neuralobj import InputError, check
from neuralobj.checker import drift
from neuralobj.checker.findings import Finding
from neuralobj.checker.verdict import Checker
from neuralobj.session import read_session

TINY = """(define N (create-neural-net 1 1 {})) (define d '((1 0)))
    (N 'test d) (N 'train d) (N 'test d)"""


def judge(session, text, **terms):
    return Checker(read_session(session)).check(text, with_notes=False, **terms)


def rounded(text, decimals=6):
    return re.sub(r"0\.\d+", lambda found: f"{float(found[0]):.{decimals}f}", text)


def test_a_session_too_long_to_measure_cannot_blame_a_port_that_may_use_singles(monkeypatch):
    text = golden("example-1").replace("0.48389", "0.48399")
    assert judge("example-1", rounded(text), effort=0).verdict == "different"
    monkeypatch.setattr(drift, "LONGEST", 0)
    assert judge("example-1", rounded(text), effort=0).verdict == "inconclusive"
    assert judge("example-1", text, effort=0).verdict == "different"  # which shows its doubles


def test_a_mistake_must_fit_closely_even_where_rounding_grows(write):
    session = (TRANSCRIPTS / "short-two-layer.scm").read_text()
    checker = Checker(read_session(write(session.replace("0.3 #:epochs 10", "20 #:epochs 400"))))
    assert max(checker.drift.in_singles.values()) > 0.01
    assert max(checker.drift.for_mistakes(in_doubles=False).values()) <= 1e-4


def test_where_single_floats_overflow_they_excuse_nothing(write):
    session = TINY.format("#:epochs 1").replace("(N 'test d)", "(N 'set-weights '((1e305)))", 1)
    assert judge(write(session), "0.312345 0.097559", effort=0).verdict == "different"


def test_a_value_that_explains_too_few_digits_is_not_named(write):
    session = write(TINY.format("#:epochs 20"))
    text = transcript(TINY.format("#:epochs 20 #:learning-rate 0.4871"))
    assert judge(session, rounded(text, 5), effort=1).causes == []
    assert "rate of 0.4871," in str(judge(session, text, effort=1))


def test_a_value_next_to_the_right_one_is_not_named():
    text = output("short-single-layer", {"learning-rate": 0.3001})
    result = judge("short-single-layer", text, effort=1)
    assert (result.verdict, result.causes) == ("different", [])


def test_outputs_stuck_at_one_half_prove_no_pair():
    search = Checker(read_session("short-single-layer")).search
    slot = search.slots[2]
    seen = {slot: [Finding(slot, 0, None, 0.5, abs(0.5 - x), 1e-12) for x in slot.numbers]}
    assert search.is_no_accident(search.fixed[:1], seen)
    assert not search.is_no_accident(search.fixed[:2], seen)


def test_the_search_keeps_to_its_budget():
    text = output("example-1", {"no-derivative": True})
    result = Checker(read_session("example-1"), budget=0.001).check(text)
    assert (result.causes, "gets a wider search" in result.reason) == ([], True)


def test_short_results_beside_the_right_ones_are_no_remarks():
    wrong = port("short-single-layer", {"no-derivative": True})
    own = "".join(f"says {o:.2f}\n" for rows, _ in wrong for row in rows for o in row)
    assert judge("short-single-layer", golden("short-single-layer") + "says 0.37")
    assert judge("short-single-layer", golden("short-single-layer") + own).verdict == "inconclusive"


def test_a_repetition_is_harmless_only_in_order():
    right, untrained = output("example-1", {}), output("example-1", {"epochs": 0})
    assert judge("example-1", right + right)
    assert judge("example-1", right + untrained).verdict == "inconclusive"


def test_an_output_of_far_too_many_numbers_is_not_read():
    assert judge("one-update", "1 " * 4000 + "\n" + golden("one-update"))
    assert not judge("one-update", "1 " * 6000 + "\n" + golden("one-update"))


def test_a_number_past_the_limit_is_refused():
    with pytest.raises(InputError, match="line 2: a number is past the limit"):
        check("one-update", "\n1/" + "7" * 5000)


def test_nothing_that_a_program_printed_reaches_the_terminal_raw():
    said = str(check("one-update", "\x1b]0;x\x07" + "x" * 9000 + "\nKeyError: \x1bc", strict=True))
    assert "KeyError: \\x1bc" in said
    assert ("\x1b" in said, len(said) < 2000) == (False, True)


def test_other_last_digits_are_not_another_notation():
    text = golden("two-layer-xor").replace("6.2054037700108825e-9", "6.2054037700108e-9")
    assert "notation" not in judge("two-layer-xor", text).reason


def test_a_quantity_with_a_number_missing_does_not_pass(write):
    session = write("(define N (create-neural-net 2 1)) (N 'trace '(((0.0 0.0) 0.5)))")
    assert judge(session, "output 0.5\nnew W: 1 1")
    assert not judge(session, "output 0.5\nnew W: 1.00000")


def test_a_round_value_that_explains_too_few_digits_is_not_named(write):
    text = transcript(TINY.format("#:epochs 20 #:learning-rate 0.4"))
    result = judge(write(TINY.format("#:epochs 20")), rounded(text, 3), effort=1)
    assert (result.verdict, result.causes) == ("different", [])


def test_a_long_value_that_happens_to_fit_is_not_named_beside_a_proved_cause(write):
    text = transcript(TINY.format("#:epochs 20 #:learning-rate 2"))
    result = judge(write(TINY.format("#:epochs 20")), rounded(text, 5), effort=1)
    assert [cause.ids for cause in result.causes] == [["learning-rate"]]


def test_a_trace_is_untrained_only_until_its_first_new_weights():
    slots = Checker(read_session("trace-single-layer")).reference.slots
    untrained = [slot.quantity for slot in slots if slot.is_untrained and slot.quantity]
    assert untrained == ["output sums", "outputs", "output deltas"]


def test_a_duration_is_no_result():
    assert judge("one-update", golden("one-update") + "Finished in 0.0312 s")
    assert not judge("one-update", golden("one-update") + "Finished in 0.0312")
