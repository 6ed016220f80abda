"""Picks, from the numbers in an output, the one that stands for each number of the reference.

It cannot go by value alone, since the values may be wrong. It goes by shape: a test prints a row
for each example, and a column that repeats the row's number, an input or a target is not an output.
"""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from neuralobj.checker.reference import ERROR, TRACE, Block
from neuralobj.checker.scanner import Found

MOST_REMARKS = 20  # numbers in titles and banners that may come before a block
MOST_WHOLE = 2000  # whole numbers that may, as in an echo of the examples
_ABOUT_ERROR = re.compile(r"err|loss|sse|diff|target|expect|desire|want", re.IGNORECASE)

Numbers = list[Found]


class Layout(NamedTuple):
    """One way to read a block."""

    merit: tuple[int, bool, int]
    numbers: list[Found]
    end: int


def align(blocks: list[Block], numbers: list[Found]) -> tuple[list[Found], list[Found]]:
    """The numbers for the blocks, fewer if they run out; and those left at the end."""
    expected = sum(len(block.values) for block in blocks)
    if len(numbers) == expected and not any(number.is_whole for number in numbers):
        return numbers, []
    chosen: list[Found] = []
    position = 0
    for n, block in enumerate(blocks):
        best = max(_readings(block, numbers, position), key=lambda r: r.merit, default=None)
        if best is None:
            rest = [number for number in numbers[position:] if not number.is_whole]
            return chosen + rest[: len(block.values)], []
        chosen += best.numbers
        position = best.end
        if block.kind == ERROR and position < len(numbers) and len(numbers) > expected:
            error, again = chosen[-1], numbers[position]
            is_next = any(_shows(again, later.values[0]) for later in blocks[n + 1 : n + 2])
            if _shows(again, error.value) and _shows(error, again.value) and not is_next:
                position += 1  # a REPL shows the error once more, as the value returned
    return chosen, numbers[position:]


def _shows(number: Found, value: float) -> bool:
    """Whether the number could be this value, printed to its own length."""
    exact = number.is_whole or number.decimals is None
    rounding = 0 if exact else 0.5 * 0.1 ** max(1, number.decimals or 0)
    return abs(number.value - value) <= 1e-6 + rounding


def _readings(block: Block, numbers: list[Found], position: int) -> Iterator[Layout]:
    rows, known = len(block.values) // block.width, _known_columns(block)
    strides = [block.width]  # how many numbers a row may take up
    if block.examples:
        n_in, n_out = len(block.examples.inputs.given[0]), block.width
        extras = product((0, 1), (0, n_in - 1, n_in, n_in + 1), (0, n_out), (0, 1, n_out))
        strides = sorted({n_out + sum(extra) for extra in extras})
    for (start, doubtful), stride in product(
        _starts(block, numbers, position, strides[-1]), strides
    ):
        end = start + rows * stride
        if end > len(numbers):
            continue
        columns = (numbers[start + k : end : stride] for k in range(stride))
        outputs, explained = _output_columns(columns, known, block, stride - block.width)
        picked = [number for row in zip(*outputs) for number in row]
        agreeing = list(map(_shows, picked, block.values))
        if picked and (all(agreeing) or (explained and not doubtful)):
            likely = sum(agrees or not number.is_whole for agrees, number in zip(agreeing, picked))
            yield Layout((likely + all(agreeing), explained, stride), picked, end)


def _starts(
    block: Block, numbers: list[Found], position: int, stride: int
) -> list[tuple[int, bool]]:
    """Where the block may start, and whether only the right values would justify that."""
    anchor = position  # the first number that is not whole lies in the block's first row, or before
    while anchor < min(len(numbers), position + MOST_WHOLE) and numbers[anchor].is_whole:
        anchor += 1
    soon = range(position, min(position + 4, anchor + 1))
    near = sorted({*soon, *range(max(position, anchor - stride), anchor + 1)})
    starts = [(start, block.kind == TRACE and start > position) for start in near]
    for start in range(anchor, min(len(numbers), anchor + MOST_REMARKS)):
        if not (numbers[start].in_remark or numbers[start].is_whole):
            break
        starts.append((start + 1, True))
    return starts


def _known_columns(block: Block) -> list[tuple[float, ...]]:
    """What a program may print beside the outputs: row numbers, a bias, inputs and targets."""
    if not block.examples:
        return []
    inputs, targets, _ = block.examples
    rows = len(inputs)
    counting = [tuple(range(first, first + rows)) for first in (0, 1)]
    return [*zip(*inputs.floats), *zip(*targets.floats), *counting, (1,) * rows]


def _output_columns(
    columns: Iterator[Numbers], known: list[tuple[float, ...]], block: Block, spare: int
) -> tuple[list[Numbers], bool]:
    """The columns of outputs, or none; and whether the `spare` others are all accounted for."""
    unused, explained = list(known), True
    outputs: list[Numbers] = []
    for column in columns:
        echo = next((k for k in unused if all(map(_shows, column, k))), None) if spare else None
        if echo is not None:
            unused.remove(echo)
        elif spare and all(_ABOUT_ERROR.search(number.before) for number in column):
            pass
        elif len(outputs) < block.width:
            outputs.append(column)
            continue
        elif not all(number.is_whole for number in column):  # as outputs rounded to classes are
            if not _shows(outputs[0][-1], block.values[-block.width]):
                return [], False
            explained = False
        spare -= 1
    return outputs, explained
