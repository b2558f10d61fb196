"""The tracker's public message. Each new one leaves the last as a line of text."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import discord

from bot.cogs.initiative import operations
from bot.cogs.initiative.board_tokens import (
    announce_board,
    collapse_board,
    forget_board,
    post_after,
)
from bot.cogs.initiative.offers import offer
from bot.cogs.initiative.rendering import board_embed, turn_call
from bot.cogs.initiative.spectators import CATCH_UP, board_picture
from bot.cogs.initiative.tracker_edit import TrackerEdit, to_ping
from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.channels import collapse, is_deleted, post, post_or_fall_back, start_thread
from bot.core.controls import Row, button
from bot.core.error_handler import unattended
from bot.core.faults import DISCORD_FAULTS
from bot.core.replies import Reply, announce, update, update_controls, whisper
from bot.core.text import MESSAGE_LIMIT, fit_lines, mention, width
from bot.core.transactions import here
from bot.play.editing import editing
from bot.play.gm_messages import tell_gms
from bot.play.participants import Participants
from rules.initiative.state import Tracker
from rules.initiative.view import View, view_of
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.trackers import note_board
from storage.viewer import Game

# Actions with no arguments, whose handlers are in modules that post boards themselves.
JOIN, PARTY = "initiative.join", "initiative.party"
HIT_POINTS, DETAILS = "initiative.hit_points", "initiative.details"


_NEWS_LIMIT = MESSAGE_LIMIT - 500
_PLAIN_NEWS = "⏱️ The order of play:"


async def answer_in_public(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a command that takes no secret: the board is the answer."""
    if not edit.show or edit.table_channel_id != here(interaction):
        await answer_in_private(interaction, edit)
        return
    message_id = await announce_board(interaction, await _board_after(interaction.client, edit))
    await _note_shown(
        interaction.client, edit.viewer.game, edit.piece, here(interaction), message_id
    )
    await _brief_gm(interaction, edit)


async def answer_in_thread(interaction: Interaction, edit: TrackerEdit) -> None:
    """Where no thread can be made, the fight plays in place."""
    channel, bot, held = interaction.channel, interaction.client, interaction.app_permissions
    may_open = held.create_public_threads and held.send_messages_in_threads
    if not (
        isinstance(channel, discord.TextChannel)
        and may_open
        and edit.table_channel_id == channel.id
    ):
        await answer_in_public(interaction, edit)
        return
    message_id = await announce(interaction, "⏱️ Initiative! Follow the fight in its thread.")
    place_id = channel.id
    with suppress(*DISCORD_FAULTS):
        place_id = await start_thread(channel, message_id, f"Fight {edit.tracker.fight}")
    place = await post_or_fall_back(bot, place_id, channel.id, await _board_after(bot, edit))
    await _note_shown(bot, edit.viewer.game, edit.piece, *place)


async def answer_in_private(interaction: Interaction, edit: TrackerEdit) -> None:
    await whisper(interaction, receipt(edit))
    await post_apart(interaction, edit)


async def answer_harm(interaction: Interaction, edit: TrackerEdit) -> None:
    """Damage and healing come as often as turns do, so they keep clear of the global limit."""
    await whisper(interaction, receipt(edit))
    await post_apart(interaction, edit, by_token=True)


