"""The Scheme assignment leaves the starting weights, the rate and the epochs open, and not the rule."""

import pytest

from neuralobj import grade

SOLUTION = """
import math, random, struct
rng = random.Random(3)
def single(x):
    return struct.unpack("f", struct.pack("f", min(x, 1e38)))[0]
def create_neural_net(n_in, n_out):
    w = [[1.0 for _ in range(n_in)] for _ in range(n_out)]
    def outputs(x):
        sums = [float(sum(a * b for a, b in zip(row, x))) for row in w]
        return [float(1 / (1 + math.exp(-u))) for u in sums]
    def error(data):
        return sum((cj - o) ** 2 for x, c in data for cj, o in zip(c, outputs(x))) / len(data)
    def net(message, data):
        last = [[0] * n_in for _ in w]
        for epoch in range(1000) if message == "train" else []:
            before, at_first = error(data), [outputs(x) for x, _ in data]
            for n, (x, c) in enumerate(data):
                for row, steps, cj, o in zip(w, last, c, outputs(x)):
                    steps[:] = [0.5 * (cj - o) * o * (1 - o) * b for b, step in zip(x, steps)]
                    row[:] = [float(a + step) for a, step in zip(row, steps)]
            pass
        if message == "test":
            for x, _ in data:
                print(*map("{!r}".format, outputs(x)))
            print("error", "{!r}".format(error(data)))
    return net
"""
ZERO, RANDOM = ("1.0 for", "0.0 for"), ("1.0 for", "rng.random() - 0.5 for")
RATE, EPOCHS = ("0.5 * (cj", "0.25 * (cj"), ("range(1000)", "range(500)")
SINGLES, THREE_DECIMALS = ("float(", "single("), ("{!r}", "{:.3f}")
SETTLES = ("pass", "if abs(before - error(data)) < 1e-5: break")
ECHO = ("print(*map", "print('rate 0.5, in', x, 'target', _, 'out', *map")


@pytest.fixture
def graded(write):
    def graded(*changes, **options):
        text = SOLUTION
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return grade(write(text, "hw.py"), **options)

    return graded


@pytest.mark.parametrize("changes", [[], [SINGLES], [THREE_DECIMALS], [("{!r}", "{:.6f}")]])
def test_the_published_choices_get_no_remark(graded, changes):
    assert [(part.status, part.remarks) for part in graded(*changes).parts] == [("pass", [])] * 3


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ([ZERO], "start at 0, a rate of 0.5, and about 1000 epochs"),
        ([RANDOM], "start between -0."),
        ([RATE], "start at 1, a rate of 0.25, and about 1000 epochs"),
        ([EPOCHS], "about 500 epochs"),
        ([("range(1000)", "range(1001)")], "about 1001 epochs"),
        ([("range(1000)", "range(1001)"), THREE_DECIMALS], "about 1001 epochs"),
        ([("0.5 * (cj", "0.01 * (cj"), ("range(1000)", "range(3000)")], "0.01, and about 3000"),
        ([RANDOM, RATE, EPOCHS, THREE_DECIMALS], "a rate of 0.25"),
        ([RANDOM, SINGLES, ECHO], "a rate of 0.5"),
        ([ZERO, ECHO, THREE_DECIMALS], "start at 0"),
        ([SETTLES], "a rate of 0.5"),
        ([RANDOM, SETTLES], "a rate of 0.5"),
    ],
)
def test_its_own_choices_pass_with_a_remark(graded, changes, said):
    result = graded(*changes)
    assert result, result
    assert said in result.parts[2].remarks[0]


@pytest.mark.parametrize(
    "mistake",
    [
        (" * o * (1 - o)", ""),
        ("a + step", "a - step"),
        ("last, c, outputs(x))", "last, c, at_first[n])"),
        ("* b for b, step", "* b + 0.5 * step for b, step"),
        ("enumerate(data)", "enumerate(data[::-1])"),
        ("enumerate(data)", "enumerate(data[:4])"),
        ("float(a + step)", "float(0.999 * a + step)"),
        ("float(a + step)", "float(a)"),
        (" / len(data)", " / len(data) / 2"),
        ("float(sum(a", "float(0.25 + sum(a"),
    ],
    ids=[
        "slope",
        "sign",
        "batch",
        "momentum",
        "reversed",
        "skips",
        "decay",
        "idle",
        "halved",
        "bias",
    ],
)
def test_a_wrong_rule_fails_whatever_its_choices(graded, mistake):
    result = graded(mistake, RANDOM, RATE, THREE_DECIMALS)
    assert result.parts[2].status == "fail", result
    assert result.score == 0, result
    assert [
        c.ids for c in result.parts[2].causes if set(c.ids) <= {"learning-rate", "epochs"}
    ] == []


@pytest.mark.parametrize(
    ("mistake", "statuses"),
    [
        (
            ("last, c, outputs(x))", "last, c, at_first[n])"),
            "fail pass fail",
        ),  # as online, on these
        (
            (
                "enumerate(data)",
                "enumerate(data[:: -1 if epoch % 7 else 1] + data[: 4 * (epoch < 13)])",
            ),
            "fail fail fail",
        ),
        (("* b for b, step", "* b + 0.1 * step * (n > 0) for b, step"), "fail fail fail"),
    ],
)
def test_an_example_passes_alone_only_if_it_is_exactly_right(graded, mistake, statuses):
    result = graded(mistake, ZERO, RATE)
    assert [part.status for part in result.parts] == statuses.split(), result


def test_leaving_out_the_last_example_is_not_fewer_epochs(graded):
    result = graded(("enumerate(data)", "enumerate(data[:-1] or data)"), THREE_DECIMALS)
    assert (result.score, result.parts[2].status) == (0, "fail")


@pytest.mark.parametrize(
    "changes", [[RANDOM], [RATE], [("range(1000)", "range(1001)"), THREE_DECIMALS]]
)
def test_strict_demands_the_published_numbers(graded, changes):
    assert [part.status for part in graded(*changes, strict=True).parts] == ["fail"] * 3


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ([("{!r}", "{:.2f}")], "few"),
        ([("{!r}", "{:.2f}"), RANDOM], "few digits"),
        ([("range(1000)", "range(1)")], "stops after 1 epoch"),
        ([("0.5 * (cj", "0.0001 * (cj"), ("range(1000)", "range(20)")], "too small to measure"),
        (
            [
                RATE,
                (
                    "    def net(message, data):",
                    "    def net(message, data):\n        assert len(data) < 9",
                ),
            ],
            "could not be measured",
        ),
    ],
)
def test_what_its_printing_cannot_decide_is_for_review(graded, changes, said):
    result = graded(*changes)
    assert [part.status for part in result.parts] == ["review"] * 3, result
    assert said in result.parts[2].reason
    assert "0 of 3, to review" in str(result)


def test_the_command_names_those_to_review(cli, write):
    status, _, err = cli("grade", write(SOLUTION.replace("range(1000)", "range(1)"), "ann.py"))
    assert (status, "to review" in err, "ann.py" in err) == (1, True, True)


def test_choices_with_which_the_error_does_not_fall(graded):
    part = graded(("1.0 for", "(40.0 if n_in == 4 else 1.0) for")).parts[1]
    assert "does not lower its error" in part.reason, part


@pytest.mark.parametrize("ending", ["sys.stdout = open('results.txt', 'w')", "sys.stdout.close()"])
def test_printing_counts_after_a_demonstration_into_a_file(graded, ending):
    assert graded(("    return net\n", f"    return net\nimport sys\n{ending}\nprint(1)"))
