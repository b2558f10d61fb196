"""Reads the official fillable sheet of the fifth edition, as players fill it in."""

import re

from rules.character_files.adventurer import (
    ABILITIES,
    COINS,
    SKILLS,
    Adventurer,
    ClassLevels,
    KnownSpell,
    proficiency_at,
)
from rules.character_files.naming import letters
from rules.character_files.pdf_lists import add_attacks, add_equipment, add_features, names_in
from rules.character_files.slots import caster_level, pact_slots_at, pooled, slots_at
from rules.refusal import Refusal
from rules.rulebooks.d20_terms import CLASSES

# The form's own numbers for its boxes.
_SAVE_BOXES = (11, 18, 19, 20, 21, 22)
_FIRST_SKILL_BOX = 23
_FIRST_SLOTS = 19
_CANTRIP_LINES = (1014, *range(1016, 1023))
_ATTACK_ROWS = 3
_MOST_FROM_MAGIC = 7
_NUMBER = re.compile(r"([-+]?) ?([0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,6})")
_DASHES = str.maketrans(dict.fromkeys("−–—", "-") | {"\r": "\n", "\u00a0": " "})


class FilledForm:
    """Fields by name, whatever the spaces and capitals that the form's own names have."""

    def __init__(self, fields: dict[str, str]) -> None:
        self._fields = {
            letters(name[:100]): text.translate(_DASHES) for name, text in fields.items()
        }

    def __contains__(self, name: str) -> bool:
        return letters(name) in self._fields

    def text(self, *names: str) -> str:
        return "\n".join(filter(None, (self._fields.get(letters(name)) for name in names)))

    def number(self, name: str) -> int | None:
        """Return the first number in a field, as in “16 (18 with a shield)”."""
        found = _NUMBER.search(self.text(name))
        return int(found[1] + found[2].replace(",", "")) if found else None

    def numbered(self, start: str) -> dict[int, str]:
        """Return the filled fields whose names are a word and a number, by that number."""
        found = (
            (re.fullmatch(rf"{start}([0-9]+)", key), text) for key, text in self._fields.items()
        )
        return {int(name[1]): text for name, text in found if name and text}


def read(fields: dict[str, str], name: str) -> Adventurer:
    """`name` is for a sheet on which none is written."""
    form = FilledForm(fields)
    if not fields:
        raise Refusal(
            "this PDF has no form fields, as happens when one is scanned or printed to a file. "
            "Attach the fillable sheet itself, or copy a stat block's text and paste it"
        )
    if "STR" not in form or "ProfBonus" not in form:
        raise Refusal(
            "this PDF's form is not the official fifth-edition sheet of 2014, which is the one "
            "that is read. Type the character into /character create"
        )
    warnings: list[str] = []
    scores = _scores(form, warnings)
    classes = _classes(form, warnings)
    who = Adventurer(
        form.text("CharacterName") or form.text("CharacterName 2") or name,
        scores,
        classes,
        form.number("ProfBonus") or proficiency_at(sum(taken.level for taken in classes)),
        form.text("Race"),
        temporary=form.number("HPTemp") or 0,
        experience=form.number("XP") or 0,
        coins={coin: form.number(coin) or 0 for coin in COINS},
        warnings=warnings,
    )
    if "Features and Traits" not in form:
        warnings.append("its form is not the official one, so check its spells, features and gear")
    add_features(form.text("Features and Traits", "Feat+Traits"), who)
    _add_defences(form, who)
    _add_bonuses(form, who)
    _add_casting(form, who)
    rows = [
        (form.text(f"Wpn Name {row}" if row > 1 else "Wpn Name"), row)
        for row in range(1, _ATTACK_ROWS + 1)
    ]
    attacks = [
        (name, form.text(f"Wpn{row} AtkBonus"), form.text(f"Wpn{row} Damage"))
        for name, row in rows
        if name
    ]
    add_equipment(form.text("Equipment", "Treasure"), who)
    add_attacks(attacks, form.text("AttacksSpellcasting"), who)
    return who