async def answer_on_board(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a control on the board: it is redrawn where it is, unless the turn has passed."""
    bot, pressed = interaction.client, interaction.message
    if pressed is None or pressed.id != edit.piece.message_id or not edit.show:
        await answer_in_private(interaction, edit)
        return
    board = await _board_after(bot, edit)
    story = "\n".join([pressed.content, *edit.news])
    if edit.tracker.revision == edit.before.revision and width(story) <= MESSAGE_LIMIT:
        await update(interaction, replace(board, text=story))
        message_id = pressed.id
    else:
        await update(interaction, pressed.content)
        message_id = await announce_board(interaction, board)
    await _note_shown(bot, edit.viewer.game, edit.piece, here(interaction), message_id, pressed.id)
    await _brief_gm(interaction, edit)


async def answer_with_account(
    interaction: Interaction, edit: TrackerEdit, account: Reply, *, private: bool = False
) -> None:
    """A pressed board becomes the account of the action, and a new board follows it."""
    pressed = interaction.message
    if pressed and pressed.id == edit.piece.message_id and edit.show:
        story = fit_lines(pressed.content.splitlines(), MESSAGE_LIMIT - width(account.text) - 1)
        await update(interaction, replace(account, text=f"{story}\n{account.text}"))
        await follow(interaction, edit, pressed.id, pings=account.pings)
        return
    is_apart = edit.table_channel_id != here(interaction)
    await (whisper if private or is_apart else announce)(interaction, account)
    if is_apart and not private:
        await post(interaction.client, edit.table_channel_id, account)
    await follow(interaction, edit)


async def follow(
    interaction: Interaction,
    edit: TrackerEdit,
    redrawn_id: int | None = None,
    *,
    pings: Collection[int] = (),
) -> None:
    """After an answer, bring the board up to date if the change shows on it."""
    bot, game = interaction.client, edit.viewer.game
    if edit.show:
        board = await _board_after(bot, edit, calling=True)
        if unpinged := [it for it in pings if it not in board.pings]:  # An edit notifies nobody.
            asked = f"❓ {' '.join(map(mention, unpinged[:5]))}, there is a choice for you above."
            board = replace(board, text=f"{asked}\n{board.text}", pings=[*board.pings, *unpinged])
        if edit.piece.channel_id == here(interaction):
            message_id = await announce_board(interaction, board)
            await _note_shown(bot, game, edit.piece, here(interaction), message_id, redrawn_id)
        else:
            await _post(bot, game, edit.piece, board, edit.table_channel_id)
    await _brief_gm(interaction, edit)


async def redraw(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a choice on the board, which changes only its controls."""
    await update_controls(interaction, _controls(edit.after, edit.people))
    await follow(interaction, edit)


def receipt(edit: TrackerEdit) -> str:
    return fit_lines(edit.receipt or ["Done."], _NEWS_LIMIT)


async def post_apart(
    interaction: Interaction, edit: TrackerEdit, *, by_token: bool = False
) -> None:
    """After a private answer, post whatever the table may know."""
    bot = interaction.client
    if edit.show:
        board = await _board_after(bot, edit)
        game, piece = edit.viewer.game, edit.piece
        message_id = await post_after(bot, piece.message_id, board) if by_token else None
        if piece.channel_id and message_id:
            await _note_shown(bot, game, piece, piece.channel_id, message_id, by_token=True)
        else:
            await _post(bot, game, piece, board, edit.table_channel_id)
    else:
        await restore_if_deleted(bot, edit.viewer.game, edit.piece)
    await _brief_gm(interaction, edit)


async def restore_if_deleted(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    """For a command that has nothing new to show. The board says nothing of what it was."""
    async with unattended("restoring a deleted tracker"):
        channel_id, message_id = piece.channel_id, piece.message_id
        if channel_id and message_id and await is_deleted(bot, channel_id, message_id):
            board = await _stored_board(bot, game, piece, [], pinging=False)
            await _post(bot, game, piece, board, game.id)


async def post_unshown(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    news = ["🏁 Initiative is over."] * piece.value.ended
    board = await _stored_board(bot, game, piece, news)
    await _post(bot, game, piece, board, game.id, nonce=f"tracker{piece.id}.{piece.revision}")


@action("initiative.next")
async def _next(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.next_turn(edit)


@action("initiative.back")
async def _back(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.back(edit)


@action("initiative.delay")
async def _delay(interaction: Interaction, revision: int) -> None:
    async with editing(interaction, TrackerEdit(), answer_on_board) as edit:
        operations.require_turn(edit, revision)
        operations.delay(edit)


@action("initiative.clear_fallen")
async def _clear_fallen(interaction: Interaction) -> None:
    async with editing(interaction, TrackerEdit(), answer_on_board) as edit:
        operations.remove_fallen(edit, secrets=False)


def _controls(view: View, people: Participants) -> list[Row]:
    waiting = view.acting is None
    offered, together = offer(people)
    extras = [button("Catch me up", CATCH_UP)] * bool(view.round)
    if any(it.down and it.owner_id is None for it in view.lines):
        extras.append(button("Clear fallen", _clear_fallen.id()))
    return [
        *offered,
        [
            button("Next" if view.round else "Next: begin", _next.id(view.revision), "primary"),
            button("Back", _back.id(view.revision), disabled=waiting),
            button("Delay", _delay.id(view.revision), disabled=waiting),
            *together,
        ],
        [
            button("Join", JOIN, "success"),
            button("Damage / heal", HIT_POINTS) if view.round else button("Party", PARTY),
            button("Details", DETAILS),
            *extras,
        ],
    ]


async def _stored_board(
    bot: Bot, game: Game, piece: Piece[Tracker], news: list[str], *, pinging: bool = True
) -> Reply:
    async with bot.database.read() as session:
        people = await Participants.load(session, game, piece.value)
        view = view_of(piece.value)
        pings = await to_ping(session, game, view) if pinging else []
    return await _board(bot, people, view, news, pings, calling=True)


async def _board_after(bot: Bot, edit: TrackerEdit, *, calling: bool = False) -> Reply:
    calling = calling or edit.after.revision != edit.before.revision or not edit.news
    return await _board(bot, edit.people, edit.after, edit.news, edit.pings, calling=calling)


async def _board(
    bot: Bot,
    people: Participants,
    view: View,
    news: list[str],
    pings: Collection[int],
    *,
    calling: bool,
) -> Reply:
    call = turn_call(view, people.game.gm_ids)[0] if calling else ""
    text = f"{fit_lines(news, _NEWS_LIMIT)}\n{call}".strip() or _PLAIN_NEWS
    if view.ended:
        return Reply(text)
    momentum = (
        {it.name: people.momentum(it) for it in people.in_view()} if people.pools.pools else {}
    )
    uploads = await board_picture(bot, people.game, people.tracker)
    return Reply(text, [board_embed(view, momentum)], _controls(view, people), uploads, pings)


async def _post(
    bot: Bot,
    game: Game,
    piece: Piece[Tracker],
    board: Reply,
    fallback_id: int,
    *,
    nonce: str = "",
) -> None:
    """Where the last board was, if that place is still there."""
    channel_id, message_id = await post_or_fall_back(
        bot, piece.channel_id, fallback_id, board, nonce=nonce
    )
    await _note_shown(bot, game, piece, channel_id, message_id)


async def _note_shown(
    bot: Bot,
    game: Game,
    shown: Piece[Tracker],
    channel_id: int,
    message_id: int,
    redrawn_id: int | None = None,
    *,
    by_token: bool = False,
) -> None:
    """Leave one live board: this one, unless the table has moved on while it was being sent."""
    spares = []

    async def note(session: Session) -> None:
        spares.append(await note_board(session, shown, channel_id, message_id))

    await bot.database.write_with_others(game.guild_id, note)
    spare_channel_id, spare_id = spares[-1]
    if spare_channel_id and spare_id and spare_id != redrawn_id:
        await (collapse_board if by_token else collapse)(bot, spare_channel_id, spare_id)
    if spare_id and spare_id != message_id:
        forget_board(bot, spare_id)


async def _brief_gm(interaction: Interaction, edit: TrackerEdit) -> None:
    if not edit.for_gm:
        return
    text = fit_lines(edit.for_gm, _NEWS_LIMIT)
    if edit.viewer.is_gm:
        await whisper(interaction, text)
        return
    # A fault here must not reach the player, who would learn that there was something to tell.
    async with unattended("telling the GM of hidden turns"):
        game = edit.viewer.game
        await tell_gms(interaction.client, game, Reply(f"In <#{game.id}>:\n{text}"))
