"""The autopilot's turns at a table. They are thought out on a copy, and then played for real."""

from dataclasses import dataclass
from typing import NamedTuple

from rules.autopilot.champion import advise
from rules.autopilot.pilot import Pilot, Step, may_play
from rules.autopilot.playing import Umpire
from rules.combat.decisions import Act, Cross, EndTurn, EndUnseenTurn, SetHidden
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Moment
from rules.randomness import RandomDice, RecordingDice
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move


class Cue(NamedTuple):
    """A step, by numbers that mean the same in any copy of the fight."""

    now: Moment
    kind: type[Step]
    actor: int = 0
    moves: tuple[int, ...] = ()
    targets: tuple[int, ...] = ()
    reserves: tuple[int, ...] | None = None
    path: tuple[int, ...] = ()

    def step_in(self, fight: Fight) -> Step:
        everyone = fight.tracker.combatants
        if self.kind is EndTurn:
            return EndTurn()
        actor = everyone[self.actor]
        if self.kind is Act:
            moves = tuple(map(_repertoire(actor).__getitem__, self.moves))
            reserves = None if self.reserves is None else [everyone[n] for n in self.reserves]
            return Act(actor, moves, [everyone[number] for number in self.targets], reserves)
        if self.kind is Cross:
            return Cross(actor, self.path)
        if self.kind is EndUnseenTurn:
            return EndUnseenTurn(actor)
        alike = (each for each in fight.tracker.squad_of(actor) if each.kind == actor.kind)
        return SetHidden(actor, hidden=False, in_company=sum(e.is_standing for e in alike) > 1)


@dataclass(frozen=True, slots=True)
class Script:
    cues: list[Cue]
    faces: list[tuple[int, int]]
    """The sides and the face of each die that they rolled."""
    obstacle: str = ""
    """Why it could go no further, if the rules refused a step."""


def is_due(fight: Fight) -> bool:
    """Return whether the autopilot has a turn to play, or to pass."""
    tracker = fight.tracker
    if not (tracker.begun and fight.has_rulebook) or tracker.question:
        return False
    owed = filter(None, map(tracker.combatants.get, (*tracker.unseen, *tracker.openings)))
    return is_up(fight) or any(may_play(fight, each) for each in owed)


def is_up(fight: Fight) -> bool:
    """Return whether the turn that the table sees is one for the autopilot."""
    acting = fight.tracker.acting
    return bool(fight.has_rulebook and acting and (may_play(fight, acting) or not acting.can_act))


def think(fight: Fight, seed: int) -> Script:
    """Play up to a turn that is someone else's, an offer, or the blow that decides the fight.

    If nobody else can act, it stops as the round ends. The fight is used up.
    """
    tracker, cues, dice = fight.tracker, [], RecordingDice(RandomDice.seeded(seed))
    umpire, first_round, obstacle = Umpire(tracker), tracker.now.round, ""
    was_over = umpire.is_over()
    for step in Pilot(fight, "veteran", advise).steps():
        cue = _cue(tracker.now, step)
        try:
            decide(fight, step, dice)
        except Refusal as refusal:
            obstacle = str(refusal)
            break
        cues.append(cue)
        is_decided = not was_over and umpire.is_over()
        is_new_round = tracker.now.round > cue.now.round
        if tracker.question or is_decided or (is_new_round and _is_far_enough(fight, first_round)):
            break
    return Script(cues, list(zip(dice.sides, dice.faces, strict=True)), obstacle)


def _is_far_enough(fight: Fight, first_round: int) -> bool:
    """Someone who seems able to act may lose turn after turn, so it never plays a third round."""
    rounds = fight.tracker.now.round - first_round
    others = (each for each in fight.tracker.seen() if not may_play(fight, each))
    return rounds > 1 or (rounds == 1 and not any(each.can_act for each in others))


def _cue(now: Moment, step: Step) -> Cue:
    match step:
        case Act(actor, moves, targets, reserves):
            places = tuple(map(_repertoire(actor).index, moves))
            spare = None if reserves is None else tuple(each.number for each in reserves)
            return Cue(now, Act, actor.number, places, tuple(e.number for e in targets), spare)
        case Cross(actor, path):
            return Cue(now, Cross, actor.number, path=path)
        case EndUnseenTurn(actor) | SetHidden(actor):
            return Cue(now, type(step), actor.number)
    return Cue(now, EndTurn)


def _repertoire(actor: Combatant) -> list[Move]:
    profile = actor.profile
    lists = profile.build.moves, profile.carried, profile.build.common, *profile.build.routines
    return [move for moves in (*lists, *profile.triggers.values()) for move in moves]
