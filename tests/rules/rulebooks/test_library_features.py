"""The d20 library's weapons, features and common actions, against figures from the SRD."""

import pytest

from rules.combat.decisions import EndFight, TakeRest
from tests.rules.combat.arena import CRITICAL, D20, HIT, MISS, Arena, labels, points

FOE = """HP 200, AC 15
Jab: attack, bonus 0, damage 11 piercing
Blast: DEX save, DC 12, damage 11 fire, half"""


class Bout(Arena):
    """A hero whose turn it is (STR +3 and DEX +2 unless told), and then a foe."""

    def __init__(self, has, level=5, stats="STR 16, DEX 14", foe=""):
        super().__init__()
        self.hero = self.player("Hero", f"HP 50, Level {level}, {stats}\nHas: {has}")
        self.foe = self.npc("Foe", f"{FOE}\n{foe}")
        self.next()

    def use(self, name, *faces, at=None, **options):
        return self.act(self.hero, name, at or self.foe, dice=faces, **options)

    def suffer(self, name, *faces):
        return self.act(self.foe, name, self.hero, dice=faces)

    def left(self, track):
        return self.hero.tracks[track].current

    @property
    def dealt(self):
        return 200 - points(self.foe)


@pytest.mark.parametrize(
    ("has", "action", "needs", "faces", "dealt"),
    [
        ("Unarmed Strike", "Unarmed Strike", 9, [], 4),
        ("Longsword", "Longsword", 9, [8], 11),
        ("Longsword", "Longsword (two hands)", 9, [10], 13),
        ("Longsword +1", "Longsword", 8, [8], 12),
        ("Greatsword", "Greatsword", 9, [6, 1], 10),
        ("Greatsword, Great Weapon Fighting", "Greatsword", 9, [6, 1], 12),
        ("Longsword, Great Weapon Fighting", "Longsword", 9, [1], 4),
        ("Longsword, Great Weapon Fighting", "Longsword (two hands)", 9, [2], 6),
        ("Greataxe", "Greataxe", 9, [12], 15),
        ("Rapier", "Rapier", 9, [8], 11),
        ("Javelin, Archery", "Javelin (thrown)", 9, [6], 9),
        ("Dart, Archery", "Dart", 7, [4], 7),
        ("Longbow", "Longbow", 10, [8], 10),
        ("Longbow, Archery", "Longbow", 8, [8], 10),
        ("Blowgun", "Blowgun", 10, [], 3),
        ("Off-hand Scimitar", "Off-hand Scimitar", 9, [6], 6),
        ("Off-hand Scimitar, Two-Weapon Fighting", "Off-hand Scimitar", 9, [6], 9),
    ],
)
def test_a_weapons_bonus_and_damage(has, action, needs, faces, dealt):
    bout = Bout(has)
    bout.use(action, needs - 1)
    bout.use(action, needs, *faces)
    assert bout.dealt == dealt


def test_a_finesse_weapon_uses_dex_where_that_is_better():
    bout = Bout("Dagger", stats="STR 8, DEX 18")
    bout.use("Dagger (thrown)", 8, 1)
    assert bout.dealt == 5


@pytest.mark.parametrize(("name", "dealt"), [("Mace", 4), ("Mace +1", 10)])
def test_a_plus_makes_a_weapon_magical(name, dealt):
    bout = Bout(name, foe="Resists: nonmagical bludgeoning")
    bout.use("Mace", HIT, 6)
    assert bout.dealt == dealt


def test_a_heavy_weapon_hinders_the_weak():
    bout = Bout("Maul", stats="STR 12")
    bout.use("Maul", HIT, MISS)
    assert bout.dealt == 0


def test_a_reach_weapon_is_not_ranged():
    bout = Bout("Glaive")
    bout.give(bout.foe, "Prone")
    bout.use("Glaive", MISS, HIT, 1)
    assert bout.dealt == 4


@pytest.mark.parametrize(
    ("has", "longest"),
    [
        ("Mace", "Mace"),
        ("Mace, Extra Attack", "Mace, Mace"),
        ("Mace, Extra Attack 2", "Mace, Mace, Mace"),
        ("Musket, Extra Attack", "Musket"),
    ],
)
def test_extra_attack_makes_a_routine_of_any_weapon_that_needs_no_loading(has, longest):
    assert Bout(has).offered()[0] == longest


