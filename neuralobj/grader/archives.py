"""Copies what was handed in, with its archives unpacked, into a scratch folder."""

import gzip
import io
import os
import re
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from neuralobj.errors import errors_at
from neuralobj.grader.languages import NotGraded, is_source

CLASS_BYTES, STUDENT_BYTES = 2_000_000_000, 200_000_000
MOST_FILES = 50_000
MOST_ARCHIVES = 3  # one inside another, in a student's work
MOST_FOLDERS = 30  # likewise
OTHER_BYTES = 1_000_000  # a larger file that is neither program nor archive is copied empty

ARCHIVE = re.compile(r"\.(zip|tar|tar\.gz|tgz|rar|7z)$", re.IGNORECASE)
LITTER = re.compile(r"[.#].*|.*~|__MACOSX|__pycache__|site-packages|node_modules", re.DOTALL)
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
# All that zipfile, tarfile and gzip raise for a damaged file, or one with a password.
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, struct.error),
    *(EOFError, OSError, OverflowError, RuntimeError, ValueError),
)

Reader = Callable[[], bytes]


def safe_name(name: str) -> str:
    """A name that every system takes as one plain file's."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|[. ]$', "_", name)
    return f"_{name}" if os.name == "nt" and _DEVICE.match(name) else name


class Copier:
    """Keeps within the limits, over all that it copies."""

    def __init__(self, most_bytes: int) -> None:
        self.origins: dict[Path, str] = {}  # where each copy is in the download
        self.refusals: list[str] = []  # of archives that `copy` could not unpack
        self._most_bytes, self._bytes, self._files = most_bytes, 0, 0

    def copy(self, source: Path, target: Path, origin: str) -> None:
        """A file or a folder. An archive becomes a folder."""
        if source.is_dir():
            for entry in sorted(source.iterdir()):
                if not (LITTER.fullmatch(entry.name) or (entry.is_symlink() and entry.is_dir())):
                    self.copy(entry, target / entry.name, f"{origin}/{entry.name}")
        elif source.is_file():
            self._add(target, origin, source.stat().st_size, source.read_bytes, MOST_ARCHIVES)

    def unpack(self, archive: Path, target: Path) -> None:
        """Archives inside this one stay packed."""
        with errors_at(archive), open(archive, "rb") as file:
            self._unpack(file, archive.name, target, "", None)

    def _add(self, target: Path, origin: str, size: int, read: Reader, depth: int | None) -> None:
        """`depth` is how many more archives may be opened, or None to leave them packed."""
        is_archive = ARCHIVE.search(target.name)
        is_wanted = is_archive or is_source(target.name) or size <= OTHER_BYTES
        self._count(size if is_wanted else 0, files=1)
        content = read() if is_wanted else b""
        if not is_archive or depth is None:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
            self.origins[target] = origin
            return
        try:
            if not depth:
                raise NotGraded(f"archives are nested deeper than the limit of {MOST_ARCHIVES}")
            self._unpack(io.BytesIO(content), target.name, target, origin, depth - 1)
        except NotGraded as error:
            self.refusals.append(f"{origin}: {error}")

    def _unpack(
        self, file: io.BufferedIOBase, name: str, target: Path, origin: str, depth: int | None
    ) -> None:
        if name.lower().endswith((".rar", ".7z")):
            raise NotGraded("only zip and tar archives can be unpacked")
        members = self._in_zip if name.lower().endswith(".zip") else self._in_tar
        try:
            for path, size, read in members(file):
                names = [part for part in re.split(r"[/\\]", path) if part not in ("", ".", "..")]
                if len(names) > MOST_FOLDERS:
                    raise NotGraded(f"folders are nested deeper than the limit of {MOST_FOLDERS}")
                if names and not any(map(LITTER.fullmatch, names)):
                    its_target = target.joinpath(*map(safe_name, names))
                    self._add(its_target, "/".join([origin, *names]), size, read, depth)
        except NotGraded:
            raise
        except _DAMAGE as error:
            why = getattr(error, "strerror", "") or str(error)
            why = "it has a password" if "password" in why else why
            raise NotGraded(f"it cannot be unpacked: {why}") from None

    def _in_zip(self, file: io.BufferedIOBase) -> Iterator[tuple[str, int, Reader]]:
        def read(member: zipfile.ZipInfo) -> bytes:
            # zipfile inflates the other methods without regard to the stated size.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise NotGraded("it is compressed in an unusual way; unpack it by hand")
            with archive.open(member) as stream:
                return stream.read(member.file_size + 1)

        with zipfile.ZipFile(file) as archive:
            for member in archive.infolist():
                if not member.filename.endswith(("/", "\\")):
                    yield member.filename, member.file_size, partial(read, member)

    def _in_tar(self, file: io.BufferedIOBase) -> Iterator[tuple[str, int, Reader]]:
        is_gzipped = file.read(2) == b"\x1f\x8b"
        file.seek(0)
        content = (gzip.GzipFile(fileobj=file) if is_gzipped else file).read(STUDENT_BYTES + 1)
        if len(content) > STUDENT_BYTES:
            raise NotGraded(f"it unpacks to more than the limit of {STUDENT_BYTES:,} bytes")
        self._count(len(content), files=0)
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as archive:
            for member in archive:
                self._count(0, files=not member.isfile())
                if member.isfile() and (stream := archive.extractfile(member)):
                    yield member.name, max(0, member.size), stream.read

    def _count(self, size: int, files: int) -> None:
        self._bytes, self._files = self._bytes + size, self._files + files
        if self._bytes > self._most_bytes:
            raise NotGraded(f"it unpacks to more than the limit of {self._most_bytes:,} bytes")
        if self._files > MOST_FILES:
            raise NotGraded(f"it has more than the limit of {MOST_FILES:,} files")
