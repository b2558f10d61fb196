"""Heroes as people write them: typed a line at a time, or saved in a file."""

import re
from collections.abc import Iterable, Iterator

from rules.clash.heroes import ANY_DICE, TRAIT_DICE, Entrant, Hero, without_nulls
from rules.names import clean_name, name_key
from rules.refusal import Refusal, refusing_invalid
from rules.saved_files import Json

MAX_TRAITS = 25
MAX_KNACKS = 10
MAX_EXTERNAL = 5
MAX_POWERS = 5
MAX_SPEED = 99

_DIE = re.compile(r"(?:1?d)?(\d{1,4})", re.I)
_DIE_LAST = re.compile(
    r"(?P<name>.+?)(?:[\s:,=(\[]|(?<=\s)[-–—])+1?d(?P<die>\d{1,4})[)\]]?\.?\s*"
    r"(?::(?P<knacks>.*)|\((?:knacks?: ?)?(?P<bracketed>[^()]*)\))?",
    re.I,
)
# A comma after a die ends a trait, and so does any before a name that has a die of its own.
_NEXT_TRAIT = re.compile(r"\s*[,;]\s*(?=[^,;:()]*?[^,;:\s][\s(\[]+d\d{1,4}\b)", re.I)
_BULLET = re.compile(r"^(?:[-*•·◦‣]\s+|traits:\s*)", re.I)
_DIE_FIRST = re.compile(r"d(?P<die>\d{1,4})\s+(?P<name>[^:]+)(?::(?P<knacks>.*))?", re.I)
_POWER = re.compile(r"(?P<name>.+)\((?P<cost>\d{1,4})(?: energy)?\)\s*:?(?P<bonus>.+)", re.I)


def read_hero(sheet: Json) -> Hero:
    """A hero that can be saved: tidy names, none of them twice, and within the limits."""
    # A fighter copied out of a record is welcome, side and all.
    if unknown := sorted(sheet.keys() - Entrant.model_fields.keys()):
        raise Refusal(f"A hero has no field called “{unknown[0][:40]}”.")
    with refusing_invalid():
        hero = Hero.model_validate(_as_meant(sheet), strict=False)
    knacks = [knack for listed in hero.knacks.values() for knack in listed]
    _check_size(hero, knacks)
    _check_distinct([*hero.traits, *hero.external], "trait")
    _check_distinct((power.name for power in hero.powers), "power")
    for listed in hero.knacks.values():
        _check_distinct(listed, "knack")
    if any("," in knack for knack in knacks):
        raise Refusal("A knack's name cannot hold a comma, since commas separate knacks.")
    tidied = {
        "name": clean_name(hero.name),
        "traits": {clean_name(trait): die for trait, die in hero.traits.items()},
        "knacks": {
            clean_name(trait): [clean_name(knack) for knack in listed]
            for trait, listed in hero.knacks.items()
            if listed
        },
        "external": {clean_name(trait): die for trait, die in hero.external.items()},
        "powers": [
            power.model_copy(update={"name": clean_name(power.name)}) for power in hero.powers
        ],
    }
    return hero.model_copy(update=tidied)


def _as_meant(sheet: Json) -> Json:
    """A file edited by hand may spell a die "d10" and a form "Brute" or "none"."""
    fields = without_nulls(sheet)
    for key in ("traits", "external"):
        if isinstance(dice := fields.get(key), dict):
            fields[key] = {name: _sides(die) for name, die in dice.items()}
    if isinstance(form := fields.get("form"), str):
        fields["form"] = None if name_key(form) in ("", "none") else name_key(form)
    return fields


def _sides(die: object) -> object:
    found = _DIE.fullmatch(die.strip()) if isinstance(die, str) else None
    return int(found[1]) if found else die


