"""generator.shuffled as machine code. The arithmetic is a record of generator.below."""

from array import array
from collections.abc import Callable
from functools import cache
from typing import Any

from neuralobj import generator
from neuralobj.engine.compiled.llvm import DOUBLE, POINTER, ROW, WORD, Function
from neuralobj.engine.recording import Recorded, operations

ON_WORDS = {"+": "add", "*": "mul", "&": "and_", "^": "xor", ">>": "lshr"}  # these wrap at 64 bits
SAMPLE = 20  # rows


@cache
def shuffler() -> Callable[[int, int, int, int], int]:
    """shuffle(address, count, times, state) shuffles runs of 2 or more rows. Gives the state."""
    code = Function(POINTER, WORD, WORD, WORD)
    first, count, times, seed = code.arguments
    state = code.variable(seed)
    with code.loop(times) as time:
        order = code.element(first, code.mul(time, count), ROW)
        with code.loop(code.sub(count, WORD(1))) as done:
            choices = code.sub(count, done)
            j, new_state = _below(code, choices, code.load(state))
            code.store(new_state, state)
            places = [code.element(order, k, ROW) for k in (code.sub(choices, WORD(1)), j)]
            rows = [code.load(place, typ=ROW) for place in places]
            for row, place in zip(rows, reversed(places)):
                code.store(row, place)
    shuffle: Callable[..., int] = code.machine_code(code.load(state))
    sample, random = array("I", range(SAMPLE)), [0]
    new_state = shuffle(sample.buffer_info()[0], SAMPLE, 1, 0)
    if (sample.tolist(), new_state) != (generator.shuffled(range(SAMPLE), random), random[0]):
        raise ArithmeticError("its shuffle is not Python's")
    return shuffle


def _below(code: Function, count: Any, state: Any) -> tuple[Any, Any]:
    """The draw, and the generator's state after it."""
    variables: list[Any] = [Recorded("count"), Recorded("state")]
    values, random = dict(zip(variables, (count, state))), variables[1:]
    draw = generator.below(variables[0], random)
    for step in operations([draw, *random]):
        operands = [
            values[x] if isinstance(x, Recorded) else WORD(x) if type(x) is int else DOUBLE(x)
            for x in step.operands
        ]
        if step.operation == "floor":
            values[step] = code.fptosi(*operands, WORD)  # which is never negative
        elif all(x.type == WORD for x in operands):
            values[step] = getattr(code, ON_WORDS[step.operation])(*operands)
        else:  # a product of floats, or of a float and a word of at most 53 bits
            floats = [code.sitofp(x, DOUBLE) if x.type == WORD else x for x in operands]
            values[step] = {"*": code.fmul}[step.operation](*floats)
    return values[draw], values[random[0]]
