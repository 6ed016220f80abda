"""A table's layout: which of its lines are the header, the data and the notes around them."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, islice, takewhile

from neuralobj.data.settings import check_int
from neuralobj.errors import InputError, shorten
from neuralobj.extras.progress import progress
from neuralobj.tables.cells import ESCAPE, JOINT, Cells, read_number
from neuralobj.tables.header import Top
from neuralobj.tables.rows import SAMPLE, Row, find_separator, fitted, ragged, split, usual_width
from neuralobj.tables.sheet import NOT_UTF_8, Options, Sheet, given
from neuralobj.tables.summaries import summary_rows

BATCH = 250  # rows that become columns at a time, while they are in the processor's cache
FEWEST_WORDS = 4  # that start a note

_DECORATION = re.compile(r"(?i)\s*(?:```.*|sep=.)|(?=.*[-=]{3})[-=+|:\s]*")
_NOTE = re.compile(r"^[#*]|:(?:\s|$)|^(?:(?:grand )?totals?|sum|mean|average)$", re.IGNORECASE)


class Grid:
    """The layout is found once, from the first rows. The rest are only held to it.

    `name` is a column that any header has. Rows that are `is_new`, to predict, are never summaries.
    """

    def __init__(
        self, text: str, name: str, options: Options, is_new: bool = False, separator: str = ""
    ) -> None:
        lines = text.split("\n")
        lines = [x if x[-1:].isdigit() or not _DECORATION.fullmatch(x) else "" for x in lines]
        if not any(map(str.strip, lines)):
            raise InputError("the file is empty")
        skip = {check_int("a line to skip", n, 1, len(lines)) for n in given(options, "skip")}
        self.keep = {check_int("a line to keep", n, 1, len(lines)) for n in given(options, "keep")}
        if (first := options.get("header")) is not None and check_int("header", first, 0):
            if not "".join(lines[first - 1 : first]).strip():
                raise InputError(f"line {first} is empty, so there is no header and no rows")
            lines[: first - 1] = [""] * (first - 1)
        if both := skip & self.keep or {first} & (skip | self.keep):
            raise InputError(f"line {both.pop()} is in more than one of header, skip and keep")
        self.lines, self.is_new, self.options = lines, is_new, options
        self.separator = separator or find_separator(lines, skip)
        rest = split(lines, self.separator, skip)
        sample = list(islice(rest, SAMPLE))
        self.width = usual_width(sample)[0]
        filled = (len(fitted(row, 0, 0, "")[1]) for row in sample)  # up to the last cell that is
        self.used = min(self.width, max(filled, default=1))
        sample = [fitted(row, self.used, self.width, self.separator) for row in sample]
        self.top = Top(sample, self.width, name)
        (self.header_line, self.header), start = self._find_header(sample, first)
        self.skipped = [line for line, _ in sample[:start] if line != self.header_line]
        self.body = chain(sample[start:], rest)

    def _find_header(self, rows: list[Row], first: int | None) -> tuple[Row, int]:
        """It has no cells if there is none. With the place of the first row of data."""
        if first and rows:
            return rows[0] if len(rows[0][1]) == self.width else self._misfit(rows[0], True), 1
        if first is None and (found := self.top.header(self.keep, asks=not self.is_new)):
            return self.top.names(found), rows.index(found[-1]) + 1

        def is_above(row: Row) -> bool:
            line, cells = row
            is_data = line in self.keep or (first == 0 and len(cells) == self.width)
            return self._is_title(cells) and not is_data

        titles = list(takewhile(is_above, rows[:-1]))
        has_names = first is None and titles and len(titles[-1][1]) > 1 and all(titles[-1][1])
        return self._misfit(titles[-1], False) if has_names else (0, []), len(titles)

    def _is_title(self, cells: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        is_wordy = sum(read_number(cell) is None for cell in filled) > len(filled) / 2
        return is_wordy and (len(cells) != self.width or len(filled) == 1 < self.width)

    def _misfit(self, row: Row, is_sure: bool) -> Row:
        """The line above the data as their header, though it has another number of cells."""
        line, cells = row
        spaced = re.split(r"\s{2,}|\t", self.lines[line - 1].replace('"', "").strip("# \t"))
        if " " in self.separator and len(spaced) == self.width:  # names with spaces in them
            return line, spaced
        # R leaves its row names unnamed, but a decimal comma too makes one cell more.
        has_points = any(re.search(r"\d\.\d", text) for text in self.lines[:SAMPLE])
        has_names = is_sure or self.separator != "," or (has_points and 0 in self.top.wordy)
        if len(cells) == self.width - 1 and has_names:
            return line, ["", *cells]
        if is_sure or (" " not in self.separator and cells[0][0] != "#"):
            raise ragged(row, self.width, self.separator)
        return 0, []

    def _is_filler(self, cells: list[str]) -> bool:
        """The header once more, a row of dashes among numbers, or a comment."""
        is_comment = cells[0][:1] == "#" and len(cells) != self.width
        is_dashes = bool(self.top.numeric) and {*cells} <= {"-", ""} and not self.is_new
        return cells == self.header or is_comment or is_dashes

    def _is_note(self, cells: list[str]) -> bool:
        """Whether it is one, if no data follow it."""
        is_wordy = len(cells[0].split()) >= FEWEST_WORDS and not any(map(read_number, cells))
        is_sentence = is_wordy or bool(_NOTE.search(cells[0]))
        is_alone = self._is_title(cells) and not any(cells[1:])
        if len(cells) != self.width:
            return is_sentence or (is_alone and not self.is_new)
        return is_alone and (0 in self.top.numeric or (is_sentence and not self.is_new))

    def _data(self) -> Iterator[Row]:
        starts, notes = {"-", *self.header[:1]}, list[Row]()
        for row in self.body:
            line, cells = row
            if len(cells) == self.width and cells[-1] and cells[0] not in starts and not notes:
                yield row  # as nearly all are
                continue
            line, cells = row = fitted(row, self.used, self.width, self.separator)
            if line not in self.keep and self._is_filler(cells):
                self.skipped.append(line)
            elif line not in self.keep and self._is_note(cells):
                notes.append(row)
            else:
                for each in (*notes, row):
                    if len(each[1]) != self.width:
                        raise ragged(each, self.width, self.separator)
                    yield each
                notes.clear()
        self.skipped += (line for line, _ in notes)

    def sheet(self) -> Sheet:
        pieces: list[list[str]] = [[] for _ in range(self.width)]
        lines: list[int] = []
        rows = self._data()
        with progress("Reading rows", len(self.lines)) as advance:
            while batch := list(islice(rows, BATCH)):
                its_lines, its_rows = zip(*batch)
                lines += its_lines
                for column, cells in zip(pieces, zip(*its_rows)):
                    column.append(JOINT.join(cells))
                advance(len(batch))
        if not lines:
            raise InputError("there are no rows of data")
        while len(pieces) > self.used and not "".join(pieces[-1]).strip(JOINT):
            pieces.pop()  # separators at the ends of the lines left it
        header, columns = self.header[: len(pieces)], list(map(Cells, pieces))
        sheet = Sheet([*header], list(columns), ["text"] * len(columns), lines)
        spelled = set(map(sheet.find, given(self.options, "categories")))
        if not self.is_new and (sums := summary_rows(columns, lines, spelled, self.keep)):
            is_data = [n not in sums for n in range(len(lines))]
            sheet.columns = [Cells(compress(cells, is_data)) for cells in columns]
            sheet.lines = list(compress(lines, is_data))
            self.skipped += (lines[n] for n in sums)
        sheet.notes += self._notes()
        return sheet

    def _notes(self) -> Iterable[str]:
        if skipped := [str(line) for line in sorted(self.skipped)]:
            where = f"line{'s' * (len(skipped) > 1)} {shorten(', '.join(skipped))}"
            yield f"Skipped as titles, notes or totals: {where}."
        if any(map(read_number, self.header)):
            yield f"Took line {self.header_line} as the header."
        if any(re.search(ESCAPE, line) for line in self.lines if "\\" in line):
            yield f"{NOT_UTF_8}."
        is_whole = all(x.lstrip("-").isdigit() for _, cells in self.top.rows for x in cells)
        if self.separator == "," and not self.header and is_whole:
            yield "Every comma was taken to separate columns, none as a decimal comma."
