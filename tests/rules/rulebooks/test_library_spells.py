"""Spells of the d20 library in play, against figures worked out from the SRD."""

import pytest

from rules.autopilot.prospects import prospect_of
from rules.combat import legal
from rules.combat.decisions import Act
from rules.combat.engine import decide
from rules.combat.events import Resolved
from rules.combat.odds import chance_to_land
from rules.refusal import Refusal
from tests.rules.combat.arena import CRITICAL, HIT, MISS, Arena, labels, of_type, points

PASS, FAIL = 20, 1
DUMMY = "HP 500, AC 10\nJab: attack, bonus 0, damage 10 piercing"


class Duel(Arena):
    """A caster whose turn it is (+7 to hit, DC 15 and +4 at level 5), and then a foe."""

    def __init__(self, has, slot=1, level=5, foe=""):
        super().__init__()
        stats = f"HP 100, AC 12, INT 18, Level {level}, Slots{slot or 1} 3/3"
        club = "Club: attack, bonus 0, damage 1d4 bludgeoning"
        self.caster = self.player("Caster", f"{stats}\nHas: {has}\n{club}")
        self.foe = self.npc("Foe", f"{DUMMY}\n{foe}")
        self.next()

    def cast(self, name, *faces, at=None):
        return self.act(self.caster, name, at or self.foe, dice=faces)

    def jab(self, *faces):
        return self.act(self.foe, "Jab", self.caster, dice=faces)

    @property
    def dealt(self):
        return 500 - points(self.foe)


class Tally:
    """Shows one face on a d20 and 1 on any other die, and writes those others down."""

    def __init__(self, d20):
        self.d20, self.others = d20, []

    def roll(self, sides):
        self.others += [sides] * (sides != 20)
        return self.d20 if sides == 20 else 1


def thrown(duel, name, d20, target):
    dice = Tally(d20)
    decide(duel.fight, Act(duel.caster, duel.moves(duel.caster, name), [target]), dice)
    return " + ".join(f"{dice.others.count(die)}d{die}" for die in dict.fromkeys(dice.others))


@pytest.mark.parametrize(("level", "dice"), [(1, 1), (4, 1), (5, 2), (10, 2), (11, 3), (17, 4)])
@pytest.mark.parametrize(
    ("name", "d20", "sides"),
    [
        ("Fire Bolt", HIT, 10),
        ("Eldritch Blast", HIT, 10),
        ("Poison Spray", HIT, 12),
        ("Sacred Flame", FAIL, 8),
        ("Vicious Mockery", FAIL, 6),
    ],
)
def test_a_cantrip_grows_with_level(name, d20, sides, level, dice):
    duel = Duel(name, level=level)
    assert thrown(duel, name, d20, duel.foe) == f"{dice}d{sides}"
    assert (duel.dealt, duel.caster.tracks["Slots1"].current) == (dice, 3)


@pytest.mark.parametrize(
    ("name", "slot", "d20", "dice", "dealt"),
    [
        ("Acid Arrow", 2, HIT, "4d4", 4),
        ("Blight", 5, FAIL, "9d8", 9),
        ("Burning Hands", 1, FAIL, "3d6", 3),
        ("Chain Lightning", 8, FAIL, "10d8", 10),
        ("Circle of Death", 7, FAIL, "10d8", 10),
        ("Cone of Cold", 5, PASS, "8d8", 4),
        ("Disintegrate", 6, FAIL, "10d6", 50),
        ("Disintegrate", 8, FAIL, "16d6", 56),
        ("Disintegrate", 6, PASS, "", 0),
        ("Finger of Death", 7, PASS, "7d8", 18),
        ("Fireball", 3, FAIL, "8d6", 8),
        ("Fireball", 9, PASS, "14d6", 7),
        ("Flame Strike", 6, FAIL, "12d6", 12),
        ("Guiding Bolt", 2, CRITICAL, "10d6", 10),
        ("Ice Storm", 5, FAIL, "3d10 + 4d6", 7),
        ("Inflict Wounds", 1, FAIL, "2d10", 2),
        ("Magic Missile", 1, MISS, "3d4", 6),
        ("Magic Missile", 4, MISS, "6d4", 12),
        ("Meteor Swarm", 9, FAIL, "40d6", 40),
        ("Sacred Flame", 0, PASS, "", 0),
        ("Scorching Ray", 3, HIT, "8d6", 8),
        ("Spiritual Weapon", 4, HIT, "3d8", 7),
        ("Thunderwave", 1, FAIL, "2d8", 2),
        ("Vitriolic Sphere", 5, FAIL, "12d4", 12),
    ],
)
def test_a_spells_damage(name, slot, d20, dice, dealt):
    duel = Duel(name, slot)
    assert (thrown(duel, name, d20, duel.foe), duel.dealt) == (dice, dealt)


