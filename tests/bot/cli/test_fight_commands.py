"""`ringside replay`, `advise` and `simulate`."""

import json

import pytest

from bot.cli import main
from tests.support.cases import CASES, MMA_CASES, case, saved

ALLEY = str(CASES / "mma-alley.json")


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_replay_prints_one_summary_for_each_file_in_order(capsys):
    assert main(["replay", "--json", *(str(CASES / f"{name}.json") for name in MMA_CASES)]) == 0
    assert [summary["winner"] for summary in printed(capsys)] == ["Mob", "Biff", "Red"]


def test_replay_tells_the_fight(capsys, tmp_path):
    assert main(["replay", ALLEY, saved(tmp_path, case("mma-alley", 2))]) == 0
    story = capsys.readouterr().out
    assert "rolled 7 + reflexes 5 + Melee 8 = 20" in story
    assert "Victory for Mob" in story
    assert "Unfinished: Maxim is next, in round 1." in story


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_replay_reads_a_file_however_it_was_saved(encoding, capsys, tmp_path):
    text = json.dumps(case("mma-alley"), indent=1).replace("Mob", "Möb 龍").replace("\n", "\r\n")
    (tmp_path / "fight.json").write_bytes(text.encode(encoding))
    assert main(["replay", "--json", str(tmp_path / "fight.json")]) == 0
    assert printed(capsys)[0]["winner"] == "Möb 龍"


@pytest.mark.parametrize("command", ["replay", "advise"])
def test_each_bad_file_gets_one_line_and_the_rest_are_still_read(command, capsys, tmp_path):
    record = case("mma-alley", 3)
    record["steps"][2]["by"] = "Goon1"
    (tmp_path / "cut.json").write_text('{"format": ')
    bad = [saved(tmp_path, record), saved(tmp_path, [], "list.json"), str(tmp_path / "cut.json")]
    bad += [str(tmp_path / "absent.json"), str(tmp_path)]
    assert main([command, "--json", *bad, ALLEY]) == 1
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 1
    assert [line.split(": ")[0] for line in err.splitlines()] == bad
    assert "step 3: Goon1 moves out of turn" in err


def test_advise_lists_every_legal_move_as_a_step_with_its_chance(capsys, tmp_path):
    assert main(["advise", "--json", saved(tmp_path, case("mma-broken-arm", 4))]) == 0
    (advice,) = printed(capsys)
    target = {"target": "Dog Johnson"}
    assert {"move": "lock", **target, "force": False, "chance": 0.97} in advice["moves"]
    assert {"move": "defend", "chance": 1} in advice["moves"]
    assert len(advice["moves"]) == 10
    assert advice["best"] == {"move": "lock", **target, "force": True}
    assert advice["win"]["Biff"] == pytest.approx(1 - advice["win"]["Dog"])
    assert advice["win"]["Biff"] > 0.9


@pytest.mark.parametrize("name", ["mma-alley", "clash-finisher"])
def test_advise_as_text_marks_the_autopilots_choice(name, capsys, tmp_path):
    assert main(["advise", saved(tmp_path, case(name, 2))]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert sum(line.startswith("* ") for line in lines) == 1
    assert any(line.startswith("Chance of winning: ") for line in lines)


def test_advise_on_a_finished_fight(capsys):
    assert main(["advise", "--json", ALLEY]) == 0
    assert printed(capsys) == [{"moves": [], "best": None, "win": {"Boxer": 0, "Mob": 1}}]


def test_simulate_takes_ready_made_names_and_repeats_with_a_seed(capsys):
    for _ in range(2):
        assert main(["simulate", "kicker", "Kicker", "-n", "15", "--seed", "1", "--json"]) == 0
    first, second = printed(capsys)
    assert first == second
    assert list(first["wins"]) == ["Kicker", "Kicker 2"]
    assert sum(first["wins"].values()) + first["draws"] == first["fights"] == 15


def test_simulate_takes_heroes_too(capsys, tmp_path):
    sarah = saved(tmp_path, {"sheet": "hero", **case("clash-finisher")["fighters"][0]})
    assert main(["simulate", sarah, "empress", "-n", "20", "--seed", "1", "--json"]) == 0
    (tally,) = printed(capsys)
    assert tally["wins"]["Storm Empress"] > 15 > tally["wins"]["Sarah"]
    assert main(["simulate", sarah, "empress", "-n", "1"]) == 0
    assert "dies" not in capsys.readouterr().out


def test_simulate_takes_a_sheet_or_a_record(capsys, tmp_path):
    sheet = saved(tmp_path, case("mma-alley")["fighters"][0])
    assert main(["simulate", sheet, "all", "-n", "3", "--strength", "novice"]) == 0
    assert main(["simulate", ALLEY, "-n", "3", "--strength", "novice"]) == 0
    report = capsys.readouterr().out
    assert all(
        row in report for row in ("Maxim wins", "Mob wins", "Someone dies", "Rounds: median")
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["kicker"], "Give a battle file, one fight record, or two fighters"),
        (["kicker", "ninja"], "no ready-made fighter called “ninja”"),
        (["kicker", "iron ox"], "two of one kind"),
        (["kicker", "absent.json"], "absent.json: cannot be read"),
        (["kicker", ALLEY], "mma-alley.json: body"),
        (["kicker", "kicker", "-n", "0"], "--fights must be"),
    ],
)
def test_simulate_refuses_bad_arguments(arguments, message, capsys):
    assert main(["simulate", *arguments]) == 1
    assert message in capsys.readouterr().err
