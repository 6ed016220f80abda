"""With random labels, however rows are copied, grouped, numbered or sorted, evaluate stops or
scores about chance. The exceptions are natural repeats, groups that no column shows, and numbers
with wide gaps in shuffled rows, which nothing tells from a measurement."""

import math
import random
import re
from itertools import accumulate

import pytest
from support import XOR

from neuralobj import InputError, evaluate, read_data
from neuralobj.study.folds import all_folds, cut
from neuralobj.tables.table import Column

UNITS = 30  # rows, or groups of rows, that each have a label of their own
ABOUT_CHANCE = 0.5 + 3.3 * math.sqrt(0.25 / UNITS)


def numbers(rng, count, widest=60):
    """As people and programs number things."""
    steps = rng.choice([[1], [1], [1, 1, 1, 2], [1, 2, 3], [10], [-1], range(1, widest)])
    return list(accumulate(rng.choices(steps, k=count - 1), initial=rng.choice([0, 1, 1001, 2001])))


def generated(seed):
    """The text of a table whose `y` no honest method can predict."""
    rng = random.Random(seed)
    labels = ["a", "b"] * (UNITS // 2)
    labels = sorted(labels) if rng.random() < 0.6 else rng.sample(labels, UNITS)
    is_grouped, is_coarse = rng.random() < 0.4, rng.random() < 0.3
    sizes = rng.choice([[4], [2, 3, 5]]) if is_grouped else [1]
    names = rng.choice([numbers(rng, UNITS), [f"H{n}" for n in rng.sample(range(99), UNITS)]])
    group = rng.choice(["hen", "patient_id", "Plot", "G"])
    rows = []
    for name, label in zip(names, labels):
        centre = [rng.randint(1, 5) if is_coarse else rng.uniform(0, 9) for _ in range(6)]
        for _ in range(rng.choice(sizes)):
            jitter = [rng.gauss(0, 0.05) * is_grouped for _ in centre]
            row = {f"q{k}": f"{x + d:.4g}" for k, (x, d) in enumerate(zip(centre, jitter))}
            rows.append(row | {"y": label} | ({group: name} if is_grouped else {}))

    def copy():
        most = rng.choice([2, 5])
        times = rng.choice([[most], range(1, most + 1)])
        rows[:] = [dict(row) for row in rows for _ in range(rng.choice(times))]

    def number():
        name = rng.choice(["rownames", "Unnamed: 0", "case", "X", "", "ref", "id"])
        rows[:] = [{name: n} | row for n, row in zip(numbers(rng, len(rows), 5), rows)]

    def cut_across():
        rows[:] = [row | {"order_id": n // 2} for n, row in enumerate(rows)]

    steps = [copy, number, cut_across, lambda: rng.shuffle(rows)]
    steps.append(lambda: rows.sort(key=lambda row: row["y"]))
    for step in rng.sample(steps, rng.randint(1, 4)):
        step()
    return "\n".join(",".join(map(str, cells)) for cells in [rows[0], *map(dict.values, rows)])


def read_as_advised(path):
    """After each stop, with the option that it offers first."""
    options = {"group": [], "ignore": []}
    while True:
        try:
            return read_data(path, target="y", **options)
        except InputError as error:
            option, column = re.search(r"give --(\w+) (\d+)", str(error)).groups()
            options[option].append(int(column))


def memorised(table, inputs):
    """The accuracy of the nearest row in the other folds, which any leak raises."""
    rows = [sum(map(Column.encode, inputs, x), ()) for x in zip(*(c.values for c in inputs))]
    labels, right = table.targets[0].values, 0
    for fold in all_folds(3, 1, 1):
        train, test, _ = cut(table, 3, fold)
        for n in test:
            right += labels[n] == labels[min(train, key=lambda m: math.dist(rows[m], rows[n]))]
    return right / len(table)


@pytest.mark.parametrize("seed", range(12))
def test_evaluate_stops_or_scores_about_chance(write, seed):
    table = read_as_advised(write(generated(seed)))
    if len(set(table.groups)) == 1:
        with pytest.raises(InputError, match="all the rows are tied"):
            evaluate(table)
    else:
        result = evaluate(table, k=3, runs=1, seed=1, hidden=6, epochs=60)
        assert result.score.mean < ABOUT_CHANCE


def test_no_input_or_neighbour_gives_the_label_away(write):
    """The same property on many more tables, with a learner that is quick and does memorise."""
    leaks = []
    for seed in range(100, 250):
        table = read_as_advised(write(generated(seed)))
        if len(set(table.groups)) > 2:
            measured = [column for column in table.inputs if column.name.startswith("q")]
            others = [[column] for column in table.inputs if column not in measured]
            if max(memorised(table, inputs) for inputs in [measured, *others]) > ABOUT_CHANCE:
                leaks.append(seed)
    assert leaks == []


def table_with(write, name, values, labels):
    rng = random.Random(1)
    rows = (f"{x},{rng.random():.4f},{y}\n" for x, y in zip(values, labels))
    return read_data(write(f"{name},noise,y\n" + "".join(rows)), target="y")


PULSES = random.Random(1).sample(range(40, 400), 40)
SORTED_CLASSES = ["low"] * 20 + ["high"] * 20


@pytest.mark.parametrize(
    ("name", "values", "labels"),
    [
        ("lead", [n * 1.37 for n in range(40)], SORTED_CLASSES),
        ("glucose", sorted(random.Random(1).sample(range(70, 200), 34) + [70] * 6), SORTED_CLASSES),
        ("age", range(20, 60), SORTED_CLASSES),
        ("dose", [n // 5 for n in range(40)], SORTED_CLASSES),
        ("load", [f"{n} kg" for n in range(40)], SORTED_CLASSES),
        ("volts", range(2, 26, 2), range(12)),
        ("x", range(40), range(40)),
        ("pulse", PULSES, [x > 150 for x in PULSES]),
        ("smoker", [n // 20 for n in range(40)], SORTED_CLASSES),
    ],
)
def test_a_measurement_is_learned_from_though_it_is_sorted(write, name, values, labels):
    assert table_with(write, name, values, labels).inputs[0].name == name


@pytest.mark.parametrize(
    ("values", "labels", "option"),
    [
        ([n // 6 for n in range(40)], SORTED_CLASSES, "group"),  # one batch has both classes
        ([n % 8 * 17 for n in range(40)], [n % 8 > 3 for n in range(40)], "group"),
        ([n // 4 for n in range(40)], [n // 4 * 7 % 10 + 0.5 for n in range(40)], "group"),
        ([n * n for n in range(40)], [n / 7 for n in range(40)], "ignore"),
    ],
)
def test_what_may_tell_a_place_stops_the_reading(write, values, labels, option):
    with pytest.raises(InputError, match=rf"column 1 \(lot\).*--{option} 1.*--numbers 1"):
        table_with(write, "lot", values, labels)


def groups_in(write, header, rows, **options):
    return read_data(write("\n".join([header, *rows])), target="y", **options).groups


def test_ids_tie_rows_however_few_repeat(write):
    rows = [f"{n // 2},{n}.5,{n % 2}" for n in range(7)]
    assert groups_in(write, "id,x,y", rows) == [0, 0, 1, 1, 2, 2, 3]


def test_rows_without_an_id_are_not_one_group(write):
    rows = [f"{n // 2 if n < 6 else ''},{n}.5,{n % 2}" for n in range(8)]
    assert groups_in(write, "patient_id,x,y", rows) == [0, 0, 1, 1, 2, 2, 3, 4]


def test_ties_chain(write):
    """Rows 1 and 2 share an id, 2 and 3 are copies, and 3 and 4 share a pen."""
    rows = ["1,a,0.5,0", "1,b,1.5,1", "2,c,1.5,1", "3,c,2.5,0"]
    rows += [f"{n},p{n},{n}.5,{n % 2}" for n in range(4, 14)]
    assert groups_in(write, "id,pen,x,y", rows, group="pen") == [0, 0, 0, 0, *range(1, 11)]


def test_ids_that_would_make_all_rows_one_hold_for_first_copies(write):
    rows = [f"{n // 2},{n}.5,{n % 2}" for n in range(12)]
    rows += [f"{(n + 1) // 2 + 7},{n}.5,{n % 2}" for n in range(12)]
    assert groups_in(write, "id,x,y", rows) == [n // 2 for n in range(12)] * 2


def test_copies_are_found_under_numbers_that_pass_for_measurements(write):
    rows = [f"{ref},{n % 20}.5,{n % 2}" for n, ref in enumerate(PULSES)]
    assert groups_in(write, "ref,x,y", rows) == [*range(20)] * 2
    rows = [f"{ref},{n % 20}.5,{n // 20}" for n, ref in enumerate(PULSES)]
    assert groups_in(write, "ref,x,y", rows) == [*range(40)]


def test_names_that_fix_the_target_tie_their_rows(write):
    rows = [f"hen {n * 3 // 5},{n}.5,{n * 3 // 5 % 2}" for n in range(30)]
    assert groups_in(write, "called,x,y", rows) == [n * 3 // 5 for n in range(30)]


def test_natural_repeats_are_not_copies():
    assert read_data(tuple(zip(*XOR * 25))).groups == list(range(100))
    assert evaluate(XOR * 25, k=2, runs=1, seed=1).score.mean == 1


def test_three_values_or_a_few_repeats_are_no_groups(write):
    colours = [n % 3 for n in range(30)]
    assert table_with(write, "hue", colours, [x == 1 for x in colours]).inputs[0].name == "hue"
    pairs = [7, 30, 52, 81] * 2  # one table in 16 has this by chance
    assert table_with(write, "lot", pairs, "abba" * 2).inputs[0].name == "lot"


def test_a_count_may_be_a_group_though_most_have_one_row(write):
    lots = [*range(30), *range(0, 30, 3)]
    with pytest.raises(InputError, match="--group 1"):
        table_with(write, "lot", lots, [lot % 2 for lot in lots])


def test_shuffled_serial_numbers_stop_the_reading(write):
    with pytest.raises(InputError, match="counts up from 500"):
        table_with(write, "lot", random.Random(1).sample(range(500, 560), 40), "ab" * 20)


def test_what_is_the_same_throughout_a_group_is_no_other_group(write):
    heights = [150, 163, 171, 158, 180, 177, 150, 191]
    rows = [f"{n // 4},{heights[n // 4]},{n}.5,{n // 4 % 2}" for n in range(32)]
    assert groups_in(write, "id,cm,x,y", rows) == [n // 4 for n in range(32)]


def test_a_group_is_found_though_ids_have_tied_parts_of_it(write):
    rows = [f"{n // 3},{n // 4},{n}.5,{n // 4 % 2}" for n in range(16)]
    with pytest.raises(InputError, match=r"column 2 \(hen\).*--group 2"):
        groups_in(write, "id,hen,x,y", rows)


def test_the_numbers_of_an_array_are_all_inputs():
    table = read_data(([[n, n * 7 % 5] for n in range(40)], SORTED_CLASSES))
    assert len(table.inputs) == 2