@pytest.mark.parametrize(
    ("has", "slot", "dice", "healed"),
    [
        ("Cure Wounds", 1, "2d8", 6),
        ("Cure Wounds", 3, "6d8", 10),
        ("Cure Wounds, Disciple of Life", 3, "6d8", 15),
        ("Healing Word", 2, "4d4", 8),
        ("Mass Healing Word", 4, "3d4", 7),
        ("Mass Cure Wounds", 5, "5d8", 9),
        ("Heal", 6, "", 70),
        ("Heal", 7, "", 80),
        ("Power Word Heal", 9, "", 90),
    ],
)
def test_a_spells_healing(has, slot, dice, healed):
    duel = Duel(has, slot)
    duel.harm(duel.caster, 90)
    assert thrown(duel, has.split(",")[0], 1, duel.caster) == dice
    assert points(duel.caster) == 10 + healed


@pytest.mark.parametrize(
    ("name", "slot", "targets"),
    [
        ("Acid Splash", 0, 1),
        ("Bless", 1, 3),
        ("Bless", 3, 5),
        ("Burning Hands", 1, 2),
        ("Chain Lightning", 7, 5),
        ("Cone of Cold", 5, 6),
        ("Confusion", 5, 3),
        ("Fireball", 5, 4),
        ("Hold Person", 2, 1),
        ("Hold Person", 4, 3),
        ("Lightning Bolt", 3, 4),
        ("Thunderwave", 1, 3),
    ],
)
def test_how_many_a_spell_catches(name, slot, targets):
    duel = Duel(name, slot)
    [move] = duel.moves(duel.caster, name)
    assert (move.is_area, move.action.most_targets) == (True, targets)


@pytest.mark.parametrize(
    ("foe", "die", "dealt"), [("", 14, 8), ("", 15, 4), ("Has: Evasion", 15, 0)]
)
def test_the_dc_is_8_and_proficiency_and_the_modifier(foe, die, dealt):
    duel = Duel("Fireball", 3, foe=foe)
    thrown(duel, "Fireball", die, duel.foe)
    assert duel.dealt == dealt


def test_a_stat_blocks_numbers_take_the_place_of_the_usual_ones():
    arena = Arena()
    hag = arena.npc("Hag", "spell_attack 1, cantrip_dice 3\nHas: Fire Bolt")
    foe = arena.player("Foe")
    arena.act(hag, "Fire Bolt", foe, dice=[8])
    arena.act(hag, "Fire Bolt", foe, dice=[9, 1, 1, 1])
    assert points(foe) == 27


def test_a_spell_needs_a_slot():
    duel = Duel("Thunderwave")
    for _ in range(3):
        duel.cast("Thunderwave", FAIL, 1, 1)
    with pytest.raises(Refusal, match="Slots1"):
        duel.cast("Thunderwave")


def test_shield_turns_a_hit_and_lasts_until_its_owners_turn():
    duel = Duel("Shield")
    duel.next()
    duel.jab(16)
    duel.answer("Shield")
    duel.jab(16)
    assert (points(duel.caster), duel.caster.tracks["Slots1"].current) == (100, 2)
    duel.next()
    assert labels(duel.caster) == []


