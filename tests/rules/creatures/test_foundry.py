"""A Foundry NPC has the numbers that Foundry would roll."""

import json

import pytest

from rules.creatures import read_creatures
from tests.rules.creatures.blocks import attack, described, newt

HIT = "[[/attack extended]]. [[/damage average extended]]."
SAVE = (
    "Constitution Saving Throw: DC [[lookup @save.dc.value]], "
    "[[lookup @target.affects.labels.statblock]] within 5 feet. Failure: [[/damage]] damage."
)
RAY = "Compendium.dnd5e.spells24.Item.ray"


def npc(*items, **more):
    """It has +3 in Strength, +4 in Constitution and +1 in Charisma, and its proficiency is 2."""
    scores = {"str": 16, "dex": 10, "con": 18, "int": 10, "wis": 10, "cha": 12}
    system = {
        "abilities": {name: {"value": score} for name, score in scores.items()},
        "attributes": {"ac": {"calc": "default"}, "hp": {"max": 30}, "spellcasting": "cha"},
    }
    actor = {"name": "Newt", "type": "npc", "system": system, "items": items, **more}
    (creature,) = read_creatures(json.dumps(actor).encode()).creatures
    return creature


def feature(name, text, *activities, **system):
    listed = {
        f"a{index}": {"activation": {"type": "action"}, **each}
        for index, each in enumerate(activities)
    }
    system |= {"description": {"value": text}, "activities": listed}
    return {"name": name, "type": "feat", "system": system}


def part(formula, kind):
    return {"custom": {"enabled": True, "formula": formula}, "types": [kind]}


def claw(text=HIT, base="1d6", parts=(), bonus="", **system):
    activity = {"type": "attack", "attack": {"bonus": bonus}, "damage": {"parts": parts}}
    item = feature("Claw", text, activity, damage={"base": part(base, "slashing")}, **system)
    return item | {"type": "weapon"}


def gas(dc=None, damage="2d6", text=SAVE, **system):
    activity = {
        "type": "save",
        "save": {"ability": ["con"], "dc": dc or {"formula": "12"}},
        "damage": {"parts": [part(damage, "poison")]},
        "target": {"affects": {"count": "1"}, "template": {"type": "line"}},
    }
    return feature("Gas", text, activity, **system)


def reading(item):
    return described(npc(item).sheet)[item["name"]]


@pytest.mark.parametrize(
    ("formula", "lead", "roll"), [("4", "", 4), (None, "", 6), ("", "Recharge 5-6. ", 5)]
)
def test_a_recharge_without_a_formula_is_the_descriptions_or_six(formula, lead, roll):
    uses = {"max": "1", "recovery": [{"period": "recharge", "formula": formula}]}
    assert reading(gas(text=f"{SAVE} It has {lead}", uses=uses)).endswith(f"recharge {roll}")


def test_uses_can_be_a_formula():
    uses = {"max": "@prof", "recovery": [{"period": "day"}]}
    assert reading(gas(uses=uses)).endswith("2 per long rest")


@pytest.mark.parametrize(
    ("dc", "wanted"),
    [
        ({"formula": "8 + @mod + @prof"}, "DC 14, damage 2d6+4"),
        ({"formula": "@skills.ath.passive"}, "DC 13, damage 2d6+4"),
        ({"calculation": "cha", "formula": "30"}, "DC 11, damage 2d6+1"),
    ],
)
def test_a_saves_modifier_is_that_of_its_dc_or_else_its_own(dc, wanted):
    assert reading(gas(dc, "2d6 + @mod")) == f"CON save, {wanted} poison, no half"


@pytest.mark.parametrize(
    ("item", "wanted"),
    [
        (gas({"formula": "8 + @flags.odd"}), "DC 14"),
        (gas(damage="2d6 + @flags.odd"), "damage 2d6 poison"),
        (claw(bonus="1 + @flags.odd"), "bonus 6"),
        (claw(f"{HIT} It slides [[lookup @flags.odd]] feet."), "bonus 5"),
    ],
)
def test_a_reference_that_is_not_understood_is_named(item, wanted):
    assert wanted in reading(item)
    assert any("@flags.odd” in" in warning for warning in npc(item).warnings)


