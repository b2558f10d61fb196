"""What other tools do to the tracker: an undo, and time that passes outside its rounds."""

from bot.cogs.initiative.board import post_apart
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.text import bold, plain
from bot.play.editing import Edit, undo_with
from rules.initiative import conditions
from storage.features.trackers import TRACKERS


class _FromOutside(TrackerEdit):
    follows = True

    def __init__(self) -> None:
        super().__init__(opening=True)

    async def before_undo(self) -> None:
        self.news.append("↩️ A change was undone.")

    async def show_apart(self) -> None:
        await post_apart(self.interaction, self)


undo_with(TRACKERS, lambda _: _FromOutside())


async def run_down_conditions(edit: Edit, rounds: int) -> None:
    piece = await TRACKERS.get(edit.session, edit.viewer.game.id)
    if piece is None or not any(it.conditions for it in piece.value.combatants.values()):
        return
    timed = await edit.include(_FromOutside())
    for bearer in timed.tracker.combatants.values():
        for condition, left in conditions.in_force(timed.tracker, bearer):
            if left is None:
                continue
            timed.what = edit.what
            condition.last_round -= rounds
            if left <= rounds:
                ended = f"⌛ {plain(condition.name)} ends on {bold(bearer.label)}."
                timed.tell(ended, secret=bearer.hidden)
