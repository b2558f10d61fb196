"""The one path that harm takes, and Amend."""

import pytest

from rules.combat.amending import CannotAmend
from rules.combat.decisions import ClearCondition, Harm, LandHeld, Revise, TakeRest
from rules.combat.events import Fell, Harmed, Resolved, Rose, Withheld
from rules.refusal import Refusal
from tests.rules.combat.arena import (
    CAIRN,
    CRITICAL,
    D20,
    HIT,
    Arena,
    labels,
    of_type,
    points,
    vitals,
)

BRUTE = """HP 30
Club: attack, always hits, damage d20
Fang: attack, always hits, damage 6; on a hit: CON save, DC 11, gives Poisoned until saved
Flame: attack, always hits, damage 10 fire"""


def brute_and(sheet, book=D20, brute=BRUTE):
    arena = Arena(book)
    return arena, arena.npc("Brute", brute), arena.player("Ada", sheet)


@pytest.mark.parametrize(
    ("defences", "amount", "taken"),
    [
        ("Resists: fire", "9 fire", 4),
        ("Resists: fire", "9 Fire damage", 4),
        ("Resists: fire", "9[fire]", 4),
        ("Resists: fire", "9", 9),
        ("Resists: fire", "3 fire + 3 fire", 3),
        ("Resists: fire", "9 fire + 3 cold", 7),
        ("Resists: fire, cold", "3 fire + 3 cold", 2),
        ("Immune: fire", "9 fire", 0),
        ("Vulnerable: fire", "9 fire", 18),
        ("Resists: fire\nVulnerable: fire", "9 fire", 8),
        ("Resists: fire\nConditions: Petrified", "9 fire", 4),
        ("Conditions: Petrified", "9", 4),
        ("Resists: nonmagical slashing", "9 slashing", 4),
        ("Resists: nonmagical slashing", "9 magical slashing", 9),
        ("Immune: slashing unless magical or silvered", "9 silvered slashing", 9),
        ("Immune: slashing unless magical or silvered", "9 adamantine slashing", 0),
    ],
)
def test_typed_harm_meets_the_targets_defences(defences, amount, taken):
    arena, _, ada = brute_and(f"HP 30\n{defences}")
    [harmed] = of_type(arena.harm(ada, amount), Harmed)
    assert (harmed.taken, points(ada)) == (taken, 30 - taken)


@pytest.mark.parametrize(("tag", "taken"), [("", 4), (", silvered", 4), (", magical", 9)])
def test_a_tag_on_an_attack_waives_a_defence(tag, taken):
    blade = f"Blade: attack, damage 9 slashing{tag}"
    arena, brute, ada = brute_and("HP 30\nResists: slashing unless magical", brute=blade)
    arena.act(brute, "Blade", ada, dice=[HIT])
    assert points(ada) == 30 - taken


def test_a_save_halves_first_then_resistance_halves_and_then_vulnerability_doubles():
    blast = "Blast: DEX save, damage 15 fire, half"
    arena, brute, ada = brute_and("HP 30\nResists: fire\nVulnerable: fire", brute=blast)
    arena.act(brute, "Blast", ada, dice=[HIT])
    assert points(ada) == 30 - 15 // 2 // 2 * 2


@pytest.mark.parametrize(("word", "taken"), [("", 4), (", half", 4), (", no half", 0)])
def test_a_save_halves_or_stops_the_harm_as_the_sheet_says(word, taken):
    arena, brute, ada = brute_and("HP 30", brute=f"Blast: DEX save, damage 9{word}")
    arena.act(brute, "Blast", ada, dice=[HIT])
    assert points(ada) == 30 - taken


def test_a_part_below_nothing_does_not_lessen_the_others():
    arena, brute, ada = brute_and("HP 30", brute="Tap: attack, damage d4-3 piercing + 5 fire")
    arena.act(brute, "Tap", ada, dice=[HIT, 1])
    assert points(ada) == 25


def test_each_part_of_a_critical_hit_meets_its_own_resistance():
    hook = "Hook: attack, damage 1d6+2 piercing + 1d4 poison"
    arena, brute, ada = brute_and("HP 30\nResists: poison", brute=hook)
    arena.act(brute, "Hook", ada, dice=[CRITICAL, 6, 5, 4, 3])
    assert points(ada) == 30 - (6 + 5 + 2) - (4 + 3) // 2


