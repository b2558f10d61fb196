"""Tables whose columns are each rolled for, as in "Roll 1d4 for each column"."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import lcm, prod

from rules.names import MAX_NAME_LENGTH
from rules.tables.die import MAX_TOTAL, even_die
from rules.tables.links import link_to
from rules.tables.model import Entry, Table
from rules.tables.readers.draft import Draft, Row

MAX_COLUMNS = 12
_MAX_LISTED = 100
_SAYS_APART = re.compile(
    r"\b(?:each|every|per|both|all(?: \w+)?) (?:of the )?columns?\b|\bmix and match\b"
    r"|\b(?:columns?|roll(?:ed)?(?: \S+)?) (?:separately|independently)\b",
    re.IGNORECASE,
)


def says_apart(text: str) -> bool:
    return bool(_SAYS_APART.search(text)) and "across" not in text.lower()


def column_drafts(draft: Draft) -> list[Draft]:
    """A draft for each column of results, or none if the columns cannot be rolled apart."""
    if not 1 < len(draft.labels) <= MAX_COLUMNS:
        return []
    drafts = []
    for index, label in enumerate(draft.labels):
        filled = (row for row in draft.rows if row.cells[index])
        rows = [Row(row.place, row.cells[index], row.span, row.weight) for row in filled]
        if rows:
            drafts.append(replace(draft, rows=rows, column=label, warnings=[]))
    return drafts if len(drafts) > 1 else []


def column_name(name: str, label: str) -> str:
    label = " ".join(re.sub(r"[\[\]]", " ", label).split())[:35]
    return f"{name[: MAX_NAME_LENGTH - 42]} ({label})"


def combined(name: str, labels: list[str], columns: list[Table]) -> list[Table]:
    """One table of every combination, or if those are many, one that rolls on each column."""
    prefixes = [f"{label[:100]}: " if label else "" for label in labels]
    if prod(len(column.entries) for column in columns) <= _MAX_LISTED:
        choices = [
            [(prefix + entry.text, chance) for entry, chance in _odds(column) if chance]
            for prefix, column in zip(prefixes, columns, strict=True)
        ]
        rows = [
            ("; ".join(text for text, _ in picks), prod(chance for _, chance in picks))
            for picks in product(*choices)
        ]
        outcomes = lcm(*(chance.denominator for _, chance in rows))
        short = all(len(text) < 1000 for text, _ in rows)
        if short and sum(chance for _, chance in rows) == 1 and outcomes <= MAX_TOTAL // 2:
            entries, high = [], 0
            for text, chance in rows:
                entries.append(Entry(high + 1, high := high + int(chance * outcomes), text))
            return [Table(name, even_die(1, high).text, tuple(entries))]
    links = (prefix + link_to(it.name) for prefix, it in zip(prefixes, columns, strict=True))
    return [Table(name, "d1", (Entry(1, 1, "; ".join(links)),)), *columns]


def _odds(table: Table) -> list[tuple[Entry, Fraction]]:
    return list(zip(table.entries, table.chances(), strict=True))
