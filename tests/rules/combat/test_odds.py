"""Exact odds, against every way that the engine's own dice can fall."""

from collections import Counter

import pytest

from rules.combat.decisions import Act
from rules.combat.engine import decide
from rules.combat.events import Resolved
from rules.combat.odds import chance_to_land
from rules.kit.tactics import Plan, Tactics
from tests.rules.combat.arena import CAIRN, D20, PERCENTILE, Arena, of_type
from tests.support.enumeration import enumerate_dice


def first_act(book, actor, target, *plugins, **options):
    arena = Arena(book, *plugins)
    beast, ada = arena.npc("Beast", actor), arena.player("Ada", target)
    return arena.fight, Act(beast, arena.moves(beast, "X"), [ada], **options), ada


@pytest.mark.parametrize("options", [{}, {"modifier": -3}, {"edge": 1}])
@pytest.mark.parametrize(
    ("book", "actor", "target"),
    [
        (D20, "X: attack, bonus 4", "HP 9, AC 15"),
        (D20, "X: attack\nConditions: Poisoned", "HP 9\nConditions: AC +2"),
        (D20, "X: attack, ranged 1", "HP 9\nConditions: Prone"),
        (D20, "HP 3/9\nX: attack, bonus HP", "HP 9, AC 30"),
        (D20, "X: WIS save, DC 14", "HP 9, WIS 14"),
        (D20, "X: DEX save, DC 2", "HP 9\nConditions: Stunned"),
        (CAIRN, "X: STR save", "HP 3, STR 7/12"),
        (PERCENTILE, "WS 42\nX: attack, damage 1", "Wounds 9"),
    ],
    ids=range(8),
)
def test_the_chance_on_a_button_is_how_often_the_action_lands(book, actor, target, options):
    def set_up():
        return first_act(
            book, actor, target, Tactics({"Enemies": Plan(tactic_key="charge")}), **options
        )

    def lands(dice):
        fight, act, _ = set_up()
        return of_type(decide(fight, act, dice), Resolved)[0].grade != "miss"

    chances = Counter(enumerate_dice(lands))
    assert chance_to_land(*set_up()) == pytest.approx(float(chances[True]))


@pytest.mark.parametrize("words", ["always hits", "bonus 200d100 - 10000"])
def test_no_chance_is_given_for_a_sure_action_or_one_too_costly_to_work_out(words):
    assert chance_to_land(*first_act(D20, f"X: attack, {words}", "HP 9")) is None


def test_a_remembered_chance_follows_any_track_that_it_reads():
    text = "X: attack, bonus target.HP"
    chances = [chance_to_land(*first_act(D20, text, f"HP {left}/9")) for left in (1, 5)]
    assert chances == pytest.approx([0.6, 0.8])
