from collections import Counter
from random import Random
from typing import get_args

import pytest

from rules.combat import conditions
from rules.combat.decisions import (
    Delay,
    EndTurn,
    GiveCondition,
    GoBack,
    Join,
    Leave,
    Revise,
    SetHidden,
    SetMode,
    StepIn,
)
from rules.combat.engine import decide
from rules.combat.events import UnseenTurn
from rules.combat.fight import Fight
from rules.combat.state import Tracker
from rules.combat.stats import Stats
from rules.combat.view import view_of
from rules.groups import read_group
from rules.randomness import RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.model import OrderOfPlay
from storage.features.trackers import TRACKERS
from tests.support.enumeration import enumerate_dice

NO_DICE = ScriptedDice([])


def do(fight, decision, dice=NO_DICE):
    return decide(fight, decision, dice)


def fight_of(mode="speed", dice=NO_DICE, **stats):
    fight = Fight(Tracker(mode, is_mode_picked=True))
    for name, given in stats.items():
        do(fight, Join(name, given if isinstance(given, Stats) else Stats(given)), dice)
    return fight


def played(fight, turns, dice=NO_DICE):
    names = ""
    for _ in range(turns):
        do(fight, EndTurn(), dice)
        names += fight.tracker.acting.name
    return names


def named(fight, name):
    return next(each for each in fight.everyone if each.name == name)


def test_speed_then_tiebreak_then_joining_decide_and_some_always_go_last():
    fight = fight_of(
        Z=Stats(99, last=True), D=10, E=10, C=Stats(10, 1), B=12, A=Stats(9).with_edge("Quick", 4)
    )
    assert played(fight, 12) == "ABCDEZ" * 2


def test_a_newcomer_acts_this_round_only_if_their_place_is_still_to_come():
    fight = fight_of(A=20, B=10, C=1)
    played(fight, 2)
    do(fight, Join("F", Stats(15)))
    do(fight, Join("S", Stats(5)))
    assert played(fight, 7) == "SC" + "AFBSC"


def test_a_change_of_speed_neither_repeats_nor_skips_a_turn():
    fight = fight_of(A=20, B=15, C=10, D=5)
    played(fight, 2)
    do(fight, Revise(named(fight, "A"), Stats(1)))
    do(fight, Revise(named(fight, "D"), Stats(30)))
    assert played(fight, 6) == "DC" + "DBCA"


def test_a_delay_lasts_one_round_and_can_be_cut_short():
    fight = fight_of(A=20, B=15, C=10, Z=Stats(last=True))
    played(fight, 1)
    do(fight, Delay())
    assert fight.tracker.acting.name + played(fight, 4) == "BCAZ" + "A"
    do(fight, Delay())
    do(fight, StepIn(named(fight, "A")))
    assert fight.tracker.acting.name + played(fight, 3) == "BACZ"


def test_a_roll_for_each_round_is_not_made_again_after_going_back():
    dice = ScriptedDice([20, 1, 1, 20])
    fight = fight_of("rolled each round", dice, A=0, B=0)
    assert played(fight, 3, dice) == "ABB"
    do(fight, GoBack())
    assert played(fight, 2, dice) == "BA"


def test_one_roll_plus_speed_holds_for_the_fight_unless_a_combatant_has_their_own():
    fight = fight_of("rolled", ScriptedDice([10, 12]), A=3, B=0, C=Stats(50, roll="2"))
    assert played(fight, 6) == "ABCABC"


@pytest.mark.parametrize(
    ("mode", "fights"),
    [
        ("sides", {"ABXABX", "XABXAB"}),
        ("sides each round", {"ABXABX", "XABXAB", "ABXXAB", "XABABX"}),
    ],
)
def test_each_side_is_equally_likely_to_start(mode, fights):
    def fight(dice):
        sides = {"A": Stats(9, side="Us"), "X": Stats(5), "B": Stats(1, side="us")}
        return played(fight_of(mode, **sides), 6, dice)

    assert enumerate_dice(fight) == dict.fromkeys(fights, 1 / len(fights))


@pytest.mark.parametrize("bearer", "ABC")
def test_a_condition_covers_as_many_of_its_bearers_next_turns_as_it_has_rounds(bearer):
    fight = fight_of(A=3, B=2, C=1)
    played(fight, 2)
    do(fight, GiveCondition(named(fight, bearer), "Stunned", 2))
    covered = [
        left
        for _ in range(12)
        if played(fight, 1) == bearer
        for left in conditions.longest(fight, fight.tracker.acting).values()
    ]
    assert covered == [2, 1]


