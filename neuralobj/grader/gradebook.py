"""Grades several files or whole classes side by side, with one result for each student."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from neuralobj.data.text_files import read_text
from neuralobj.engine import threads
from neuralobj.errors import InputError, listed, one_line, shorten
from neuralobj.extras.progress import progress
from neuralobj.grader.archives import STUDENT_BYTES, Copier, safe_name
from neuralobj.grader.grading import HELPERS, NAMES, Options, likely_parts, mark
from neuralobj.grader.languages import BY_SUFFIX, NotGraded, is_source
from neuralobj.grader.lisp.parts import JUDGES
from neuralobj.grader.marks import Grade, Part
from neuralobj.grader.students import Student, is_class, students_in
from neuralobj.programs.process import scratch_folder

_DEFINITION = re.compile(rf"\bdef\w*[\s(]+({'|'.join(NAMES).replace('-', '[-_]')})".encode(), re.I)


def grade_all(paths: list[str], options: Options, own: list[str]) -> list[Grade]:
    """Each path is a solution or a class. `own` are the teacher's files, which are no student's."""

    def work(job: str | Student) -> Grade:
        row = _row(job, options)
        advance(1)
        return row

    with scratch_folder() as scratch:
        jobs: list[str | Student] = []
        for n, path in enumerate(paths):
            jobs += students_in(path, Path(scratch, str(n)), own) if is_class(path) else [path]
        with progress("Grading", len(jobs)) as advance:
            rows = threads.map_in_threads(work, jobs, tidy=True)  # so no scratch folder is left
    rows = _without_helpers(jobs, rows)
    return [row.weighed(options.points) for row in _out_of_the_class_s_maximum(rows)]


def _row(job: str | Student, options: Options) -> Grade:
    file = job if isinstance(job, str) else job.file
    try:
        row = _file(job, file, options) if isinstance(job, str) else _student(job, options)
    except (InputError, OSError) as error:
        row = Grade(file, [], not_graded=one_line(getattr(error, "strerror", "") or str(error)))
    except Exception as error:  # which must cost the rest of the class nothing
        row = Grade(file, [], not_graded=one_line(f"the grader itself failed, with {error!r}"))
    return row if isinstance(job, str) else replace(row, student=job.name, student_id=job.id)


def _file(path: str, origin: str, options: Options) -> Grade:
    """One that is absent, or is not text, scores 0."""
    parts = likely_parts(path)
    try:
        read_text(path)
    except (InputError, FileNotFoundError) as error:
        why = f"{origin}: {getattr(error, 'strerror', error)}"
        return Grade(origin, _all_lost(parts, why), unread=why)
    return replace(mark(path, options), file=origin)


def _student(student: Student, options: Options) -> Grade:
    (name, first), *others = student.uploads.items()
    if not others and name == first.name and is_source(name) and first.is_file():
        return _file(str(first), student.file, options)  # in place, so that it can load a neighbour
    with scratch_folder() as scratch:
        copier = Copier(STUDENT_BYTES)
        for name, path in student.uploads.items():
            copier.copy(path, Path(scratch, safe_name(name)), f"{student.home}/{path.name}")
        sources = [path for path in copier.origins if is_source(path.name)]
        programs = _programs({p: _file(str(p), copier.origins[p], options) for p in sources})
        for path in [] if programs else copier.origins:
            if _DEFINITION.search(path.read_bytes()):
                raise NotGraded(f"{path.name} looks like a program, but has no program's ending")
    if copier.refusals and not any(row.defined for row in programs):
        raise NotGraded(copier.refusals[0])
    if len(programs) > 1:
        files = listed([row.file.removeprefix(f"{student.home}/") for row in programs])
        raise NotGraded(f"there are several programs, {files}; grade the right one by its name")
    handed_in = shorten(", ".join(path.name for path in copier.origins), 200) or "nothing"
    why = f"No file is a program that ends in {', '.join(BY_SUFFIX)}. Handed in: {handed_in}"
    return programs[0] if programs else Grade(student.file, _all_lost(JUDGES, why))


def _programs(rows: dict[Path, Grade]) -> list[Grade]:
    """The rows of the files that define the assignment's functions, and that no other loads."""
    texts = {path: path.read_bytes() for path in rows}

    def is_answer(path: Path, row: Grade) -> bool:
        """A file that only tests another has all its functions from that one."""
        borrows = any(rows[other].defined == row.defined for other in rows.keys() & row.loaded)
        return bool(row.defined - HELPERS and (_DEFINITION.search(texts[path]) or not borrows))

    answers = [path for path, row in rows.items() if is_answer(path, row)]
    # Failing those, one that tries to, so that the reason for its 0 is given.
    answers = answers or [path for path in rows if _DEFINITION.search(texts[path])]
    tops = [path for path in answers if not any(path in rows[other].loaded for other in answers)]
    copies_once = {texts[path]: path for path in reversed(tops or answers)}
    return [rows[path] for path in sorted(copies_once.values()) or list(rows)[:1]]


def _without_helpers(jobs: Sequence[str | Student], rows: list[Grade]) -> list[Grade]:
    """A file by itself in a class is no student, if it only serves another that loads it."""
    loaded = {file for row in rows for file in row.loaded}
    serving = [isinstance(job, Student) and loaded & {*job.uploads.values()} for job in jobs]
    return [row for row, serves in zip(rows, serving) if row.defined - HELPERS or not serves]


def _out_of_the_class_s_maximum(rows: list[Grade]) -> Iterator[Grade]:
    """A student who defines nothing has the parts that most of the others have."""
    counts = Counter(tuple(part.name for part in row.parts) for row in rows if row.defined)
    for row in rows:
        if counts and row.student and row.parts and not row.defined:
            row = replace(row, parts=_all_lost(counts.most_common(1)[0][0], row.parts[0].reason))
        yield row


def _all_lost(names: Iterable[str], reason: str) -> list[Part]:
    return [Part(name, "missing", one_line(reason)) for name in names]
