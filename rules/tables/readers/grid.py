"""Tables laid out in rows and columns, whether in Markdown, HTML or a spreadsheet."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rules.counts import COUNT
from rules.refusal import Refusal
from rules.tables.readers.cells import (
    die_in,
    heads_counts,
    heads_rolls,
    is_dash,
    is_date,
    may_be_date_serial,
    read_span,
    read_weight,
    without_die,
)
from rules.tables.readers.draft import Draft, Row, check_entry_length, quoted

MAX_COLUMNS = 100
_WEIGHT_HEADING = re.compile(
    r"\(?(?:weight(?:s|ing)?|chances?|prob(?:ability)?|percent(?:age)?|odds|freq(?:uency)?|%)\)?"
    r"(?: ?\(?%\)?)?"
)
_TEXT_HEADINGS = {"result", "results", "entry", "text", "name", "item", "description", "outcome"}
_BOUND_HEADINGS = {("min", "max"), ("from", "to"), ("low", "high"), ("start", "end")}
_SAMPLE = 200


class Line(NamedTuple):
    number: int
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class _Grid(NamedTuple):
    header: Line
    body: list[Line]
    width: int

    def sample(self, column: int) -> list[str]:
        return [cell for line in self.body[:_SAMPLE] if (cell := line.cell(column))]

    def holds_rolls(self, column: int) -> bool:
        cells = [cell for cell in self.sample(column) if not is_dash(cell)]
        bonuses = all(cell.startswith("+") for cell in cells)
        return sum(map(_is_roll, cells)) * 2 > len(cells) and not bonuses

    def rises(self, column: int) -> bool:
        """Whether the column counts upwards through a die's faces, with few slips."""
        spans = [span for cell in self.sample(column) if (span := read_span(cell))]
        steps = [0 < b.first - a.last <= 5 or b.last == 0 for a, b in pairwise(spans)]
        return self.holds_rolls(column) and sum(steps) * 4 >= len(steps) * 3


def is_header(line: Line, below: Sequence[Line]) -> bool:
    """Whether a first row names its columns, in a file that has no way to mark one that does."""
    if _runs_across(line):
        return True
    if any(map(_is_roll, line.cells[:1])):
        return False
    if any(_is_heading(cell) for cell in line.cells[:1]):
        return True
    if any(read_weight(cell) is not None for cell in line.cells):
        return False
    numbered = any(_is_roll(cell) or cell.endswith("%") for row in below[:1] for cell in row.cells)
    return numbered or any(_is_heading(cell) and not die_in(cell) for cell in line.cells)


def read_grid(lines: list[Line], *, headed: bool = False) -> list[Draft]:
    """`headed` says that the file marks the first line as a header, which may yet be blank."""
    headed = headed and bool(lines) and any(lines[0].cells)
    lines = [line for line in lines if any(line.cells)]
    if not lines:
        return []
    margin = min(next(c for c, cell in enumerate(line.cells) if cell) for line in lines)
    lines = [Line(line.number, line.cells[margin:]) for line in lines] if margin else lines
    headed = headed and not _is_roll(lines[0].cell(0))
    if len(lines) > 1 and not any(lines[0].cells[1:]) and heads_rolls(lines[1].cell(0)):
        lines = lines[1:]
    if len(lines) == 2 and _in_sequence(lines[0].cells) and not _is_roll(lines[1].cell(0)):
        lines = [Line(line.number, ["Roll", *line.cells]) for line in lines]
    # A header in mid-table begins another table.
    starts = [n for n, line in enumerate(lines) if n and _is_new_header(line, lines[0])]
    return [
        draft
        for start, end in pairwise([0, *starts, len(lines)])
        for draft in _read_one(lines[start:end], headed=headed or start > 0)
    ]


def _is_new_header(line: Line, first: Line) -> bool:
    cell = line.cell(0)
    stacked = heads_rolls(cell) and die_in(cell) and heads_rolls(first.cell(0))
    return bool(stacked) and line.cells != first.cells and not heads_counts(first.cell(0))


