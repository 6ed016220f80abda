"""From a Sheet to a Table: each column is a target, an input, an id or left out."""

from neuralobj import limits
from neuralobj.errors import InputError, errors_at
from neuralobj.extras.progress import progress
from neuralobj.tables import columns, identifiers
from neuralobj.tables.cells import Cells
from neuralobj.tables.codes import without_codes
from neuralobj.tables.counts import counts_rows
from neuralobj.tables.identifiers import EMPTY, IDENTIFIES, ROW_NAMES
from neuralobj.tables.sheet import ColumnName, Options, Sheet, given
from neuralobj.tables.table import Column, Table
from neuralobj.tables.ties import fixes_target

COLUMN_OPTIONS = ("ignore", "numbers", "categories", "group")
GROUPS = "identifies groups of rows; each group stays in one fold"


def table_of(sheet: Sheet, target: ColumnName, options: Options) -> Table:
    goals, asked = _targets(sheet, target), _asked(sheet, options)
    others = [k for k in range(len(sheet.columns)) if k not in goals]
    unasked = {*others} - {*asked}
    reasons = {k: IDENTIFIES for k in unasked if ROW_NAMES.fullmatch(sheet.title(k))}
    reasons |= {k: "is to be ignored" for k in asked if asked[k] == "ignore"}
    found = _read_columns(sheet, sorted({*goals, *others} - {*reasons}), asked, goals)
    for k in goals:
        with errors_at(f"the target, {sheet.column_place(k)}"):
            _check_target(sheet, k, found.get(k), asked.get(k) == "group")
    targets, is_alone = [found[k] for k in goals], len(found) == len(goals) + 1
    # The numbers of an array were all chosen as inputs, and have no names to go by.
    is_array = sheet.targets > 0 and not sheet.header
    ids = [k for k in asked if asked[k] == "group"]
    for k in sorted(unasked & found.keys()):
        if not is_alone and identifiers.names_groups(found[k], sheet.title(k)):
            ids.append(k)
        elif reason := identifiers.why_left_out(found[k], sheet.title(k), sheet.kinds[k]):
            reasons[k] = reason
            if fixes_target(found[k].values, targets[0].values):
                ids.append(k)
    reasons |= dict.fromkeys(ids, GROUPS)

    def table() -> Table:
        inputs = [found[k] for k in others if k not in reasons]
        ties = tuple(found[k] for k in ids)
        return Table(inputs, targets, sheet.notes, sheet.names, bool(sheet.header), ties)

    draft = table()
    for k in sorted(found.keys() - reasons):
        if found[k].labels and not found[k].as_given:
            columns.check_spellings(sheet, k, found[k])
        with errors_at(sheet.column_place(k)):
            if len(found[k].labels) > limits.CATEGORIES:
                raise InputError(f"has more than the limit of {limits.CATEGORIES} categories")
            is_open = k in unasked and not is_alone and (found[k].labels or not is_array)
            title = sheet.title(k) if sheet.header else None
            if is_open and counts_rows(found[k], title, k, draft):
                reasons[k] = IDENTIFIES
    for k, reason in sorted(reasons.items()):
        if reason is not EMPTY or sheet.title(k):
            sheet.notes.append(f"Left out {sheet.column_place(k)}, which {reason}.")
    if len(reasons) == len(others):
        advice = "--numbers or --categories keeps a column."
        raise InputError(" ".join(["no column is left as an input.", *sheet.notes, advice]))
    return table()


def _targets(sheet: Sheet, target: ColumnName) -> range:
    if sheet.targets and target is not None:
        raise InputError("y is the target; give no other")
    if sheet.targets:
        return range(len(sheet.columns) - sheet.targets, len(sheet.columns))
    if target is None:
        raise InputError(f"say which column is the target, by name or number; {sheet.listing()}")
    k = sheet.find(target)
    return range(k, k + 1)


def _asked(sheet: Sheet, options: Options) -> dict[int, str]:
    """The option that each column is named in. Two of them say what kind it is."""
    asked: dict[int, str] = {}
    for option in COLUMN_OPTIONS:
        for k in map(sheet.find, given(options, option)):
            if asked.setdefault(k, option) != option:
                raise InputError(f"{sheet.column_place(k)} is in both {asked[k]} and {option}")
            if option in ("numbers", "categories"):
                sheet.kinds[k] = "number" if option == "numbers" else "categories"
    return asked


def _read_columns(
    sheet: Sheet, places: list[int], asked: dict[int, str], goals: range
) -> dict[int, Column]:
    """Each column's type is decided here, once."""
    texts = {k: cells for k in places if isinstance(cells := sheet.columns[k], Cells)}
    numeric = {k for k in places if sheet.kinds[k] == "number"}
    for k, cells in texts.items():
        if sheet.kinds[k] == "text":
            columns.check_unmerged(sheet, k, cells)
            is_id = asked.get(k) == "group" or identifiers.may_name_ids(sheet.title(k))
            has_codes = is_id and not cells.bare and all(map(str.isalnum, filter(None, cells)))
            if columns.is_numeric(cells) and not has_codes:  # 12A is no slip in an id
                numeric.add(k)
    written = {k: cells for k in numeric if (cells := columns.text_of(sheet.columns[k])).text}
    marks = {cells.mark for cells in written.values()} - {""}
    found, names = {}, sheet.names
    with progress("Reading columns", len(places)) as advance:
        for k in places:
            if k in written:
                found[k] = columns.read_numbers(sheet, k, names[k], marks)
            elif k in texts:
                found[k] = columns.read_categories(texts[k], names[k], k in asked)
            else:
                found[k] = columns.read_typed(sheet, k, names[k], k in goals)
            if sheet.kinds[k] in ("text", "values") and not (found[k].labels or k in asked):
                found[k] = without_codes(sheet, k, found[k])
            advance(1)
    return found


def _check_target(sheet: Sheet, k: int, column: Column | None, is_group: bool) -> None:
    if column is None or is_group:
        raise InputError(f"it cannot be {'the group' if is_group else 'ignored'}")
    if all(value is None for value in column.values):
        raise InputError("it is empty")
    if not sheet.targets and sheet.kinds[k] != "categories" and identifiers.names_rows(column):
        raise InputError("it has too many different words to be classes; --categories allows them")
    if sheet.targets > 1 and (column.labels or None in column.values):
        raise InputError("several targets must all be numbers, with none missing")
    # Beside EU and AS, NA may be a class, whose rows would all be lost as having no target.
    codes = [x for x in column.labels if sheet.kinds[k] == "text" and len(x) == 2 and x.isupper()]
    if codes and len(codes) == len(column.labels) and "NA" in sheet.columns[k]:
        raise InputError(
            f"NA could be a class or a missing value; give --categories {k + 1} for a class, or put"
            " ? in its place"
        )
