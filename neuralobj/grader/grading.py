"""grade, for one program."""

import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from neuralobj.data.settings import check_nonnegative, check_timeout
from neuralobj.data.text_files import FilePath, check_path, read_text
from neuralobj.errors import InputError, errors_at, listed
from neuralobj.grader import ports, scheme
from neuralobj.grader.languages import CASELESS_SCHEME, SCHEME, Language, NotGraded, language_of
from neuralobj.grader.lisp.parts import JUDGES, mark_lisp_assignment
from neuralobj.grader.marks import Grade
from neuralobj.grader.solution import Solution
from neuralobj.grader.students import is_class

TIMEOUT = 10.0  # seconds for each part
NAMES = [*JUDGES, scheme.FACTORY]
HELPERS = {"sigmoid", "net-error", "forward-propagate"}  # which the Scheme assignment may have too


@dataclass
class Options:
    """Those of `grade`, checked."""

    has_program: bool
    with_file: FilePath | None
    run: str | None
    net: str | None
    timeout: float
    points: Mapping[str, float]
    strict: bool

    def __post_init__(self) -> None:
        if self.has_program == (self.run is not None):
            raise InputError("give either a program to grade, or a command to run")
        if self.net not in (None, *ports.STEPS):
            raise InputError(f"net must be single or two, not {self.net!r}")
        if self.net if self.has_program else self.with_file:
            raise InputError("net is only for a command, and --with only for a program")
        check_timeout(self.timeout)
        parts = [*JUDGES, *scheme.PARTS] if self.has_program else ports.parts_of(self.net)
        for name, points in self.points.items():
            if name not in parts:
                raise InputError(f"there is no part named {name!r}; the parts are {listed(parts)}")
            check_nonnegative(f"{name}'s points", points)
        if not math.isfinite(sum(map(float, self.points.values()))):
            raise InputError("the points are too large")
        if self.with_file is not None:
            with errors_at(self.with_file):
                read_text(self.with_file)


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
    options = Options(program is not None, with_file, run, net, timeout, points or {}, strict)
    if run is not None:
        return ports.grade_port(run, net, timeout).weighed(options.points)
    with errors_at(path := check_path(program)):
        if is_class(path):
            raise InputError("this is a class, which the command `neuralobj grade` marks")
        return mark(path, options).weighed(options.points)


def mark(path: str, options: Options) -> Grade:
    language, text = language_of(path), read_text(path)
    if text.startswith('#reader(lib"read.ss""wxme")'):
        raise NotGraded("DrRacket saved it with pictures or boxes; save its definitions as text")
    marked = _mark_as(language, path, text, options)
    # Scheme once ignored letter case, and only running a program shows whether it counts on that.
    may_ignore_case = language is SCHEME and "#lang racket" not in text and not text.islower()
    if may_ignore_case and any(not (part or part.causes) for part in marked.parts):
        return max(marked, _mark_as(CASELESS_SCHEME, path, text, options), key=_merit)
    return marked


def likely_parts(path: str, text: str = "") -> Iterable[str]:
    """For a program that defines too little to say which assignment it answers."""
    names_factory = scheme.FACTORY in text.lower().replace("_", "-")
    return scheme.PARTS if names_factory or language_of(path) is SCHEME else JUDGES


def _mark_as(language: Language, path: str, text: str, options: Options) -> Grade:
    files = [check_path(options.with_file), path] if options.with_file else [path]
    with closing(Solution(language, files, NAMES, options.timeout)) as solution:
        solution.start_part()
        defined = frozenset(filter(solution.arities.get, NAMES))
        is_lisp, is_scheme = bool(defined - HELPERS - {scheme.FACTORY}), scheme.FACTORY in defined
        if not (is_lisp or is_scheme):
            is_lisp = likely_parts(path, text) is JUDGES or defined >= HELPERS
            is_scheme = not is_lisp
        parts = mark_lisp_assignment(solution) if is_lisp else []
        parts += scheme.mark_scheme_assignment(solution, options.strict) if is_scheme else []
    if troubles := solution.troubles():
        parts = [p or replace(p, reason=f"{p.reason} While loading, {troubles}") for p in parts]
    loaded = frozenset(Path(file) for file in solution.loaded if file not in solution.files)
    return Grade(path, parts, defined=defined, loaded=loaded)


def _merit(marked: Grade) -> tuple[int, int]:
    """The parts that pass, and then those that at least run."""
    statuses = [part.status for part in marked.parts]
    return statuses.count("pass"), -statuses.count("missing") - statuses.count("crashed")