@pytest.mark.parametrize(
    ("typed", "group"),
    [
        ("6 Goon", (6, "Goon")),
        ("6x Goon", (6, "Goon")),
        ("Goon ×6", (6, "Goon")),
        ("2d4+1 Dire wolf", (8, "Dire wolf")),
        ("Goon 6", (1, "Goon 6")),
        ("2 Xorn", (2, "Xorn")),
        ("7 Samurai", (1, "7 Samurai")),
    ],
)
def test_a_name_may_hold_a_number(typed, group):
    assert read_group(typed, ScriptedDice([3, 4]), ["7 Samurai"]) == group


def meddle(fight, random, dice):
    """Do one thing that a table might do, to combatants in view."""
    tracker = fight.tracker
    seen = tracker.seen()
    move = random.choice("nnnnnnbbaardswecm") if seen else "a"
    someone = random.choice(seen) if seen else None
    stats = Stats(random.randrange(5), last=random.random() < 0.2, side=random.choice("xyz"))
    decisions = {
        "n": EndTurn(),
        "b": GoBack(),
        "a": Join("Imp", stats, count=random.choice([1, 1, 3])),
        "r": Leave([tracker.acting or someone]),
        "e": Leave([someone]),
        "d": Delay(random.choice([None, someone])),
        "w": StepIn(someone),
        "s": Revise(someone, stats),
        "c": GiveCondition(someone, random.choice("PQ"), random.randint(1, 3)),
        "m": SetMode(tracker.mode),
    }
    try:
        do(fight, decisions[move], dice)
    except Refusal as refusal:
        return str(refusal)
    return move


@pytest.mark.parametrize("mode", get_args(OrderOfPlay))
def test_nobody_gains_or_loses_a_turn_whatever_the_table_does(mode):
    """The oracle is a spectator's notebook: a line for each turn called, struck out on Back."""
    rounds_checked = 0
    for seed in range(40):
        random, dice, tracker = Random(seed), RandomDice.seeded(seed), Tracker(mode)
        fight, notebook, joined_in = Fight(tracker), [], {}
        for _ in range(120):
            before, round_before = tracker.now, tracker.rounds[-1].number
            move = meddle(fight, random, dice)
            for number in tracker.combatants:
                joined_in.setdefault(number, round_before if before.place else 0)
            if move == "d" and tracker.now != before:
                notebook[-1] += ("delayed",)
            if move == "b":
                notebook[-2:] = [notebook[-2][:2]]
                assert notebook[-1] == (tracker.now.round, tracker.acting.number)
            elif tracker.now != before:
                notebook.append((tracker.now.round, tracker.acting.number))
            notebook = [line for line in notebook if line[1] in tracker.combatants]
            assert (tracker.acting is None) == (not tracker.begun or not tracker.combatants)

        turns = Counter(line for line in notebook if "delayed" not in line)
        assert set(turns.values()) <= {1}
        for number in tracker.combatants:
            for finished in range(joined_in[number] + 1, tracker.now.round):
                assert turns[finished, number] == 1
                rounds_checked += 1
        stored = TRACKERS.format.dump(tracker)
        assert TRACKERS.format.dump(TRACKERS.format.load(stored)) == stored
    assert rounds_checked > 100


@pytest.mark.parametrize("mode", ["speed", "rolled each round"])
def test_players_see_and_are_told_the_same_with_or_without_hidden_combatants(mode):
    class Twos:
        def roll(self, sides):
            return 2

    for seed in range(30):
        plain, haunted, gm = fight_of(mode), fight_of(mode), Random(-seed)
        table, same_table = Random(seed), Random(seed)
        for _ in range(80):
            hidden = [each for each in haunted.everyone if each.hidden]
            if hidden and gm.random() < 0.2:
                do(haunted, Leave([gm.choice(hidden)]), Twos())
            elif gm.random() < 0.3:
                do(haunted, Join("Imp", Stats(gm.randrange(5)), hidden=True), Twos())
            assert meddle(plain, table, Twos()) == meddle(haunted, same_table, Twos())
            assert view_of(plain) == view_of(haunted)


def test_a_hidden_combatant_takes_one_turn_a_round_even_when_revealed_in_it():
    fight = fight_of(A=20, B=10)
    do(fight, Join("H", Stats(15), hidden=True))
    played(fight, 1)
    assert do(fight, EndTurn()) == [UnseenTurn(named(fight, "H"), secret=True)]
    assert fight.tracker.acting.name == "B"
    do(fight, SetHidden(named(fight, "H"), False))
    assert played(fight, 3) == "AHB"
