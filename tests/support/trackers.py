"""Finding the initiative tracker in a channel, as a person scrolling up would."""

import re

from tests.support.table import labels_of, text_of


def boards(table, channel=None):
    return [it for it in table.spectator.history(channel) if "Back" in labels_of(it)]


def board(table, channel=None):
    [live] = boards(table, channel)
    return live


def board_text(table):
    return text_of(board(table))


def story(table):
    """The messages' own text, without the board, which repeats the latest result."""
    return "\n".join(message.content for message in table.spectator.history())


def acting(table):
    return re.search(r"▶️ `.*?` ~*\*\*(.*?)\*\*", board(table).embeds[0].description)[1]


async def pass_turns(table, count):
    """The GM presses Next, and this gives who was up after each press."""
    names = []
    for _ in range(count):
        await table.gm.press(board(table), "Next")
        names.append(acting(table))
    return names


async def write_sheet(person, name, text, *, npc=False):
    return await person.fill(await person.run("character create", npc=npc), name=name, sheet=text)
