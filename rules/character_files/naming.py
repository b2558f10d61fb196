"""Other sites' names for things, made fit for a sheet and matched to the library's."""

import re
from functools import cache
from typing import Literal

from rules.names import name_key, salvaged_name
from rules.rulebooks.library import entry_of
from rules.rulebooks.model import Rulebook
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import NEVER_REFILLED

EntryKind = Literal["weapon", "spell", "gear", "feature"]

_LONGEST = 44
_OTHER_NAMES = {
    "bigbyshand": "Arcane Hand",
    "brandingsmite": "Shining Smite",
    "feeblemind": "Befuddlement",
    "mordenkainenssword": "Arcane Sword",
    "acidvial": "Acid",
    "greaterhealingpotion": "Potion of Greater Healing",
    "healingpotion": "Potion of Healing",
    "potionofhealinggreater": "Potion of Greater Healing",
    "potionofhealingsuperior": "Potion of Superior Healing",
    "potionofhealingsupreme": "Potion of Supreme Healing",
    "potionsofhealing": "Potion of Healing",
    "layonhandspool": "Lay on Hands",
    "defence": "Defense",
    "staff": "Quarterstaff",
    "unarmed": "Unarmed Strike",
}
# A player's feature of one of these names is not the creature's trait that the library has.
_FALSE_FRIENDS = frozenset({"parry", "reckless", "regeneration", "relentless"})
_AUTHOR = re.compile(r"^\w+['’]s ")
_TURNED_ROUND = re.compile(r"([^,(]+), ([^\W\d][^\s,(]*)(,? *[(+].*)?")
_BRACKETS = re.compile(r" ?[(\[][^()\[\]]*[)\]]")


def book() -> Rulebook:
    """Return the rulebook that other sites' characters are read for."""
    return shipped("d20")


def letters(text: str) -> str:
    """Return what two spellings of a name share, whatever their spaces and punctuation."""
    return re.sub(r"[\W_]", "", name_key(text))


def tidy(name: str) -> str:
    """Return a name that can stand in a sheet's list, with “Crossbow, Light” turned round."""
    name = salvaged_name(name, 200).replace("’", "'")
    if found := _TURNED_ROUND.fullmatch(name):
        name = f"{found[2]} {found[1]} {found[3] or ''}"
    name = re.sub(r"(?<=[0-9]),(?=[0-9]{3})|\.(?![^\s)])", "", name)
    name = salvaged_name(re.sub(r"[^\w'+/&() -]", " ", name), _LONGEST)
    if not re.fullmatch(r"[^()]*(?:\([^()]*\)[^()]*)*", name):
        name = " ".join(re.sub(r"[()]", " ", name).split())
    return name.strip("-+/&' ")


def library_name(name: str, kind: EntryKind) -> str:
    """Return the library's name for an entry of that kind, or "" if it has none."""
    name = tidy(name)
    bare = _BRACKETS.sub("", name)
    spellings = [name, bare]
    if kind == "spell":
        spellings.append(_AUTHOR.sub("", bare))
    if kind in ("weapon", "gear"):
        bare = re.sub(r" ?\+[0-9] ?", "", bare)
        spellings += [bare, bare.removesuffix("s")]
    for key in map(letters, spellings):
        if found := _entries(kind).get(letters(_OTHER_NAMES.get(key, key))):
            return found
    return ""


def weapon_within(name: str) -> str:
    """Return the library's weapon that a name such as “Gran's Longsword” holds, if any."""
    words = re.findall(r"[^\W\d]+", tidy(name))
    runs = (" ".join(words[at : at + size]) for size in (2, 1) for at in range(len(words)))
    return next(filter(None, (library_name(run, "weapon") for run in runs)), "")


@cache
def _entries(kind: EntryKind) -> dict[str, str]:
    return {letters(name): name for name, found in _kinds().items() if found == kind}


@cache
def _kinds() -> dict[str, EntryKind]:
    kinds: dict[str, EntryKind] = {}
    rules = book()
    for key, (name, text) in rules.library.items():
        if key in _FALSE_FRIENDS or name in rules.common:
            continue
        if re.search(r", (?:cantrip|spell [1-9](?!, at will))\b", text):
            kinds[name] = "spell"
        elif text.startswith("attack, "):
            kinds[name] = "weapon"
        elif (entry := entry_of(rules, name)) and any(
            when == NEVER_REFILLED for _, when in entry.tracks.values()
        ):
            kinds[name] = "gear"
        else:
            kinds[name] = "feature"
    return kinds
