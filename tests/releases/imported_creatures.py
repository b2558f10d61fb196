"""Two games in which release 0.2.0 imported creatures, and left a fight with them running.

One plays by `d20` as it was shipped, and the other by an edited copy. The folder
`imported-creatures` was written in a checkout of 0.2.0, by `python -P THIS_FILE FOLDER` with that
checkout on the path. So this file imports only what that release has too.
"""

import asyncio
import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from storage.engine.restoring import back_up
from tests.releases.__main__ import simulation
from tests.releases.server import describe
from tests.support.campaigns import export_of
from tests.support.table import Table
from tests.support.trackers import board, write_sheet

HOUSE_RULE = ("AC = 10", "AC = 11")
_MIRA = "AC 14, HP 60, DEX 12\nMace: attack, bonus +4, damage 1d6+2"
_BLOCKS = """Bog Warden
Large giant, neutral
Armor Class 15 (natural armor)
Hit Points 60 (8d10 + 16)
Speed 30 ft.
STR DEX CON INT WIS CHA
18 (+4) 14 (+2) 14 (+2) 7 (-2) 9 (-1) 7 (-2)
Senses passive Perception 9
Challenge 4 (1,100 XP)
Regeneration. The warden regains 5 hit points at the start of its turn. If it takes fire damage, \
this trait doesn't function at the start of its next turn.
Actions
Multiattack. The warden makes three attacks: one with its bite and two with its rakes.
Bite. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 7 (1d6 + 4) piercing damage.
Rake. Melee Weapon Attack: +6 to hit, reach 5 ft., one target. Hit: 6 (1d4 + 4) slashing damage.

Fen Adder
Small beast, unaligned
Armor Class 12
Hit Points 9 (2d6 + 2)
Speed 20 ft.
STR DEX CON INT WIS CHA
8 (-1) 10 (+0) 12 (+1) 2 (-4) 10 (+0) 3 (-4)
Senses passive Perception 10
Challenge 1/4 (50 XP)
Pack Tactics. The adder has advantage on an attack roll against a creature if one of its allies \
is within 5 feet of that creature.
Actions
Fang. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 4 (1d4 + 2) piercing damage, \
and the target must make a DC 11 Constitution saving throw, taking 7 (2d6) poison damage on a \
failed save, or half as much damage on a successful one.
"""


async def exported_sheet(person, name):
    [file] = (await person.run("character export", name=name)).message.attachments
    return (await file.read()).decode()


async def exported_rulebook(person):
    [file] = (await person.run("game rulebook")).message.attachments
    return (await file.read()).decode()


async def rewrite(person, name, old, new):
    """Change some words on a sheet, through its form."""
    form = await person.run("character edit", name=name)
    fields = (row.get("component") or row["components"][0] for row in form.form["components"])
    texts = {field["custom_id"]: field.get("value", "") for field in fields}
    assert old in texts["sheet"], texts
    await person.fill(form, **texts | {"sheet": texts["sheet"].replace(old, new)})


async def play(table, *, is_edited):
    """It stops in round 1, with Mira up. The last change gives the adder's fang a bonus of 9."""
    gm = table.gm
    await gm.run("game gm")
    await gm.run("game rulebook", name="d20")
    if is_edited:
        text = (await exported_rulebook(gm)).replace(*HOUSE_RULE, 1)
        await gm.run("game rulebook", file=("ours.toml", text.encode()))
    await write_sheet(table.alice, "Mira", _MIRA)
    await gm.press(await gm.run("npc import", file=("fen.txt", _BLOCKS.encode())), "Save all")
    await rewrite(gm, "Bog Warden", "AC 15", "AC 17")
    await rewrite(gm, "Bog Warden", "1d6+4", "1d8+4")
    await gm.run("initiative start")
    await table.alice.run("initiative join")
    await gm.run("npc add", name="Bog Warden")
    await gm.run("npc add", name="2 Fen Adder")
    for _ in range(2):
        await gm.run("initiative next")
    await gm.run("initiative damage", name="Bog Warden", amount="20")
    await rewrite(gm, "Fen Adder", "bonus 4", "bonus 9")


async def make(folder, scratch):
    seen = {}
    async with simulation(scratch / "played.db") as env:
        table = Table(env)
        places = {"shipped": table.channel, "edited": table.guild.create_text_channel("edited")}
        await env.settle()
        for name, table.channel in places.items():
            await play(table, is_edited=name == "edited")
            (folder / f"{name}.zip").write_bytes(await export_of(table))
            seen[name] = {
                "board": board(table).embeds[0].description,
                "rulebook": await exported_rulebook(table.gm),
                "Bog Warden": await exported_sheet(table.gm, "Bog Warden"),
                "Fen Adder": await exported_sheet(table.gm, "Fen Adder"),
            }
        await back_up(env.bot.database, folder / "database.sqlite")
        server = describe(table)
    (folder / "database.sqlite").chmod(0o644)
    with closing(sqlite3.connect(folder / "database.sqlite")) as connection:
        connection.executescript("VACUUM; PRAGMA journal_mode=DELETE")
    for name, content in {"server": server, "seen": seen}.items():
        (folder / f"{name}.json").write_text(json.dumps(content) + "\n")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch_folder:
        asyncio.run(make(Path(sys.argv[1]), Path(scratch_folder)))
