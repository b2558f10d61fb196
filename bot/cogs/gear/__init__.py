"""`/gear`: ray guns, batteries and space suits."""

from bot.cogs.gear.cog import GearCommands
from bot.cogs.gear.firing import MAX_CHARGES, MAX_RANGE, fire, note_unknown_toughness
from bot.core.base import Feature, Topic
from bot.play.percentile import SETTINGS

__all__ = ["FEATURE", "MAX_CHARGES", "MAX_RANGE", "fire", "note_unknown_toughness"]

FEATURE = Feature(
    cogs=[GearCommands],
    topic=Topic(
        "Ray guns",
        "🔫",
        "Phasers, laser rifles and space suits in a percentile game",
        "Hand out a weapon with `/gear give`, then `/gear fire` at a range: one reply has the hit, "
        "location, damage, eye tests and ruined suit. Skill, Toughness and armour are typed once.",
    ),
    settings=SETTINGS,
)
