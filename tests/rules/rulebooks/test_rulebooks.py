import json
import os
import re
from collections import Counter
from pathlib import Path
from random import Random

import pytest

from bot.cli import main
from rules.combat.decisions import Act, TakeRest
from rules.combat.engine import decide
from rules.combat.events import Harmed, Resolved
from rules.combat.odds import action_odds
from rules.randomness import RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.characters import made, stat_texts
from rules.rulebooks.compiled import move_of
from rules.rulebooks.linking import Circumstances
from rules.rulebooks.reader import SHIPPED, read_rulebook, shipped
from rules.rulebooks.sheet import Action, Sheet
from rules.rulebooks.sheet_text import read_sheets, write_sheet
from tests.rules.combat.arena import Arena, labels, of_type
from tests.support.enumeration import enumerate_dice

EXPECTED = json.loads((Path(__file__).parent / "expected.json").read_text())
D20 = shipped("d20")
SIGNS = ["+", "-", "*", ">=", "==", "!=", "and", "or"]
PLAIN = Circumstances()
MIRA = """# Mira
AC 16, HP 20/24, DEX 14, WIS 16, Stealth +4, Slots 3/3
Resists: poison
Mace: attack, bonus +4, damage 1d6+2 bludgeoning
Burning hands: DEX save, DC 13, damage 3d6 fire, area, costs 1 Slots
Cure wounds: heal, amount 1d8 + WIS_mod, costs 1 Slots
Bless: gives Blessed for 10 rounds, area
Hook: attack, damage 1d6+2 piercing + 1d4 poison, twice, gives Held until saved
Items: rope, 12 gold
Notes: Owes the abbot, twice.
"""


def book_with(outcomes, rolls="", takes="", stats=""):
    return read_rulebook(
        f'format = 1\nname = "t"\ntracks = ["HP"]\ndown = "HP <= 0"\n[stats]\nHP = 4\n{stats}\n'
        f"[actions.go]\ntakes = {{ {takes} }}\nrolls = {{ {rolls} }}\noutcomes = [{outcomes}]"
    )


def sheet(text, book=D20):
    return made(book, read_sheets(text, book, "Someone")[0], RandomDice.seeded(1))


def played(book, action, actor, target, dice):
    """Return the outcome of an action, the harm taken from it, and whether its target is down."""
    fight = Arena(book).fight
    pair = fight.meet("Actor", actor), fight.meet("Target", target)
    events = decide(fight, Act(pair[0], (move_of(book, action),), pair[1:]), dice)
    harm = sum(event.taken for event in of_type(events, Harmed))
    return of_type(events, Resolved)[0].outcome, harm, pair[1].is_down


