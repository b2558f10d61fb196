"""MMA as the fight host knows it."""

from bot.cogs.fight.matchmaker import MmaMatchmaker
from bot.cogs.fight.presenter import MmaPresenter
from bot.fight_host.fight_type import FightType
from rules.mma.analyst import MMA_ANALYST
from rules.mma.system import MMA

FIGHTS = FightType(
    MMA,
    MMA_ANALYST,
    MmaPresenter(),
    MmaMatchmaker(),
    command="fight",
    emoji="🥊",
    open_name="brawl",
)