def _read_one(lines: list[Line], *, headed: bool) -> list[Draft]:
    headed = headed or is_header(lines[0], lines[1:2])
    try:
        grid = _trimmed(lines[0], lines[1:]) if headed else _trimmed(Line(0, ()), lines)
        return _drafts(_turned(grid) if _runs_across(grid.header) else grid)
    except Refusal as refusal:
        return [Draft(fault=str(refusal))]


def _is_roll(cell: str) -> bool:
    return read_span(cell) is not None or is_date(cell)


def _is_heading(cell: str) -> bool:
    word = cell.lower()
    return heads_rolls(cell) or word in _TEXT_HEADINGS or bool(_WEIGHT_HEADING.fullmatch(word))


def _trimmed(header: Line, body: list[Line]) -> _Grid:
    """The grid without its empty columns."""
    lines = [header, *body]
    used = sorted({column for line in lines for column, cell in enumerate(line.cells) if cell})
    if len(used) > MAX_COLUMNS:
        raise Refusal(f"line {lines[-1].number}: a table can have at most {MAX_COLUMNS} columns")
    header, *body = (Line(line.number, [line.cell(column) for column in used]) for line in lines)
    return _Grid(header, body, len(used))


def _runs_across(header: Line) -> bool:
    """Whether the rolls are along the top: "d6 | 1 | 2–3 | 4–6"."""
    return heads_rolls(header.cell(0)) and _in_sequence(header.cells[1:])


def _in_sequence(cells: Sequence[str]) -> bool:
    spans = [read_span(cell) for cell in cells[:MAX_COLUMNS]]
    return len(spans) > 1 and all(a and b and a.last + 1 == b.first for a, b in pairwise(spans))


def _turned(grid: _Grid) -> _Grid:
    header, body, columns = grid.header, grid.body, range(1, grid.width)
    if not grid.holds_rolls(0):
        top, *rest = ([line.cell(c) for line in (header, *body)] for c in range(grid.width))
        return _trimmed(Line(header.number, top), [Line(header.number, row) for row in rest])
    faces = list("123456")
    if grid.sample(0) != faces or list(header.cells[1:]) != faces:
        return grid
    cells = [
        Line(line.number, [line.cell(0) + header.cell(column), line.cell(column)])
        for line in body
        for column in columns
    ]
    return _Grid(Line(header.number, ["d66", ""]), cells, 2)


def _drafts(grid: _Grid) -> list[Draft]:
    if tuple(cell.lower() for cell in grid.header.cells[:2]) in _BOUND_HEADINGS:
        grid = _bounds_joined(grid)
    grid = _counts_joined(grid)
    if alternatives := _alternative_rolls(grid):
        return [_variant(grid, column, alternatives) for column in alternatives]
    weights = _weight_column(grid)
    rolls = [column for column in _roll_columns(grid) if column != weights]
    if not rolls:
        return [_weighted(grid, weights)]

    drafts: list[Draft] = []
    for column, end in pairwise([*rolls, grid.width]):
        start = column if drafts else 0
        draft = _ranged(grid, column, [c for c in range(start, end) if c not in (column, weights)])
        if drafts and _continues(drafts[-1], draft):
            if drafts[-1].labels != draft.labels:
                drafts[-1].labels = []
            drafts[-1].rows += draft.rows
        else:
            drafts.append(draft)
    return drafts


def _bounds_joined(grid: _Grid) -> _Grid:
    body = [
        Line(line.number, ["–".join(filter(None, line.cells[:2])), *line.cells[2:]])
        for line in grid.body
    ]
    return _trimmed(Line(grid.header.number, ["Roll", *grid.header.cells[2:]]), body)


def _counts_joined(grid: _Grid) -> _Grid:
    """The grid with "Wolves" and a Number of "2d4" in one cell, as "2d4 Wolves"."""
    columns = range(grid.width)
    counts = next((c for c in columns if _holds_counts(grid, c)), None)
    texts = (c for c in columns if c != counts and not grid.holds_rolls(c))
    names = next((c for c in texts if not any(map(read_weight, grid.sample(c)[:1]))), None)
    if counts is None or names is None:
        return grid
    lines = []
    for line in (grid.header, *grid.body):
        cells, count = list(line.cells), line.cell(counts)
        if line is not grid.header and count and not is_dash(count):
            name = re.sub(r"^An? ", "", cells[names])
            cells[names] = f"{count} {name}" if _is_count(count) else f"{cells[names]} ({count})"
        cells[counts] = ""
        lines.append(Line(line.number, cells))
    return _trimmed(lines[0], lines[1:])


