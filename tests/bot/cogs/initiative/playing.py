"""Sheets and steps that the tests of refereed fights share."""

from tests.support.table import controls_of, text_of
from tests.support.trackers import board, write_sheet

MIRA = """AC 16, HP 20, DEX 18, Slots 3/3
Mace: attack, bonus +4, damage 1d6+2 bludgeoning
Scorch: DEX save, DC 13, damage 2d6 fire, area, costs 1 Slots
Taint: attack, bonus +4, damage 1d4 poison, gives Poisoned
Cure: heal, amount 1d8"""
OGRE = "AC 11, HP 59, DEX 12\nClub: attack, bonus +6, damage 1d12 bludgeoning"
QUILL = """AC 13, HP 30, DEX 8, Slots1 2/2
Staff: attack, bonus 4, damage 1d6 bludgeoning
Has: Shield"""
DUELLIST = """AC 12, HP 20, DEX 4
Sabre: attack, bonus 3, damage 1d6
Has: Parry 3
Ask: Parry"""


async def save_npc(table, name, sheet):
    await write_sheet(table.gm, name, sheet, npc=True)


async def begin(table, *foes):
    """Mira and some saved creatures, with the fastest up."""
    await table.alice.run("initiative join")
    for foe in foes:
        await table.gm.run("npc add", name=foe)
    await table.gm.press(board(table), "Next")


async def details(person):
    return (await person.run("initiative details")).text


async def card(person, name=None):
    return (await person.run("character show", **({"name": name} if name else {}))).text


async def amend(person, account, amount):
    """Amend the result for an account's first target."""
    form = await person.press(account, "Amend")
    first = form.form["components"][0]["component"]["options"][0]
    return await person.fill(form, who=[first["value"]], amount=amount)


async def d20_fight(table, hero, foe=OGRE, *, thread=False, **options):
    """Alice's Quill against the GM's Ogre, with the faster up. `options` are for adding the foe."""
    await table.gm.run("game rulebook", name="d20")
    await write_sheet(table.alice, "Quill", hero)
    await save_npc(table, "Ogre", foe)
    await table.gm.run("initiative start", mode="speed", thread=thread)
    place = table.channel.threads[0] if thread else table.channel
    await table.alice.run("initiative join", at=place)
    await table.gm.run("initiative add", name="Ogre", at=place, **options)
    await table.gm.press(board(table, place), "Next")
    return place


def last(table):
    return table.spectator.history()[-1]


def direct(person):
    return person.actor.user.dm_channel.history()[-1]


def options_of(message, menu):
    """Return the labels in the menu whose placeholder starts so."""
    [found] = (
        each for each in controls_of(message) if each.get("placeholder", "").startswith(menu)
    )
    return [option["label"] for option in found["options"]]


async def all_that_a_player_can_learn(table, person):
    """Pry by every route, and return the text of all that they have been shown."""
    for command in ("initiative details", "initiative undo", "recap", "screen", "undo"):
        await person.run(command)
    download = await person.press(await person.run("privacy"), "Download")
    directs = person.actor.user.dm_channel.history()
    places = (table.channel, *table.channel.threads)
    file = (await download.message.attachments[0].read()).decode()
    return "\n".join([*map(person.sees, places), *map(text_of, directs), file])
