"""What the words around a number say that it is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

from neuralobj.checker.numbers import Number, Role
from neuralobj.checker.scanner import EPOCH, Line

LABEL_WORDS = 4  # the last few before a number are its label
LONGEST_TEST = 10  # lines, if they are called iterations


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})s?\b")


_OUTPUT = _any_of("o y out output result got actual predict(ed|ion)? pred computed answer mine")
_ERROR = _any_of("e error err sse asse mse loss cost")
_LISTING = _any_of("w v weight matrix hidden h delta odelta hdelta osum hsum")
_ROLES: dict[re.Pattern[str], Role] = {  # the first that a label matches counts
    _any_of("should expect(ed)? exp want(ed)? desired target correct ref(erence)?"): "expected",
    _any_of("average avg mean mse asse"): "error",
    _any_of("total rms rmse root max maximum worst min best"): "another error",
    _ERROR: "error",
    re.compile(rf"^(?!.*hidden).*{_OUTPUT.pattern}$"): "output",
    _any_of("input data"): "unknown",  # "input 0.5 1 0.7" may go on with an output
    _LISTING: "aside",
    _any_of("rate alpha eta lr seed time elapsed took version bias sum diff(erence)?"): "aside",
    _any_of("miss residual accuracy improve(d|ment) change momentum bound tolerance"): "aside",
    _OUTPUT: "output",
}
_PERHAPS_LOG = re.compile(rf"\b(?:{EPOCH}|step)\b")
_STATED_EPOCHS = re.compile(
    rf"(?<![\d.])(\d{{1,9}}) (?:training )?{EPOCH}\b|{EPOCH}\W{{1,3}}(\d{{1,9}})(?![\d.])", re.I
)
_NEW_PART = re.compile(r"[-=]>|[|\u2192]")  # at which a label stops
_EPOCH_TITLE = re.compile(r"\W*epoch\W+\d", re.IGNORECASE)
_QUANTITIES = {  # here too
    None: re.compile(rf"{_ERROR.pattern}|\b(old|initial|start\w*|final|target|input)s?\b"),
    "hidden deltas": _any_of(r"hdelta dh (?:hidden|hid|h)\sdelta deltas?\s(?:hidden|hid|h)"),
    "output deltas": _any_of("odelta do delta"),
    "hidden sums": _any_of(r"hsum (?:hidden|hid|h)\s(?:sum|net) (?:sum|net)\s(?:hidden|h)"),
    "output sums": _any_of("osum sum u"),
    "new V": _any_of(r"v hidden\sweight"),
    "new W": _any_of("w weight"),
    "hidden outputs": _any_of("hidden h"),
    "outputs": _any_of("o out output"),
}


def label(lines: list[Line]) -> list[Number]:
    """Every number, with the role that its label gives it, or else the heading above it."""
    heading = ""  # the line before, if it is words alone
    carried = ""  # the label of a listing that may go on over several lines
    for line, is_log in zip(lines, _log_lines(lines)):
        if not line.numbers:
            if line.words:
                is_sentence = line.text.rstrip().endswith(".")
                heading, carried = line.text, "" if is_sentence else " ".join(line.words)
            elif not (line.text.strip() or heading):
                carried = ""
            continue
        text, quantity = "", _quantity(carried)
        is_of_an_epoch = _EPOCH_TITLE.match(line.text) or _EPOCH_TITLE.match(heading)
        line.numbers[0].starts_line = True
        for number in line.numbers:
            if number.words or _NEW_PART.search(number.before):
                text = " ".join(number.words[-LABEL_WORDS:])
            role = "aside" if is_log else _role(text) if text else _role_under(carried)
            number.role = "another error" if role == "error" and is_of_an_epoch else role
            number.quantity = quantity = _quantity(text) if text else quantity
            number.line_words = line.words
        if text:
            carried = "" if _role(text) == "error" else text
        heading = ""
    return [number for line in lines for number in line.numbers]


def stated_epochs(lines: list[Line]) -> list[int]:
    """The counts of epochs that the text gives outside a log, the last first."""
    texts = (line.text for line, is_log in zip(lines, _log_lines(lines)) if not is_log)
    counts = [int(a or b) for text in texts for a, b in _STATED_EPOCHS.findall(text)]
    return [count for count in dict.fromkeys(reversed(counts)) if count]


@lru_cache
def _role(text: str) -> Role:
    return next((role for pattern, role in _ROLES.items() if pattern.search(text)), "unknown")


def _role_under(heading: str) -> Role:
    """The role of a number with no label of its own."""
    is_listing = _LISTING.search(heading) and not _OUTPUT.search(heading)
    return "aside" if is_listing and _role(heading) == "aside" else "unknown"


@lru_cache
def _quantity(text: str) -> str | None:
    return next((name for name, pattern in _QUANTITIES.items() if pattern.search(text)), None)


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
    is_errors = _ERROR.search(text) and (others < 2 or counters[0] not in ("0", "1"))
    return bool("epoch" in text or is_errors or (_PERHAPS_LOG.search(text) and not by_ones))
