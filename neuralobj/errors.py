"""The errors for bad input, and how any message names a place or quotes someone else's text."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

# All that a terminal obeys but a tab and a line end; the marks that turn text round; and the codes
# that are no characters, which neither UTF-8 nor XML can hold.
_CONTROL_CODE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


class InputError(ValueError):
    """Input that cannot be used. The message gives the place and the cause."""

    def __str__(self) -> str:
        return visible(super().__str__())

    def _render_traceback_(self) -> list[str]:
        """What IPython and Jupyter show: the caller's line and the message, with none of ours."""
        import traceback

        ours = os.path.dirname(__file__) + os.sep
        frames = traceback.extract_tb(self.__traceback__)
        theirs = list(takewhile(lambda frame: not frame.filename.startswith(ours), frames))
        places = [f"Line {frame.lineno}: {frame.line}" for frame in theirs[-1:]]
        return [*places, f"InputError: {self}"]


class InputTypeError(InputError, TypeError):
    """Input of the wrong kind altogether, such as text where a number belongs."""


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Put a place, such as a file or a line, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def warn(message: str) -> None:
    """At the line that called the package."""
    level = 1
    while sys._getframe(level).f_globals.get("__name__", "").startswith("neuralobj."):
        level += 1
    warnings.warn(visible(message), stacklevel=level + 1)


def visible(text: str) -> str:
    """With its control codes written out, so that a terminal shows them."""
    return _CONTROL_CODE.sub(lambda code: ascii(code[0])[1:-1], text)


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def one_line(text: str, length: int = sys.maxsize) -> str:
    """Fit to stand in a sentence or a table, whatever it held."""
    return shorten(visible(" ".join(text[: 10 * length].split())), length)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
