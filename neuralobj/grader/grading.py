"""grade: for one program, and for a class side by side."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import partial
from typing import TypeVar

from neuralobj import engine
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import check_path
from neuralobj.errors import InputError, errors_at
from neuralobj.extras.progress import progress
from neuralobj.grader import scheme
from neuralobj.grader.languages import BY_SUFFIX, SCHEME, Language, SetupError, language_of
from neuralobj.grader.lisp.parts import JUDGES, mark_lisp_assignment
from neuralobj.grader.marks import Grade, Part, judged
from neuralobj.grader.ports import SIZES, PortJudge, ask_port
from neuralobj.grader.solution import Run, Solution
from neuralobj.programs.command import split_command
from neuralobj.programs.process import LOOK

Result = TypeVar("Result")

TIMEOUT = 10.0  # seconds for each part


def grade(
    program: FilePath | None = None,
    *,
    with_file: FilePath | None = None,
    run: str | None = None,
    net: str | None = None,
    timeout: float = TIMEOUT,
) -> Grade:
    """Mark a solution in Lisp, Scheme or Python; or with `run`, the command of any port.

    `with_file` is loaded before the solution. `net` is "single" or "two", for a port of only one.
    This runs other people's code, and is no sandbox.
    """
    check_request(program is not None, with_file, run, net, timeout)
    stop = threading.Event()
    if run is None:
        return grade_solution(check_path(program), with_file, timeout, stop)
    ask = partial(ask_port, split_command(run), timeout)
    judges = (PortJudge(ask, its_net) for its_net in SIZES if net in (None, its_net))
    return Grade(run, [part for judge in judges for part in judge.mark()])


def check_request(
    has_program: bool, with_file: FilePath | None, run: str | None, net: str | None, timeout: float
) -> None:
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


def grade_solution(
    path: str, with_file: FilePath | None, timeout: float, stop: threading.Event
) -> Grade:
    before = [] if with_file is None else [check_path(with_file)]
    with errors_at(path), _scratch(timeout, stop) as run:
        language = language_of(path)
        with closing(
            Solution(language, [*before, path], [*JUDGES, scheme.FACTORY], run)
        ) as solution:
            if loaded := judged("loading", solution.start_part):
                return Grade(path, _mark(solution))
        _check_setup(language, before, run)
        return all_lost(path, loaded.status, f"While loading: {loaded.reason}")


def all_lost(path: str, status: str, reason: str) -> Grade:
    """For a program that could not be run: the parts that its language suggests, all alike."""
    is_scheme = BY_SUFFIX.get(os.path.splitext(path)[1].lower()) is SCHEME
    names = scheme.PARTS if is_scheme else JUDGES
    return Grade(path, [Part(name, status, reason) for name in names])


def side_by_side(
    work: Callable[[str, threading.Event], Result], paths: Sequence[str]
) -> list[Result]:
    """work(path, stop) for each path. On Ctrl-C, every program is ended before this returns."""
    stop = threading.Event()
    with ThreadPoolExecutor(engine.cores()) as pool, progress("Grading", len(paths)) as advance:
        try:
            futures = [pool.submit(work, path, stop) for path in paths]
            waiting = set(futures)
            while waiting:
                finished, waiting = wait(waiting, LOOK)
                for _ in finished:
                    advance(1)
            return [future.result() for future in futures]
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _check_setup(language: Language, before: list[str], run: Run) -> None:
    """That an empty solution loads. If not, a failure to load is no fault of a student's."""
    with closing(Solution(language, [*before, os.devnull], list(JUDGES), run)) as empty:
        if not (loaded := judged("loading", empty.start_part)):
            raise SetupError(f"{language.program} cannot load even an empty file: {loaded.reason}")


def _mark(solution: Solution) -> list[Part]:
    """What it defines says which assignment it answers."""
    is_scheme = solution.defines(scheme.FACTORY)
    # A solution of the Scheme assignment may well have helpers with the first few names.
    helpers = ("sigmoid", "net-error", "forward-propagate") if is_scheme else ("sigmoid",)
    is_lisp = any(solution.defines(name) for name in JUDGES if name not in helpers)
    if not (is_scheme or is_lisp):
        is_scheme = solution.language is SCHEME
    parts = mark_lisp_assignment(solution) if is_lisp or not is_scheme else []
    return parts + (scheme.mark_scheme_assignment(solution) if is_scheme else [])


@contextmanager
def _scratch(timeout: float, stop: threading.Event) -> Iterator[Run]:
    with tempfile.TemporaryDirectory(prefix="neuralobj-", ignore_cleanup_errors=True) as folder:
        yield Run(folder, timeout, stop)
