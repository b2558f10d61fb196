"""`/clash`: kung-fu clashes, their scenes, and obstacles outside them."""

from bot.cogs.clash import house_rules
from bot.cogs.clash.cog import ClashCog
from bot.core.base import Feature, Topic

FEATURE = Feature(
    cogs=[ClashCog],
    settings=house_rules.ALL,
    topic=Topic(
        "Clashes",
        "☯️",
        "Kung-fu demigods build momentum and unleash it",
        "`/clash spar` needs no set-up. **Attack** to deal damage, or **Build** to bank a momentum "
        "die for each point that you win by. **Unleash** adds the whole pool to one attack. "
        "At 5 damage you are out. The system is *Badass Kung Fu Demigods*.",
    ),
)
