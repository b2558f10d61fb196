"""A game that has put something in every table, and ways to move it and to look inside its file."""

import copy
import io
import json
import zipfile

from tests.bot.cogs.fighter.making import create
from tests.support import clashes, fights, trackers
from tests.support.mysteries import picture
from tests.support.random_tables import saved
from tests.support.table import Person

SECRETS = ("Basilisk", "Wraith", "Lich", "bishop", "Supper")


async def play_campaign(table):
    """It ends with a brawl, a clash, a challenge and a tournament unfinished."""
    await _prepare(table)
    await _use_the_table(table)
    await table.gm.run("supply add", name="Chalk")
    await table.gm.run("undo")
    await _fight(table)


async def _prepare(table):
    gm, alice = table.gm, table.alice
    await table.change_setting("Fights", "Pictures", "Off")
    await table.link_gm_channel(table.guild.create_role("Scribes"))
    await saved(table, "The bishop\nThe bishop's cook", name="Traitors")
    await gm.run("npc save", name="Lich", hp="5959")
    await gm.run("encounter start", name="Basilisk", clock="real minutes", die="d4")
    await gm.run("mystery example")
    await gm.run("mystery attach", clue="Supper", picture=("wren.png", picture()))
    await gm.run("mystery reveal", clue="neatly unbolted")
    await create(alice, "Ann")
    await clashes.write_heroes(table)


async def _use_the_table(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await alice.run("game pings", on=False)
    await alice.run("roll", dice="d20 # pickpocket", visibility="private", save_as="Sneak")
    await alice.run("roll", dice="d20 # listen", visibility="gm")
    await alice.run("supply add", name="Arrows", personal=True)
    await bob.run("supply add", name="Torches")
    await alice.run("cooker cook", item="Boot")
    await gm.run("cooker replace", part="bizarro", table="Traitors")
    await alice.run("momentum gain", dice=2)
    await alice.run(
        "maneuver", maneuver="knock down", attack="1d4+20", to_hit=5, damage="1d8", defender=bob
    )
    await alice.run("gear give", item="laser", character="Ann")
    await gm.run("gear stats", character="Orc", toughness=4)
    await alice.run("gear fire", character="Ann", skill=50, range=10, target="Orc")
    await alice.run("study start", character="Ann", score=40)
    await gm.run("initiative start")
    await alice.run("initiative join", name="alice", speed=15)
    await bob.run("initiative join", name="Bo", speed=9)
    await gm.run("initiative add", name="Wraith", speed=14, hidden=True)
    await gm.run("initiative party", action="save")
    await gm.press(trackers.board(table), "Next")


async def _fight(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await fights.rated_bout(table, alice, bob)
    await fights.close_season(table.join("manager", manage_guild=True))
    await fights.start_bout(table)
    await fights.both_move(table)
    summary = await table.spectator.press(fights.board(table), "Catch me up")
    await table.spectator.pick(summary, "Ann")
    await bob.press(await bob.run("fight concede"), "Yes")

    lobby = await gm.run("fight brawl", name="Tavern", npcs="Brawler")
    await alice.press(lobby, "Join")
    await bob.press(lobby, "Join")
    await gm.press(lobby, "Start")
    await fights.move(table)
    await gm.run("fight undo")
    await fights.move(table)

    await clashes.start_duel(table)
    await clashes.next_move(table)
    await bob.run("fight challenge", opponent=alice)
    cup = await alice.run("fight tournament", name="Cup")
    await alice.press(cup, "Enter")
    await bob.press(cup, "Enter")
    await alice.press(cup, "Make the draw")


async def elsewhere(table):
    """The same people in another server, where the GM has claimed a channel."""
    other = copy.copy(table)
    other.guild = table.env.create_guild("Elsewhere")
    other.channel = other.guild.create_text_channel("table")
    for name in ("gm", "alice", "bob", "spectator"):
        setattr(other, name, Person(other, other.guild.add_member(getattr(table, name).actor.user)))
    await table.env.settle()
    await other.gm.run("game gm")
    return other


async def export_of(table):
    answer = await table.gm.run("game export")
    assert answer.private
    return await answer.message.attachments[0].read()


async def import_into(table, content, **options):
    return await table.gm.run("game import", file=("game.zip", content), **options)


def thread_called(table, name):
    return next(thread for thread in table.channel.threads if thread.name == name)


def unpacked(content):
    """A game's files by name, with each `.jsonl` as a list of entries."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: list(map(json.loads, it.splitlines())) if name.endswith(".jsonl") else it
        for name, it in files.items()
    }


def packed(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, it in files.items():
            archive.writestr(name, "\n".join(map(json.dumps, it)) if isinstance(it, list) else it)
    return buffer.getvalue()
