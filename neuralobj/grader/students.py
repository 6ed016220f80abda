"""Who handed in what, in a class as Canvas or Moodle gives it, or as a teacher has filed it."""

import os
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from neuralobj.grader.archives import ARCHIVE, CLASS_BYTES, LITTER, Copier
from neuralobj.grader.languages import NotGraded, is_source

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
CANVAS = re.compile(r"(?P<name>.+?)_(?:LATE_|late_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)")
SENT_AGAIN = re.compile(r"-\d\d?(?=\.\w+$)")
# By itself, such a file is nobody's solution.
NO_STUDENT = re.compile(
    r"readme.*|.*\.(pdf|docx?|odt|rtf|pages|tex|txt|md|html?|xlsx?|csv|json|data|png|jpe?g"
    r"|fasl|pyc|zo|bak|orig|swp|db|ini)",
    re.IGNORECASE,
)


class Student(NamedTuple):
    name: str
    id: str
    uploads: dict[str, Path]  # files and folders, by their own names
    home: str = ""  # where they are in the download

    @property
    def file(self) -> str:
        first, *others = self.uploads.values()
        return self.home if others else f"{self.home}/{first.name}"


def is_class(path: str) -> bool:
    return os.path.isdir(path) or bool(ARCHIVE.search(path))


def students_in(path: str, scratch: Path, others: list[str]) -> list[Student]:
    """An archive is unpacked into `scratch`. `others` are the teacher's own files and folders."""
    top = Path(path).resolve()
    if not top.is_dir():
        top = scratch
        top.mkdir()
        Copier(CLASS_BYTES).unpack(Path(path), top)
    entries, own = [top], [Path(other).resolve() for other in others]
    while len(entries) == 1 and entries[0].is_dir() and not MOODLE.fullmatch(entries[0].name):
        inside = sorted(entries[0].iterdir())
        entries = [entry for entry in inside if entry not in own and _is_work(entry)]
        if any(entry.is_symlink() for entry in entries):  # which may lead round in a circle
            break
    if not entries:
        raise NotGraded(f"{path}: there is no solution in it")
    home = Path(path, os.path.relpath(entries[0].parent, top)).as_posix()
    students = sorted(_grouped(entries), key=lambda student: student.name.casefold())
    counts = Counter(student.name.casefold() for student in students)

    def told_apart(student: Student) -> str:
        """Namesakes get their numbers, or the full names of their files."""
        mark = student.id or "".join(student.uploads)
        return student.name if counts[student.name.casefold()] == 1 else f"{student.name} ({mark})"

    return [student._replace(name=told_apart(student), home=home) for student in students]


def _is_work(entry: Path) -> bool:
    if LITTER.fullmatch(entry.name):
        return False
    is_named = MOODLE.fullmatch(entry.name) or CANVAS.fullmatch(entry.name)
    is_misnamed = entry.suffix == ".txt" and is_source(entry.stem)
    return bool(is_named or is_misnamed or entry.is_dir() or not NO_STUDENT.fullmatch(entry.name))


def _grouped(entries: list[Path]) -> list[Student]:
    students: dict[str, Student] = {}
    canvas: dict[str, list[tuple[int, str, Path]]] = {}
    for entry in entries:
        if found := MOODLE.fullmatch(entry.name):
            student = students.setdefault(found["id"], Student(found["name"], found["id"], {}))
            student.uploads[found["file"] or entry.name] = entry
        elif entry.is_file() and (found := CANVAS.fullmatch(entry.name)):
            students.setdefault(found["id"], Student(found["name"], found["id"], {}))
            canvas.setdefault(found["id"], []).append((int(found["upload"]), found["file"], entry))
        else:
            name = entry.name if entry.is_dir() else re.sub(r"(\.tar)?\.\w+$", "", entry.name)
            students[f"/{entry.name}"] = Student(name, "", {entry.name: entry})
    for id, uploads in canvas.items():
        students[id].uploads.update(_latest(uploads))
    return list(students.values())


def _latest(uploads: list[tuple[int, str, Path]]) -> dict[str, Path]:
    """Canvas calls a second hw.lisp hw-1.lisp. But part-1.lisp is a name, if a file loads it."""
    texts = {path: path.read_bytes() for _, name, path in uploads if is_source(name)}
    latest: dict[str, tuple[str, Path]] = {}
    for _, name, path in sorted(uploads):
        others = b"\n".join(text for other, text in texts.items() if other != path)
        while SENT_AGAIN.search(name) and os.fsencode(Path(name).stem) not in others:
            name = SENT_AGAIN.sub("", name)
        latest[name.casefold()] = name, path
    return dict(latest.values())
