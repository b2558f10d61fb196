"""The one path for a change to a mystery: commit, show the GM, and then tell the table."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.cogs.mystery.buttons import Page
from bot.cogs.mystery.gm_cards import show
from bot.cogs.mystery.posts import deliver
from bot.core.base import Interaction
from bot.core.transactions import changing
from bot.play.gm_messages import table_channel_id
from rules.mystery.model import Mystery
from storage.engine.database import Session
from storage.features.mysteries import MYSTERIES, Case, make_current, note_posts, open_case
from storage.viewer import Viewer


@dataclass
class MysteryEdit:
    session: Session
    viewer: Viewer
    case: Case
    receipt: str = ""
    """Plain text."""
    then: tuple[Page, int] = ("desk", 0)
    """The card that the GM gets."""

    @property
    def mystery(self) -> Mystery:
        return self.case.value

    async def save(self, mystery: Mystery, receipt: str, page: Page, number: int = 0) -> None:
        """An undo quotes the receipt."""
        if mystery != self.mystery:
            self.case = await MYSTERIES.save(self.session, self.case, mystery, undo=receipt)
        self.receipt, self.then = receipt, (page, number)

    async def undo(self) -> None:
        next_id = self.mystery.next_id
        case, undone = await MYSTERIES.undo(self.session, self.case)
        # An id is never used twice, or an old button could reveal some other clue.
        self.case = await MYSTERIES.save(self.session, case, replace(case.value, next_id=next_id))
        self.receipt = f"Undone: {undone}"


@asynccontextmanager
async def changing_mystery(
    interaction: Interaction, case_id: int = 0
) -> AsyncIterator[MysteryEdit]:
    """Of the current mystery, unless a control names one. It answers when the block ends."""
    async with changing(interaction) as (session, viewer):
        before = await open_case(session, viewer, case_id)
        change = MysteryEdit(session, viewer, before)
        yield change
        await make_current(session, viewer, change.case)
        channel_id = await table_channel_id(session, interaction, viewer.game)
        posts = await note_posts(session, before, change.case, channel_id)
    try:
        await show(interaction, change.case, *change.then, receipt=change.receipt)
    finally:
        await deliver(interaction.client, viewer.game.guild_id, posts)
