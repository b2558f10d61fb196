"""Battle files, and how novices play them."""

import re
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from rules.autopilot.rehearsal import Rehearsal
from rules.combat.battle_text import is_battle, read_battle, write_battle
from rules.combat.battles import battle_of, deploy
from rules.combat.decisions import Join
from rules.combat.orders import StandingOrders, read_orders
from rules.combat.zones import LAYOUTS, read_ground
from rules.fights.simulation import Simulation
from rules.randomness import RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.sheet_text import read_sheets
from tests.rules.combat.arena import CAIRN, D20, Arena
from tests.support.enumeration import enumerate_dice

BATTLES = Path(__file__).parents[2] / "inputs" / "battles"
FORD = (BATTLES / "ford.txt").read_text("utf-8")
SURE = "attack, always hits, damage"


def battle(line_up, **sheets):
    written = "".join(f"\n# {name}\n{text}" for name, text in sheets.items())
    return Rehearsal.of(read_battle(f"Rulebook: d20\nOrder: speed\n{line_up}{written}"), "novice")


def played(line_up, **sheets):
    """Return the winner, the last round and the fallen, of a battle that rolls no dice."""
    ending = battle(line_up, **sheets).play(ScriptedDice(()))
    return ending.winner, ending.round, sorted(ending.fallen)


def fighter(hit_points, damage):
    return f"HP {hit_points}\nHit: {SURE} {damage}"


def test_a_battle_file_gives_its_groups_with_their_sides_and_orders():
    ford = read_battle(FORD)
    assert (ford.name, ford.book, ford.mode) == ("The ford", D20, "rolled")
    assert [
        (group.side, [(join.count, join.name) for join in group.members], group.orders)
        for group in ford.groups
    ] == [
        ("Party", [(1, "Ysolde"), (1, "Tam")], StandingOrders()),
        ("Enemies", [(1, "Mire hulk")], StandingOrders(attacks="Ysolde")),
        ("Enemies", [(3, "Reed imp")], StandingOrders(flees_at_half=True)),
        ("Enemies", [(2, "Reed imp")], StandingOrders(hidden=True, from_round=3)),
    ]


def test_a_battle_reads_the_same_with_markdown_other_case_and_windows_line_ends():
    loose = FORD.replace("Party:\n", "**party:**\n- ").replace("Order: rolled", "ORDER : Rolled")
    assert read_battle(loose.replace("\n", "\r\n")) == read_battle(FORD)


def test_the_files_own_sheets_come_before_those_given_and_a_given_rulebook_before_its_own():
    given = [Join(each.name, sheet=each) for each in read_sheets("# Ada\nHP 1\n# Rat\nHP 2", CAIRN)]
    read = read_battle("Rulebook: d20\nUs: Ada\nThem: 2 Rats\n# Ada\nHP 9", given, CAIRN)
    assert [group.members[0].sheet.stats["HP"] for group in read.groups] == ["9", "2"]
    assert read.book is CAIRN


def test_a_sheet_is_not_taken_for_a_battle():
    assert is_battle(FORD)
    assert not is_battle(FORD[FORD.index("#") :])


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Rulebook: d20", "", "Line 1: Name the rulebook"),
        ("Rulebook: d20", "Rulebook: d99", "Line 2: "),
        ("Order: rolled", "Order: any", "Line 3: The order is one of speed"),
        ("Order: rolled", "Battle: Again", "Line 3: Battle is given twice"),
        ("Order: rolled", "Zones: Bank - Ford (deep)", "Line 3: “deep” is not cover"),
        ("Party:", "", "Line 6: Name a side before its groups"),
        ("Enemies:", "", "A battle needs two sides"),
        ("Ysolde, Tam", "Ysolde, Tom", "Line 6: There is no sheet for “Tom”. Did you mean Tam?"),
        ("Ysolde, Tam", "Ysolde at Bank", "Line 6: There are no zones"),
        ("Ysolde, Tam", "; holds", "Line 6: Name who is in this group"),
        ("3 Reed imp", "1d4 Reed imp", "Line 10: Give a number of Reed imp"),
        ("3 Reed imp", "0 Reed imp", "Line 10: "),
        ("3 Reed imp", "148 Reed imp", "Line 10: A battle holds at most 150"),
        ("flees at half", "flees at halve", "not a standing order. Did you mean flees at half?"),
        ("flees at half", "uses Spear", "Line 10: "),
        ("flees at half", "goes to Bank", "Line 10: There are no zones"),
        ("flees at half", "plays chess", "Line 10: “plays chess” is not"),
        ("flees at half", "attacks Mire hulk", "Line 10: No foe of theirs is called “Mire hulk”"),
        ("round 3", "round 0", "Line 11: "),
        ("bonus 3", "bonus STRR", "Line 33: "),
    ],
)
def test_a_faulty_battle_is_refused_by_line_and_cause(old, new, said):
    with pytest.raises(Refusal, match=re.escape(said)):
        Rehearsal.of(read_battle(FORD.replace(old, new, 1)), "novice")


