"""The boxes of a PDF sheet in which players write freely: attacks, equipment and features.

Only names and numbers are taken, since a player may have copied in a publisher's descriptions.
"""

import re
from dataclasses import replace

from rules.character_files.adventurer import (
    PHYSICAL_DAMAGE,
    Adventurer,
    CarriedWeapon,
    KnownSpell,
    Talent,
)
from rules.character_files.naming import letters, library_name, weapon_within
from rules.character_files.sheets import numbers_of
from rules.character_files.weapons import library_attack, library_numbers
from rules.character_files.writing import SheetWriter
from rules.rulebooks.d20_terms import DAMAGE_TYPES
from rules.rulebooks.sheet import COUNT_LAST

_MOST_LINES = 200
_MOST_WORDS = 5
_BULLET = re.compile(r"^[-*•·>=\s]+")
_END_OF_NAME = re.compile(r":|\.(?: |$)| [-•|] |- ")
_LIST_HEADING = re.compile(
    r"(?i)(?:fighting style|channel divinity|(?:eldritch )?invocations?|feats?|cantrips|spells"
    r"|(?:\w+ )?(?:features|traits)|weapons|equipment) ?[-:(] ?"
)
_SEPARATOR = re.compile(r"(?:;|,(?![0-9]{3}))(?![^()]*\))")
_COUNT_FIRST = re.compile(r"(?i)([0-9]{1,6}) ?x? (?!ft|feet|foot|lb)(.+)")
_DAMAGE = re.compile(
    r"(?i)(?:([0-9]{0,2}) ?d ?([0-9]{1,3})|(?<![\w+-])([0-9]{1,2})\b)"
    r"((?: ?[-+] ?[0-9]{1,2}(?![0-9]| ?d ?[0-9]))*)[ /,(]*([a-z]*)"
)
_ATTACK_LINE = re.compile(
    r"(?i)([^\W\d][^:]{0,40}?(?: \+[1-3])?)[\s:,|(.]+([-+][0-9]{1,2})\b[^0-9]{0,20}"
    r"([0-9]{0,2}d[0-9].*)"
)
_RESISTANCE = re.compile(
    rf"(?i)\bresistan(?:ce|t) (?:to|against) ({'|'.join(DAMAGE_TYPES)})\b(?!,| and)"
    rf"|\b({'|'.join(DAMAGE_TYPES)})(?: damage)? resistance"
)


def names_in(text: str) -> list[str]:
    """Return the short names that start the lines, or that a line lists."""
    names: list[str] = []
    for line in _lines(text):
        if heading := _LIST_HEADING.match(line):
            line = line[heading.end() :]
        parts = [part.strip(" )") for part in _SEPARATOR.split(_END_OF_NAME.split(line)[0])]
        parts = [re.sub(r" ?[(\[].*| [-+x]?[0-9].*", "", part) for part in parts]
        if all(len(part.split()) <= _MOST_WORDS for part in parts):
            names += filter(letters, parts)
    return names[:_MOST_LINES]


def add_features(text: str, who: Adventurer) -> None:
    for name in names_in(text):
        is_known = library_name(name, "feature") or letters(name) == "agonizingblast"
        if is_known or name[0].isupper():  # A line that is not would be the rest of a sentence.
            who.talents.append(Talent(name))
    for line in _lines(text):
        if not re.search(r"(?i)\b(?:while|when|rag[ei]\w*|until|if)\b", line):
            who.resists += [(first or second) for first, second in _RESISTANCE.findall(line)]


def add_equipment(text: str, who: Adventurer) -> None:
    parts = [part.strip(" .") for line in _lines(text) for part in _SEPARATOR.split(line)]
    for part in parts[:_MOST_LINES]:
        if heading := _LIST_HEADING.match(part):
            part = part[heading.end() :]
        name, count = re.sub(r"(?i)^(?:an?|and) ", "", part), 1
        if found := _COUNT_FIRST.fullmatch(name):
            name, count = found[2], int(found[1])
        elif found := COUNT_LAST.fullmatch(name):
            name, count = found[1], int(found[2] or found[3])
        who.items.append((name.partition(":")[0], count))


