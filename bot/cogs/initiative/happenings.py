"""What the recap tells of a change to the tracker."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from rules.combat.events import Fell, FightEvent, Rose
from rules.combat.state import Combatant, Tracker
from rules.recaps import Happening, about, counted_name


@dataclass(frozen=True, slots=True)
class Standing:
    """Taken before a change, since the tracker is changed in place."""

    fight: int
    begun: bool
    round: int
    furthest_round: int
    present: frozenset[int]
    down: frozenset[int]

    @classmethod
    def of(cls, tracker: Tracker) -> "Standing":
        everyone = tracker.combatants
        down = frozenset(number for number, it in everyone.items() if it.is_down)
        seen = frozenset(it.number for it in tracker.seen())
        return cls(
            tracker.fight, tracker.begun, tracker.now.round, tracker.furthest_round, seen, down
        )


def happenings_since(before: Standing, tracker: Tracker, *, amended: bool) -> tuple[Happening, ...]:
    """Someone who is up again because a result was `amended` never fell."""
    if tracker.fight != before.fight:
        ended = f"The fight ended in round {before.round}."
        return (Happening("fight", ended),) if before.begun else ()
    found = []
    newcomers = [it for it in tracker.seen() if not before.begun or it.number not in before.present]
    if tracker.begun and newcomers:
        sides: dict[str, Counter[str]] = {}
        for it in newcomers:
            sides.setdefault(it.side, Counter())[it.kind] += 1
        groups = [", ".join(counted_name(*it) for it in side.items()) for side in sides.values()]
        if before.begun:
            text = f"{', '.join(groups)} joined in."
        elif len(groups) == 1:
            text = f"A fight began, with {groups[0]}."
        else:
            text = f"{' against '.join(groups)}."
        named = tuple(name for each in newcomers for name in about(each.owner_id, each.kind))
        found.append(Happening("fight", text, named=named))
    found += [
        _fall(each, gm_only=each.hidden)
        for each in tracker.combatants.values()
        if each.is_down != (each.number in before.down) and (each.is_down or amended)
    ]
    return tuple(found)


def falls_outside(events: Sequence[FightEvent], *, amended: bool) -> tuple[Happening, ...]:
    """Return the falls of those who are not on the tracker, of whom `Standing` knows nothing."""
    first: dict[Combatant, FightEvent] = {}
    for event in events:
        if isinstance(event, Fell | Rose) and not event.who.number:
            first.setdefault(event.who, event)
    # Only the GM may know what becomes of a creature that has yet to join a fight.
    return tuple(
        _fall(who, gm_only=who.owner_id is None and event.secret)
        for who, event in first.items()
        if who.is_down == isinstance(event, Fell) and (who.is_down or amended)
    )


def _fall(who: Combatant, *, gm_only: bool) -> Happening:
    """Return someone's fall or, if they are up, the correction that takes it back."""
    instead = None if who.is_down else ""
    return Happening("fell", who.kind, gm_only=gm_only, named=about(who.owner_id), instead=instead)