def _holds_counts(grid: _Grid, column: int) -> bool:
    if not heads_counts(grid.header.cell(column)):
        return False
    cells = grid.sample(column)
    other_rolls = any(grid.rises(c) for c in range(column))
    is_rolls = (
        not other_rolls and not any(map(die_in, cells)) and (not column or grid.rises(column))
    )
    return not is_rolls and sum(map(_is_count, cells)) * 2 > len(cells)


def _is_count(cell: str) -> bool:
    return bool(re.fullmatch(COUNT, re.sub(r" ?\+ ?", "+", cell[:40].lower())))


def _alternative_rolls(grid: _Grid) -> list[int]:
    """Neighbouring columns of rolls that share the results: "River | Lake | Sea | Result"."""
    columns = [c for c in range(grid.width) if grid.header.cell(c) and _is_whole_die(grid, c)]
    adjacent = all(a + 1 == b for a, b in pairwise(columns))
    return columns if adjacent and 1 < len(columns) < grid.width else []


def _is_whole_die(grid: _Grid, column: int) -> bool:
    spans = [span for cell in grid.sample(column) if (span := read_span(cell))]
    uneven = len(spans) < len(grid.body[:_SAMPLE]) or any(it.low != it.high for it in spans)
    named = bool(die_in(grid.header.cell(column)))
    return grid.rises(column) and bool(spans) and (named or (uneven and spans[0].first <= 3))


def _variant(grid: _Grid, rolls: int, alternatives: list[int]) -> Draft:
    body = [line for line in grid.body if line.cell(rolls) and not is_dash(line.cell(rolls))]
    results = [column for column in range(grid.width) if column not in alternatives]
    draft = _ranged(grid._replace(body=body), rolls, results)
    draft.variant = without_die(grid.header.cell(rolls)) or grid.header.cell(rolls)
    return draft


def _weight_column(grid: _Grid) -> int | None:
    for column in range(grid.width if grid.width > 1 else 0):
        cells, heading = grid.sample(column), grid.header.cell(column).lower()
        if sum(read_weight(cell) is not None for cell in cells) * 2 <= len(cells):
            continue
        counts_up = cells[:99] == [str(n) for n in range(1, 100)]
        if _WEIGHT_HEADING.fullmatch(heading):
            ranges = any(read_span(cell) and read_weight(cell) is None for cell in cells)
            if not (ranges or counts_up):
                return column
        elif not heading and _unlabelled_weights(grid, column):
            return column
    return None


def _unlabelled_weights(grid: _Grid, column: int) -> bool:
    cells = grid.sample(column)
    if column and (grid.width > 2 or grid.holds_rolls(0)):
        return False
    weights = [weight for cell in cells if (weight := read_weight(cell)) is not None]
    if len(weights) < len(cells) or any(map(is_date, cells)) or may_be_date_serial(cells[0]):
        return False
    if column or not all(map(read_span, cells)):
        return True
    # A first column of whole numbers is rolls, unless they plainly are not a die's faces.
    return len(set(weights)) * 3 <= len(weights) * 2 or (weights[0] > weights[-1] > 0)


def _roll_columns(grid: _Grid) -> list[int]:
    """The column of rolls, and any more that begin a further block of the same grid."""
    if grid.width < 2:
        return []
    named = [c for c in range(grid.width) if heads_rolls(grid.header.cell(c))]
    first = next((c for c in [*named[:1], 0, *named[1:]] if grid.holds_rolls(c)), None)
    if first is None:
        return []
    columns = [first]
    for column in range(first + 2, grid.width - 1):
        heading = grid.header.cell(column)
        like_the_first = heading == grid.header.cell(first) or heads_rolls(heading)
        if like_the_first and column > columns[-1] + 1 and grid.holds_rolls(column):
            opening = read_span(grid.sample(column)[0])
            closing = read_span(grid.sample(columns[-1])[-1])
            if heading or (opening and closing and 0 < opening.first - closing.last <= 5):
                columns.append(column)
    return columns


