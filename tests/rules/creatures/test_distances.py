"""An imported action keeps the distance that its block prints."""

import pytest

from tests.rules.creatures.blocks import attack, described, newt

SAVE = "must succeed on a DC 12 Wisdom saving throw or take 7 (2d6) psychic damage."
NEW_SAVE = "Wisdom Saving Throw: DC 12, each enemy in a {}. Failure: 7 (2d6) Psychic damage."


@pytest.mark.parametrize(
    ("text", "feet"),
    [
        (f"Each creature within 120 feet of the newt {SAVE}", 120),
        (f"Each creature within 20 feet of the newt {SAVE}", 0),
        (f"It spits in a line that is 30 feet long and 5 feet wide. Each creature {SAVE}", 30),
        (f"It teleports to a space within 60 feet. Each creature within 10 feet {SAVE}", 0),
        (NEW_SAVE.format("300-foot Emanation"), 300),
        (NEW_SAVE.format("40-foot-radius Sphere centered on a point within 30 feet"), 30),
    ],
)
def test_an_area_has_its_range(text, feet):
    assert newt(f"Croak. {text}").sheet.action("Croak").reach == feet


def test_the_entries_under_one_share_its_range():
    roar = "Roar (3/Day). Each creature within 500 feet of the newt must make a saving throw."
    sheet = newt(roar, f"First Roar. Each creature {SAVE}").sheet
    assert sheet.action("First Roar").reach == 500


@pytest.mark.parametrize(("printed", "feet"), [(10, 0), (30, 30)])
def test_an_aura_or_a_burst_leaves_its_zone_only_from_30_feet(printed, feet):
    traits = (
        f"Heat. At the end of each of the newt's turns, each enemy within {printed} feet of it "
        "takes 3 (1d6) fire damage.\n"
        f"Pop. When the newt dies, each creature within {printed} feet of it {SAVE}"
    )
    sheet = newt(attack("Bite"), above=traits).sheet
    assert [action.reach for action in sheet.actions if action.trigger] == [feet, feet]


def test_a_long_reach_is_neither_shot_nor_thrown():
    sheet = newt(attack("Tongue", target="reach 60 ft., one target")).sheet
    tongue = sheet.action("Tongue")
    assert described(sheet)["Tongue"] == "attack, bonus 4, damage 1d6 piercing, reach 60 ft"
    assert not tongue.is_shot
    assert not tongue.can_be_thrown


@pytest.mark.parametrize(
    ("limit", "test"),
    [(" while within 5 feet of it", "not (this.ranged or this.distance)"), ("", "not this.ranged")],
)
def test_a_body_that_harms_only_those_nearby_spares_a_long_reach(limit, test):
    trait = f"Heat. A creature that hits it with a melee attack{limit} takes 3 (1d6) fire damage."
    assert described(newt(attack("Bite"), above=trait).sheet)["Heat"].endswith(f"if {test}")


@pytest.mark.parametrize(
    "rider",
    [" in melee or 2 (1d4) piercing damage at range.", ", or 2 (1d4) piercing damage if thrown."],
)
def test_a_weapon_has_its_own_damage_when_it_is_thrown(rider):
    target = "reach 5 ft. or range 30/120 ft., one target"
    creature = newt(attack("Javelin", rider, "Melee or Ranged Weapon", target))
    damage = creature.sheet.action("Javelin").values["damage"]
    assert damage == "pick(1 + (this.distance > 0), 1d6, 1d4) piercing"
    assert creature.warnings == creature.sheet.reminders == ()
