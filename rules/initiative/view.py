"""What one viewer may know of a tracker. Every message is drawn from this and nothing else."""

from dataclasses import dataclass
from typing import Literal

from rules.initiative.conditions import in_force
from rules.initiative.state import Combatant, Mode, Tracker

Standing = Literal["acted", "acting", "waiting", "delayed", "next round"]


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    owner_id: int | None
    standing: Standing
    score: int
    side: str
    last: bool
    edges: tuple[tuple[str, int], ...]
    hp: tuple[int, int] | None
    down: bool
    conditions: tuple[tuple[str, int | None], ...]
    hidden: bool
    hp_hidden: bool
    """Only ever true in the GM's view."""
    kind: str = ""
    track: str = "HP"
    temporary: int = 0


@dataclass(frozen=True, slots=True)
class View:
    mode: Mode
    dice: str
    round: int
    """0 before the first turn."""
    ended: bool
    revision: int
    lines: tuple[Line, ...]
    refereed: bool = False
    """Whether the game has a rulebook."""

    @property
    def acting(self) -> Line | None:
        return next((line for line in self.lines if line.standing == "acting"), None)


def view_of(tracker: Tracker, *, secrets: bool = False) -> View:
    turns = tracker.round.turns

    def position(combatant: Combatant) -> tuple[bool, tuple[int, ...]]:
        turn = turns.get(combatant.number)
        return turn is None, turn.place if turn else ()

    in_order = sorted(tracker.seen(secrets=secrets), key=position)
    return View(
        tracker.mode,
        tracker.dice,
        tracker.now.round if tracker.begun else 0,
        tracker.ended,
        tracker.revision,
        tuple(line_of(tracker, it, secrets=secrets) for it in in_order),
        bool(tracker.track),
    )


def line_of(tracker: Tracker, combatant: Combatant, *, secrets: bool = False) -> Line:
    turn = tracker.round.turns.get(combatant.number)
    hp = None if combatant.hp is None else (combatant.hp, combatant.max_hp)
    return Line(
        label=combatant.label,
        owner_id=combatant.owner_user_id,
        standing=_standing(tracker, combatant),
        score=tracker.score(combatant, turn.rolled if turn else combatant.rolled),
        side=combatant.side if tracker.mode.startswith("sides") else "",
        last=combatant.stats.last,
        edges=tuple(combatant.stats.edges.items()),
        hp=hp if secrets or not combatant.hp_hidden else None,
        down=combatant.is_down,
        conditions=tuple((it.name, left) for it, left in in_force(tracker, combatant)),
        hidden=combatant.hidden,
        hp_hidden=secrets and combatant.hp_hidden,
        kind=combatant.kind,
        track=tracker.track or "HP",
        temporary=combatant.temporary if secrets or not combatant.hp_hidden else 0,
    )


def _standing(tracker: Tracker, combatant: Combatant) -> Standing:
    turn = tracker.round.turns.get(combatant.number)
    if turn is None:
        return "next round"
    if turn.place > tracker.now.place and not turn.spent:
        return "delayed" if turn.delayed else "waiting"
    return "acting" if turn.place == tracker.now.place and not combatant.hidden else "acted"
