"""Reads “2d4 Wolves, Goon x3”, wherever several of a creature can be asked for."""

import re
from collections.abc import Container, Iterable

from rules.counts import COUNT, roll_count
from rules.dice import parse
from rules.names import clean_name, name_key
from rules.randomness import Dice
from rules.tables.creatures import near_names, with_plurals

_COUNTED = re.compile(rf"(?P<count>{COUNT}) (?P<name>.+)", re.IGNORECASE | re.ASCII)
_COUNTED_LAST = re.compile(
    rf"(?P<name>.+?)(?:: ?| \()(?P<count>{COUNT})\)?", re.IGNORECASE | re.ASCII
)
_DICE_FIRST = re.compile(
    r"(?P<count>[0-9]{1,6}|[0-9]*d[0-9][0-9d+-]*)(?: ?[x×])? (?P<name>.+)", re.I
)
_TIMES_LAST = re.compile(r"(?P<name>.+) [x×] ?(?P<count>[0-9]{1,6})", re.I)
_BRACKETED = re.compile(r" \([^()]*\)$")


def read_group(
    typed: str, dice: Dice, known: Iterable[str], count: int | None = None
) -> tuple[int, str]:
    """How many, and of what. A plural of a `known` name gives that name.

    So does the name without what follows it in brackets, as in “Green Dragon (Chromatic)”.
    """
    names = {name_key(name): name for name in known}
    names = {_BRACKETED.sub("", key): name for key, name in reversed(names.items())} | names
    spellings = with_plurals(names)
    if count is None:
        count, typed = _counted(typed, dice, spellings) or _numbered(typed, dice, names)
    return count, spellings.get(name_key(typed), typed)


def near_group(
    count: int, typed: str, dice: Dice, known: Iterable[str]
) -> tuple[int, tuple[str, ...]]:
    """Return how many of which `known` creatures may be meant, where `read_group` found none."""
    names = list(known)
    if (found := _COUNTED.fullmatch(typed)) and (near := near_names(found["name"], names)):
        return count * roll_count(found["count"].lower(), dice), near
    return count, near_names(typed, names)


def unquoted(typed: str) -> str:
    """A name in quotation marks is meant as it is written."""
    return found[1] if (found := re.fullmatch(r'["“„](.+)["”“]', typed)) else typed


def _counted(typed: str, dice: Dice, spellings: dict[str, str]) -> tuple[int, str] | None:
    """ "2-8 wolves", or of a known creature "a dozen rats" or "Rats: 5". "One Eye" is a name."""
    typed = " ".join(typed.split())
    found = _COUNTED.fullmatch(typed) or _COUNTED_LAST.fullmatch(typed)
    if not found or name_key(typed) in spellings:
        return None
    is_range = re.fullmatch(r"\d+\D+\d+", found["count"]) and found.start("count") == 0
    if is_range or name_key(found["name"]) in spellings:
        return roll_count(found["count"].lower(), dice), found["name"]
    return None


def _numbered(typed: str, dice: Dice, known_keys: Container[str]) -> tuple[int, str]:
    """Read "6 Goon", "2d4 Wolf" or "Goon x6". A known name such as "7 Samurai" is left whole."""
    name = clean_name(typed)
    group = _DICE_FIRST.fullmatch(name) or _TIMES_LAST.fullmatch(name)
    if group is None or name_key(name) in known_keys:
        return 1, name
    return parse(group["count"]).total(dice), group["name"]


def split_list(typed: str, known: Iterable[str]) -> list[str]:
    """The parts between commas, unless the whole is a `known` name."""
    if name_key(typed) in map(name_key, known):
        return [typed]
    return [part.strip() for part in typed.split(",") if part.strip()]
