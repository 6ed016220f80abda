"""The columns that say nothing about a new row: names, ids, dates and constants."""

import re

from neuralobj import limits
from neuralobj.tables.sheet import Kind
from neuralobj.tables.table import Column
from neuralobj.tables.ties import are_whole

FEWEST_NAMES = 5  # words that all differ
MOST_CATEGORIES = 10  # more than this are names, if most rows have their own
MOST_ROWS_EACH = 50  # with more, an id is a category, such as one of five shops

PERSON = (
    r"patient|participant|subj(?:ect)?|student|pupil|respondent|customer|employee|person|user"
    r"|individual"
)
NUMBER = r"[ _.-]*(?:#|id|n[or]\.?|num(?:ber)?)"
ROW_NAMES = re.compile(r"(?i)row[ _.]?names?|unnamed: 0(?:\.\d+)*")  # R's and pandas'
_ID_NAME = re.compile(
    r"(?i:(?<![a-z])(?:case|child|hh|school|study)?id(?:entifier)?\b|^row$|^unnamed)|[a-z]I[dD]$"
)
_PERSON_NAME = re.compile(rf"(?i)(?:{PERSON})(?:{NUMBER})?")
_WHOLE_NAME = re.compile(rf"(?i)(?:(?:{PERSON}|full)[ _.-]?)?name")
_PART_OF_NAME = re.compile(r"(?i)(?:first|last|given|family|sur|fore)[ _.-]?name")
_MONTHS = "january february march april may june july august september october november december"
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_DATE_OR_TIME = re.compile(
    rf"(?i)\d{{1,4}}([-/.])\d\d?\1\d|\d\d?:\d\d|\d\d?\W(?:{_MONTH})\b|(?:{_MONTH})\W\d"
)
_DAY_AND_MONTH = re.compile(rf"{_DATE_OR_TIME.pattern}|\d\d?/\d")  # 3/4, if it is called a date

IDENTIFIES = "only identifies rows"
EMPTY = "is empty"


def may_name_ids(title: str) -> bool:
    return bool(_ID_NAME.search(title) or _PERSON_NAME.fullmatch(title))


def names_rows(column: Column) -> bool:
    filled, distinct = len(column.values) - column.values.count(None), len(column.labels)
    is_rare = distinct > max(MOST_CATEGORIES, filled / 2) or distinct == filled >= FEWEST_NAMES
    return is_rare or distinct > limits.CATEGORIES


def names_groups(column: Column, title: str) -> bool:
    """Whether it has ids that repeat, as a patient's does at each visit."""
    has_id_name = _ID_NAME.search(title) or (column.labels and _WHOLE_NAME.fullmatch(title))
    is_person = _PERSON_NAME.fullmatch(title)
    if not ((has_id_name or is_person) and (column.labels or are_whole(column.values))):
        return False
    ids = [x for x in column.values if x is not None]
    if not has_id_name and not all(re.search(r"\d", str(x)) for x in ids):  # a subject may be Art
        return False
    is_subject = is_person or title.lower() == "id"  # and not a kind, as a shop_id may be
    fewest = max(2 if is_subject else MOST_CATEGORIES, len(ids) / MOST_ROWS_EACH)
    return fewest < len(set(ids)) < len(ids)


def why_left_out(column: Column, title: str, kind: Kind) -> str:
    """The reason, if its name or its words give one."""
    values, labels = column.values, column.labels
    if all(value is None for value in values):
        return EMPTY
    if labels and len(set(values)) == 1 and kind != "categories":
        return "has the same word in every row"
    is_date = _DAY_AND_MONTH.match if "date" in title.lower() else _DATE_OR_TIME.match
    if kind == "dates" or (len(labels) > 2 and all(is_date(str(x)) for x in labels)):
        return "holds dates or times; to use them, write them as plain numbers"
    if 1 < len(labels) < len(values) / 2 and len(labels) == len(values) - values.count(None):
        return "holds a few remarks, each in one row"
    is_id = _ID_NAME.search(title) and (labels or are_whole(values))
    is_name = labels and (names_rows(column) or _PART_OF_NAME.fullmatch(title))
    return IDENTIFIES if is_name or (is_id and len(set(values)) > max(2, len(values) / 2)) else ""
