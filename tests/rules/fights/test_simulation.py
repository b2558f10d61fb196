import pytest

from rules.fights.records import setup_of
from rules.fights.simulation import HostedContest, Simulation
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.systems import ANALYSTS, SYSTEMS
from tests.rules.mma.support import RIFLE, fighter, setup
from tests.support.cases import case

HELPLESS = {"wounds": {"broken": ["left_arm", "right_arm", "left_leg"]}, "skills": {"counter": 10}}
MARKSMAN = {"ref": 10, "skills": {"rifle": 10}, "weapon": {**RIFLE, "damage": "1d6+50"}}


def simulation(head, strength="novice", shuffle=False):
    system = head["system"]
    contest = HostedContest(SYSTEMS[system], ANALYSTS[system], head, strength, shuffle)
    return Simulation(contest, RandomDice.seeded(1))


@pytest.mark.parametrize("name", ["mma-alley", "clash-finisher"])
def test_batches_add_up_to_the_same_as_one_run(name):
    batched = simulation(setup_of(case(name)))
    batched.play(4)
    tally = batched.play(6)
    assert tally == simulation(setup_of(case(name))).play(10)
    assert sum(tally.wins.values()) + tally.draws + tally.unfinished == tally.fights == 10


def test_wins_lengths_and_deaths_are_counted():
    head = setup([fighter("A", **MARKSMAN), fighter("B", **HELPLESS)])
    tally = simulation(head, "champion").play(5)
    assert (tally.wins, tally.deaths, tally.fatal_fights) == ({"A": 5, "B": 0}, {"B": 5}, 5)
    assert tally.median_rounds == tally.mean_rounds == 1


def test_a_fight_that_cannot_end_is_given_up():
    fighters = [fighter("A", **HELPLESS), fighter("B", **HELPLESS)]
    endless = simulation(setup(fighters)).play(2)
    assert (endless.unfinished, endless.median_rounds) == (2, None)
    assert simulation(setup(fighters, round_limit=3)).play(2).draws == 2


def test_shuffling_shares_out_the_first_move():
    head = setup([fighter("A", **MARKSMAN), fighter("B", **MARKSMAN)])

    def wins(shuffle):
        return simulation(head, "champion", shuffle).play(40).wins

    assert wins(False)["B"] == 0
    assert 10 < wins(True)["B"] < 30


def test_a_bad_set_up_is_refused_before_any_fight():
    with pytest.raises(Refusal, match="two fighters"):
        simulation(setup([fighter("A")]))
