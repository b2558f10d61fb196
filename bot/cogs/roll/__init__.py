"""The one-off rolls: `/roll`, `/odds`, `/step`, `/maneuver` and `/handedness`."""

from bot.cogs.roll import maneuvers
from bot.cogs.roll.cog import RollCommand
from bot.cogs.roll.handedness import HandednessCommand
from bot.cogs.roll.odds import OddsCommand
from bot.cogs.roll.saved import CHEAT_SHEET
from bot.cogs.roll.step import StepCommand
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[RollCommand, OddsCommand, StepCommand, maneuvers.ManeuverCommand, HandednessCommand],
    topic=Topic("Dice", "🎲", "Rolls, odds, step dice, maneuvers and handedness", CHEAT_SHEET),
    settings=[maneuvers.CRITICALS, maneuvers.LIST_ONLY],
)
