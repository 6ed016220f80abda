"""The languages that solutions are written in: how to start each, and how to write data for it."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from neuralobj.errors import InputError
from neuralobj.scheme.printer import format_form

HERE = os.path.dirname(os.path.abspath(__file__))


class SetupError(InputError):
    """A fault of the machine that grades, for which no solution may get a score."""


class Language(NamedTuple):
    name: str
    program: str
    arguments: list[str]  # for the program; the solution's folder and then its files follow
    write: Callable[[Any], str]
    hyphen: str = "-"  # in a function's name

    def command(self, folder: str, files: list[str]) -> list[str]:
        program = shutil.which(self.program)
        if not program:
            raise SetupError(
                f"{self.name} solutions are run by {self.program}, which is not on the PATH;"
                " install it, and try again"
            )
        package = [os.path.dirname(os.path.dirname(HERE))] if self is PYTHON else []
        return [program, *self.arguments, os.path.join(folder, ""), *package, *files]


def _driver(suffix: str) -> str:
    return os.path.join(HERE, "drivers", f"driver.{suffix}")


def _as_lisp(data: Any) -> str:
    return format_form(data).replace("#t", "t").replace("#f", "nil")


_SBCL = ["--dynamic-space-size", "1024", "--control-stack-size", "64", "--script"]
LISP = Language("Common Lisp", "sbcl", [*_SBCL, _driver("lisp")], _as_lisp)
SCHEME = Language("Scheme", "racket", [_driver("rkt")], format_form)
PYTHON = Language("Python", sys.executable, [_driver("py")], json.dumps, hyphen="_")

BY_SUFFIX = {
    **dict.fromkeys([".lisp", ".lsp", ".cl"], LISP),
    **dict.fromkeys([".scm", ".rkt", ".ss"], SCHEME),
    ".py": PYTHON,
}


def language_of(path: str) -> Language:
    suffix = os.path.splitext(path)[1].lower()
    if os.path.isdir(path):
        raise InputError(
            f"this is a folder; name its solutions, as in {os.path.join(path, '*.lisp')}"
        )
    if suffix not in BY_SUFFIX:
        raise InputError(
            f"a solution's name must end in {', '.join(BY_SUFFIX)}; for a port in another"
            " language, use --run"
        )
    return BY_SUFFIX[suffix]