def assert_odds_match_rolls(book, action, actor, target):
    def play(dice):
        return played(book, action, actor, target, dice)

    outcomes, harm, downs = Counter(), 0, 0
    for (outcome, dealt, down), chance in enumerate_dice(play, most_dice=30).items():
        outcomes[outcome] += chance
        harm += chance * dealt
        downs += chance * down
    odds = action_odds(book, action, actor, target, PLAIN)
    assert odds.outcomes == pytest.approx({it: float(outcomes[it]) for it in odds.outcomes})
    assert (odds.harm, odds.downs) == pytest.approx((float(harm), float(downs)))


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_examples_have_their_known_odds(name, capsys):
    assert main(["rulebook", name, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)["examples"]
    for found, expected in zip(printed, EXPECTED[name]["examples"], strict=True):
        assert found == {
            key: value if key == "name" else pytest.approx(value, abs=0.0002)
            for key, value in expected.items()
        }


def random_formula(random, names, depth=2):
    def part():
        return random_formula(random, names, depth - 1)

    if depth == 0:
        return random.choice([*names, *names, "1", "2", "target.HP", "d2"])
    return random.choice(
        [
            lambda: f"({part()} {random.choice(SIGNS)} {part()})",
            lambda: f"{random.choice(['min', 'max'])}({part()}, {part()})",
            lambda: f"pick({part()}, {part()}, {part()})",
            lambda: f"({part()} / 2)",
            lambda: f"(not {part()})",
        ]
    )()


def test_rolled_outcomes_and_exact_odds_agree_on_random_rulebooks():
    for seed in range(30):
        random = Random(seed)
        b, c = random_formula(random, ["a", "luck"], 1), random_formula(random, ["a", "b"], 1)
        when, harm, heal = (random_formula(random, ["a", "b", "c"]) for _ in range(3))
        book = book_with(
            f'{{name="One", grade="hit", when="{when}", harm="{harm} + dice_of(a)"}},'
            f'{{name="Two", grade="miss", harm="c", heal="{heal}"}}',
            rolls=f'b = "{b}", c = "{c} + (a)d2"',
            takes='a = "d2"',
            stats='luck = "d3 - 1"',
        )
        someone = sheet("HP 3/4", book)
        assert_odds_match_rolls(book, Action("Go", "go"), someone, someone)


@pytest.mark.parametrize(
    ("name", "actor", "target"),
    [
        ("d20", "X: attack, damage d3+2 cold + d2 fire", "HP 4\nResists: cold\nVulnerable: fire"),
        ("d20", "X: DEX save, damage d4 fire", "HP 4\nTemporary: 1\nConditions: Blessed"),
        ("cairn", "X: attack, damage d8", "HP 2, STR 5, Armor 1"),
        ("2d6", "X: attack, damage d3", "HP 2, blow d2"),
    ],
)
def test_rolled_outcomes_and_exact_odds_agree_on_sheets(name, actor, target):
    book = shipped(name)
    actor = sheet(actor, book)
    assert_odds_match_rolls(book, actor.actions[0], actor, sheet(target, book))


@pytest.mark.parametrize(
    ("formula", "mean"),
    [
        ("2d6 >= 7", 21 / 36),
        ("2d6>=7", 21 / 36),
        ("2d6cs>=5", 2 / 3),
        ("d6 != 1", 5 / 6),
        ("d6! >= 6", 1 / 6),
        ("2d20kh>=20", 39 / 400),
        ("d6!", 4.2),
        ("10 + -7 / 2", 6),
        ("ceil(DEX / 2)", 2),
        ("(dex)d6", 10.5),
        ("d6 x dex", 10.5),
        ("not 1 == 2 and 5", 1),
        ("1 or 1 / (dex - 3)", 1),
        ("pick(9, 1 / (dex - 3), 7)", 7),
        ("d20_bonus + 2nd", 3),
        ("4dF + 4", 4),
        ("d% <= 30", 0.3),
    ],
)
def test_formulas(formula, mean):
    book = book_with(
        f'{{name="It", grade="hit", harm="{formula}"}}', stats="DEX = 3\nd20_bonus = 1\n2nd = 2"
    )
    assert action_odds(book, Action("", "go"), Sheet(), Sheet(), PLAIN).harm == pytest.approx(mean)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = ", "not valid TOML"),
        ("tracks =", "trakcs =", "trakcs: there is no such key. Did you mean tracks?"),
        (
            "+ to_hit +",
            "+ to_hti +",
            "rolls.total: “to_hti” is not a known name. Did you mean to_hit?",
        ),
        ("STR = 10", 'STR = "STR_mod"', "stats.STR: STR depends on itself"),
        ("STR = 10", "STR = 10\nd6 = 1", "stats.d6"),
        ('"Miss", grade = "miss"', '"Miss", grade = "miss", when = "1"', "last outcome"),
        ('"Miss", grade = "miss"', '"Miss", grade = "miss", change = { AC = 1 }', "not a track"),
        ("total >= DC", "1 < total < DC", "do not chain"),
        ("AC = 10", "AC = 10\n" + "\n".join(f"s{n} = 1" for n in range(500)), "500 formulas"),
        ("AC = 10", "AC = 10\n#" + "x" * 100_000, "100 kB"),
    ],
    ids=range(10),
)
def test_a_faulty_rulebook_is_refused_by_key_and_cause(old, new, said):
    with pytest.raises(Refusal, match=re.escape(said)):
        read_rulebook(D20.text.replace(old, new, 1))


