"""Conditions, their lengths, and the game's clock."""

import pytest

from rules.combat.conditions import longest
from rules.combat.decisions import (
    ClearCondition,
    Delay,
    EndFight,
    GoBack,
    Join,
    Leave,
    PassTime,
)
from rules.combat.events import ConditionGiven, ConditionStopped, Resolved, SaveRepeated
from rules.combat.facts import Situation
from rules.encounters.game_time import Span
from rules.refusal import Refusal
from tests.rules.combat.arena import HIT, Arena, d20_with, labels, of_type, points

WITCH = """HP 30
Hex: WIS save, DC 12, gives Poisoned until saved
Daze: WIS save, DC 12, gives Stunned until saved
Blight: gives Poisoned for 3 rounds
Spook: gives Frightened for 1d4 rounds
Jab: attack"""
VALUED = """
[conditions.Shaken]
to_hit = "-this.value"
[[conditions.Shaken.triggers]]
name = "Steadying"
on = "turn ends"
outcomes = [{ name = "Steadier", grade = "hit", lowers = ["Shaken"] }]
"""


def witch_and(sheet="HP 30", witch=WITCH):
    arena = Arena()
    pair = arena.npc("Witch", witch), arena.player("Ada", sheet)
    arena.next()
    return arena, *pair


@pytest.mark.parametrize("defence", ["Immune: Poisoned", "Conditions: Petrified"])
def test_an_immune_target_does_not_get_the_condition_by_any_route(defence):
    arena, witch, ada = witch_and(f"HP 30\n{defence}")
    events = [*arena.give(ada, "poisoned"), *arena.act(witch, "Blight", ada)]
    assert [event.name for event in of_type(events, ConditionStopped)] == ["Poisoned"] * 2
    assert "Poisoned" not in labels(ada)


@pytest.mark.parametrize("lengths", [(10, 1), (1, 10)])
def test_giving_a_condition_again_never_shortens_it(lengths):
    arena, _, ada = witch_and()
    for rounds in lengths:
        arena.give(ada, "Poisoned", rounds)
    arena.skip(19)
    assert (arena.acting, labels(ada)) == (ada, ["Poisoned"])
    arena.next()
    assert labels(ada) == []


def test_a_condition_with_no_end_is_not_given_one_by_a_timed_one():
    arena, _, ada = witch_and()
    arena.give(ada, "Poisoned")
    arena.give(ada, "Poisoned", 1)
    arena.skip(4)
    assert arena.lengths(ada) == {"Poisoned": None}


def test_each_source_keeps_its_own_length():
    arena, witch, ada = witch_and()
    arena.act(witch, "Blight", ada)
    arena.act(witch, "Hex", ada, dice=[2])
    arena.next()
    [save] = of_type(arena.next(19), SaveRepeated)
    assert (save.passed, save.lingers, arena.lengths(ada)) == (True, True, {"Poisoned": 2})


def test_the_effect_of_two_sources_counts_once():
    arena, witch, ada = witch_and("HP 30\nWard: gives AC +3\nCharm: gives AC +3")
    arena.act(ada, "Ward")
    arena.act(ada, "Charm")
    rolls = [arena.act(witch, "Jab", ada, dice=[face]) for face in (12, 13)]
    assert [of_type(events, Resolved)[0].outcome for events in rolls] == ["Miss", "Hit"]


def test_the_same_action_again_renews_its_condition_with_one_save_a_turn():
    arena, witch, ada = witch_and()
    for _ in range(3):
        arena.act(witch, "Hex", ada, dice=[2])
    arena.next()
    assert len(of_type(arena.next(12), SaveRepeated)) == 1
    assert labels(ada) == []


def test_clearing_a_condition_ends_every_source():
    arena, witch, ada = witch_and()
    arena.act(witch, "Blight", ada)
    arena.give(ada, "Poisoned")
    arena.do(ClearCondition(ada, "pois"))
    assert ada.conditions == ()


def test_a_length_may_be_dice():
    arena, witch, ada = witch_and()
    arena.act(witch, "Spook", ada, dice=[3])
    assert arena.lengths(ada) == {"Frightened": 3}


