"""Reads random tables from a file or a paste. Each shape has a module beside this one."""

import re
from dataclasses import dataclass, field

from rules.names import name_key, unused_name
from rules.refusal import Refusal
from rules.saved_files import cleaned, read_text
from rules.tables.links import BRACKETS, link_key, link_to
from rules.tables.model import Table
from rules.tables.readers import (
    columns,
    delimited,
    foundry,
    lists,
    markdown,
    roll20,
    unsupported,
    web_page,
)
from rules.tables.readers.draft import (
    MAX_FILE_BYTES,
    MAX_ROWS,
    Draft,
    check_entry_length,
    check_row_count,
    check_table_count,
)
from rules.tables.readers.fitting import fit
from rules.tables.readers.grid import Line
from rules.tables.readers.markup import entry_text
from rules.tables.readers.naming import distinct_names
from rules.workbooks import is_workbook, read_workbook

__all__ = ["MAX_FILE_BYTES", "Reading", "read_tables"]

_WARNINGS_PER_TABLE = 20
_MAX_ROWS_TO_OFFER = 1_000
_ABOUT = re.compile(r"(?i)read ?me|about|notes?|credits|licen[cs]e|instructions|index|contents")
_BLANK = "(nothing)"


@dataclass(frozen=True, slots=True)
class Reading:
    tables: list[Table]
    warnings: list[str]
    apart: dict[str, list[Table]] = field(default_factory=dict)
    """By a table's name, what takes its place if the GM would rather roll for each column."""


def read_tables(content: bytes, filename: str = "") -> Reading:
    """The shape is told from the content; the file's name also names a table with no title."""
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    stem, dot, extension = filename.rpartition(".")
    if is_workbook(content):
        drafts = _workbook_drafts(content)
    else:
        drafts = _drafts(cleaned(read_text(content)), extension.lower())
    drafts = [draft for draft in drafts if draft.rows or draft.fault]
    check_row_count(sum(len(draft.rows) for draft in drafts))
    check_table_count(len(drafts))
    return _finished(drafts, (stem if dot else filename).replace("_", " "))


def _workbook_drafts(content: bytes) -> list[Draft]:
    sheets = read_workbook(content)
    check_row_count(sum(len(sheet.rows) for sheet in sheets) - MAX_ROWS // 50)
    drafts = []
    for sheet in sheets:
        found = delimited.read_lines([Line(*row) for row in sheet.rows])
        for draft in found:
            draft.headings = [sheet.name]
            if _ABOUT.fullmatch(sheet.name) and draft.rows and draft.rows[0].span is None:
                draft.is_list = False
            if len(found) == 1 and not re.fullmatch(r"Sheet ?\d*", sheet.name):
                draft.title = sheet.name
        drafts += found
    return drafts


def _drafts(text: str, extension: str) -> list[Draft]:
    if (extension == "json" and text.strip()) or foundry.recognises(text):
        return foundry.read(text)
    if web_page.recognises(text):
        return web_page.read(text)
    if roll20.recognises(text):
        return roll20.read(text)
    # No other shape needs more than a few lines to a row, so a flood is refused unparsed.
    check_row_count(text.count("\n") // 5)
    is_spreadsheet = extension in ("csv", "tsv")
    is_markdown = extension == "md" or (not is_spreadsheet and markdown.recognises(text))
    if extension != "md" and not markdown.has_pipe_table(text):
        unsupported.refuse_by_name(text, extension)
    if is_markdown and (drafts := markdown.read(text)):
        return drafts
    if delimiter := delimited.find_delimiter(text, is_spreadsheet=is_spreadsheet):
        return delimited.read(text, delimiter)
    check_row_count(len(re.findall(r"(?m)^.", text)) - MAX_ROWS)
    return lists.read(text)


def _finished(drafts: list[Draft], fallback_name: str) -> Reading:
    names = distinct_names(drafts, fallback_name)
    anchors = {link_key(d.anchor): name for d, name in zip(drafts, names, strict=True) if d.anchor}
    some_are_lists = any(draft.is_list and not draft.fault for draft in drafts)
    tables: list[Table] = []
    warnings, faults, apart = [], [], {}
    taken = set(map(name_key, names))
    for draft, name in zip(drafts, names, strict=True):
        if some_are_lists and not (draft.is_list or draft.apart):
            place = draft.rows[0].place
            warnings.append(f"{name} is left out: its rows, from {place}, have no rolls or weights")
            continue
        try:
            table = _table(draft, name, anchors)
        except Refusal as fault:
            faults.append(fault)
            warnings.append(f"{name} is left out: {fault}")
            continue
        by_column = _by_column(draft, name, anchors, taken)
        tables += by_column if by_column and draft.apart else [table]
        if by_column and not draft.apart:
            apart[name] = by_column
        warnings += [f"{name}: {warning}" for warning in draft.warnings[:_WARNINGS_PER_TABLE]]
        if (more := len(draft.warnings) - _WARNINGS_PER_TABLE) > 0:
            warnings.append(f"{name}: {more:,} more warnings are not shown")
    if not tables:
        raise faults[0] if faults else Refusal("line 1: no table with any rows was found")
    check_table_count(len(tables))
    return Reading(tables, warnings, apart)


def _by_column(draft: Draft, name: str, anchors: dict[str, str], taken: set[str]) -> list[Table]:
    """The tables that roll for each of the draft's columns, if it has several that can be."""
    parts, tables = columns.column_drafts(draft), []
    if not parts or (len(draft.rows) > _MAX_ROWS_TO_OFFER and not draft.apart):
        return []
    for number, part in enumerate(parts, 1):
        own_name = unused_name(columns.column_name(name, part.column or str(number)), taken)
        taken.add(name_key(own_name))
        try:
            tables.append(_table(part, own_name, anchors))
        except Refusal:
            return []
    return columns.combined(name, [part.column for part in parts], tables)


def _table(draft: Draft, name: str, anchors: dict[str, str]) -> Table:
    def by_name(link: re.Match[str]) -> str:
        return link_to(anchors.get(link_key(link["inside"]), link["inside"]))

    if draft.fault:
        raise Refusal(draft.fault)
    for row in draft.rows:
        check_entry_length(row.place, row.text)
        row.text = entry_text(row.text)
        if anchors:
            row.text = re.sub(BRACKETS, by_name, row.text)
    if not any(row.text for row in draft.rows):
        raise Refusal(f"{draft.rows[0].place}: the rows have no text")
    for row in draft.rows:
        if not row.text:
            row.text = _BLANK
            draft.warnings.append(f"{row.place} has no text")
    die, entries = fit(draft)
    return Table(name, die, tuple(entries), draft.repeats)
