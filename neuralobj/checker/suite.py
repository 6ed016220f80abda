"""Plays sessions through neuralobj or a port, and compares each with its golden transcript."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from neuralobj.checker.crashes import ending
from neuralobj.checker.reference import NEEDS, make_reference
from neuralobj.checker.reports import SuiteResult
from neuralobj.checker.result import Result
from neuralobj.checker.verdict import Checker
from neuralobj.data.settings import check_nonnegative
from neuralobj.data.signatures import FilePath
from neuralobj.data.text_files import check_path, read_text, write_text
from neuralobj.data.transcripts import FOLDER, built_in_sessions
from neuralobj.errors import InputError, errors_at, listed
from neuralobj.programs import process, protocol
from neuralobj.programs.command import split_command
from neuralobj.session import parse_session

TIMEOUT = 10.0  # seconds for a session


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
        run: str | None = None,
        skip: Iterable[str] = (),
        strict: bool = False,
        timeout: float = TIMEOUT,
    ) -> None:
        self.files = _sessions_in(paths) if paths else _built_in()
        self.command = None if run is None else split_command(run)
        self.has_words = run is not None and "{}" not in run
        self.strict, self.timeout = strict, check_nonnegative("timeout", timeout)
        if not self.timeout:
            raise InputError("timeout must be more than 0 seconds")
        words = ",".join([skip] if isinstance(skip, str) else skip).split(",")
        self.skip = {word.strip().removesuffix(".scm") for word in words} - {""}
        known = {*NEEDS, *built_in_sessions(), *(file.stem for file in self.files.values())}
        if unknown := sorted(self.skip - known):
            raise InputError(f"cannot skip {unknown[0]}: it is no session, nor {', '.join(NEEDS)}")
        self.failures = 0

    def results(self) -> Iterator[Result]:
        for name, file in self.files.items():
            try:
                with errors_at(name), warnings.catch_warnings():
                    warnings.simplefilter("ignore")  # advice on training is for whoever trains
                    result = self._result(file)
            except (InputError, FileNotFoundError, PermissionError) as error:
                result = Result("unreadable", str(error))
            yield replace(result, file=name, strict=self.strict)

    def listing(self) -> Iterator[tuple[str, list[str], str]]:
        """Each session's name, what it needs, and the comment on its first line."""
        for name, file in self.files.items():
            with errors_at(name):
                text = read_text(file)
                needs = make_reference(parse_session(text, None)).needs()
            title = text.partition("\n")[0].strip("; ") if text.startswith(";") else ""
            if self.skip.isdisjoint([file.stem, *needs]):
                yield name, needs, title

    def update(self) -> Iterator[tuple[Path, bool]]:
        """Write each golden from neuralobj. Yields its path, and whether it has changed."""
        if self.command or any(file.parent.samefile(FOLDER) for file in self.files.values()):
            raise InputError(
                "--update writes what neuralobj prints, so it takes no --run; and it needs a path"
                " to sessions of your own, since the built-in goldens are Racket's"
            )
        for name, _, _ in list(self.listing()):  # which first finds any that cannot be played
            file = self.files[name]
            text = make_reference(parse_session(read_text(file))).text
            golden = file.with_suffix(".txt")
            if has_changed := not golden.exists() or read_text(golden) != text:
                write_text(golden, text)
            yield golden, has_changed

    def _result(self, file: Path) -> Result:
        if file.stem in self.skip:
            return Result("skipped", "It is skipped by name.")
        checker = Checker(parse_session(read_text(file), None), strict=self.strict)
        skip = (self.skip | {"exact"}) if self.has_words and self.strict else self.skip
        if needs := checker.reference.needs(among=skip):
            return Result("skipped", f"It needs {listed(needs)}.")
        golden = file.with_suffix(".txt")
        if not golden.is_file():
            raise InputError(f"there is no {golden.name} beside it; --update writes one")
        ours = checker.reference.text
        with errors_at(golden.name):
            is_ours = checker.expect(read_text(golden))
        effort = 2 if is_ours and self.failures < 2 else 0
        try:
            result = (
                self._ask(checker, file, effort)
                if self.command
                else checker.check(ours, with_notes=False, effort=0)
            )
        except protocol.Inexpressible as part:
            return Result("skipped", f"The protocol has no words for {part}.")
        except (protocol.BadAnswers, process.OverLimit) as fault:
            result = Result("different", str(fault))
        self.failures += result.verdict == "different"
        if not (result or is_ours):
            result.notes.append(
                f"{golden.name} is not what neuralobj prints; --update writes that."
            )
        return result

    def _ask(self, checker: Checker, file: Path, effort: int) -> Result:
        assert self.command
        session = checker.reference.session
        requests = protocol.requests_for(session) if self.has_words else []
        if self.has_words and not any(request.answers for request in requests):
            raise protocol.Inexpressible("a session that prints no results")
        command = [word.replace("{}", os.path.abspath(file)) for word in self.command]
        finished = process.run(command, protocol.text_of(requests), self.timeout)
        may_fail = session.has_bad_operation and not self.has_words  # as `neuralobj run` does
        if finished.status and not (may_fail and finished.status == 1 and finished.output):
            return Result("different", ending(finished))
        if self.has_words:
            return checker.check_answers(protocol.answers_in(finished.output, requests), effort)
        return checker.check(finished.output, with_notes=False, effort=effort)


def _built_in() -> dict[str, Path]:
    return {name: Path(path) for name, path in built_in_sessions().items()}


def _sessions_in(paths: Sequence[FilePath]) -> dict[str, Path]:
    """Each session's file, by the name that a report gives it."""
    files, built_in = {}, _built_in()
    for name in map(check_path, paths):
        path = Path(name)
        if path.is_dir():
            found = [p for p in path.iterdir() if p.suffix.lower() == ".scm" and p.name[0] != "."]
            if not found:
                raise InputError(f"{name}: there is no .scm file in it, so nothing to test")
            files |= {str(p): p for p in sorted(found, key=lambda p: (p.stem.lower(), p.name))}
        elif name in built_in:
            files[name] = built_in[name]
        elif not path.exists():
            raise InputError(f"{name}: no such file or folder, nor a session that --list shows")
        elif path.suffix.lower() == ".txt":
            raise InputError(f"{name}: that is a golden's name; give the .scm session beside it")
        else:
            files[str(path)] = path
    return files