@pytest.mark.parametrize(
    ("until", "turns"),
    [
        ("the end of this turn", 1),
        ("the start of their next turn", 1),
        ("the end of their next turn", 2),
        ("the start of my next turn", 3),
        ("the end of my next turn", 4),
    ],
)
def test_a_condition_ends_with_the_turn_that_its_action_names(until, turns):
    arena, witch, ada = witch_and(witch=f"HP 9\nGlare: gives Blinded until {until}")
    arena.player("Bo")
    arena.act(witch, "Glare", ada)
    arena.skip(turns - 1)
    assert labels(ada) == ["Blinded"]
    arena.next()
    assert labels(ada) == []


def test_a_condition_still_ends_if_the_one_whose_turn_it_counts_has_left():
    glare = "HP 9\nGlare: gives Blinded until the start of my next turn"
    arena, witch, ada = witch_and(witch=glare)
    arena.act(witch, "Glare", ada)
    arena.do(Leave([witch]))
    assert labels(ada) == ["Blinded"]
    arena.next()
    assert labels(ada) == []


def test_outside_a_fight_a_condition_runs_on_the_clock():
    arena = Arena()
    ada = arena.outsider("Ada")
    arena.give(ada, "Poisoned", 1)
    arena.give(ada, "Blessed", 10)
    arena.do(PassTime(1))
    assert arena.lengths(ada) == {"Blessed": 9}
    arena.do(PassTime(9))
    assert labels(ada) == []


def test_a_long_condition_outlasts_the_fight_and_a_grapple_does_not():
    arena, _, ada = witch_and()
    arena.give(ada, "Poisoned", 600)
    arena.give(ada, "Grappled")
    arena.skip(4)
    arena.do(EndFight())
    assert arena.lengths(ada) == {"Poisoned": 598}
    arena.do(PassTime(597))
    assert labels(ada) == ["Poisoned"]
    arena.do(PassTime(1))
    assert labels(ada) == []


def test_a_condition_carries_into_a_fight_with_what_is_left_of_it():
    arena = Arena()
    ada = arena.outsider("Ada")
    arena.give(ada, "Blessed", 10)
    arena.do(PassTime(8))
    arena.do(
        Join("Ada", sheet=ada.profile.build.written, owner_id=1, character_id=100, lasting=True)
    )
    left = []
    for _ in range(3):
        arena.next()
        left.append(arena.lengths(arena.acting))
    assert left == [{"Blessed": 2}, {"Blessed": 1}, {}]


def test_time_outside_a_fight_brings_a_save_each_round():
    arena, witch, ada = witch_and()
    arena.act(witch, "Hex", ada, dice=[2])
    arena.do(EndFight())
    arena.do(PassTime(600), 3, 11, 12)
    assert labels(ada) == []


def test_next_back_and_next_make_one_save_and_count_one_round():
    arena, witch, ada = witch_and()
    arena.act(witch, "Hex", ada, dice=[2])
    arena.give(ada, "Blessed", 3)
    arena.next()
    assert len(of_type(arena.next(2, 1), SaveRepeated)) == 1
    arena.do(GoBack())
    assert arena.next() == []
    assert (arena.lengths(ada), arena.fight.clock) == ({"Poisoned": None, "Blessed": 2}, 1)


def test_a_delayed_turn_makes_its_save_once_when_it_ends():
    arena, witch, ada = witch_and()
    arena.player("Bo")
    arena.act(witch, "Hex", ada, dice=[2])
    arena.next()
    assert [*arena.do(Delay()), *arena.next()] == []
    assert [event.who for event in of_type(arena.next(2), SaveRepeated)] == [ada]


def test_a_hidden_combatant_saves_in_secret():
    arena = Arena()
    witch, lurker = arena.player("Witch", WITCH), arena.npc("Lurker", hidden=True)
    arena.next()
    events = [*arena.act(witch, "Daze", lurker, dice=[2]), *arena.next(12)]
    assert [save.passed for save in of_type(events, SaveRepeated)] == [True]
    assert all(event.secret for event in events)
    assert labels(lurker) == []


def test_paralysed_is_paralyzed_and_an_unknown_name_is_said_to_be_a_label():
    arena, _, ada = witch_and()
    events = [*arena.give(ada, "paralysed"), *arena.give(ada, "Sticky")]
    given = [(event.condition.name, event.is_label) for event in of_type(events, ConditionGiven)]
    assert given == [("Paralyzed", False), ("Sticky", True)]


