"""A command as the user typed it, and the program that it names."""

import os
import shlex
import shutil

from neuralobj.errors import InputError


def split_command(command: str) -> list[str]:
    """Its words, unchanged but for the first, which becomes the program's path."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if os.name == "nt":  # where a backslash or an apostrophe is part of a path
        reader.escape, reader.quotes = "", '"'
    try:
        words = list(reader)
    except ValueError as error:
        raise InputError(f"cannot read the command {command!r}: {error}") from None
    if not words:
        raise InputError("the command is empty")
    program = find_program(words[0]) or find_program(os.path.abspath(words[0]))
    if not program:
        raise InputError(f"{words[0]}: there is no such program, or it may not be run")
    return [program, *words[1:]]


def find_program(name: str) -> str | None:
    """Before Python 3.12, `which` adds Windows' endings only to a name without a folder."""
    endings = os.environ.get("PATHEXT", ".EXE").split(";") if os.name == "nt" else []
    found = next(filter(None, (shutil.which(name + end) for end in [*endings, ""])), None)
    return found and os.path.abspath(found)
