"""What every reader makes: tables as the file has them, before dice are fitted and names set."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from rules.names import shortened
from rules.refusal import Refusal

MAX_FILE_BYTES = 8 * 2**20
MAX_ROWS = 50_000
MAX_TABLES = 500
MAX_ENTRY_LENGTH = 20_000
MAX_MARKUP = 500_000


class Span(NamedTuple):
    """A range of totals. None stands for an open end, as in "10+" or "2 or less"."""

    low: int | None
    high: int | None

    @property
    def first(self) -> int:
        return self.low if self.low is not None else self.last

    @property
    def last(self) -> int:
        return self.high if self.high is not None else self.low or 0


@dataclass(slots=True)
class Row:
    place: str
    """Where a person would look for it: "line 7", or in JSON "result 3"."""
    text: str
    span: Span | None = None
    weight: Fraction = Fraction(1)
    cells: list[str] = field(default_factory=list)
    """The text of each column, if its table has `labels`."""


@dataclass(slots=True)
class Draft:
    """Either all of the rows have spans, or none has."""

    title: str = ""
    die: str = ""
    die_nearby: str = ""
    """A die in the prose above, which counts only if it fits the rows."""
    rows: list[Row] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    """The headings above its title, the nearest first."""
    column: str = ""
    """The heading of its results."""
    is_list: bool = True
    """False for unnumbered columns, which may be a price list and not meant for rolling."""
    anchor: str = ""
    """The id by which the file's other tables link to it."""
    repeats: bool = True
    shares_ranges: bool = False
    """Whether rows with the very same range are usual in this kind of file."""
    warnings: list[str] = field(default_factory=list)
    fault: str = ""
    """Why it cannot be read. The file's other tables may still be."""
    variant: str = ""
    """The heading of its rolls, where several columns of rolls share the results."""
    labels: list[str] = field(default_factory=list)
    """The headings of its columns of results."""
    apart: bool = False
    """Whether the text around it says to roll for each column."""


def check_row_count(count: int) -> None:
    if count > MAX_ROWS:
        raise Refusal(f"there are more rows than the limit of {MAX_ROWS:,}; split the file")


def check_table_count(count: int) -> None:
    if count > MAX_TABLES:
        raise Refusal(f"there are more tables than the limit of {MAX_TABLES}; split the file")


def check_markup_count(text: str) -> None:
    """Parsing Markdown or HTML takes time and memory by the cell and tag, not by the byte."""
    if sum(map(text.count, "|<[*_`")) > MAX_MARKUP:
        raise Refusal(f"there are over {MAX_MARKUP:,} cells, tags and marks; split the file")


def check_entry_length(place: str, text: str) -> None:
    if len(text) > MAX_ENTRY_LENGTH:
        raise Refusal(f"{place}: an entry can have at most {MAX_ENTRY_LENGTH:,} characters")


def quoted(text: str) -> str:
    return f"“{shortened(' '.join(text[:200].split()), 40)}”"