@pytest.mark.parametrize("die", [17, CRITICAL])
def test_shield_is_not_offered_where_it_cannot_help(die):
    duel = Duel("Shield")
    duel.jab(die)
    assert (points(duel.caster), duel.fight.tracker.question) == (90, None)


def test_shield_stops_every_dart_of_magic_missile():
    duel = Duel("Magic Missile", foe="Slots1 2/2\nHas: Shield")
    thrown(duel, "Magic Missile", 1, duel.foe)
    assert (duel.dealt, duel.foe.tracks["Slots1"].current) == (0, 1)


def test_magic_missile_is_no_attack_roll():
    duel = Duel("Magic Missile, Hex", foe="Has: Uncanny Dodge")
    duel.cast("Hex")
    duel.give(duel.foe, "Mirror Image 3")
    duel.cast("Magic Missile", 4, 4, 4)
    assert duel.dealt == 15


def test_bless_adds_a_d4_and_ends_with_concentration():
    duel = Duel("Bless")
    ally = duel.player("Ally", DUMMY)
    duel.act(duel.caster, "Bless", duel.caster, ally)
    duel.act(ally, "Jab", duel.foe, dice=[7, 3])
    assert (duel.dealt, duel.lengths(ally)) == (10, {"Blessed": 10})
    duel.jab(HIT, 8, 1)
    assert labels(ally) == labels(duel.caster) == []


def test_bane_takes_a_d4_away():
    duel = Duel("Bane")
    duel.cast("Bane", FAIL)
    duel.jab(13, 2)
    assert points(duel.caster) == 100


def test_one_concentration_ends_another():
    duel = Duel("Shield of Faith, Hex")
    duel.cast("Shield of Faith", at=duel.caster)
    duel.jab(13)
    duel.cast("Hex")
    assert (points(duel.caster), labels(duel.caster)) == (100, ["Concentrating", "Hex"])


def test_hold_person_is_saved_against_each_turn():
    duel = Duel("Hold Person", 2)
    duel.cast("Hold Person", 14)
    duel.next(14)
    assert labels(duel.foe) == ["Paralyzed"]
    duel.next(15)
    assert labels(duel.foe) == labels(duel.caster) == []


def test_guiding_bolt_helps_one_attack():
    duel = Duel("Guiding Bolt")
    duel.cast("Guiding Bolt", HIT, 1, 1, 1, 1)
    duel.cast("Club", MISS, HIT, 2)
    duel.cast("Club", MISS)
    assert duel.dealt == 6


def test_vicious_mockery_hinders_one_attack():
    duel = Duel("Vicious Mockery", level=1)
    duel.cast("Vicious Mockery", FAIL, 1)
    duel.jab(HIT, MISS)
    duel.jab(HIT)
    assert points(duel.caster) == 90


def test_spiritual_weapon_strikes_again_with_its_slot_and_for_no_other():
    duel = Duel("Spiritual Weapon", 3)
    duel.cast("Spiritual Weapon", MISS)
    assert "Spiritual Weapon again" not in duel.offered()
    duel.skip(2)
    duel.cast("Spiritual Weapon again", HIT, 5, 6)
    assert (duel.dealt, duel.caster.tracks["Slots3"].current) == (15, 2)
    assert "Club" in duel.offered()
    duel.jab(HIT, FAIL)
    assert duel.caster.profile.carried == ()


def test_a_bonus_action_for_later_turns_is_not_offered_on_the_first():
    duel = Duel("Heat Metal", 2)
    duel.cast("Heat Metal", 1, 1)
    assert "Heat Metal again" not in duel.offered()
    duel.skip(2)
    assert "Heat Metal again" in duel.offered()


