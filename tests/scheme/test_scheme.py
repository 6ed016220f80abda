import math
from fractions import Fraction

import pytest

from neuralobj import InputError
from neuralobj.scheme.numbers import exp, to_scheme
from neuralobj.scheme.printer import format_form, format_number
from neuralobj.scheme.reader import read, read_datum


# The texts are Racket's.
@pytest.mark.parametrize(
    ("number", "text"),
    [
        (0, "0"),
        (-12, "-12"),
        (Fraction(-2, 8), "-1/4"),
        (Fraction(4, 2), "2"),
        (0.0, "0.0"),
        (-0.0, "-0.0"),
        (1e-4, "0.0001"),
        (9.9e-5, "9.9e-5"),
        (1e-5, "1e-5"),
        (-1.5e-7, "-1.5e-7"),
        (1e13, "10000000000000.0"),
        (9.9e13, "99000000000000.0"),
        (1e14, "1e+14"),
        (1.23456789012e14, "123456789012000.0"),
        (1.2345678901e14, "1.2345678901e+14"),
        (123456789012345.6, "123456789012345.6"),
        (-1.2345678901234e15, "-1234567890123400.0"),
        (1.23456789012e15, "1.23456789012e+15"),
        (1.2345678901234568e19, "12345678901234567000.0"),
        (1.2345678901234568e20, "1.2345678901234568e+20"),
        (1e21, "1e+21"),
        (644032739753519.25, "644032739753519.3"),
        (math.inf, "+inf.0"),
        (-math.inf, "-inf.0"),
        (math.nan, "+nan.0"),
    ],
)
def test_numbers_print(number, text):
    assert format_number(number) == text


@pytest.mark.parametrize(
    ("result", "text"),
    [
        (to_scheme(0) * math.inf, "0"),
        (2.5 * to_scheme(0), "0"),
        (to_scheme(2) * 0.0, "0.0"),
        (to_scheme(Fraction(1, 3)) + to_scheme(Fraction(2, 3)), "1"),
        (1 - to_scheme(Fraction(1, 3)), "2/3"),
        (to_scheme(1) / 3, "1/3"),
        (to_scheme(10**200) * to_scheme(-(10**200)) + 1.0, "-inf.0"),
        (exp(to_scheme(0)), "1"),
        (exp(0.0), "1.0"),
        (exp(to_scheme(1000)), "+inf.0"),
    ],
)
def test_exactness(result, text):
    assert format_number(result) == text


@pytest.mark.parametrize(
    ("text", "again"),
    [
        ("(1 -2/4 +.5 1. 1E3 1.5d-2 \u22123)", "(1 -1/2 0.5 1.0 1000.0 0.015 -3)"),
        ("[a #(1 [2]) #T #false]", "(a #(1 (2)) #t #f)"),
        ("(quote (x 'y))", "'(x 'y)"),
        ("\u2019(1)", "'(1)"),
        ('("a \\\\ ;b" 1+ - .)', '("a \\ ;b" 1+ - .)'),
        ("#lang racket\n; note\n#| a #| b |# ) |# #;(1 2) (3 #;4 5)", "(3 5)"),
    ],
)
def test_reading(text, again):
    assert [format_form(form) for _, form in read(text)] == [again]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n(1 (2)", r"line 2: this \( is never closed"),
        ("(1\n]", r"line 2: this \] does not close the \( on line 1"),
        ("#|\n\n|# 1)", r"line 3: this \) is extra"),
        ("#| 1", r"line 1: this #\| comment is never closed"),
        ('"abc', "never closed"),
        ("'", "nothing after it"),
        ("1/0", "divides by zero"),
        ("1e999999999", "largest double"),
        pytest.param("9" * 10**6 + "/" + "7" * 10**6, "limit of 400 digits", id="long ratio"),
        pytest.param("(" * 10**6, "limit of 50", id="deep brackets"),
        pytest.param("'" * 10**6, "limit of 50", id="deep quotes"),
    ],
)
def test_unreadable_text(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_two_data_sets_are_ambiguous():
    with pytest.raises(InputError, match=r"\*nand\*, \*xor\*"):
        read_datum("(defparameter *nand* '(1)) (defparameter *xor* '(2))")
