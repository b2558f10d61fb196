"""Bringing creatures onto the tracker from a form, where the GM can correct who and how many."""

from bot.cogs.initiative import TrackerEdit, add_combatants
from bot.core.actions import filled
from bot.core.base import Interaction
from bot.core.controls import menu_field, option, text_field
from bot.core.replies import show_form
from rules.refusal import Refusal

_MOST_LINES = 20


async def ask_who_arrives(interaction: Interaction, custom_id: str, groups: str = "") -> None:
    sight = [option("In view", "seen", chosen=True), option("Hidden from the players", "hidden")]
    await show_form(
        interaction,
        "Add to the tracker",
        custom_id,
        text_field(
            "Who, one group to a line",
            "groups",
            groups,
            hint="2d4 Wolves\nOgre",
            limit=1000,
            paragraph=True,
        ),
        menu_field("Can the players see them?", "sight", sight, required=False),
    )


async def add_arrivals(interaction: Interaction, tracker: TrackerEdit) -> bool:
    """Gives whether they are hidden."""
    lines = [line for line in filled(interaction, "groups").splitlines() if line.strip()]
    if not 1 <= len(lines) <= _MOST_LINES:
        raise Refusal(f"Give 1 to {_MOST_LINES} groups, one to a line.")
    hidden = filled(interaction, "sight") == "hidden"
    for line in lines:
        await add_combatants(tracker, line.strip(), hidden=hidden)
    return hidden
