"""A D&D Beyond character's scores, hit points, AC, saves and skills, none of which it stores."""

from rules.character_files.adventurer import ABILITIES, SKILLS, THIEVES_TOOLS, Adventurer
from rules.character_files.beyond.modifiers import Modifiers, ability_of
from rules.character_files.json_nodes import JsonNode
from rules.refusal import Refusal

# The site's numbers for its skills, kinds of armor, and what a player can set by hand.
_SKILL_IDS = {
    name: number
    for number, name in enumerate(
        sorted(SKILLS, key=lambda skill: list(ABILITIES).index(SKILLS[skill])), 2
    )
}
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_AC, _AC_BONUSES, _BASE_AC = 1, (2, 3), 4
_SKILL, _SKILL_BONUSES, _SKILL_TRAINING, _SKILL_ABILITY = 23, (24, 25), 26, 27
_SAVE, _SAVE_BONUSES, _SAVE_TRAINING = 38, (39, 40), 41
OFF_HAND = 18
_USUAL_MAXIMUM = 20


def read_scores(character: JsonNode, modifiers: Modifiers) -> dict[str, int]:
    base, added, fixed = (
        {ability_of(stat["id"]): stat["value"].number for stat in character[key]}
        for key in ("stats", "bonusStats", "overrideStats")
    )
    scores = {}
    for ability, word in ABILITIES.items():
        if not (base.get(ability) or fixed.get(ability)):
            raise Refusal(f"it has no {ability} score; finish the character on D&D Beyond first")
        most = _USUAL_MAXIMUM + sum(
            modifier["value"].number
            for modifier in modifiers.every("bonus", "ability-score-maximum")
            if ability_of(modifier["statId"]) in (ability, "")
        )
        raised = sum(each["value"].number for each in modifiers.every("bonus", f"{word}-score"))
        score = base.get(ability, 0)
        score = min(score + raised, max(most, score)) + added.get(ability, 0)
        floors = [each["value"].number for each in modifiers.every("set", f"{word}-score")]
        scores[ability] = fixed.get(ability) or max([score, *floors])
    return scores


def read_hit_points(character: JsonNode, modifiers: Modifiers, who: Adventurer) -> int:
    by_level = sum(
        modifier["value"].number * modifiers.levels_of(modifier)
        for modifier in modifiers.every("bonus", "hit-points-per-level")
    )
    rolled = character["baseHitPoints"].number + who.modifier("CON") * who.level + by_level
    return character["overrideHitPoints"].number or rolled + character["bonusHitPoints"].number


def read_armor_class(character: JsonNode, modifiers: Modifiers, who: Adventurer) -> int:
    if fixed := modifiers.change(_AC).number:
        return fixed
    held = [item for item in character["inventory"] if item["equipped"]]
    worn = [
        (item["definition.armorTypeId"].number, item["definition.armorClass"].number)
        for item in held
    ]
    shield = max((rating for kind, rating in worn if kind == _SHIELD), default=0)
    dexterity = who.modifier("DEX")
    caps = modifiers.every("set", "ac-max-dex-armored-modifier")
    cap = max([2, *(modifier["value"].number for modifier in caps)])
    added = {_LIGHT: dexterity, _MEDIUM: min(dexterity, cap), _HEAVY: 0}
    if suits := [rating + added[kind] for kind, rating in worn if kind in added]:
        base = max(suits) + modifiers.bonus("armored-armor-class")
    else:
        base = _unarmored(modifiers, who, has_shield=shield > 0)
    total = (modifiers.change(_BASE_AC).number or base) + shield + modifiers.bonus("armor-class")
    if any(modifiers.change(OFF_HAND, item["id"].text) for item in held):
        total += modifiers.bonus("dual-wield-armor-class")
    return total + sum(modifiers.change(kind).number for kind in _AC_BONUSES)


