"""`/clash`: kung-fu clashes, their scenes, and obstacles outside them."""

from bot.cogs.clash import house_rules
from bot.cogs.clash.cog import ClashCog
from bot.cogs.clash.fight_type import CLASHES
from bot.core.base import Feature, Topic
from bot.fight_host.lobby.challenges import challenge_menu

FEATURE = Feature(
    cogs=[ClashCog],
    settings=house_rules.ALL,
    menus=[challenge_menu("Challenge to a clash", CLASHES)],
    topic=Topic(
        "Clashes",
        "☯️",
        "Kung-fu demigods build momentum and unleash it",
        "`/clash spar` needs no set-up. **Attack** to deal damage, or **Build** to bank a momentum "
        "die for each point that you win by. **Unleash** adds the whole pool to one attack. "
        "At 5 damage you are out. The system is *Badass Kung Fu Demigods*.",
    ),
)