def test_spirit_guardians_strike_a_foe_only_once_in_its_turn():
    duel = Duel("Spirit Guardians", 4)
    duel.cast("Spirit Guardians", at=duel.caster)
    duel.next()
    duel.cast("Spirit Guardians again", PASS, 2, 2, 2, 2)
    duel.jab(MISS)
    duel.skip(2)
    assert duel.dealt == 4
    duel.next(FAIL, 2, 2, 2, 2)
    assert duel.dealt == 12


def test_spirit_guardians_strike_foes_as_their_turns_end():
    duel = Duel("Spirit Guardians", 4)
    ally = duel.player("Ally")
    duel.cast("Spirit Guardians", at=duel.caster)
    duel.next()
    duel.jab(MISS)
    duel.next(FAIL, 2, 2, 2, 2)
    duel.next()
    assert (duel.dealt, points(ally)) == (8, 30)


@pytest.mark.parametrize(
    ("spell", "again", "dice"),
    [
        ("Spirit Guardians", "Spirit Guardians again", 4),
        ("Conjure Woodland Beings", "Woodland Beings again", 5),
    ],
)
def test_without_zones_an_aura_leaves_an_archer_to_the_table(spell, again, dice):
    duel = Duel(spell, 4, foe="Bow: attack, damage 1, range 80 ft")
    duel.cast(spell, at=duel.caster)
    duel.next()
    duel.act(duel.foe, "Bow", duel.caster, dice=(MISS,))
    duel.next()
    assert duel.dealt == 0
    duel.cast(again, FAIL, *[2] * dice)
    assert duel.dealt == 2 * dice


@pytest.mark.parametrize("spell", ["Hold Person", "Charm Person", "Dominate Person"])
def test_a_spell_for_a_humanoid_does_nothing_to_a_troll(spell):
    duel = Duel(spell, 5, foe="humanoid 0")
    act = Act(duel.caster, duel.moves(duel.caster, spell), [duel.foe])
    assert chance_to_land(duel.fight, act, duel.foe) == 0
    assert prospect_of(act.moves[0], duel.caster.profile, duel.foe.profile).lands == 0
    [result] = of_type(duel.cast(spell), Resolved)
    assert (result.detail, labels(duel.foe)) == ("it cannot affect them", [])


@pytest.mark.parametrize(("left", "uses"), [(500, 3), (4, 2)])
def test_legendary_resistance_is_kept_unless_a_cantrip_would_bring_it_down(left, uses):
    duel = Duel("Sacred Flame", foe="Has: Legendary Resistance")
    duel.harm(duel.foe, 500 - left)
    duel.cast("Sacred Flame", FAIL, 2, 2)
    assert duel.foe.tracks["Legendary_Resistance_uses"].current == uses
    assert duel.foe.is_standing


@pytest.mark.parametrize(
    ("spell", "faces", "detail"),
    [
        ("Burning Hands", (PASS,), "Evasion"),
        ("Burning Hands", (FAIL, 2, 2, 2), "halved by Evasion"),
        ("Grease", (FAIL,), ""),
    ],
)
def test_evasion_is_named_where_it_spares_damage(spell, faces, detail):
    duel = Duel(spell, foe="Has: Evasion")
    assert of_type(duel.cast(spell, *faces), Resolved)[0].detail == detail


def test_acid_arrow_burns_once_more():
    duel = Duel("Acid Arrow", 3)
    duel.cast("Acid Arrow", HIT, *[1] * 5)
    duel.next()
    duel.next(2, 2, 2)
    duel.skip(2)
    assert (duel.dealt, labels(duel.foe)) == (11, [])


def test_hex_adds_only_to_its_casters_hits_on_its_target():
    duel = Duel("Hex")
    other = duel.npc("Other", DUMMY)
    duel.cast("Hex")
    duel.cast("Club", CRITICAL, 1, 1, 5, 5)
    duel.cast("Club", HIT, 1, at=other)
    duel.act(other, "Jab", duel.foe, dice=[HIT])
    assert (duel.dealt, points(other)) == (22, 499)
    duel.cast("Move Hex", at=other)
    assert (labels(duel.foe), labels(other)) == ([], ["Hexed"])
    assert duel.caster.tracks["Slots1"].current == 2