def _unarmored(modifiers: Modifiers, who: Adventurer, *, has_shield: bool) -> int:
    dexterity = who.modifier("DEX")
    capped = {
        modifier["componentId"].text: modifier["value"].number
        for modifier in (
            *modifiers.every("set", "ac-max-dex-modifier"),
            *modifiers.every("ignore", "unarmored-dex-ac-bonus"),
        )
    }
    choices = [dexterity]
    for modifier in modifiers.every("set", "unarmored-armor-class"):
        if not (has_shield and ability_of(modifier["statId"]) == "WIS"):  # A monk's forbids one.
            cap = capped.get(modifier["componentId"].text, dexterity)
            choices.append(modifiers.amount(modifier) + (cap and min(cap, dexterity)))
    bonuses = modifiers.steady("bonus", "unarmored-armor-class")
    # Bracers, which are what needs attunement here, do not work with a shield.
    kept = (each for each in bonuses if not (has_shield and each["requiresAttunement"]))
    return 10 + max(choices) + sum(map(modifiers.amount, kept))


def read_saves(modifiers: Modifiers, who: Adventurer) -> dict[str, int]:
    saves = {}
    # An aura adds an ability's modifier, and at least 1.
    common = sum(
        max(modifiers.amount(modifier), 1) if modifier["statId"] else modifiers.amount(modifier)
        for modifier in modifiers.steady("bonus", "saving-throws")
    )
    for number, (ability, word) in enumerate(ABILITIES.items(), 1):
        subject = f"{word}-saving-throws"
        training = modifiers.change(_SAVE_TRAINING, number)
        total = who.modifier(ability) + common + modifiers.bonus(subject)
        total += _trained(modifiers, who, training, subject, "saving-throws")
        total += sum(modifiers.change(kind, number).number for kind in _SAVE_BONUSES)
        fixed = modifiers.change(_SAVE, number).given
        saves[ability] = total if fixed is None else fixed
    return saves


def read_skills(modifiers: Modifiers, who: Adventurer) -> dict[str, int]:
    skills = {}
    for skill, number in _SKILL_IDS.items():
        ability = ability_of(modifiers.change(_SKILL_ABILITY, number)) or SKILLS[skill]
        total = _check(modifiers, who, skill, ability, modifiers.change(_SKILL_TRAINING, number))
        total += sum(modifiers.change(kind, number).number for kind in _SKILL_BONUSES)
        fixed = modifiers.change(_SKILL, number).given
        skills[skill] = total if fixed is None else fixed
    if modifiers.every("proficiency", "thieves-tools"):
        skills[THIEVES_TOOLS] = _check(modifiers, who, THIEVES_TOOLS, "DEX", JsonNode())
    return skills


def read_initiative(modifiers: Modifiers, who: Adventurer) -> int:
    trained = _trained(modifiers, who, JsonNode(), "initiative")
    return who.modifier("DEX") + trained + modifiers.bonus("initiative", "ability-checks")


def _check(
    modifiers: Modifiers, who: Adventurer, name: str, ability: str, by_hand: JsonNode
) -> int:
    slug = name.lower().replace(" ", "-")
    subjects = slug, "ability-checks", f"{ABILITIES[ability]}-ability-checks"
    trained = _trained(modifiers, who, by_hand, *subjects)
    return who.modifier(ability) + trained + modifiers.bonus(*subjects)


def _trained(modifiers: Modifiers, who: Adventurer, by_hand: JsonNode, *subjects: str) -> int:
    """Return the share of the proficiency bonus that a roll gets."""
    whole = who.proficiency
    if by_hand.number in (1, 2, 3, 4):
        return (0, whole // 2, whole, 2 * whole)[by_hand.number - 1]
    shares = {
        "expertise": 2 * whole,
        "twice-proficiency": 2 * whole,
        "proficiency": whole,
        "half-proficiency-round-up": -(-whole // 2),
        "half-proficiency": whole // 2,
    }
    return next((share for kind, share in shares.items() if modifiers.steady(kind, *subjects)), 0)
