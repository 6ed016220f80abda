"""Rows to predict, read as the training table's columns were."""

import pytest

from neuralobj import InputError, load_predictor, read_data, train_predictor
from neuralobj.tables.new_rows import file_sheet, input_values, rows_sheet, schema_of

TRAINING = "name,kg,coat,size\na,30,short,big\nb,8,long,small\nc,25,long,big\nd,6,long,small\n"


@pytest.fixture
def schema(write):
    return schema_of(read_data(write(TRAINING), target="size", ignore=["name"]))


def values(schema, text, **options):
    return input_values(schema, file_sheet(schema, text, **options))


@pytest.mark.parametrize("name", ["Total", "Mean", "Max", "#1", "Note: a stray", "name", "-", ""])
def test_a_row_is_answered_whatever_it_is_called(schema, name):
    text = f"name,kg,coat\na,1,long\nb,2,long\n\nc,3,long\nd,4,long\n{name},10,\n"
    assert values(schema, text) == [[1, 2, 3, 4, 10], ["long"] * 4 + [None]]


def test_a_row_with_nothing_but_a_name_is_answered(schema):
    text = "Dogs\nname,kg,coat\nRex,,\nBo,2,long\nThe dog next door,,\n"
    assert values(schema, text) == [[None, 2, None], [None, "long", None]]
    assert values(schema, "name,kg,coat\na,1,long\n-,-,\nb,2,long\n")[0] == [1, None, 2]
    with pytest.raises(InputError, match="line 6: has 1 column.*--skip 6"):
        values(schema, text + "Fifi\n")
    assert values(schema, text + "Fifi\n", skip=[5, 6])[0] == [None, 2]


def test_a_first_row_with_a_word_is_not_dropped_as_units(schema):
    with pytest.raises(InputError, match="line 2, column 2"):
        values(schema, "name,kg,coat\nRex,heavy,short\nBo,2,long\nCy,3,long\nDi,4,long\n")
    assert values(schema, "name,kg,coat\n,kilos,\nBo,2,long\nCy,3,long\n")[0] == [2, 3]


def test_unseen_categories_are_missing_up_to_half_of_the_rows(schema):
    text = "kg,coat\n1,long\n2,wiry\n3,Short\n4,curly\n"
    with pytest.warns(UserWarning, match="line 3.*'wiry'.*long, short.* 2 rows"):
        assert values(schema, text)[1] == ["long", None, "short", None]
    with pytest.raises(InputError, match="line 3.*'wiry' is none of the categories"):
        values(schema, text + "5,wiry\n")
    with pytest.raises(InputError, match="row 1.*'wiry' is none of the categories"):
        input_values(schema, rows_sheet(schema, [1, "wiry"])[0])


def test_one_column_is_not_cut_at_its_commas(write):
    schema = schema_of(read_data(write("kg;y\n1,5;2\n2,25;3\n"), target="y"))
    assert values(schema, "KG\n3,5\n\n4,75\n") == [[3.5, 4.75]]


def test_a_first_row_with_two_words_is_not_dropped_as_units(write):
    schema = schema_of(read_data(write("name,kg,age,y\na,1,2,3\nb,2,4,5\n"), target="y", ignore=1))
    with pytest.raises(InputError, match="line 2, column 2"):
        values(schema, "name,kg,age\nRex,heavy,old\nBo,2,3\nCy,3,4\nDi,4,5\n")


def test_a_file_may_not_leave_off_a_percent_sign(write):
    schema = schema_of(read_data(write("fat,y\n5%,2\n12%,3\n"), target="y"))
    with pytest.raises(InputError, match="lacks the unit"):
        values(schema, "fat\n0.5\n")


def test_a_point_is_doubted_as_in_training_if_that_showed_no_decimal_mark(schema):
    assert values(schema, "kg;coat\n2.125;long\n3.375;long\n")[0] == [2.125, 3.375]
    with pytest.raises(InputError, match="line 2, column 1.*thousands mark[^-]*$"):
        values(schema, "kg;coat\n2.000;long\n160;long\n")


def test_arff_has_decimal_points_whatever_the_training_file_had(write):
    schema = schema_of(read_data(write("kg;y\n1,5;2\n2,25;3\n"), target="y"))
    assert values(schema, "@relation r\n@attribute kg real\n@data\n1.250\n") == [[1.25]]


def test_a_predictor_of_the_high_target_can_be_loaded(tmp_path):
    predictor = train_predictor(([1, 2, 3, 4], [[1, 0], [0, 1]] * 2), hidden=2, epochs=2, seed=1)
    predictor.save(tmp_path / "saved.json")
    assert load_predictor(tmp_path / "saved.json").probabilities(3) == predictor.probabilities(3)


def test_labels_that_are_not_text_are_known_in_a_file():
    table = read_data(([[True, 2], [False, 10]] * 2, [1, 2, 3, 4]), categories=[2])
    text = "TRUE,2.0\nfalse,10\nNA,?\n"
    assert values(schema_of(table), text) == [[True, False, None], [2, 10, None]]
