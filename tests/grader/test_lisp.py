"""The Lisp assignment in Lisp: each planted fault costs its own part, and no other."""

import shutil

import pytest
from support import ROOT

from neuralobj import grade

pytestmark = pytest.mark.skipif(not shutil.which("sbcl"), reason="needs sbcl")


def changed(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2]):
        assert old in text
        text = text.replace(old, new)
    return text


RIGHT = changed(
    (ROOT / "docs" / "hw4.lisp").read_text()
    + "(net-build (convert-data '(((0.1) (0.1)) ((0.1) (0.9)))) 3 1.0 5 100000000 100000000)",
    *("(shuffle data) (dolist (datum data)", "(dolist (datum (shuffle data))"),
    *("for start = 0", "for start = 0 then end"),
)
SHUFFLED = "(dolist (datum (shuffle data))"
SIGMOID = "(/ 1 (+ 1 (exp (- u))))"
FOLDS = "(append (subseq data 0 start) (subseq data end))"
REPORT = '(format t "~%worst ~A, mean ~A" (reduce #\'max errors) (mean errors))'
HALVES = "(subseq data 0 half) (subseq data half)"


def lost(result):
    return {part.name: part for part in result.parts if not part}


@pytest.mark.parametrize(
    "changes",
    [
        (),
        (
            HALVES,
            "(subseq data 0 (ceiling (length data) 2)) (subseq data (ceiling (length data) 2))",
        ),
        (";;; A solution", "(setf *read-default-float-format* 'double-float) ;"),
        (
            ";;; A solution",
            "(defpackage :hw (:use :cl)) (in-package :hw) (ccl::save) (quit) (abort) ;",
        ),
        (";;; A solution", '(defun sigmoid (u) "To do") (read) (print "caf\u00e9") ) ;'),
        ("worst ~A, mean ~A", "worst...~A mean...~A"),
        (SIGMOID, f"(progn (print u) {SIGMOID})"),
        ("(* 0.5 (dot misses misses))", "(print (* 0.5 (dot misses misses)))"),
        ("(mod iteration modulo)", "(mod (1- iteration) modulo)"),
        (";;; A solution", "(declaim (optimize (speed 3) (safety 1) (debug 0))) ;"),
        (SIGMOID, f"(declare (type single-float u)) {SIGMOID}"),
        ("(format t", "(format *out*", ";;; A solution", "(defvar *out* *standard-output*) ;"),
        ("(format t", "(format *error-output*"),
        (";;; A solution", '(setf *standard-output* (open "log" :direction :output)) ;'),
        (";;; A solution", "#| (defun sigmoid\n(defun |# ) (setf *read-base* 10) #+ccl 1 ;"),
        ("1.0e-9", "(progn (sleep 1.2) 1.0e-9)"),
        ("worst ~A, mean ~A", "max-iterations~%~,2F ~,2F"),
        ("worst ~A, mean ~A", "Mean squared error, worst then average: ~,2E ~,2E"),
    ],
    ids=[
        "as it is",
        "other half",
        "doubles",
        "odd forms",
        "stub first",
        "dots",
        "prints",
        "prints errors",
        "checks from 0",
        "optimized",
        "typed",
        "kept stream",
        "error stream",
        "redirected",
        "comments",
        "slow constant",
        "two decimals",
        "many labels",
    ],
)
def test_what_the_assignment_allows(write, changes):
    result = grade(write(changed(RIGHT, *changes), "hw.lisp"))
    assert (result.score, result.max_score) == (7, 7), result


