"""The one message that gathers the answers to a GM's call for a roll."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core import colours
from bot.core.actions import Action
from bot.core.base import Bot
from bot.core.channels import post_or_fall_back, rewrite
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import embed_of
from bot.core.text import DESCRIPTION_LIMIT, bold, clip, mention, plain, width
from bot.play.editing import PieceEdit, undo_with
from bot.play.telling import tell
from rules.combat.events import FightEvent
from rules.combat.state import Combatant
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.features.roll_calls import ROLL_CALLS, RollCall
from storage.viewer import Game

ANSWER_CALL: Action[[int, bool]] = Action("roll_call.answer")
"""The call, and whether the GM rolls for everyone who has not."""


class CallEdit(PieceEdit[RollCall]):
    """A call is the GM's, since it holds the DC, but the players whom it calls can change it."""

    def __init__(self, piece_id: int) -> None:
        super().__init__(ROLL_CALLS, piece_id)
        self._piece_id = piece_id

    async def find_piece(self) -> Piece[RollCall]:
        piece = await ROLL_CALLS.with_id(self.session, self._piece_id)
        if piece is None or piece.game_id != self.viewer.game.id:
            raise Refusal("That call for a roll is over, or has been taken back.")
        return piece

    def gather(self, who: Combatant, events: Sequence[FightEvent]) -> None:
        told = tell(events).table or [f"🎲 {bold(who.name)} has rolled for the GM."]
        self.change(self.value.with_result(who.character_id, tuple(told)), "a called roll")
        self.show = True

    async def show_apart(self) -> None:
        await show_call(self.interaction.client, self.viewer.game, self.piece)


undo_with(ROLL_CALLS, CallEdit)


def call_message(piece: Piece[RollCall]) -> Reply:
    call, roll = piece.value, piece.value.roll
    terms = [f"DC {roll.difficulty}"] * (roll.difficulty is not None and not roll.hides_difficulty)
    terms += [f"{roll.modifier:+}"] * bool(roll.modifier)
    terms += ["advantage" if roll.edge > 0 else "disadvantage"] * bool(roll.edge)
    results = [each.told or (f"⏳ {bold(each.name)}",) for each in call.called]
    lines = [plain(call.reason)] * bool(call.reason)
    is_long = (
        width("\n".join(lines + [line for told in results for line in told])) > DESCRIPTION_LIMIT
    )
    lines += [line for told in results for line in told[: 1 if is_long else None]]
    embed = embed_of(", ".join([roll.name, *terms]), lines, colours.TABLE)
    if not call.waiting:
        return Reply("🎲 Everyone has rolled.", [embed])
    players = list(dict.fromkeys(each.user_id for each in call.waiting if each.user_id))
    buttons = [
        button(f"Roll {clip(roll.name, 60)}", ANSWER_CALL.id(piece.id, False), "primary"),
        button("Roll for the rest (GM)", ANSWER_CALL.id(piece.id, True)),
    ]
    text = f"🎲 The GM calls for a roll: {' '.join(map(mention, players))}"
    return Reply(text, [embed], [buttons], pings=() if piece.message_id else players)


async def show_call(bot: Bot, game: Game, piece: Piece[RollCall]) -> None:
    """Redraw a call's message, or post one if it has none."""
    place = piece.channel_id or 0, piece.message_id or 0
    if not (piece.message_id and await rewrite(bot, *place, call_message(piece))):
        nonce = f"call{piece.id}.{piece.revision}"
        place = await post_or_fall_back(bot, place[0], game.id, call_message(piece), nonce=nonce)
    await note_call_shown(bot, game, piece, *place)


async def note_call_shown(
    bot: Bot, game: Game, shown: Piece[RollCall], channel_id: int, message_id: int
) -> None:
    """Players press at once, so an older drawing may have arrived after a newer one."""
    async with bot.database.write(game.guild_id) as session:
        latest = await ROLL_CALLS.with_id(session, shown.id)
        if latest:
            await ROLL_CALLS.mark_shown(session, latest, channel_id, message_id)
    if latest and latest.revision != shown.revision:
        await show_call(bot, game, replace(latest, channel_id=channel_id, message_id=message_id))
