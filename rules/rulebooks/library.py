"""A rulebook's ready-written weapons, spells and features, which a sheet takes with `Has:`.

A sheet keeps only their names. An entry is read when it is first wanted, and then remembered.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from rules.dice.formulas import parse_formula
from rules.names import name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import ActionReader, read_refill, split_commas
from rules.rulebooks.characters import value_of_formula
from rules.rulebooks.defences import MAGICAL
from rules.rulebooks.model import Rulebook, nearest
from rules.rulebooks.sheet import MAX_LABEL, MAX_NUMBER, Action, Sheet, Track, look_up

_TAKEN = re.compile(r"(.+?)(?: (\+?[0-9]{1,3}))?(?: \((.+)\))?")
_LINE = re.compile(r"(notes|has|says) ?: ?(.+)", re.I)
_TRACK = re.compile(r"(\w+) (\(.+\)|[0-9]+) ((?:per|recharge) .+)", re.I)


@dataclass(frozen=True, slots=True)
class LibraryEntry:
    name: str
    actions: tuple[Action, ...]
    conditions: tuple[str, ...]
    """Those that its owner always has."""
    tracks: dict[str, tuple[str, str]]
    """A formula for each one's maximum, and when it refills."""
    note: str


def read_trait(book: Rulebook, typed: str) -> str:
    """Return one of the things after `Has:`, with the rulebook's spelling."""
    if (entry := entry_of(book, typed)) is not None:
        return entry.name + typed[len(_parts_of(book, typed)[0]) :]
    condition = book.read_condition(typed)
    if book.condition_rule(condition.name) is None:
        known = [name for name, _ in book.library.values()]
        hint = nearest(typed, known + [rule.name for rule in book.conditions.values()])
        raise Refusal(
            f"The rulebook has no trait “{typed[:MAX_LABEL]}”.{hint or ' Put it under Notes.'}"
        )
    return condition.label


@lru_cache(maxsize=4096)
def entry_of(book: Rulebook, typed: str) -> LibraryEntry | None:
    """Return the entry for a name such as “Longsword +1” or “Fireball (1 per long rest)”."""
    name, value, words = _parts_of(book, typed)
    if name_key(name) not in book.library:
        return None
    name, text = book.library[name_key(name)]
    with placed(name):
        entry = _read(book, name, text)
        if words:
            entry = _overridden(book, entry, words)
    if not value:
        return entry
    tags = (MAGICAL,) * (value[0] == "+" and MAGICAL in book.tags)
    actions = [replace(each, value=int(value), tags=(*each.tags, *tags)) for each in entry.actions]
    conditions = tuple(f"{condition} {int(value)}" for condition in entry.conditions)
    return replace(entry, actions=tuple(actions), conditions=conditions)


def entries_of(book: Rulebook, names: tuple[str, ...]) -> list[LibraryEntry]:
    """Return the entries among the names. One that another rulebook wrote must not stop play."""
    entries: list[LibraryEntry] = []
    for name in names:
        with suppress(Refusal):
            entries += filter(None, [entry_of(book, name)])
    return entries


def expanded(book: Rulebook, sheet: Sheet) -> Sheet:
    """Return the sheet with what its entries bring, after its own actions.

    An action of the sheet's takes the place of one with its name, and so does a track that says
    when it refills. Any other track of an entry's has the entry's maximum.
    """
    own, common = entries_of(book, sheet.traits), entries_of(book, book.common)
    if not (own or common):
        return sheet
    actions = {name_key(action.name): action for action in sheet.actions}
    for action in (action for entry in own for action in entry.actions):
        actions.setdefault(name_key(action.name), action)
    traits = [name for name in sheet.traits if not entries_of(book, (name,))]
    traits += [condition for entry in own for condition in entry.conditions]
    whole = replace(sheet, actions=tuple(actions.values()), traits=tuple(traits))
    for entry in (*own, *common):
        for name, (formula, when) in entry.tracks.items():
            if look_up(whole.refills, name) is None:
                whole = _with_track(book, whole, name, formula, when, always=entry in own)
    return whole


def _with_track(
    book: Rulebook, sheet: Sheet, name: str, formula: str, when: str, *, always: bool
) -> Sheet:
    most = 0
    with suppress(Refusal):
        most = min(max(value_of_formula(book, sheet, parse_formula(formula)), 0), MAX_NUMBER)
    if not (most or always):
        return sheet
    sheet = sheet.with_track(name, Track(most, most))
    return replace(sheet, refills={**sheet.refills, name: when})


def _parts_of(book: Rulebook, typed: str) -> tuple[str, str, str]:
    """Return the entry's name, its value and the words in brackets."""
    typed = typed.replace("’", "'")
    found = _TAKEN.fullmatch(typed)
    if name_key(typed) in book.library or not found:
        return typed, "", ""
    return found[1], found[2] or "", found[3] or ""


def _read(book: Rulebook, name: str, text: str) -> LibraryEntry:
    """A line with no name of its own is the action that the entry is named for."""
    reader, actions, conditions, notes = ActionReader(book), list[Action](), list[str](), []
    for line in filter(None, map(str.strip, text.splitlines())):
        if (listing := _LINE.fullmatch(line)) and listing[1].lower() == "notes":
            notes.append(listing[2])
        elif listing and listing[1].lower() == "says":
            if not actions:
                raise Refusal("“Says:” goes under the action that it puts into words.")
            actions[-1] = replace(actions[-1], wording=listing[2])
        elif listing:
            conditions += [_condition(book, part) for part in split_commas(listing[2])]
        elif track := _TRACK.fullmatch(line):
            reader.uses[track[1]] = track[2], read_refill(track[3], book)
        else:
            is_named = ":" in split_commas(line)[0]
            if (action := reader.read(line if is_named else f"{name}: {line}")) is None:
                raise Refusal(f"“{line[:MAX_LABEL]}” is no action. Start with a kind, or “gives”.")
            actions.append(action)
    note = " ".join(notes)
    noted = tuple(replace(action, note=note) for action in actions)
    return LibraryEntry(name, noted, tuple(conditions), reader.uses, note)


def _condition(book: Rulebook, typed: str) -> str:
    condition = book.read_condition(typed)
    if book.condition_rule(condition.name) is None:
        hint = nearest(typed, (rule.name for rule in book.conditions.values()))
        raise Refusal(f"There is no condition “{typed[:MAX_LABEL]}”.{hint}")
    return condition.label


def _overridden(book: Rulebook, entry: LibraryEntry, words: str) -> LibraryEntry:
    """The words apply to each of the entry's actions that takes them, and to at least one."""
    actions, tracks, refusals = [], dict(entry.tracks), []
    for action in entry.actions:
        reader = ActionReader(book)
        try:
            actions.append(reader.overridden(replace(action, name=entry.name), split_commas(words)))
        except Refusal as refusal:
            actions.append(action)
            refusals.append(refusal)
        actions[-1], tracks = replace(actions[-1], name=action.name), tracks | reader.uses
    if len(refusals) == len(actions):
        raise next(iter(refusals), Refusal("It has no action for the words in brackets to change."))
    return replace(entry, actions=tuple(actions), tracks=tracks)
