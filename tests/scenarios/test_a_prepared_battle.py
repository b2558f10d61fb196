"""Six heroes hold a cutting against sixteen foes, from an empty channel, with inputs counted."""

import re
from pathlib import Path

import pytest

from tests.bot.cogs.initiative.playing import all_that_a_player_can_learn
from tests.support.table import labels_of, text_of
from tests.support.trackers import acting, board, board_text

QUARRY = (Path(__file__).parents[1] / "inputs" / "battles" / "quarry.txt").read_text("utf-8")
WEAPONS = {
    "Berit": "Pick",
    "Stig": "Pick",
    "Ysolde": "Bow",
    "Tam": "Bow",
    "Rook": "Arbalest",
    "Wren": "Darts",
}


def round_of(table):
    return int(re.search(r"Round (\d+)", board(table).embeds[0].title)[1])


async def set_up(table, start, text=QUARRY):
    """The GM's four inputs, between which each player picks a hero."""
    await table.gm.run("game gm")
    preview = await table.gm.run("battle import", file=("quarry.txt", text.encode()))
    await table.gm.press(preview, start)
    players = {name: table.join(name.lower()) for name in WEAPONS}
    for name, player in players.items():
        await player.pick(await player.press(board(table), "Join"), name)
    await table.gm.press(board(table), "Next: begin")
    return players


async def play_a_turn(table, players):
    """Make one press for whoever is up. Return the round, if it was the GM's."""
    name, number, labels = acting(table), round_of(table), labels_of(board(table))
    if name not in players:
        await table.gm.press(board(table), "Play NPCs")
        return number
    can_attack = any(label.startswith(WEAPONS[name]) for label in labels)
    await players[name].press(board(table), WEAPONS[name] if can_attack else "Next")
    assert (acting(table), round_of(table)) != (name, number)
    return None


@pytest.mark.parametrize("start", ["Start", "Start, with NPCs playing themselves"])
async def test_the_gm_presses_at_most_once_a_round_and_a_player_once_a_turn(new_table, start):
    table, pressed = new_table, []
    await table.gm.run("game gm")
    await table.change_setting("Fights", "Pictures", "Off")
    players = await set_up(table, start)
    while round_of(table) < 9 and "End fight" not in labels_of(board(table)):
        pressed += filter(None, [await play_a_turn(table, players)])
    assert pressed == (list(range(1, 9)) if start == "Start" else [])
    story = table.spectator.sees()
    assert "**4 × Digger** appear at Spoil heap!" in story
    assert "is down" in story
    assert "out of reach" not in story


async def test_no_player_learns_of_an_ambush_or_a_wave_before_it_comes(new_table):
    table = new_table
    text = QUARRY.replace("at Ledge\n", "at Ledge; hidden\n").replace(
        "4 Digger, Overseer", "4 Hound"
    )
    text += "\n# Hound\nWS 30, Toughness 3, Wounds 4, Initiative 30\nFangs: attack, damage d6\n"
    players = await set_up(table, "Start", text)

    async def known():
        await players["Tam"].press(board(table), "Catch me up")
        return await all_that_a_player_can_learn(table, players["Tam"])

    while acting(table) in players:
        await play_a_turn(table, players)
    assert board(table).attachments[0].filename == "map.png"
    assert not re.search("Lookout|Sling|Hound|quarry", await known())
    await play_a_turn(table, players)
    assert "**4 × Lookout** appear at Ledge!" in table.spectator.sees()
    assert "Lookout" in text_of(board(table))
    while (round_of(table), acting(table)) != (2, "Berit"):
        await play_a_turn(table, players)
    assert not re.search("Hound|Fangs", await known())
    while round_of(table) < 3:
        await play_a_turn(table, players)
    assert "Hound ×4 · Spoil heap" in board_text(table)
