import pytest

from tests.bot.cogs.initiative.playing import MIRA
from tests.support.trackers import write_sheet


@pytest.fixture
async def fight(table):
    """Ana, a goblin and Bo, in that order, with Ana up."""
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.alice.run("initiative join", name="Ana", speed=15, hp="20")
    await table.gm.run("initiative add", name="Goblin", speed=12, hp="7")
    await table.bob.run("initiative join", name="Bo", speed=9)
    await table.gm.run("initiative next")
    return table


@pytest.fixture
async def d20(table):
    """A game under `d20` in which Alice plays Mira and Bob plays Bo, with no fight yet.

    The GM has picked the order by speed, so that no die decides it.
    """
    await table.gm.run("game rulebook", name="d20")
    await table.gm.run("initiative start", mode="speed")
    await table.gm.run("initiative end")
    await write_sheet(table.alice, "Mira", MIRA)
    await write_sheet(table.bob, "Bo", "AC 12, HP 11, DEX 8")
    return table