def test_a_duel_has_the_chances_that_can_be_worked_out_by_hand():
    """Each hits half of the time, so the first to strike wins 2 in 3, in 4/3 rounds."""
    duel = Rehearsal.of(read_battle((BATTLES / "coin-toss.txt").read_text("utf-8")), "novice")
    chances = enumerate_dice(lambda dice: duel.play(dice)[:2], most_dice=2)
    assert chances == {(1, "Party"): Fraction(1, 2), (1, "Enemies"): Fraction(1, 4)}
    tally = Simulation(duel, RandomDice.seeded(1)).play(3000)
    assert tally.share(tally.wins["Party"]) == pytest.approx(2 / 3, abs=0.025)
    assert tally.mean_rounds == pytest.approx(4 / 3, rel=0.03)
    assert tally.falls == {"Quick": tally.wins["Enemies"], "Slow": tally.wins["Party"]}


def test_no_fight_leaves_anything_behind_for_the_next():
    used = Rehearsal.of(read_battle(FORD), "novice")
    for seed in range(20):
        fresh = Rehearsal.of(read_battle(FORD), "novice")
        assert used.play(RandomDice.seeded(seed)) == fresh.play(RandomDice.seeded(seed))


def test_ties_in_the_order_go_by_the_line_up():
    sheets = {"Ada": fighter(1, 1), "Rat": fighter(1, 1)}
    assert played("Party: Ada\nEnemies: Rat", **sheets) == ("Party", 1, ["Rat"])
    assert played("Enemies: Rat\nParty: Ada", **sheets) == ("Enemies", 1, ["Ada"])


@pytest.mark.parametrize(
    ("party", "enemies", "fallen"),
    [
        ("Ada", "Ox, 2 Rat", "Rat 1"),
        ("Ada; attacks Ox", "Ox, 2 Rat", "Ox"),
        ("Ada; attacks Rat 2", "Ox, 2 Rat", "Rat 2"),
        ("Ada", "Ox\n2 Rat; hidden", "Ox"),
    ],
)
def test_a_novice_strikes_the_weakest_foe_in_view_unless_ordered_otherwise(party, enemies, fallen):
    sheets = {"Ada": fighter(1, 9), "Ox": fighter(5, 1), "Rat": fighter(2, 1)}
    winner, _, down = played(f"Party: {party}\nEnemies: {enemies}", **sheets)
    assert (winner, down) == ("Enemies", ["Ada", fallen])


def test_a_hidden_foe_is_revealed_by_attacking():
    sheets = {"Ada": fighter(9, 9), "Rat": fighter(1, 1)}
    assert played("Party: Ada\nEnemies: Rat; hidden", **sheets) == ("Party", 2, ["Rat"])


def test_a_fight_waits_for_those_who_are_still_to_come():
    sheets = {"Ada": fighter(9, 9), "Rat": fighter(1, 1)}
    ending = played("Party: Ada\nEnemies: Rat\nRat; from round 4", **sheets)
    assert ending == ("Party", 4, ["Rat", "Rat 2"])


def test_a_group_flees_once_half_of_it_is_down_and_those_who_flee_do_not_fall():
    sheets = {"Ada": fighter(99, 9), "Rat": fighter(1, 1)}
    ending = played("Party: Ada\nEnemies: 5 Rat; flees at half", **sheets)
    assert ending == ("Party", 3, ["Rat 1", "Rat 2", "Rat 3"])


@pytest.mark.parametrize(("order", "rounds"), [("", 4), ("; uses Tap", 16), ("; uses Jab", 8)])
def test_a_novice_spends_its_limited_uses_and_then_takes_its_first_routine(order, rounds):
    ada = f"""HP 9
    Tap: {SURE} 1
    Jab: {SURE} 2
    Nova: {SURE} 5, 2 per fight
    Routine: Tap, Jab
    Routine: Jab, Jab, Jab, Tap"""
    ending = played(f"Party: Ada{order}\nEnemies: Post", Ada=ada, Post=fighter(16, 0))
    assert ending == ("Party", rounds, ["Post"])


@pytest.mark.parametrize("words", ["3 times", "3 targets"])
def test_a_routine_or_an_area_takes_as_many_foes_as_it_can(words):
    sheets = {"Ada": f"{fighter(99, 1)}, {words}", "Rat": fighter(1, 1)}
    assert played("Party: Ada\nEnemies: 7 Rat", **sheets)[:2] == ("Party", 3)


def test_a_novice_heals_only_an_ally_who_is_down_and_one_who_got_up_still_fell():
    sheets = {"Ox": fighter(3, 2), "Ada": fighter(3, 1), "Bo": "HP 9\nMend: heal, amount 3"}
    assert played("Enemies: Ox\nParty: Bo, Ada", **sheets) == ("Party", 3, ["Ada", "Ox"])