def test_an_area_is_rolled_once_with_a_save_each_and_paid_for_once():
    arena = Arena()
    mage = arena.player(
        "Mage", "Slots 3/3\nFan: DEX save, DC 13, damage 3d6 fire, area, costs Slots"
    )
    sheets = {"A": "HP 30", "B": "HP 30\nResists: fire", "C": "HP 30\nImmune: fire"}
    targets = [arena.npc(*each) for each in sheets.items()]
    events = arena.act(mage, "Fan", *targets, dice=[15, 6, 5, 4, 2, 2])
    assert [event.outcome for event in of_type(events, Resolved)] == ["Saves", "Fails", "Fails"]
    assert (points(*targets), mage.tracks["Slots"].current) == ((23, 23, 30), 2)


def test_typed_dice_are_rolled_once_for_all_their_targets():
    arena, brute, ada = brute_and("HP 30\nResists: fire")
    arena.do(Harm([brute, ada], "2d6 fire"), 4, 5)
    assert points(brute, ada) == (21, 26)


def test_typed_harm_can_be_in_a_books_words_but_not_misspelt():
    arena, _, ada = brute_and("HP 30\nResists: poison")
    arena.do(Harm([ada], "7 (2d6) piercing damage plus 3 (1d6) poison damage"), 4, 5, 6)
    assert points(ada) == 18
    with pytest.raises(Refusal, match="Did you mean poison"):
        arena.harm(ada, "4 posion")


def test_temporary_points_go_after_resistance_and_before_the_track():
    arena, _, ada = brute_and("HP 30\nTemporary: 3\nResists: fire")
    arena.harm(ada, "10 fire")
    assert (ada.temporary, points(ada)) == (0, 28)


def test_the_harm_taken_counts_what_goes_past_nothing_and_healing_stops_at_the_most():
    arena, _, ada = brute_and("HP 6")
    events = arena.harm(ada, 10)
    assert (of_type(events, Harmed)[0].taken, len(of_type(events, Fell))) == (10, 1)
    assert (points(ada), ada.is_down) == (0, True)
    assert len(of_type(arena.heal(ada, 50), Rose)) == 1
    assert (points(ada), ada.is_down) == (6, False)


@pytest.mark.parametrize("amount", ["-4", "lots", "", "2d"])
def test_an_amount_that_makes_no_sense_is_refused(amount):
    arena, _, ada = brute_and("HP 30")
    with pytest.raises(Refusal):
        arena.harm(ada, amount)
    assert points(ada) == 30


@pytest.mark.parametrize(("save", "held"), [(5, []), (6, ["Critical damage"])])
def test_in_cairn_typed_harm_past_hit_points_comes_off_strength_with_its_save(save, held):
    arena, _, ada = brute_and("HP 3, STR 10", CAIRN, "HP 3")
    arena.harm(ada, 8, save)
    assert (points(ada), ada.tracks["STR"].current) == (0, 5)
    assert (labels(ada), ada.is_down) == (held, bool(held))


def test_in_cairn_exactly_no_hit_points_is_neither_a_save_nor_down():
    arena, _, ada = brute_and("HP 3, STR 10", CAIRN, "HP 3")
    arena.harm(ada, 3)
    assert (points(ada), ada.tracks["STR"].current, ada.is_down) == (0, 10, False)


def test_a_held_blow_does_nothing_until_it_lands_and_then_meets_the_defences_of_that_time():
    arena, brute, ada = brute_and("HP 30")
    [withheld] = of_type(arena.act(brute, "Flame", ada, waits=True), Withheld)
    assert points(ada) == 30
    arena.give(ada, "Petrified")
    arena.do(LandHeld(withheld.held, ada))
    assert points(ada) == 25


def test_amending_does_later_healing_again():
    arena, brute, ada = brute_and("HP 20")
    arena.act(brute, "Club", ada, dice=[10])
    arena.heal(ada, 8)
    arena.amend(0, "half")
    assert points(ada) == 20


def test_amending_does_not_raise_someone_whom_a_later_blow_would_have_downed():
    arena, brute, ada = brute_and("HP 6")
    for face in (4, 10):
        arena.act(brute, "Club", ada, dice=[face])
    events = arena.amend(0, "none")
    assert (points(ada), ada.is_down, of_type(events, Rose)) == (0, True, [])


