"""Grades several files or whole classes side by side, with one result for each student."""

import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neuralobj import engine
from neuralobj.checker.quotes import printable
from neuralobj.data.text_files import read_text
from neuralobj.errors import InputError, listed, shorten
from neuralobj.extras.progress import progress
from neuralobj.grader.archives import STUDENT_BYTES, Copier, safe_name
from neuralobj.grader.grading import HELPERS, NAMES, Marked, Options, all_lost, likely_parts, mark
from neuralobj.grader.languages import BY_SUFFIX, NotGraded, is_source
from neuralobj.grader.lisp.parts import JUDGES
from neuralobj.grader.marks import Grade
from neuralobj.grader.students import Student
from neuralobj.programs.process import LOOK

_DEFINITION = re.compile(rf"\bdef\w*[\s(]+({'|'.join(NAMES).replace('-', '[-_]')})".encode(), re.I)


class Row(NamedTuple):
    grade: Grade
    marked: Marked | None = None
    unread: str = ""  # why it has no program to run


def grade_all(jobs: Sequence[str | Student], options: Options) -> list[Row]:
    """On Ctrl-C, every program is ended before this returns."""
    with ThreadPoolExecutor(engine.cores()) as pool, progress("Grading", len(jobs)) as advance:
        try:
            futures = [pool.submit(_row, job, options) for job in jobs]
            waiting = set(futures)
            while waiting:
                finished, waiting = wait(waiting, LOOK)
                for _ in finished:
                    advance(1)
            rows = [future.result() for future in futures]
        finally:
            options.stop.set()
            pool.shutdown(cancel_futures=True)
    return _out_of_the_class_s_maximum(_without_helpers(jobs, rows))


def _row(job: str | Student, options: Options) -> Row:
    if isinstance(job, str):
        blank = Grade(job, [])
    else:
        only = f"/{next(iter(job.uploads.values())).name}" if len(job.uploads) == 1 else ""
        blank = Grade(job.home + only, [], job.name, job.id)
    try:
        return _file(job, options, blank) if isinstance(job, str) else _student(job, options, blank)
    except (InputError, OSError) as error:
        why = getattr(error, "strerror", None) or str(error)
    except Exception as error:  # which must cost the rest of the class nothing
        why = f"the grader itself failed, with {error!r}"
    return Row(replace(blank, not_graded=printable(why)))


def _file(path: str, options: Options, blank: Grade) -> Row:
    """One that is absent, or is not text, scores 0."""
    parts = likely_parts(path)
    try:
        read_text(path)
    except (InputError, FileNotFoundError) as error:
        why = f"{blank.file}: {getattr(error, 'strerror', error)}"
        return Row(replace(blank, parts=all_lost(parts, why)), unread=why)
    marked = mark(path, options)
    return Row(replace(blank, parts=marked.parts), marked)


def _student(student: Student, options: Options, blank: Grade) -> Row:
    (name, first), *others = student.uploads.items()
    if not others and name == first.name and is_source(name) and first.is_file():
        return _file(str(first), options, blank)  # where it is, so that it can load a neighbour
    with tempfile.TemporaryDirectory(prefix="neuralobj-", ignore_cleanup_errors=True) as scratch:
        copier = Copier(STUDENT_BYTES)
        for name, path in student.uploads.items():
            copier.copy(path, Path(scratch, safe_name(name)), f"{student.home}/{path.name}")
        rows = {
            path: _file(str(path), options, replace(blank, file=origin))
            for path, origin in copier.origins.items()
            if is_source(path.name)
        }
        programs = [rows[path] for path in _programs(rows)]
        for path in [] if programs else copier.origins:
            if _DEFINITION.search(path.read_bytes()):
                raise NotGraded(f"{path.name} looks like a program, but has no program's ending")
    if copier.refusals and not any(row.marked and row.marked.defined for row in programs):
        raise NotGraded(copier.refusals[0])
    if len(programs) > 1:
        files = listed([row.grade.file.removeprefix(f"{student.home}/") for row in programs])
        raise NotGraded(f"there are several programs, {files}; grade the right one by its name")
    if programs:
        return programs[0]
    handed_in = shorten(", ".join(path.name for path in copier.origins), 200) or "nothing"
    why = f"No file is a program that ends in {', '.join(BY_SUFFIX)}. Handed in: {handed_in}"
    return Row(replace(blank, parts=all_lost(JUDGES, why)), unread=why)


def _programs(rows: dict[Path, Row]) -> list[Path]:
    """The files that define the assignment's functions, and that no other such file loads."""
    texts = {path: path.read_bytes() for path in rows}
    marked = {path: row.marked for path, row in rows.items() if row.marked}
    loads = {path: marked.keys() & set(map(Path, its.loaded)) for path, its in marked.items()}

    def only_tests(path: Path) -> bool:
        has_it_all = any(marked[other].defined == marked[path].defined for other in loads[path])
        return has_it_all and not _DEFINITION.search(texts[path])

    answers = [path for path in marked if marked[path].defined - HELPERS and not only_tests(path)]
    # Failing those, one that tries to, so that the reason for its 0 is given.
    answers = answers or [path for path in rows if _DEFINITION.search(texts[path])]
    tops = [path for path in answers if not any(path in loads.get(p, ()) for p in answers)]
    copies_once = {texts[path]: path for path in reversed(tops or answers)}
    return sorted(copies_once.values()) or list(rows)[:1]


def _without_helpers(jobs: Sequence[str | Student], rows: list[Row]) -> list[Row]:
    """A file by itself in a class is no student, if it only serves another that loads it."""
    loaded = {Path(file) for row in rows if row.marked for file in row.marked.loaded}
    return [
        row
        for job, row in zip(jobs, rows)
        if isinstance(job, str)
        or loaded.isdisjoint(job.uploads.values())
        or (row.marked and row.marked.defined - HELPERS)
    ]


def _out_of_the_class_s_maximum(rows: list[Row]) -> list[Row]:
    """A student who defines nothing has the parts that most of the others have."""
    answered = [row for row in rows if row.marked and row.marked.defined]
    counts = Counter(tuple(part.name for part in row.grade.parts) for row in answered)

    def fitted(row: Row) -> Row:
        if row in answered or not (counts and row.grade.student and row.grade.parts):
            return row
        parts = all_lost(counts.most_common(1)[0][0], row.grade.parts[0].reason)
        return row._replace(grade=replace(row.grade, parts=parts))

    return list(map(fitted, rows))
