"""Scheme's numbers, and its way of reading and printing data."""

import re


class Symbol(str):
    """A name, as distinct from a string in double quotes."""


class String(str):
    """Text in double quotes. Most backslashes stay as typed, as a Windows path needs."""

    displayed: str  # with \n and \t too

    def __new__(cls, source: str) -> "String":
        string = super().__new__(cls, re.sub(r'\\(["\\])', r"\1", source))
        escapes = {"n": "\n", "t": "\t", "r": "\r", '"': '"', "\\": "\\"}
        string.displayed = re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[0]), source)
        return string