def test_a_novice_gives_itself_a_helpful_condition_once():
    ada = f"HP 9\nBrace: gives Dodging\nHit: {SURE} 1"
    assert played("Party: Ada\nEnemies: Post", Ada=ada, Post=fighter(2, 0))[:2] == ("Party", 3)


def test_one_at_no_hit_points_loses_even_if_it_would_regenerate():
    hulk = f"{fighter(5, 1)}\nKnit: heal, when my turn starts, even when down"
    assert played("Party: Ada\nEnemies: Hulk", Ada=fighter(9, 5), Hulk=hulk)[:2] == ("Party", 1)


def test_three_sides_fight_until_one_is_left():
    ending = played("Red: A\nBlue: B\nGreen: C", A=fighter(2, 1), B=fighter(1, 1), C=fighter(3, 1))
    assert ending == ("Green", 2, ["A", "B"])


def test_a_fight_is_a_draw_after_a_hundred_rounds_or_when_nobody_is_left():
    line_up = "Party: Ada\nEnemies: Rat"
    assert played(line_up, Ada=fighter(1, 0), Rat=fighter(1, 0)) == (None, 100, [])
    assert played(line_up, Ada=fighter(1, 1), Rat=fighter(100, 0))[:2] == ("Party", 100)
    bomb = f"HP 1\nPop: {SURE} 9, when I go down"
    assert played(line_up, Ada=fighter(1, 1), Rat=bomb) == (None, 1, ["Ada", "Rat"])


def test_hit_points_that_are_dice_are_rolled_for_each_fight():
    duel = battle("Party: Ada\nEnemies: Rat", Ada=fighter(9, 1), Rat=fighter("d4", 0))
    rounds = enumerate_dice(lambda dice: duel.play(dice).round)
    assert rounds == dict.fromkeys([1, 2, 3, 4], Fraction(1, 4))


def test_only_the_party_are_players_characters():
    sheets = {"Twin": f"HP 4\nHit: {SURE} 1 + player"}
    assert played("Enemies: Twin\nParty: Twin", **sheets)[:2] == ("Party", 2)


def random_battle(random):
    zones = random.choice(["", *LAYOUTS.values()])
    names = (
        [each.name for each in read_ground(enumerate(zones.splitlines()), D20).zones]
        if zones
        else []
    )
    orders = ["holds", "flees at half", "hidden", "from round 3", "plays novice", "attacks Tam"]
    orders += ["uses Dart", "by hand"]
    lines = ["Rulebook: d20", f"Order: {random.choice(['speed', 'rolled', 'sides'])}"]
    lines += [f"Zones:\n{zones}", "Wardens: Ysolde, Tam"]
    for side in random.choices(["Enemies", "Marsh folk"], k=random.randint(1, 4)):
        place = f" at {random.choice(names)}" if names and random.random() < 0.8 else ""
        given = random.sample(orders, random.randint(0, 3))
        given += [f"goes to {random.choice(names)}"] if names and "holds" not in given else []
        lines.append("; ".join([f"{side}: {random.randint(1, 4)} Reed imp{place}", *given]))
    return read_battle("\n".join([*lines, FORD[FORD.index("#") :]]))


def on_a_tracker(prepared):
    fight = Arena(prepared.book).fight
    deploy(fight, prepared, RandomDice.seeded(1))
    return fight


def line_up_of(fight):
    tracker = fight.tracker
    everyone = [
        (each.label, each.side, each.zone, each.orders, each.squad, each.profile)
        for each in tracker.combatants.values()
    ]
    return tracker.mode, tracker.ground, everyone


def test_any_battle_comes_back_the_same_from_its_text_and_from_a_tracker():
    random = Random(1)
    for _ in range(40):
        prepared = random_battle(random)
        fight = on_a_tracker(prepared)
        for saved in (prepared, battle_of(fight, "Saved")):
            text = write_battle(saved, rulebook="d20")
            assert write_battle(read_battle(text), rulebook="d20") == text
            assert line_up_of(on_a_tracker(read_battle(text))) == line_up_of(fight)


def test_standing_orders_read_back_as_they_are_written():
    text = (
        "uses Claws; attacks Orm; goes to Cave; flees at half; hidden; from round 3; plays novice"
    )
    assert str(read_orders(text)) == text
    with pytest.raises(Refusal, match="never moves"):
        read_orders("holds, goes to Cave")


def test_at_a_table_hidden_and_later_copies_take_their_numbers_when_they_appear():
    line_up = "Us: Tam\nThem: Reed imp; from round 2\n2 Reed imp\n"
    prepared = read_battle(f"Rulebook: d20\nOrder: speed\n{line_up}{FORD[FORD.index('#') :]}")
    arena = Arena()
    deploy(arena.fight, prepared, RandomDice.seeded(1))
    arena.skip(4)
    names = [each.name for each in arena.fight.everyone]
    assert names == ["Tam", "Reed imp 3", "Reed imp 1", "Reed imp 2"]
