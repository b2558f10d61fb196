"""Carried things that the library has an action for, such as potions."""

from dataclasses import replace
from functools import lru_cache

from rules.names import name_key
from rules.rulebooks.library import entries_of, expanded
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import MAX_TRAITS, NEVER_REFILLED, Item, Sheet, Track


def usable_items(book: Rulebook, sheet: Sheet) -> dict[str, Item]:
    """Return each item that can be used up, by the name of its entry in the library."""
    names = _names_by_words(book)
    listed = {names[key]: item for item in sheet.items if (key := _words(item.name)) in names}
    return {
        entry.name: listed[entry.name]
        for entry in entries_of(book, tuple(listed))
        if [when for _, when in entry.tracks.values()] == [NEVER_REFILLED]
    }


def with_one_in_hand(book: Rulebook, sheet: Sheet, name: str) -> Sheet:
    """Turn one of the `usable_items` into uses of its action, unless some are left already."""
    [entry] = entries_of(book, (name,))
    [track] = entry.tracks
    if any(action.name == name for action in expanded(book, sheet).actions):
        left = sheet.track(track) or expanded(book, sheet).track(track)
        if left is None or left.current:
            return sheet
    elif len(sheet.traits) < MAX_TRAITS:
        sheet = replace(sheet, traits=(*sheet.traits, name))
    else:
        return sheet
    uses = expanded(book, replace(sheet, traits=(name,), refills={})).tracks[track].maximum
    sheet = sheet.with_item(usable_items(book, sheet)[name].name, -1)
    sheet = sheet.with_track(track, Track(uses, uses))
    return replace(sheet, refills={**sheet.refills, track: NEVER_REFILLED})


def with_unused_put_away(book: Rulebook, sheet: Sheet, wanted: Item) -> Sheet:
    """Turn uses of a thing's action back into that item, so that they can be parted with."""
    name = _names_by_words(book).get(_words(wanted.name), "")
    entries = entries_of(book, (name,))
    if [when for entry in entries for _, when in entry.tracks.values()] != [NEVER_REFILLED]:
        return sheet
    [track], carried = entries[0].tracks, usable_items(book, sheet).get(name, Item(name, 0))
    left = sheet.track(track) or expanded(book, sheet).track(track) or Track(0, 0)
    each = expanded(book, Sheet(traits=(name,))).tracks[track].maximum
    if (count := min(wanted.count - carried.count, left.current // max(each, 1))) <= 0:
        return sheet
    sheet = sheet.with_track(track, Track(left.current - count * each, left.maximum))
    return sheet.with_item(carried.name if carried.count else wanted.name, count)


def _words(name: str) -> frozenset[str]:
    """Return what “Potion of Healing” and “healing potions” share."""
    words = name_key(name).replace("’", "'").split()
    return frozenset(word.strip("()").removesuffix("s") for word in words) - {"of", "a"}


@lru_cache(maxsize=16)
def _names_by_words(book: Rulebook) -> dict[frozenset[str], str]:
    return {_words(name): name for name, _ in book.library.values()}