@pytest.mark.parametrize(("die", "after"), [(14, ["Asleep", "Prone", "Sleep 15"]), (15, [])])
def test_sleep_takes_two_failed_saves(die, after):
    duel = Duel("Sleep")
    duel.cast("Sleep", FAIL)
    assert not duel.foe.can_act
    duel.next(die)
    assert labels(duel.foe) == after
    duel.harm(duel.foe, 1)
    assert (duel.foe.can_act, labels(duel.foe)) == (True, after[1:2])


def test_web_holds_from_the_start_of_a_turn_until_broken():
    duel = Duel("Web", 2)
    duel.cast("Web")
    duel.next(14)
    duel.act(duel.foe, "Break Free", dice=[14])
    assert "Stuck in webs 15" in labels(duel.foe)
    duel.act(duel.foe, "Break Free", dice=[15])
    assert labels(duel.foe) == []


def test_hideous_laughter_leaves_its_target_prone():
    duel = Duel("Hideous Laughter")
    duel.cast("Hideous Laughter", FAIL)
    assert labels(duel.foe) == ["Incapacitated", "Prone"]


def test_command_costs_one_turn():
    duel = Duel("Command")
    duel.cast("Command (grovel)", FAIL)
    duel.next()
    assert duel.offered() == []
    duel.next()
    assert labels(duel.foe) == ["Prone"]


@pytest.mark.parametrize(("die", "acts"), [(1, False), (6, False), (7, True), (10, True)])
def test_confusion_rolls_for_each_turn(die, acts):
    duel = Duel("Confusion", 4)
    duel.cast("Confusion", FAIL)
    duel.next(die)
    assert ("Jab" in duel.offered()) == acts
    duel.next(FAIL)
    assert labels(duel.foe) == ["Confusion"]


def test_a_charm_spares_its_caster_until_their_side_does_harm():
    duel = Duel("Suggestion", 2)
    duel.cast("Suggestion", FAIL)
    with pytest.raises(Refusal, match="cannot harm"):
        duel.jab()
    duel.cast("Club", HIT, 1)
    assert labels(duel.foe) == []


def test_the_banished_are_out_of_reach_until_concentration_ends():
    duel = Duel("Banishment", 4)
    duel.cast("Banishment", FAIL)
    assert legal.foes_of(duel.fight, duel.caster) == []
    duel.harm(duel.caster, 1, FAIL)
    assert legal.foes_of(duel.fight, duel.caster) == [duel.foe]


def test_mirror_image_loses_a_duplicate_for_each_hit_that_it_takes():
    duel = Duel("Mirror Image", 2)
    duel.cast("Mirror Image")
    duel.jab(HIT, 1, 2, 3)
    assert (points(duel.caster), labels(duel.caster)) == (100, ["Mirror Image 2"])
    duel.jab(HIT, 2, 2)
    assert (points(duel.caster), labels(duel.caster)) == (90, ["Mirror Image 2"])


def test_fire_shield_burns_whoever_hits_and_a_critical_does_not_double_it():
    duel = Duel("Fire Shield", 4)
    duel.cast("Fire Shield")
    duel.jab(CRITICAL, 3, 4)
    duel.harm(duel.caster, "10 cold")
    assert (duel.dealt, points(duel.caster)) == (7, 85)


def test_death_ward_works_once():
    duel = Duel("Death Ward", 4)
    duel.cast("Death Ward", at=duel.caster)
    duel.harm(duel.caster, 150)
    assert (points(duel.caster), labels(duel.caster)) == (1, [])


