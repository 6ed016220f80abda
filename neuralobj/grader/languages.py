"""The languages that solutions are written in: how to start each, and how to write data for it."""

import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from neuralobj.errors import InputError
from neuralobj.programs.command import find_program
from neuralobj.scheme import Symbol
from neuralobj.scheme.printer import format_form

DRIVERS = Path(__file__).absolute().with_name("drivers")
SMALLEST_SINGLE = 1e-37  # a Lisp may refuse to read a single float that is much smaller
ADD_RACKET = "install Racket 8 or later, and add its folder as in " + (
    r'$env:Path += ";C:\Program Files\Racket"'
    if os.name == "nt"
    else 'export PATH="$PATH:/Applications/Racket v8.7/bin"'
)


class NotGraded(InputError):
    """No score can be given: the fault is the machine's or the grader's, or may be."""


class Language(NamedTuple):
    name: str
    program: str
    arguments: list[str | Path]
    write: Callable[[Any], str]

    def command(self) -> list[str]:
        program = find_program(self.program)
        if not program:
            advice = ADD_RACKET if self.program == "racket" else "install it, and try again"
            raise NotGraded(
                f"{self.name} solutions are run by {self.program}, which is not on the PATH;"
                f" {advice}"
            )
        return [program, *map(str, self.arguments)]


def _as_form(data: Any, true: str, false: str) -> str:
    match data:
        case list():
            return f"({' '.join(_as_form(item, true, false) for item in data)})"
        case bool() | None:
            return true if data else false
        case str() if not isinstance(data, Symbol):
            return '"{}"'.format(data.replace("\\", "\\\\").replace('"', '\\"'))
        case float():
            return repr(0.0 if abs(data) < SMALLEST_SINGLE else data)
    return format_form(data)


_SBCL = ["--dynamic-space-size", "1024", "--control-stack-size", "64", "--script"]
_PACKAGE = DRIVERS.parents[2]  # which a solution may import
_as_lisp = partial(_as_form, true="t", false="nil")
_as_scheme = partial(_as_form, true="#t", false="#f")

LISP = Language("Common Lisp", "sbcl", [*_SBCL, DRIVERS / "driver.lisp"], _as_lisp)
SCHEME = Language(
    "Scheme", "racket", [DRIVERS / "driver.rkt", DRIVERS / "dialects.rkt"], _as_scheme
)
CASELESS_SCHEME = SCHEME._replace(arguments=[*SCHEME.arguments, "fold"])
PYTHON = Language("Python", sys.executable, ["-u", DRIVERS / "driver.py", _PACKAGE], json.dumps)

BY_SUFFIX = {
    **dict.fromkeys([".lisp", ".lsp", ".cl"], LISP),
    **dict.fromkeys([".scm", ".rkt", ".ss"], SCHEME),
    ".py": PYTHON,
}


def is_source(name: str) -> bool:
    return os.path.splitext(name)[1].lower() in BY_SUFFIX


def language_of(path: str) -> Language:
    if not is_source(path):
        raise NotGraded(
            f"a solution's name must end in {', '.join(BY_SUFFIX)}; for a port in another"
            " language, use --run"
        )
    return BY_SUFFIX[os.path.splitext(path)[1].lower()]
