import pytest


@pytest.fixture
async def fight(table):
    """Ana, a goblin and Bo, in that order, with Ana up."""
    await table.change_setting("Initiative", "NPC hit points", "Shown")
    await table.alice.run("initiative join", name="Ana", speed=15, hp="20")
    await table.gm.run("initiative add", name="Goblin", speed=12, hp="7")
    await table.bob.run("initiative join", name="Bo", speed=9)
    await table.gm.run("initiative next")
    return table
