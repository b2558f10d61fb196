"""`/hero`: the demigods who fight clashes."""

from bot.cogs.hero.cog import HeroCommands
from bot.cogs.hero.sheets import HEROES, every_hero, judge, saved_or_ready_made
from bot.core.base import Feature, Topic

__all__ = ["FEATURE", "HEROES", "every_hero", "judge", "saved_or_ready_made"]

FEATURE = Feature(
    cogs=[HeroCommands],
    topic=Topic(
        "Heroes",
        "🐉",
        "Kung-fu demigods, with traits that you name",
        "`/hero create` opens a form: give your hero three traits (d10, d8 and d8), two knacks, "
        "a d6 external trait and a form. Or copy a ready-made hero with `start_from:`. "
        "Then `/clash challenge` a friend.",
    ),
)
