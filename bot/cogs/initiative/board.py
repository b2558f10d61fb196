"""Answering a change, and posting the board. Each new one leaves the last as a line of text."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from bot.cogs.initiative.asking import WAITING, offer_message
from bot.cogs.initiative.board_message import NEWS_LIMIT, board_after, controls, stored_board
from bot.cogs.initiative.board_tokens import (
    announce_board,
    collapse_board,
    forget_board,
    note_posted,
    text_if_tokenless,
)
from bot.cogs.initiative.gm_controls import gm_controls
from bot.cogs.initiative.offers import offer
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.base import Bot, Interaction
from bot.core.channels import is_deleted, post_or_fall_back, rewrite, start_thread
from bot.core.error_handler import unattended
from bot.core.faults import DISCORD_FAULTS
from bot.core.messages import Reply
from bot.core.replies import (
    announce,
    is_answered_privately,
    post_for,
    update,
    update_controls,
    whisper,
)
from bot.core.text import MESSAGE_LIMIT, clip, fit_lines, mention, paginate, width
from bot.core.transactions import here
from bot.play.fights import load_fight
from bot.play.gm_messages import tell_gms
from rules.combat.state import Tracker
from storage.alarms import Alarm, clear_alarm
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.trackers import TRACKERS, note_board
from storage.games import find_game
from storage.viewer import Game

_MOST_GM_MESSAGES = 8
_GM_ROOM = MESSAGE_LIMIT - 100
"""It leaves room to name the game."""


async def answer_in_public(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a command that takes no secret: the board is the answer."""
    if not edit.show or edit.table_channel_id != here(interaction):
        await _answer_without_board(interaction, edit)
        return
    message_id = await announce_board(interaction, await board_after(interaction.client, edit))
    await _note_shown(
        interaction.client, edit.viewer.game, edit.piece, here(interaction), message_id
    )
    await _finish(interaction, edit)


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
    place = await post_or_fall_back(bot, place_id, channel.id, await board_after(bot, edit))
    await _note_shown(bot, edit.viewer.game, edit.piece, *place)
    await _finish(interaction, edit)


async def answer_in_private(interaction: Interaction, edit: TrackerEdit) -> None:
    await whisper(interaction, receipt(edit))
    await post_apart(interaction, edit)


