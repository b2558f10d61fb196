"""The tracker's public message. Each new one leaves the last as a line of text."""

from dataclasses import replace

from bot.cogs.initiative import operations
from bot.cogs.initiative.rendering import board_embed, turn_call
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.channels import collapse, is_deleted, post_or_fall_back
from bot.core.controls import Row, button
from bot.core.error_handler import unattended
from bot.core.replies import Reply, announce, update, whisper
from bot.core.text import MESSAGE_LIMIT, fit_lines, width
from bot.core.transactions import here
from bot.play.editing import editing
from bot.play.gm_messages import tell_gms
from rules.initiative.state import Tracker
from rules.initiative.view import View, view_of
from storage.documents.pieces import Piece
from storage.features.trackers import TRACKERS
from storage.user_data.preferences import wants_turn_pings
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
    message_id = await announce(interaction, await _board_after(interaction.client, edit))
    await _note_shown(
        interaction.client, edit.viewer.game, edit.piece, here(interaction), message_id
    )
    await _brief_gm(interaction, edit)


async def answer_in_private(interaction: Interaction, edit: TrackerEdit) -> None:
    await whisper(interaction, receipt(edit))
    await post_apart(interaction, edit)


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
        message_id = await announce(interaction, board)
    await _note_shown(bot, edit.viewer.game, edit.piece, here(interaction), message_id, pressed.id)
    await _brief_gm(interaction, edit)


def receipt(edit: TrackerEdit) -> str:
    return fit_lines(edit.receipt or ["Done."], _NEWS_LIMIT)


async def post_apart(interaction: Interaction, edit: TrackerEdit) -> None:
    """After a private answer, post whatever the table may know."""
    bot = interaction.client
    if edit.show:
        board = await _board_after(bot, edit)
        await _post(bot, edit.viewer.game, edit.piece, board, edit.table_channel_id)
    else:
        await restore_if_deleted(bot, edit.viewer.game, edit.piece)
    await _brief_gm(interaction, edit)


async def restore_if_deleted(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    """For a command that has nothing new to show. The board says nothing of what it was."""
    async with unattended("restoring a deleted tracker"):
        channel_id, message_id = piece.channel_id, piece.message_id
        if channel_id and message_id and await is_deleted(bot, channel_id, message_id):
            board = await _board(bot, game, view_of(piece.value), [], calling=True, pinging=False)
            await _post(bot, game, piece, board, game.id)


async def post_unshown(bot: Bot, game: Game, piece: Piece[Tracker]) -> None:
    news = ["🏁 Initiative is over."] * piece.value.ended
    board = await _board(bot, game, view_of(piece.value), news, calling=True)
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


def _controls(view: View) -> list[Row]:
    waiting = view.acting is None
    return [
        [
            button("Next" if view.round else "Next: begin", _next.id(view.revision), "primary"),
            button("Back", _back.id(view.revision), disabled=waiting),
            button("Delay", _delay.id(view.revision), disabled=waiting),
        ],
        [
            button("Join", JOIN, "success"),
            button("Damage / heal", HIT_POINTS) if view.round else button("Party", PARTY),
            button("Details", DETAILS),
        ],
    ]


async def _board_after(bot: Bot, edit: TrackerEdit) -> Reply:
    view = view_of(edit.tracker)
    passed = view.revision != edit.before.revision
    return await _board(
        bot,
        edit.viewer.game,
        view,
        edit.news,
        calling=passed or not edit.news,
        active_id=edit.viewer.user_id,
        pinging=passed,
    )


async def _board(
    bot: Bot,
    game: Game,
    view: View,
    news: list[str],
    *,
    calling: bool,
    active_id: int = 0,
    pinging: bool = True,
) -> Reply:
    call, players = turn_call(view, game.gm_ids) if calling else ("", ())
    text = f"{fit_lines(news, _NEWS_LIMIT)}\n{call}".strip() or _PLAIN_NEWS
    if view.ended:
        return Reply(text)
    pings = []
    if pinging and players and active_id not in players:
        async with bot.database.read() as session:
            pings = [it for it in players if await wants_turn_pings(session, game.guild_id, it)]
    return Reply(text, [board_embed(view)], _controls(view), pings=pings)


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
) -> None:
    """Leave one live board: this one, unless the table has moved on while it was being sent."""
    spare: tuple[int | None, int | None] = (channel_id, message_id)
    async with bot.database.write(game.guild_id) as session:
        latest = await TRACKERS.with_id(session, shown.id)
        if latest is None:
            return
        if latest.revision == shown.revision or view_of(latest.value) == view_of(shown.value):
            place = (None, None) if latest.value.ended else spare
            await TRACKERS.mark_shown(session, latest, *place)
            spare = (latest.channel_id, latest.message_id)
    if spare[0] and spare[1] and spare[1] != redrawn_id:
        await collapse(bot, spare[0], spare[1])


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
