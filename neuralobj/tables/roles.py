"""From a Sheet to a Table: each column is a target, an input, an id or left out."""

from neuralobj import limits
from neuralobj.errors import InputError
from neuralobj.tables import identifiers
from neuralobj.tables.categories import check_spellings
from neuralobj.tables.cells import Cells
from neuralobj.tables.columns import read_columns
from neuralobj.tables.identifiers import EMPTY, GROUPS, IDENTIFIES, hint
from neuralobj.tables.sheet import COLUMN_OPTIONS, ColumnName, Options, Sheet, given
from neuralobj.tables.table import Column, Table
from neuralobj.tables.ties import fixes_target


def table_of(sheet: Sheet, target: ColumnName, options: Options) -> Table:
    goals = _targets(sheet, target)
    asked = _asked(sheet, options, goals)
    others = [k for k in range(len(sheet.columns)) if k not in goals]
    reasons = {k: IDENTIFIES for k in {*others} - {*asked} if hint(sheet.title(k)) == "row names"}
    reasons |= {k: "is to be ignored" for k in asked if asked[k] == "ignore"}
    found = read_columns(sheet, sorted({*goals, *others} - {*reasons}), goals)
    targets = [_checked_target(sheet, k, found[k]) for k in goals]
    unasked, is_alone = found.keys() - {*goals, *asked}, len(found) == len(goals) + 1
    reasons |= {k: GROUPS for k in asked if asked[k] == "group"}
    for k in unasked:
        if reason := identifiers.why_left_out(sheet, k, found[k], is_alone):
            reasons[k] = GROUPS if fixes_target(found[k].values, targets[0].values) else reason

    def table() -> Table:
        inputs = [found[k] for k in others if k not in reasons]
        ids = tuple(found[k] for k in others if reasons.get(k) == GROUPS)
        return Table(inputs, targets, sheet.notes, sheet.names, bool(sheet.header), ids)

    draft = table()
    for k in sorted(found.keys() - reasons):
        if found[k].labels and not found[k].as_given:
            check_spellings(sheet, k, found[k])
        if len(found[k].labels) > limits.CATEGORIES:
            raise sheet.stop(k, f"has more than the limit of {limits.CATEGORIES} categories")
        if k in unasked and not is_alone and identifiers.counts_rows(sheet, k, found[k], draft):
            reasons[k] = IDENTIFIES
    for k, reason in sorted(reasons.items()):
        if reason != EMPTY or sheet.title(k):
            sheet.notes.append(f"Left out {sheet.column_place(k)}, which {reason}.")
    if len(reasons) == len(others):
        advice = "--numbers or --categories keeps a column."
        raise InputError(" ".join(["no column is left as an input.", *sheet.notes, advice]))
    return table()


def _targets(sheet: Sheet, target: ColumnName) -> list[int]:
    if sheet.targets and target is not None:
        raise InputError("y is the target; give no other")
    if not sheet.targets and target is None:
        raise InputError(f"say which column is the target, by name or number; {sheet.listing()}")
    count = len(sheet.columns)
    return list(range(count - sheet.targets, count)) or [sheet.find(target)]


def _asked(sheet: Sheet, options: Options, goals: list[int]) -> dict[int, str]:
    """The option that each column is named in, which settles its kind too."""
    asked: dict[int, str] = {}
    for option in COLUMN_OPTIONS:
        for k in map(sheet.find, given(options, option)):
            if asked.setdefault(k, option) != option:
                raise sheet.stop(k, f"is in both {asked[k]} and {option}")
            if k in goals and option in ("ignore", "group"):
                role = "ignored" if option == "ignore" else "the group"
                raise sheet.stop(k, f"is the target, so it cannot be {role}")
            is_bare = isinstance(cells := sheet.columns[k], Cells) and cells.bare
            is_numeric = option == "numbers" or (option == "group" and is_bare)
            sheet.kinds[k] = "numbers" if is_numeric else "categories"
    return asked


def _checked_target(sheet: Sheet, k: int, column: Column) -> Column:
    if all(value is None for value in column.values):
        raise sheet.stop(k, "is the target, and is empty")
    if not sheet.targets and sheet.kinds[k] != "categories" and identifiers.names_rows(column):
        raise sheet.stop(k, "has too many different words to be the target's classes", "categories")
    if sheet.targets > 1 and (column.labels or None in column.values):
        raise sheet.stop(k, "several targets must all be numbers, with none missing")
    # Beside EU and AS, NA may be a class, whose rows would all be lost as having no target.
    codes = [x for x in column.labels if sheet.kinds[k] == "text" and len(x) == 2 and x.isupper()]
    if codes and len(codes) == len(column.labels) and "NA" in sheet.columns[k]:
        raise sheet.stop(k, "may be missing, or a class", "write ? for it", "categories", cell="NA")
    return column
