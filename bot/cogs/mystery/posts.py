"""The public messages about a mystery, which follow it when it is corrected or taken back."""

from collections.abc import Sequence

from bot.cogs.mystery import board
from bot.core.base import Bot
from bot.core.channels import Unreachable, post, retire, rewrite
from bot.core.controls import Row
from bot.core.messages import Reply
from rules.mystery.board import FoundClue, KnownLead, Opening, news_of
from storage.documents.pieces import Piece
from storage.engine.database import Session
from storage.features.handouts import load_picture
from storage.features.mysteries import MYSTERIES, POSTS, Post
from storage.viewer import Game


async def deliver(bot: Bot, game: Game, posts: Sequence[Piece[Post]]) -> None:
    obstacle = None
    for piece in posts:
        try:
            await deliver_one(bot, game, piece)
        except Unreachable as refusal:
            obstacle = refusal
            async with bot.database.write(game.guild_id) as session:
                await POSTS.remove(session, piece)
    if obstacle:
        raise Unreachable(
            f"That is saved, and the players can see it on /mystery board. {obstacle}"
        )


async def deliver_one(bot: Bot, game: Game, piece: Piece[Post]) -> None:
    async with bot.database.read() as session:
        reply = await _message(session, piece.value)
    channel_id, message_id = piece.channel_id or piece.game_id, piece.message_id
    if reply is None:
        await retire(bot, channel_id, message_id)
    elif message_id:
        await rewrite(bot, channel_id, message_id, reply)
    else:
        message_id = await post(bot, channel_id, reply, nonce=f"mystery-{piece.id}")
    async with bot.database.write(game.guild_id) as session:
        withdrawn = await POSTS.with_id(session, piece.id) is None
        if reply is None:
            await POSTS.remove(session, piece)
        else:
            await POSTS.mark_shown(session, piece, channel_id, message_id)
    if reply and withdrawn:
        # The GM took it back while it was on its way.
        await retire(bot, channel_id, message_id)


async def _message(session: Session, told: Post) -> Reply | None:
    case = await MYSTERIES.with_id(session, told.mystery_piece_id)
    if case is None:
        return None
    rows: list[Row] = [[board.board_button(case.id)]]
    match news_of(case.value).get(told.subject):
        case Opening() as opening:
            return board.opening_card(case.name, opening, rows)
        case KnownLead() as lead:
            return board.new_lead_card(case.name, lead, rows)
        case FoundClue() as clue:
            picture = await load_picture(session, case.id, clue.picture)
            return board.clue_card(case.name, clue, picture, rows)
    return None
