"""A fight that release 0.2.0 left unfinished, and the ways in which that release went on with it.

The folder `mid-fight` was written in a checkout of 0.2.0, by `python -P THIS_FILE FOLDER` with that
checkout on the path. So this file imports only what that release has too.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from storage.engine.restoring import back_up, restore
from tests.releases.__main__ import simulation
from tests.releases.server import OldTable, describe, presses_on_offer
from tests.support.campaigns import export_of
from tests.support.table import Table
from tests.support.trackers import board, write_sheet

_MIRA = """AC 16, HP 24, DEX 18, Slots 3/3
Mace: attack, bonus +4, damage 1d6+2
Smite: attack, bonus +4, damage 2d6, costs 1 Slots
Items: rope, 12 gold"""
_TAM = """AC 13, HP 18, DEX 12, Arrows 5/5
Bow: attack, bonus +5, damage 1d8, costs 1 Arrows
Jeer: WIS save, DC 12, gives Frightened until the start of my next turn"""
_NEWT = """AC 12, HP 15, DEX 14, Spits 2/2
Bite: attack, bonus +3, damage 1d6
Spit: CON save, DC 13, damage 1d4, gives Poisoned until saved, costs 1 Spits
Slime: DEX save, DC 13, gives Restrained until the end of their next turn"""
_LURKER = "AC 14, HP 31, DEX 8\nClaw: attack, bonus +5, damage 1d8"


async def play(table):
    """It stops in round 2, with Newt 2 up."""
    gm, alice, bob = table.gm, table.alice, table.bob

    async def act(person, faces, **options):
        table.dice.load(*faces)
        answer = await person.run("action", **options)
        assert not answer.private, answer.text

    await gm.run("game rulebook", name="d20")
    await table.change_setting("Maneuvers", "Criticals", "Never")
    await write_sheet(alice, "Mira", _MIRA)
    await write_sheet(bob, "Tam", _TAM)
    await write_sheet(gm, "Newt", _NEWT, npc=True)
    await write_sheet(gm, "Lurker", _LURKER, npc=True)
    await gm.run("initiative start")
    for person in (alice, bob):
        await person.run("initiative join")
    await gm.run("npc add", name="Newt", count=2)
    await gm.run("npc add", name="Lurker", hidden=True)
    await gm.run("initiative add", name="Bandit", speed=5, hp="9", hide_hp=True)
    await gm.run("initiative next")
    await gm.run("initiative condition", name="Tam", condition="Blessed", rounds=3)
    await gm.run("initiative condition", name="Newt 1", condition="Marked", rounds=1)
    for _ in range(5):
        await gm.run("initiative next")

    await gm.run("initiative damage", name="Lurker", amount="7")
    await gm.run("initiative damage", name="Bandit", amount="2")
    await gm.run("initiative edit", name="Mira", temporary=5)
    for name, condition, length in [
        ("Newt 2", "Prone", {}),
        ("Tam", "Cursed", {}),
        ("Mira", "Dodging", {"rounds": 1, "at_start": True}),
        ("Mira", "Warded", {"rounds": 600}),
        ("Newt 1", "Slowed", {"rounds": 2}),
        ("Bandit", "Dazzled", {"rounds": 2, "whose": "Mira"}),
        ("Lurker", "Burning", {"rounds": 2}),
        ("Newt 2", "Blinded", {"save": "CON save, DC 15"}),
    ]:
        await gm.run("initiative condition", name=name, condition=condition, **length)
    await act(gm, (2, 3), name="Spit", by="Newt 1", target="Mira")
    await act(gm, (2, 1), name="Slime", by="Newt 2", target="Tam")
    await act(bob, (2,), name="Jeer", target="Bandit")
    await act(alice, (15, 15, 3, 3), name="Smite", target="Newt 1")
    await gm.run("initiative next")
    table.dice.load(15)
    await gm.run(
        "maneuver", maneuver="knock down", attack="d20+3", to_hit=13, damage="4", defender=bob
    )
    table.dice.load(15, 15, 5)
    await gm.pick(board(table), "Maneuver: disarm")
    await gm.pick(board(table), "Mira", menu="Target")
    await gm.press(board(table), "Bite")
    await table.change_setting("Initiative", "Confirm results", "On")
    await act(bob, (18, 18, 2, 6), name="Bow", target="Newt 1")
    await gm.run("initiative damage", name="Newt 2", amount="4")


async def look(table):
    """Return what the board, the GM's details and the players' sheets say."""
    await table.gm.run("initiative show")
    details = (await table.gm.run("initiative details")).message
    seen = {
        "board": board(table).embeds[0].description,
        "details": details.embeds[0].description if details.embeds else details.content,
    }
    return seen | await sheets(table)


async def sheets(table):
    seen = {}
    for person, name in ((table.alice, "Mira"), (table.bob, "Tam")):
        [file] = (await person.run("character export", name=name)).message.attachments
        seen[name] = (await file.read()).decode()
    return seen


async def pass_turns(table):
    """Every save is a 1 for five turns, and a 20 from then on."""
    for turn in range(15):
        with fixed(table.dice, 1 if turn < 5 else 20):
            await table.gm.run("initiative next")
        yield await look(table)


async def go_back(table):
    for _ in range(3):
        await table.gm.run("initiative back")
        yield await look(table)


async def undo(table):
    for _ in range(22):
        await table.gm.run("initiative undo")
        yield await look(table)


def fixed(dice, face):
    return patch.object(dice, "roll", lambda sides: min(face, sides))


SEQUELS = {sequel.__name__: sequel for sequel in (pass_turns, go_back, undo)}


async def make(folder, scratch):
    database_file = folder / "database.sqlite"
    async with simulation(scratch / "played.db") as env:
        table = Table(env)
        await env.settle()
        await table.gm.run("game gm")
        await play(table)
        await back_up(env.bot.database, database_file)
        server = describe(table)
        presses = {press["message"]["id"]: press["message"] for press in presses_on_offer(table)}
        (folder / "game.zip").write_bytes(await export_of(table))
        seen = {"start": await look(table)}
    database_file.chmod(0o644)
    with closing(sqlite3.connect(database_file)) as connection:
        connection.executescript("VACUUM; PRAGMA journal_mode=DELETE")
    for name, sequel in SEQUELS.items():
        async with simulation(scratch / f"{name}.db") as env:
            table = OldTable(env, server)
            await env.settle()
            await restore(env.bot.database, database_file)
            await table.restart()
            seen[name] = [each async for each in sequel(table)]
    files = {"server": server, "messages": list(presses.values())[::-1], "seen": seen}
    for name, content in files.items():
        (folder / f"{name}.json").write_text(json.dumps(content) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch_folder:
        asyncio.run(make(Path(sys.argv[1]), Path(scratch_folder)))
