"""Spell slots, from a character's classes."""

from collections.abc import Mapping

from rules.character_files.adventurer import LONG_REST, SHORT_REST, Allowance

# By caster level, a digit for each level of slot.
_SLOTS = (
    *("", "2", "3", "42", "43", "432", "433", "4331", "4332", "43331", "43332", "433321"),
    *("433321", "4333211", "4333211", "43332111", "43332111", "433321111", "433331111"),
    *("433332111", "433332211"),
)


def caster_level(shares: list[tuple[int, int, bool]]) -> int:
    """Add up classes, each given as its level, its divisor and whether it rounds up."""
    if len(shares) == 1 and shares[0][0] >= shares[0][1]:
        return -(-shares[0][0] // shares[0][1])
    return sum(-(-level // by) if up else level // by for level, by, up in shares)


def slots_at(level: int) -> dict[int, int]:
    """Return how many slots of each level a caster has."""
    return dict(enumerate(map(int, _SLOTS[min(max(level, 0), 20)]), 1))


def pact_slots_at(level: int) -> tuple[int, int]:
    """Return the level of a warlock's slots, and how many there are."""
    return min((level + 1) // 2, 5), sum(level >= step for step in (1, 2, 11, 17))


def pooled(
    slots: Mapping[int, int], spent: Mapping[int, int], pact: tuple[int, int], pact_spent: int = 0
) -> dict[int, Allowance]:
    """Return the slots by level, where a short rest brings back as many as are a pact's."""
    pools = {
        level: Allowance(count, LONG_REST, spent.get(level, 0))
        for level, count in slots.items()
        if count > 0
    }
    level, count = pact
    if count > 0 and 1 <= level <= 9:
        others = pools.get(level, Allowance(0))
        refill = f"{LONG_REST} or {min(count, 99)} per {SHORT_REST}" if others.most else SHORT_REST
        pools[level] = Allowance(others.most + count, refill, others.spent + pact_spent)
    return dict(sorted(pools.items()))