def add_attacks(rows: list[tuple[str, str, str]], more: str, who: Adventurer) -> None:
    """Read the rows of name, bonus and damage, the box under them, and any weapon carried."""
    writer, carried = numbers_of(who), [name for name, _ in who.items]
    for line in _lines(more):
        if found := _ATTACK_LINE.match(line):
            rows.append((found[1], found[2], found[3]))
            continue
        names = names_in(line)
        carried += names
        who.spells += [KnownSpell(name, 1) for name in names if library_name(name, "spell")]
        who.talents += [Talent(name) for name in names if library_name(name, "feature")]
        is_known = any(library_name(name, kind) for name in names for kind in ("spell", "feature"))
        if not is_known and re.search(r"d[0-9]", line):
            who.warnings.append(f"“{line[:40]}”, under its attacks, is not understood")
    for name, bonus, damage in rows:
        if library_name(name, "spell"):
            who.spells.append(KnownSpell(name, 1))
        elif weapon := _attack(writer, who, name[:100], bonus, damage[:100]):
            who.weapons.append(weapon)
        else:
            who.warnings.append(f"the attack “{name[:40]}” needs a bonus and damage to be played")
    armed = {weapon.base for weapon in who.weapons}
    for name in carried:
        if (base := library_name(name, "weapon")) and base not in armed:
            armed.add(base)
            who.weapons.append(library_numbers(writer, base, _plus(name)))


def _lines(text: str) -> list[str]:
    lines = (_BULLET.sub("", " ".join(line[:400].split())) for line in text.splitlines())
    return [line for line in lines if line][:_MOST_LINES]


def _plus(name: str) -> int:
    return int(found[1]) if (found := re.search(r"\+ ?([1-3])\b", name)) else 0


def _attack(
    writer: SheetWriter, who: Adventurer, name: str, bonus: str, damage: str
) -> CarriedWeapon | None:
    """What a row leaves blank is the library's, if it has the weapon."""
    base = library_name(name, "weapon") or weapon_within(name)
    to_hit = re.match(r"(?:1?d20 ?)?([-+]?) ?([0-9]{1,2})\b", bonus.strip())
    # The second of “1d8/1d10+3” or “1d8 (1d10)” is for two hands, which the library has.
    damage = re.sub(r"(?i) ?\([0-9]?d[0-9][^()]*\)| ?(?:/|or) ?[0-9]?d[0-9]+", " ", damage)
    damage = re.sub(r"(?i)\b(?:str|dex)\b", lambda word: str(who.modifier(word[0].upper())), damage)
    parts = list(_DAMAGE.finditer(" ".join(damage.replace("+-", "-").split())))
    if not (base or (to_hit and parts)):
        return None
    weapon = library_numbers(writer, base, _plus(name)) if base else CarriedWeapon(name, 0, "", 0)
    if to_hit:
        attack = library_attack(base)
        has_archery = any(letters(talent.name) == "archery" for talent in who.talents)
        is_helped = has_archery and attack is not None and attack.is_shot
        weapon = replace(weapon, bonus=int(to_hit[1] + to_hit[2]) - 2 * is_helped)
    if parts:
        dice, more, sort = _damage_part(parts[0])
        if dice == weapon.dice and not parts[0][4] and weapon.damage_bonus:
            who.warnings.append(f"{name[:40]} has only dice written, so its modifier is added")
            more = weapon.damage_bonus
        others = [_damage_part(part) for part in parts[1:4] if part[2]]
        extra = tuple(f"{a}{f'{b:+}' * bool(b)} {c}".strip() for a, b, c in others if c)
        sort = sort or weapon.damage_type
        weapon = replace(weapon, dice=dice, damage_bonus=more, damage_type=sort, extra_damage=extra)
    return replace(weapon, name=name)


def _damage_part(found: re.Match[str]) -> tuple[str, int, str]:
    """Return the dice, the number that is added, and the type, which may be cut short."""
    dice = f"{int(found[1] or 1)}d{int(found[2])}" if found[2] else ""
    more = sum(map(int, re.findall(r"[-+][0-9]+", found[4].replace(" ", "")))) + int(found[3] or 0)
    word = found[5].lower()
    sorts = (*PHYSICAL_DAMAGE, *DAMAGE_TYPES)
    return dice, more, next((sort for sort in sorts if word and sort.startswith(word[:4])), "")
