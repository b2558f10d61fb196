"""Momentum pools on their own, for a table that plays another game."""

from rules.clash.contest import RolledBonus, momentum_bonus, roll_extra
from rules.clash.heroes import MAX_POOL
from rules.randomness import Dice
from rules.refusal import Refusal


def after_gain(name: str, pool: int, gained: int) -> int:
    """The new size of a pool. A negative gain corrects a slip."""
    if gained > 0 and pool + gained > MAX_POOL:
        raise Refusal(f"A pool holds at most {MAX_POOL:,} dice, and {name} already has {pool:,}.")
    if pool + gained < 0:
        raise Refusal(f"{name} cannot lose {-gained:,} from a pool of {pool:,}.")
    return pool + gained


def unleash(name: str, pool: int, dice: Dice) -> RolledBonus:
    if not pool:
        raise Refusal(f"{name} has no momentum to unleash. Gain some first.")
    return roll_extra(momentum_bonus(pool), dice)