def test_words_in_brackets_add_a_mastery():
    bout = Bout("Mace (gives Sapped until the start of my next turn)")
    bout.use("Mace", HIT, 1)
    bout.suffer("Jab", HIT, MISS)
    assert (points(bout.hero), labels(bout.foe)) == (50, [])


def test_improved_critical():
    bout = Bout("Mace, Improved Critical")
    bout.use("Mace", 18, 1)
    bout.use("Mace", 19, 1, 1)
    assert bout.dealt == 9


def test_alert_adds_proficiency_to_initiative():
    hero = Bout("Alert").hero
    assert hero.profile.stat("initiative", hero.tracks) == 5


def test_defense_adds_1_to_ac():
    bout = Bout("Defense")
    bout.suffer("Jab", 10)
    bout.suffer("Jab", 11)
    assert points(bout.hero) == 39


@pytest.mark.parametrize(
    ("has", "track", "by_level"),
    [
        ("Second Wind", "Second_Wind_uses", {1: 2, 4: 3, 10: 4}),
        ("Action Surge", "Action_Surge_uses", {2: 1, 17: 2}),
        ("Rage", "Rage_uses", {1: 2, 3: 3, 6: 4, 12: 5, 17: 6}),
        ("Lay on Hands", "Lay_on_Hands_uses", {1: 5, 5: 25}),
        ("Turn Undead, Divine Spark", "Channel_Divinity", {2: 2, 6: 3, 18: 4}),
        ("Sacred Weapon", "Channel_Divinity", {3: 2, 11: 3}),
    ],
)
def test_uses_grow_with_level(has, track, by_level):
    assert {level: Bout(has, level).left(track) for level in by_level} == by_level


def test_second_wind_heals_its_user_for_a_bonus_action():
    bout = Bout("Second Wind, Mace")
    bout.harm(bout.hero, 30)
    bout.use("Second Wind", 7)
    assert (points(bout.hero), bout.left("Second_Wind_uses")) == (32, 2)
    assert "Mace" in bout.offered()


def test_a_short_rest_gives_one_second_wind_back_and_a_long_one_all():
    bout, rests = Bout("Second Wind"), {rest.name: rest for rest in D20.rests}
    for _ in range(3):
        bout.use("Second Wind", 1)
    bout.do(EndFight())
    bout.do(TakeRest(bout.hero, rests["short"]))
    assert bout.left("Second_Wind_uses") == 1
    bout.do(TakeRest(bout.hero, rests["long"]))
    assert bout.left("Second_Wind_uses") == 3


def test_action_surge_gives_one_more_action_for_one_turn():
    bout = Bout("Action Surge, Mace")
    bout.use("Mace", MISS)
    assert "Mace" not in bout.offered()
    bout.use("Action Surge")
    assert "Mace" in bout.offered()
    bout.skip(2)
    bout.use("Mace", MISS)
    assert bout.offered() == []


def test_tactical_mind_spends_second_wind_on_a_failed_check():
    bout = Bout("Second Wind, Tactical Mind\nAlways: Tactical Mind")
    bout.give(bout.hero, "Grappled 15")
    bout.use("Escape", 8, 4)
    assert (labels(bout.hero), bout.left("Second_Wind_uses")) == ([], 2)


@pytest.mark.parametrize(
    ("level", "action", "dealt"),
    [
        (1, "Handaxe", 6),
        (9, "Handaxe", 7),
        (16, "Handaxe", 8),
        (1, "Handaxe (thrown)", 6),
        (1, "Shortbow", 3),
    ],
)
def test_rage_adds_to_attacks_that_use_str(level, action, dealt):
    bout = Bout("Rage, Handaxe, Shortbow", level)
    bout.use("Rage")
    bout.use(action, HIT, 1)
    assert bout.dealt == dealt


def test_rage_halves_a_weapons_harm_until_its_owner_is_incapacitated():
    bout = Bout("Rage")
    bout.use("Rage")
    bout.suffer("Jab", HIT)
    bout.suffer("Blast", MISS)
    assert points(bout.hero) == 34
    bout.give(bout.hero, "Stunned")
    assert labels(bout.hero) == ["Stunned"]


def test_reckless_attack_cuts_both_ways_and_sets_off_frenzy_once():
    bout = Bout("Rage, Reckless Attack, Frenzy, Mace")
    bout.use("Rage")
    bout.use("Reckless Attack")
    bout.use("Mace", MISS, HIT, 1, 5, 5)
    bout.use("Mace", MISS, HIT, 1)
    bout.suffer("Jab", MISS, HIT)
    assert (bout.dealt, points(bout.hero)) == (22, 45)


