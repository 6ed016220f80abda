"""Makes what another program printed safe to show."""

from neuralobj.errors import shorten

LONGEST_QUOTE = 300


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))


def quoted(text: str) -> str:
    return shorten(printable(text[: 10 * LONGEST_QUOTE]), LONGEST_QUOTE)
