"""A change to a mystery, which shows the GM a card and then tells the table."""

from bot.cogs.mystery.buttons import Page
from bot.cogs.mystery.gm_cards import show
from bot.cogs.mystery.posts import deliver
from bot.play.editing import PieceEdit, undo_with
from bot.play.gm_messages import table_channel_id
from rules.mystery.board import FoundClue, news_of
from rules.mystery.model import Mystery
from rules.recaps import Happening
from storage.features.mysteries import (
    MYSTERIES,
    Case,
    keep_picture,
    make_current,
    note_posts,
    open_case,
)


class MysteryEdit(PieceEdit[Mystery]):
    receipt = ""
    """Plain text."""
    then: tuple[Page, int] = ("desk", 0)
    """The card that the GM gets."""
    picture: tuple[str, bytes] | None = None
    """A new handout, with its key."""

    def __init__(self, case_id: int = 0) -> None:
        """Of the current mystery, unless a control names one."""
        super().__init__(MYSTERIES)
        self._case_id = case_id

    @property
    def mystery(self) -> Mystery:
        return self.value

    async def find_piece(self) -> Case:
        self._before = await open_case(self.session, self.viewer, self._case_id)
        return self._before

    def revise(self, mystery: Mystery, receipt: str, page: Page, number: int = 0) -> None:
        """An undo quotes the receipt."""
        self.change(mystery, receipt)
        self.receipt, self.then = receipt, (page, number)

    async def undo(self) -> str:
        self.receipt = f"Undone: {await super().undo()}"
        return self.receipt

    async def save(self) -> None:
        session, viewer = self.session, self.viewer
        renamed = self.what and self.piece.name != self._before.name
        if renamed or self.value != self.piece.value:
            await super().save()
        if self.picture:
            await keep_picture(session, self.piece, *self.picture)
        await make_current(session, viewer, self.piece)
        channel_id = await table_channel_id(session, self.interaction, viewer.game)
        self._posts = await note_posts(session, self._before, self.piece, channel_id)
        if self.what:
            self.happenings = _clues_since(self._before.value, self.value)

    async def show_apart(self) -> None:
        await deliver(self.interaction.client, self.viewer.game, self._posts)

    async def answer(self) -> None:
        try:
            await show(self.interaction, self.piece, *self.then, receipt=self.receipt)
        finally:
            await self.show_apart()


def _clues_since(before: Mystery, after: Mystery) -> tuple[Happening, ...]:
    """Return the corrections to clues that were reworded or taken back, and then those found."""
    old, new = (
        {key: told.text for key, told in news_of(each).items() if isinstance(told, FoundClue)}
        for each in (before, after)
    )
    changed = (key for key in old if new.get(key) != old[key])
    return (
        *(Happening("clue", old[key], instead=new.get(key, "")) for key in changed),
        *(Happening("clue", new[key]) for key in new if key not in old),
    )


undo_with(MYSTERIES, MysteryEdit)