def test_danger_sense_helps_dex_saves():
    bout = Bout("Danger Sense")
    bout.suffer("Blast", MISS, HIT)
    assert points(bout.hero) == 45


@pytest.mark.parametrize(("level", "dice"), [(1, 1), (2, 1), (3, 2), (5, 3), (19, 10)])
def test_sneak_attack_grows_and_comes_once_a_turn(level, dice):
    bout = Bout("Sneak Attack, Rapier", level)
    bout.use("Rapier", HIT, HIT, 1, *[6] * dice, edge=1)
    bout.use("Rapier", HIT, HIT, 1, edge=1)
    assert bout.dealt == 8 + 6 * dice


def test_a_critical_doubles_sneak_attacks_dice():
    bout = Bout("Sneak Attack, Shortbow")
    bout.player("Ally")
    bout.use("Shortbow", CRITICAL, 1, 1, *[6] * 6)
    assert bout.dealt == 40


@pytest.mark.parametrize(
    ("action", "edge", "has_ally"),
    [("Rapier", 0, False), ("Rapier", -1, True), ("Spear", 1, True), ("Spear (thrown)", 1, True)],
)
def test_sneak_attack_needs_an_opening_and_the_right_weapon(action, edge, has_ally):
    bout = Bout("Sneak Attack, Rapier, Spear")
    if has_ally:
        bout.player("Ally")
    bout.use(action, *[HIT] * (1 + abs(edge)), 1, edge=edge)
    assert bout.dealt == 4


def test_steady_aim_helps_one_attack():
    bout = Bout("Steady Aim, Shortbow")
    bout.use("Steady Aim")
    bout.use("Shortbow", MISS, HIT, 1)
    assert (bout.dealt, labels(bout.hero)) == (3, [])


def test_cunning_action_leaves_the_action():
    bout = Bout("Cunning Action, Dagger")
    bout.use("Cunning Disengage")
    assert "Dagger" in bout.offered()
    assert "Cunning Dash" not in bout.offered()


def test_cunning_strike_trades_a_die_for_a_save():
    answers = "Never: Sneak Attack, Cunning Strike (poison)"
    bout = Bout(f"Sneak Attack, Cunning Strike, Rapier\n{answers}")
    bout.use("Rapier", HIT, HIT, 1, 6, 6, 12, edge=1)
    assert (bout.dealt, labels(bout.foe), bout.left("Sneak_Attack_uses")) == (16, ["Prone"], 0)


def test_uncanny_dodge_halves_one_hit_rounding_down():
    bout = Bout("Uncanny Dodge")
    bout.suffer("Jab", HIT)
    bout.answer("Uncanny Dodge")
    bout.suffer("Jab", HIT)
    assert points(bout.hero) == 50 - 5 - 11


@pytest.mark.parametrize(("die", "left"), [(HIT, 50), (MISS, 45)])
def test_evasion(die, left):
    bout = Bout("Evasion")
    bout.suffer("Blast", die)
    assert points(bout.hero) == left


@pytest.mark.parametrize(
    ("label", "foe", "die", "dice"),
    [
        ("Divine Smite", "", HIT, 2),
        ("Divine Smite (slot 2)", "", HIT, 3),
        ("Divine Smite", "undead 1", HIT, 3),
        ("Divine Smite", "", CRITICAL, 4),
        ("Paladin's Smite", "fiend 1", HIT, 3),
    ],
)
def test_a_smite(label, foe, die, dice):
    has = "Divine Smite, Paladin's Smite, Unarmed Strike"
    bout = Bout(has, stats="STR 16, Slots1 1/1, Slots2 1/1", foe=foe)
    bout.use("Unarmed Strike", die)
    bout.answer(label, *[8] * dice)
    assert bout.dealt == 4 + 8 * dice
    assert bout.left("Slots1") + bout.left("Slots2") == 1 + (label == "Paladin's Smite")


def test_lay_on_hands_costs_what_it_heals():
    bout = Bout("Lay on Hands")
    bout.harm(bout.hero, 7)
    bout.give(bout.hero, "Poisoned")
    bout.use("Lay on Hands", at=bout.hero)
    bout.use("Lay on Hands (Poisoned)", at=bout.hero)
    assert (points(bout.hero), labels(bout.hero), bout.left("Lay_on_Hands_uses")) == (50, [], 13)
    bout.harm(bout.hero, 40)
    bout.use("Lay on Hands", at=bout.hero)
    assert (points(bout.hero), bout.left("Lay_on_Hands_uses")) == (23, 0)


