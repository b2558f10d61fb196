"""What other tools do to the fight: an undo, momentum, and time that passes outside its rounds."""

from bot.cogs.initiative.board import post_afresh, post_apart
from bot.cogs.initiative.board_message import momentum_on_board
from bot.cogs.initiative.tracker_edit import TrackerEdit
from bot.core.channels import post
from bot.core.messages import Reply
from bot.core.text import MESSAGE_LIMIT, fit_lines
from bot.play.editing import Edit, PieceEdit, undo_with
from bot.play.fights import load_fight
from rules.combat.decisions import PassTime
from rules.combat.events import Resolved
from storage.features.character_sheets import SHEETS
from storage.features.momentum import POOLS, Pools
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
            # The request's own answer is still to come, and may be private.
            bot, news = self.interaction.client, Reply(fit_lines(self.news, MESSAGE_LIMIT))
            await post(bot, self.table_channel_id, news)
        await post_apart(self.interaction, self)


class PoolsEdit(PieceEdit[Pools]):
    """A change to the momentum pools, which the board follows if it shows one of them."""

    follows = True

    def __init__(self) -> None:
        super().__init__(POOLS)

    async def load(self) -> None:
        await super().load()
        self._on_board = momentum_on_board(await load_fight(self.session, self.viewer.game))

    async def show_apart(self) -> None:
        if any(isinstance(each, TrackerEdit) and each.show for each in self.opened):
            return
        bot, game = self.interaction.client, self.viewer.game
        async with bot.database.read() as session:
            stored = await load_fight(session, game)
        if stored.piece and momentum_on_board(stored) != self._on_board:
            await post_afresh(bot, game, stored.piece)


undo_with(TRACKERS, lambda _: _FromOutside(opening=True))
undo_with(POOLS, lambda _: PoolsEdit())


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