def test_revivify_raises_only_the_dead():
    duel = Duel("Revivify", 3)
    ally = duel.player("Ally")
    duel.harm(ally, 10)
    with pytest.raises(Refusal, match="Ally is not dead"):
        duel.cast("Revivify", at=ally)
    assert (points(ally), duel.caster.tracks["Slots3"].current) == (20, 3)
    duel.harm(ally, 60)
    assert ally.is_dead
    duel.cast("Revivify", at=ally)
    assert (points(ally), ally.is_standing) == (1, True)


def test_hellish_rebuke_answers_a_foes_harm():
    duel = Duel("Fire Bolt", level=1, foe="Slots2 1/1, spell_DC 13\nHas: Hellish Rebuke")
    duel.cast("Fire Bolt", HIT, 1, 12, 2, 2, 2)
    assert points(duel.caster) == 94


def test_heroism_gives_temporary_points_each_turn():
    duel = Duel("Heroism")
    duel.cast("Heroism", at=duel.caster)
    duel.skip(2)
    assert duel.caster.temporary == 4


def test_invisibility_ends_with_an_attack():
    duel = Duel("Invisibility", 2)
    duel.cast("Invisibility", at=duel.caster)
    duel.cast("Club", MISS, HIT, 3)
    assert duel.dealt == 3
    assert "Invisibility" not in labels(duel.caster)


def test_searing_smite_joins_the_hit_and_burns_until_saved():
    duel = Duel("Searing Smite\nAlways: Searing Smite", 2)
    events = duel.cast("Club", CRITICAL, 1, 1, *[2] * 4)
    assert (duel.dealt, len(of_type(events, Resolved))) == (10, 1)
    duel.next(3, 3)
    duel.next(15)
    assert (duel.dealt, labels(duel.foe)) == (16, [])


@pytest.mark.parametrize(("name", "d4", "dealt"), [("Enlarged", 3, 13), ("Reduced", 3, 7)])
def test_size_changes_a_weapons_damage(name, d4, dealt):
    duel = Duel("Enlarge/Reduce", 2)
    duel.give(duel.foe, name)
    duel.jab(HIT, d4)
    assert points(duel.caster) == 100 - dealt


@pytest.mark.parametrize(("name", "slot"), [("Hypnotic Pattern", 3), ("Suggestion", 2)])
def test_immunity_to_charms_stops_all_of_a_charming_spell(name, slot):
    duel = Duel(name, slot, foe="Immune: Charmed")
    duel.cast(name, FAIL)
    assert labels(duel.foe) == []


def test_a_charm_is_saved_against_with_advantage_in_a_fight():
    duel = Duel("Charm Person")
    duel.cast("Charm Person", FAIL, PASS)
    assert labels(duel.foe) == []


@pytest.mark.parametrize(
    ("name", "slot", "sheet", "armor"),
    [
        ("Mage Armor", 1, "AC 12, DEX 14", 15),
        ("Mage Armor", 1, "AC 15, DEX 14", 15),
        ("Barkskin", 2, "AC 12", 17),
        ("Barkskin", 2, "AC 18", 18),
        ("Haste", 3, "AC 12", 14),
    ],
)
def test_a_spells_armor_class(name, slot, sheet, armor):
    duel = Duel(name, slot)
    ally = duel.player("Ally", sheet)
    duel.cast(name, at=ally)
    assert ally.profile.stat("AC", ally.tracks) == armor


def test_aid_raises_hit_points_past_the_usual_maximum():
    duel = Duel("Aid", 3)
    duel.cast("Aid", at=duel.caster)
    assert points(duel.caster) == 110


@pytest.mark.parametrize(("left", "after"), [(150, ["Stunned"]), (151, [])])
def test_power_word_stun_needs_no_roll(left, after):
    duel = Duel("Power Word Stun", 8)
    duel.harm(duel.foe, 500 - left)
    duel.cast("Power Word Stun")
    assert labels(duel.foe) == after


