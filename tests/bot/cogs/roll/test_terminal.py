import json

import pytest

from bot.cli import main


@pytest.mark.parametrize(
    ("dice", "summary"),
    [
        ("4d6kh3", {"mean": 12.2446, "min": 3, "max": 18}),
        ("d8! # timer", {"mean": 5.1429, "min": 1, "max": None}),
        ("-1d4+5", {"mean": 2.5, "min": 1, "max": 4}),
        ("d1000000", {"mean": 500000.5, "min": 1, "max": 1000000, "estimated": True}),
    ],
)
def test_odds_as_json(dice, summary, capsys):
    assert main(["odds", dice, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == summary


def test_odds_as_a_chart(capsys):
    assert main(["odds", "2d6", "--target", "7"]) == 0
    printed = capsys.readouterr().out
    assert "7 or more: 58.33%" in printed
    assert f" 7  16.67% {'#' * 40}\n" in printed


def test_roll(capsys):
    assert main(["roll", "2x", "3d1", "+", "1", "Luck"]) == 0
    assert capsys.readouterr().out == "Luck: 3d1 [1, 1, 1] + 1 = 4\n" * 2


def test_a_seed_repeats_a_roll(capsys):
    for _ in range(2):
        main(["roll", "9d100", "--seed", "4", "--json"])
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first == second
    assert first["total"] == sum(first["faces"])


@pytest.mark.parametrize("command", ["roll", "odds"])
def test_a_refusal_gives_no_number(command, capsys):
    assert main([command, "d6; 4d6kk3"]) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "k3" in printed.err
