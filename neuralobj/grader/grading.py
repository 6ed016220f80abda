"""grade, for one program."""

import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from threading import Event
from typing import NamedTuple

from neuralobj.checker.asking import Program
from neuralobj.checker.quotes import printable
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import check_path, read_text
from neuralobj.errors import InputError, errors_at, listed, shorten
from neuralobj.grader import scheme
from neuralobj.grader.languages import CASELESS_SCHEME, SCHEME, Language, NotGraded, language_of
from neuralobj.grader.lisp.parts import JUDGES, mark_lisp_assignment
from neuralobj.grader.marks import Grade, Part
from neuralobj.grader.ports import SIZES, PortJudge
from neuralobj.grader.solution import Solution
from neuralobj.grader.students import is_class
from neuralobj.programs.command import split_command

TIMEOUT = 10.0  # seconds for each part
NAMES = [*JUDGES, scheme.FACTORY]
HELPERS = {"sigmoid", "net-error", "forward-propagate"}  # which the Scheme assignment may have too
MOST_TROUBLES = 3  # whose errors a reason quotes


class Options(NamedTuple):
    with_file: str | None
    timeout: float
    strict: bool
    stop: Event  # set when the user has given up


class Marked(NamedTuple):
    parts: list[Part]
    defined: set[str]  # of the assignments' functions
    loaded: list[str]  # the other files that it loads


def grade(
    program: FilePath | None = None,
    *,
    with_file: FilePath | None = None,
    run: str | None = None,
    net: str | None = None,
    timeout: float = TIMEOUT,
    points: Mapping[str, float] | None = None,
    strict: bool = False,
) -> Grade:
    """Mark a solution in Lisp, Scheme or Python; or with `run`, the command of any port.

    `with_file` is loaded before the solution. `net` is "single" or "two", for a port of only one.
    `points` weighs the parts. `strict` demands the Scheme assignment's published numbers.
    This runs other people's code, and is no sandbox.
    """
    points = points or {}
    options = checked_options(program is not None, with_file, run, net, timeout, points, strict)
    if run is None:
        path = check_path(program)
        with errors_at(path):
            if is_class(path):
                raise InputError("this is a class, which the command `neuralobj grade` marks")
            return Grade(path, mark(path, options).parts).weighed(points)
    port = Program(split_command(run), timeout)
    judges = (PortJudge(port, its_net) for its_net in SIZES if net in (None, its_net))
    parts = [part for judge in judges for part in judge.mark()]
    _check_parts(points, [part.name for part in parts])
    return Grade(run, parts).weighed(points)


def checked_options(
    has_program: bool,
    with_file: FilePath | None,
    run: str | None,
    net: str | None,
    timeout: float,
    points: Mapping[str, float],
    strict: bool,
) -> Options:
    if has_program == (run is not None):
        raise InputError("give either a program to grade, or a command to run")
    if net not in (None, *SIZES):
        raise InputError(f"net must be single or two, not {net!r}")
    if (net and has_program) or (with_file and not has_program):
        raise InputError(
            "a net is chosen only for a command, and a file loaded only with a program"
        )
    if not check_nonnegative("timeout", timeout):
        raise InputError("timeout must be more than 0 seconds")
    if not math.isfinite(sum(check_nonnegative(f"{p}'s points", n) for p, n in points.items())):
        raise InputError("the points are too large")
    if has_program:
        _check_parts(points, [*JUDGES, *scheme.PARTS])
    template = None if with_file is None else check_path(with_file)
    if template is not None:
        with errors_at(template):
            read_text(template)
    return Options(template, timeout, strict, Event())


def _check_parts(names: Iterable[str], parts: list[str]) -> None:
    for name in names:
        if name not in parts:
            raise InputError(f"there is no part named {name!r}; the parts are {listed(parts)}")


def mark(path: str, options: Options) -> Marked:
    language, text = language_of(path), read_text(path)
    if text.startswith('#reader(lib"read.ss""wxme")'):
        raise NotGraded("DrRacket saved it with pictures or boxes; save its definitions as text")
    marked = _mark_as(language, path, text, options)
    # Scheme once ignored letter case, and only running a program shows whether it counts on that.
    may_ignore_case = language is SCHEME and "#lang racket" not in text and not text.islower()
    is_unexplained = any(not (part or part.causes) for part in marked.parts)
    if may_ignore_case and is_unexplained:
        return max(marked, _mark_as(CASELESS_SCHEME, path, text, options), key=_merit)
    return marked


def all_lost(names: Iterable[str], reason: str) -> list[Part]:
    return [Part(name, "missing", printable(reason)) for name in names]


def likely_parts(path: str, text: str = "") -> Iterable[str]:
    """For a program that defines too little to say which assignment it answers."""
    names_factory = scheme.FACTORY in text.lower().replace("_", "-")
    return scheme.PARTS if names_factory or language_of(path) is SCHEME else JUDGES


def _mark_as(language: Language, path: str, text: str, options: Options) -> Marked:
    files = [options.with_file, path] if options.with_file else [path]
    with closing(Solution(language, files, NAMES, options.timeout, options.stop)) as solution:
        solution.start_part()
        defined = set(filter(solution.defines, NAMES))
        is_lisp, is_scheme = bool(defined - HELPERS - {scheme.FACTORY}), scheme.FACTORY in defined
        if not (is_lisp or is_scheme):
            is_lisp = likely_parts(path, text) is JUDGES or defined >= HELPERS
            is_scheme = not is_lisp
        parts = mark_lisp_assignment(solution) if is_lisp else []
        parts += scheme.mark_scheme_assignment(solution, options.strict) if is_scheme else []
    note = _troubles(solution)
    parts = [part or replace(part, reason=part.reason + note) for part in parts]
    return Marked(parts, defined, [file for file in solution.loaded if file not in solution.files])


def _troubles(solution: Solution) -> str:
    """The forms that did not finish, any of which may be why a part fails. Definitions first."""
    forms = sorted(solution.troubles, key=lambda form: "def" not in form[1][:4].lower())
    said = [solution.describe(form) for form in forms[:MOST_TROUBLES]]
    if others := [f"`{shorten(printable(text), 30)}`" for _, text in forms[MOST_TROUBLES:]]:
        said.append(f"Nor did {shorten(listed(others), 300)} finish.")
    return f" While loading, {' '.join(said)}" if said else ""


def _merit(marked: Marked) -> tuple[int, int]:
    """The parts that pass, and then those that at least run."""
    statuses = [part.status for part in marked.parts]
    return statuses.count("pass"), -statuses.count("missing") - statuses.count("crashed")
