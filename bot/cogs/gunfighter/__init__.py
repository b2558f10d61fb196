"""`/gunfighter`: novices who learn moves, and a builder for their shots."""

from bot.cogs.gunfighter.book import QSLS
from bot.cogs.gunfighter.cog import GunfighterCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[GunfighterCommands],
    topic=Topic(
        "Gunfighters",
        "🤠",
        "Phoenix Command novices who learn one move at a time",
        "Make a sheet with `/gunfighter create`. The GM enters each weapon's aim times once; then "
        "`/gunfighter shot` offers only the moves that you know, and totals the modifiers.",
    ),
    settings=[QSLS],
)
