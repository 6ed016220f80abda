import shutil

import pytest

from neuralobj import grade

pytestmark = pytest.mark.skipif(not shutil.which("racket"), reason="needs racket")

RIGHT = """
(define (create-neural-net n-in n-out)
  (define w (build-vector n-out (lambda (_) (make-vector n-in 1))))
  (define (output row x) (/ 1 (+ 1 (exp (- (range row x))))))
  (define (learn example)
    (for ([row w] [c (cadr example)])
      (define o (output row (car example)))
      (for ([x (car example)] [k n-in])
        (vector-set! row k (+ (vector-ref row k) (* 0.5 (- c o) o (- 1 o) x))))))
  (lambda (method data)
    (if (eq? method 'train) (for ([_ 1000]) (for-each learn data)))
    (if (eq? method 'test)
        (let ([total 0])
          (for ([example data])
            (define os (vector-map (lambda (row) (output row (car example))) w))
            (for ([o os] [c (cadr example)]) (set! total (+ total (square (- c o)))))
            (printf "~a gives ~a\\n" (car example) os))
          (printf "error: ~a\\n" (/ total (length data)))))))
(define (range a b) (for/sum ([x a] [y b]) (* x y)))  ; Racket has another
(define N (create-neural-net 2 1))
(N 'test '((#(1 1) #(1))))
(exit)
"""


MIT = """(declare (usual-integrations))
(define-record-type unit (make-unit row age) unit? (age unit-age) (row unit-row set-unit-row!))
(define (create-neural-net n-in n-out)
  (define (new-unit j) (make-unit (list-tabulate n-in (lambda (k) (- (random 1.) .5))) 0))
  (define units (map new-unit (iota n-out)))
  (define (output unit x)
    (/ (1+ (exp (fold-left - 0 (map * (unit-row unit) (vector->list x)))))))
  (define (learn example)
    (for-each (lambda (unit c)
                (let ((o (output unit (car example))))
                  (set-unit-row! unit (map (lambda (w x) (- w (* .3 (- c o) o (-1+ o) x)))
                                           (unit-row unit) (vector->list (car example))))))
              units (vector->list (cadr example))))
  (define (test example)
    (let ((os (map (lambda (unit) (output unit (car example))) units)))
      (write-line os)
      (reduce + 0 (map square (map - os (vector->list (cadr example)))))))
  (named-lambda (net method #!optional data)
    (case method
      ((train) (do ((n 400 (dec n))) ((= n 0) unspecific) (for-each learn data)))
      ((test) (format #t "error ~a~%" (/ (apply + (map test data)) (length data)))))))
"""


RACKET = "#lang racket\n" + RIGHT  # which is not tried again with letter case ignored
DIALECTS = {
    "racket": RACKET.replace("1000", "(count-of (many 1000))")
    + "(provide N) (module+ main (error 1)) (struct many (n)) (define count-of many-n)",
    "sicp": "#lang sicp\n" + RIGHT.replace("(- 1 o)", "(- (dec o))"),
    "upper case": RIGHT.upper().replace("\\N", "\\n"),
    "mixed case": RIGHT.replace("'train", "'TRAIN"),
    "case matters": RIGHT.replace("(- 1 o)", "(let ([O 1]) (- O o))"),
    "kept port": "(define port (current-output-port))" + RIGHT.replace("(printf", "(fprintf port"),
    "other ports": RIGHT.replace('(printf "error', '(eprintf "error')
    + '(current-output-port (open-output-file "log"))',
    "mit": MIT,
}


@pytest.mark.parametrize("name", DIALECTS)
def test_a_right_solution(write, name):
    result = grade(write(DIALECTS[name], "hw.scm"))
    assert result.score == 3, result


@pytest.mark.parametrize("loading", ['(load "Net")', '(require racket/math "net.rkt")'])
def test_a_helper(write, loading):
    write(RIGHT, "net.rkt")
    assert grade(write(loading, "hw.scm"))


def test_a_form_that_runs_away_is_named_if_a_part_fails(write):
    text = RACKET.replace("* 0.5", "* rate") + "(define rate (let forever () (forever)))"
    part = grade(write(text, "hw.scm"), timeout=0.5).parts[0]
    assert "`(define rate (let forever () (forever)))` was cut short" in part.reason


def test_a_mistake_that_both_examples_would_hide(write):
    result = grade(write(RACKET.replace("(- 1 o) x)", "(- 1 o) (round x))"), "hw.scm"))
    assert [part.status for part in result.parts] == ["pass", "pass", "fail"]


def test_weights_that_all_nets_share(write):
    result = grade(write(RACKET.replace("(define w (", "(set! w (") + "(define w #f)", "hw.rkt"))
    assert [part.status for part in result.parts] == ["pass", "pass", "fail"]
    assert "Are weights global?" in result.parts[2].reason


def test_a_known_mistake_is_named(write):
    result = grade(write(RACKET.replace("* 0.5", "* 0.25"), "hw.scm"), strict=True)
    assert {part.causes[0].ids[0] for part in result.parts} == {"learning-rate"}


def test_a_crash_and_an_open_bracket(write):
    crashed = grade(write(RACKET.replace("(cadr example)])\n", "(caddr example)])\n"), "hw.scm"))
    assert (crashed.parts[0].status, "caddr" in crashed.parts[0].reason) == ("crashed", True)
    unread = grade(write("#lang racket\n(" + RIGHT, "hw.scm")).parts[0]
    assert (unread.status, "expected a `)`" in unread.reason) == ("missing", True)


def test_one_row_for_all_outputs_is_named(write):
    shared = "(make-vector n-out (make-vector n-in 1))"
    text = RACKET.replace("(build-vector n-out (lambda (_) (make-vector n-in 1)))", shared)
    first, *others = grade(write(text, "hw.scm")).parts
    assert first
    assert [part.causes[0].ids for part in others] == [["shared-rows"]] * 2
