"""Damage, as in “7 (2d4 + 2) slashing damage plus 3 (1d6) fire damage”."""

import re

from rules.character_files.adventurer import ABILITIES
from rules.creatures.draft import DAMAGE_TYPES, DICE

_SCORES = "|".join(ABILITIES.values())
_KIND = rf"(?:{DAMAGE_TYPES})(?: \([a-z ]{{1,30}}\))?"
# Books leave out the type or the word “damage”, and have types of their own.
_PART = (
    rf"(?:\d{{1,4}} ?\( ?({DICE}) ?\)|\(?({DICE}|\d{{1,4}}(?![\d)]))\)?(?: \(\d[\d +]{{0,8}}\))?)"
    rf"(?: (?:points? of|extra|additional|(?:non)?magical))?"
    rf"(?: ?(?=({DAMAGE_TYPES})){_KIND}(?:,? (?:or |and )?{_KIND}){{0,5}}"
    rf"(?: ?damage|(?= plus | and \d| if |[.,]|$))"
    rf"|(?: (?!{_SCORES}|ongoing|more|less|or\b)[a-z]{{3,12}})? damage|(?<=\))(?= plus |\.?$))"
)
_LATER = r" (?:at the (?:start|end)|for (?:every|each))"
DAMAGE = re.compile(
    rf"(?i)(?<![\w(]){_PART}(?!{_LATER})"
    rf"(?:,? (?:plus|and|\+) (?:an (?:extra|additional) )?{_PART}(?! if| when|{_LATER})){{0,3}}"
)
_VARIANT = re.compile(
    rf"(?i)(?:, ?| ?— ?| )\(?or {_PART}(?: plus {_PART})?,? (?:if|while|when|with|in) "
    r"[^,.—)]{1,100}[—)]?"
)
_IN_TWO_HANDS = re.compile(
    rf"(?i)\bor (?P<damage>{_PART}(?:,? plus {_PART})?),? \(?(?:if|when|with|in)\b[^,.]{{0,30}}?"
    r"\b(?:(?:two|both|2) hands|two-handed)"
)
_WHEN_BLOODIED = re.compile(
    rf"(?i){_PART}(?:, | ?— ?)or {_PART} if (?:the )?([\w' -]{{1,30}}?) "
    r"(?:is bloodied|has half (?:of )?its hit points or fewer)"
)
_AT_RANGE = (
    r"(?:at range|(?:if|when) thrown|(?:if used |when used )?(?:as|with|to make) a ranged attack)"
)
_WHEN_THROWN = re.compile(
    rf"(?i)(?: in melee)?(?:, ?| )\(?or (?P<damage>{_PART}(?: plus {_PART})?) {_AT_RANGE}\)?"
)


def without_thrown(hit: str) -> str:
    """Return the text of a hit without the damage that it deals only at range."""
    return _WHEN_THROWN.sub("", hit)


def with_thrown_damage(hit: str, usual: str) -> str:
    """Return the `usual` formula, with the dice that it has instead against another zone."""
    if not (found := _WHEN_THROWN.search(hit)):
        return usual
    parts = usual.split(" + ")
    thrown = damage_formula(DAMAGE.match(found["damage"])).split(" + ")
    for index, (near, far) in enumerate(zip(parts, thrown, strict=False)):
        dice, other = near.split()[0], far.split()[0]
        if dice != other:
            parts[index] = near.replace(dice, f"pick(1 + (this.distance > 0), {dice}, {other})", 1)
    return " + ".join(parts)


def bloodied_damage(hit: str) -> tuple[str, str] | None:
    """Return a hit's first dice, and a formula for them that turns on who is at half or less."""
    if not (found := _WHEN_BLOODIED.match(hit)) or found[3] != found[6]:
        return None
    usual, other = ((found[at] or found[at + 1]).replace(" ", "").lower() for at in (1, 4))
    whose = "target." * (found[7].lower() == "target")
    return usual, f"pick(1 + (2 * {whose}HP <= {whose}HP_max), {usual}, {other})"


def two_handed_damage(hit: str, usual: str) -> str:
    """Return the `usual` formula as it is in two hands, or "" if the weapon is not used so."""
    if not (found := _IN_TWO_HANDS.search(hit)):
        return ""
    parts = damage_formula(DAMAGE.match(found["damage"])).split(" + ")
    return " + ".join([*parts, *usual.split(" + ")[len(parts) :]])


def usual_damage(hit: str) -> str:
    """Return the text of a hit without the damage that it deals only sometimes."""
    return " ".join(_VARIANT.sub(" ", hit).split()).replace(" ,", ",").replace(" .", ".")


def damage_formula(damage: re.Match[str] | None) -> str:
    """Return a match of `DAMAGE` as a sheet has it. Of a choice of types, the first is used."""
    parts = re.findall(f"(?i){_PART}", damage[0]) if damage else []
    typed = (f"{(rolled or bare).replace(' ', '')} {kind}".strip() for rolled, bare, kind in parts)
    return " + ".join(typed).lower() or "0"
