"""Playing a hosted fight through its board, whatever the dice do."""

import json
import re

from rules.fights.provable import verify
from rules.fights.records import replay
from rules.systems import SYSTEMS
from tests.support.table import labels_of, text_of

NOT_MOVES = ("Coach", "Catch me up", "More", "Tap out", "Concede", "Back", "Flee")


def arena(table):
    """The newest fight's thread, or the channel itself if there is none."""
    return max(table.channel.threads, key=lambda thread: thread.id, default=table.channel)


def board(table, at=None):
    """The newest message with a live board, or None."""
    history = table.spectator.history(at or arena(table))
    return next((it for it in reversed(history) if "Catch me up" in labels_of(it)), None)


def up(table, at=None):
    """The person whom the board asks to move."""
    asked = int(re.search(r"👉 <@(\d+)>", board(table, at).content)[1])
    return next(it for it in (table.gm, table.alice, table.bob) if it.id == asked)


def waiting(table):
    """Whichever of the two players is not up."""
    return table.bob if up(table) is table.alice else table.alice


def moves_on(message):
    return [label for label in labels_of(message) if label not in NOT_MOVES]


async def start_bout(table, **options):
    challenge = await table.alice.run("fight challenge", opponent=table.bob, **options)
    return await table.bob.press(challenge, "Accept")


async def move(table, choose=lambda moves: moves[0], at=None):
    """Press through to a whole move for whoever is up, and give the last answer."""
    player = up(table, at)
    while True:
        message = board(table, at)
        answer = await player.press(message, choose(moves_on(message)))
        assert not answer.private, answer.text
        if "Back" not in labels_of(answer.messages[0]):
            return answer


async def concede(person, command="fight", **options):
    return await person.press(await person.run(f"{command} concede", **options), "Yes")


async def both_move(table, at=None):
    """Which a bout needs in order to be rated. Nobody is hurt."""
    for _ in range(2):
        await move(table, lambda moves: "Defend", at)


async def rated_bout(table, winner, loser):
    await loser.press(await winner.run("fight challenge", opponent=loser), "Accept")
    await both_move(table)
    await concede(loser, at=arena(table))


async def close_season(manager):
    seasons = await manager.press(await manager.run("fight leaderboard"), "Seasons")
    return await manager.press(await manager.press(seasons, "Close season"), "Yes")


async def play_out(table, choose=lambda moves: moves[0], at=None):
    answers = []
    while board(table, at):
        answers.append(await move(table, choose, at))
        assert len(answers) < 400, text_of(board(table, at))
    return answers


async def exported(person, command="fight", **options):
    answer = await person.run(f"{command} export", **options)
    return json.loads(await answer.message.attachments[0].read())


def verified(record):
    """The summary of a record's replay, once every die has been checked."""
    fight = replay(record, SYSTEMS)
    verify(record, fight.dice)
    return fight.summary