@pytest.mark.parametrize(
    ("rider", "is_kept"),
    [
        ("Its maximum falls by 10 (3d6) every day.", True),
        ("If it is asleep, it takes 10 (3d6) <b>necrotic</b> damage.", False),
    ],
)
def test_a_second_damage_is_left_to_the_description_only_if_that_deals_it(rider, is_kept):
    item = claw(f"{HIT} {rider}", parts=[part("3d6", "necrotic")])
    assert ("slashing + 3d6 necrotic" in reading(item)) == is_kept


def test_a_term_keeps_its_own_type_of_damage():
    assert reading(claw(base="1d6[slashing] + 1d4[fire]")).endswith("1d6+3 slashing + 1d4 fire")


def test_a_number_of_dice_without_a_die_adds_nothing():
    item = claw()
    item["system"]["damage"]["base"] = {"number": 1, "denomination": 0, "bonus": "1"}
    assert reading(item) == "attack, bonus 5, damage 1"


def test_an_attack_with_a_reach_and_a_range_has_both():
    assert reading(claw(range={"reach": 5, "value": 60})).endswith("ranged 0, range 60 ft")


def test_a_bare_bonus_starts_an_attack():
    text = (
        "<p>[[/attack]] (with Advantage during the first round), reach 5 ft. [[/damage extended]]"
    )
    assert reading(claw(text)).endswith("tilt (this.round == 1)")


def test_healing_has_its_number_and_a_note_on_foundry_is_left_out():
    text = (
        "The newt regains [[lookup @healing.formula]] Hit Points at the start of each of its turns."
        '<section class="secret"><p>Foundry Note</p><p>Drag the effect.</p></section>'
    )
    heal = {"type": "heal", "healing": {"bonus": "10"}}
    sheet = npc(
        feature("Regeneration", text, heal | {"activation": {}}),
        feature("Mend", "The newt regains [[/healing]].", heal | {"healing": part("2d4", "")}),
    ).sheet
    assert (sheet.traits, sheet.reminders) == (("Regeneration 10",), ())
    assert "2d4" in described(sheet)["Mend"]


@pytest.mark.parametrize("link", [f"@UUID[{RAY}]", "[[/item .gone.Activity.a0]]"])
def test_a_link_without_a_label_names_its_spell_at_the_level_that_is_cast(link):
    spell = {
        "name": "Scorching Ray",
        "type": "spell",
        "system": {"level": 2},
        "_stats": {"compendiumSource": RAY},
        "flags": {"dnd5e": {"cachedFor": ".Item.rays.Activity.a0"}},
    }
    text = f"The newt casts {link}, using Charisma as the spellcasting ability."
    rays = feature("Rays", text, {"type": "cast", "spell": {"uuid": RAY, "level": 3}})
    assert npc(rays, spell).sheet.traits == ("Scorching Ray (slot 3, at will)",)


def test_mage_armor_counts_and_a_spells_own_changes_need_no_warning():
    armor = {"changes": [{"key": "system.attributes.ac.calc", "mode": 5, "value": "mage"}]}
    changes = {"name": "Spell Changes", "transfer": True, "changes": [{"key": "system.target"}]}
    spell = {"name": "Light", "type": "spell", "effects": [changes]}
    creature = npc(claw(), spell, effects=[armor])
    assert (creature.sheet.stats["AC"], creature.warnings) == ("13", ())


def test_an_entrys_limit_does_not_pass_to_the_next_for_a_word_in_its_name():
    sheet = newt("Ice Wall (Recharge 6). The newt casts Wall of Ice.", attack("Ice Spear")).sheet
    assert described(sheet)["Ice Spear"] == "attack, bonus 4, damage 1d6 piercing"


def test_damage_in_two_parts_that_is_dealt_only_sometimes_gives_no_condition():
    rider = "—or 7 (2d6) piercing damage plus 2 (1d4) acid damage if the target is Grappled."
    assert described(newt(attack("Bite", rider)).sheet)["Bite"].endswith("1d6 piercing")
