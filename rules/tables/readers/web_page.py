"""Tables in a saved web page, or in HTML pasted from a blog or a wiki."""

import re

from rules.tables.readers.draft import Draft, check_markup_count, check_row_count
from rules.tables.readers.grid import Line, read_grid
from rules.tables.readers.markup import TextCollector, bare_tags
from rules.tables.readers.outline import Outline

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def recognises(text: str) -> bool:
    return text.lstrip().startswith("<") and bool(re.search(r"<table\b", text, re.IGNORECASE))


def read(text: str, first_line: int = 1) -> list[Draft]:
    check_markup_count(text)
    check_row_count(text.lower().count("<tr") - text.lower().count("<table"))
    page = _Page(first_line)
    page.feed(bare_tags(text, keep_unknown=False) + "</table>")
    return page.outline.drafts


class _Page(TextCollector):
    """A cell ends where the next begins, since HTML lets end tags go unwritten."""

    def __init__(self, first_line: int) -> None:
        super().__init__()
        self._lines_above = first_line - 1
        self.outline = Outline()
        self._rows: list[tuple[int, list[str]]] = []
        self._in_cell = False
        self._headed = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        super().handle_starttag(tag, attrs)
        if tag == "table":
            self._end_table()
        elif tag == "tr":
            self._end_cell()
            self._rows.append((self._lines_above + self.getpos()[0], []))
        elif tag in ("td", "th") and self._rows:
            self._end_cell()
            self._in_cell = True
            self._headed |= tag == "th" and len(self._rows) == 1
        elif tag in (*_HEADINGS, "caption") and not self._in_cell:
            self.parts.clear()

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        if tag == "table":
            self._end_table()
        elif tag == "caption":
            self.outline.caption(self._text())
        elif tag in _HEADINGS and not self._in_cell:
            self.outline.heading(int(tag[1]), self._text())

    def _text(self) -> str:
        text = " ".join("".join(self.parts).split())
        self.parts.clear()
        return text

    def _end_cell(self) -> None:
        text = self._text()
        if self._in_cell:
            self._rows[-1][1].append(text)
        self._in_cell = False

    def _end_table(self) -> None:
        self._end_cell()
        if drafts := read_grid([Line(*row) for row in self._rows], headed=self._headed):
            self.outline.add(drafts)
        self._rows, self._headed = [], False
