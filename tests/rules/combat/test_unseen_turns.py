"""A hidden NPC's turn ends once it has been played, and the table sees what it does to a hero."""

import pytest

from rules.combat.decisions import Delay, EndUnseenTurn, GoBack
from rules.combat.events import ConditionEnded, Fell, Resolved, SaveRepeated, TurnLost
from rules.refusal import Refusal
from tests.rules.combat.arena import HIT, MISS, Arena, labels, of_type, points
from tests.rules.combat.test_battles import played

CLAW = "Claw: attack, bonus 0, damage 5"
BURNING = f"HP 3\n{CLAW}\nBurn: harm, damage 3, at me, when my turn ends"
HERO = "HP 30\nJab: attack, bonus 0, damage 1"


def haunted(ghoul=BURNING, hero=HERO, *, is_last=False):
    """Bea is up, with the ghoul's turn just behind her: in the last round, if it `is_last`."""
    arena = Arena()
    if is_last:
        bea, ada = arena.player("Bea", HERO), arena.player("Ada", hero)
        lurker = arena.npc("Ghoul", ghoul, hidden=True)
    else:
        ada, lurker = arena.player("Ada", hero), arena.npc("Ghoul", ghoul, hidden=True)
        bea = arena.player("Bea", HERO)
    arena.skip(1 + is_last)
    return arena, ada, lurker, bea


def test_it_acts_before_the_end_of_its_turn_kills_it():
    arena, ada, ghoul, bea = haunted()
    arena.next()
    assert (arena.acting, points(ghoul)) == (bea, 3)
    arena.act(ghoul, "Claw", ada, dice=(HIT,))
    assert (arena.acting, points(ada, ghoul)) == (bea, (25, 0))


def test_it_stays_open_while_some_of_a_routine_is_left():
    arena, ada, ghoul, _ = haunted(BURNING.replace("damage 5", "damage 5, twice"))
    arena.next()
    arena.act(ghoul, "Claw", ada, dice=(MISS,))
    assert points(ghoul) == 3
    arena.act(ghoul, "Claw", ada, dice=(MISS,))
    assert points(ghoul) == 0


@pytest.mark.parametrize("how", ["by itself", "an act", "Next", "Delay"])
def test_unplayed_it_ends_once_and_in_secret(how):
    arena, ada, ghoul, bea = haunted(BURNING.replace("HP 3", "HP 9"))
    arena.player("Cy")
    arena.next()
    events = {
        "by itself": lambda: arena.do(EndUnseenTurn(ghoul)),
        "an act": lambda: arena.act(bea, "Jab", ada, dice=(MISS,)),
        "Next": arena.next,
        "Delay": lambda: arena.do(Delay()),
    }[how]()
    assert points(ghoul) == 6
    assert all(event.secret and not event.felt for event in events if event.who is ghoul)
    arena.next()
    assert points(ghoul) == 6


def test_a_refused_act_and_back_leave_it_to_be_played():
    arena, _, ghoul, bea = haunted()
    arena.next()
    with pytest.raises(Refusal):
        arena.act(bea, "Jab")
    arena.do(GoBack())
    arena.next()
    assert (points(ghoul), arena.fight.tracker.unseen) == (3, (ghoul.number,))


@pytest.mark.parametrize("is_last", [False, True])
def test_a_condition_lasts_through_it(is_last):
    arena, ada, ghoul, _ = haunted(f"HP 9\n{CLAW}", is_last=is_last)
    arena.give(ghoul, "Poisoned", 1)
    arena.next()
    assert labels(ghoul) == ["Poisoned"]
    arena.act(ghoul, "Claw", ada, dice=(HIT, MISS))
    assert (points(ada), labels(ghoul)) == (30, [])


def test_its_save_is_repeated_after_it_has_acted():
    hero = "HP 30\nHex: WIS save, DC 10, gives Poisoned until saved"
    arena, ada, ghoul, _ = haunted(f"HP 9\n{CLAW}", hero)
    arena.act(ada, "Hex", ghoul, dice=(MISS,))
    assert of_type(arena.next(), SaveRepeated) == []
    arena.act(ghoul, "Claw", ada, dice=(HIT, MISS, HIT))
    assert (points(ada), labels(ghoul)) == (30, [])


def test_a_stun_that_ends_with_it_costs_no_second_turn_but_still_helps_its_attack():
    stun = "Stun: gives Stunned until the end of my next turn"
    arena, _, ghoul, bea = haunted(f"HP 9\n{CLAW}\n{stun}")
    arena.next()
    assert of_type(arena.act(ghoul, "Stun", bea), TurnLost)
    arena.next()
    assert (arena.acting, labels(bea)) == (bea, [])
    events = arena.act(ghoul, "Claw", bea, dice=(MISS, HIT))
    assert (points(bea), labels(bea), of_type(events, ConditionEnded)) == (25, [], [])


def test_next_passes_one_turn_when_its_end_has_cost_whoever_is_up_theirs():
    wail = "Wail: gives Stunned for 2 rounds, when my turn ends, at a foe"
    arena, ada, _, bea = haunted(f"HP 9\n{CLAW}\n{wail}")
    arena.harm(bea, 1)
    arena.skip(2)
    assert (arena.acting, labels(bea)) == (ada, ["Stunned"])


def test_a_simulated_ambusher_strikes_before_its_turn_ends():
    sheets = {"Ada": "HP 5, DEX 1", "Rat": BURNING.replace("bonus 0", "always hits")}
    assert played("Party: Ada\nEnemies: Rat; hidden", **sheets) == ("Enemies", 1, ["Ada"])


def test_the_table_sees_a_hero_fall_but_not_the_blow():
    arena, ada, ghoul, _ = haunted(f"HP 9\n{CLAW}", "HP 5")
    arena.next()
    events = arena.act(ghoul, "Claw", ada, dice=(HIT,))
    assert [event.felt for event in of_type(events, Fell)] == [True]
    results = [(event.move.name, event.felt) for event in of_type(events, Resolved)]
    assert results == [("Claw", False), ("At 0 HP", True)]
