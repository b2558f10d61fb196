"""An act: checking it, aiming each of its actions, and charging it to the turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

from rules.combat import budget, gathering, legal, reach, triggers
from rules.combat.decisions import Act
from rules.combat.events import Overstep, Overstepped, Reminded, mark_felt
from rules.combat.fight import Fight
from rules.combat.resolving import land_gathered, use
from rules.combat.state import Combatant, Turn
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move


def act(fight: Fight, decision: Act) -> None:
    actor, moves, tracker = decision.actor, decision.moves, fight.tracker
    targets = checked_targets(fight, decision)
    if (turn := tracker.turn) and turn.number != actor.number:
        turn = None
    if fight.recording:
        fight.veiled = decision.private or actor.hidden or all(each.hidden for each in targets)
    first, earlier, overstep = moves[0], len(fight.events), None
    is_far = tracker.ground is not None and not legal.is_in_reach(fight, actor, moves, targets)
    for move, aimed in (
        _aimed(fight, decision, targets, is_far)
        if len(moves) > 1 or first.action.darts > 1
        else ((first, targets),)
    ):
        if (fight.plugins or decision.plugins) and len(aimed) == 1:
            aimed = [_redirected(fight, decision, move, aimed[0])]
        use(fight, decision, move, aimed)
        if not move.is_dart:
            overstep = budget.charge(fight, actor, turn, move) or overstep
        if move.is_hostile:
            _note_foes(fight, actor, turn, move, aimed)
    if first.action.trigger:
        overstep = _use_opening(fight, actor, first)
    if is_far or overstep:
        _tell_oversteps(fight, actor, overstep, "out of reach" if is_far else None)
    if turn and (turn.made or tracker.gathering):
        _end_routine(fight, decision, turn)
    if actor.hidden:
        mark_felt(fight.events[earlier:])
    if turn and not fight.veiled:
        tracker.aim = None
        tracker.revision += 1


def _note_foes(
    fight: Fight, actor: Combatant, turn: Turn | None, move: Move, aimed: Sequence[Combatant]
) -> None:
    if move.action.carrier and (theirs := fight.tracker.turn) and fight.tracker.acting in aimed:
        theirs.caught_by += (actor.number,)
    # A gaze that follows a blow does not take its user out of the melee.
    is_engaging = move.is_attack or not (turn and turn.attacks and actor.is_hand_to_hand)
    if is_engaging and (foe := aimed[0]).number and not foe.hidden:
        actor.foe, actor.is_hand_to_hand = foe.number, move.is_melee


def _tell_oversteps(fight: Fight, actor: Combatant, *ways: Overstep | None) -> None:
    for how in filter(None, ways):
        fight.emit(Overstepped(actor, how))


def _end_routine(fight: Fight, decision: Act, turn: Turn) -> None:
    """Close a routine that is over, and land the attacks that waited for it."""
    moves = decision.moves
    if len(turn.made) == len(moves) and moves in decision.actor.profile.build.routines:
        turn.made = ()  # It was chosen whole, so it does not grow into a longer one.
    if fight.tracker.gathering and not (turn.made or gathering.goes_on(fight, decision)):
        land_gathered(fight)


def _use_opening(fight: Fight, actor: Combatant, move: Move) -> Literal["off turn"] | None:
    """Close a chance to act between turns, and remind the GM of what the action leaves them."""
    tracker, was_open = fight.tracker, actor.number in fight.tracker.openings
    tracker.openings = tuple((Counter(tracker.openings) - Counter([actor.number])).elements())
    if reminders := tuple(text for text in actor.profile.sheet.reminders if move.name in text):
        fight.emit(Reminded(actor, reminders, secret=True))
    return None if was_open else "off turn"


def _usual_targets(fight: Fight, actor: Combatant, moves: tuple[Move, ...]) -> list[Combatant]:
    hostile = [move for move in moves if move.is_hostile] or moves[:1]
    found = filter(None, (legal.usual_targets(fight, actor, move) for move in hostile))
    return next(found, [])[: 1 if len(moves) > 1 else None]


def _leading(moves: tuple[Move, ...]) -> Move:
    return next((move for move in moves if move.is_hostile), moves[0])


def checked_targets(fight: Fight, decision: Act) -> Sequence[Combatant]:
    """Return whom an act goes at, or refuse it."""
    actor, move = decision.actor, decision.moves[0]
    targets = decision.targets or _usual_targets(fight, actor, decision.moves)
    if move.action.aim == "self" and len(decision.moves) == 1:
        targets = [actor]
    if not actor.can_act and (move.budget or not move.is_check):
        raise Refusal(f"{actor.name} {legal.hindrance(actor)}.")
    if not targets:
        lack = "is in reach" if fight.tracker.ground else "is standing"
        raise Refusal(f"{move.name} needs a target, and no foe {lack}. Pick one.")
    if actor.conditions or move.heals:
        _check_targets(actor, _leading(decision.moves), targets)
    if move.does_more:
        _require_a_patient(fight, actor, move, targets)
    if len(targets) > move.action.darts and len(decision.moves) == 1 and not move.is_area:
        if move.action.darts > 1:
            raise Refusal(f"{move.name} can have at most {move.action.darts} targets.")
        raise Refusal(f"{move.name} takes one target. Pick one, or add “area” to it on the sheet.")
    if decision.together and decision.waits:
        raise Refusal("Attacks cannot be made together while the GM confirms each result.")
    if move.action.costs:
        budget.require_costs(actor, move)
    for plugin in fight.plugins + decision.plugins:
        plugin.check(fight, actor, move, len(targets))
    return targets


def _check_targets(actor: Combatant, move: Move, targets: Sequence[Combatant]) -> None:
    for target in targets:
        if move.is_hostile and triggers.is_spared(actor, target):
            cause = actor.profile.spares_giver[0]
            raise Refusal(f"{actor.name} is {cause}, and cannot harm {target.name}.")
    if (
        move.action.revives
        and actor.profile.book.dead
        and not any(target.is_dead for target in targets)
    ):
        raise Refusal(f"{move.name} is for the dead, and {targets[0].name} is not dead.")
    if move.heals and not move.action.revives and all(target.is_dead for target in targets):
        raise Refusal(f"{targets[0].name} is dead, and {move.name} cannot help.")


def _require_a_patient(
    fight: Fight, actor: Combatant, move: Move, targets: Sequence[Combatant]
) -> None:
    only_gives = not (move.is_hostile or move.heals or move.action.clears or move.action.gains)
    if only_gives and not any(legal.can_take(fight, actor, move, each) for each in targets):
        raise Refusal(f"{move.name} can do nothing for {targets[0].name}.")


def _aimed(
    fight: Fight, decision: Act, targets: Sequence[Combatant], is_far: bool
) -> Iterator[tuple[Move, Sequence[Combatant]]]:
    """Aim each action of a routine as it comes. They take the targets in turn, and then move on.

    Each keeps to its reach, unless the act `is_far` and so is made in spite of that.
    """
    actor, stood = decision.actor, [target for target in targets if target.is_standing]
    tracker, picked = fight.tracker, targets
    for index, move in enumerate(_darts_of(decision.moves)):
        if index and not (actor.can_act and budget.can_afford(actor, move)):
            continue
        if tracker.ground and not is_far:
            targets = reach.in_reach(tracker, actor, move, picked)
        if (
            move.is_hostile
            and not move.action.area
            and len(targets) == 1
            and targets[0].is_standing
        ):
            yield move, targets
            continue
        if not (move.is_hostile or move.is_dart or move.action.darts > 1):
            yield move, [actor]
            continue
        left = [target for target in targets if target.is_standing or target not in stood]
        most = move.action.most_targets or 1
        # A spell's darts are all aimed before any lands, so none goes at a foe whom nobody picked.
        is_picked = decision.reserves is None and not decision.moves[0].action.trigger
        may_move_on = not (move.is_dart and is_picked)
        if picked[0].number and may_move_on and (not left or (most > 1 and len(picked) == 1)):
            left = reach.caught(move, left + _other_foes(fight, decision, move, left))[:most]
        if left:
            area = move.action.area
            yield (
                move,
                left[: move.action.most_targets or None] if area else [left[index % len(left)]],
            )


def _other_foes(fight: Fight, decision: Act, move: Move, left: list[Combatant]) -> list[Combatant]:
    actor, tracker = decision.actor, fight.tracker
    foes = legal.foes_of(fight, actor) if decision.reserves is None else decision.reserves
    foes = [foe for foe in foes if foe.is_standing and foe not in left]
    return reach.in_reach(tracker, actor, move, foes) if tracker.ground else foes


@lru_cache(maxsize=1024)
def _darts_of(moves: tuple[Move, ...]) -> tuple[Move, ...]:
    return tuple(dart for move in moves for dart in move.darts)


def _redirected(fight: Fight, decision: Act, move: Move, target: Combatant) -> Combatant:
    for plugin in decision.plugins + fight.plugins:
        target = plugin.aim(fight, decision, move, target)
    return target
