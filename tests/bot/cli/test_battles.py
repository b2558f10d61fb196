"""`ringside simulate` with a battle file."""

import json
from pathlib import Path

import pytest

from bot.cli import main
from rules.rulebooks.reader import shipped

BATTLES = Path(__file__).parents[2] / "inputs" / "battles"
FORD, COIN_TOSS = str(BATTLES / "ford.txt"), str(BATTLES / "coin-toss.txt")
HERO = "# Ada\nHP 30\nAxe: attack, always hits, damage 4"
TOAD = """Bog Toad
Small beast, unaligned
Armor Class 11
Hit Points 10 (3d6)
Speed 20 ft.
STR DEX CON INT WIS CHA
10 (+0) 8 (-1) 10 (+0) 2 (-4) 10 (+0) 3 (-4)
Challenge 1/8 (25 XP)
Actions
Gulp. Melee Weapon Attack: +2 to hit, reach 5 ft., one target. Hit: 2 (1d4) piercing damage.
"""


@pytest.fixture
def written(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding)
        return str(tmp_path / name)

    return write


@pytest.fixture
def forecast(capsys):
    def run(*arguments, fights=20):
        assert main(["simulate", *arguments, "-n", str(fights), "--seed", "1", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_a_forecast_counts_wins_rounds_and_falls(forecast):
    tally = forecast(COIN_TOSS, "--strength", "novice", fights=2000)
    party, enemies = tally["wins"]["Party"], tally["wins"]["Enemies"]
    assert (party + enemies, tally["fights"], tally["draws"]) == (2000, 2000, 0)
    assert party / 2000 == pytest.approx(2 / 3, abs=0.03)
    assert tally["mean_rounds"] == pytest.approx(4 / 3, rel=0.03)
    assert tally["falls"] == {"Quick": enemies, "Slow": party}


def test_a_seed_repeats_a_forecast_and_copies_are_numbered_by_the_line_up(forecast):
    tally = forecast(FORD)
    assert forecast(FORD) == tally
    imps = [f"Reed imp {number}" for number in range(1, 6)]
    assert list(tally["falls"]) == ["Ysolde", "Tam", "Mire hulk", *imps]


def test_a_forecast_in_words_has_a_row_for_each_side_and_combatant(written, capsys):
    battle = written(
        "b.txt",
        f"Rulebook: d20\nParty: Ada\nEnemies: Post\n{HERO}\n# Post\nHP 8\nNod: heal, amount 0",
    )
    assert main(["simulate", battle, "-n", "4"]) == 0
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[1:]] == [
        "Party wins 100.0%",
        "Enemies wins 0.0%",
        "Ada falls 0.0%",
        "Post falls 100.0%",
        "Rounds: median 2, mean 2.0, longest 2",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_files_give_sheets_and_stat_blocks_with_their_printed_hit_points(
    encoding, written, forecast
):
    battle = written("b.txt", "Rulebook: d20\nParty: Ada\nEnemies: Bog Toad", encoding)
    tally = forecast(battle, written("ada.txt", HERO, encoding), written("toad.md", TOAD))
    assert (tally["mean_rounds"], tally["falls"]) == (3, {"Ada": 0, "Bog Toad": 20})


def test_a_sheet_in_another_file_is_read_by_the_rulebook_that_the_battle_names(written, forecast):
    battle = written("b.txt", "Rulebook: percentile\nParty: Ada\nEnemies: Post")
    sheets = (
        "# Ada\nWounds 9\nJab: attack, skill 100, damage 2\n# Post\nWounds 6\nNod: heal, amount 0"
    )
    assert forecast(battle, written("sheets.txt", sheets))["mean_rounds"] == 3


def test_a_rulebook_file_takes_the_place_of_a_shipped_one(written, forecast):
    hardy = shipped("d20").text.replace("\nHP = 1\n", "\nHP = 20\n")
    battle = written("b.txt", f"Party: Ada\nEnemies: Post\n{HERO}\n# Post\nNod: heal, amount 0")
    assert forecast(battle, written("hardy.toml", hardy))["mean_rounds"] == 5


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "b.txt: Line 3: There is no sheet for “Bog Toad”"),
        (["absent.md"], "absent.md: cannot be read"),
    ],
)
def test_a_battle_that_lacks_a_sheet_is_refused_by_file(arguments, said, written, capsys):
    battle = written("b.txt", f"Rulebook: d20\nParty: Ada\nEnemies: Bog Toad\n{HERO}")
    assert main(["simulate", battle, *arguments]) == 1
    out, err = capsys.readouterr()
    assert (out, said in err) == ("", True)


def test_veterans_play_a_battle_unless_another_strength_is_asked_for(written, forecast):
    ada = "# Ada\nHP 9\nTap: attack, always hits, damage 1\nHew: attack, always hits, damage 4"
    battle = written(
        "b.txt",
        f"Rulebook: d20\nParty: Ada\nEnemies: Post\n{ada}\n# Post\nHP 8\nNod: heal, amount 0",
    )
    asked = ([], *(["--strength", each] for each in ("novice", "veteran", "champion")))
    assert [forecast(battle, *each, fights=2)["mean_rounds"] for each in asked] == [2, 8, 2, 2]
