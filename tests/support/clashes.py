"""Setting up and steering a hosted clash."""

from bot.fight_host import hosted
from tests.support.fights import board, up
from tests.support.heroes import import_hero
from tests.support.table import LoadedDice, labels_of

MEI = {"name": "Mei", "traits": {"Boxing": 10, "Wits": 8}, "speed": 0}
ROCK = {"name": "Rock", "traits": {"Stone": 10, "Looming": 8}, "speed": -1}


def load_fight_dice(monkeypatch):
    """Dice to `load` in place of a fight's sealed ones, which no test can steer."""
    dice = LoadedDice()
    dice.counter = 0
    monkeypatch.setattr(hosted, "ProvableDice", lambda *_: dice)
    return dice


async def write_heroes(table, mei=None):
    await import_hero(table.alice, MEI | (mei or {}))
    await import_hero(table.bob, ROCK)


async def start_duel(table):
    """Alice's Mei, who moves first, against Bob's Rock."""
    challenge = await table.alice.run("clash challenge", opponent=table.bob, hero="Mei")
    await table.bob.press(challenge, "Accept")
    return challenge


async def press(table, label):
    """As whoever is up."""
    return await up(table).press(board(table), label)


async def next_move(table):
    """Press the first button of whatever the board asks for."""
    answer = await press(table, labels_of(board(table))[0])
    assert not answer.private, answer.text
    return answer


async def start_open_clash(table):
    """The GM's clash between Alice's hero and Bob's, which draws on the scene's momentum."""
    lobby = await table.gm.run("clash start")
    await table.alice.press(lobby, "Join")
    form = await table.bob.press(lobby, "Change hero")
    await table.bob.fill(
        form, fighter=[form.form["components"][0]["component"]["options"][0]["value"]], side="Foes"
    )
    return await table.gm.press(lobby, "Start")
