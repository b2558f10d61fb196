"""Damage, as in “7 (2d4 + 2) slashing damage plus 3 (1d6) fire damage”."""

import re

from rules.creatures.draft import DAMAGE_TYPES, DICE

_PART = (
    rf"(?:\d{{1,4}} ?\(({DICE})\)|({DICE}|\d{{1,4}}))"
    rf"(?: ({DAMAGE_TYPES})(?:,? (?:or )?(?:{DAMAGE_TYPES})){{0,5}})? damage"
)
_LATER = r" (?:at the (?:start|end)|for (?:every|each))"
DAMAGE = re.compile(
    rf"(?i)\b{_PART}(?!{_LATER})(?:,? (?:plus|and|\+) {_PART}(?! if| when|{_LATER})){{0,3}}"
)
_VARIANT = re.compile(
    rf"(?i)(?:, ?| ?— ?| )\(?or {_PART} (?:if|while|when|with|in) [^,.—)]{{1,100}}[—)]?"
)


def usual_damage(hit: str) -> str:
    """Return the text of a hit without the damage that it deals only sometimes."""
    return " ".join(_VARIANT.sub(" ", hit).split()).replace(" ,", ",").replace(" .", ".")


def damage_formula(damage: re.Match[str] | None) -> str:
    """Return a match of `DAMAGE` as a sheet has it. Of a choice of types, the first is used."""
    parts = re.findall(f"(?i){_PART}", damage[0]) if damage else []
    typed = (f"{(rolled or bare).replace(' ', '')} {kind}".strip() for rolled, bare, kind in parts)
    return " + ".join(typed).lower() or "0"
