"""Actions that happen by themselves."""

import pytest

from rules.combat.decisions import Delay, EndFight, EndTurn, GoBack
from rules.combat.engine import decide
from rules.combat.events import Resolved, RuleFailed
from rules.randomness import ScriptedDice
from rules.refusal import Refusal
from tests.rules.combat.arena import (
    CRITICAL,
    HIT,
    MISS,
    Arena,
    d20_with,
    labels,
    of_type,
    points,
    state_of,
)

AXE = "HP 30\nAxe: attack, damage 5"
ZAP = "attack, always hits, damage"
BURNING = """
[[conditions.Burning.triggers]]
name = "Flames"
on = "turn starts"
outcomes = [{ name = "Burns", grade = "hit", harm = "this.value" }]
"""


def beast_and(sheet, foe=AXE):
    arena = Arena()
    return arena, arena.npc("Beast", sheet), arena.player("Ada", foe)


def triggered(events):
    return [event.move.name for event in of_type(events, Resolved) if event.cause == "trigger"]


def test_the_moments_of_time_come_once_each_and_in_order():
    arena, _, _ = beast_and(
        """HP 1/99
        Open: heal, when the fight starts
        Dawn: heal, when a round starts
        Wake: heal, when my turn starts
        Doze: heal, when my turn ends
        Watch: heal, when another's turn ends
        Dusk: heal, when a round ends
        Close: heal, when the fight ends"""
    )
    assert [triggered(arena.next()) for _ in range(3)] == [
        ["Open", "Dawn", "Wake"],
        ["Doze"],
        ["Watch", "Dusk", "Dawn", "Wake"],
    ]
    for _ in range(2):
        arena.do(GoBack())
    assert triggered([*arena.skip(2), *arena.do(Delay()), *arena.do(GoBack())]) == []
    assert triggered(arena.do(EndFight())) == ["Close"]


def test_a_trigger_is_not_offered_as_an_action():
    arena, _, _ = beast_and(f"{AXE}\nMend: heal, when my turn starts")
    arena.next()
    assert arena.offered() == ["Axe"]


@pytest.mark.parametrize(("words", "left"), [("", 0), (", even when down", 4)])
def test_someone_who_is_down_sets_off_only_the_triggers_that_say_so(words, left):
    arena, beast, _ = beast_and(f"HP 9\nMend: heal, amount 4, when my turn starts{words}")
    arena.harm(beast, 9)
    arena.next()
    assert (points(beast), arena.acting is beast) == (left, bool(left))


def test_fire_can_stop_regeneration_for_a_turn():
    arena = Arena(d20_with("[conditions.Seared]\nfumbling = 1"))
    ada = arena.player("Ada")
    beast = arena.npc(
        "Beast",
        """HP 30
        Sear: gives Seared until the end of my next turn, when I am harmed, if this.fire_harm > 0
        Mend: heal, amount 3, when my turn starts, if fumbling == 0""",
    )
    arena.next()
    left = []
    for amount in ("10 fire", "1 cold"):
        arena.harm(beast, amount)
        arena.skip(2)
        left.append(points(beast))
    assert (left, arena.acting) == ([20, 22], ada)


@pytest.mark.parametrize(("dice", "taken"), [([MISS], 0), ([HIT, 2], 4)])
def test_harm_from_a_trigger_on_a_hit_joins_the_blow_and_is_halved_with_it(dice, taken):
    arena, beast, ada = beast_and(
        f"HP 9\nAxe: attack, damage 5 fire\nFlare: {ZAP} d4+1 fire, when I hit",
        "HP 30\nResists: fire",
    )
    arena.act(beast, "Axe", ada, dice=dice)
    assert points(ada) == 30 - taken


def test_a_trigger_with_one_use_a_turn_joins_one_hit_of_a_routine():
    arena, beast, ada = beast_and(f"{AXE}, twice\nSly: {ZAP} 7, when I hit, 1 per turn")
    arena.next()
    arena.act(beast, "Axe, Axe", ada, dice=[HIT, HIT])
    assert points(ada) == 30 - 17


@pytest.mark.parametrize(("face", "left"), [(14, 30), (15, 25)])
def test_a_parry_judges_the_same_die_again(face, left):
    parry = "HP 30\nParry: gives AC +5 until the end of this turn, when I am about to be hit"
    arena, beast, ada = beast_and(parry)
    arena.act(ada, "Axe", beast, dice=[face])
    assert points(beast) == left


def test_a_trigger_that_takes_a_reaction_happens_once_until_its_owners_turn():
    arena, beast, ada = beast_and(f"HP 90\nLash: {ZAP} 2, when I am harmed, reaction")
    arena.skip(2)
    for _ in range(2):
        arena.act(ada, "Axe", beast, dice=[HIT])
    assert points(ada) == 28
    arena.skip(2)
    arena.act(ada, "Axe", beast, dice=[HIT])
    assert points(ada) == 26


