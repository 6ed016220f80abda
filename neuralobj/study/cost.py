"""Says at the start when training will be long, or will need gigabytes."""

import math
import sys
from importlib.util import find_spec

from neuralobj import engine
from neuralobj.errors import counted
from neuralobj.study import recipes
from neuralobj.tables.table import Table

LONG = 20  # seconds
LARGE = 1e9  # bytes
COMPILED_SPEED = 170  # roughly, in lanes against plain Python
SECONDS_A_ROW, SECONDS_A_NUMBER = 50e-6, 0.5e-6  # scaling and scoring, which are not compiled
BYTES_A_NUMBER = 100  # in each fit that is under way


def plain_seconds(table: Table, recipe: recipes.Recipe) -> float:
    """Roughly, for one fit in plain Python."""
    return recipes.seconds(recipe, table[0], len(table))


def announce(table: Table, to_fit: list[recipes.Recipe], fits_each: int) -> None:
    """To the engine, and on standard error, whether or not that is a terminal."""
    seconds = sum(plain_seconds(table, recipe) for recipe in to_fit) * fits_each
    fits = len(to_fit) * fits_each
    numbers = len(table) * sum(column.width for column in table.inputs + table.targets)
    engine.expect(seconds)
    is_compiled = engine.will_compile()
    if is_compiled:
        uncompiled = len(table) * SECONDS_A_ROW + numbers * SECONDS_A_NUMBER
        seconds = seconds / COMPILED_SPEED + uncompiled * fits
    remarks = []
    if seconds > LONG:
        minutes = math.ceil(seconds / 60)
        time = counted(minutes, "minute") if minutes < 120 else counted(minutes // 60, "hour")
        remarks.append(f"This may take {time}{'' if is_compiled else ' in plain Python'}.")
        if not find_spec("numba"):
            remarks.append(
                "The `fast` extra, which installs numba, would make it far quicker with the same"
                " result."
            )
    at_once = min(fits, engine.cores()) if is_compiled else 1
    if (size := numbers * BYTES_A_NUMBER * at_once) > LARGE:
        remarks.append(f"It may need {math.ceil(size / 1e9)} GB of memory.")
    if remarks:
        print(*remarks, file=sys.stderr, flush=True)
