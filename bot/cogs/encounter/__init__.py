"""`/encounter` and `/supply`: secret timers for what comes, and dice for what runs out."""

from bot.cogs.encounter import cards, timers
from bot.cogs.encounter.cog import EncounterCommands
from bot.cogs.supply.cog import SupplyCommands
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[EncounterCommands, SupplyCommands],
    topic=Topic(
        "Encounters and supplies",
        "⏳",
        "Secret timers for wandering monsters, and supply dice",
        "`/encounter start name: Wolves` rolls in secret for how long until they come. Press "
        "**Tick** as time passes; you hear first, and **Reveal** tells the table. "
        "`/supply add` gives arrows or torches a die in place of a count.",
    ),
    alarms={timers.DUE: timers.on_due, timers.NOTICE: cards.on_notice},
    on_round=timers.on_round,
)
