"""Finds the numbers in another program's output, each with the words that stand before it."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from neuralobj import limits
from neuralobj.checker.numbers import NUMBER, Number
from neuralobj.errors import InputError

LONGEST_LABEL = 80  # characters before a number that are looked at
LONGEST_PROMPT = 500
EPOCH = r"(?:epoch|iteration|iter|cycle|pass|round)e?s?"  # what programs call one

_COLOUR_OR_CLOCK = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?")
_PROGRESS_BAR = re.compile(r"\d% ?\||\dit/s")
_PROMPT = re.compile(
    r"\s*(?:(?:>>>|[>$]|\*(?= )|(?:In|Out) ?\[\d+\]:|\d+ \]=>|\[\d+\]>"
    r"|[A-Za-z][\w@().:/~\\-]{0,60}(?: \d+ )?[>$](?= |$))\s*)+"
)
_SCHEME_COMMAND = re.compile(r"\s*\((?:define |\w+ '\w)")
# A call, a definition, or an assignment of anything but results. `output = 0.5` is none of these.
_COMMAND = re.compile(
    r"\([A-Za-z]|\./|(?:import|from|const|let|var|val|function) "
    r"|(?!np\.|array|tensor|Vector|List)[A-Za-z_][\w.]*"
    r"(?:\(.*\);?\s*$|\([^)]*$| ?= ?[A-Za-z_][\w.]*\()"
)
# What joins a result to the word or number before it: error-0.47, 0.5/0.3, error0.47, out-1/2.
_JOINT = re.compile(
    r"""(?<=[^\W_]) [-/_]+ (?=\d*\.\d)
      | (?<=[a-z]{2}) -+ (?=\d+/\d)
      | (?<=[a-z]) (?=0\.\d | \d\.\d{3} | 1/2\b)""",
    re.VERBOSE | re.IGNORECASE,
)
# Whole numbers that only count: Example 1, #1, o[1], "1:", "1 =", "1)", "1.", 1 epochs, 1/4.
_ITEM = r"(?:example|ex|sample|pattern|row|case|test|update|step|unit|neuron|node|layer)e?s?"
_NUMBERED = re.compile(rf"(?:\b(?:{_ITEM}|{EPOCH})\W{{1,4}}|#\s*|[\w\]]\[)$", re.IGNORECASE)
_COUNTING = re.compile(rf" ?[:=]| (?:training )?(?:{EPOCH}|examples?|samples?)\b", re.IGNORECASE)
_NUMBERING = re.compile(r"\d+[.)]\s+\S")
_AFTER_R_INDEX = re.compile(r"\] +[-\d]")  # R starts each line with [1]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+")  # camelCase is two
_TYPE_NAMES = {"np", "array", "float", "double", "tensor", "vector", "list", "dtype"}


class Line(NamedTuple):
    text: str  # without a prompt, or what was typed at one
    words: tuple[str, ...]
    numbers: list[Number]
    counter: str  # the first number on it that only counts; those are not among `numbers`


def scan(text: str, may_be_negative: bool = False) -> list[Line]:
    text = _COLOUR_OR_CLOCK.sub("", text).replace("\u2212", "-").replace("\xa0", " ")
    text = re.sub(r"\.\.+", " ", text)  # dots that lead up to a number
    if re.search(r"\d,\d", text) and not re.search(r"(?<![\w.])\d?\.\d+(?![\d.])", text):
        text = re.sub(r"(?<![\d,])(\d+),(?=\d)", r"\1.", text)  # decimal commas
    text = _JOINT.sub(lambda joint: " -" if may_be_negative and joint[0] == "-" else " ", text)
    return [_line(printed, n) for n, printed in enumerate(_printed_lines(text), 1)]


def has_prompts(text: str) -> bool:
    return any(_PROMPT.match(line, 0, LONGEST_PROMPT) for line in text.split("\n"))


def _printed_lines(text: str) -> Iterator[str]:
    """Without REPL prompts. What was typed at them is blanked, and so is a progress bar."""
    open_brackets = 0
    for line in text.split("\n"):
        prompt = _PROMPT.match(line, 0, LONGEST_PROMPT)
        rest = line[prompt.end() :] if prompt else line
        is_typed = open_brackets or _SCHEME_COMMAND.match(rest) or (prompt and _COMMAND.match(rest))
        if is_typed:
            opened, closed = sum(map(rest.count, "([")), sum(map(rest.count, ")]"))
            open_brackets = max(0, open_brackets + opened - closed)
        yield "" if is_typed or _PROGRESS_BAR.search(rest) else rest


def _line(text: str, line: int) -> Line:
    numbers: list[Number] = []
    start, end, counter = 0, 0, ""  # the ends of the last number, and of it or any counter since
    for match in NUMBER.finditer(text):
        if len(match[0]) > 2 * limits.DIGITS + 2:
            raise InputError(f"line {line}: a number is past the limit of {limits.DIGITS} digits")
        before, end = text[max(end, match.start() - LONGEST_LABEL) : match.start()], match.end()
        is_r_index = before.strip() == "[" and _AFTER_R_INDEX.match(text, end)
        is_total = counter and before.strip() == "of"  # as in "example 1 of 4"
        counts = is_r_index or is_total or _NUMBERED.search(before) or _COUNTING.match(text, end)
        is_numbering = not (numbers or counter or before.strip()) and _NUMBERING.match(text.strip())
        if is_numbering or (counts and match[0].lstrip("+-").replace("/", "").isdigit()):
            counter = counter or match[0]
            continue
        numbers.append(number := Number(match[0], line))
        number.before = text[start : match.start()]
        number.words, start = _words_in(number.before), end
    words = (*chain(*(number.words for number in numbers)), *_words_in(text[start:]))
    return Line(text, words, numbers, counter)


def _words_in(text: str) -> tuple[str, ...]:
    return tuple(word for word in map(str.lower, _WORD.findall(text)) if word not in _TYPE_NAMES)
