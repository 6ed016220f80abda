"""The JSON files that neuralobj saves: each says what it is, and in which version."""

import json
import os
import re
import reprlib
from typing import Any, NamedTuple

from neuralobj import limits
from neuralobj.data.settings import check_int
from neuralobj.data.text_files import FilePath, check_path, read_text, write_text
from neuralobj.errors import InputError
from neuralobj.scheme.reader import parse_number

Document = dict[str, Any]

HEAD = 200  # characters at the start of a file, within which it names its format


class Format(NamedTuple):
    name: str  # the "format" field
    version: int  # the latest
    noun: str  # for messages


def parse_document(text: str, kind: Format) -> Document:
    """The fields of a file in this format, of this version or an earlier one."""
    if not text.strip():
        raise InputError("the file is empty")
    try:
        document = json.loads(text, parse_int=parse_number)
    except RecursionError:
        raise InputError(f"nested deeper than the limit of {limits.NESTING}") from None
    except json.JSONDecodeError as error:
        start, ours = re.sub(r"\s", "", text[:HEAD]), f'{{"format":"{kind.name}"'
        if ours not in start and not ours.startswith(start):
            raise InputError(f"not a {kind.noun}: line {error.lineno} is not JSON") from None
        if text.count("{") > text.count("}"):
            raise InputError(f"the {kind.noun} is cut off, at line {error.lineno}") from None
        raise InputError(f"the {kind.noun} is damaged: line {error.lineno}: {error.msg}") from None
    if not isinstance(document, dict) or document.get("format") != kind.name:
        found = document.get("format") if isinstance(document, dict) else None
        has = f'has "format": {reprlib.repr(found)}, not' if found else 'lacks "format":'
        raise InputError(f'not a {kind.noun}: it is JSON, but {has} "{kind.name}"')
    version = check_int("version", document.get("version"))
    if version > kind.version:
        raise InputError(
            f"saved by a newer neuralobj, in format version {version};"
            f" this one reads {kind.version}"
        )
    return document


def field(document: Document, name: str, kind: type) -> Any:
    """A field that must be there, with this type."""
    if not isinstance(document.get(name), kind):
        found = f"holds {reprlib.repr(document[name])}" if name in document else "is missing"
        raise InputError(f'"{name}" {found}')
    return document[name]


def check_replaceable(path: FilePath, kind: Format) -> None:
    """Refuse a path that holds anything but an empty file, or a whole file of this format."""
    name = check_path(path)
    if not os.path.isfile(name):
        return
    try:
        if text := read_text(name).strip():
            parse_document(text, kind)
    except InputError as error:
        raise InputError(
            f"{name} was left as it is, since only a {kind.noun} or an empty file is replaced"
            f" ({error}); choose another name, or delete it first"
        ) from None


def write_document(path: FilePath, kind: Format, fields: Document, lists: Document) -> None:
    """A line for each of the fields, and then for each item of the lists."""
    fields = {"format": kind.name, "version": kind.version, **fields}
    lines = [f'  "{name}": {json.dumps(value)}' for name, value in fields.items()]
    for name, items in lists.items():
        lines.append(f'  "{name}": [\n    ' + ",\n    ".join(map(json.dumps, items)) + "\n  ]")
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) > limits.FILE_BYTES:
        raise InputError(
            f"the {kind.noun} would take more than the {limits.FILE_BYTES:,} bytes that load"
        )
    check_replaceable(path, kind)
    write_text(path, text)
