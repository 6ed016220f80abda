"""Compiles through numba's cache on disk, and does without one that is damaged or unwritable."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit

from neuralobj import generator, kernel, options
from neuralobj.engine.work import Work
from neuralobj.kernel import Rule


def compile_checked(
    function: Callable[..., None], work: Work, run: Callable[[Any], object], expected: object
) -> Callable[..., None]:
    """The function compiled, such that run(compiled) gives `expected`."""
    function.__qualname__ = f"{work.name}_{_fingerprint(work.rule)}"

    def attempt(cache: bool, empty_it_first: bool = False) -> Callable[..., None]:
        compiled: Any = njit(nogil=True, error_model="numpy", cache=cache)(function)
        if empty_it_first:
            compiled.recompile()
        if run(compiled) != expected:
            raise ArithmeticError("compiled code gives other digits than Python")
        return compiled  # type: ignore[no-any-return]

    for empty_it_first in (False, True):
        with suppress(Exception):  # a damaged file can raise anything that unpickling can
            return attempt(True, empty_it_first)
    return attempt(cache=False)


def _fingerprint(rule: Rule | None) -> str:
    """numba notices a change to one file only, so the cache is named after all that is compiled."""
    sources: list[Any] = [kernel, generator, options, rule] if rule else [kernel]
    paths = [*sorted(Path(__file__).parent.glob("*.py")), *map(Path, map(inspect.getfile, sources))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:12]
