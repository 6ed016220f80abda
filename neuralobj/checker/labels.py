"""What the words around a number say that it is. No number is dropped for its label."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from neuralobj.checker.precision import shows
from neuralobj.checker.scanner import EPOCH, Line, Number, words_in

LABEL_WORDS = 4  # the last few before a number are its label
LONGEST_TEST = 10  # lines, if they are called iterations


class Role(Enum):
    OUTPUT = auto()
    ERROR = auto()
    OTHER_ERROR = auto()  # a total, a root or a worst case, which may be meant as the error
    EXPECTED = auto()  # what the port's author was hoping for, or a target
    ASIDE = auto()  # a setting, a weight, an inner quantity, or a line of a training log
    BARE = auto()  # no label
    REMARK = auto()  # a label that says none of these


class Gap(NamedTuple):
    """What stands between a number and the one before it."""

    has_line_break: bool
    has_heading: bool
    last_word: str


class Labelled(NamedTuple):
    number: Number
    role: Role
    quantity: str | None  # of a trace, if the label names one
    gap: Gap


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})s?\b")


_OUTPUT = _any_of("o y out output result got actual predict(?:ed|ion)? pred computed answer mine")
_ERROR = _any_of("error err sse asse mse loss cost")
_AVERAGE = _any_of("average avg mean mse asse")
_OTHER_ERROR = _any_of("total rms rmse root max maximum worst min best")
_EARLIER = _any_of("before initial from was start")
_EXPECTED = _any_of("should expect(?:ed)? exp want(?:ed)? desired target correct ref(?:erence)?")
_LISTING = _any_of("w v weight matrix hidden h delta odelta hdelta osum hsum input data")
_ASIDE = _any_of(
    "rate alpha eta lr seed time elapsed took version bias sum diff(?:erence)? miss residual"
    " accuracy improve(?:d|ment) change momentum bound tolerance"
)
_SURELY_LOG = re.compile(rf"\bepochs?\b|{_ERROR.pattern}")
_PERHAPS_LOG = re.compile(rf"\b(?:{EPOCH}|step)\b")
_STATED_EPOCHS = re.compile(
    rf"(?<![\d.])(\d{{1,9}}) (?:training )?{EPOCH}\b|{EPOCH}\W{{1,3}}(\d{{1,9}})(?![\d.])", re.I
)
_NEW_PART = re.compile(r"[-=]>|[|\u2192]")  # at which a label stops
_EPOCH_TITLE = re.compile(r"\W*epoch\W+\d", re.IGNORECASE)
_UNIT_OF_TIME = re.compile(r" ?(?:[mn]?s|secs?|seconds)\b")
_QUANTITIES = {
    "hidden deltas": _any_of(r"hdelta dh (?:hidden|hid|h)\sdelta deltas?\s(?:hidden|hid|h)"),
    "output deltas": _any_of("odelta do delta"),
    "hidden sums": _any_of(r"hsum (?:hidden|hid|h)\s(?:sum|net) (?:sum|net)\s(?:hidden|h)"),
    "output sums": _any_of("osum sum u"),
    "new V": _any_of(r"v hidden\sweight"),
    "new W": _any_of("w weight"),
    "hidden outputs": _any_of("hidden h"),
    "outputs": _any_of("o out output"),
}


def label(lines: list[Line]) -> list[Labelled]:
    """Every number, with what its label, its column's header or its heading says."""
    labelled: list[Labelled] = []
    heading = Line("", (), [], "")  # the latest line of words alone
    carried: tuple[str, ...] = ()  # the label of a listing that may go on over several lines
    is_after_heading = False
    errors: set[float] = set()  # so far; a summary may recall one
    for line, is_log in zip(lines, _log_lines(lines)):
        if not line.numbers:
            if line.words:
                heading, carried, is_after_heading = line, line.words, True
            elif not line.text.strip() and not is_after_heading:
                carried = ()
            continue
        words: tuple[str, ...] = ()
        quantity = _quantity(" ".join(carried))
        for n, (number, header) in enumerate(zip(line.numbers, _headers(heading, line))):
            if n and _NEW_PART.search(line.text, line.numbers[n - 1].span[1], number.span[0]):
                words = ()
            words = number.words or words
            text = " ".join((words or header)[-LABEL_WORDS:])
            role = _role(text) if text else _role_under(" ".join(carried))
            if is_log or _UNIT_OF_TIME.match(line.text, number.span[1]):
                role = Role.ASIDE
            elif n and labelled[-1].role is Role.ERROR and role in (Role.ERROR, Role.REMARK):
                # "error 0.7, book 0.1" could mean either, but not "error 0.7, 3 of 4 right".
                role = Role.REMARK if number.is_whole else Role.ERROR
            elif role is Role.BARE and labelled and _repeats_error(number, labelled[-1]):
                role = Role.ASIDE
            if role is Role.ERROR and is_after_heading and _EPOCH_TITLE.match(heading.text):
                role = Role.OTHER_ERROR
            if role is Role.ERROR:
                is_recalled = _EARLIER.search(text) and number.value in errors
                role = Role.OTHER_ERROR if is_recalled else role
                errors.add(number.value)
            gap = Gap(n == 0, n == 0 and is_after_heading, "".join(number.words[-1:]))
            quantity = _quantity(text) if text else quantity
            labelled.append(Labelled(number, role, quantity, gap))
        if words:
            carried = words[-LABEL_WORDS:] if _role(" ".join(words)) is not Role.ERROR else ()
        is_after_heading = False
    return labelled


