"""Plain text: numbered lists, "1-10 text", bullets or bare lines, each under an optional title."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from rules.tables.die import face_count
from rules.tables.readers.cells import SPAN, die_in, span_of, without_die
from rules.tables.readers.draft import Draft, Row, Span, quoted

_NUMBERED = re.compile(
    rf"[(\[#]?{SPAN}(?:(?P<mark>[.:](?!\d)|[)\]]|\t| ?[-–—=|] )\s*|\s+|$)(?P<text>.*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"[-*+•‣◦–—]\s+")
_DECORATION = re.compile(r"[-=_*~]{3,}|```\w*")


class _Line(NamedTuple):
    number: int
    whole: str
    span: Span | None
    text: str
    marked: bool
    """Whether punctuation sets the number apart: "3. Riders" and not "3 riders"."""


def read(text: str) -> list[Draft]:
    return read_lines(enumerate(text.split("\n"), 1))


def read_lines(lines: Iterable[tuple[int, str]], *, one_table: bool = False) -> list[Draft]:
    """With `one_table`, every line is known to be an entry."""
    blocks = list(_blocks(lines))
    if all(len(block) == 1 for block in blocks):
        blocks = [[block[0] for block in blocks]] if blocks else []
    drafts: list[Draft] = []
    loose: list[_Line] = []
    for block in blocks:
        title = loose[-1].whole if loose else ""
        previous = drafts[-1] if drafts and not loose else None
        if _is_numbered(block, title, previous):
            _add_numbered(drafts, block, title)
        elif len(block) > 1 or len(blocks) == 1:
            drafts.append(_bare(block, title, one_table))
        else:
            loose += block
            continue
        _note_left_out(drafts, loose[:-1])
        loose = []
    _note_left_out(drafts, loose)
    return drafts


def _blocks(lines: Iterable[tuple[int, str]]) -> Iterator[list[_Line]]:
    stripped = ((number, line.strip()) for number, line in lines)
    kept = (pair for pair in stripped if not _DECORATION.fullmatch(pair[1]))
    for filled, block in groupby(kept, key=lambda pair: bool(pair[1])):
        if filled:
            yield _without_bonuses([_parse(number, line) for number, line in block])


def _without_bonuses(block: list[_Line]) -> list[_Line]:
    """ "+1 sword" has no roll, unless other lines run down to 0 or below, as Fate's do."""
    if any(line.span and line.span.first <= 0 for line in block):
        return block
    return [
        _Line(line.number, line.whole, None, line.whole, False)
        if line.span and line.whole.startswith("+")
        else line
        for line in block
    ]


def _parse(number: int, line: str) -> _Line:
    text = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    if found := _NUMBERED.fullmatch(text):
        return _Line(number, text, span_of(found), found["text"], bool(found["mark"]))
    return _Line(number, line, None, text, False)


def _is_numbered(block: list[_Line], title: str, previous: Draft | None) -> bool:
    """Whether the leading numbers are rolls, and not counts as in "3 riders" or "2-8 rats"."""
    spans = [line.span for line in block if line.span]
    if not spans:
        return False
    closing = previous.rows[-1].span if previous and previous.rows else None
    if closing and spans[0].first == closing.last + 1:
        return True
    if any(line.marked for line in block):
        return spans[0].first <= 1 or len(spans) * 2 >= len(block)
    if not any(line.text for line in block if line.span):
        # A table copied from a PDF can have each roll on a line of its own.
        return spans[0].first <= 1 and 1 < len(spans) <= len(block) / 2
    if len(spans) * 2 < len(block):
        return False
    steps = [b.first - a.last for a, b in pairwise(spans)]
    if not steps:
        return spans[0].first == 1 and (len(block) == 1 or bool(die_in(block[0].whole)))
    in_sequence = steps.count(1) * 2 >= len(steps)
    die_named = die_in(title or ("" if block[0].span else block[0].whole))
    from_one = spans[0].first <= 1 and any(span.low != span.high for span in spans)
    return (in_sequence and (spans[0].first <= 1 or len(spans) > 2)) or (
        bool(die_named or from_one) and min(steps) >= 0
    )


def _add_numbered(drafts: list[Draft], block: list[_Line], title: str) -> None:
    punctuated = sum(line.marked for line in block) * 2 > sum(bool(line.span) for line in block)
    unnumbered: list[str] = []
    opening = True
    for line in block:
        last = drafts[-1].rows[-1] if drafts and drafts[-1].rows else None
        closing = last.span if last else None
        follows = bool(closing and line.span and line.span.first == closing.last + 1)
        if not line.span or (punctuated and not line.marked and not follows):
            unnumbered.append(line.whole)
            continue
        starts_over = bool(closing) and _starts_over(drafts[-1], line.span, bool(unnumbered))
        if not last or not closing or starts_over or (opening and not follows and title):
            heading = _best_title([title, *unnumbered]) if opening else "".join(unnumbered[-1:])
            if last and not opening:
                last.text = " ".join([last.text, *unnumbered[:-1]])
            drafts.append(_titled(heading))
        else:
            last.text = " ".join([last.text, *unnumbered])
        drafts[-1].rows.append(Row(f"line {line.number}", line.text, line.span))
        unnumbered, opening = [], False
    # Text copied from a PDF wraps, so a line with no number goes on from the one above.
    drafts[-1].rows[-1].text = " ".join([drafts[-1].rows[-1].text, *unnumbered])


def _starts_over(draft: Draft, span: Span, titled: bool) -> bool:
    opening, closing = draft.rows[0].span, draft.rows[-1].span
    if not opening or not closing or span.last == 0:
        return False
    return span.first < closing.first and (titled or span.first <= max(opening.first, 1))


def _best_title(lines: list[str]) -> str:
    """Of the lines above a list, the one that reads most like a title, with any die named."""
    named = [line for line in lines if without_die(line)]
    titles = [line for line in named if not line.endswith(".")] or named or [""]
    title = next((line for line in titles if die_in(line)), titles[0])
    die = next(filter(None, map(die_in, lines)), "")
    return title if die_in(title) else f"{die} {title}"


def _bare(block: list[_Line], title: str, one_table: bool) -> Draft:
    if not one_table and len(block) > 1 and _heads(block[0], block[1:]):
        title, block = block[0].whole, block[1:]
    draft = _titled(title)
    draft.rows = [
        Row(f"line {line.number}", line.whole if line.span else line.text) for line in block
    ]
    return draft


def _heads(line: _Line, rest: list[_Line]) -> bool:
    """Whether the first of some bare lines is their title, and not an entry like "d6 rats"."""
    bulleted = line.whole == line.text and all(row.whole != row.text for row in rest)
    if line.whole.endswith(":") or line.whole.startswith("#") or (bulleted and not rest[0].span):
        return True
    die = die_in(line.whole)
    if not die or without_die(line.whole) == line.whole:
        return False
    if not without_die(line.whole) or line.whole.endswith(")"):
        return True
    others_have_dice = any(die_in(row.whole[:8]) for row in rest[:100])
    capitalised = without_die(line.whole)[0].isupper()
    if face_count(die) == len(rest):
        return capitalised or not others_have_dice
    return die.startswith("d") and capitalised and not others_have_dice


def _titled(title: str) -> Draft:
    title = title.strip("#* ")
    return Draft(title=without_die(title), die=die_in(title))


def _note_left_out(drafts: list[Draft], lines: list[_Line]) -> None:
    for draft in drafts[-1:]:
        draft.warnings += [
            f"line {line.number} ({quoted(line.whole)}) stands alone, and is left out"
            for line in lines
        ]
