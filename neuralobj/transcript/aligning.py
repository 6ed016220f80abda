"""Picks, from the numbers in an output, the one that stands for each number of the reference.

It cannot go by value, since the values may be wrong. It goes by shape: a test prints a row for
each example, and a column that repeats the row's number, an input or a target is not an output.
"""

import re
from collections.abc import Iterator
from itertools import product

from neuralobj.transcript.reference import TRACE, Block
from neuralobj.transcript.scanning import Found

MOST_REMARKS = 20  # numbers in titles and banners that may come before a block
_ABOUT_ERROR = re.compile(r"err|loss|sse|diff|target|expect|desire|want", re.IGNORECASE)


def align(blocks: list[Block], numbers: list[Found]) -> tuple[list[Found], list[Found]]:
    """The numbers for the blocks, fewer if they run out; and those left at the end."""
    if len(numbers) == sum(len(block.values) for block in blocks) and not any(
        number.is_whole for number in numbers
    ):
        return numbers, []
    chosen: list[Found] = []
    position = 0
    for block in blocks:
        best: tuple[tuple[int, int], list[Found], int] | None = None
        for picked, stride, end in _readings(block, numbers, position):
            agreeing = list(map(_shows, picked, block.values))
            likely = sum(a or not p.is_whole for a, p in zip(agreeing, picked))
            merit = (likely + all(agreeing), stride)
            if best is None or merit > best[0]:
                best = merit, picked, end
            if block.kind == TRACE and all(agreeing):
                break
        if best is None:
            return chosen + [n for n in numbers[position:] if not n.is_whole][
                : len(block.values)
            ], []
        chosen += best[1]
        position = best[2]
    return chosen, numbers[position:]


def _shows(number: Found, value: float) -> bool:
    """Whether the number could be this value, printed to its own length."""
    exact = number.is_whole or number.decimals is None
    return abs(number.value - value) <= 1e-6 + (
        0 if exact else 0.5 * 0.1 ** max(1, number.decimals or 0)
    )


def _readings(
    block: Block, numbers: list[Found], position: int
) -> Iterator[tuple[list[Found], int, int]]:
    """Ways to read the block: its numbers, how many each row takes up, and where it ends."""
    rows, known = len(block.values) // block.width, _known_columns(block)
    strides = [block.width]
    if block.examples:
        n_in, n_out = len(block.examples.inputs.given[0]), block.width
        extras = product((0, 1), (0, n_in - 1, n_in, n_in + 1), (0, n_out), (0, 1, n_out))
        strides = sorted({n_out + sum(extra) for extra in extras})
    for start, must_agree in _starts(block, numbers, position, strides[-1]):
        for stride in strides:
            end = start + rows * stride
            if end > len(numbers):
                break
            columns = (numbers[start + k : end : stride] for k in range(stride))
            outputs = _output_columns(columns, known, block.width, stride - block.width)
            picked = [number for row in zip(*outputs) for number in row]
            if picked and (not must_agree or all(map(_shows, picked, block.values))):
                yield picked, stride, end


def _starts(
    block: Block, numbers: list[Found], position: int, stride: int
) -> list[tuple[int, bool]]:
    """Where the block may start, and whether only the right values would justify that."""
    anchor = position  # the first number that is not whole lies in the block's first row, or before
    while anchor < len(numbers) and numbers[anchor].is_whole:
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
    inputs, targets = block.examples
    rows = len(inputs)
    counting = [tuple(range(first, first + rows)) for first in (0, 1)]
    return [*zip(*inputs.floats), *zip(*targets.floats), *counting, (1,) * rows]


def _output_columns(
    columns: Iterator[list[Found]], known: list[tuple[float, ...]], width: int, spare: int
) -> list[list[Found]]:
    """The `width` columns that remain when `spare` others are accounted for, or none."""
    unused = list(known)
    outputs: list[list[Found]] = []
    for column in columns:
        echo = next((k for k in unused if all(map(_shows, column, k))), None) if spare else None
        if echo is not None:
            unused.remove(echo)
            spare -= 1
        elif spare and all(_ABOUT_ERROR.search(number.before) for number in column):
            spare -= 1
        elif spare and len(outputs) == width and all(number.is_whole for number in column):
            spare -= 1  # an output rounded to a class
        elif len(outputs) == width:
            return []
        else:
            outputs.append(column)
    return outputs
