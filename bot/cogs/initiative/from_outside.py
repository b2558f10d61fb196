"""What other tools do to the fight: an undo, and time that passes outside its rounds."""

from bot.cogs.initiative.board import post_apart, tell_table
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.messages import Reply
from bot.core.text import MESSAGE_LIMIT, fit_lines
from bot.play.editing import Edit, undo_with
from rules.combat.decisions import PassTime
from rules.combat.events import Resolved
from storage.features.character_sheets import SHEETS
from storage.features.trackers import TRACKERS


class _FromOutside(TrackerEdit):
    follows = True

    async def before_undo(self) -> None:
        await super().before_undo()
        self.news.append("↩️ A change was undone.")

    async def after_redo(self, *, returned: bool) -> None:
        await super().after_redo(returned=returned)
        self.news.append("↪️ A change was redone.")

    async def show_apart(self) -> None:
        # With no board to carry it, the table would not hear of a death save.
        if not self.show and self.news and any(isinstance(each, Resolved) for each in self.events):
            await tell_table(self.interaction, self, Reply(fit_lines(self.news, MESSAGE_LIMIT)))
        await post_apart(self.interaction, self)


undo_with(TRACKERS, lambda _: _FromOutside(opening=True))


async def run_down_conditions(edit: Edit, rounds: int) -> list[str]:
    """Pass time for everyone, before the clock itself is moved. Return the news for the GM."""
    session, viewer = edit.session, edit.viewer
    tracker = await TRACKERS.value_in(session, viewer.game.id)
    sheets = await SHEETS.in_game(session, viewer.as_table())
    afflicted = [character for character, stored in sheets if stored.value.conditions]
    others = (*tracker.combatants.values(), *tracker.waiting)
    if not (afflicted or any(each.conditions for each in others)):
        return []
    timed = await edit.include(_FromOutside(optional=True))
    for character in afflicted:
        await timed.stored.character(session, character)
    timed.what = edit.what
    timed.rule(PassTime(rounds))
    timed.for_gm.clear()
    return timed.receipt
