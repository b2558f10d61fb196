"""Sheets and steps that the tests of refereed fights share."""

from tests.support.trackers import board, write_sheet

MIRA = """AC 16, HP 20, DEX 18, Slots 3/3
Mace: attack, bonus +4, damage 1d6+2 bludgeoning
Scorch: DEX save, DC 13, damage 2d6 fire, area, costs 1 Slots
Taint: attack, bonus +4, damage 1d4 poison, gives Poisoned
Cure: heal, amount 1d8"""
OGRE = "AC 11, HP 59, DEX 12\nClub: attack, bonus +6, damage 1d12 bludgeoning"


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
    return await person.fill(await person.press(account, "Amend"), who=["0"], amount=amount)
