"""Combatants' names, which give away nothing about those who are hidden."""

from itertools import count as counting

from rules.combat.state import Combatant, Tracker
from rules.names import name_key


def free_names(tracker: Tracker, kind: str, count: int, *, hidden: bool) -> list[str]:
    taken = {name_key(each.name) for each in tracker.combatants.values() if each.hidden == hidden}
    if name_key(kind) in taken:
        taken.add(name_key(f"{kind} 1"))
    elif count == 1 and name_key(f"{kind} 1") not in taken:
        return [kind]
    numbered = (f"{kind} {number}" for number in counting(1))
    free = (name for name in numbered if name_key(name) not in taken)
    return [next(free) for _ in range(count)]


def change_sight(
    tracker: Tracker, who: Combatant, *, hidden: bool, rename: bool, in_company: bool = False
) -> None:
    """Give the first free name on the other side, as “Goblin 4” would tell of three more."""
    if rename:
        who.name = free_names(tracker, who.kind, 1 + in_company, hidden=hidden)[0]
    who.hidden = hidden
