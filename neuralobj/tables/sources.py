"""Tells a file's format, and reads the two that hold examples: FANN's, and Scheme or Lisp."""

import os
import re

from neuralobj.data.text_files import FilePath
from neuralobj.errors import InputError
from neuralobj.scheme.reader import parse_number, read_datum
from neuralobj.tables.table import Table

LISP_SUFFIXES = {".scm", ".ss", ".rkt", ".lisp", ".lsp", ".cl"}
FANN_SUFFIXES = {".train", ".test", ".fann"}

_LISP_START = re.compile(r"#\||#lang|'\s*\(|\(\s*(?:\(|#\(|def|set[qf]|in-package|$)", re.I)
_FANN_START = re.compile(r"\s*(\d{1,9})[ \t]+(\d{1,9})[ \t]+(\d{1,9})[ \t]*\n")


def examples_in(text: str, path: FilePath, variable: str | None = None) -> Table | None:
    """The examples of a FANN, Scheme or Lisp file, or None for any other."""
    suffix = os.path.splitext(path)[1].lower()
    first = re.search(r"^[ \t]*([^;\s].*)", text, re.MULTILINE)
    if suffix in LISP_SUFFIXES or (first and _LISP_START.match(first[1])):
        return Table.from_examples(read_datum(text, variable))
    if variable is not None:
        raise InputError("variable names a data set in a Scheme or Lisp file, and this is neither")
    start = _FANN_START.match(text)
    if not start:
        return None
    count, n_in, n_out = map(int, start.groups())
    lines = list(filter(None, map(str.split, text.split("\n"))))[1:]
    widths = list(map(len, lines))
    alternates = widths[:2] == [n_in, n_out] and (set(widths) != {3} or len(lines) == 2 * count)
    if not (alternates or (suffix in FANN_SUFFIXES and set(widths) != {3})):
        return None
    if sum(widths) != count * (n_in + n_out) or not count * n_in * n_out:
        raise InputError(
            f"the first line promises {count} examples of {n_in} + {n_out} numbers,"
            f" as in a FANN file, but {sum(widths)} numbers follow"
        )
    # A word is left for the examples' reader to refuse.
    numbers = [x if (number := parse_number(x)) is None else number for xs in lines for x in xs]
    rows = (numbers[n : n + n_in + n_out] for n in range(0, len(numbers), n_in + n_out))
    return Table.from_examples([(row[:n_in], row[n_in:]) for row in rows])
