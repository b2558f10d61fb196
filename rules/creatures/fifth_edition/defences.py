"""A line of resistances, immunities or vulnerabilities."""

import re

from rules.character_files.adventurer import PHYSICAL_DAMAGE
from rules.creatures.draft import DAMAGE_TYPES, Draft
from rules.creatures.fifth_edition.conditions import CONDITION

_BETWEEN = re.compile(r"(?:, and |, ?| and )(?![^()]{0,80}\))")
_ITEM = re.compile(rf"(non-?magical )?({DAMAGE_TYPES}|{CONDITION})\b(?: damage)? ?(.*)")
_METAL = r"(?:silver(?:ed)?|adamantine)"
_MUNDANE = re.compile(
    r"(?:from|by|that is) non-? ?magic(?:al)?(?: weapons?)?(?: attacks?)?"
    r"(?:(?: that)? (?:aren't|are not|isn't|not)(?: made (?:with|of|from))?"
    rf" {_METAL}(?: or {_METAL})?(?: weapons?)?)?"
)


def read_defences(draft: Draft, field: str, label: str, listed: str) -> bool:
    """Add them to that one of the draft's `defences`, and return whether all were understood."""
    is_whole, is_conditional = True, False
    for group in listed[:1000].lower().strip(" .").split(";"):
        is_of_conditions = label.lower().startswith("condition")
        named = re.sub(r"\bpoison\b(?! damage)", "poisoned", group) if is_of_conditions else group
        parts = [_ITEM.fullmatch(part.strip()) for part in _BETWEEN.split(named)]
        items = [part for part in parts if part]
        is_whole &= len(items) == len(parts)
        # In “cold, piercing and slashing from …”, the proviso is for the kinds that weapons deal.
        physical = [item for item in items if item[2] in PHYSICAL_DAMAGE]
        for item in items:
            first, last = (physical[0], physical[-1]) if item in physical else (item, item)
            waiver = _waiver(item[3] or last[3], is_mundane=bool(item[1] or first[1]))
            is_condition = bool(re.fullmatch(CONDITION, item[2]))
            if waiver is None or (is_condition and (waiver or field != "immune")):
                is_conditional = True
            else:
                name = item[2].replace("lysed", "lyzed")
                draft.defences.setdefault(field, []).append(name + waiver)
                is_whole &= "except" not in item[3]
    if is_conditional:
        draft.reminders.append(f"{label.capitalize()}. {listed}")
        draft.warnings.append(f"{label} that hold only sometimes are left to the GM")
    return is_whole and not is_conditional


def _waiver(proviso: str, *, is_mundane: bool) -> str | None:
    """Return the words that a sheet puts after the defence, or None if it has none for these."""
    if not proviso or proviso.startswith("(except"):
        return " unless magical" * is_mundane
    if not _MUNDANE.fullmatch(proviso):
        return None
    metals = [tag for tag in ("silvered", "adamantine") if tag[:6] in proviso]
    return f" unless {' or '.join(['magical', *metals])}"