def test_a_long_rest_refills_a_sheets_own_tracks_and_clears_conditions():
    arena = Arena()
    tired = arena.outsider("Ada", "HP 1/9, Slots 0/3\nConditions: Prone, Cursed")
    arena.do(TakeRest(tired, D20.rests[0]))
    assert (tired.tracks, labels(tired)) == (sheet("HP 9/9, Slots 3/3").tracks, ["Cursed"])


def test_stats_are_given_as_notation_for_other_rolls():
    texts = stat_texts(D20, sheet(MIRA + "Conditions: Blessed"))
    assert (texts["WIS_mod"], texts["Stealth"], texts["to_hit"]) == ("3", "4", "1d4")


def test_a_sheet_reads_the_same_however_it_is_typed_and_survives_export():
    [mira] = read_sheets(MIRA, D20)
    assert read_sheets(write_sheet(mira), D20) == [mira]
    loose = MIRA.replace("Mace: attack, ", "- Mace – ATTACK,\n").replace("AC 16, ", "AC: 16\r\n")
    assert read_sheets(loose.replace("Burning hands:", "Burning hands"), D20) == [mira]


@pytest.mark.parametrize(
    "line",
    [
        "Axe: attack, weight 5",
        "Axe: atack, bonus 1",
        "Axe: attack, bonus STRR",
        "just words",
        "Zap: attack, costs 1 Mana",
        "AC 12 HP",
        "HP 9/4",
        "Axe: attack, damage d20 adv",
    ],
)
def test_a_line_that_is_not_understood_is_refused_by_number(line):
    with pytest.raises(Refusal, match=r"^Line 3: "):
        read_sheets(f"# A\nDEX 3\n{line}", D20)


def mangled(random, text):
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        at, other = random.randrange(len(text)), random.randrange(len(text))
        put = random.choice([*"\"'=[]{}(),.:#\n-+*/! d0", "", "9" * 30, text[other : other + 9]])
        text = text[:at] + put + text[at + random.choice([0, 1, 5]) :]
    return text


def test_mangled_rulebooks_and_sheets_are_read_or_refused():
    rounds = int(os.environ.get("FUZZ_ROUNDS", 200))
    random, read = Random(1), Counter()
    for _ in range(rounds):
        try:
            book = read_rulebook(mangled(random, shipped(random.choice(SHIPPED)).text))
            for it in book.examples:
                action_odds(book, it.action, it.actor, it.target, PLAIN, 50_000)
                played(book, it.action, it.actor, it.target, RandomDice(random))
            read["rulebooks"] += 1
        except Refusal:
            pass
        try:
            sheets = read_sheets(mangled(random, MIRA), D20)
        except Refusal:
            continue
        assert read_sheets("".join(map(write_sheet, sheets)), D20) == sheets
        read["sheets"] += 1
    assert min(read["rulebooks"], read["sheets"]) > rounds / 20


def test_sheets_may_start_with_bare_names():
    two = f"{MIRA}\n# Old Tom\nHP 3"
    assert read_sheets(two.replace("# ", ""), D20) == read_sheets(two, D20)
    assert read_sheets("order DEX\nClub attack", D20, "Bo")[0].name == "Bo"
    with pytest.raises(Refusal, match="Line 4"):
        read_sheets("# Bo\nHP 3\n\nStealth", D20)


def test_the_petrified_resist_all_damage():
    blow, statue = Action("Axe", "attack", {"damage": "9"}), sheet("HP 9\nConditions: Petrified")
    assert played(D20, blow, Sheet(), statue, ScriptedDice([15, 15])) == ("Hit", 4, False)
