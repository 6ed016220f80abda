import pytest
from support import printed

from neuralobj import matrix as m

A, B = [[1, 2], [3, 4]], [[0, 1], [5, -1]]


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        (lambda: m.map_m(max, A, B), [[1, 2], [5, 4]]),
        (lambda: m.transpose([[1, 2, 3]]), [[1], [2], [3]]),
        (lambda: m.make_matrix(1, 2, repr), [["None", "None"]]),
        (lambda: m.e(A, 2, 1), 3),
        (lambda: m.multiply(A, B), [[10, -1], [20, -1]]),
        (lambda: m.multiply(A, B, [[1], [2]]), [[8], [18]]),
        (lambda: m.add(A, B, A), [[2, 5], [11, 7]]),
        (lambda: m.subtract(A, B, A), [[0, -1], [-5, 1]]),
        (lambda: m.e_multiply(A, B), [[0, 2], [15, -4]]),
        (lambda: m.scalar_add(1, A), [[2, 3], [4, 5]]),
        (lambda: m.scalar_multiply(2, A), [[2, 4], [6, 8]]),
        (lambda: m.subtract_from_scalar(1, A), [[0, -1], [-2, -3]]),
        # Java's SplittableRandom(42) starts 0.7415648787718233, 0.1599103928769201.
        (
            lambda: m.make_random_matrix(2, 1, 2, seed=42),
            [[0.9662595150872932], [-1.3603584284923196]],
        ),
    ],
)
def test_results(call, expected):
    assert call() == expected
    assert (A, B) == ([[1, 2], [3, 4]], [[0, 1], [5, -1]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: m.add(A, [[1, 2]]), "in add: .*2 by 2, 1 by 2"),
        (lambda: m.subtract(A, A, [[1], [2]]), "in subtract"),
        (lambda: m.multiply(A, [[1, 2]]), "2 by 2 with 1 by 2"),
        (lambda: m.transpose([[1, 2], [3]]), "row 2 has length 1"),
        (lambda: m.scalar_add(1, [1, 2]), "a row of a matrix"),
        (lambda: m.e(A, 0, 1), "row must be from 1 to 2"),
        (lambda: m.e(A, 1, 3), "column must be from 1 to 2"),
    ],
)
def test_shapes_are_verified(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_print_matrix_prints_as_sbcl_does():
    matrix = [[0.03125, -0.03125, 0.00035], [1, -0.00001, 1234.5]]
    assert (
        printed(m.print_matrix, matrix) == "\n  0.0313 -0.0313  0.0003\n  1.0000 -0.00001234.5000"
    )
    assert m.print_matrix(matrix) is matrix
