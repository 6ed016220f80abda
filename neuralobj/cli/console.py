"""What the commands share: exit statuses, complaints, file names and results."""

import os
import sys

from neuralobj.errors import visible

SUCCESS, FAILURE, BAD_INPUT = 0, 1, 2
INTERRUPTED, BROKEN_PIPE = 130, 141  # as a shell reports these signals


def describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}"
    return str(error)


def complain(message: object) -> None:
    print(visible(f"neuralobj: {message}"), file=sys.stderr)


def expand_wildcards(names: list[str]) -> list[str]:
    """Windows' shells leave * and ? to the program. A name that matches nothing stays as it is."""
    import glob

    files = []
    for name in names:
        pattern = name.replace("[", "[[]")  # which is part of a name on Windows
        matches = [] if os.path.exists(name) else sorted(glob.glob(pattern))
        files += matches or [name]
    return files


def print_result(text: str, form: str) -> None:
    """Control codes are written out, except in data that goes to a file or another program."""
    if form == "text" or sys.stdout.isatty():
        text = visible(text)
    elif form == "csv" and os.name == "nt" and not text.isascii():
        text = "\ufeff" + text  # Excel reads accents as UTF-8 only after a byte order mark
    print(text, end="")
