"""Brings a sheet that has been played up to date with a newer file of the same character."""

from dataclasses import replace

from rules.character_files.naming import library_name
from rules.character_files.writing import NOTE_LABELS
from rules.rulebooks.library import entries_of, expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.rewards import EXPERIENCE, experience_of
from rules.rulebooks.sheet import (
    MAX_NOTES,
    MAX_STATS,
    MAX_TRAITS,
    NEVER_REFILLED,
    Sheet,
    Track,
    look_up,
)


def updated(book: Rulebook, played: Sheet, built: Sheet) -> Sheet:
    """Return the new build with what play has done: wounds, spent uses, conditions and things."""
    sheet = replace(
        built,
        items=played.items,
        conditions=played.conditions,
        temporary=played.temporary,
        reminders=played.reminders,
        notes=_notes(played, built),
    )
    if _carries_anything(book, played):
        kept = [name for name in built.traits if not _is_gear(book, name)]
        kept += [name for name in played.traits if _is_gear(book, name)]
        kept += _carried_weapons(played, built)
        sheet = replace(sheet, traits=tuple(kept[:MAX_TRAITS]))
    else:
        sheet = replace(sheet, items=built.items)
    if (earned := experience_of(book, played)) > experience_of(book, built):
        sheet = sheet.with_stat(EXPERIENCE, str(earned))
    whole = expanded(book, sheet)
    offers = {action.name for action in (*whole.actions, *book.triggers)}
    offers |= {action.name for rule in book.conditions.values() for action in rule.triggers}
    answers = {name: answer for name, answer in played.answers.items() if name in offers}
    return replace(_with_spent(sheet, whole, played), answers=answers)


def _is_gear(book: Rulebook, trait: str) -> bool:
    refills = (when for entry in entries_of(book, (trait,)) for _, when in entry.tracks.values())
    return NEVER_REFILLED in refills


def _carried_weapons(played: Sheet, built: Sheet) -> list[str]:
    """Return the library's weapons that are among the items here, and that the file lacks."""
    carried = {library_name(item.name, "weapon") for item in played.items}
    named = (*built.traits, *(action.name for action in built.actions))
    carried -= {"", *(library_name(name, "weapon") for name in named)}
    return [trait for trait in played.traits if library_name(trait, "weapon") in carried]


def _carries_anything(book: Rulebook, sheet: Sheet) -> bool:
    return bool(sheet.items) or any(_is_gear(book, trait) for trait in sheet.traits)


def _notes(played: Sheet, built: Sheet) -> str:
    """Return the player's own lines, and those that the new file gives in place of the old's."""
    labels = tuple(f"{label}: " for label in NOTE_LABELS)
    own = "\n".join(line for line in played.notes.splitlines() if not line.startswith(labels))
    return f"{own}\n{built.notes}".strip()[: MAX_NOTES - 1].strip()


def _with_spent(sheet: Sheet, whole: Sheet, played: Sheet) -> Sheet:
    """Each track is as far below its new maximum as it was below its old one."""
    for name, track in sheet.tracks.items():
        sheet = sheet.with_track(name, Track(track.maximum, track.maximum))
    for name, old in played.tracks.items():
        new = whole.track(name)
        if look_up(played.refills, name) == NEVER_REFILLED and (new or name not in sheet.stats):
            sheet = replace(sheet, refills={**sheet.refills, name: NEVER_REFILLED})
            new = old
        is_room = sheet.track(name) or len(sheet.stats) + len(sheet.tracks) < MAX_STATS
        if new is None or not is_room:
            continue
        left = max(new.maximum - max(old.maximum - old.current, 0), 0)
        if name == "HP":  # A new level neither fells nor wakes anyone.
            left = max(left, 1) if old.current > 0 else 0
        sheet = sheet.with_track(name, Track(left, new.maximum))
    return sheet
