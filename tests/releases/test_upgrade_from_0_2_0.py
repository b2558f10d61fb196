"""What releases up to 0.2.0 left in old shapes is converted, in a database or in a game file."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from rules.systems import SYSTEMS
from storage.documents.undo import undo_entry
from storage.features.fights import MOVE, moves_of
from storage.features.reruns import state_before
from storage.migrations import from_0005
from tests.releases import FOLDER
from tests.releases.databases import start_on
from tests.releases.server import OldTable
from tests.support.campaigns import import_into, packed, unpacked
from tests.support.dumps import dump
from tests.support.postgres import ENGINES
from tests.support.table import text_of

DAY = 86400
GAME_FILES = {"0.1.0": "version-1.zip", "0.2.0": "version-2.zip"}


@pytest.fixture(params=ENGINES)
def engine(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # PostgreSQL's backup goes to the working folder.
    return request.param


def age(kind, data):
    """Add what 0.1.0 could store and the fixtures lack: typed sides, and a drawn tournament."""
    if kind == "party":
        data["members"][0]["stats"]["side"] = "Players"
    elif kind == "tactics.attack":
        data["side"] = "The party"
    elif kind == "sheet.tracker":
        data["side"] = "foes"
    elif kind == "club.tournament":
        data["draw"] = {"places": [0, 1], "winners": [[None]]}
        for field in ("pace", "deadlines", "defaulted"):
            data.pop(field, None)


def aged(kind, text):
    if stored := json.loads(text):
        age(kind, stored["data"])
    return json.dumps(stored)


async def old_table(env, release):
    table = OldTable(env, json.loads((FOLDER / release / "server.json").read_text()))
    await env.settle()
    return table


async def from_database(env, tmp_path, release, *statements):
    path = shutil.copy(FOLDER / release / "database.sqlite", tmp_path / "old.db")
    with closing(sqlite3.connect(path)) as old, old:
        old.create_function("aged", 2, aged)
        old.execute("UPDATE piece SET data = aged(kind, data)")
        old.execute("UPDATE sheet SET data = aged('sheet.' || kind, data)")
        for statement in statements:
            old.execute(statement)

    table = await old_table(env, release)
    await start_on(table, path)
    return table


async def from_game_file(env, _, release):
    files = unpacked((FOLDER / "game-files" / GAME_FILES[release]).read_bytes())
    for piece in files["pieces.jsonl"]:
        age(piece["kind"], piece["document"]["data"])
    for character in files["characters.jsonl"]:
        for kind, sheet in character["sheets"].items():
            age(f"sheet.{kind}", sheet["data"])
    table = await old_table(env, release)
    await table.gm.run("game gm")
    assert "Imported" in (await import_into(table, packed(files))).text
    return table


@pytest.fixture(params=GAME_FILES)
def release(request):
    return request.param


@pytest.fixture(params=[from_database, from_game_file])
async def old(request, env, tmp_path, release):
    return await request.param(env, tmp_path, release)


def of_kind(rows, kind):
    return [row for row in rows if row["kind"] == kind]


async def test_no_old_field_or_name_of_a_side_is_left(old):
    rows = await dump(old.bot.database)
    [scene], [party], [attack], [plan] = (
        of_kind(rows["piece"], kind)
        for kind in ("clash.scene", "party", "tactics.attack", "tactics.plan")
    )
    fields = {field for carried in scene["data"]["data"]["cast"] for field in carried}
    assert fields == {"name", "user_id", "energy_spent"}
    assert {"state_before" in move["data"]["data"] for move in rows["move"]} == {False}
    assert party["data"]["data"]["members"][0]["stats"]["side"] == "Party"
    assert attack["data"]["data"]["side"] == "Party"
    assert (plan["name"], plan["key"]) == ("Enemies", "enemies")
    sheets = of_kind(rows["sheet"], "tracker")
    assert {sheet["data"]["data"]["side"] for sheet in sheets} == {"Enemies"}

    await old.gm.run("tactics use", tactic="Charge", side="Foes")
    [used] = of_kind((await dump(old.bot.database))["piece"], "tactics.plan")
    assert (used["id"], used["revision"]) == (plan["id"], plan["revision"] + 1)


async def test_a_tournament_under_way_gets_slow_deadlines(old):
    async def reminders_after(days):
        await old.env.advance_time(days * DAY)
        return sum("your match" in message.content for message in old.spectator.history())

    await old.env.advance_time(10)
    assert await reminders_after(3) == 0
    assert await reminders_after(2) == 1
    await old.env.advance_time(2 * DAY)
    await old.env.advance_time(10)
    assert any("is the champion!" in text_of(message) for message in old.spectator.history())


async def test_the_rules_work_out_every_state_that_a_move_used_to_hold(env, tmp_path, monkeypatch):
    monkeypatch.setattr(from_0005, "_ROWS_AT_ONCE", 4)
    await from_database(env, tmp_path, "0.1.0")
    with closing(sqlite3.connect(tmp_path / "old.db")) as original:
        moves = original.execute(
            "SELECT move.id, fight_id, system, move.data FROM move "
            "JOIN fight ON fight.id = fight_id WHERE by_person AND NOT undone"
        ).fetchall()
    assert len(moves) > 5
    for move_id, fight_id, name, text in moves:
        system, stored = SYSTEMS[name], json.loads(text)
        async with env.bot.database.read() as session:
            log = await moves_of(session, fight_id)
        assert MOVE.load(stored) in [entry.move for entry in log]
        held = system.save(system.load(stored["data"]["state_before"]))
        assert state_before(system, log, move_id) == held
    assert "state_before" not in json.dumps((await dump(env.bot.database))["move"])


async def test_two_plans_for_one_side_are_both_kept(env, tmp_path):
    await from_database(
        env,
        tmp_path,
        "0.1.0",
        """INSERT INTO piece (id, game_id, kind, key, name, audience, revision, unshown, data)
            SELECT 99, game_id, kind, 'enemies', 'Enemies', audience, revision, unshown, data
            FROM piece WHERE kind = 'tactics.plan'""",
    )
    plans = of_kind((await dump(env.bot.database))["piece"], "tactics.plan")
    assert {plan["id"]: plan["name"] for plan in plans} == {28: "Enemies", 99: "Enemies 2"}


async def test_an_undo_brings_no_old_name_back(env, tmp_path):
    old = await from_database(
        env,
        tmp_path,
        "0.2.0",
        "UPDATE piece SET name = 'Foes', key = 'foes' WHERE kind = 'tactics.plan'",
        """INSERT INTO log_entry (id, game_id, topic, at, audience, undone, data)
            SELECT 999, game_id, kind, 0, 'gm', 0, '{"version": 1, "data": {"what": "a change"}}'
            FROM piece WHERE kind = 'party'""",
        """INSERT INTO piece_history (piece_id, change, entry_id, data_before, name_before)
            SELECT id, 'a change', 999, data, name FROM piece
            WHERE kind IN ('party', 'tactics.plan')""",
        """INSERT INTO progress_history (entry_id, game_id, character_id, kind, data)
            SELECT 999, game_id, id, 'sheet.tracker',
                json_object('before', json(data), 'after', json(data))
            FROM sheet JOIN character ON id = character_id
            WHERE kind = 'tracker' AND owner_id IS NULL AND NOT removed""",
    )
    async with old.bot.database.write(old.guild.id) as session:
        undone = await undo_entry(session, 999)
    assert undone.characters
    rows = await dump(old.bot.database)
    [party], [plan] = (of_kind(rows["piece"], kind) for kind in ("party", "tactics.plan"))
    assert undone.pieces.keys() == {party["id"], plan["id"]}
    assert plan["name"] == "Enemies"
    assert party["data"]["data"]["members"][0]["stats"]["side"] == "Party"
    assert "foes" not in json.dumps(rows["sheet"])
