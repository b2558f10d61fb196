"""What games that are not shipped need, each proved by a rulebook in `games/`."""

from pathlib import Path

import pytest

from rules.combat.decisions import Act, EndTurn
from rules.combat.engine import decide
from rules.combat.events import Resolved, TableCalled
from rules.combat.fight import Fight
from rules.combat.odds import action_odds, chance_to_land
from rules.combat.state import Tracker
from rules.combat.view import view_of
from rules.randomness import RandomDice
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.reader import read_rulebook
from tests.rules.combat.arena import Arena, labels, of_type, outcomes, points
from tests.support.enumeration import enumerate_dice

GAMES = Path(__file__).parent / "games"


def game(name):
    return read_rulebook((GAMES / f"{name}.toml").read_text("utf-8"))


def duel(name, first, second):
    """Return two players' characters. It is the first one's turn."""
    arena = Arena(game(name))
    ada, bo = arena.player("Ada", first), arena.player("Bo", second)
    for each in (ada, bo):
        arena.fight.complete(each, RandomDice.seeded(0))
    arena.next()
    return arena, ada, bo


def odds(arena, actor, target):
    sheets = (each.profile.build.written for each in (actor, target))
    action = actor.profile.build.moves[0].action
    return action_odds(arena.fight.book, action, *sheets, Circumstances())


@pytest.mark.parametrize(("agile", "chances"), [(0, [0.55, 0.3, 0.05]), (1, [0.55, 0.35, 0.15])])
def test_three_attacks_have_a_penalty_that_grows_and_resets_each_turn(agile, chances):
    arena, ada, bo = duel("three_actions", f"Cut: attack, agile {agile}", "HP 99")
    act = Act(ada, arena.moves(ada, "Cut"), [bo])
    for _ in range(2):
        for chance in chances:
            assert arena.offered() == ["Cut"]
            assert chance_to_land(arena.fight, act, bo) == pytest.approx(chance)
            assert outcomes(arena.do(act, 14)) == ["Hit" if chance >= 0.35 else "Miss"]
        assert arena.offered() == []
        arena.skip(2)


def test_a_conditions_value_falls_at_the_end_of_each_turn():
    arena, ada, bo = duel("three_actions", "Cut: attack", "HP 30")
    arena.give(ada, "Frightened 2")
    seen = []
    for _ in range(3):
        chance = chance_to_land(arena.fight, Act(ada, arena.moves(ada, "Cut")), bo)
        seen.append((labels(ada), round(chance, 2)))
        arena.skip(2)
    assert seen == [(["Frightened 2"], 0.45), (["Frightened 1"], 0.5), ([], 0.55)]


def test_a_weakness_adds_five_once():
    arena, ada, bo = duel(
        "three_actions", "Cut: attack, damage 2 fire + 1 cold", "Vulnerable: fire 5"
    )
    arena.act(ada, "Cut", bo, dice=[20])
    assert points(bo) == 30 - (4 + 5 + 2)


def test_a_spent_token_rerolls():
    arena, ada, bo = duel("tokens", "Tokens 2/2\nCut: attack", "Parry 4")
    arena.act(ada, "Cut", bo, dice=[2])
    assert (arena.asked(), arena.question.offers[0].is_certain) == (("Ada", "Reroll"), False)
    arena.answer("Reroll", 5, 5, 4)
    assert (points(bo), ada.tracks["Tokens"].current) == (3, 1)


@pytest.mark.parametrize(("vigor", "left"), [([3], 2), ([4], 3), ([6, 2], 4)])
def test_a_soak_comes_before_the_wounds_land(vigor, left):
    arena, ada, bo = duel("tokens", "Cut: attack, damage 13", "Tokens 1/1")
    arena.act(ada, "Cut", bo, dice=[5])
    assert (arena.asked(), points(bo)) == (("Bo", "Soak"), 4)
    arena.answer("Soak", *vigor)
    assert (points(bo), bo.tracks["Tokens"].current) == (left, 0)


@pytest.mark.parametrize(("face", "recovers"), [(3, False), (4, True)])
def test_the_shaken_roll_to_recover_at_the_start_of_their_turn(face, recovers):
    arena, ada, bo = duel("tokens", "Parry 4", "Conditions: Shaken")
    arena.next(face)
    assert (arena.acting, labels(bo)) == ((bo, []) if recovers else (ada, ["Shaken"]))


def test_initiative_is_dealt_from_a_deck_each_round():
    arena, dice, deals = Arena(book := game("tokens")), RandomDice.seeded(1), []
    arena.fight = fight = Fight(Tracker(track="Wounds"), book)
    arena.npc("Extra", "Wounds 1", *[1] * 30, count=30)
    for _ in range(3 * 30):
        decide(fight, EndTurn(), dice)
        if fight.tracker.turn is fight.tracker.round.turns[0]:
            deals.append([turn.rolled for turn in fight.tracker.round.turns])
    assert all(deal == sorted(set(deal), reverse=True) for deal in deals)
    assert len(set(map(tuple, deals))) == 3
    assert all(line.card for line in view_of(fight).lines)


