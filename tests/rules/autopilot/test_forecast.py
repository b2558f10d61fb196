"""A forecast's figures, and whether fights at a table then go as it says."""

import pickle
from math import sqrt
from random import Random
from statistics import fmean

import pytest

from rules.autopilot.forecast import Forecast, margin_of
from rules.autopilot.sizing import Sizing
from rules.combat.battle_text import read_battle
from rules.combat.battles import staged
from rules.combat.resizing import copies_of, resize
from rules.randomness import RandomDice
from tests.bench.calibration import forecast_of, played_at_a_table, random_battle

DUEL = """Rulebook: d20
Order: speed
Party: Ada
Enemies: {foes}
# Ada
HP 10, AC 10, DEX 20
Axe: attack, always hits, damage 1
# Rat
HP 1, AC 10
Bite: attack, always hits, damage 1
"""


def forecast_for(foes):
    fight = staged(read_battle(DUEL.format(foes=foes)))
    return Forecast(fight, fight.tracker.combatants, 1)


def test_a_sure_fight_has_its_exact_figures():
    """Ada kills a rat a round, and takes 3 + 2 + 1 from four of them, or 10 from five."""
    four, five = forecast_for("4 Rat"), forecast_for("5 Rat")
    for forecast in (four, five) * 5:
        forecast.play("chance")
    assert (four.chance, four.lengths, four.falls) == (1, {4: 5}, [("Ada", 0)])
    assert (five.chance, five.falls) == (0, [("Ada", 1)])


def test_it_finds_the_largest_number_that_is_easy_and_goes_on_after_pickling():
    forecast = forecast_for("Rat")
    for _ in range(12):
        forecast = pickle.loads(pickle.dumps(forecast))
        for _ in range(10):
            forecast.play("numbers")
    assert forecast.sizing.sizes() == {"easy": (4, 1)}


@pytest.mark.parametrize("start", [1, 20, 100])
def test_the_search_comes_near_each_level_of_a_known_curve(start):
    def truth(count):
        return 1 / (1 + 2 ** ((count - 30) / 3))

    sizing, random = Sizing(start, 140), Random(start)
    for _ in range(3000):
        count = sizing.next_count()
        sizing.note(count, won=random.random() < truth(count))
    found = {level: truth(size.number) for level, size in sizing.sizes().items()}
    assert found == pytest.approx({"easy": 0.95, "fair": 0.75, "deadly": 0.4}, abs=0.09)


@pytest.mark.parametrize("chance", [0.02, 0.5, 0.9])
def test_the_margin_holds_the_truth_nineteen_times_in_twenty(chance):
    random = Random(1)
    wins = [sum(random.random() < chance for _ in range(100)) for _ in range(1000)]
    assert fmean(abs(each / 100 - chance) <= margin_of(each, 100) for each in wins) > 0.93


@pytest.mark.parametrize(("count", "sizes"), [(12, [8, 4]), (3, [2, 1]), (6, [4, 2])])
def test_another_number_keeps_the_squads_in_proportion(count, sizes):
    fight = staged(read_battle(DUEL.format(foes="4 Rat\n2 Rat; from round 3")))
    resize(fight, "Rat", count, RandomDice.seeded(0))
    rats = copies_of(fight, "Rat")
    first, wave = ([each for each in rats if each.arrives == late] for late in (0, 3))
    assert [len(first), len(wave)] == [first[0].squad.size, wave[0].squad.size] == sizes
    assert all(each.hidden for each in wave)
    assert fight.tracker.sides == {}


def test_battles_at_a_table_go_as_they_were_forecast():
    """`python -m tests.bench.calibration` does this with 500 battles, in fifths."""
    battles = [random_battle(Random(seed)) for seed in range(40)]
    pairs = sorted(
        (forecast_of(battle, 15, seed), played_at_a_table(battle, seed))
        for seed, battle in enumerate(battles)
    )
    for half in (pairs[:20], pairs[20:]):
        error = sqrt(sum(max(chance * (1 - chance), 0.03) for chance, _ in half))
        assert abs(sum(won - chance for chance, won in half)) < 2.5 * error
    assert fmean(chance for chance, _ in pairs[20:]) > 0.4 + fmean(
        chance for chance, _ in pairs[:20]
    )
