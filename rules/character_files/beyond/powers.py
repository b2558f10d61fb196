"""A D&D Beyond character's slots, spells and features. Only names and numbers are taken."""

from dataclasses import replace

from rules.character_files.adventurer import (
    HALF_DAMAGE,
    LONG_REST,
    SHORT_REST,
    Adventurer,
    Allowance,
    KnownSpell,
    MainRoll,
    Talent,
)
from rules.character_files.beyond.attacks import damage_type_of, dice_in
from rules.character_files.beyond.modifiers import Modifiers, ability_of, features_of
from rules.character_files.json_nodes import JsonNode, gathered, require_few
from rules.character_files.slots import caster_level, pact_slots_at, pooled, slots_at
from rules.rulebooks.d20_terms import DAMAGE_TYPES

_TAKES = {3: "bonus action", 4: "reaction"}
_QUICK_ENOUGH = (1, 3, 4)
_ROUNDS_UP = 2
_GIVEN_SPELLS = ("cleric", "druid", "paladin")


def read_talents(character: JsonNode, who: Adventurer) -> list[Talent]:
    chosen = gathered([character["feats"], character["race.racialTraits"], *character["options"]])
    definitions = [
        *(each for taken in character["classes"] for each in features_of(character, taken)),
        *(entry["definition"] for entry in chosen),
    ]
    talents = [
        Talent(definition["name"].text)
        for definition in definitions
        if not definition["hideInSheet"]
        and definition["requiredLevel"].number <= who.level
        and not any(tag["tagName"].text.startswith("__") for tag in definition["categories"])
    ]
    for action in actions_of(character):
        talent = Talent(action["name"].text, _uses(action, who), _save_of(action, who))
        if talent.uses or talent.roll:
            talents.append(talent)
    return talents


def actions_of(character: JsonNode) -> list[JsonNode]:
    groups = (character["actions"][source] for source in ("race", "class", "feat"))
    return gathered([*groups, character["customActions"]])


def add_casting(character: JsonNode, modifiers: Modifiers, who: Adventurer) -> None:
    casters = [taken for taken in character["classes"] if _of_class(taken, "canCastSpells")]
    shares, pact = [], (0, 0)
    for taken in casters:
        rules, level = taken["definition.spellRules"], taken["level"].number
        if taken["definition.name"].text == "Warlock":
            pact = pact_slots_at(level)
        else:
            divisor = max(rules["multiClassSpellSlotDivisor"].number, 1)
            shares.append((taken, divisor, rules["multiClassSpellSlotRounding"].number))
    levels = [(taken["level"].number, by, way == _ROUNDS_UP) for taken, by, way in shares]
    slots = slots_at(caster_level(levels))
    if len(shares) == 1 and (rows := list(shares[0][0]["definition.spellRules.levelSpellSlots"])):
        row = rows[min(max(levels[0][0], 0), len(rows) - 1)]
        slots = {level: count.number for level, count in zip(range(1, 10), row, strict=False)}
    spent = {slot["level"].number: slot["used"].number for slot in character["spellSlots"]}
    pact_spent = sum(slot["used"].number for slot in character["pactMagic"])
    who.slots = pooled(slots, spent, pact, pact_spent)
    who.spells = [*_class_spells(character, who), *_granted_spells(character, who)]
    main = max(casters, key=lambda taken: taken["level"].number, default=JsonNode())
    ability = ability_of(_of_class(main, "spellCastingAbilityId"))
    who.spell_ability = who.casting_ability([ability, *(spell.ability for spell in who.spells)])
    usual = who.modifier(who.spell_ability) + who.proficiency
    own = main["definition.name"].text.lower()
    who.spell_attack = usual + modifiers.bonus("spell-attacks", f"{own}-spell-attacks")
    who.spell_dc = 8 + usual + modifiers.bonus("spell-save-dc", f"{own}-spell-save-dc")
    granted = gathered([character["spells.class"], *_spell_lists(character)])
    if not any(spell["alwaysPrepared"] for spell in granted):
        who.warnings += [
            f"D&D Beyond's file leaves out any spells that {taken.subclass} always has prepared"
            for taken in who.classes
            if taken.subclass and taken.name.lower() in _GIVEN_SPELLS
        ]


def _of_class(taken: JsonNode, key: str) -> JsonNode:
    return taken["definition"][key] or taken["subclassDefinition"][key]


def _spell_lists(character: JsonNode) -> list[JsonNode]:
    return [listing["spells"] for listing in character["classSpells"]]