@pytest.mark.parametrize(("left", "dice"), [(100, ""), (101, "12d12")])
def test_power_word_kill(left, dice):
    duel = Duel("Power Word Kill", 9)
    duel.harm(duel.foe, 500 - left)
    assert thrown(duel, "Power Word Kill", 1, duel.foe) == dice
    assert duel.foe.is_dead == (not dice)


@pytest.mark.parametrize(("left", "after"), [(20, ["Dead"]), (30, ["Stunned"]), (31, [])])
def test_divine_word_goes_by_hit_points(left, after):
    duel = Duel("Divine Word", 7)
    duel.harm(duel.foe, 500 - left)
    duel.cast("Divine Word", FAIL)
    assert labels(duel.foe) == after


@pytest.mark.parametrize(("die", "left"), [(14, 100), (15, 90)])
def test_sanctuary_costs_an_attacker_who_fails_the_attack(die, left):
    duel = Duel("Sanctuary")
    duel.cast("Sanctuary", at=duel.caster)
    duel.jab(HIT, die)
    assert points(duel.caster) == left


@pytest.mark.parametrize(("ward", "slot", "die"), [("Sanctuary", 1, 14), ("Mirror Image", 2, 6)])
def test_no_reaction_is_offered_against_an_attack_that_a_ward_foils(ward, slot, die):
    duel = Duel(f"{ward}, Uncanny Dodge", slot)
    duel.cast(ward, at=duel.caster)
    events = duel.jab(HIT, *[die] * (2 * slot - 1))
    assert (duel.fight.tracker.question, points(duel.caster)) == (None, 100)
    assert {each.move.name for each in of_type(events, Resolved)} == {"Jab", ward}


def test_a_lasting_area_is_used_again_for_nothing():
    duel = Duel("Cloudkill", 6)
    duel.cast("Cloudkill", FAIL, *[1] * 6)
    duel.next()
    duel.cast("Cloudkill again", PASS, *[2] * 6)
    assert (duel.dealt, duel.caster.tracks["Slots6"].current) == (12, 2)


def test_a_web_outlasts_those_who_slip_out_of_it():
    duel = Duel("Web", 2)
    duel.cast("Web")
    duel.next(20)
    assert (labels(duel.foe), labels(duel.caster)) == ([], ["Concentrating", "Web"])


def test_healing_that_can_do_nothing_spends_nothing():
    duel = Duel("Preserve Life", 1)
    with pytest.raises(Refusal, match="can do nothing for Caster"):
        duel.cast("Preserve Life", at=duel.caster)
    uses = duel.caster.tracks["Channel_Divinity"]
    assert uses.current == uses.maximum


def test_an_entry_is_found_with_a_phones_apostrophe():
    assert Duel("Hunter’s Mark", 1).caster.profile.build.written.traits == ("Hunter's Mark",)


def test_a_second_aid_adds_only_what_it_has_over_the_first():
    duel = Duel("Aid", 2)
    duel.cast("Aid", at=duel.caster)
    duel.harm(duel.caster, 20)
    duel.cast("Aid", at=duel.caster)
    assert str(duel.caster.tracks_in_force["HP"]) == "85/105"


def test_chill_touch_stops_regeneration():
    duel = Duel("Chill Touch", foe="Has: Regeneration 10")
    duel.cast("Chill Touch", HIT, 5, 5)
    duel.next()
    assert duel.dealt == 10


def test_a_healers_kit_is_not_spent_on_someone_who_is_not_dying():
    duel = Duel("Healer's Kit")
    with pytest.raises(Refusal, match="can do nothing for Caster"):
        duel.cast("Healer's Kit", at=duel.caster)
    assert duel.caster.tracks["Healers_Kit_uses"].current == 10


def test_an_act_beyond_the_budget_leaves_action_surge_whole():
    duel = Duel("Action Surge")
    duel.cast("Club", MISS)
    duel.cast("Club", MISS)
    duel.cast("Action Surge", at=duel.caster)
    assert "Club" in duel.offered()
