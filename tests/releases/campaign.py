"""Play that leaves something in every table and every stored format, and much of it unfinished."""

from io import BytesIO
from random import Random

from PIL import Image

from storage.features.heroes import HERO_DRAFTS, EditedSheet, HeroDraft
from tests.support.clashes import next_move, start_duel, write_heroes
from tests.support.fights import (
    board,
    close_season,
    exported,
    move,
    play_out,
    rated_bout,
    start_bout,
)
from tests.support.random_tables import pasted, saved
from tests.support.trackers import board as tracker


async def play(table):
    """Gives the fights' records, by name."""
    await set_up(table)
    await make_characters(table)
    records = await fight(table)
    await run_the_table(table)
    await roll(table)
    await use_the_kit(table)
    await investigate(table)
    await run_the_evening(table)
    await referee(table)
    await prepare_a_battle(table)
    return records


async def set_up(table):
    await table.link_gm_channel(table.guild.create_role("Scribes"))
    await table.change_setting("Fight house rules", "Round limit", "5 rounds")
    await table.bob.run("game pings", on=False)
    await table.bob.run("help")


async def make_characters(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await alice.press(await alice.run("fighter create", name="Zoë 🥊"), "Save")
    await gm.run("fighter wound", name="Zoë", lethal=1, nonlethal=2)
    await alice.run("fighter weapon", weapon="sabre")
    await bob.run("fighter create", name="Unsaved")
    await write_heroes(table, {"powers": [{"name": "Thunder", "cost": 1, "bonus": "1d6"}]})
    await gm.fill(await gm.run("npc import"), text="Newt: 2 HP, 4 STR, bite (d4)")
    await gm.run("hero budget", traits="d12, d10, d8")
    await gm.run("hero approve", name="Mei")
    await bob.fill(await bob.run("hero create"), name="Unsound", traits="Luck d7")
    async with table.bot.database.write(table.guild.id) as session:  # as release 0.1.0 stored it
        draft = HeroDraft(EditedSheet(), "Unsound", "Luck d7")
        await HERO_DRAFTS.add(
            session, table.channel.id, draft, name=None, audience="owner", owner_id=bob.id
        )
    for command in ("fighter show", "fighter delete", "hero show", "hero delete"):
        await alice.run(command, name="Mei" if command.startswith("hero") else "Zoë")


async def fight(table):
    gm, alice, bob, spectator = table.gm, table.alice, table.bob, table.spectator
    records = {}
    await start_bout(table)
    await spectator.pick(await spectator.press(board(table), "Catch me up"), "bob")
    await play_out(table, Random(1).choice)
    records["bout"] = await exported(gm)
    await rated_bout(table, alice, bob)
    await close_season(table.join("manager", manage_guild=True))
    await rated_bout(table, bob, alice)
    await alice.run("fight history")

    await gm.run("clash scene", scenery="the bell, the gate")
    await start_duel(table)
    for _ in range(3):
        await next_move(table)
    records["unfinished-clash"] = await exported(gm, "clash")

    lobby = await gm.run("fight brawl", name="Alley", npcs="Brawler")
    await alice.press(lobby, "Join")
    await gm.press(lobby, "Start")
    await move(table)
    await move(table)
    await gm.run("fight undo")
    records["unfinished-brawl"] = await exported(gm)
    await alice.press(board(table), "More")

    await gm.run("clash exhibition", strength="novice")
    await table.env.advance_time(900)
    records["clash"] = await exported(gm, "clash")

    await bob.run("fight challenge", opponent=gm)
    await bob.press(await gm.run("clash start", name="Teahouse", npcs="Jade Colossus"), "Join")
    cup = await gm.run("fight tournament", name="Cup")
    for person in (alice, bob):
        await person.press(cup, "Enter")
    return records


async def run_the_table(table):
    gm, alice, bob = table.gm, table.alice, table.bob
    await saved(table, "d2 Road\n1. 2d4 Wolf\n2. A pedlar")
    await pasted(table, "d2 Unsaved\n1. Rain\n2. Fog")
    await gm.run("table roll", name="Road")
    await gm.run("table delete", name="Road")
    await gm.run("npc save", name="Wolf", speed=12, hp="11", rolls="Bite: 2d4")
    await gm.run("npc show", name="Wolf")
    await gm.run("encounter start", name="Night", table="Road")
    await gm.run("encounter trigger", name="Night")
    await gm.run("encounter start", name="Patrol", clock="real minutes", die="d4")
    await gm.run("encounter status")
    await bob.press(await alice.run("supply add", name="Torches"), "Use")
    await gm.run("cooker replace", part="bizarro", table="Road")
    await bob.run("cooker cook", item="Boot")
    await alice.run("momentum gain", dice=2)

    await gm.run("initiative start")
    await alice.run("initiative join", name="Ana", speed=15, hp="20")
    await gm.run("initiative party", action="save")
    await gm.run("npc add", name="Wolf")
    await gm.run("initiative condition", name="Wolf", condition="Prone", rounds=3)
    await gm.press(tracker(table), "Next")
    await gm.run("initiative details")


async def roll(table):
    alice = table.alice
    await alice.run("roll", dice="4d6kh3 # Strength", save_as="Stat")
    await alice.run("roll", dice="d20", visibility="private")
    await alice.run("roll", dice="2d6+1")
    await alice.run("step", skill=5, penalty=1)
    await alice.run("handedness")
    table.dice.load(10)
    await alice.run(
        "maneuver", maneuver="disarm", attack="d20+9", to_hit=15, damage="d8", defender=table.bob
    )


async def use_the_kit(table):
    gm, alice = table.gm, table.alice
    await gm.run("gear define", name="Doom ray", short=5, long=10, extreme=20, damage="2d10")
    await gm.run("gear locations", head=10)
    await alice.run("gear give", item="handheld", character="Ana")
    await alice.run("gear show", character="Ana")
    await alice.run("gear fire", character="Ana", skill=50, range=5, target="Wolf")
    await gm.pick(await gm.run("tactics plan"), "Packed tight")
    await gm.run("tactics attack", skill=30, attackers=2, damage="d6+3", target="Ana")
    await gm.run("study define", name="Star chart", hours=4, deed="Sail", components="Ink, Brass")
    await alice.run("study start", score=40, character="Ana", project="Star chart")
    await alice.run("study log", hours=5, character="Ana")
    await gm.run("gunfighter weapon", name="Colt", kind="pistol", aim_table="-18, -11, -9")
    await gm.run("gunfighter figures", off_hand=-8)
    await alice.run("gunfighter create", name="Kid", intelligence=12)
    await alice.run("gunfighter learn", move="aim", chance=100, source="combat")
    await alice.run("gunfighter shot")


async def referee(table):
    gm, bob = table.gm, table.bob
    await gm.run("game rulebook", name="d20")
    sheet = "AC 16, HP 20/24, Slots 3/3\nMace: attack, bonus +4, damage 1d6+2\nItems: 12 gold"
    await bob.fill(await bob.run("character create"), name="Mira", sheet=sheet)
    await bob.press(tracker(table), "Join")
    table.dice.load(15, 3)
    await bob.run("action", name="Mace", target="Wolf")
    rolls = await gm.press(await gm.run("screen"), "Call for a roll")
    await gm.fill(await gm.pick(rolls, "DEX save"), DC="12", harm="1d4 fire")


async def prepare_a_battle(table):
    gm, text = (
        table.gm,
        "Zones: Hall - Door (narrow 2) - Den (cover)\nEnemies: 2 Wolf at Den; holds",
    )
    for name in ("The den", "Unsaved"):
        preview = await gm.fill(await gm.run("battle import"), text=text, name=name)
        if name == "The den":
            await gm.press(preview, "Save")
    panel = (await gm.run("initiative details")).messages[0]
    await gm.fill(await gm.press(panel, "Zones"), layout=["Hill"])
    await table.bob.run("initiative lend", friend=table.alice)
    await gm.run("supply add", name="Chalk")
    await gm.run("undo")


async def investigate(table):
    gm, picture = table.gm, BytesIO()
    Image.new("RGB", (8, 8), "teal").save(picture, "PNG")
    await gm.run("mystery example")
    await gm.run("mystery attach", clue="Supper is laid", picture=("note.png", picture.getvalue()))
    await gm.run("mystery reveal", clue="Supper is laid")
    await gm.run("mystery draw", lead="The wreck")
    await table.alice.run("mystery board")


async def run_the_evening(table):
    gm, alice = table.gm, table.alice
    await gm.run("supply add", name="Lamp oil", burns="1 turn")
    await gm.press(await gm.run("screen"), "+1 turn")
    await alice.fill(await alice.press(await alice.run("recap"), "Add a note"), note="We rest.")
    await alice.run("supply use", name="Lamp oil")
    await alice.run("undo")
