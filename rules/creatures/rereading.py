"""Reads again the notes of a creature that release 0.2.0 imported, for what its sheet lacks."""

import re
from collections import Counter
from dataclasses import replace

from rules.creatures import cairn, fifth_edition, first_reading, old_school
from rules.creatures.draft import Draft
from rules.creatures.merging import FirstReading, counterparts, merged
from rules.creatures.old_school_saves import SAVES
from rules.creatures.page import Line
from rules.creatures.reminders import as_reminders
from rules.refusal import Refusal
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import MAX_STATS, Action, Sheet, look_up

_SPEED = re.compile(r"(?i)(?:^|\d.* )speed:? .*\d ?(?:ft|feet)\b")
_FIFTH_EDITION = re.compile(
    r"(?m)^(?:Senses:? .*[Pp]assive|Challenge:? \d|CR:? \d|Multiattack\b|Condition Immunities"
    r"|Damage (?:Resist|Immun))|Attack(?: Roll)?: ?[-+]|DC \d+ \w+ saving throw|Saving Throw: DC"
)
_WHOLE_BLOCK = re.compile(r"(?m)^(?:Hit Points|HP):? \d+(?: \(\d[^()]*\))?$")
"""An import took this line out, so notes that have it are a paste, as of a player's familiar."""
_DEFENCES = {"resists": "resist", "immune": "immunit", "vulnerable": "vulnerab"}


def reread(sheet: Sheet) -> Sheet:
    """Return the sheet with what its notes now give, and with any GM's edits as they were.

    A sheet whose notes are not a stat block's is returned as it is.
    """
    texts = [text for text in sheet.notes.splitlines() if text]
    lines = [Line(number, text) for number, text in enumerate(texts, 1)]
    try:
        again = _as_old_school(sheet, lines) or _as_fifth_edition(sheet, lines) or _as_cairn(sheet)
    except Refusal:
        return sheet
    return again if again and len(again.stats) + len(again.tracks) <= MAX_STATS else sheet


def _as_fifth_edition(sheet: Sheet, lines: list[Line]) -> Sheet | None:
    speed = next((at for at, line in enumerate(lines[:20]) if _SPEED.match(line.text[:200])), None)
    if speed is None or not _FIFTH_EDITION.search(sheet.notes) or _WHOLE_BLOCK.search(sheet.notes):
        return None
    own = [action for action in sheet.actions if not action.trigger]
    names = {action.name for action in own}
    notes = _numbered([line.text for line in lines], names)
    made = first_reading.actions_in(notes, names)
    first = {action.name: action for action in made}
    read_as = {action.name: name for name, action in counterparts(sheet, first).items()}
    known = tuple(replace(action, name=read_as.get(action.name, action.name)) for action in own)
    draft = Draft(sheet.name, 1, notes=notes[:speed])
    scores = [text for text in notes[:speed] if re.search(r"\bSTR\b.*\bCHA\b", text)]
    below = [Line(0, text) for text in (*scores, "Speed 0 ft.", *notes[speed + 1 :])]
    fresh = fifth_edition.read_below_hit_points(draft, below, known=known).sheet
    for action in known:
        if action.kind == "attack":  # One with no entry in the notes is as it was first read.
            first.setdefault(action.name, replace(action, times=1))
    attacks = [action for action in first.values() if action.kind == "attack"]
    for name, times in first_reading.times_in(notes, attacks).items():
        first[name] = replace(first[name], times=times)
    defences = {kind: first_reading.defences_in(notes, word) for kind, word in _DEFENCES.items()}
    return merged(shipped("d20"), sheet, FirstReading(first, defences), fresh)


def _numbered(notes: list[str], actions: set[str]) -> list[str]:
    """Of a Bite and a Bite 2 with one entry between them, the entry is the later one's."""
    starts = Counter(text.partition(". ")[0] for text in notes)
    second = {name for name in actions if f"{name} 2" in actions and starts[name] == 1}
    return [
        text.replace(". ", " 2. ", 1) if text.partition(". ")[0] in second else text
        for text in notes
    ]


def _as_old_school(sheet: Sheet, lines: list[Line]) -> Sheet | None:
    found = (old_school.stats_at(lines, index, 0) for index in range(min(len(lines), 40)))
    if not (stats := next(filter(None, found), None)):
        return None
    block, rest = lines[stats.start : stats.stop], lines[stats.stop :]
    fresh = old_school.read(Draft(sheet.name, 1), block, rest).sheet
    first = {
        action.name: _as_first_read(action, fresh)
        for action in fresh.actions
        if not _was_missed(action, fresh)
    }
    shared = [name for name, text in fresh.stats.items() if look_up(sheet.stats, name) == text]
    if len(shared) + len(counterparts(sheet, first)) < 2:
        return None  # The notes are about someone else.
    has_own_save = look_up(sheet.stats, "saving_throw") is not None
    saves = {name: text for name, text in fresh.stats.items() if name in SAVES and not has_own_save}
    return merged(shipped("old-school"), sheet, FirstReading(first), replace(fresh, stats=saves))


def _was_missed(action: Action, fresh: Sheet) -> bool:
    """Return whether its damage is written as “1hp”, or not at all."""
    if "damage" not in action.values:
        return "weapon" not in action.name.lower() and "Damage" not in fresh.notes
    return bool(re.search(rf"\({re.escape(action.values['damage'])}(?:hp| or \d+hp)", fresh.notes))


def _as_first_read(action: Action, fresh: Sheet) -> Action:
    """Return an old-school attack as it was when a count stood in for a routine."""
    counts = (routine.count(action.name) for routine in fresh.routines)
    values = {
        name: text.partition("*")[0]
        for name, text in action.values.items()
        if name in ("bonus", "damage")
    }
    if action.kind == "save" and (each := re.search(r"(\dd\d+) per HD", fresh.notes)):
        values["damage"] = each[1]
    return Action(action.name, "attack", values, times=next(filter(None, counts), 1))


def _as_cairn(sheet: Sheet) -> Sheet | None:
    """Only a line on critical damage tells a monster's notes from a player's."""
    if not re.search(r"(?im)^Critical Damage:", sheet.notes) or sheet.reminders:
        return None
    abilities = cairn.abilities_in(sheet.notes.splitlines())
    return replace(sheet, reminders=as_reminders(abilities, shipped("cairn")))