def test_a_trigger_on_harm_knows_how_much_by_whom_and_whether_by_a_critical():
    arena, beast, ada = beast_and(
        f"HP 30\nSpines: {ZAP} this.harm, when I am harmed, if this.critical"
    )
    arena.act(ada, "Axe", beast, dice=[HIT])
    arena.act(ada, "Axe", beast, dice=[CRITICAL])
    assert points(beast, ada) == (20, 25)


def test_harm_that_is_all_stopped_sets_nothing_off():
    arena, beast, _ = beast_and("HP 30\nImmune: fire\nFlinch: gives Dodging, when I am harmed")
    assert triggered(arena.harm(beast, "9 fire")) == []
    assert triggered(arena.harm(beast, "9 cold")) == ["Flinch"]


def test_a_trigger_on_going_down_can_keep_its_owner_up():
    arena, beast, _ = beast_and("HP 9\nCling: heal, amount 1, when I go down, 1 per fight")
    arena.harm(beast, 20)
    assert (points(beast), beast.is_down) == (1, False)
    arena.harm(beast, 1)
    assert beast.is_down


@pytest.mark.parametrize(
    ("aim", "left"),
    [("", (26, 30)), (", at my allies", (30, 26)), (", at everyone else", (26, 26))],
)
def test_a_burst_on_going_down_reaches_those_it_is_aimed_at(aim, left):
    arena, beast, ada = beast_and(f"HP 5\nBurst: {ZAP} 4, when I go down{aim}")
    rat = arena.npc("Rat")
    arena.harm(beast, 5)
    arena.harm(beast, 5)
    assert points(ada, rat) == left


def test_only_the_fallens_standing_allies_mourn():
    mourner = "HP 5\nWail: gives Frightened, when an ally goes down, at me"
    arena, beast, ada = beast_and(mourner, mourner)
    rat = arena.npc("Rat", mourner)
    arena.harm(rat, 5)
    assert [labels(each) for each in (beast, ada, rat)] == [["Frightened"], [], []]


def test_a_conditions_trigger_reads_its_value_and_ends_with_it():
    arena = Arena(d20_with(BURNING))
    ada = arena.player("Ada")
    arena.give(ada, "Burning 3", 2)
    arena.skip(5)
    assert (points(ada), labels(ada)) == (24, [])


def test_a_hidden_combatants_triggers_happen_in_secret():
    arena, _, _ = beast_and("HP 9")
    lurker = arena.npc("Lurker", "HP 20\nMend: heal, amount 3, when my turn starts", hidden=True)
    arena.harm(lurker, 10)
    events = arena.skip(3)
    assert (points(lurker), triggered(events)) == (13, ["Mend"])
    assert all(event.secret for event in events)


def test_triggers_that_set_each_other_off_refuse_the_action_by_name_and_change_nothing():
    thorny = f"HP 900\nAxe: attack\nThorns: {ZAP} 1, when I am harmed"
    arena, beast, ada = beast_and(thorny, thorny)
    arena.next()
    before = state_of(arena.fight)
    with pytest.raises(Refusal, match="Thorns keeps setting itself off"):
        arena.act(beast, "Axe", ada, dice=[HIT])
    assert (state_of(arena.fight), arena.fight.journal) == (before, [])


def test_a_routine_that_is_refused_part_of_the_way_spends_none_of_the_turn():
    thorny = f"HP 900\nAxe: attack, twice\nThorns: {ZAP} 1, when I am harmed"
    arena, beast, ada = beast_and(thorny, thorny)
    arena.next()
    before = state_of(arena.fight)
    with pytest.raises(Refusal, match="Thorns"):
        arena.act(beast, "Axe, Axe", ada, dice=[MISS, HIT])
    assert state_of(arena.fight) == before


def test_a_loop_at_a_turns_start_is_told_to_the_gm_and_the_turn_still_passes():
    arena, beast, _ = beast_and(
        f"HP 900\nItch: {ZAP} 1, when my turn starts, at me\n"
        f"Scratch: {ZAP} 1, when I am harmed, at me"
    )
    [failed] = decide(arena.fight, EndTurn(), ScriptedDice(()))
    assert (type(failed), failed.secret, "Scratch" in failed.reason) == (RuleFailed, True, True)
    assert (arena.acting, points(beast)) == (beast, 900)


def test_a_long_chain_that_ends_by_itself_is_no_loop():
    arena = Arena()
    spores = arena.npc("Spore", f"HP 1\nPop: {ZAP} 1, when I go down, at my allies", count=12)
    events = arena.harm(spores[0], 1)
    assert points(*spores) == (0,) * 12
    assert {event.actor for event in of_type(events, Resolved)} >= set(spores[:11])
