"""The fields of the tracker's forms, and what has been typed in them."""

from bot.core.actions import filled
from bot.core.base import Interaction
from bot.core.controls import Field, menu_field, option, text_field
from rules.combat.state import Combatant, Tracker
from rules.combat.zones import LAYOUTS, Ground
from rules.refusal import Refusal
from storage.viewer import Viewer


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


def zone_fields(ground: Ground | None) -> list[Field]:
    layouts = [option(name, name, text.replace("\n", "; ")) for name, text in LAYOUTS.items()]
    return [
        text_field(
            "Zones, with a dash between linked ones",
            "zones",
            str(ground or ""),
            hint="Hall - Door (narrow 2) - Vault (cover)\nHall - Gallery (high)",
            limit=4000,
            required=False,
            paragraph=True,
        ),
        menu_field("Or a ready-made layout", "layout", layouts, required=False),
    ]


def typed_zones(interaction: Interaction) -> str:
    return LAYOUTS.get(filled(interaction, "layout"), filled(interaction, "zones"))


def order_fields(tracker: Tracker, who: Combatant, *, secrets: bool) -> list[Field]:
    fields = []
    if ground := tracker.ground:
        zones = [option(str(zone), zone.name) for zone in ground.zones]
        fields.append(menu_field("Put them in", "zone", zones, required=False))
    if secrets:
        hint = "holds; attacks Mira; uses Claws; goes to Cave; flees at half; plays novice"
        fields.append(
            text_field(
                "Standing orders", "orders", str(who.orders), hint=hint, limit=400, required=False
            )
        )
    return fields + squad_field(tracker, who, secrets=secrets, whole=True)


def squad_field(tracker: Tracker, who: Combatant, *, secrets: bool, whole: bool) -> list[Field]:
    """Ask whether a change is for one combatant, or for their `whole` squad."""
    if (size := len(_squad(tracker, who, secrets))) == 1:
        return []
    choices = [
        option(f"Only {who.label}", "one", chosen=not whole),
        option(f"All {size} of the squad", "squad", chosen=whole),
    ]
    return [menu_field("For", "for", choices, required=False)]


def picked_squad(
    interaction: Interaction, tracker: Tracker, viewer: Viewer, who: Combatant
) -> list[Combatant]:
    return _squad(tracker, who, viewer.is_gm) if filled(interaction, "for") == "squad" else [who]


def _squad(tracker: Tracker, who: Combatant, secrets: bool) -> list[Combatant]:
    others = (each for each in tracker.squad_of(who) if secrets or not each.hidden)
    return [each for each in others if each is who or not each.is_down]
