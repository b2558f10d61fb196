"""Clashes as the fight host knows them."""

from bot.cogs.clash.matchmaker import ClashMatchmaker
from bot.cogs.clash.presenter import ClashPresenter
from bot.fight_host.fight_type import FightType
from rules.clash.analyst import ClashAnalyst
from rules.clash.system import CLASH

CLASHES = FightType(
    CLASH, ClashAnalyst(), ClashPresenter(), ClashMatchmaker(), command="clash", emoji="☯️"
)
