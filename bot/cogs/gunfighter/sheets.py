"""Every character who has a gunfighter's sheet."""

from bot.play.sheet_commands import SheetCommands
from storage.features.gunfighters import GUNFIGHTERS

SHEETS = SheetCommands(GUNFIGHTERS, summary=lambda sheet: f"INT {sheet.intelligence}")
