"""The Damage / heal form, which the board, the panel and a refused amendment share."""

from bot.core.actions import filled
from bot.core.base import Interaction
from bot.core.controls import Field, text_field
from rules.refusal import Refusal


def amount_fields() -> list[Field]:
    return [
        text_field("Damage", "damage", hint="7, 2d6+1, or 4d6 fire", required=False),
        text_field("Or healing", "healing", required=False),
    ]


def typed_amount(interaction: Interaction) -> tuple[str, bool]:
    """Return the amount in the form, and whether it is healing."""
    damage, healing = filled(interaction, "damage"), filled(interaction, "healing")
    if bool(damage) == bool(healing):
        raise Refusal("Fill in either the damage or the healing.")
    return damage or healing, not damage