def stated_epochs(lines: list[Line]) -> list[int]:
    """The counts of epochs that the text gives outside a log, the last first."""
    texts = (line.text for line, is_log in zip(lines, _log_lines(lines)) if not is_log)
    counts = [int(a or b) for text in texts for a, b in _STATED_EPOCHS.findall(text)]
    return [count for count in dict.fromkeys(reversed(counts)) if count]


def _role(text: str) -> Role:
    if _EXPECTED.search(text):
        return Role.EXPECTED
    if _ERROR.search(text) or _OTHER_ERROR.search(text) or _AVERAGE.search(text):
        is_other = _OTHER_ERROR.search(text) and not _AVERAGE.search(text)
        return Role.OTHER_ERROR if is_other else Role.ERROR
    if _OUTPUT.fullmatch(text.split()[-1]) and "hidden" not in text:
        return Role.OUTPUT
    if _LISTING.search(text) or _ASIDE.search(text):
        # "input 0.5 1 -> 0.7" goes on with an output, so only the session can tell inputs apart.
        return Role.REMARK if re.search(r"\b(?:input|data)s?\b", text) else Role.ASIDE
    return Role.OUTPUT if _OUTPUT.search(text) else Role.REMARK


def _role_under(heading: str) -> Role:
    """The role of a number with no label of its own."""
    if _OUTPUT.search(heading) and not _EXPECTED.search(heading):
        return Role.BARE
    if heading and _role(heading) is Role.ASIDE and _LISTING.search(heading):
        return Role.ASIDE
    return Role.BARE


def _repeats_error(number: Number, before: Labelled) -> bool:
    """A REPL shows the error once more, as the value returned."""
    return before.role is Role.ERROR and shows(before.number, number.value)


def _quantity(text: str) -> str | None:
    if _ERROR.search(text) or re.search(r"\b(?:old|initial|start\w*|target|input)s?\b", text):
        return None
    return next((name for name, pattern in _QUANTITIES.items() if pattern.search(text)), None)


def _headers(heading: Line, line: Line) -> list[tuple[str, ...]]:
    """For each number, the words above it, if the heading has a cell for each cell of the line."""
    for cell in (r"[^|]+", r"[^\t]+", r"[^,;]+", r"\S+"):
        above, below = re.findall(cell, heading.text), list(re.finditer(cell, line.text))
        if len(above) == len(below) > 1 and _is_header(above):
            cells = iter(zip(above, below))
            name, place = next(cells)
            headers = []
            for number in line.numbers:
                while place.end() <= number.span[0]:
                    name, place = next(cells)
                headers.append(words_in(name))
            return headers
    return [()] * len(line.numbers)


def _is_header(cells: list[str]) -> bool:
    """A title such as "Outputs with trained weights:" may have as many words as a row has cells."""
    is_title = cells[-1].rstrip().endswith(":") or re.search(
        r"\b(?:before|after|trained|training|with|the|of)\b", " ".join(cells), re.IGNORECASE
    )
    return not is_title


def _log_lines(lines: list[Line]) -> Iterator[bool]:
    """Whether each line is one of several in a row that follow the training."""
    heading: tuple[str, ...] = ()
    for (words, count), same in groupby(lines, lambda line: (line.words, len(line.numbers))):
        run = list(same)
        yield from [len(run) > 1 and count > 0 and _is_log(run, words or heading)] * len(run)
        heading = words if words and not count else heading


def _is_log(run: list[Line], words: tuple[str, ...]) -> bool:
    """They count up, and have room for an error or two, but not for outputs."""
    text, first = " ".join(words), run[0]
    counters = [line.counter or line.numbers[0].text for line in run]
    others = len(first.numbers) if first.counter else len(first.numbers) - 1
    if not all(n.split("/")[0].isdigit() for n in counters) or others > 2 or _OUTPUT.search(text):
        return False
    # Some ports call their examples iterations, but those go up by one.
    by_ones = counters[:2] in (["0", "1"], ["1", "2"]) and len(run) < LONGEST_TEST
    return bool(_SURELY_LOG.search(text) or (_PERHAPS_LOG.search(text) and not by_ones))
