import pytest
from support import OR, ROOT, XOR

from neuralobj import InputError, dataset

FILES = ROOT / "neuralobj" / "data" / "files"


def test_small_data_sets():
    assert repr(dataset("example-1")) == repr(OR)
    assert dataset("example-2")[2] == ((0, 0, 1, 0), (1, 0))
    assert dataset("xor") == XOR
    assert [c for _, (c,) in dataset("nand")] == [0.9, 0.9, 0.9, 0.1]
    with pytest.raises(InputError, match="voting, mpg, wine"):
        dataset("iris")


def test_voting_is_encoded_as_the_assignment_says():
    code = {"y": 0.9, "n": 0.1, "?": 0.5, "democrat": 0.9, "republican": 0.1}
    lines = (FILES / "house-votes-84.data").read_text().split()
    rows = [tuple(map(code.get, line.split(","))) for line in lines]
    assert dataset("voting") == [(row[1:], row[:1]) for row in rows]


@pytest.mark.parametrize(
    ("name", "rows", "start", "target"),
    [("mpg", 392, (8, 307, 130), (18,)), ("wine", 178, (14.23, 1.71, 2.43), (0.9, 0.1, 0.1))],
)
def test_mpg_and_wine_come_scaled_and_mixed(name, rows, start, target):
    original, mixed = dataset(name, original=True), dataset(name)
    assert len(original) == len(set(mixed)) == rows
    assert (original[0][0][:3], original[0][1]) == (start, target)
    for column in zip(*(x + c for x, c in mixed[: rows // 2])):
        assert 0.1 <= min(column) < 0.3 < 0.6 < max(column) <= 0.9