def test_sacred_weapon_adds_cha_to_hit():
    bout = Bout("Sacred Weapon, Mace", stats="STR 16, CHA 14")
    bout.use("Sacred Weapon")
    bout.use("Mace", 6)
    bout.use("Mace", 7, 1)
    assert bout.dealt == 4


@pytest.mark.parametrize(("level", "sides"), [(1, 6), (5, 8), (10, 10), (15, 12), (20, 12)])
def test_bardic_inspiration_is_spent_on_a_roll_that_failed(level, sides):
    bout = Bout("Bardic Inspiration", level)
    ally = bout.player("Ally", FOE)
    bout.use("Bardic Inspiration", at=ally)
    bout.act(ally, "Jab", bout.foe, dice=[15 - sides])
    bout.answer("Inspiration die", sides)
    assert (bout.dealt, labels(ally)) == (11, [])


def test_turn_undead_lasts_until_harm_but_for_its_own():
    bout = Bout("Sear Undead", stats="WIS 16")
    bout.use("Sear Undead", 13, 2, 2, 2)
    assert (bout.dealt, bout.foe.can_act) == (6, False)
    bout.harm(bout.foe, 1)
    assert bout.foe.can_act


def test_turn_undead_ends_if_the_cleric_is_incapacitated():
    bout = Bout("Turn Undead")
    bout.use("Turn Undead", MISS)
    assert labels(bout.foe) == ["Turned"]
    bout.give(bout.hero, "Stunned")
    assert labels(bout.foe) == []


def test_divine_spark_harms_or_heals():
    bout = Bout("Divine Spark", 7, "WIS 16")
    bout.use("Divine Spark (radiant)", MISS, 8, 8)
    bout.use("Divine Spark", 1, 1)
    assert (bout.dealt, bout.left("Channel_Divinity")) == (14, 1)


@pytest.mark.parametrize(("harm", "after"), [(49, 16), (30, 25)])
def test_preserve_life_stops_at_half(harm, after):
    bout = Bout("Preserve Life", 3)
    bout.harm(bout.hero, harm)
    bout.use("Preserve Life", at=bout.hero)
    assert points(bout.hero) == after


def test_a_potion_of_healing():
    bout = Bout("Potion of Healing")
    bout.harm(bout.hero, 20)
    bout.use("Potion of Healing", 4, 3, at=bout.hero)
    assert (points(bout.hero), bout.left("Potion_of_Healing_uses")) == (39, 0)


def test_alchemists_fire_burns_until_it_is_put_out():
    bout = Bout("Alchemist's Fire")
    bout.use("Alchemist's Fire", 12, 4)
    bout.next(3)
    bout.act(bout.foe, "Put Out Flames")
    assert (bout.dealt, labels(bout.foe)) == (7, ["Prone"])


def test_dodge_hinders_attacks_and_helps_dex_saves_until_the_next_turn():
    bout = Bout("Mace")
    bout.use("Dodge")
    bout.next()
    bout.suffer("Jab", HIT, MISS)
    bout.suffer("Blast", MISS, HIT)
    bout.next()
    assert (points(bout.hero), labels(bout.hero)) == (45, [])


def test_help_gives_an_ally_advantage_once():
    bout = Bout("Mace")
    ally = bout.player("Ally", FOE)
    bout.use("Help")
    bout.act(ally, "Jab", bout.foe, dice=[MISS, HIT])
    assert (bout.dealt, labels(bout.foe)) == (11, [])


def test_a_grapple_is_saved_against_and_escaped_at_one_dc():
    bout = Bout("Mace", foe="DEX 14")
    bout.use("Grapple", 12)
    assert labels(bout.foe) == []
    bout.use("Grapple", 11)
    bout.act(bout.foe, "Escape", dice=[11])
    assert labels(bout.foe) == ["Grappled 14"]
    bout.act(bout.foe, "Escape", dice=[12])
    assert labels(bout.foe) == []


def test_a_shove_knocks_prone():
    bout = Bout("Mace")
    bout.use("Shove", 13)
    assert labels(bout.foe) == ["Prone"]


@pytest.mark.parametrize(("die", "state"), [(9, "Dying"), (10, "Stable")])
def test_stabilizing_is_a_dc_10_check(die, state):
    bout = Bout("Mace")
    ally = bout.player("Ally")
    bout.harm(ally, 30)
    bout.use("Stabilize", die, at=ally)
    assert labels(ally) == sorted(["Prone", state])
