"""Spreadsheets saved or pasted as text, with commas, semicolons, tabs or pipes between cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from rules.refusal import Refusal
from rules.tables.readers.cells import (
    die_in,
    heads_counts,
    heads_rolls,
    is_date,
    read_span,
    read_weight,
    without_die,
)
from rules.tables.readers.columns import says_apart
from rules.tables.readers.draft import MAX_ENTRY_LENGTH, MAX_ROWS, Draft, check_row_count
from rules.tables.readers.grid import Line, is_header, read_grid

_DELIMITERS = "\t;|,"
_END = "\0"
_RULE = re.compile(r":?[-=+]{2,}:?|")


def find_delimiter(text: str, *, is_spreadsheet: bool) -> str | None:
    """The delimiter that sets the most numbers apart, or else gives the most even rows.

    `csv.Sniffer` is no use here: titles, and commas in prose, both mislead it.
    """
    if declared := re.match(r'"?sep=([^"\n])', text):
        return declared[1]
    sample = [line[:2000] for line in text[:100_000].split("\n")[:200] if line.strip()]
    scores = {delimiter: _score(sample, delimiter) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    numbered, even = scores[best]
    if is_spreadsheet:
        return best if numbered or even * 5 >= len(sample) * 4 else ","
    if numbered * 2 >= len(sample) > 0 or (best in "\t|" and even * 5 >= len(sample) * 4 > 0):
        return best
    return None


def _score(sample: list[str], delimiter: str) -> tuple[int, int]:
    rows = [
        [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter)) if cell.strip()]
        for line in sample
    ]
    rows = [row for row in rows if len(row) > 1]
    numbered = sum(_is_number(row[0]) or _is_number(row[-1]) for row in rows)
    return numbered, max(Counter(map(len, rows)).values(), default=0)


def _is_number(cell: str) -> bool:
    return bool(read_span(cell) or read_weight(cell) or is_date(cell) or heads_rolls(cell))


def read(text: str, delimiter: str) -> list[Draft]:
    return read_lines(list(lines_of(text, delimiter)))


def read_lines(lines: list[Line]) -> list[Draft]:
    """The tables on one sheet, given its rows that are not blank."""
    drafts = []
    notes = (_filled(line)[0] for line in lines[:5] if len(_filled(line)) == 1)
    apart = any(map(says_apart, notes))
    for title, section in _sections(lines):
        for draft in read_grid(section):
            draft.title, draft.die = without_die(title), draft.die or die_in(title)
            draft.apart = apart or says_apart(title)
            drafts.append(draft)
    return drafts


def lines_of(text: str, delimiter: str) -> Iterator[Line]:
    # An unclosed quote swallows the rest of the file, and with it this last line.
    source = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True)
    number, count = 1, 0
    try:
        for record in reader:
            if record == [_END]:
                return
            if record and record[-1].endswith(_END):
                break
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if not all(map(_RULE.fullmatch, cells)) and not cells[0].startswith("sep="):
                count += 1
                check_row_count(count - MAX_ROWS // 50)  # with room for titles and headers
                yield Line(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        raise Refusal(
            f"line {number}: a cell has over {MAX_ENTRY_LENGTH:,} characters, or an unclosed quote"
        ) from None
    raise Refusal(f'line {number}: a cell opens with a quotation mark (") that is never closed')


def _sections(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Each table's title and lines. A table begins at a header, or where the rolls start over."""
    wide = sum(len(_filled(line)) > 1 for line in lines)
    numbered = any(_is_number(_filled(line)[0]) for line in lines if len(_filled(line)) > 1)
    if not numbered and wide * 2 <= len(lines):
        yield "", lines
        return
    title, section, loose = "", list[Line](), list[Line]()
    for index, line in enumerate(lines):
        if len(_filled(line)) == 1 and not read_span(_filled(line)[0]):
            loose.append(line)
            continue
        if not section or _starts_table(line, section, lines[index + 1 : index + 2], loose):
            if section:
                yield title, section
            title, section = _filled(loose[0])[0].lstrip("# ") if loose else "", []
        else:
            section += loose
        section.append(line)
        loose = []
    yield title, section + loose


def _filled(line: Line) -> list[str]:
    return [cell for cell in line.cells if cell]


def _starts_table(line: Line, section: list[Line], below: list[Line], loose: list[Line]) -> bool:
    first = _filled(line)[0]
    set_apart = bool(loose) or line.number > section[-1].number + 1
    if span := read_span(first):
        previous = read_span(_filled(section[-1])[0])
        weighted = not heads_rolls(_filled(section[0])[0]) and not loose
        return bool(set_apart and not weighted and previous and span.first == 1 < previous.last)
    if die_in(first) and heads_counts(_filled(section[0])[0]) and not loose:
        return False
    if line.cells == section[0].cells and not loose:
        # A header repeated at the top of a page, unless the rolls start over.
        return any((span := read_span(_filled(row)[0])) and span.first <= 2 for row in below)
    return (heads_rolls(first) and bool(below) and _is_number(_filled(below[0])[0])) or (
        bool(loose) and is_header(line, below)
    )
