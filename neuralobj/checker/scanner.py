"""Finds the numbers in another program's output, each with the words that stand before it."""

import re
from fractions import Fraction
from typing import NamedTuple

from neuralobj import limits
from neuralobj.errors import InputError
from neuralobj.scheme.numbers import inexact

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
_NUMBER = re.compile(
    r"""(?<![\w.]) (?<!\w[-/]) (?P<sign>[-+]?)
        (?: (?P<special> inf(?:inity)? | nan ) (?:\.0)?
          | (?P<above>\d+) / (?P<below>0*[1-9]\d*)
          | (?=\.?\d) (?P<whole>\d*) (?:\.(?P<decimals>\d*))? (?:[edfsl](?P<exponent>[-+]?\d{1,4}))?
            [fd]? )
        (?! \w | [./]\d | [ ]?% )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Whole numbers that only count: Example 1, #1, o[1], "1:", "1 =", "1)", "1.", 1 epochs, 1/4.
_ITEM = r"(?:example|ex|sample|pattern|row|case|test|update|step|unit|neuron|node|layer)e?s?"
_NUMBERED = re.compile(rf"(?:\b(?:{_ITEM}|{EPOCH})\W{{1,4}}|#\s*|[\w\]]\[)$", re.IGNORECASE)
_COUNTING = re.compile(rf" ?[:=]| (?:training )?(?:{EPOCH}|examples?|samples?)\b", re.IGNORECASE)
_NUMBERING = re.compile(r"\d+[.)]\s+\S")
_AFTER_R_INDEX = re.compile(r"\] +[-\d]")  # R starts each line with [1]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\dA-Za-z_]+")  # camelCase is two
_TYPE_NAMES = {"np", "array", "float", "double", "tensor", "vector", "list", "dtype"}


class Number(NamedTuple):
    text: str
    value: float
    decimals: int | None  # None for a ratio or a special, which has no last digit
    digits: int  # significant ones
    is_whole: bool
    line: int
    words: tuple[str, ...]  # since the number before it on its line, in lower case
    span: tuple[int, int]  # in its line


class Line(NamedTuple):
    text: str  # without a prompt, or what was typed at one
    words: tuple[str, ...]
    numbers: list[Number]
    counter: str  # the first number on it that only counts; those are not among `numbers`


def scan(text: str, may_be_negative: bool = False) -> tuple[list[Line], bool]:
    """The lines, and whether there were REPL prompts among them."""
    text = _COLOUR_OR_CLOCK.sub("", text).replace("\u2212", "-").replace("\xa0", " ")
    text = re.sub(r"\.\.+", " ", text)  # dots that lead up to a number
    if re.search(r"\d,\d", text) and not re.search(r"(?<![\w.])\d?\.\d+(?![\d.])", text):
        text = re.sub(r"(?<![\d,])(\d+),(?=\d)", r"\1.", text)  # decimal commas
    text = _JOINT.sub(lambda joint: " -" if may_be_negative and joint[0] == "-" else " ", text)
    texts, has_prompts = _without_commands(text.split("\n"))
    kept = ("" if _PROGRESS_BAR.search(line) else line for line in texts)
    return [_line(line, n) for n, line in enumerate(kept, 1)], has_prompts


def words_in(text: str) -> tuple[str, ...]:
    words = map(str.lower, _WORD.findall(text))
    return tuple(word for word in words if word not in _TYPE_NAMES)


def _without_commands(lines: list[str]) -> tuple[list[str], bool]:
    """The lines without REPL prompts, and with what was typed at them blanked."""
    kept, open_brackets, has_prompts = [], 0, False
    for line in lines:
        prompt = _PROMPT.match(line, 0, LONGEST_PROMPT)
        rest = line[prompt.end() :] if prompt else line
        is_command = _SCHEME_COMMAND.match(rest) or (prompt and _COMMAND.match(rest))
        typed = bool(is_command) or open_brackets > 0
        if typed:
            open_brackets += sum(map(rest.count, "([")) - sum(map(rest.count, ")]"))
            open_brackets = max(0, open_brackets)
        has_prompts = has_prompts or bool(prompt) or typed
        kept.append("" if typed else rest)
    return kept, has_prompts


def _line(text: str, line: int) -> Line:
    numbers: list[Number] = []
    words: tuple[str, ...] = ()
    all_words: list[str] = []
    end, counter = 0, ""
    for match in _NUMBER.finditer(text):
        if len(match[0]) > 2 * limits.DIGITS + 2:
            raise InputError(f"line {line}: a number is past the limit of {limits.DIGITS} digits")
        before, end = text[max(end, match.start() - LONGEST_LABEL) : match.start()], match.end()
        new_words = words_in(before)
        words = (*words[-LONGEST_LABEL:], *new_words)
        all_words += new_words
        is_r_index = before.strip() == "[" and _AFTER_R_INDEX.match(text, end)
        is_total = counter and before.strip() == "of"  # as in "example 1 of 4"
        is_counting = (
            is_r_index or is_total or _NUMBERED.search(before) or _COUNTING.match(text, end)
        )
        is_first = not (numbers or counter or before.strip())
        if (is_first and _NUMBERING.match(text, match.start())) or (
            is_counting and match[0].lstrip("+-").replace("/", "").isdigit()
        ):
            counter = counter or match[0]
            continue
        value, decimals, digits = _measure(match)
        is_whole = match[0].strip("+-").removesuffix(".").isdigit()
        numbers.append(
            Number(match[0], value, decimals, digits, is_whole, line, words, match.span())
        )
        words = ()
    return Line(text, (*all_words, *words_in(text[end:])), numbers, counter)


def number_from(word: str, value: float, line: int) -> Number:
    """For a word that is known to be a number, with this value."""
    match = _NUMBER.fullmatch(word.replace(",", "."))
    _, decimals, digits = _measure(match) if match else (value, None, 0)
    return Number(word, value, decimals, digits, word.lstrip("+-").isdigit(), line, (), (0, 0))


def _measure(match: re.Match[str]) -> tuple[float, int | None, int]:
    """The value, the decimals and the significant digits."""
    sign, special, above, below, whole, decimals, exponent = match.groups("")
    if special:
        return float(sign + special), None, 0
    if below:
        return inexact(Fraction(int(sign + above), int(below))), None, 0
    value = float(f"{sign}{whole}.{decimals}e{exponent or 0}")
    return value, len(decimals) - int(exponent or 0), len((whole + decimals).lstrip("0"))