async def answer_in_place(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a control on a private message, which becomes the receipt."""
    await update(interaction, receipt(edit))
    await post_apart(interaction, edit)


async def _answer_without_board(interaction: Interaction, edit: TrackerEdit) -> None:
    """An offer is answer enough."""
    await (follow if edit.offer else answer_in_private)(interaction, edit)


async def answer_on_board(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a control on the board: it is redrawn where it is, unless the turn has passed."""
    bot, pressed = interaction.client, interaction.message
    if pressed is None or pressed.id != edit.piece.message_id or not edit.show:
        await _answer_without_board(interaction, edit)
        return
    board = await board_after(bot, edit)
    story = "\n".join([pressed.content, *edit.news])
    if edit.tracker.revision == edit.before.revision and width(story) <= MESSAGE_LIMIT:
        await update(interaction, replace(board, text=story))
        message_id = pressed.id
        if text_if_tokenless(bot, message_id) is not None:
            note_posted(bot, message_id, story)
    else:
        await update(interaction, pressed.content)
        message_id = await announce_board(interaction, board)
    await _note_shown(bot, edit.viewer.game, edit.piece, here(interaction), message_id, pressed.id)
    await _finish(interaction, edit)


async def answer_with_account(interaction: Interaction, edit: TrackerEdit, account: Reply) -> None:
    """A pressed board becomes the account of the action, and a new board follows it."""
    pressed = interaction.message
    if not account.text:
        await follow(interaction, edit)
        return
    if pressed and pressed.id == edit.piece.message_id and edit.show:
        story = fit_lines(pressed.content.splitlines(), MESSAGE_LIMIT - width(account.text) - 1)
        await update(interaction, replace(account, text=f"{story}\n{account.text}"))
        await follow(interaction, edit, pressed.id, pings=account.pings)
        return
    if not edit.is_public or edit.table_channel_id != here(interaction):
        # Its buttons find their game by the channel, which a direct message has not.
        await whisper(interaction, account if interaction.guild_id else replace(account, rows=()))
    if edit.is_public:
        await tell_table(interaction, edit, account)
    elif edit.news and not edit.show and any(each.felt for each in edit.events):
        # No new board comes to carry what the table sees of it.
        await tell_table(interaction, edit, Reply(fit_lines(edit.news, MESSAGE_LIMIT)))
    await follow(interaction, edit)


async def tell_table(interaction: Interaction, edit: TrackerEdit, reply: Reply) -> None:
    """From the GM's own channel, that is where the board is."""
    if edit.table_channel_id == here(interaction):
        await publish(interaction, edit.table_channel_id, reply)
    else:
        await post_for(interaction, edit.table_channel_id, reply, thread_id=edit.piece.channel_id)


async def publish(interaction: Interaction, channel_id: int, reply: Reply | str) -> None:
    """Tell the table: as an answer where that is public, and otherwise in its channel."""
    if channel_id == here(interaction) and not is_answered_privately(interaction):
        await announce(interaction, reply)
    else:
        await post_for(interaction, channel_id, reply)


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
        board = await board_after(bot, edit, calling=True)
        if unpinged := [it for it in pings if it not in board.pings]:  # An edit notifies nobody.
            asked = f"❓ {' '.join(map(mention, unpinged[:5]))}, there is a choice for you above."
            board = replace(board, text=f"{asked}\n{board.text}", pings=[*board.pings, *unpinged])
        if edit.piece.channel_id == here(interaction) and not is_answered_privately(interaction):
            message_id = await announce_board(interaction, board)
            await _note_shown(bot, game, edit.piece, here(interaction), message_id, redrawn_id)
        else:
            await _show_in_channel(bot, edit, board)
    await _finish(interaction, edit)


async def redraw(interaction: Interaction, edit: TrackerEdit) -> None:
    """For a choice on the board, or among an NPC's spells, which changes only its controls."""
    is_private = interaction.message and interaction.message.flags.ephemeral
    rows = (
        offer(edit.stored, in_private=True)[0] if is_private else controls(edit.after, edit.stored)
    )
    await update_controls(interaction, rows)
    await follow(interaction, edit)


def receipt(edit: TrackerEdit) -> str:
    edit.is_receipt_given = True
    return fit_lines(edit.receipt or ["Done."], NEWS_LIMIT)


async def post_apart(interaction: Interaction, edit: TrackerEdit) -> None:
    """After a private answer, post whatever the table may know."""
    bot = interaction.client
    if edit.show:
        await _show_in_channel(bot, edit, await board_after(bot, edit))
    else:
        await restore_if_deleted(bot, edit.viewer.game, edit.piece)
    await _finish(interaction, edit)


async def _show_in_channel(bot: Bot, edit: TrackerEdit, board: Reply) -> None:
    """Show a board in one call to its channel, where that can be done.

    Posting a new one and collapsing the last would take two if that one has no token either, so
    within a turn it is then redrawn where it is.
    """
    game, piece = edit.viewer.game, edit.piece
    earlier = text_if_tokenless(bot, piece.message_id)
    story = "\n".join([earlier or "", *edit.news])
    stays = earlier is not None and edit.after.revision == edit.before.revision
    place = piece.channel_id or 0, piece.message_id or 0
    # An undo marks the story so far, which is then no longer the text that is remembered.
    stays = stays and width(story) <= MESSAGE_LIMIT and not edit.was_undone
    if stays and await rewrite(bot, *place, replace(board, text=story)):
        note_posted(bot, place[1], story)
        await _note_shown(bot, game, piece, *place, piece.message_id)
    else:
        await _post(bot, game, piece, board, edit.table_channel_id)


async def restore_if_deleted(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    """For a command that has nothing new to show. The board says nothing of what it was."""
    async with unattended("restoring a deleted tracker"):
        channel_id, message_id = piece.channel_id, piece.message_id
        if channel_id and message_id and await is_deleted(bot, channel_id, message_id):
            await post_afresh(bot, game, piece)


async def post_afresh(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    await _post(bot, game, piece, await stored_board(bot, game, [], pinging=False), game.id)


async def post_unshown(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    news = ["🏁 Initiative is over."] if piece.value.ended else []
    board = await stored_board(bot, game, news)
    await _post(bot, game, piece, board, game.id, nonce=f"tracker{piece.id}.{piece.revision}")


async def put_unput_offer(bot: Bot, alarm: Alarm) -> None:
    async with bot.database.read() as session:
        piece = await TRACKERS.with_id(session, alarm.subject_id)
        game = await find_game(session, piece.game_id) if piece else None
        if not (piece and game and (question := piece.value.question)):
            return
        reply = offer_message(await load_fight(session, game))
    if question.is_secret:
        await tell_gms(bot, game, replace(reply, text=f"In <#{game.id}>:\n{reply.text}", pings=()))
    else:
        await post_or_fall_back(bot, piece.channel_id, game.id, reply)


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
    note_posted(bot, message_id, board.text)
    await _note_shown(bot, game, piece, channel_id, message_id)


async def _note_shown(
    bot: Bot,
    game: Game,
    shown: Piece[Tracker],
    channel_id: int,
    message_id: int,
    redrawn_id: int | None = None,
) -> None:
    """Leave one live board: this one, unless the table has moved on while it was being sent."""
    spares = []

    async def note(session: Session) -> None:
        spares.append(await note_board(session, shown, channel_id, message_id))

    await bot.database.write_with_others(game.guild_id, note)
    spare_channel_id, spare_id = spares[-1]
    if spare_channel_id and spare_id and spare_id != redrawn_id:
        await collapse_board(bot, spare_channel_id, spare_id)
    if spare_id and spare_id != message_id:
        forget_board(bot, spare_id)


async def _finish(interaction: Interaction, edit: TrackerEdit) -> None:
    """Put any offer to whoever can answer it, and tell the GM what only they may know."""
    if edit.offer and (question := edit.tracker.question):
        await _put_offer(interaction, edit, edit.offer, is_secret=question.is_secret)
    if alarm := edit.offer_alarm:
        await interaction.client.database.write_with_others(
            alarm.guild_id, partial(clear_alarm, claimed=alarm)
        )
    has_receipt = edit.viewer.is_gm and edit.is_receipt_given
    told = set(receipt(edit).splitlines() if has_receipt else ())
    lines = [line for line in edit.for_gm if line not in told]
    has_turn_ended = (edit.has_moved_on or edit.has_new_openings) and not edit.offer
    # What the autopilot is about to play needs no word to the GM.
    events = [each for each in edit.events if not edit.is_left_to_autopilot(each)]
    between_turns = has_turn_ended and not edit.calls_autopilot
    more, rows = gm_controls(edit.fight, edit.viewer.game.id, events, between_turns=between_turns)
    texts = _in_messages(lines + more)
    for number, text in enumerate(texts, 1):
        await _tell_gm(interaction, edit, Reply(text, rows=rows if number == len(texts) else ()))


def _in_messages(lines: list[str]) -> list[str]:
    """Spread lines over a few messages. The last counts any that are left out."""
    pages = paginate(lines, _GM_ROOM)
    rest = [line for page in pages[_MOST_GM_MESSAGES - 1 :] for line in page]
    texts = ["\n".join(page) for page in pages[: _MOST_GM_MESSAGES - 1]]
    return [*texts, fit_lines(rest, _GM_ROOM)] if rest else texts


async def _put_offer(
    interaction: Interaction, edit: TrackerEdit, question: Reply, *, is_secret: bool
) -> None:
    is_elsewhere = edit.table_channel_id != here(interaction)
    is_theirs_to_read = edit.viewer.is_gm if is_secret else not is_elsewhere
    if not (is_theirs_to_read or edit.is_receipt_given):
        await whisper(interaction, "⏳ That waits for the GM." if is_secret else WAITING)
    if is_secret:
        await _tell_gm(interaction, edit, replace(question, pings=()))
    else:
        pings = [each for each in question.pings if each != edit.viewer.user_id]
        await tell_table(interaction, edit, replace(question, pings=pings))


async def _tell_gm(interaction: Interaction, edit: TrackerEdit, reply: Reply) -> None:
    if edit.viewer.is_gm:
        await whisper(interaction, reply)
        return
    # A fault here must not reach the player, who would learn that there was something to tell.
    async with unattended("telling the GM of hidden turns"):
        game = edit.viewer.game
        text = clip(f"In <#{game.id}>:\n{reply.text}", MESSAGE_LIMIT)
        await tell_gms(interaction.client, game, replace(reply, text=text))
