"""Scheme and Lisp text to data: a list is a list, a vector a tuple, and 'x is [quote, x]."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from neuralobj import limits
from neuralobj.errors import InputError, shorten
from neuralobj.scheme import String, Symbol
from neuralobj.scheme.numbers import Number

Token = tuple[int, str]  # its line, and its text

QUOTES = "'`\u2018\u2019"  # word processors curl them
CLOSERS = {"(": ")", "[": "]", "#(": ")", "#[": "]"}
DEFINERS = ("define", "defparameter", "defvar", "defconstant", "setq", "setf")
CONSTANTS = {"#t": True, "#true": True, "#f": False, "#false": False}
SPECIALS = {"+inf.0": math.inf, "-inf.0": -math.inf, "+nan.0": math.nan}

TOKEN = re.compile(
    rf"""(?P<comment> ;.* | \#(?i:lang)\b.* | \#!.* )
       | \n | \#[|;(\[] | [()\[\]{QUOTES}]
       | \#\\[()\[\];"'`]  # a character, which opens and closes nothing
       | "[^"\\]*(?:\\[\s\S][^"\\]*)*"?
       | [^\s()\[\];"{QUOTES}\x1a\u200b\ufeff]+""",
    re.VERBOSE,
)
BLOCK_MARK = re.compile(r"#\||\|#")
NUMBER = re.compile(r"[-+]?(?:(\d+)(/\d+)?|(?:\d+(?:\.\d*)?|\.\d+)(?:[edfsl][-+]?\d+)?)", re.ASCII)
EXPONENT_MARKS = str.maketrans("dfsl", "eeee")


def tokenize(text: str) -> Iterator[Token]:
    """Brackets, quotes and atoms, without the comments."""
    position, line = 0, 1
    while found := TOKEN.search(text, position):
        token, position = found[0], found.end()
        if token == "\n":
            line += 1
        elif token == "#|":
            position = _end_of_block(text, position, line)
            line += text.count("\n", found.start(), position)
        elif not found.lastgroup:
            yield line, token
            line += token.count("\n")  # in a string


def _end_of_block(text: str, position: int, line: int) -> int:
    """Where a #| comment |# ends. They nest."""
    depth = 1
    for mark in BLOCK_MARK.finditer(text, position):
        depth += 1 if mark[0] == "#|" else -1
        if depth == 0:
            return mark.end()
    raise InputError(f"line {line}: this #| comment is never closed")


def parse_number(token: str) -> Number | None:
    """The number that a token spells, or None. Integers and ratios are exact."""
    text = token.lower().replace("\u2212", "-")
    found = NUMBER.fullmatch(text)
    if not found:
        return SPECIALS.get(text)
    if max(map(len, text.lstrip("+-").split("/"))) > limits.DIGITS:
        raise InputError(f"{shorten(token)} has more than the limit of {limits.DIGITS} digits")
    if found[2]:
        if int(found[2][1:]) == 0:
            raise InputError(f"{shorten(token)} divides by zero")
        ratio = Fraction(text)
        return ratio.numerator if ratio.denominator == 1 else ratio
    if found[1]:
        return int(text)
    number = float(text.translate(EXPONENT_MARKS))
    if math.isinf(number):
        raise InputError(f"{shorten(token)} is larger than the largest double")
    return number


def _atom(token: str) -> Any:
    """A number, a boolean, a string or a symbol."""
    if token[0] == '"':
        if len(token) < 2 or token[-1] != '"':
            raise InputError(f"the string {shorten(token.splitlines()[0])} is never closed")
        return String(token[1:-1])
    number = parse_number(token)
    return CONSTANTS.get(token.lower(), Symbol(token)) if number is None else number


def _forms(tokens: Iterator[Token], opener: Token | None, depth: int) -> Iterator[tuple[int, Any]]:
    """Each form and its line, up to the bracket that closes `opener`."""
    if opener and depth > limits.NESTING:
        raise InputError(f"line {opener[0]}: nested deeper than the limit of {limits.NESTING}")
    closer = CLOSERS.get(opener[1]) if opener else None
    for line, token in tokens:
        if token == closer:
            return
        if token in CLOSERS:
            items = [form for _, form in _forms(tokens, (line, token), depth + 1)]
            yield line, tuple(items) if token[0] == "#" else items
        elif token in QUOTES or token == "#;":
            _, datum = next(_forms(tokens, (line, token), depth + 1))
            if token != "#;":  # which comments out one form
                yield line, [Symbol("quote"), datum]
        elif token in (")", "]"):
            match = f"does not close the {opener[1]} on line {opener[0]}" if opener else "is extra"
            raise InputError(f"line {line}: this {token} {match}")
        else:
            try:
                atom = _atom(token)
            except InputError as error:
                raise InputError(f"line {line}: {error}") from None
            yield line, atom
    if opener:
        cause = "is never closed" if closer else "has nothing after it"
        raise InputError(f"line {opener[0]}: this {opener[1]} {cause}")


def read(text: str) -> list[tuple[int, Any]]:
    """The forms at the top level, each with the line it starts on."""
    return list(_forms(tokenize(text), None, 0))


def head(form: Any) -> str:
    """The symbol that a list starts with, in lower case, or an empty string."""
    starts_so = isinstance(form, list) and form and isinstance(form[0], Symbol)
    return str(form[0]).lower() if starts_so else ""


def is_quoted(form: Any) -> bool:
    return head(form) == "quote" and len(form) == 2


def _is_data_set(datum: Any) -> bool:
    is_list = isinstance(datum, list | tuple) and len(datum) > 0
    return is_list and isinstance(datum[0], list | tuple)


def read_datum(text: str, variable: str | None = None) -> Any:
    """Data as it gets pasted: bare, quoted, or in a definition that holds quoted data."""
    forms = [form for _, form in read(text)]
    defined = [f for f in forms if head(f) in DEFINERS and len(f) > 2 and is_quoted(f[2])]
    defined = [f for f in defined if _is_data_set(f[2][1])] or defined
    names = shorten(", ".join(str(form[1]) for form in defined), 300)
    if variable is not None:
        wanted = str(variable).lower()
        defined = [f for f in defined if str(f[1]).lower() in (wanted, f"*{wanted}*")][-1:]
        if not defined:
            raise InputError(f"there is no data set {variable}; the text defines {names or 'none'}")
    if len(defined) > 1:
        raise InputError(
            f"the text defines several data sets ({names}); keep one, or in a file name one"
            " with --variable"
        )
    if defined:
        return defined[0][2][1]
    if len(forms) == 1:
        return forms[0][1] if is_quoted(forms[0]) else forms[0]
    return forms