def test_the_defender_rolls_and_so_it_is_they_who_may_reroll():
    omen = "Omen: rerolls, when I have rolled, if this.failed, 1 per fight"
    arena, ada, bo = duel("defenders", f"Cut: strike\n{omen}", f"Agility 2\n{omen}")
    assert outcomes(arena.act(ada, "Cut", bo, dice=[10])) == ["Defended"]
    arena.act(ada, "Cut", bo, dice=[9, 3])
    assert arena.asked() == ("Bo", "Omen")
    assert outcomes(arena.answer("Omen", 10))[-1] == "Defended"


@pytest.mark.parametrize(
    ("choice", "dice", "left"),
    [
        ("Dodge", [40], (30, 30)),
        ("Dodge", [41], (30, 26)),
        ("Fight back", [30, 2], (28, 30)),
        ("Fight back", [31], (30, 26)),
    ],
)
def test_the_defender_chooses_one_way_to_defend_against_each_attack(choice, dice, left):
    arena, ada, bo = duel("defenders", "Cut: attack", "Dodge 40, Brawl 60\nAsk: Dodge, Fight back")
    arena.act(ada, "Cut", bo, dice=[50, 4])
    assert arena.asked() == ("Bo", "Dodge", "Fight back")
    arena.answer(choice, *dice)
    assert (points(ada, bo), arena.question, labels(bo)) == (left, None, [])


@pytest.mark.parametrize(
    ("damage", "most"),
    [
        ("2d6 + 1", 13),
        ("d8 + Build", 12),
        ("d8 - d4", 7),
        ("(Size)d6", 18),
        ("3d6kh2 * 2", 24),
        ("d6!", 6),
        ("d6 fire + d4 cold", 7),
    ],
)
def test_an_extreme_success_does_the_highest_possible_damage(damage, most):
    sheet = f"Build d4, Size 3\nCut: attack, skill 500, damage {damage}"
    arena, ada, bo = duel("defenders", sheet, "Resists: fire")
    assert odds(arena, ada, bo).harm == pytest.approx(most)
    arena.act(ada, "Cut", bo, dice=[1])
    assert points(bo) == 30 - most


@pytest.mark.parametrize(
    ("stat", "ways"), [(0, [0, 1, 8, 27]), (1, [0, 6, 12, 18]), (2, [1, 10, 16, 9])]
)
def test_one_pool_is_read_twice_in_rolls_and_in_exact_odds(stat, ways):
    arena, ada, bo = duel("pools", f"Prowl: check, stat {stat}", "Health 9")
    names, act = (
        ["Critical", "Success", "Partial", "Bad outcome"],
        Act(ada, arena.moves(ada, "Prowl")),
    )
    expected = {name: count / 36 for name, count in zip(names, ways, strict=True)}
    rolled = enumerate_dice(lambda dice: outcomes(decide(arena.fight, act, dice))[0])
    assert {name: float(rolled.get(name, 0)) for name in names} == pytest.approx(expected)
    assert odds(arena, ada, bo).outcomes == pytest.approx(expected)
    assert chance_to_land(arena.fight, act, ada) == pytest.approx(1 - ways[-1] / 36)


def test_a_large_pools_odds_are_exact():
    arena, ada, bo = duel("pools", "Shoot: attack, dice 10", "Health 99")
    found = odds(arena, ada, bo)
    assert (found.outcomes["Miss"], found.harm) == pytest.approx(((5 / 6) ** 10, 10 / 6))


def test_pushing_throws_again_all_but_the_ones_and_sixes():
    arena, ada, bo = duel("pools", "Grit 2/2\nShoot: attack, dice 4", "Health 9")
    arena.act(ada, "Shoot", bo, dice=[6, 3, 1, 5])
    *_, shot = of_type(arena.answer("Push", 6, 2), Resolved)
    assert (points(bo), ada.tracks["Grit"].current) == (7, 1)
    assert [str(step) for step in shot.deciding] == ["sixes 6s in 4d6 [6, 1, 6, 2] = 2"]


def test_a_roll_that_pushing_cannot_better_is_not_offered():
    arena, ada, bo = duel("pools", "Grit 2/2\nShoot: attack, dice 2", "Health 9")
    arena.act(ada, "Shoot", bo, dice=[6, 1])
    assert (points(bo), arena.question) == (8, None)


@pytest.mark.parametrize(("face", "left"), [(40, 6), (41, 4)])
def test_a_parry_stops_one_blow_a_round(face, left):
    arena, ada, bo = duel("parries", "Cut: attack", "WS 40")
    arena.act(ada, "Cut", bo, dice=[10, 2])
    arena.answer("Parry", face)
    arena.act(ada, "Cut", bo, dice=[10, 1])
    assert (points(bo), arena.question) == (left - 1, None)


@pytest.mark.parametrize(("harm", "tables"), [(6, []), (7, ["Criticals"])])
def test_a_critical_calls_for_one_of_the_gms_tables(harm, tables):
    arena, _, bo = duel("parries", "WS 40", "WS 40")
    assert [event.name for event in of_type(arena.harm(bo, harm), TableCalled)] == tables
