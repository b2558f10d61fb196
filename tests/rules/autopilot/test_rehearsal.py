"""Playing a battle many times, here or in another process."""

import pickle

import pytest

from rules.autopilot.champion import advise
from rules.autopilot.rehearsal import Rehearsal
from rules.autopilot.veteran import Stance
from rules.combat.battle_text import read_battle
from rules.combat.battles import staged
from rules.combat.fight import Fight
from rules.combat.state import Tracker
from rules.kit.tactics import Plan, Tactics
from rules.randomness import RandomDice
from tests.rules.combat.arena import state_of
from tests.rules.combat.battlefield import ROAD, SURE, Battlefield
from tests.rules.combat.test_battles import BATTLES, FORD

QUARRY = (BATTLES / "quarry.txt").read_text("utf-8")


def endings(rehearsal, fights):
    dice = RandomDice.seeded(1)
    return [rehearsal.play(dice) for _ in range(fights)]


def quarry(tactic="", strength="veteran"):
    battle, plans = read_battle(QUARRY), Tactics({"Enemies": Plan(tactic_key=tactic)})
    fight = staged(battle, Fight(Tracker(), battle.book, plugins=[plans] if tactic else []))
    return Rehearsal(fight, fight.tracker.combatants, strength)


def test_novices_in_the_quarry_give_the_figures_of_an_independent_program():
    played = endings(quarry(strength="novice"), 300)
    assert sum(each.winner == "Party" for each in played) / 300 == pytest.approx(0.588, abs=0.07)
    assert sum("Wren" in each.fallen for each in played) / 300 == pytest.approx(0.932, abs=0.04)
    assert sum(each.round for each in played) / 300 == pytest.approx(19.78, rel=0.05)


def test_the_enemy_in_the_quarry_does_better_with_a_volley_than_with_no_tactic():
    plain, volley = (
        sum(each.winner == "Enemies" for each in endings(quarry(tactic), 50))
        for tactic in ("", "volley")
    )
    assert (plain < 35, volley > 42) == (True, True)


@pytest.mark.parametrize(
    "make", [lambda: quarry("volley"), lambda: Rehearsal.of(read_battle(FORD))]
)
def test_a_rehearsal_plays_the_same_after_pickling(make):
    rehearsal = make()
    before = endings(rehearsal, 4)
    assert endings(pickle.loads(pickle.dumps(rehearsal)), 4) == before


def test_a_fight_under_way_is_pickled_whole_and_a_rehearsal_leaves_it_alone():
    fighter = "HP 30\nHit: attack, damage d6\nHex: WIS save, DC 15, gives Poisoned for 3 rounds"
    line_up = "Red: 2 Ada at A\nBlue: Rat at C; uses Hex\nRat at E; from round 5"
    field = Battlefield(ROAD, line_up, tactic="charge", Ada=fighter, Rat=fighter)
    field.piloted("veteran", 2)
    before, sent = state_of(field.fight), pickle.loads(pickle.dumps(field.fight))
    assert endings(Rehearsal(sent), 4) == endings(Rehearsal(field.fight), 4)
    assert state_of(sent) == state_of(field.fight) == before


def test_a_champion_finds_by_simulation_that_it_should_keep_its_distance():
    """A veteran would close in for its better blow, and be killed if that missed."""
    sheet = "HP 20\nHit: attack, damage 9\nSpit: attack, damage 2, range 30"
    sheets = {"Ada": sheet, "Rat": f"HP 3\nBite: {SURE} 99"}
    field = Battlefield("A - B", "Red: Ada at A\nBlue: Rat at B; holds", **sheets)
    before = state_of(field.fight)
    assert advise(field.fight, field["Ada"]) in (Stance("lures"), None)
    assert state_of(field.fight) == before
