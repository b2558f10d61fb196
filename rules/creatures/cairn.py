"""Cairn's stat lines: "6 HP, 1 Armor, 12 STR, 9 DEX, 7 WIL, tusks (d8+d8)"."""

import re

from rules.creatures.attacks import as_named
from rules.creatures.draft import Creature, Draft
from rules.creatures.page import Line
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Action

_HP = re.compile(
    r"(?i)(?:^|(?<=[:,.(—] )|(?<= - ))\d{1,3} ?HP(?:[,;]|\.?$|\.? (?=\d))"
    r"|(?<=[a-z)] )\d{1,3} ?HP, (?=\d{1,2} (?:Armou?r|STR))"
)
_STAT = re.compile(
    r"(?i)\b(\d{1,3}) ?(HP|Armou?r|STR|DEX|WIL)\b|\b(Armou?r|STR|DEX|WIL):? (\d{1,3})\b"
)
_WEAPON = re.compile(
    r"(?:^|,| or | and ) ?([^,()]{1,60}?) ?\((\d?d\d{1,2}(?: ?\+ ?1?d\d{1,2}){0,3})"
    r"( ?[-+] ?\d{1,2}\b)?([^()]*)\)"
)
# Mausritter lists attacks on a line of their own, with the die first: “Attacks: d6 bite”.
_ATTACKS = re.compile(r"(?i)Attacks?: (.+)")
_DIE_FIRST = re.compile(r"(?:^|(?<=, )|(?<=or ))(d\d{1,2}) ([\w' -]{1,40}?)(?=,| or |\.|$| \()")
_ABILITY = re.compile(
    r"^[A-Z][\w' -]{1,30}: |\b(?:STR|DEX|WIL|HP|Armou?r)\b|(?i:\b(?:saves?|damage|enhanced"
    r"|impaired|immune|unharmed|regenerat\w+|spell\w*|paraly\w+)\b)"
)
_TRAITS = re.compile(r"\(\d?d\d[^()]*\)")
_PIERCING = re.compile(r"(?i)ignores? armou?r")
_LONGEST = 400


def stats_at(lines: list[Line], index: int, floor: int) -> range | None:
    text = lines[index].text[:_LONGEST]
    hp = _HP.search(text)
    if not hp or hp.start() > 70 or (len(_STAT.findall(text)) < 2 and not _WEAPON.search(text)):
        return None
    if re.search(r"\b(?:AC|DC) \d", text):  # It is another game's prose about an object.
        return None
    wraps = text.endswith((",", " or")) and index + 1 < len(lines)
    return range(index, index + 1 + wraps)


def name_in(text: str) -> str:
    first = _STAT.search(text)
    return text[: first.start()].strip(" :,.(—-") if first else ""


def read(draft: Draft, stats: list[Line], rest: list[Line]) -> Creature:
    whole = " ".join(line.text for line in stats)
    text = whole[len(name_in(whole)) : _LONGEST].lstrip(" :,.(—-")
    is_understood = len(whole) <= _LONGEST
    # A weapon's brackets can speak of stats too, as in “bite (d6, 1 STR)”.
    outside = _TRAITS.sub(lambda inside: " " * len(inside[0]), text)
    armed = _STAT.sub(lambda stat: "," if outside[stat.start()] != " " else stat[0], text)
    weapons, others = _WEAPON.findall(armed), _WEAPON.sub("", armed)
    for listed in filter(None, (_ATTACKS.fullmatch(line.text[:_LONGEST]) for line in rest[:3])):
        weapons += _WEAPON.findall(_DIE_FIRST.sub(r"\2 (\1)", listed[1]))
    for name, dice, bonus, traits in weapons:
        # Two dice are two weapons, of which only the higher counts.
        each = [die.removeprefix("1") for die in re.findall(r"\d?d\d+", dice)]
        damage = each[0] if len(each) == 1 else f"max({', '.join(each)})"
        values = {"damage": damage + bonus.replace(" ", "")} | (
            {"armored": "0"} if _PIERCING.search(traits) else {}
        )
        draft.repertoire.add(
            as_named(Action(name.strip(". "), "attack", values, area="blast" in traits))
        )
        is_understood &= not _PIERCING.sub("", traits).replace("blast", "").strip(" ,")
    for number, name, name_first, number_last in _STAT.findall(outside):
        name = (name or name_first).upper()
        draft.set_stat("Armor" if name.startswith("A") else name, number or number_last)
    if not is_understood or others.strip(" ,.;"):
        draft.keep(whole)
    draft.keep(*(line.text for line in rest))
    draft.leave_to_the_gm(abilities_in([text for text in draft.notes if not _is_read(text)]))
    return draft.finished(shipped("cairn"))


def _is_read(text: str) -> bool:
    listed = _ATTACKS.fullmatch(text)
    return bool(listed and not re.sub(r"[, .]|\bor\b", "", _DIE_FIRST.sub("", listed[1])))


def abilities_in(notes: list[str]) -> list[str]:
    """Return the lines that name a special ability, or that speak of a rule of the game."""
    return [text for text in notes if _ABILITY.search(text[:1000])]