def _class_spells(character: JsonNode, who: Adventurer) -> list[KnownSpell]:
    classes = {taken["id"].text: taken for taken in character["classes"]}
    spells = []
    require_few(_spell_lists(character))
    for listing in character["classSpells"]:
        taken = classes.get(listing["characterClassId"].text, JsonNode())
        ability = ability_of(_of_class(taken, "spellCastingAbilityId"))
        # Someone who has ticked nothing does not track what is prepared.
        prepares = _of_class(taken, "spellPrepareType") and any(
            entry["prepared"] and entry["definition.level"] for entry in listing["spells"]
        )
        for entry in listing["spells"]:
            spell = _spell(entry, who)
            is_ready = (
                entry["prepared"] or entry["alwaysPrepared"] or not (prepares and spell.level)
            )
            spells.append(replace(spell, ability=spell.ability or ability, prepared=bool(is_ready)))
    return spells


def _granted_spells(character: JsonNode, who: Adventurer) -> list[KnownSpell]:
    groups = character["spells"]
    spells = [replace(_spell(entry, who), from_item=True) for entry in groups["item"]]
    for entry in gathered(groups[source] for source in ("class", "race", "feat", "background")):
        spell, takes_slots = _spell(entry, who), bool(entry["usesSpellSlot"])
        # One that is only a ritual, or is paid for with ki, must not become free to cast.
        is_paid = entry["castOnlyAsRitual"] or (entry["limitedUse"] and not spell.free)
        if is_paid and not takes_slots:
            who.talents.append(Talent(f"Casting {spell.name}"))
        else:
            spells.append(replace(spell, takes_slots=takes_slots))
    return spells


def _spell(entry: JsonNode, who: Adventurer) -> KnownSpell:
    definition = entry["definition"]
    return KnownSpell(
        definition["name"].text,
        min(max(definition["level"].number, 0), 9),
        ability=ability_of(entry["spellCastingAbilityId"]),
        dc=entry["overrideSaveDc"].given,
        free=_uses(entry, who),
        roll=_spell_roll(definition),
    )


def _spell_roll(definition: JsonNode) -> MainRoll | None:
    save = definition["requiresSavingThrow"] and ability_of(definition["saveDcAbilityId"])
    kind = "attack" if definition["requiresAttackRoll"] else save or ""
    damages = (each for each in definition["modifiers"] if each["type"].text == "damage")
    damage = next(damages, JsonNode())
    takes = definition["activation.activationType"].number
    dice = dice_in(damage["die"])
    # A lasting spell on oneself or a friend grants its roll for later.
    is_lasting = definition["duration.durationType"].text not in ("", "Instantaneous")
    is_later = is_lasting and definition["range.origin"].text in ("Self", "Touch")
    if not (kind and dice and takes in _QUICK_ENOUGH):
        return None
    if is_later or definition["asPartOfWeaponAttack"]:
        return None
    per_slot = ""
    if step := next(iter(damage["atHigherLevels.higherLevelDefinitions"]), None):
        per_slot = dice_in(step["dice"]) * (step["level"].number == 1)
        per_slot = per_slot if definition["level"] else dice
    more = damage["die.fixedValue"].number
    return MainRoll(
        kind,
        dice + f"{more:+}" * bool(more) + " + spell_mod" * bool(damage["usePrimaryStat"]),
        damage["subType"].text * (damage["subType"].text in DAMAGE_TYPES),
        half=definition["description"].mentions(HALF_DAMAGE),
        area=bool(definition["range.aoeValue"]),
        reach=definition["range.rangeValue"].number,
        takes=_TAKES.get(takes, ""),
        per_slot=per_slot,
    )


def _save_of(action: JsonNode, who: Adventurer) -> MainRoll | None:
    save, damage_type = ability_of(action["saveStatId"]), damage_type_of(action)
    is_area = bool(action["range.aoeSize"] or action["aoeSize"])
    if not (
        save and is_area and damage_type and (dice := dice_in(action["dice"]) or dice_in(action))
    ):
        return None
    ability = ability_of(action["abilityModifierStatId"]) or ability_of(action["statId"])
    return MainRoll(
        save,
        dice,
        damage_type,
        half=action["description"].mentions(HALF_DAMAGE),
        area=True,
        reach=action["range.range"].number or action["range.aoeSize"].number,
        takes=_TAKES.get(action["activation.activationType"].number, ""),
        dc=action["fixedSaveDc"].number or 8 + who.proficiency + who.modifier(ability),
    )


def _uses(entry: JsonNode, who: Adventurer) -> Allowance | None:
    limit = entry["limitedUse"]
    most = max(limit["maxUses"].number, 0)
    if ability := ability_of(limit["statModifierUsesId"]):
        more = who.modifier(ability)
        most = max(most * more if limit["operator"].number == 2 else most + more, 1)
    if limit["useProficiencyBonus"]:
        is_product = limit["proficiencyBonusOperator"].number == 2
        most = most * who.proficiency if is_product else most + who.proficiency
    refill = SHORT_REST if limit["resetType"].text in ("1", "Short Rest") else LONG_REST
    return Allowance(most, refill, limit["numberUsed"].number) if most > 0 else None
