"""The Redo button, and what follows the answer to any undo or redo."""

from collections.abc import Sequence

from bot.cogs.initiative import GM_TOOK_BACK, account_rows, undo_button
from bot.cogs.undo.announcements import mark_undone, mark_whole, unmark
from bot.cogs.undo.deletions import tell_of_others_characters
from bot.core.base import Interaction
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper, whisper_what_is_offered
from bot.core.text import clip, mention
from bot.play.editing import BareEdit, editing, make_again
from bot.play.undoing import AFTERWORDS, HAND_OVER, REDO, REVERSALS, public_words, words
from rules.refusal import Refusal, placed
from storage.documents.log import Origin
from storage.documents.pieces import live_messages_of
from storage.documents.redo import entries_to_redo
from storage.documents.undo import Reversal
from storage.features.roll_calls import RollCall

TOOK_BACK = "↩️ Took back"
_ACCOUNT_ROWS = "account rows"
"""The key in `Interaction.extras` of the buttons of each redone action, by its entry's id."""


@REDO.handled_by
async def _redo(
    interaction: Interaction, first_id: int, last_id: int, undoer_id: int, consented: bool = False
) -> None:
    async with editing(interaction, BareEdit()) as edit:
        viewer = edit.viewer
        if not viewer.controls(undoer_id):
            raise Refusal("Only whoever undid that, or the GM, can redo it.")
        entry_ids = await entries_to_redo(edit.session, viewer.game, first_id, last_id)
        with placed("I cannot redo that"):
            redone = [await make_again(edit, each, consented=consented) for each in entry_ids]
        rows = {each: await account_rows(edit.session, viewer.game, each) for each in entry_ids}
        interaction.extras[_ACCOUNT_ROWS] = rows
    pressed, change = interaction.message, redone[0].change
    account, _, last_line = pressed.content.rpartition("\n") if pressed else ("", "", "")
    if account and last_line.startswith(GM_TOOK_BACK):
        buttons = rows[change.id] or [[undo_button(change.id, None)]]
        await update(interaction, Reply(account, rows=buttons))
    if pressed and not pressed.flags.ephemeral:
        await announce(interaction, f"↪️ {mention(viewer.user_id)} redid {public_words(change)}.")
    else:
        is_only_a_receipt = pressed and pressed.content.startswith(TOOK_BACK) and not pressed.embeds
        news = clip(f"↪️ Redid {words(change)}.", 1000)
        await (update if is_only_a_receipt else whisper)(interaction, news)


async def follow_up(interaction: Interaction) -> None:
    """See that Redo is on offer, and bring the channel's record into line."""
    reversals: Sequence[Reversal] = interaction.extras.pop(REVERSALS, ())
    if not reversals:
        return
    await whisper_what_is_offered(interaction, f"{TOOK_BACK} {words(reversals[-1].change)}.")
    for reply in interaction.extras.pop(AFTERWORDS, ()):
        await whisper(interaction, reply)
    piece_ids = [piece_id for each in reversals for piece_id in each.pieces]
    async with interaction.client.database.read() as session:
        live = await live_messages_of(session, piece_ids)
    for each in reversals:
        if each.undo_id:
            await mark_undone(interaction, each.change, live)
            for piece in each.pieces.values():  # A call is posted at the table from anywhere.
                if piece.removed and isinstance(piece.value, RollCall):
                    await mark_whole(interaction, Origin(piece.channel_id, piece.message_id))
        else:
            rows = interaction.extras.get(_ACCOUNT_ROWS, {}).get(each.change.id, ())
            await unmark(interaction, each.change, live, rows)
        await tell_of_others_characters(interaction, each)
        if each.change.topic == HAND_OVER:
            await _tell_of_hand_over(interaction, each)


async def _tell_of_hand_over(interaction: Interaction, reversal: Reversal) -> None:
    """Tell the other players whose characters' things have moved."""
    user_id, owner_ids = interaction.user.id, (each.owner_id for each in reversal.characters)
    if others := [each for each in dict.fromkeys(owner_ids) if each and each != user_id]:
        mark, did = ("↩️", "took back") if reversal.undo_id else ("↪️", "redid")
        news = f"{mark} {mention(user_id)} {did} {words(reversal.change)}."
        await announce(interaction, Reply(" ".join([news, *map(mention, others)]), pings=others))