@pytest.mark.parametrize(
    ("part", "status", "old", "new", "said"),
    [
        ("sigmoid", "fail", "(exp (- u))", "(exp u)", "For 1.0 it should give 0.731059"),
        ("sigmoid", "missing", SIGMOID, '"The sigmoid of u"', "no body"),
        ("sigmoid", "crashed", "(exp (- u))", "(exp (- x))", "The variable X is unbound"),
        ("net-error", "fail", "(* 0.5 (dot misses misses))", "(dot misses misses)", "1/2"),
        ("net-error", "fail", "(* 0.5 (dot misses misses))", "(list (list 0.5))", "1 by 1 matrix"),
        ("forward-propagate", "fail", "(column (activate w", "(list (activate w", "column"),
        ("back-propagate", "fail", "(+ weight (*", "(- weight (*", "wrong sign"),
        ("back-propagate", "fail", "back-propagate (datum alpha", "back-propagate (alpha", "takes 3"),
        ("net-build", "fail", SHUFFLED, "(dolist (datum data)", "same order"),
        ("net-build", "fail", SHUFFLED, "(dolist (datum (shuffle (rest data)))", "never learns from row 1"),
        ("net-build", "fail", SHUFFLED, "(dolist (datum (subseq (shuffle data) 0 4))", "every row once"),
        ("net-build", "fail", SHUFFLED, "(dolist (datum (convert-data data))", "converted already"),
        ("net-build", "fail", "(setf net (apply", "(progn (apply", "does not go on"),
        ("net-build", "fail", "  net)\n", "  nil)\n", "list of V and W, and returns nothing"),
        ("net-build", "fail", "(* 2.0 bound)) bound", "2.0) 1", "spread from -0.25 to 0.25"),
        ("net-build", "fail", "from 1 to max", "from 0 to max", "does 14 iterations"),
        ("net-build", "fail", "(return)", "nil", "does not stop"),
        ("net-build", "fail", "(< (reduce #'max errors)", "(< (mean errors)", "stops though"),
        ("net-build", "fail", "(return)", "(return-from net-build)", "stops early, it returns nothing"),
        ("net-build", "fail", "worst ~A, mean ~A", "Mean error: ~A~%Worst error: ~A", "as the mean error"),
        ("net-build", "fail", "worst ~A, mean ~A", "avg max~%~A ~A", "as the mean error"),
        ("net-build", "fail", "worst ~A, mean ~A", "~A (average), ~A (largest)", "as the mean error"),
        ("net-build", "fail", "(* 2.0 bound)", "(* 2 bound)", "initial-bounds of 2"),
        ("net-build", "fail", REPORT, f"(unless print-all {REPORT})", "and print-all-errors"),
        ("net-build", "fail", "(mean errors))", "(reduce #'+ errors))", "print the mean error"),
        ("simple-generalization", "fail", HALVES, "(subseq data 0 half) (subseq data 0 half)", "trained on them"),
        ("net-build", "fail", "worst ~A, mean ~A", "alpha 0.1 ~*~*", "print the worst error"),
        ("simple-generalization", "fail", HALVES, "(subseq data half) (subseq data 0 half)", "first half"),
        ("net-build", "fail", REPORT, f"(when (= iteration modulo) {REPORT})", "prints it 1 time."),
        ("net-build", "fail", REPORT, f"(when (evenp iteration) {REPORT})", "prints it 2 times."),
        ("net-build", "fail", "(when print-all", "(when t", "even without print-all-errors"),
        ("net-build", "fail", "(when print-all", "(when nil", "each row's error"),
        ("simple-generalization", "fail", HALVES, "(subseq data 5 (+ 5 half)) (append (subseq data 0 5) (subseq data (+ 5 half)))", "rows 6-25, not on the first half"),
        ("simple-generalization", "fail", HALVES, "(cons (first data) (subseq data (1+ half))) (subseq data 1 (1+ half))", "rows 1, 22-40, not"),
        ("simple-generalization", "fail", "(mean (held", "(reduce #'+ (held", "average error"),
        ("back-propagate", "fail", "(list (adjust v alpha hdelta i) (adjust w alpha odelta h))", "(list w v)", "V and then W should be 1 by 2 and 1 by 1"),
        ("net-build", "fail", "datum alpha net", "datum 1.0 net", "Given 0.75 as alpha, it gives back-propagate 1."),
        ("net-build", "fail", "(random-matrix num-hidden-units", "(random-matrix 3", "are 3 by 4 and 2 by 12"),
        ("simple-generalization", "fail", "half)\n                           num-hidden-units", "half) 4", "Given 3 as num-hidden-units, it gives net-build 4."),
        ("k-fold-validation", "fail", FOLDS, f"(rest {FOLDS})", "neither learns nor is tested on row 11"),
        ("k-fold-validation", "fail", FOLDS, f"(append {FOLDS} {FOLDS})", "some rows twice"),
        ("k-fold-validation", "fail", FOLDS, "data", "trained on them"),
        ("k-fold-validation", "fail", "(+ (length data) fold) k", "(length data) k", "tested once"),
    ],
)  # fmt: skip
def test_a_fault_costs_its_own_part(write, part, status, old, new, said):
    text = changed(RIGHT, old, new)
    found = lost(grade(write(text, "hw.lisp"), timeout=60))
    assert {name: part.status for name, part in found.items()} == {part: status}
    assert said in found[part].reason


