"""The Lisp assignment's matrix library. A matrix is a list of rows; a column is [[3], [5], [9]].

No function changes its arguments, and every one verifies their shapes.
"""

import decimal
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from neuralobj.data.examples import as_list
from neuralobj.data.settings import check_int, check_nonnegative, check_seed, check_size
from neuralobj.errors import InputError, errors_at
from neuralobj.generator import random_matrix
from neuralobj.kernel import Matrix, dot

__all__ = [
    "add",
    "e",
    "e_multiply",
    "make_matrix",
    "make_random_matrix",
    "map_m",
    "multiply",
    "print_matrix",
    "scalar_add",
    "scalar_multiply",
    "subtract",
    "subtract_from_scalar",
    "transpose",
]


def _verified(caller: str, matrix: Any) -> Matrix:
    with errors_at(f"in {caller}"):
        rows = as_list(matrix, "a matrix, as a list of rows")
        rows = [row if type(row) is list else as_list(row, "a row of a matrix") for row in rows]
        if not rows or not rows[0]:
            raise InputError("the matrix is empty")
        for n, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(f"row {n} has length {len(row)}, but row 1 has {len(rows[0])}")
    return rows


def _shapes(*matrices: Matrix) -> list[str]:
    return [f"{len(matrix)} by {len(matrix[0])}" for matrix in matrices]


def _map(caller: str, function: Callable[..., Any], *matrices: Matrix) -> Matrix:
    verified = [_verified(caller, matrix) for matrix in matrices]
    shapes = _shapes(*verified)
    if len(set(shapes)) != 1:
        raise InputError(f"in {caller}: the matrices differ in shape: {', '.join(shapes)}")
    return [list(map(function, *rows)) for rows in zip(*verified)]


def _fold(caller: str, operation: Callable[[Any, Any], Any], *matrices: Matrix) -> Matrix:
    return reduce(partial(_map, caller, operation), matrices)


def map_m(function: Callable[..., Any], *matrices: Matrix) -> Matrix:
    """The function applied to corresponding elements."""
    return _map("map_m", function, *matrices)


def transpose(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*_verified("transpose", matrix))]


def make_matrix(i: int, j: int, func: Callable[[None], Any]) -> Matrix:
    """i rows and j columns, each element from a call func(None)."""
    check_size([(check_int("i", i), check_int("j", j))])
    return [[func(None) for _ in range(j)] for _ in range(i)]


def make_random_matrix(i: int, j: int, val: float, *, seed: int | None = None) -> Matrix:
    """i rows and j columns of floats between -val and val."""
    check_size([(check_int("i", i), check_int("j", j))])
    return random_matrix(i, j, check_nonnegative("val", val), [check_seed(seed)])


def e(matrix: Matrix, i: int, j: int) -> float:
    """The element in row i and column j, counting from 1."""
    rows = _verified("e", matrix)
    with errors_at("in e"):
        row = check_int("the row", i, 1, len(rows))
        column = check_int("the column", j, 1, len(rows[0]))
    return rows[row - 1][column - 1]


def print_matrix(matrix: Matrix) -> Matrix:
    """Print a newline and then a row, for each row, as Lisp's ~8,4F does. Returns the matrix."""
    with decimal.localcontext(decimal.Context(rounding=decimal.ROUND_HALF_UP)):
        for row in _verified("print_matrix", matrix):
            print("\n", *(f"{decimal.Decimal(float(x)):8.4f}" for x in row), sep="", end="")
    return matrix


def _product(a: Matrix, b: Matrix) -> Matrix:
    if len(a[0]) != len(b):
        raise InputError("in multiply: cannot multiply {} with {}".format(*_shapes(a, b)))
    columns = transpose(b)
    return [[dot(row, column) for column in columns] for row in a]


def multiply(matrix1: Matrix, matrix2: Matrix, *matrices: Matrix) -> Matrix:
    """The matrix product, from left to right."""
    return reduce(_product, (_verified("multiply", m) for m in (matrix1, matrix2, *matrices)))


def add(matrix1: Matrix, matrix2: Matrix, *matrices: Matrix) -> Matrix:
    return _fold("add", operator.add, matrix1, matrix2, *matrices)


def e_multiply(matrix1: Matrix, matrix2: Matrix, *matrices: Matrix) -> Matrix:
    """The product of corresponding elements."""
    return _fold("e_multiply", operator.mul, matrix1, matrix2, *matrices)


def subtract(matrix1: Matrix, matrix2: Matrix, *matrices: Matrix) -> Matrix:
    """The first matrix less all the others."""
    return _fold("subtract", operator.sub, matrix1, matrix2, *matrices)


def scalar_add(scalar: float, matrix: Matrix) -> Matrix:
    return _map("scalar_add", lambda x: scalar + x, matrix)


def scalar_multiply(scalar: float, matrix: Matrix) -> Matrix:
    return _map("scalar_multiply", lambda x: scalar * x, matrix)


def subtract_from_scalar(scalar: float, matrix: Matrix) -> Matrix:
    return _map("subtract_from_scalar", lambda x: scalar - x, matrix)
