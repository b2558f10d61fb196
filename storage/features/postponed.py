"""The decision that an offer holds up, as it is kept with the tracker's question."""

from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from rules.combat import decisions
from rules.combat.blows import HeldBlow
from rules.combat.decisions import Decision, HordeAim
from rules.combat.fight import Fight
from rules.combat.plugins import Plugin
from rules.combat.state import Combatant, Moment
from rules.combat.whom import Whom
from rules.kit.armoury import Shot
from rules.kit.attacks import harmless_kind, percentile_kind
from rules.kit.maneuvering import TYPED_KIND, Maneuver, TypedAttack
from rules.kit.maneuvers import CriticalRule
from rules.kit.unleashing import Unleashing
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.model import Kind
from rules.rulebooks.sheet import Action
from rules.rulebooks.working import WorkingStep
from rules.saved_files import Json
from storage.engine.database import Session
from storage.features.combat import StoredFight


@dataclass(frozen=True, slots=True)
class Sequel:
    """What is still to be done once a decision has been played."""

    ends_turn: bool = False
    """Whether it was a press on the board, which ends a turn that has nothing left."""
    repeats: int = 0
    """How many more times an act is to be made."""
    held: tuple[HeldBlow, ...] = ()
    """The blows of a confirmed result that have yet to land."""
    log_entry: int = 0
    """That of the change which came to the offer."""
    resumes: bool = False
    """Whether the autopilot was playing, and goes on."""
    call_piece_id: int | None = None
    """The GM's call for a roll, which gathers the result."""


@dataclass(frozen=True, slots=True)
class _Who:
    whom: Whom
    side: str


@dataclass(frozen=True, slots=True)
class _Kit:
    """The arguments of an act's plug-ins."""

    shot: tuple[str, int, int, int | None, int | None] | None = None
    momentum: int | None = None
    maneuver: tuple[str, CriticalRule, TypedAttack] | None = None


@dataclass(frozen=True, slots=True)
class _Kept:
    """Each field after `sequel` is that of the decisions which have one of its name."""

    decision: str
    now: Moment
    sequel: Sequel
    actor: _Who | None = None
    target: _Who | None = None
    after: _Who | None = None
    targets: tuple[_Who, ...] = ()
    reserves: tuple[_Who, ...] | None = None
    moves: tuple[tuple[Action, str], ...] = ()
    plugins: _Kit = _Kit()
    path: tuple[int, ...] = ()
    modifier: int = 0
    edge: int = 0
    waits: bool = False
    private: bool = False
    moved: bool = False
    together: bool = False
    if_spent: bool = False
    attack: bool = False
    aim: HordeAim = "together"
    amount: str = ""
    healing: bool = False
    halves: bool = False
    hides_difficulty: bool = False
    asks: bool = True
    held: HeldBlow | None = None
    steps: tuple[WorkingStep, ...] = ()


_KEPT = TypeAdapter(_Kept)


def keep_postponed(fight: Fight, sequel: Sequel) -> None:
    """Write the fight's postponed decision into its tracker's question."""
    tracker, decision = fight.tracker, fight.postponed
    assert tracker.question
    assert decision
    values = {name: _kept(fight, name, getattr(decision, name)) for name in decision.__slots__}
    kept = _Kept(type(decision).__name__, tracker.now, sequel, **values)
    stored: Json = _KEPT.dump_python(kept, mode="json", exclude_defaults=True)
    tracker.question = replace(tracker.question, stored=stored)


async def recall_postponed(session: Session, stored: StoredFight) -> Sequel:
    """Give the fight its postponed decision again, unless play has moved on without it."""
    fight, question = stored.fight, stored.tracker.question
    assert question
    kept = _KEPT.validate_python(question.stored)
    shape = getattr(decisions, kept.decision)
    try:
        values = {
            name: await _recalled(session, stored, name, getattr(kept, name))
            for name in shape.__slots__
        }
    except Refusal:
        return kept.sequel
    decision: Decision = shape(**values)
    await stored.find(session, question.owner)
    if kept.held:
        await stored.find(session, kept.held.actor)
    fight.postponed = decision if kept.now == stored.tracker.now else None
    return kept.sequel


def _own_kinds() -> dict[str, Kind]:
    """Return the kinds that an act can have under any rulebook."""
    return {"percentile": percentile_kind(), "harmless": harmless_kind(), "typed": TYPED_KIND}


def _kept(fight: Fight, name: str, value: Any) -> Any:
    if isinstance(value, Combatant):
        return _Who(fight.whom(value), value.side)
    if isinstance(value, Move):
        own = (key for key, kind in _own_kinds().items() if kind is value.kind)
        return value.action, "" if value.kind in fight.book.kinds.values() else next(own, "")
    if name == "plugins":
        return _kit_of(value)
    if isinstance(value, list | tuple):
        return tuple(_kept(fight, "", each) for each in value)
    return value


async def _recalled(session: Session, stored: StoredFight, name: str, value: Any) -> Any:
    if isinstance(value, _Who):
        return await _found(session, stored, value)
    if isinstance(value, _Kit):
        return _plugins_of(stored, value)
    if name == "moves":
        book, kinds = stored.fight.book, _own_kinds()
        return tuple(move_of(book, action, kinds.get(key)) for action, key in value)
    if isinstance(value, tuple):
        return tuple([await _recalled(session, stored, "", each) for each in value])
    return value


async def _found(session: Session, stored: StoredFight, who: _Who) -> Combatant:
    whom, fight = who.whom, stored.fight
    if not (whom.number or whom.character_id):
        met = (each for each in fight.outsiders if fight.whom(each) == whom)
        return next(met, None) or stored.extra(whom.name, who.side, whom.user_id)
    if (found := await stored.find(session, whom)) is None:
        raise Refusal(f"{whom.name} has left.")
    if whom.number or whom.user_id or found.name == whom.name:
        return found
    return fight.meet(whom.name, stored.pattern(whom.character_id), character_id=whom.character_id)


def _kit_of(plugins: tuple[Plugin, ...]) -> _Kit:
    kit = _Kit()
    for plugin in plugins:
        match plugin:
            case Shot(_, weapon, distance, charges, toughness, armour):
                kit = replace(kit, shot=(weapon, distance, charges, toughness, armour))
            case Unleashing():
                kit = replace(kit, momentum=plugin.pool)
            case Maneuver():
                kit = replace(kit, maneuver=(plugin.name, plugin.rule, plugin.typed))
    return kit


def _plugins_of(stored: StoredFight, kit: _Kit) -> tuple[Plugin, ...]:
    plugins: list[Plugin] = [Shot(stored.armoury, *kit.shot)] if kit.shot else []
    plugins += [] if kit.momentum is None else [Unleashing(kit.momentum)]
    return (*plugins, Maneuver(*kit.maneuver)) if kit.maneuver else tuple(plugins)
