import pytest

from rules.clash import momentum
from rules.clash.budget import Budget
from rules.clash.ready_made import HEROES, READY_MADE
from rules.clash.sheets import read_hero, read_lines, write_lines
from rules.randomness import ScriptedDice
from rules.refusal import Refusal


def typed(*texts, **rest):
    return read_hero({"name": "Ann", **read_lines(*texts), **rest})


@pytest.mark.parametrize("hero", READY_MADE, ids=lambda hero: hero.name)
def test_a_sheet_reads_back_from_its_lines_and_its_file(hero):
    saved = hero.model_dump(mode="json")
    assert read_hero(saved) == hero == read_hero(saved | read_lines(*write_lines(hero)))


@pytest.mark.parametrize(
    "line", ["Kung Fu d10", " Kung  Fu: D10 ", "Kung Fu (d10)", "d10 Kung Fu", "Kung Fu, d10\r\n"]
)
def test_a_trait_is_read_however_it_is_typed(line):
    assert typed(line).traits == {"Kung Fu": 10}


@pytest.mark.parametrize(
    "by_hand",
    [
        {"traits": {"Boxing": "d10"}, "external": {"Gloves": "6"}},
        {"traits": {"Boxing": 10.0}, "speed": 1.0},
        {"speed": "1", "form": " Brute"},
        {"knacks": None, "powers": None, "deadly": "false"},
    ],
)
def test_a_file_edited_by_hand_reads_like_a_clean_one(by_hand):
    clean = {"name": "Ann", "traits": {"Boxing": 10}, "external": {"Gloves": 6}}
    clean |= {"speed": 1, "form": "brute"}
    assert read_hero(clean | by_hand).model_dump_json() == read_hero(clean).model_dump_json()
    assert read_hero(clean | {"form": "None"}).form is None
    with pytest.raises(Refusal, match=r"traits\.Boxing: .*6, 8, 10 or 12"):
        read_hero(clean | {"traits": {"Boxing": "2d10"}})


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (("",), "at least one trait"),
        (("Boxing",), "needs a name and a die"),
        (("Boxing d20",), "one of d6, d8, d10, d12"),
        (("Boxing d10\nboxing d8",), "listed twice"),
        (("Boxing d10", "Boxing d6"), "listed twice"),
        (("x" * 101 + " d6",), "at most 100"),
        (("\n".join(f"T{n} d6" for n in range(26)),), "at most 25 traits"),
        (("Boxing d10", "Relic d6: Shiny"), "no knacks"),
        (("Boxing d10", "", "Breath 2d6"), "an Energy cost"),
        (("Boxing d10", "", "Breath (1): d6!"), "between 0 and 100"),
        (("Boxing d10", "", "Breath (1): 500d6"), "between 0 and 100"),
    ],
)
def test_a_bad_sheet_names_its_fault(texts, cause):
    with pytest.raises(Refusal, match=cause):
        typed(*texts)


def test_the_budget_allows_less_and_lists_every_excess():
    assert not any(Budget().excesses(hero) for hero in (*HEROES, typed("A d6\nB d10")))
    assert Budget().excesses(typed("A d10: a, b, c\nB d10", "C d8", speed=1)) == [
        "traits d10, d10 (allowed: d10, d8, d8)",
        "external d8 (allowed: d6)",
        "knacks 3 (allowed: 2)",
        "speed 1 (allowed: 0)",
    ]


def test_a_pool_on_its_own_stays_within_bounds_and_rolls_plain_d6s():
    assert momentum.after_gain("Ann", 3, -1) == 2
    assert momentum.unleash("Ann", 2, ScriptedDice([6, 6])).total == 12
    for pool, gained in ((999, 2), (1, -2)):
        with pytest.raises(Refusal):
            momentum.after_gain("Ann", pool, gained)
    with pytest.raises(Refusal, match="no momentum"):
        momentum.unleash("Ann", 0, ScriptedDice([]))
