"""A change to a fighter's career in one game."""

import discord

from bot.cogs.fighter.sheets import SHEETS
from bot.core.replies import announce, whisper
from bot.play.editing import ProgressEdit
from storage.characters import Character, open_character
from storage.features.fighters import CAREERS, Career, load_fighter


class FighterEdit(ProgressEdit[Career]):
    private = False

    def __init__(self, who: str | int | None, player: discord.Member | None = None) -> None:
        """`who` is a typed name or a control's id."""
        super().__init__(CAREERS)
        self._who, self._player_id = who, player.id if player else None

    async def find_character(self) -> Character:
        if isinstance(self._who, int):
            return await open_character(self.session, self.viewer, self._who)
        return await SHEETS.single_out(self.session, self.viewer, self._who, self._player_id)

    async def load(self) -> None:
        await super().load()
        self.fighter = await load_fighter(self.session, self.viewer.game.id, self.character)
        """As they were before the change."""

    def update(self, what: str, **fields: object) -> None:
        """Replace some of the career's fields, such as `hand="left"`."""
        self.value, self.what = Career.model_validate(dict(self.value) | fields), what

    async def answer(self) -> None:
        """What happens to a player's fighter is told to the table. An NPC stays the GM's secret."""
        if self.news:
            secret = self.private or self.character.is_npc
            await (whisper if secret else announce)(self.interaction, self.news)
