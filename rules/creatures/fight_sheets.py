"""Fighters and heroes, as the authors of those two games write them."""

import re

from rules.clash.sheets import read_hero, read_lines
from rules.creatures.draft import Creature, Draft
from rules.creatures.page import Line
from rules.mma.sheet import Sheet as FighterScores
from rules.mma.typed_sheets import read_typed
from rules.refusal import placed
from rules.rulebooks.sheet import Sheet

_FIGHTER = re.compile(r"(?i)Body[:= ]+\d+[,; ]+Ref\w*[:= ]+\d+[,; ]+(?:CL|Cool)[:= ]+\d")
_SCORE = re.compile(r"[^.]{1,120}(?:\d|\d\)|:)")
_TRAIT = re.compile(r"\[d\d{1,2}\]")
_LONGEST = 60


def stats_at(lines: list[Line], index: int, floor: int) -> range | None:
    if _FIGHTER.match(lines[index].text):
        goes_on = _SCORE.fullmatch
    elif _TRAIT.search(lines[index].text) and len(lines[index].text) < 1000:
        goes_on = _TRAIT.search
    else:
        return None
    stop = index + 1
    while stop < min(len(lines), index + _LONGEST) and goes_on(lines[stop].text[:1000]):
        following = "".join(line.text for line in lines[stop + 1 : stop + 2])
        if lines[stop].level or _FIGHTER.match(lines[stop].text) or name_in(lines[stop].text):
            break
        if _FIGHTER.match(following) and not re.search(r"[-:(] ?\d", lines[stop].text):
            break  # "Thug 2" names the next one.
        stop += 1
    return range(index, stop)


def name_in(text: str) -> str:
    name, colon, traits = text.partition(":")
    is_name = colon and _TRAIT.search(traits) and not _TRAIT.search(name)
    return name if is_name and name.lower() != "traits" else ""


def read(draft: Draft, stats: list[Line], rest: list[Line]) -> Creature:
    text = "\n".join(line.text[:1000] for line in stats)
    draft.keep(*(line.text for line in rest[:100]))
    sheet = Sheet(draft.title, notes="\n".join(draft.notes)[:4000])
    with placed(f"line {stats[0].number}"):
        if _FIGHTER.match(text):
            typed = read_typed(FighterScores(body=1, ref=1, cool=1), text)
            warnings = tuple(note.rstrip(".") for note in typed.notes)
            return Creature(sheet, "mma", warnings=warnings, fighter=typed.sheet)
        traits = read_lines(text.removeprefix(f"{name_in(stats[0].text)}:"))
        return Creature(sheet, "clash", hero=read_hero({"name": sheet.name, **traits}))
