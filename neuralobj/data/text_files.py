"""Reading and writing whole text files."""

import json
import os
from typing import BinaryIO

from neuralobj import limits
from neuralobj.errors import InputError, InputTypeError

FilePath = str | os.PathLike[str]


def check_path(path: object) -> str:
    """Refuses a number, which open() would take for a file descriptor."""
    if not isinstance(path, str | os.PathLike):
        raise InputTypeError(f"expected the path of a file, not {type(path).__name__}")
    return os.path.expanduser(os.fsdecode(path))


def read_text(path: FilePath, encoding: str | None = None) -> str:
    with open(check_path(path), "rb") as file:
        return read_stream(file, encoding)


def read_stream(stream: BinaryIO, encoding: str | None = None) -> str:
    """Text with plain line ends. With no encoding it is UTF-8, -16 or -32, and other bytes stay
    distinct, as escapes."""
    raw = stream.read(limits.FILE_BYTES + 1)
    if len(raw) > limits.FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {limits.FILE_BYTES:,} bytes")
    errors = "strict" if encoding else "backslashreplace"
    try:
        text = raw.decode(encoding or json.detect_encoding(raw), errors).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not in the encoding {encoding}") from None
    except (LookupError, TypeError, ValueError):
        raise InputError(f"encoding must be a name such as cp1252, not {encoding!r}") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"line {line} has a NUL byte, as a binary file does; save it as plain text"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def check_writable(path: FilePath) -> None:
    """For a command to ask before its long work, and not after it."""
    name = check_path(path)
    folder = os.path.dirname(name) or "."
    if not os.path.isdir(folder):
        raise InputError(f"{name}: there is no such folder")
    if os.path.isdir(name) or not os.access(folder, os.W_OK):
        raise InputError(f"{name}: cannot write a file there")


def write_text(path: FilePath, text: str) -> None:
    """Replace the file in one step, so that a failure or a kill leaves the earlier one whole."""
    name = check_path(path)
    target = os.path.realpath(name)
    exists = os.path.exists(target)
    if exists and not (os.path.isfile(target) and os.access(target, os.W_OK)):
        raise InputError(f"{name}: not a file that can be written")
    draft = os.path.join(os.path.dirname(target), f".neuralobj-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            if exists:
                os.chmod(draft, os.stat(target).st_mode & 0o777)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), name) from None
    finally:
        if os.path.exists(draft):
            os.remove(draft)