def _check_size(hero: Hero, knacks: list[str]) -> None:
    if not hero.traits:
        raise Refusal("A hero needs at least one trait, such as “Boxing d10”.")
    for noun, count, limit in (
        ("traits", len(hero.traits), MAX_TRAITS),
        ("knacks", len(knacks), MAX_KNACKS),
        ("external traits", len(hero.external), MAX_EXTERNAL),
        ("powers", len(hero.powers), MAX_POWERS),
    ):
        if count > limit:
            raise Refusal(f"A hero can have at most {limit} {noun}; this one has {count}.")
    if abs(hero.speed) > MAX_SPEED:
        raise Refusal(f"Speed runs from −{MAX_SPEED} to {MAX_SPEED}.")


def _check_distinct(names: Iterable[str], noun: str) -> None:
    seen = set()
    for name in names:
        key = name_key(clean_name(name))
        if key in seen:
            raise Refusal(f"The {noun} “{name}” is listed twice.")
        seen.add(key)


def read_lines(traits: str, external: str = "", powers: str = "") -> Json:
    """A sheet's fields from lines such as “Boxing d10: Haymaker” and “Dragon Breath (2): 2d6”."""
    own, lent = list(_trait_lines(traits, TRAIT_DICE)), list(_trait_lines(external))
    _check_distinct((name for name, _, _ in own + lent), "trait")
    for name, _, knacks in lent:
        if knacks:
            raise Refusal(f"“{name}” is an external trait, and those have no knacks.")
    return {
        "traits": {name: die for name, die, _ in own},
        "knacks": {name: knacks for name, _, knacks in own if knacks},
        "external": {name: die for name, die, _ in lent},
        "powers": [_power(line) for line in _lines(powers)],
    }


def write_lines(hero: Hero) -> tuple[str, str, str]:
    """The three texts that `read_lines` reads."""
    traits = (
        f"{name} d{die}" + (f": {', '.join(knacks)}" if (knacks := hero.knacks_of(name)) else "")
        for name, die in hero.traits.items()
    )
    external = (f"{name} d{die}" for name, die in hero.external.items())
    powers = (f"{power.name} ({power.cost}): {power.bonus}" for power in hero.powers)
    return "\n".join(traits), "\n".join(external), "\n".join(powers)


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _trait_lines(
    text: str, dice: tuple[int, ...] = ANY_DICE
) -> Iterator[tuple[str, int, list[str]]]:
    lines = (_BULLET.sub("", line).replace("**", "") for line in _lines(text))
    for line in (part.rstrip(",;") for each in lines if each for part in _split_traits(each)):
        found = _DIE_LAST.fullmatch(line) or _DIE_FIRST.fullmatch(line)
        if not found:
            raise Refusal(f"“{line[:120]}” needs a name and a die, as in “Boxing d10”.")
        if re.search(r"\bd\d+\s*[,;]", found["name"], re.I):
            raise Refusal(f"“{line[:120]}” holds several traits. Put each on its own line.")
        if (die := int(found["die"])) not in dice:
            allowed = ", ".join(f"d{sides}" for sides in dice)
            raise Refusal(f"“{line[:120]}” has a d{die}; the die must be one of {allowed}.")
        listed = found["knacks"] or found.groupdict().get("bracketed") or ""
        yield found["name"].strip(), die, [it.strip() for it in listed.split(",") if it.strip()]


def _split_traits(line: str) -> list[str]:
    """A trait ends only once it has its die, so “Tall, Dark d8, Boxing [d10]” is two."""
    traits, start = [], 0
    for comma in _NEXT_TRAIT.finditer(line):
        if re.search(r"\bd\d", line[start : comma.start()], re.I):
            traits.append(line[start : comma.start()])
            start = comma.end()
    return [*traits, line[start:]]


def _power(line: str) -> Json:
    found = _POWER.fullmatch(line)
    if not found:
        raise Refusal(
            f"“{line[:120]}” needs a name, an Energy cost and a bonus, "
            "as in “Dragon Breath (2): 2d6”."
        )
    return {"name": found["name"].strip(), "cost": int(found["cost"]), "bonus": found["bonus"]}