OWN_UPDATE = (
    *("(apply #'back-propagate datum", "(apply #'update datum"),
    *("(defun back-propagate (datum", "(defun update (datum"),
    *("(defun errors", "(defun back-propagate (d a v w) (update d a v w)) (defun errors"),
)


@pytest.mark.parametrize("style", [(), OWN_UPDATE], ids=["watched", "by results"])
@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ((), None),
        (("(dolist (datum (shuffle data))\n      (setf net (apply", "(defun learn () (dolist (datum (shuffle data)) (setf net (apply", "alpha net)))\n", "alpha net))))\n", "(return)))))", "(return)))) (learn))"), None),
        (("(return)", "(return-from net-build)"), "stops early, it returns nothing"),
        (("(return)", "nil"), "does not stop"),
        (("*a-good-minimum-error*) (return)", "1e-11) (return)"), "does not stop"),
        (("(< (reduce #'max errors)", "(< (mean errors)"), "stops though"),
        (("(loop for iteration", "(loop with worst = 0 for iteration", "(reduce #'max errors)", "(setf worst (reduce #'max errors :initial-value worst))"), "worst error falls"),
        (("(loop for iteration", "(loop with all = () for iteration", "(mean errors))", "(mean (setf all (append errors all))))"), "mean error falls"),
    ],
)  # fmt: skip
def test_each_way_out_and_each_check(write, style, changes, said):
    part = grade(write(changed(RIGHT, *style, *changes), "hw.lisp")).parts[4]
    assert said in part.reason if said else part, part


@pytest.mark.parametrize(
    ("ending", "said"),
    [("1", "modulo of 1"), ("iterations t", "print all"), ("iterations nil", "")],
)
def test_what_a_validator_asks_net_build_to_print(write, ending, said):
    text = changed(RIGHT, "bounds iterations iterations", f"bounds iterations {ending}")
    for part in grade(write(text, "hw.lisp")).parts[5:]:
        assert (bool(part), said in part.reason) == (not said, True), part


def test_a_form_that_does_not_finish_is_named(write):
    for form, said in (("(loop)", "no answer in 0.5 s"), ("(/ 1 0)", "DIVISION-BY-ZERO")):
        text = changed(RIGHT, "1.0e-9", form)
        (part,) = lost(grade(write(text, "hw.lisp"), timeout=0.5)).values()
        assert f"`(defparameter *a-good-minimum-error* {form})`" in part.reason
        assert said in part.reason


@pytest.mark.parametrize(
    "loading",
    [
        '(load "helper.lisp")',
        '(load "C:\\\\Users\\\\ann\\\\HELPER")',
        '(load (merge-pathnames "helper.lisp" *load-truename*))',
        '(eval-when (:execute) (load (compile-file "helper.lisp")) (load "hw.lisp"))',
    ],
)
def test_a_helper_as_windows_saves_it_in_a_folder_of_any_name(write, tmp_path, loading):
    (tmp_path / "hw[1] \u00e9").mkdir()
    text = changed(RIGHT, "worst ~A, mean", "worst ~A, ~\n  mean").replace("\n", "\r\n")
    write(text.encode("utf-16"), "hw[1] \u00e9/helper.lisp")
    assert grade(write(loading, "hw[1] \u00e9/hw.lisp"))


