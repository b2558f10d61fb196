"""Every character who has a fighter's sheet."""

from bot.cogs.fighter.card import build_name, highlights
from bot.play.sheet_commands import SheetCommands
from storage.features.fighters import FIGHTERS

SHEETS = SheetCommands(
    FIGHTERS, summary=lambda built: f"{build_name(built)} · {highlights(built.sheet)}"
)
