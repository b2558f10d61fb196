"""A Markdown table whose entries are sections under numbered headings: "## 11. Baker"."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from rules.tables.die import face_count, table_die
from rules.tables.readers.cells import SPAN, die_in, span_of
from rules.tables.readers.draft import Draft, Row, Span

_HEADING = re.compile(r"(#{1,6}) +(.*)")
_NUMBERED = re.compile(rf"[*_]*{SPAN}[.:)]?[*_]*(?: [-–—])? +(?P<text>.+)")


class _Section(NamedTuple):
    start: int
    end: int
    span: Span
    title: str


def take_sections(source: list[str], plain: Callable[[str], str]) -> dict[int, Draft]:
    """Each such table by the index of its first line. Its other lines are blanked in `source`."""
    found = {}
    for above, run in _runs(source):
        inside = source[run[0].start : run[-1].end]
        die = die_in(" ".join(source[above : run[0].start])[-200:]) or die_in(source[above])
        if _covers(run, die or "d66") and not any(line.startswith("|") for line in inside):
            rows = [Row(f"line {it.start + 1}", _text(it, source, plain), it.span) for it in run]
            found[run[0].start] = Draft(die=die or "d66", rows=rows)
            source[run[0].start + 1 : run[-1].end] = [""] * (len(inside) - 1)
    return found


def _runs(source: list[str]) -> list[tuple[int, list[_Section]]]:
    """Numbered headings that follow each other at one level, each run with the heading above."""
    runs: list[tuple[int, list[_Section]]] = []
    level = above = 0
    for index, line in enumerate(source):
        heading = _HEADING.match(line)
        if not heading or (level and len(heading[1]) > level):
            continue
        if level:
            runs[-1][1][-1] = runs[-1][1][-1]._replace(end=index)
        if numbered := _NUMBERED.fullmatch(heading[2][:300].strip()):
            if len(heading[1]) != level:
                runs.append((above, []))
            runs[-1][1].append(_Section(index, len(source), span_of(numbered), numbered["text"]))
        level, above = len(heading[1]) if numbered else 0, index
    return runs


def _covers(run: list[_Section], die: str) -> bool:
    """Numbered chapters are no table, so the headings must cover a whole die."""
    if len(run) < 2 or not face_count(die):
        return False
    ends = (table_die(die).lowest, table_die(die).highest)
    last = run[-1].span.last or ends[1]
    rising = all(a.span.last < (b.span.first or last) for a, b in pairwise(run))
    return rising and (run[0].span.first, last) == ends


def _text(section: _Section, source: list[str], plain: Callable[[str], str]) -> str:
    body = (
        re.sub(r"^\s*(?:#+|[-*+>]) ", "", line) for line in source[section.start + 1 : section.end]
    )
    return "\n".join(plain(line) for line in (section.title, *body) if line.strip(" -_*"))