@pytest.mark.parametrize(("immunity", "prone"), [("", 1), ("Immune: Prone", 0)])
def test_a_condition_includes_others_unless_its_bearer_is_immune_to_them(immunity, prone):
    arena, _, ada = witch_and(f"HP 30\n{immunity}")
    arena.give(ada, "Unconscious")
    assert ada.profile.stat("prone", ada.tracks) == prone
    assert ada.profile.loses_turn(ada.tracks)


def test_a_conditions_value_changes_a_stat_and_can_fall():
    arena = Arena(d20_with(VALUED))
    ada = arena.player("Ada")
    arena.give(ada, "shaken 2")
    seen = []
    for _ in range(3):
        arena.next()
        seen.append((labels(ada), ada.profile.stat("to_hit", ada.tracks)))
    assert seen == [(["Shaken 2"], -2), (["Shaken 1"], -1), ([], 0)]


def test_a_trait_is_a_condition_that_is_always_there():
    arena = Arena(d20_with('[conditions.Stony]\nAC = 6\nresists = ["fire"]'))
    witch, ada = arena.npc("Witch", WITCH), arena.player("Ada", "HP 30\nHas: Stony")
    arena.act(witch, "Jab", ada, dice=[HIT])
    arena.harm(ada, "8 fire")
    assert (points(ada), labels(ada)) == (26, [])


def test_a_twenty_first_condition_and_a_length_of_nothing_are_refused():
    arena, _, ada = witch_and()
    with pytest.raises(Refusal, match="from 1 to"):
        arena.give(ada, "Prone", 0)
    for letter in "ABCDEFGHIJKLMNOPQRST":
        arena.give(ada, f"Mark {letter}")
    with pytest.raises(Refusal, match="at most 20 conditions"):
        arena.give(ada, "Prone")
    assert len(ada.conditions) == 20


def test_an_hour_outlasts_ten_minutes_in_a_fight_and_on_the_clock():
    arena = Arena()
    ada = arena.outsider(
        "Ada",
        "HP 9\nBrief: gives Warm for 10 minutes\nLong: gives Calm for 1 hour\n"
        "Counted: gives Dry for 100 rounds",
    )
    for name in ("Brief", "Long", "Counted"):
        arena.act(ada, name, ada)
    assert arena.lengths(ada) == {"Warm": 100, "Calm": 600, "Dry": 100}
    arena.do(PassTime(1))
    assert arena.lengths(ada) == {"Warm": 99, "Calm": 599, "Dry": 99}
    arena.do(PassTime(arena.fight.game_time.length(Span(1, "turn"))))
    assert arena.lengths(ada) == {"Calm": 499, "Dry": 89}
    arena.do(PassTime(arena.fight.game_time.length(Span(5, "turn"))))
    assert arena.lengths(ada) == {"Dry": 39}


def test_the_next_turn_of_someone_outside_the_order_is_a_round_from_now():
    arena = Arena()
    ada, bo = arena.player("Ada", "HP 9, order 9"), arena.player("Bo", "HP 9, order 1")
    lich = arena.outsider("Lich", "HP 9\nTouch: gives Poisoned until the start of my next turn")
    arena.next()
    arena.act(lich, "Touch", bo)
    arena.next()
    assert (arena.acting, labels(bo)) == (bo, ["Poisoned"])
    arena.next()
    assert (arena.acting, labels(bo)) == (ada, [])


def test_a_gaze_after_a_blow_leaves_its_user_in_the_melee():
    arena = Arena()
    mummy = arena.npc(
        "Mummy", "HP 30, order 9\nFist: attack\nGlare: WIS save, DC 11, gives Frightened"
    )
    ada = arena.player("Ada", "HP 30, order 1")
    arena.next()
    arena.act(mummy, "Fist", ada, dice=[1])
    arena.act(mummy, "Glare", ada, dice=[20])
    assert Situation(arena.fight, ada, mummy).get("near", 0)


def test_a_value_that_only_the_librarys_formulas_read_is_not_shown():
    arena = Arena()
    knight = arena.npc("Knight")
    [given] = of_type(arena.give(knight, "Parrying 2"), ConditionGiven)
    arena.give(knight, "Exhaustion 2")
    assert given.condition.label == "Parrying"
    assert list(longest(arena.fight, knight)) == ["Parrying", "Exhaustion 2"]
