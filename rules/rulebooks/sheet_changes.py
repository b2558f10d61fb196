"""Small changes to a sheet, for someone who does not want to edit all of its text."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rules.names import matching
from rules.refusal import Faults, Refusal
from rules.rulebooks.action_text import split_commas
from rules.rulebooks.library import expanded
from rules.rulebooks.model import Rulebook, nearest
from rules.rulebooks.sheet import MAX_LABEL, MAX_NUMBER, MAX_SLOT, Sheet, Track, stat_key
from rules.rulebooks.sheet_habits import entry_called
from rules.rulebooks.sheet_text import read_sheets, with_stat, write_sheet
from rules.rulebooks.stat_habits import StatHabits
from rules.typed_numbers import whole_number

_MOST_SUGGESTED = 12


def removable(sheet: Sheet) -> list[str]:
    return list(dict.fromkeys([*(action.name for action in sheet.actions), *sheet.traits]))


def changed(
    book: Rulebook, sheet: Sheet, numbers: str, added: str, removed: Iterable[str]
) -> Sheet:
    """Return the sheet with numbers such as “AC 17”, and with entries of the library added."""
    faults, new = Faults(), _without(book, sheet, set(removed))
    habits = StatHabits(book, "")
    for typed in split_commas(numbers):
        with faults.noting():
            for part in habits.reworded(typed)[0]:
                new = _with_number(book, new, part)
    for typed in split_commas(added):
        with faults.noting():
            new = replace(new, traits=tuple(dict.fromkeys((*new.traits, _entry(book, typed)))))
    faults.refuse_if_any()
    try:
        read_sheets(write_sheet(new, heading=False), book, "Sheet")
    except Refusal as refusal:  # Its lines are those of a text that the player has not seen.
        raise Refusal(re.sub(r"(?m)^Line [0-9]+: ", "", str(refusal))) from None
    return new


def spells_without_slots(book: Rulebook, sheet: Sheet) -> dict[str, int]:
    """Return the level of each spell that no slot on the sheet could pay for."""
    highest = max((slot for slot in range(MAX_SLOT + 1) if sheet.track(f"Slots{slot}")), default=0)
    return {
        action.name: action.level
        for action in expanded(book, sheet).actions
        if action.level and action.level > highest and not action.at_will
    }


def _without(book: Rulebook, sheet: Sheet, names: set[str]) -> Sheet:
    """Routines, standing answers and uses go with the actions that they belong to."""
    if not names:
        return sheet
    left = replace(
        sheet,
        actions=tuple(action for action in sheet.actions if action.name not in names),
        traits=tuple(trait for trait in sheet.traits if trait not in names),
    )
    before, after = (expanded(book, each).actions for each in (sheet, left))
    gone = {action.name for action in before} - {action.name for action in after}
    spent = {cost for action in after for cost in action.costs}
    idle = {cost for action in before for cost in action.costs if cost.endswith("_uses")} - spent
    return replace(
        left,
        routines=tuple(routine for routine in sheet.routines if gone.isdisjoint(routine)),
        answers={name: answer for name, answer in sheet.answers.items() if name not in gone},
        tracks={name: track for name, track in sheet.tracks.items() if name not in idle},
        refills={name: when for name, when in sheet.refills.items() if name not in idle},
    )


def _with_number(book: Rulebook, sheet: Sheet, part: str) -> Sheet:
    """One number for a track is its new maximum, and what has been lost of it stays lost."""
    typed = with_stat(Sheet(), part, book)
    for name, track in typed.tracks.items():
        sheet = replace(sheet.with_track(name, track), refills=sheet.refills | typed.refills)
    for name, text in typed.stats.items():
        if old := sheet.track(name):
            if text[0] in "+-":
                raise Refusal(
                    f"Give the new maximum of {name}, or both numbers, as in “{name} {old}”."
                )
            most = whole_number(text, f"the most {name}", (0, MAX_NUMBER))
            left = max(most - old.maximum + old.current, 0) if old.current or not old.maximum else 0
            sheet = sheet.with_track(name, Track(left, most))
        else:
            known = (each for each in book.stat_names if stat_key(each) == stat_key(name))
            sheet = sheet.with_stat(next(known, name), text)
    return sheet


def _entry(book: Rulebook, typed: str) -> str:
    """Part of a name is enough, if only one entry has it."""
    if found := entry_called(book, typed):
        return found
    brought = {name for rule in book.conditions.values() for name in rule.actions}
    names = [name for key, (name, _) in book.library.items() if key not in brought]
    if len(fitting := matching(typed, names)) == 1:
        return fitting[0]
    if fitting:
        raise Refusal(f"“{typed}” could be {', '.join(fitting[:_MOST_SUGGESTED])}. Which one?")
    hint = nearest(typed, names) or " Press Edit to write it yourself."
    raise Refusal(f"The library has nothing called “{typed[:MAX_LABEL]}”.{hint}")
