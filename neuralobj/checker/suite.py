"""Plays sessions through neuralobj or a port, and compares each with its golden transcript."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from neuralobj.checker.asking import Program
from neuralobj.checker.reference import Reference, make_reference
from neuralobj.checker.reports import SuiteResult
from neuralobj.checker.requests import Inexpressible
from neuralobj.checker.result import Result
from neuralobj.checker.search import NO_SEARCH
from neuralobj.checker.verdict import Checker
from neuralobj.data.settings import check_timeout
from neuralobj.data.text_files import FilePath, check_path, read_text, write_text
from neuralobj.data.transcripts import FOLDER, built_in_sessions
from neuralobj.errors import InputError, errors_at, listed, warn
from neuralobj.programs.command import split_command
from neuralobj.scheme.numbers import inexact
from neuralobj.session import parse_session

TIMEOUT = 10.0  # seconds for a session
BUDGET = 0.5  # seconds of search for one session, where asking the port has named no cause


def run_suite(
    *paths: FilePath,
    run: str | None = None,
    skip: Iterable[str] = (),
    strict: bool = False,
    timeout: float = TIMEOUT,
) -> SuiteResult:
    """Test neuralobj, or the command `run`, on session files, folders, or the built-in suite.

    The result is true if all pass, and otherwise its text explains.
    """
    return SuiteResult(list(Suite(paths, run, skip, strict, timeout).results()))


class Suite:
    def __init__(
        self,
        paths: Sequence[FilePath],
        run: str | None,
        skip: Iterable[str],
        strict: bool,
        timeout: float,
    ) -> None:
        built_in = {name: Path(path) for name, path in built_in_sessions().items()}
        self.files = dict(chain(*(_sessions_at(path, built_in) for path in paths))) or built_in
        check_timeout(timeout)
        self.program = None if run is None else Program(split_command(run), timeout)
        self.strict = strict
        words = ",".join([skip] if isinstance(skip, str) else skip).split(",")
        self.skip = {word.strip().removesuffix(".scm") for word in words} - {""}
        known = {*NEEDS, *built_in, *(file.stem for file in self.files.values())}
        if unknown := sorted(self.skip - known):
            raise InputError(f"cannot skip {unknown[0]}: it is no session, nor {', '.join(NEEDS)}")
        if strict and self.program and self.program.has_words:
            self.skip.add("exact")  # words carry only doubles

    def results(self) -> Iterator[Result]:
        for name, file in self.files.items():
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # advice on training is for whoever trains
                    result = self._result(file)
            except Inexpressible as part:
                result = Result("skipped", f"The protocol has no words for {part}.")
            except (InputError, FileNotFoundError, PermissionError) as error:
                result = Result("unreadable", str(error))
            result.file, result.strict = name, self.strict
            yield result

    def listing(self) -> Iterator[tuple[str, list[str], str, Reference]]:
        """Each session's name, what it needs, the comment on its first line, and what it prints."""
        for name, file in self.files.items():
            with errors_at(name):
                text = read_text(file)
                reference = make_reference(parse_session(text, None))
            needs = [need for need, test in NEEDS.items() if test(reference)]
            title = text.partition("\n")[0].strip("; ") if text.startswith(";") else ""
            if self.skip.isdisjoint([file.stem, *needs]):
                yield name, needs, title, reference

    def update(self) -> Iterator[tuple[Path, bool]]:
        """Write each golden from neuralobj. Yields its path, and whether it has changed."""
        if self.program or any(file.parent.samefile(FOLDER) for file in self.files.values()):
            raise InputError(
                "--update writes what neuralobj prints, so it takes no --run; and it needs a path"
                " to sessions of your own, since the built-in goldens are Racket's"
            )
        for name, _, _, reference in list(self.listing()):  # all are played before any is written
            golden = self.files[name].with_suffix(".txt")
            if has_changed := not golden.exists() or read_text(golden) != reference.text:
                write_text(golden, reference.text)
            if reference.session.has_bad_operation:
                warn(f"{golden} records a bad operation; is a message misspelled?")
            yield golden, has_changed

    def _result(self, file: Path) -> Result:
        if file.stem in self.skip:
            return Result("skipped", "It is skipped by name.")
        checker = Checker(parse_session(read_text(file), None), strict=self.strict, budget=BUDGET)
        if needs := [n for n, test in NEEDS.items() if n in self.skip and test(checker.reference)]:
            return Result("skipped", f"It needs {listed(needs)}.")
        golden = file.with_suffix(".txt")
        if not golden.is_file():
            raise InputError(f"there is no {golden.name} beside it; --update writes one")
        ours = checker.reference.text
        with errors_at(golden.name):
            is_ours = checker.expect(read_text(golden))
        program = self.program
        if not program or (program.has_words and not (is_ours or checker.reference.slots)):
            result = checker.check(ours, with_notes=False, effort=NO_SEARCH)
        elif is_ours:
            result = program.diagnosed(checker, file)
        else:
            result = program.result(checker, file, effort=NO_SEARCH)
        if not (result or is_ours):  # so the fault may well be the golden's, and hints mislead
            stale = f"{golden.name} is not what neuralobj prints; see --update."
            result.reason = stale if result.first_difference else f"{result.reason} {stale}"
        return result


def _sessions_at(place: FilePath, built_in: dict[str, Path]) -> list[tuple[str, Path]]:
    """Each session's file, after the name that a report gives it."""
    path = Path(name := check_path(place))
    if name in built_in and not path.is_dir():
        return [(name, built_in[name])]
    if not path.exists():
        raise InputError(f"{name}: no such file or folder, nor a session that --list shows")
    if not path.is_dir():
        if path.suffix.lower() != ".scm":
            advice = "if it is part of the command, put that in quotes"
            if path.suffix.lower() == ".txt":
                advice = "give the one beside that golden"
            raise InputError(f"{name}: a session's name ends in .scm; {advice}")
        return [(str(path), path)]
    found = [p for p in path.iterdir() if p.suffix.lower() == ".scm" and p.name[0] != "."]
    if not found:
        raise InputError(f"{name}: there is no .scm file in it, so nothing to test")
    return [(str(p), p) for p in sorted(found, key=lambda p: (p.stem.lower(), p.name))]


def _needs_exact(reference: Reference) -> bool:
    """Whether a port with floats alone would print anything else."""

    def floats(data: Any) -> Any:
        if isinstance(data, list | tuple):
            return list(map(floats, data))
        return data if data is None or isinstance(data, str) else inexact(data)

    session = reference.session.with_nets(lambda net: net._replace(weights=floats(net.weights)))
    steps = [step._replace(data=floats(step.data)) for step in session.steps]
    return make_reference(session._replace(steps=steps)).text != reference.text


NEEDS: dict[str, Callable[[Reference], bool]] = {  # what a session may need of a port
    "two": lambda reference: any(not net.exact for _, net, _ in reference.played),
    "seed": lambda reference: any(net.seeded for net in reference.session.nets),
    "trace": lambda reference: any(step.message == "trace" for step in reference.session.steps),
    "exact": _needs_exact,
}
