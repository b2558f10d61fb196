"""Reads creatures from a file or a paste. Each layout has a module beside this one."""

import re
from dataclasses import dataclass, replace
from importlib.resources import files

from rules.character_files import read_character
from rules.creatures import (
    cairn,
    exports,
    fifth_edition,
    fight_sheets,
    old_school,
    own_sheets,
    spreadsheet,
)
from rules.creatures.draft import DICE, Creature, Draft, check_count
from rules.creatures.families import shared_lines, with_shared
from rules.creatures.fifth_edition.entries import SECTION
from rules.creatures.page import Line, excerpt, plain_lines
from rules.creatures.rereading import reread
from rules.names import name_key, unused_name
from rules.refusal import Refusal
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import MAX_LABEL
from rules.saved_files import cleaned, read_text
from rules.workbooks import is_workbook, read_workbook

__all__ = ["MAX_FILE_BYTES", "Bestiary", "Creature", "read_creatures", "reread", "starters"]

MAX_FILE_BYTES = 8 * 2**20
_MAX_LINES = 400_000
_LAYOUTS = (fifth_edition, old_school, cairn, fight_sheets)
_NAME = re.compile(r"[^\W\d_a-z][^.:!?]{0,70}(?<![,;]):?")
_PHRASE = re.compile(r" [a-z]{4,} .*\b[a-z]{4,}")
"""Two long words in lower case make a description, where the line above has given the name."""
_TITLE = re.compile(r"[A-Z][\w'-]*(?:,? (?:[A-Z(][\w')-]*|of|the)){0,5}")
_SCALE = re.compile(r"(?i)warband scale")
_GRADE = re.compile(
    r"(?i)lesser|intermediate|greater|minor|major|young|adult|old|small|medium|large|huge|normal"
)
_FARTHEST_HEADING = 30
_HAS_DICE = re.compile(rf"\b{DICE}")
_MOST_QUOTED = 30


@dataclass(frozen=True, slots=True)
class Bestiary:
    creatures: list[Creature]
    warnings: list[str]
    """About the file. Each creature has its own."""


