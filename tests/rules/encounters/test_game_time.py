import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.encounters.game_time import GameTime, Span, read_span
from rules.encounters.supplies import Supply, burn
from rules.encounters.timers import Timers, on_the_clock, pass_round, run_down
from rules.encounters.waits import Wait
from rules.randomness import RandomDice
from rules.refusal import Refusal

TIME = GameTime(rounds_a_turn=4, turns_an_hour=3, hours_a_day=2)


def started(seed):
    timers, dice = Timers(), RandomDice.seeded(seed)
    for unit in ("turn", "hour", "day", "watch"):
        timers.start(unit, Wait(6), "game time", unit, dice, 0, TIME)
    return timers, dice


@given(st.integers(0, 1000), st.integers(1, 200))
def test_a_long_wait_is_the_same_as_one_round_after_another(seed, rounds):
    (at_once, dice), (slowly, same_dice) = started(seed), started(seed)
    spent, fired = run_down(at_once, on_the_clock(at_once, TIME), rounds, dice)
    steps = [pass_round(slowly, same_dice, TIME) for _ in range(spent)]
    assert not any(steps[:-1])
    assert [it.name for it in steps[-1]] == [it.name for it in fired]
    assert fired or spent == rounds
    assert [(it.left, it.carried) for it in at_once.all] == [
        (it.left, it.carried) for it in slowly.all
    ]
    assert at_once.all[3] == started(seed)[0].all[3], "a unit of the GM's own is not on the clock"


@given(st.integers(0, 1000), st.lists(st.integers(1, 60), max_size=8))
def test_a_supply_burns_the_same_however_the_time_is_divided(seed, waits):
    torch = left = Supply(8, 8, Span(2, "turn"))
    dice = RandomDice.seeded(seed)
    for rounds in waits:
        left = burn(left, TIME, rounds, dice)[1]
    assert left == burn(torch, TIME, sum(waits), RandomDice.seeded(seed))[1]


def test_new_lengths_keep_the_reading():
    time = GameTime(rounds=24 * 60 + 3 * 60 + 25)
    assert time.reading == time.with_lengths(60, 6, 24).reading == "Day 2, hour 4, turn 3, round 6"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "3",
        "0 turns",
        "-1 hours",
        "2 hours 3",
        "99999 days",
        "3 months",
        "soon",
        "9" * 5000 + "h",
    ],
)
def test_a_length_that_is_not_understood_is_refused(typed):
    with pytest.raises(Refusal, match="length of time"):
        read_span(typed)


@pytest.mark.parametrize(
    ("typed", "span"),
    [
        ("30 minutes", "3 turns"),
        ("45 mins", "45 rounds"),
        ("120 Minutes", "2 hours"),
        ("half an hour", "3 turns"),
        ("1.5 hours", "9 turns"),
        ("1h30m", "9 turns"),
        ("2 hours and 3 turns", "15 turns"),
        ("24 hrs", "24 hours"),
        ("1,000 rounds", "1,000 rounds"),
        ("every turn", "1 turn"),
        ("a week", "7 days"),
        ("two weeks, 1 day", "15 days"),
    ],
)
def test_a_length_is_read_as_people_say_it(typed, span):
    assert str(read_span(typed)) == span


def test_minutes_follow_the_games_own_hour():
    assert read_span("5 minutes", GameTime(rounds_a_turn=100)) == Span(50, "round")
    assert read_span("1 minute", GameTime(rounds_a_turn=2)) == Span(1, "round")
