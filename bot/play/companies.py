"""Tells in one line of all those who move to the same zone, or appear in it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.core.text import bold, listed, plain
from rules.combat.events import Appeared, FightEvent, Moved, Paid, Resolved
from rules.combat.state import Combatant

_VERBS = {
    "moves": ("👣", "moves to", "move to"),
    "runs": ("👣", "runs to", "run to"),
    "is put": ("📍", "is now at", "are now at"),
    "appears": ("❗", "appears at", "appear at"),
}
_MOST_NAMED = 2
"""Of one kind, before they are counted instead."""


@dataclass(slots=True)
class Company(FightEvent):
    how: str
    zone: str
    members: list[Combatant]

    @property
    def line(self) -> str:
        mark, one, several = _VERBS[self.how]
        who, verb = names_of(self.members, bold), one if len(self.members) == 1 else several
        if not self.zone:
            return f"{who} {verb.removesuffix(' at')}!"
        return f"{mark} {who} {verb} {plain(self.zone)}{'!' if self.how == 'appears' else '.'}"


def in_company(events: Sequence[FightEvent]) -> list[FightEvent]:
    """Put companies in place of moves and arrivals. Of a run, only where it ends is told.

    A move is told early only to join one of the same kind, while that kind alone is acting.
    """
    kept: list[FightEvent] = []
    companies: dict[tuple[str, str, str, bool], Company] = {}
    for event, after in zip(events, [*events[1:], None], strict=False):
        if not isinstance(event, Moved | Appeared):
            kept.append(event)
            if isinstance(event, Resolved) and event.cause == "action":
                kind = event.actor.kind
                companies = {key: each for key, each in companies.items() if each.who.kind == kind}
        elif not (isinstance(event, Moved) and isinstance(after, Moved) and after.who is event.who):
            how = event.how if isinstance(event, Moved) else "appears"
            if (key := (event.who.kind, how, event.zone, event.secret)) not in companies:
                companies[key] = Company(event.who, how, event.zone, [], secret=event.secret)
                kept.append(companies[key])
            companies[key].members.append(event.who)
    return kept


def names_of(some: Sequence[Combatant], style: Callable[[str], str]) -> str:
    """Name some combatants, as in “6 × Mutant and Beastman”."""
    some = list(dict.fromkeys(some))
    counts = Counter(each.kind for each in some)
    names = (
        f"{counts[each.kind]} × {each.kind}" if counts[each.kind] > _MOST_NAMED else each.label
        for each in some
    )
    return listed([style(name) for name in dict.fromkeys(names)])


def in_runs(events: Sequence[FightEvent]) -> list[list[FightEvent]]:
    """Split events wherever another kind of combatant begins to move or act."""
    runs, kind = list[list[FightEvent]](), None
    for event in events:
        is_act = isinstance(event, Resolved) and event.cause == "action"
        doer = event.actor if isinstance(event, Resolved) else event.who
        if not runs or ((is_act or isinstance(event, Moved | Appeared)) and doer.kind != kind):
            runs.append(_taken_price(runs[-1], doer) if runs else [])
            kind = doer.kind
        runs[-1].append(event)
    return runs


def _taken_price(run: list[FightEvent], doer: Combatant) -> list[FightEvent]:
    """Take off the end of a run what the next doer has paid, since an action is paid for first."""
    for index in reversed(range(len(run))):
        if isinstance(run[index], Resolved):
            break
        if isinstance(run[index], Paid) and run[index].who is doer:
            price, run[index:] = run[index:], []
            return price
    return []