@pytest.mark.parametrize(("instead", "left"), [("none", 30), ("half", 28), ("double", 20), (7, 23)])
def test_an_amended_blow_meets_resistance_unless_it_is_a_number(instead, left):
    arena, brute, ada = brute_and("HP 30\nResists: fire")
    arena.act(brute, "Flame", ada)
    arena.amend(0, instead)
    assert points(ada) == left


def test_amending_gives_temporary_points_back():
    arena, brute, ada = brute_and("HP 30\nTemporary: 8")
    arena.act(brute, "Flame", ada)
    arena.amend(0, "half")
    assert (ada.temporary, points(ada)) == (3, 30)


@pytest.mark.parametrize(
    ("since", "said"),
    [
        (lambda ada: TakeRest(ada, D20.rests[0]), "Ada has rested since"),
        (lambda ada: Revise(ada, hit_points="12/40"), "numbers have been changed since"),
    ],
)
def test_amending_is_refused_after_a_rest_or_an_edit(since, said):
    arena, brute, ada = brute_and("HP 30")
    arena.act(brute, "Flame", ada)
    arena.do(since(ada))
    before = vitals(arena.fight)
    with pytest.raises(Refusal, match=f"{said}.*Damage / heal"):
        arena.amend(0, "double")
    assert vitals(arena.fight) == before


@pytest.mark.parametrize("how", ["saved", "cleared"])
def test_amending_does_not_bring_back_a_poison_that_has_gone(how):
    arena, brute, ada = brute_and("HP 30")
    arena.next()
    arena.act(brute, "Fang", ada, dice=[2])
    arena.next()
    assert labels(ada) == ["Poisoned"]
    arena.next(19) if how == "saved" else arena.do(ClearCondition(ada, "poisoned"))
    arena.amend(0, "half")
    assert (points(ada), labels(ada)) == (27, [])


def test_a_blow_amended_to_nothing_takes_its_follow_up_with_it():
    arena, brute, ada = brute_and("HP 30")
    arena.act(brute, "Fang", ada, dice=[2])
    arena.amend(0, "none")
    assert (points(ada), labels(ada)) == (30, [])


def test_a_blow_that_no_longer_downs_its_target_rolls_its_follow_up():
    arena, brute, ada = brute_and("HP 6")
    arena.act(brute, "Fang", ada)
    arena.amend(0, "half", 2)
    assert (points(ada), labels(ada), ada.is_down) == (3, ["Poisoned"], False)


@pytest.mark.parametrize(
    ("blow", "save", "after"),
    [(6, 9, (0, 10, False)), (10, 7, (0, 8, False)), (10, 9, (0, 8, True))],
)
def test_half_of_a_cairn_blow_is_worked_out_afresh_with_the_same_save(blow, save, after):
    arena, brute, ada = brute_and("HP 3, STR 10", CAIRN, "Maul: attack, damage d10")
    arena.act(brute, "Maul", ada, dice=[blow, save])
    assert ada.is_down
    arena.amend(0, "half")
    assert (points(ada), ada.tracks["STR"].current, ada.is_down) == after


def test_amending_one_target_of_an_area_leaves_the_others():
    arena, brute, ada = brute_and("HP 30", brute="Blast: DEX save, damage 8, area")
    bo = arena.player("Bo")
    arena.act(brute, "Blast", ada, bo, dice=[2, 2])
    arena.amend(1, "half")
    assert points(ada, bo) == (22, 26)


def test_amend_refuses_to_take_away_a_condition_that_a_later_blow_was_rolled_with():
    arena = Arena()
    ada = arena.player("Ada")
    ghoul = arena.npc("Ghoul", "HP 9\nClaw: attack, damage 1d4, gives Paralyzed")
    arena.act(ghoul, "Claw", ada, dice=[15, 2])
    arena.act(ghoul, "Claw", ada, dice=[2, 15, 2, 2])
    with pytest.raises(CannotAmend, match="rolled with Paralyzed"):
        arena.amend(0, "none")
    assert points(ada) == 24


def test_a_raised_maximum_counts_in_how_someone_stands():
    arena = Arena()
    ada = arena.player("Ada")
    arena.give(ada, "Aid 5")
    assert (str(ada.points_in_force), ada.looks) == ("30/35", "hurt")
