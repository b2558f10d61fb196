"""Telling the GM of an encounter, and then the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import discord

from bot.cogs.encounter.timers import NOTICE, note_gm_present
from bot.cogs.fight.fight_type import FIGHTS
from bot.cogs.initiative import joining
from bot.cogs.initiative.board import post_apart, receipt
from bot.cogs.initiative.editing import changing_tracker
from bot.core import colours
from bot.core.actions import action
from bot.core.alarm_clock import RETRY_SECONDS
from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, post_or_fall_back
from bot.core.clock import now
from bot.core.controls import Row, button
from bot.core.replies import Reply, update, whisper
from bot.core.text import clip, listed, plain
from bot.core.transactions import changing, reading
from bot.fight_host.lobby.open_fights import admit_npcs, show_newcomers_apart
from bot.play.gm_messages import table_channel_id, tell_gms
from rules.refusal import Refusal
from storage.alarms import Alarm, set_alarm
from storage.characters import characters_for
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.encounters import ENCOUNTERS, TIMERS, Encounter
from storage.features.fighters import FIGHTERS
from storage.games import find_game
from storage.viewer import Game, Viewer


def card(piece: Piece[Encounter], text: str = "") -> Reply:
    """For the GM alone. Its controls name the game, since it may be a direct message."""
    encounter, ids = piece.value, (piece.game_id, piece.id)
    embed = discord.Embed(
        title=clip(f"⚔️ Encounter · {plain(encounter.timer)}", 256),
        description=plain(encounter.text),
        colour=colours.SECRET,
    )
    state = "The table has been told." if encounter.revealed else "The table knows nothing yet."
    embed.set_footer(text=clip(f"{state} {encounter.note}".strip(), 1000))
    rows: list[Row] = []
    if not encounter.revealed:
        rows.append(
            [button("Reveal", _reveal.id(*ids), "primary"), button("Dismiss", _dismiss.id(*ids))]
        )
    if encounter.creatures:
        groups = [f"{count} × {plain(name)}" for name, count in encounter.creatures.items()]
        embed.add_field(name="Saved creatures", value=clip(listed(groups), 1024))
        rows.append(
            [
                button("Add to tracker", _to_tracker.id(*ids, False), "success"),
                button("Add hidden", _to_tracker.id(*ids, True)),
                button("Add to brawl", _to_brawl.id(*ids)),
            ]
        )
    return Reply(text, [embed], rows)


async def send_cards(interaction: Interaction, encounters: Sequence[Piece[Encounter]]) -> None:
    for piece in encounters:
        await whisper(interaction, card(piece))


async def on_notice(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        piece = await ENCOUNTERS.with_id(session, alarm.subject_id)
        game = await find_game(session, piece.game_id) if piece else None
    if piece is None or game is None:
        return
    if piece.value.owed_to_table:
        try:
            await _tell_table(bot, game, piece)
        except Unreachable as obstacle:
            piece = replace(piece, value=replace(piece.value, revealed=False, note=str(obstacle)))
            await _tell_gm(bot, game, piece)
            return
    if piece.value.owed_to_gm:
        await _tell_gm(bot, game, piece)


async def _tell_gm(bot: Bot, game: Game, piece: Piece[Encounter]) -> None:
    nonce = f"note:{piece.id}"
    told = await tell_gms(bot, game, card(piece, f"For your game in <#{game.id}>:"), nonce=nonce)
    if not told and not piece.value.revealed:
        note = Reply("📝 A note for the GM.", rows=[[button("Open", _open.id(piece.id))]])
        await _post_at_table(bot, game, note, nonce)
    await _amend(bot, game, piece, owed_to_gm=False)


async def _tell_table(bot: Bot, game: Game, piece: Piece[Encounter]) -> None:
    """If the table cannot be reached, the encounter goes back to being unrevealed."""
    embed = discord.Embed(
        title="⚔️ Encounter!", description=plain(piece.value.text), colour=colours.PLAY
    )
    try:
        await _post_at_table(bot, game, Reply(embeds=[embed]), f"told:{piece.id}")
    except Unreachable:
        await _amend(bot, game, piece, owed_to_table=False, revealed=False)
        raise
    await _amend(bot, game, piece, owed_to_table=False)


async def _post_at_table(bot: Bot, game: Game, reply: Reply, nonce: str) -> None:
    async with bot.database.read() as session:
        timers = await TIMERS.get(session, game.id)
    await post_or_fall_back(bot, timers.channel_id if timers else None, game.id, reply, nonce=nonce)


async def _amend(bot: Bot, game: Game, piece: Piece[Encounter], **flags: Any) -> None:
    async with bot.database.write(game.guild_id) as session:
        if latest := await ENCOUNTERS.with_id(session, piece.id):
            await ENCOUNTERS.save(session, latest, replace(latest.value, **flags))


async def _opened(session: Session, viewer: Viewer, piece_id: int) -> Piece[Encounter]:
    viewer.require_gm("open that")
    return await ENCOUNTERS.open(session, viewer, piece_id)


async def open_card(interaction: Interaction, piece_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await _opened(session, viewer, piece_id)
    await whisper(interaction, card(piece))


# Its id is in a public message, so it does not say what the note is about.
_open = action("note.open")(open_card)


@action("encounter.reveal")
async def _reveal(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with changing(interaction, game_id) as (session, viewer):
        piece = await _opened(session, viewer, piece_id)
        if piece.value.revealed:
            raise Refusal("The table has already been told of that one.")
        revealed = replace(piece.value, revealed=True, owed_to_table=True, owed_to_gm=False)
        piece = await ENCOUNTERS.save(session, piece, revealed)
        await note_gm_present(session, viewer.game)
        # It is posted below; the alarm is for a crash in between.
        await set_alarm(
            session, Alarm(NOTICE, piece.id, viewer.game.guild_id, now() + RETRY_SECONDS)
        )
    await _tell_table(interaction.client, viewer.game, piece)
    await update(interaction, card(piece))


@action("encounter.dismiss")
async def _dismiss(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with changing(interaction, game_id) as (session, viewer):
        await ENCOUNTERS.remove(session, await _opened(session, viewer, piece_id))
        await note_gm_present(session, viewer.game)
    await update(interaction, "Dismissed.")


@action("encounter.to_tracker")
async def _to_tracker(interaction: Interaction, game_id: int, piece_id: int, hidden: bool) -> None:
    async with changing_tracker(interaction, opening=True, game_id=game_id) as change:
        piece, creatures = await _take_creatures(change.session, change.viewer, piece_id)
        for name, count in creatures.items():
            await joining.add(change, name, count, hidden=hidden)
        change.name = "adding an encounter's creatures"
    await update(interaction, card(piece, receipt(change)))
    await post_apart(interaction, change)


@action("encounter.to_brawl")
async def _to_brawl(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with changing(interaction, game_id) as (session, viewer):
        piece, creatures = await _take_creatures(session, viewer, piece_id)
        fighters = await characters_for(session, viewer, sheet=FIGHTERS.kind, own=True)
        if unfit := sorted(creatures.keys() - {it.name for it in fighters if it.is_npc}):
            raise Refusal(
                f"A brawl needs a fighter's sheet for {listed(unfit)}. "
                "Make one with /fighter create npc: True, under the same name."
            )
        wanted = [(count, name) for name, count in creatures.items()]
        hosted = await admit_npcs(session, viewer, interaction, FIGHTS, wanted, "Brawl")
        channel_id = await table_channel_id(session, interaction, viewer.game)
    await update(interaction, card(piece, "They are in the brawl."))
    await show_newcomers_apart(interaction.client, hosted, channel_id)


async def _take_creatures(
    session: Session, viewer: Viewer, piece_id: int
) -> tuple[Piece[Encounter], dict[str, int]]:
    """Only once, so that a double click brings one pack."""
    piece = await _opened(session, viewer, piece_id)
    if not (creatures := piece.value.creatures):
        raise Refusal("Those creatures are already in play.")
    await note_gm_present(session, viewer.game)
    return await ENCOUNTERS.save(session, piece, replace(piece.value, creatures={})), creatures