def test_making_up_for_an_earlier_slip_costs_nothing_more(write):
    text = changed(
        RIGHT,
        *("(list (adjust v alpha hdelta i) (adjust w alpha odelta h))", "(list (adjust w alpha odelta h) (adjust v alpha hdelta i))"),
        *("(apply #'back-propagate datum alpha net)", "(reverse (apply #'back-propagate datum alpha net))"),
    )  # fmt: skip
    assert list(lost(grade(write(text, "hw.lisp")))) == ["back-propagate"]


def test_changing_the_weights_in_place_hides_no_other_fault(write):
    text = changed(
        RIGHT,
        *("(adjust v alpha hdelta i) (adjust w alpha odelta h)", "(replace v (adjust v alpha hdelta i)) (replace w (adjust w alpha odelta h))"),
        *("(setf net (apply", "(progn (apply"),
    )  # fmt: skip
    assert grade(write(text, "hw.lisp"))
    text = changed(text, "to max-iterations", "to (* modulo (ceiling max-iterations modulo))")
    assert "does 15 iterations" in lost(grade(write(text, "hw.lisp")))["net-build"].reason


def test_mixing_the_rows_is_a_remark(write):
    text = changed(RIGHT, "(let ((half", "(let ((data (shuffle data)) (half")
    part = grade(write(text, "hw.lisp")).parts[5]
    assert (part.status, part.remarks) == ("pass", ["It mixes the rows before it halves them."])


def test_a_correct_stand_in_gives_only_floats_that_lisp_can_read(write):
    text = changed(
        RIGHT, SIGMOID, "0.5", "(sigmoid (dot row x))", "(+ (sigmoid -200.0) (sigmoid (dot row x)))"
    )
    assert grade(write(text.partition("(defun adjust")[0], "hw.lisp")).parts[2]


def test_overflow_is_a_remark(write):
    assert "overflows at -100" in grade(write(RIGHT, "hw.lisp")).parts[0].remarks[0]


def test_a_template_is_loaded_first_or_by_the_solution(write):
    helpers, marker, rest = RIGHT.partition("(defun sigmoid")
    template = write(helpers + '(defun sigmoid (u) "To do")', "template.lisp")
    assert grade(write(marker + rest, "hw.lisp"), with_file=template)
    assert grade(write('(load "template")' + marker + rest, "hw.lisp"))


def test_k_as_the_size_of_a_fold(write):
    text = changed(RIGHT, "fold below k", "fold below (floor (length data) k)")
    text = changed(text, "(floor (+ (length data) fold) k)", "k")
    assert "not their size" in lost(grade(write(text, "hw.lisp")))["k-fold-validation"].reason


def test_a_validator_may_take_the_weights_from_a_global(write):
    old = "(errors (convert-data test) (net-build (convert-data train) hidden alpha bounds iterations iterations))"
    new = "(net-build (convert-data train) hidden alpha bounds iterations iterations) (errors (convert-data test) net)"
    assert grade(write(changed(RIGHT, old, new), "hw.lisp"))
    leaking = changed(RIGHT, old, new, FOLDS, "data")
    assert list(lost(grade(write(leaking, "hw.lisp")))) == ["k-fold-validation"]


def test_a_hang_costs_its_own_part(write):
    text = changed(RIGHT, SIGMOID, "(loop)").partition("(defun activate")[0]
    hung, later, *_ = grade(write(text, "hw.lisp"), timeout=0.5).parts
    assert (hung.status, hung.reason, later.status) == (
        "timed-out",
        "It gave no answer in 0.5 s.",
        "pass",
    )


def test_an_open_bracket_costs_its_own_function(write):
    (part,) = lost(grade(write(changed(RIGHT, SIGMOID, "(" + SIGMOID), "hw.lisp"))).values()
    assert (part.name, part.status) == ("sigmoid", "missing")
    assert "`(defun sigmoid (u) ((/ 1" in part.reason
    assert "never closed" in part.reason


def test_an_undefined_helper_suggests_the_template(write):
    result = grade(write(changed(RIGHT, SIGMOID, "(logistic u)"), "hw.lisp"))
    assert "--with" in result.parts[0].reason
