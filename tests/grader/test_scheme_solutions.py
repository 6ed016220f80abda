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


@pytest.mark.parametrize("start", ["", "#lang racket\n(let forever () (forever))"])
def test_a_right_solution(write, start):
    assert grade(write(start + RIGHT, "hw.rkt")).score == 3


def test_a_mistake_that_both_examples_would_hide(write):
    result = grade(write(RIGHT.replace("(- 1 o) x)", "(- 1 o) (round x))"), "hw.scm"))
    assert [part.status for part in result.parts] == ["pass", "pass", "fail"]


def test_a_known_mistake_is_named(write):
    result = grade(write(RIGHT.replace("* 0.5", "* 0.25"), "hw.scm"))
    assert {part.causes[0].ids[0] for part in result.parts} == {"learning-rate"}


def test_a_crash_and_an_open_bracket(write):
    crashed = grade(write(RIGHT.replace("(cadr example)])\n", "(caddr example)])\n"), "hw.scm"))
    assert (crashed.parts[0].status, "caddr" in crashed.parts[0].reason) == ("crashed", True)
    unread = grade(write("(" + RIGHT, "hw.scm")).parts[0]
    assert (unread.status, "expected a `)`" in unread.reason) == ("missing", True)


def test_one_row_for_all_outputs_is_named(write):
    shared = "(make-vector n-out (make-vector n-in 1))"
    text = RIGHT.replace("(build-vector n-out (lambda (_) (make-vector n-in 1)))", shared)
    first, *others = grade(write(text, "hw.scm")).parts
    assert first
    assert [part.causes[0].ids for part in others] == [["shared-rows"]] * 2
