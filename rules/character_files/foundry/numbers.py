"""A Foundry actor's hit points, AC, saves, skills and slots, none of which it stores."""

from rules.character_files.adventurer import ABILITIES, SKILLS, THIEVES_TOOLS, Adventurer, Allowance
from rules.character_files.foundry.formulas import RollData
from rules.character_files.json_nodes import JsonNode
from rules.character_files.slots import caster_level, pact_slots_at, pooled, slots_at

_KEYS = "acr ani arc ath dec his ins itm inv med nat prc prf per rel slt ste sur"
SKILL_KEYS = dict(zip(SKILLS, _KEYS.split(), strict=True))
_PROGRESSIONS = {"full": 1, "half": 2, "artificer": 2, "third": 3}
_UNARMORED = {
    "mage": (13, ["DEX"]),
    "draconic": (13, ["DEX"]),
    "unarmoredMonk": (10, ["DEX", "WIS"]),
    "unarmoredBarb": (10, ["DEX", "CON"]),
    "unarmoredBard": (10, ["DEX", "CHA"]),
}


def hit_die_of(taken: JsonNode) -> int:
    die = taken["system.hd.denomination"].text or taken["system.hitDice"].text
    return JsonNode(die.removeprefix("d")).number


def read_hit_points(
    system: JsonNode, classes: list[JsonNode], who: Adventurer, data: RollData
) -> int:
    points = system["attributes.hp"]
    if points["max"].number:
        return points["max"].number
    total = 0
    for taken in classes:
        die, steps = hit_die_of(taken), taken["system.advancement"]
        rolls = next((step["value"] for step in steps if step["type"].text == "HitPoints"), None)
        for level in range(1, min(taken["system.levels"].number, 20) + 1):
            roll = (rolls or JsonNode())[str(level)]
            if not roll:
                who.warnings.append("a level has no hit points chosen, so it is given the average")
            is_full = roll.text == "max" or (not roll and not total)
            total += max((die if is_full else roll.number or die // 2 + 1) + who.modifier("CON"), 1)
    total += data.number(points["bonuses.level"].text, "hit points") * who.level
    return total + data.number(points["bonuses.overall"].text, "hit points")


def read_armor_class(
    system: JsonNode, items: list[JsonNode], who: Adventurer, data: RollData
) -> int:
    settings = system["attributes.ac"]
    way = settings["calc"].text
    if way == "flat":
        return settings["flat"].number
    worn: dict[str, JsonNode] = {}
    for item in items:
        kind = item["system.type.value"].text or item["system.armor.type"].text
        if item["type"].text == "equipment" and item["system.equipped"]:
            worn.setdefault(kind, item["system.armor"])
    kind = next((kind for kind in worn if kind in ("light", "medium", "heavy", "natural")), "")
    armor, dexterity = _rating(worn[kind], data) if kind else 10, who.modifier("DEX")
    if kind and (cap := worn[kind]["dex"].given) is not None:
        dexterity = min(dexterity, cap)
    dexterity *= kind != "heavy"
    base = armor + dexterity
    if way == "natural":
        base = settings["flat"].number
    elif way in _UNARMORED:
        base = _UNARMORED[way][0] + sum(map(who.modifier, _UNARMORED[way][1]))
    elif way == "custom" and settings["formula"]:
        for name, value in {"armor": armor, "dex": dexterity, "base": base}.items():
            data.define(f"attributes.ac.{name}", value)
        base = data.number(settings["formula"].text, "AC")
    shield = _rating(worn.get("shield", JsonNode()), data)
    total = base + shield + data.number(settings["bonus"].text, "AC")
    return max(total, data.number(settings["min"].text, "AC"))


def _rating(armor: JsonNode, data: RollData) -> int:
    return armor["value"].number + data.number(formula_in(armor["magicalBonus"]), "AC")


def formula_in(node: JsonNode) -> str:
    """Return a formula, which an effect may have left as a number."""
    return node.text if node.given is None else str(node.number)


def read_saves(actor: JsonNode, who: Adventurer, data: RollData) -> dict[str, int]:
    system, saves = actor["system"], {}
    common = data.number(system["bonuses.abilities.save"].text, "saves")
    for ability in ABILITIES:
        own = system["abilities"][ability.lower()]
        share = max(own["proficient"].fraction or 0, bool(actor["flags.dnd5e.diamondSoul"]))
        more = common + data.number(own["bonuses.save"].text, "saves")
        saves[ability] = who.modifier(ability) + int(share * who.proficiency) + more
    return saves


def read_skills(actor: JsonNode, who: Adventurer, data: RollData) -> dict[str, int]:
    system, skills = actor["system"], {}
    common = data.number(system["bonuses.abilities.skill"].text, "skills")
    for skill, key in SKILL_KEYS.items():
        skills[skill] = _check(actor, system["skills"][key], SKILLS[skill], who, data) + common
    tools = system["tools.thief"]
    if tools["value"] or "thief" in system["traits.toolProf.value"].words:
        skills[THIEVES_TOOLS] = _check(actor, tools or JsonNode({"value": 1}), "DEX", who, data)
    return skills


def read_initiative(actor: JsonNode, who: Adventurer, data: RollData) -> int:
    own, flags = actor["system.attributes.init"], actor["flags.dnd5e"]
    ability = own["ability"].text.upper() or "DEX"
    total = data.number(formula_in(own["bonus"]), "initiative")
    if who.is_revised:
        total += who.modifier(ability) + _check_bonus(actor, ability, data)
        return total + who.proficiency * bool(flags["initiativeAlert"])
    return (
        total + _check(actor, JsonNode(), ability, who, data) + 5 * bool(flags["initiativeAlert"])
    )


def _check(actor: JsonNode, skill: JsonNode, usual: str, who: Adventurer, data: RollData) -> int:
    ability, flags = skill["ability"].text.upper() or usual, actor["flags.dnd5e"]
    trained = int((skill["value"].fraction or 0) * who.proficiency)
    if flags["remarkableAthlete"] and not who.is_revised and ability in ("STR", "DEX", "CON"):
        trained = max(trained, -(-who.proficiency // 2))
    if flags["jackOfAllTrades"]:
        trained = max(trained, who.proficiency // 2)
    more = data.number(skill["bonuses.check"].text, "skills") + _check_bonus(actor, ability, data)
    return who.modifier(ability) + trained + more


def _check_bonus(actor: JsonNode, ability: str, data: RollData) -> int:
    paths = "bonuses.abilities.check", f"abilities.{ability.lower()}.bonuses.check"
    return sum(data.number(actor["system"][path].text, "checks") for path in paths)


def casting_of(taken: JsonNode, items: list[JsonNode]) -> JsonNode:
    """Return how a class casts, which its subclass may decide."""
    own = taken["system.identifier"].text
    sources = (item for item in items if own and item["system.classIdentifier"].text == own)
    ways = (source["system.spellcasting"] for source in (*sources, taken))
    return next((way for way in ways if way["progression"].text not in ("", "none")), JsonNode())


def read_slots(
    system: JsonNode, classes: list[JsonNode], items: list[JsonNode], who: Adventurer
) -> dict[int, Allowance]:
    shares, pact_level = [], 0
    for taken in classes:
        way, level = casting_of(taken, items)["progression"].text, taken["system.levels"].number
        if way == "pact":
            pact_level += level
        elif way == "artificer" or (way == "half" and who.is_revised):
            shares.append((level + level % 2, 2, True))
        elif way in _PROGRESSIONS:
            shares.append((level, _PROGRESSIONS[way], False))
    slots, spent = slots_at(caster_level(shares)), {}
    for level in range(1, 10):
        stored = system["spells"][f"spell{level}"]
        if stored["override"].given is not None:
            slots[level] = stored["override"].number
        spent[level] = _spent(stored, slots.get(level, 0))
    level, count = pact_slots_at(pact_level)
    count = system["spells.pact.override"].number or count
    return pooled(slots, spent, (max(level, 1), count), _spent(system["spells.pact"], count))


def _spent(stored: JsonNode, most: int) -> int:
    return 0 if stored["value"].given is None else max(most - stored["value"].number, 0)