def _continues(draft: Draft, block: Draft) -> bool:
    if not draft.rows or not block.rows:
        return not block.rows
    closing, opening = draft.rows[-1].span, block.rows[0].span
    return bool(closing and opening and opening.first > closing.last)


def _ranged(grid: _Grid, rolls: int, results: list[int]) -> Draft:
    heading = grid.header.cell(rolls)
    draft = _titled(grid, results)
    draft.die = die_in(heading)
    for line in grid.body:
        cell, text = line.cell(rolls), _text(grid, line, results)
        if span := read_span(cell):
            _refuse_serial_date(line, cell, draft)
            cells = [line.cell(column) for column in results]
            draft.rows.append(Row(f"line {line.number}", text, span, cells=cells))
        elif is_date(cell):
            raise _date_refusal(line, cell)
        elif not cell and draft.rows:
            draft.rows[-1].text += f"\n{text}"
            draft.labels = []
            check_entry_length(draft.rows[-1].place, draft.rows[-1].text)
        elif text and cell != heading and any(letter.isdigit() for letter in cell):
            raise Refusal(
                f"line {line.number}: {quoted(cell)} is not a roll; write one like 4, 3-5 or 10+"
            )
        elif cell != heading and (cell or text):
            draft.warnings.append(
                f"line {line.number} ({quoted(cell or text)}) has no roll, and is left out"
            )
    return draft


def _refuse_serial_date(line: Line, cell: str, draft: Draft) -> None:
    previous = draft.rows[-1].span if draft.rows else None
    if may_be_date_serial(cell) and (not previous or previous.last < 1000):
        raise _date_refusal(line, cell)


def _date_refusal(line: Line, cell: str) -> Refusal:
    return Refusal(
        f"line {line.number}: {quoted(cell)} is a date. A spreadsheet has probably turned a range "
        "such as 1-2 into a date: format that column as text, type the ranges again and save"
    )


def _weighted(grid: _Grid, weights: int | None) -> Draft:
    results = [c for c in range(grid.width) if c != weights and grid.sample(c)]
    draft = _titled(grid, results)
    draft.die = die_in(grid.header.cell(0)) if weights is None else ""
    if weights is not None and not grid.header.cell(weights):
        draft.warnings.append(f"the numbers in column {weights + 1} are read as weights")
    for line in grid.body:
        row = Row(f"line {line.number}", _text(grid, line, results))
        row.cells = [line.cell(column) for column in results]
        if weights is not None:
            if row.text.lower() in ("total", "sum", ""):
                continue
            weight = read_weight(line.cell(weights) or "1")
            if weight is None:
                raise Refusal(f"{row.place}: {quoted(line.cell(weights))} is not a weight")
            if not line.cell(weights):
                draft.warnings.append(f"{row.place} has no weight, and is given 1")
            row.weight = weight
        draft.rows.append(row)
    draft.is_list = len(results) == 1 if weights is None else bool(grid.header.cell(weights))
    return draft


def _titled(grid: _Grid, results: list[int]) -> Draft:
    heading = without_die(grid.header.cell(results[0])) if results else ""
    labels = [grid.header.cell(column) for column in results]
    return Draft(column="" if _is_heading(heading) else heading, labels=labels)


def _text(grid: _Grid, line: Line, results: list[int]) -> str:
    """One result as it stands, or several with their headings: "Sky: Haze; Footing: Mud"."""
    labelled = sum(bool(grid.header.cell(column)) for column in results) > 1
    text = ""
    for column in results:
        if cell := line.cell(column):
            label = grid.header.cell(column)[:100] if labelled else ""
            joint = ("; " if label else ", ") if text else ""
            text += f"{joint}{label}: {cell}" if label else f"{joint}{cell}"
    return text
