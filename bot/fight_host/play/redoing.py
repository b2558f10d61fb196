"""The Redo button of a fight's undo, which makes the same moves again with the same dice."""

from bot.core.actions import action
from bot.core.base import Interaction
from bot.core.controls import Row, button
from bot.core.replies import update_controls
from bot.fight_host.club.scoring import is_rated, require_restorable
from bot.fight_host.hosted import HostedFight
from bot.fight_host.loading import FightEdit
from bot.fight_host.play.posting import carry_on
from bot.play.editing import editing
from rules.refusal import Refusal
from storage.features.fights import StoredMove, TakenBack, mark_standing, mark_undone, moves_of
from storage.features.reruns import state_before


def redo_rows(hosted: HostedFight, place: int, undoer_id: int) -> list[Row]:
    """`place` is that of the undo's note in the fight's log."""
    return [[button("Redo", _redo.id(hosted.fight.id, place, undoer_id))]]


@action("fight.redo")
async def _redo(interaction: Interaction, fight_id: int, place: int, undoer_id: int) -> None:
    async with editing(interaction, FightEdit(fight_id)) as edit:
        session, hosted, user_id = edit.session, edit.hosted, edit.viewer.user_id
        if user_id != undoer_id and not hosted.is_referee(edit.viewer):
            raise Refusal("Only whoever undid that, or a GM, can redo it.")
        log = await moves_of(session, fight_id)
        taken_back = _still_redoable(hosted, log[place:])
        await mark_undone(session, fight_id, log[place].id)
        hosted.card.irregular = taken_back.was_irregular
        hosted.first_ended_at = taken_back.ended_at
        await require_restorable(session, hosted)
        news = f"Redo: {interaction.user.display_name}"
        if taken_back.places:
            # The notes of a result stay withdrawn, since a new ending brings its own.
            entries = (log[each] for each in taken_back.places)
            kept = [each.id for each in entries if each.move.decision or each.move.taken_back]
            await mark_standing(session, kept)
            state = state_before(hosted.system, await moves_of(session, fight_id), log[place].id)
            rated = f" The {hosted.noun} is rated again." if is_rated(hosted) else ""
            hosted.restore(state, f"{news} puts back what was undone.{rated}", user_id)
        else:
            hosted.call_off(f"{news} calls the {hosted.noun} off again.")
            hosted.pending[-1].by_user_id = user_id
    await update_controls(interaction, [])
    await carry_on(interaction.client, hosted, interaction)


def _still_redoable(hosted: HostedFight, since: list[StoredMove]) -> TakenBack:
    """Return what an undo took back, given the log from its note on."""
    if not since or not (taken_back := since[0].move.taken_back):
        raise Refusal("That is too old to redo.")
    if any(entry.move.decision for entry in since):
        raise Refusal(f"The {hosted.noun} has moved on since, so I cannot redo that.")
    if any(entry.move.taken_back and not entry.undone for entry in since[1:]):
        raise Refusal("There has been another undo since. Redo that one first.")
    if since[0].undone:
        raise Refusal("That has been redone already.")
    hosted.require_live()
    return taken_back
