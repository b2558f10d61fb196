from collections import Counter
from random import Random
from typing import get_args

import pytest
from rules.initiative import conditions, order, roster

from rules.combat.state import Mode, Tracker
from rules.combat.stats import Stats, group_of
from rules.combat.view import view_of
from rules.randomness import RandomDice, ScriptedDice
from rules.refusal import Refusal
from storage.features.trackers import TRACKERS
from tests.support.enumeration import enumerate_dice

NO_DICE = ScriptedDice([])


def tracker_of(mode="speed", dice=NO_DICE, **stats):
    tracker = Tracker(mode)
    for name, it in stats.items():
        roster.add(tracker, name, it if isinstance(it, Stats) else Stats(it), dice)
    return tracker


def played(tracker, turns, dice=NO_DICE):
    names = ""
    for _ in range(turns):
        order.advance(tracker, dice)
        names += tracker.acting.name
    return names


def named(tracker, name):
    return roster.find(tracker, name, secrets=True)


def test_speed_then_tiebreak_then_joining_decide_and_some_always_go_last():
    tracker = tracker_of(
        Z=Stats(99, last=True), D=10, E=10, C=Stats(10, 1), B=12, A=Stats(9).with_edge("Quick", 4)
    )
    assert played(tracker, 12) == "ABCDEZ" * 2


def test_a_newcomer_acts_this_round_only_if_their_place_is_still_to_come():
    tracker = tracker_of(A=20, B=10, C=1)
    played(tracker, 2)
    roster.add(tracker, "F", Stats(15), NO_DICE)
    roster.add(tracker, "S", Stats(5), NO_DICE)
    assert played(tracker, 7) == "SC" + "AFBSC"


def test_a_change_of_speed_neither_repeats_nor_skips_a_turn():
    tracker = tracker_of(A=20, B=15, C=10, D=5)
    played(tracker, 2)
    roster.set_stats(tracker, named(tracker, "A"), Stats(1), NO_DICE)
    roster.set_stats(tracker, named(tracker, "D"), Stats(30), NO_DICE)
    assert played(tracker, 6) == "DC" + "DBCA"


def test_a_delay_lasts_one_round_and_can_be_cut_short():
    tracker = tracker_of(A=20, B=15, C=10, Z=Stats(last=True))
    played(tracker, 1)
    order.delay(tracker, tracker.acting, None, NO_DICE)
    assert tracker.acting.name + played(tracker, 4) == "BCAZ" + "A"
    order.delay(tracker, tracker.acting, None, NO_DICE)
    order.step_in(tracker, named(tracker, "A"))
    assert tracker.acting.name + played(tracker, 3) == "BACZ"


def test_a_roll_for_each_round_is_not_made_again_after_going_back():
    dice = ScriptedDice([20, 1, 1, 20])
    tracker = tracker_of("rolled each round", dice, A=0, B=0)
    assert played(tracker, 3, dice) == "ABB"
    order.go_back(tracker)
    assert played(tracker, 2, dice) == "BA"


def test_one_roll_plus_speed_holds_for_the_fight_unless_a_combatant_has_their_own():
    tracker = tracker_of("rolled", ScriptedDice([10, 12]), A=3, B=0, C=Stats(50, roll="2"))
    assert played(tracker, 6) == "ABCABC"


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
        return played(tracker_of(mode, **sides), 6, dice)

    assert enumerate_dice(fight) == dict.fromkeys(fights, 1 / len(fights))


@pytest.mark.parametrize("bearer", "ABC")
def test_a_condition_covers_as_many_of_its_bearers_next_turns_as_it_has_rounds(bearer):
    tracker = tracker_of(A=3, B=2, C=1)
    played(tracker, 2)
    conditions.impose(tracker, named(tracker, bearer), "Stunned", 2)
    covered = [
        left
        for _ in range(12)
        if played(tracker, 1) == bearer
        for _, left in conditions.in_force(tracker, tracker.acting)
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
    assert group_of(typed, ScriptedDice([3, 4]), {"7 samurai"}) == group


def meddle(tracker, random, dice):
    """One thing that a table might do, to combatants in view."""
    seen = tracker.seen()
    move = random.choice("nnnnnnbbaardswecm") if seen else "a"
    someone = random.choice(seen) if seen else None
    stats = Stats(random.randrange(5), last=random.random() < 0.2, side=random.choice("xyz"))
    moves = {
        "n": lambda: order.advance(tracker, dice),
        "b": lambda: order.go_back(tracker),
        "a": lambda: roster.add(tracker, "Imp", stats, dice, count=random.choice([1, 1, 3])),
        "r": lambda: roster.remove(tracker, [tracker.acting or someone], dice),
        "e": lambda: roster.remove(tracker, [someone], dice),
        "d": lambda: (
            tracker.acting
            and order.delay(tracker, tracker.acting, random.choice([None, someone]), dice)
        ),
        "w": lambda: order.step_in(tracker, someone),
        "s": lambda: roster.set_stats(tracker, someone, stats, dice),
        "c": lambda: conditions.impose(tracker, someone, random.choice("PQ"), random.randint(1, 3)),
        "m": lambda: order.set_mode(tracker, tracker.mode, dice),
    }
    try:
        moves[move]()
    except Refusal as refusal:
        return str(refusal)
    return move


@pytest.mark.parametrize("mode", get_args(Mode))
def test_nobody_gains_or_loses_a_turn_whatever_the_table_does(mode):
    """The oracle is a spectator's notebook: a line for each turn called, struck out on Back."""
    rounds_checked = 0
    for seed in range(40):
        random, dice, tracker = Random(seed), RandomDice.seeded(seed), Tracker(mode)
        notebook, joined_in = [], {}
        for _ in range(120):
            before, round_before = tracker.now, tracker.rounds[-1].number
            move = meddle(tracker, random, dice)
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
        assert TRACKERS.format.load(TRACKERS.format.dump(tracker)) == tracker
    assert rounds_checked > 100


@pytest.mark.parametrize("mode", ["speed", "rolled each round"])
def test_players_see_and_are_told_the_same_with_or_without_hidden_combatants(mode):
    class Twos:
        def roll(self, sides):
            return 2

    for seed in range(30):
        plain, haunted, gm = Tracker(mode), Tracker(mode), Random(-seed)
        table, same_table = Random(seed), Random(seed)
        for _ in range(80):
            hidden = [it for it in haunted.combatants.values() if it.hidden]
            if hidden and gm.random() < 0.2:
                roster.remove(haunted, [gm.choice(hidden)], Twos())
            elif gm.random() < 0.3:
                roster.add(haunted, "Imp", Stats(gm.randrange(5)), Twos(), hidden=True)
            assert meddle(plain, table, Twos()) == meddle(haunted, same_table, Twos())
            assert view_of(plain) == view_of(haunted)


def test_a_hidden_combatant_takes_one_turn_a_round_even_when_revealed_in_it():
    tracker = tracker_of(A=20, B=10)
    [lurker] = roster.add(tracker, "H", Stats(15), NO_DICE, hidden=True)
    played(tracker, 1)
    since = tracker.now
    assert played(tracker, 1) == "B"
    assert order.unseen_turns(tracker, since) == [lurker]
    roster.set_hidden(tracker, lurker, False, NO_DICE)
    assert played(tracker, 3) == "AHB"
