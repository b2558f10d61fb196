"""`/encounter`: secret timers, and the encounters that they bring."""

from bot.cogs.encounter import cards, timers
from bot.cogs.encounter.cog import EncounterCommands
from bot.core.base import Feature, Topic
from bot.play.outbox import delivery
from storage.features.encounters import ENCOUNTERS

FEATURE = Feature(
    cogs=[EncounterCommands],
    topic=Topic(
        "Encounters and supplies",
        "⏳",
        "Secret timers for wandering monsters, and supply dice",
        "`/encounter start name: Wolves` rolls in secret for how long until they come. Press "
        "**Tick** as time passes; you hear first, and **Reveal** tells the table. "
        "`/supply add` gives arrows or torches a die in place of a count.",
    ),
    alarms={
        timers.DUE: timers.on_due,
        **delivery(ENCOUNTERS, cards.tell_of, "`/encounter status` in that game lists it."),
    },
    on_round=timers.on_round,
)
