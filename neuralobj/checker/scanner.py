"""Finds the numbers in another program's output, and passes over those that are only labels."""

import re
from fractions import Fraction
from typing import NamedTuple

from neuralobj import limits
from neuralobj.errors import InputError
from neuralobj.scheme.numbers import inexact

_COLOUR_OR_CLOCK = re.compile(r"\x1b\[[\d;]{0,40}[A-Za-z]|\b\d\d?:\d\d:\d\d(?:[.,]\d+)?")
_PROGRESS_BAR = re.compile(r"\d% ?\||\dit/s")
_PROMPT = re.compile(
    r"\s*(?:(?:>>>|[>$]|\*(?= )|(?:In|Out) ?\[\d+\]:|\d+ \]=>|\[\d+\]>"
    r"|[A-Za-z][\w@().:/~\\-]{0,60}(?: \d+ )?[>$](?= |$))\s*)+"
)
_SCHEME_COMMAND = re.compile(r"\s*\((?:define |\w+ '\w)")
_COMMAND = re.compile(
    r"\([A-Za-z]|(?!(?:np\.|array|tensor|Vector|List))[A-Za-z_][\w.]* ?[(=]|\./"
    r"|(?:import|from|const|let|var|val|function) "
)
_NUMBER = re.compile(
    r"""(?<![\w.]) (?<!\w[-/]) (?P<sign>[-+]?)
        (?: (?P<special> inf(?:inity)? | nan ) (?:\.0)?
          | (?P<above>\d+) / (?P<below>0*[1-9]\d*)
          | (?=\.?\d) (?P<whole>\d*) (?:\.(?P<decimals>\d*))? (?:[edfsl](?P<exponent>[-+]?\d{1,4}))?
            [fd]? )
        (?! \w | [./]\d | % )""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_EPOCHS = r"(?:epoch|iteration|cycle|pass|round)e?s?"
_STATED_EPOCHS = re.compile(
    rf"(?<![\d.])(\d{{1,9}}) (?:training )?{_EPOCHS}|{_EPOCHS}\W{{1,3}}(\d{{1,9}})(?![\d.])", re.I
)
_PROGRESS = re.compile(rf"\W*{_EPOCHS}\W{{1,3}}\d", re.I)
_NUMBERED = re.compile(
    rf"(?:\b(?:example|sample|pattern|row|case|test|update|step|{_EPOCHS})\W{{1,2}}|#|[\w\]]\[)$",
    re.I,
)
_COUNTED = re.compile(rf" ?:| (?:training )?(?:{_EPOCHS}|examples|samples)\b", re.I)
_SETTING = re.compile(r"\b(?:rate|alpha|eta|lr|seed|time|elapsed|took|version)[ :=]{1,3}$", re.I)
_TIME = re.compile(r" (?:[mn]?s|secs?|seconds)\b")
_RESULT_WORD = re.compile(r"out|pred|err|sse|mse|loss", re.I)
_WORD = re.compile(r"[^\W\d]{3}")


class Found(NamedTuple):
    text: str
    value: float
    decimals: int | None  # None for a ratio or a special, which has no last digit
    digits: int  # significant ones
    line: int
    is_whole: bool
    before: str  # the text between the number before it and this one
    in_remark: bool  # among words that speak of weights, or of neither outputs nor errors


class Scan(NamedTuple):
    numbers: list[Found]
    epochs: list[int]  # the counts that the text states
    has_prompts: bool


def scan(text: str) -> Scan:
    text = _COLOUR_OR_CLOCK.sub("", text).replace("\u2212", "-").replace("\xa0", " ")
    if re.search(r"\d,\d", text) and not re.search(r"(?<![\w.])\d?\.\d+(?![\d.])", text):
        text = re.sub(r"(?<![\d,])(\d+),(?=\d)", r"\1.", text)  # decimal commas
    lines, has_prompts = _without_commands(text.split("\n"))
    epochs = [int(a or b) for line in lines for a, b in _STATED_EPOCHS.findall(line)]
    if sum(bool(_PROGRESS.match(line)) for line in lines) > 2:  # a log of the training
        lines = ["" if _PROGRESS.match(line) else line for line in lines]
    numbers, in_remark, about_weights = [], False, False
    for n, line in enumerate(lines, 1):
        if _WORD.search(line):
            in_remark, about_weights = not _RESULT_WORD.search(line), "weight" in line.lower()
        else:
            in_remark = about_weights  # a listing goes on below its heading
        if not _PROGRESS_BAR.search(line):
            numbers += _numbers(line, n, in_remark or about_weights)
    return Scan(numbers, list(dict.fromkeys(reversed(epochs)))[:3], has_prompts)


def _without_commands(lines: list[str]) -> tuple[list[str], bool]:
    """The lines without REPL prompts, and with what was typed at them blanked."""
    kept, open_brackets, has_prompts = [], 0, False
    for line in lines:
        prompt = _PROMPT.match(line, 0, 500)
        rest = line[prompt.end() :] if prompt else line
        typed = (
            open_brackets > 0 or _SCHEME_COMMAND.match(rest) or (prompt and _COMMAND.match(rest))
        )
        if typed:
            open_brackets += sum(map(rest.count, "([")) - sum(map(rest.count, ")]"))
            open_brackets = max(0, open_brackets)
        has_prompts = has_prompts or bool(prompt or typed)
        kept.append("" if typed else rest)
    return kept, has_prompts


def _numbers(line: str, line_number: int, in_remark: bool) -> list[Found]:
    numbers, end = [], 0
    for match in _NUMBER.finditer(line):
        before, end = line[max(end, match.start() - 30) : match.start()], match.end()
        if len(match[0]) > 2 * limits.DIGITS + 2:
            raise InputError(
                f"line {line_number}: a number is past the limit of {limits.DIGITS} digits"
            )
        is_whole = match[0].lstrip("+-").isdigit()
        if _SETTING.search(before) or _TIME.match(line, end):
            continue
        if is_whole and (_NUMBERED.search(before) or _COUNTED.match(line, end)):
            continue
        numbers.append(Found(match[0], *_measure(match), line_number, is_whole, before, in_remark))
    return numbers


def _measure(match: re.Match[str]) -> tuple[float, int | None, int]:
    """The value, the decimals and the significant digits."""
    sign, special, above, below, whole, decimals, exponent = match.groups("")
    if special:
        return float(sign + special), None, 0
    if below:
        return inexact(Fraction(int(sign + above), int(below))), None, 0
    value = float(f"{sign}{whole}.{decimals}e{exponent or 0}")
    return value, len(decimals) - int(exponent or 0), len((whole + decimals).lstrip("0"))
