"""What 0.1.0 kept in two ways is kept in one, whether it comes as a database or as a game file."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.releases import FOLDER
from tests.releases.databases import start_on
from tests.releases.server import OldTable
from tests.support.campaigns import import_into, packed, unpacked
from tests.support.dumps import dump
from tests.support.postgres import ENGINES
from tests.support.trackers import board_text

RELEASE = FOLDER / "0.1.0"
SERVER = json.loads((RELEASE / "server.json").read_text())
ALICE = SERVER["people"]["alice"]


def give_mei_dice(kind, data):
    """Mei has 900 dice in each of the two places, and Rock 4 in the clash's alone."""
    if kind == "clash.scene":
        data["cast"][0]["momentum"], data["cast"][1]["momentum"] = 900, 4
    elif kind == "momentum.pools":
        data["pools"].append({"name": "mei", "owner_user_id": ALICE, "dice": 900})


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


async def from_database(env, tmp_path, *statements):
    path = shutil.copy(RELEASE / "database.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as old, old:
        for id, kind, text in old.execute("SELECT id, kind, data FROM piece").fetchall():
            give_mei_dice(kind, (stored := json.loads(text))["data"])
            old.execute("UPDATE piece SET data = ? WHERE id = ?", (json.dumps(stored), id))
        for statement in statements:
            old.execute(statement)

    table = OldTable(env, SERVER)
    await env.settle()
    await start_on(table, path)
    return table


async def from_game_file(env, _):
    files = unpacked((FOLDER / "game-files" / "version-1.zip").read_bytes())
    for piece in files["pieces.jsonl"]:
        give_mei_dice(piece["kind"], piece["document"]["data"])
    table = OldTable(env, SERVER)
    await env.settle()
    await table.gm.run("game gm")
    assert "Imported" in (await import_into(table, packed(files))).text
    return table


@pytest.fixture(params=[from_database, from_game_file])
async def old(request, env, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # PostgreSQL's backup goes to the working folder.
    return await request.param(env, tmp_path)


async def test_stored_history_can_still_be_undone(old):
    for command, words in [
        ("gear", "a shot"),
        ("gear", "handing out gear"),
        ("study", "some reading"),
        ("gunfighter", "a learning roll"),
        ("supply", "the roll of 4"),
        ("cooker", "the cooking of Boot"),
        ("encounter", "starting Patrol"),
        ("mystery", "Revealed a clue"),
        ("initiative", "passing the turn"),
        ("initiative", "Prone on Wolf"),
    ]:
        assert words in (await old.gm.run(f"{command} undo")).text
    assert "Prone" not in board_text(old)
    assert "nothing of yours" in (await old.gm.run("gear undo")).text
    assert not [it for it in (await dump(old.bot.database))["piece"] if ".change" in it["kind"]]


async def test_both_kinds_of_momentum_become_one_pool_and_no_die_is_lost(old):
    shown = (await old.bob.run("momentum show")).text
    assert "2 **alice**" in shown
    assert "4 **Rock**" in shown
    assert "1,800 🔥 **Mei**" in shown

    undone = (await old.alice.run("momentum undo")).text
    assert "**alice**" not in undone
    assert "900 🔥 **Mei**" in undone
    assert "loses 1 die" in (await old.alice.run("momentum gain", dice=-1)).text


async def test_a_stored_combatant_is_a_copy_of_the_creature_of_its_kind(old):
    await old.gm.run("gear stats", character="Wolf", toughness=4, armour=2)
    await old.gm.run("npc add", name="Wolf")
    old.dice.load(10, 6)
    await old.gm.run("tactics attack", skill=90, damage="d6+5", target="Wolf 2")
    assert "**Wolf 2** · **Hit** (head) · **5** damage" in old.spectator.sees()


async def test_no_new_entry_answers_to_an_old_undo_button(env, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = await from_database(env, tmp_path)
    stored = await dump(table.bot.database)
    journals = [
        it["id"] for it in stored["log_entry"] if it["topic"] in ("gear", "study", "gunfighter")
    ]
    others = {it["id"] for it in stored["log_entry"]} - set(journals)
    assert journals == [25, 26, 31, 32, 35]
    assert min(others) > max(it["id"] for it in stored["piece"])


async def test_ratings_come_through_unchanged_and_their_bout_is_in_the_history(
    env, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    old = await from_database(env, tmp_path)
    standings = (await old.alice.run("fight leaderboard")).text
    assert f"**1516** <@{old.bob.id}> · 1 won, 0 lost" in standings
    assert f"**1484** <@{ALICE}> · 0 won, 1 lost" in standings
    history = await old.alice.run("fight history")
    assert f":d> **Lost** vs <@{old.bob.id}> · -16" in history.text
    assert "Ratings: " in (await old.alice.pick(history, "#1")).text


async def test_an_unrated_fight_is_in_the_history_in_its_place(env, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = await from_database(
        env,
        tmp_path,
        """INSERT INTO fight SELECT 99, game_id, system, status, revision, active_at - 60,
            origin_channel_id, channel_id, message_id, shown_revision, unshown, data
            FROM fight WHERE id = 1""",
        """UPDATE fight SET status = 'over', data = json_set(
            data, '$.data.state.fighters[1].damage', 5) WHERE id = 2""",
    )
    lines = (await old.alice.run("fight history")).message.content.splitlines()[1:]
    assert [it.partition(":d> ")[2] for it in lines] == [
        f"**Lost** vs <@{old.bob.id}> · {it}" for it in ("-16", "unrated")
    ]
    assert f"**Won** vs <@{old.bob.id}> · unrated" in (await old.alice.run("clash history")).text
    assert f"**1484** <@{ALICE}> · 0 won, 1 lost" in (await old.alice.run("fight leaderboard")).text
