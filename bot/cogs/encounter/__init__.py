"""`/encounter`: secret timers, and the encounters that they bring."""

from bot.cogs.encounter import cards, timers
from bot.cogs.encounter.arrivals import add_arrivals, ask_who_arrives
from bot.cogs.encounter.cards import EncounterEdit, open_card, send_cards, show_arrivals
from bot.cogs.encounter.cards import card as encounter_card
from bot.cogs.encounter.cog import EncounterCommands
from bot.cogs.encounter.downtime import spend_time
from bot.cogs.encounter.operations import pass_time, span, start_timer, tick, trigger
from bot.cogs.encounter.panel import countdown
from bot.cogs.encounter.panel import panel as timers_panel
from bot.cogs.encounter.timers import TimersEdit
from bot.core.base import Feature, Topic
from bot.play.outbox import delivery
from storage.features.encounters import ENCOUNTERS

__all__ = [
    "FEATURE",
    "EncounterEdit",
    "TimersEdit",
    "add_arrivals",
    "ask_who_arrives",
    "countdown",
    "encounter_card",
    "open_card",
    "pass_time",
    "send_cards",
    "show_arrivals",
    "span",
    "spend_time",
    "start_timer",
    "tick",
    "timers_panel",
    "trigger",
]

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