def read_creatures(content: bytes, name: str = "", book: Rulebook | None = None) -> Bestiary:
    """`name` is for a creature that has none. A sheet that fits any rulebook is given `book`."""
    if len(content) > MAX_FILE_BYTES:
        raise Refusal(f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MB")
    if built := read_character(content, name):
        creature = Creature(built.sheet, built.rulebook, warnings=built.warnings, is_build=True)
        return Bestiary([creature], [])
    warnings: list[str] = []
    if is_workbook(content):
        sheets = read_workbook(content)
        check_count(sum(len(sheet.rows) - 1 for sheet in sheets))
        found = [it for sheet in sheets for it in spreadsheet.read(sheet.rows, book, warnings)]
    else:
        found = _from_text(read_text(content), name or "Creature", book, warnings)
    if not found:
        raise Refusal("line 1: no stat block was found")
    return Bestiary(_named_apart(found), warnings)


def starters(rulebook: str) -> bytes:
    """Ringside's own creatures for a shipped rulebook, as a file."""
    return (files(__package__) / "starters" / f"{shipped(rulebook).name}.txt").read_bytes()


def _from_text(text: str, name: str, book: Rulebook | None, warnings: list[str]) -> list[Creature]:
    if text.count("\n") > _MAX_LINES:
        raise Refusal(f"there are more lines than the limit of {_MAX_LINES:,}; split the file")
    check_count((text.count("AC ") + text.count("Armor Class")) // 4)  # a flood is refused unread
    exported, text = exports.read(text, warnings)
    text = cleaned(text)
    if exported:
        return exported + _stat_blocks(plain_lines(text), name, [])
    if rows := spreadsheet.rows_in(text):
        return spreadsheet.read(rows, book, warnings)
    if own_sheets.recognises(text):
        return own_sheets.read(text, name, book)
    return _stat_blocks(plain_lines(text), name, warnings) or own_sheets.read(text, name, book)


def _stat_blocks(lines: list[Line], name: str, warnings: list[str]) -> list[Creature]:
    """A creature runs from its name to the next one's, or to a heading as high as its own."""
    blocks, index, floor = [], 0, 0
    while index < len(lines):
        for layout in _LAYOUTS:
            if stats := layout.stats_at(lines, index, floor):
                own_name = layout.name_in(lines[stats.start].text)
                start = stats.start if own_name else _name_above(lines, stats.start, floor)
                blocks.append((start, stats, layout, own_name))
                check_count(len(blocks))
                index, floor = stats.stop - 1, stats.stop
                break
        index += 1
    spans, titles = [], []
    ends = [block[0] for block in blocks[1:]] + [len(lines)]
    for (start, stats, _, own_name), end in zip(blocks, ends, strict=False):
        level = lines[start].level
        end = next((n for n in range(stats.stop, end) if _ends_creature(lines[n], level)), end)
        title = own_name or (lines[start].text if start < stats.start else name)
        if _GRADE.fullmatch(own_name):
            above = reversed(lines[max(0, start - _FARTHEST_HEADING) : start])
            title = " ".join([own_name, *[line.text for line in above if line.level][:1]])
        spans.append(range(start, end))
        titles.append(title)
    creatures, used = [], set[Line]()
    families = shared_lines(lines, spans, titles)
    for (_, stats, layout, _), span, title, shared in zip(
        blocks, spans, titles, families, strict=True
    ):
        draft = Draft(title, lines[span.start].number)
        draft.keep(*(it.text for it in lines[span.start + 1 : stats.start]))
        rest = lines[stats.stop : span.stop]
        if layout is old_school:
            rest = with_shared(rest, shared)
            used.update(shared)
        creatures.append(layout.read(draft, lines[stats.start : stats.stop], rest))
        used.update(lines[span.start : span.stop])
    if blocks:
        warnings += _left_out([line for line in lines if line not in used])
    return creatures


def _left_out(lines: list[Line]) -> list[str]:
    """Return warnings that count the lines, and quote those that have dice."""
    quoted = [
        f"Line {line.number} is left out: “{excerpt(line.text, dice.start())}”"
        for line in lines
        if (dice := _HAS_DICE.search(line.text))
    ]
    if len(quoted) > _MOST_QUOTED:
        quoted[_MOST_QUOTED:] = [
            f"More lines with dice are left out: {len(quoted) - _MOST_QUOTED:,}"
        ]
    count = f"Lines that belong to no creature are left out: {len(lines):,}"
    return [count, *quoted] if lines else []


def _ends_creature(line: Line, level: int) -> bool:
    return 0 < line.level <= level and not SECTION.fullmatch(line.text)


def _name_above(lines: list[Line], stats: int, floor: int) -> int:
    """The nearest line that could be a name, or else the first of the stats."""
    for index in range(stats - 1, max(floor, stats - 12) - 1, -1):
        line = lines[index]
        is_short = _NAME.fullmatch(line.text) and len(line.text.split()) <= 7
        above = lines[index - 1] if index > floor else None
        is_under_a_name = above and (above.level or _TITLE.fullmatch(above.text))
        is_caption = is_under_a_name and (_PHRASE.search(line.text) or _SCALE.fullmatch(line.text))
        if line.level or (is_short and not (is_caption or fifth_edition.KIND.match(line.text))):
            return index
    return stats


def _named_apart(creatures: list[Creature]) -> list[Creature]:
    taken: set[str] = set()
    repeats: dict[str, int] = {}
    for index, creature in enumerate(creatures):
        if (key := name_key(name := creature.sheet.name)) in taken:
            repeats[key] = repeats.get(key, 1) + 1
            name = unused_name(f"{name[: MAX_LABEL - 10]} {repeats[key]}", taken)
            creatures[index] = replace(creature, sheet=replace(creature.sheet, name=name))
        taken.add(name_key(name))
    return creatures
