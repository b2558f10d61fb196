"""`/fight`: martial-arts bouts and brawls."""

from bot.cogs.fight import house_rules
from bot.cogs.fight.cog import FightCog
from bot.cogs.fight.fight_type import FIGHTS
from bot.core.base import Feature, Topic
from bot.fight_host.lobby.challenges import challenge_menu

FEATURE = Feature(
    cogs=[FightCog],
    settings=house_rules.ALL,
    menus=[challenge_menu("Challenge", FIGHTS)],
    topic=Topic(
        "Fights",
        "🥊",
        "Martial-arts bouts and brawls, played with buttons",
        "`/fight spar` needs no set-up. On your turn, press a move: d10 + reflexes + technique "
        "must beat the defence. Hit them until they drop, or clinch, take them down and finish "
        "with a lock or a choke. **Coach** explains every option; **More** has undo and Tap out.",
    ),
)