def _scores(form: FilledForm, warnings: list[str]) -> dict[str, int]:
    """Many players write the modifier in the large box, and the score in the small one."""
    scores = {}
    if all(form.number(name) is None and form.number(f"{name}mod") is None for name in ABILITIES):
        raise Refusal(
            "this sheet has no ability scores; fill it in and save it, and then attach it"
        )
    for ability in ABILITIES:
        boxes = [box for box in (ability, f"{ability}mod") if form.number(box) is not None]
        values = sorted(form.number(box) or 0 for box in boxes)
        is_signed = all(form.text(box).startswith(("+", "-")) for box in boxes)
        if not values:
            warnings.append(f"its {ability} is blank, so it is given 10")
            scores[ability] = 10
        elif is_signed or (values[-1] <= 5 and len(values) == 1) or values[-1] < 1:
            warnings.append(f"its {ability} has only a modifier, so its score is a guess")
            scores[ability] = max(10 + 2 * values[-1], 1)
        else:
            scores[ability] = values[-1]
            if len(values) > 1 and values[0] not in (values[1], (values[1] - 10) // 2):
                warnings.append(
                    f"its {ability} is {values[1]}, whose modifier is not {values[0]:+}"
                )
    return scores


def _classes(form: FilledForm, warnings: list[str]) -> list[ClassLevels]:
    """Read “Bard 9”, “3rd-level Rogue” or “Fighter 2 / Wizard 3”."""
    text = form.text("ClassLevel")[:200]
    names = list(dict.fromkeys(re.findall("|".join(CLASSES), text.lower())))
    levels = [int(number) for number in re.findall(r"(?<![0-9])[0-9]{1,2}(?![0-9])", text)]
    if len(levels) == len(names) + 1 and names and 2 * max(levels) == sum(levels):
        levels.remove(max(levels))  # It was their total.
    dice = re.search(r"([0-9]{0,2}) ?d ?(6|8|10|12)", form.text("HDTotal", "HD").lower())
    if len(names) > 1 and len(names) == len(levels):
        pairs = zip(names, levels, strict=True)
        return [ClassLevels(name.title(), level, CLASSES[name].hit_die) for name, level in pairs]
    level = sum(levels) or (int(dice[1]) if dice and dice[1] else form.number("HDTotal") or 0)
    if not 0 < level <= 20 or (dice and not levels and not dice[1]):
        warnings.append("its level is not given, so it is taken to be 1")
        level = 1
    die = CLASSES[names[0]].hit_die if names else int(dice[2]) if dice else 8
    title = names[0].title() if names else re.sub(r"[0-9]", "", text).strip() or "Level"
    return [ClassLevels(title, level, die)]


def _add_defences(form: FilledForm, who: Adventurer) -> None:
    armor = form.number("AC")
    added = ["DEX"]
    if _has(who, "unarmoreddefense"):
        added.append("WIS" if who.level_in("monk") else "CON")
    who.armor_class = armor or 10 + sum(map(who.modifier, added))
    if not armor:
        who.warnings.append(f"its AC is blank, so it is given {who.armor_class}")
    left = form.number("HPCurrent")
    who.hit_points = form.number("HPMax") or form.number("MaxHP") or left or 0
    if not who.hit_points:
        levels = (taken.level * (taken.hit_die // 2 + 1) for taken in who.classes)
        average = sum(levels) + who.classes[0].hit_die // 2 - 1 + who.level * who.modifier("CON")
        who.hit_points = max(average, 1)
        who.warnings.append(f"its hit points are blank, so it is given {who.hit_points}")
    who.wounds = 0 if left is None else who.hit_points - left


def _add_bonuses(form: FilledForm, who: Adventurer) -> None:
    saves = [
        (ability, f"ST {word}", ability, box)
        for (ability, word), box in zip(ABILITIES.items(), _SAVE_BOXES, strict=True)
    ]
    skills = [
        (skill, skill.removesuffix(" Handling"), ability, box)
        for box, (skill, ability) in enumerate(SKILLS.items(), _FIRST_SKILL_BOX)
    ]
    who.saves, who.skills = (
        _bonuses(form, who, "saves", saves),
        _bonuses(form, who, "skills", skills),
    )
    written = form.number("Initiative")
    who.initiative = who.modifier("DEX") + 5 * _has(who, "alert") if written is None else written


def _bonuses(
    form: FilledForm, who: Adventurer, noun: str, rows: list[tuple[str, str, str, int]]
) -> dict[str, int]:
    """Read rows of a name, a field, an ability and a box. A blank follows from the last two."""
    usual, written, scores = {}, {}, 0
    for name, field, ability, box in rows:
        usual[name] = who.modifier(ability) + who.proficiency * bool(form.text(f"Check Box {box}"))
        if (number := form.number(field)) is not None:
            written[name] = number
            scores += number == who.scores[ability] and not form.text(field).startswith("+")
    if 2 * scores > len(written):
        who.warnings.append(f"its {noun} hold scores, so their bonuses are worked out")
        return usual
    who.warnings += [
        f"{name} {number:+}, among its {noun}, is far from the {usual[name]:+} that is expected"
        for name, number in written.items()
        if abs(number - usual[name]) > who.proficiency + _MOST_FROM_MAGIC
    ]
    return usual | written


def _has(who: Adventurer, feature: str) -> bool:
    return any(letters(talent.name) == feature for talent in who.talents)


def _add_casting(form: FilledForm, who: Adventurer) -> None:
    for line, text in form.numbered("spells").items():
        level = int(line not in _CANTRIP_LINES)
        who.spells += [KnownSpell(name, level) for name in names_in(text)[:3]]
    known = [(taken, CLASSES.get(taken.name.lower(), (0, "", 0))) for taken in who.classes]
    written = form.text("SpellcastingAbility 2")[:3].upper()
    who.spell_ability = who.casting_ability([written, *(rules[1] for _, rules in known)])
    who.spell_dc, who.spell_attack = form.number("SpellSaveDC 2"), form.number("SpellAtkBonus 2")
    slots = {
        level: form.number(f"SlotsTotal {_FIRST_SLOTS + level - 1}") or 0 for level in range(1, 10)
    }
    pact_level, pact_count = pact_slots_at(who.level_in("warlock"))
    shares = [
        (taken.level, rules[2], taken.name == "Artificer") for taken, rules in known if rules[2]
    ]
    if not any(slots.values()):
        slots = slots_at(caster_level(shares))
    elif pact_count and not shares:
        pact_level = max(level for level, count in slots.items() if count)
        slots, pact_count = {}, slots[pact_level]
    elif pact_count:  # Only some count a pact's slots with the others.
        slots = slots_at(caster_level(shares))
    who.slots = pooled(slots, {}, (pact_level, pact_count))
