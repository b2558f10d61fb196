"""An act: checking it, aiming each of its actions, and charging it to the turn."""

from collections.abc import Iterator, Sequence

from rules.combat import budget, legal
from rules.combat.decisions import Act
from rules.combat.events import Overstepped
from rules.combat.fight import Fight
from rules.combat.resolving import use
from rules.combat.state import Combatant
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move


def act(fight: Fight, decision: Act) -> None:
    actor, moves, tracker = decision.actor, decision.moves, fight.tracker
    targets = decision.targets or legal.usual_targets(fight, actor, _leading(moves))
    _check(fight, decision, targets)
    turn = tracker.turn
    turn = turn if turn and turn.number == actor.number else None
    if fight.recording:
        fight.veiled = decision.private or any(each.hidden for each in (actor, *targets))
    overstep = None
    for move, aimed in _aimed(fight, decision, targets) if moves[1:] else [(moves[0], targets)]:
        if (fight.plugins or decision.plugins) and len(aimed) == 1:
            aimed = [_redirected(fight, decision, move, aimed[0])]
        use(fight, decision, move, aimed)
        overstep = budget.charge(fight, actor, turn, move) or overstep
        if move.is_hostile and aimed[0].number and not aimed[0].hidden:
            actor.foe = aimed[0].number
    if overstep:
        fight.emit(Overstepped(actor, overstep))
    if turn and len(turn.made) == len(moves) and moves in actor.profile.build.routines:
        turn.made = ()  # It was chosen whole, so it does not grow into a longer one.
    if turn and not fight.veiled:
        tracker.aim = None
        tracker.revision += 1


def _leading(moves: tuple[Move, ...]) -> Move:
    return next((move for move in moves if move.is_hostile), moves[0])


def _check(fight: Fight, decision: Act, targets: Sequence[Combatant]) -> None:
    actor, move = decision.actor, decision.moves[0]
    if (reason := legal.hindrance(actor)) and not move.is_check:
        raise Refusal(f"{actor.name} {reason}.")
    if not targets:
        raise Refusal(f"{move.name} needs a target, and no foe is standing. Pick one.")
    if len(targets) > 1 and len(decision.moves) == 1 and not move.action.area:
        raise Refusal(f"{move.name} takes one target. Pick one, or add “area” to it on the sheet.")
    if move.action.costs:
        budget.require_costs(actor, move)
    for plugin in fight.plugins + decision.plugins:
        plugin.check(fight, actor, move, len(targets))


def _aimed(
    fight: Fight, decision: Act, targets: Sequence[Combatant]
) -> Iterator[tuple[Move, Sequence[Combatant]]]:
    """Aim each action of a routine as it comes. They take the targets in turn, and then move on."""
    actor, stood = decision.actor, [target for target in targets if target.is_standing]
    for index, move in enumerate(decision.moves):
        if index and (legal.hindrance(actor) or not budget.can_afford(actor, move)):
            continue
        if not move.is_hostile:
            yield move, [actor]
            continue
        left = [target for target in targets if target.is_standing or target not in stood]
        if not left and targets[0].number:
            foes = legal.foes_of(fight, actor) if decision.reserves is None else decision.reserves
            left = [foe for foe in foes if foe.is_standing][:1]
        if not left:
            return
        area = move.action.area
        yield move, left[: move.action.most_targets or None] if area else [left[index % len(left)]]


def _redirected(fight: Fight, decision: Act, move: Move, target: Combatant) -> Combatant:
    for plugin in decision.plugins + fight.plugins:
        target = plugin.aim(fight, decision, move, target)
    return target
