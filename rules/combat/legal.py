"""What a combatant can do, and at whom. The board, the odds and the autopilot share this."""

from collections.abc import Sequence

from rules.combat import budget, reach
from rules.combat.asking import is_offer
from rules.combat.budget import Moves
from rules.combat.decisions import Act, AnswerOffer, Cross, Decision, Delay, EndTurn
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.state import Combatant, Turn
from rules.combat.triggers import can_pay, is_spared
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.rulebooks.checks import plain_rolls
from rules.rulebooks.compiled import USUAL, Move, matchup_of, move_of
from rules.rulebooks.model import REACTION
from rules.rulebooks.rolling import Roller
from rules.rulebooks.sheet import Action, condition_key


def legal(fight: Fight) -> list[Decision]:
    """Return what whoever is up can decide. Each act goes at its usual target until it has others.

    Rulings, and acts off turn or beyond the budget, are allowed without being listed.
    """
    tracker = fight.tracker
    if question := tracker.question:
        return [*(AnswerOffer(offer.label) for offer in question.offers), AnswerOffer()]
    if (acting := tracker.acting) is None:
        return [EndTurn()] if tracker.seen() else []
    later = (
        tracker.combatants[turn.number]
        for turn in tracker.round.turns
        if turn.place > tracker.now.place
    )
    can_wait = any(not other.hidden and other.stats.last <= acting.stats.last for other in later)
    acts = [Act(acting, moves) for moves in in_reach(fight, acting)]
    turn = tracker.turn
    paths = reach.paths(tracker, acting, turn).values() if tracker.ground and turn else ()
    return [*acts, *(Cross(acting, path) for path in paths), EndTurn(), *[Delay()] * can_wait]


def payable(fight: Fight, acting: Combatant) -> list[Moves]:
    """Return the routines and actions that whoever is up can still pay for."""
    turn = fight.tracker.turn
    if turn is None or not fight.has_rulebook or hindrance(acting):
        return []
    build = acting.profile.build
    others = moves_of(fight, acting)[len(build.moves) :]
    return [
        moves
        for moves in budget.within_budget(acting.profile, turn.paid, turn.made, others)
        if all(budget.can_afford(acting, move) for move in moves)
    ]


def in_reach(fight: Fight, acting: Combatant) -> list[Moves]:
    """Return what can be paid for, but for attacks that have no foe within their reach."""
    offered, tracker = payable(fight, acting), fight.tracker
    if tracker.ground is None:
        return offered
    foes = list({foe.zone: foe for foe in foes_of(fight, acting)}.values())
    return [
        moves
        for moves in offered
        if not (hostile := [move for move in moves if move.is_hostile])
        or any(reach.in_reach(tracker, acting, move, foes) for move in hostile)
    ]


def is_in_reach(fight: Fight, actor: Combatant, moves: Moves, targets: Sequence[Combatant]) -> bool:
    """Return whether an act reaches all its targets, and an area's are in one zone."""
    is_split = len(moves) == 1 and moves[0].is_area and len({each.zone for each in targets}) > 1
    return not is_split and all(
        any(reach.reaches(fight.tracker, actor, move, target) for move in moves)
        for target in targets
    )


def require_reach(
    fight: Fight, actor: Combatant, moves: Moves, targets: Sequence[Combatant]
) -> None:
    for target in targets:
        if not is_in_reach(fight, actor, moves, [target]):
            raise Refusal(
                f"{target.name} is out of the reach of {moves[0].name}. Move, or pick another."
            )
    if not is_in_reach(fight, actor, moves, targets):
        raise Refusal(f"{moves[0].name} covers one zone. Pick targets who are in the same one.")


def moves_of(fight: Fight, actor: Combatant) -> Moves:
    """Return the actor's actions, and then those that everyone has.

    One who has none of their own, nor a reminder in their place, has the rulebook's first kind.
    """
    profile = actor.profile
    extra = tuple(move for plugin in fight.plugins for move in plugin.moves(fight, actor))
    own = profile.build.moves + extra
    if fight.has_rulebook and not (own or profile.sheet.reminders):
        kind = next(iter(fight.book.kinds.values())).name
        own = (move_of(fight.book, Action(kind.capitalize(), kind)),)
    return own + profile.carried + profile.build.common


def between_turns(fight: Fight, actor: Combatant) -> Moves:
    """Return what an NPC can still do between the last turn and this one, if the GM wishes."""
    is_open = actor.number in fight.tracker.openings
    moves = actor.profile.triggers.get("other turn ends", ()) if is_open else ()
    foes = foes_of(fight, actor) if moves else []
    return tuple(
        move
        for move in moves
        if is_offer(move) and can_pay(fight, actor, move)
        if not move.is_hostile or reach.in_reach(fight.tracker, actor, move, foes)
    )


def reads_movement(actor: Combatant) -> bool:
    """Return whether it can matter that they have just moved."""
    profile = actor.profile
    moves = (*profile.build.moves, *(move for each in profile.triggers.values() for move in each))
    return "moved" in profile.facts or any("moved" in move.facts for move in moves)


def checks_for(fight: Fight, actor: Combatant) -> Moves:
    """Return the actor's plain checks and saving throws."""
    checks = plain_rolls(fight.book, actor.profile.build.written)
    return tuple(move_of(fight.book, check) for check in checks)


def hindrance(actor: Combatant) -> str:
    """Return why a combatant cannot act, as it follows their name, or "" if they can."""
    if actor.can_act:
        return ""
    if actor.is_down:
        return "is dead" if actor.is_dead and actor.is_player else "is down"
    return "cannot act" if actor.is_standing else "has left the fight"


def foes_of(fight: Fight, actor: Combatant) -> list[Combatant]:
    """Return the standing foes in view: the nearest first, and of those the last one attacked."""
    foes = [
        other
        for other in fight.tracker.combatants.values()
        if other.team != actor.team and other.is_standing and not other.hidden
    ]
    if actor.profile.spares_giver:
        foes = [foe for foe in foes if not is_spared(actor, foe)]
    foes.sort(key=lambda foe: (foe.number != actor.foe, not (foe.tracks or foe.is_secret)))
    if fight.tracker.ground:
        foes.sort(key=lambda foe: reach.distance(fight.tracker, actor, foe))
    return foes


def usual_targets(fight: Fight, actor: Combatant, move: Move) -> list[Combatant]:
    """Return whom an action goes at if nobody is picked. An area takes a zone, up to its limit."""
    most = move.action.most_targets or 1
    if move.is_hostile:
        foes = reach.in_reach(fight.tracker, actor, move, foes_of(fight, actor))
        return reach.caught(move, foes)[: None if fight.tracker.ground else most]
    seen = fight.tracker.seen() if actor.number and move.action.aim != "self" else []
    allies = [each for each in seen if each.team == actor.team and each is not actor]
    if not move.is_area and (patient := _patient(fight, actor, move, allies)):
        return [patient]
    allies = [each for each in allies if each.zone == actor.zone]
    fallen = [ally for ally in allies if move.heals and ally.is_down and not ally.is_dead]
    return [*fallen[: most * move.is_area], actor, *(ally for ally in allies if ally.is_standing)][
        :most
    ]


def _patient(
    fight: Fight, actor: Combatant, move: Move, allies: list[Combatant]
) -> Combatant | None:
    """Return the ally whom some help is plainly for, such as the one who is dying."""
    action, points = move.action, actor.points_in_force
    if action.revives:
        needy = [each for each in allies if each.is_dead]
    elif move.heals:
        is_for_others = action.level is not None or not points or points.current >= points.maximum
        needy = [each for each in allies if each.is_down and not each.is_dead and is_for_others]
    elif action.clears and not action.gives:
        bearers = (
            each
            for each in (actor, *allies)
            for held in each.conditions
            if held.name in action.clears
        )
        needy = list(bearers)
    else:
        needy = [] if can_take(fight, actor, move, actor) else allies
        needy = [each for each in needy if can_take(fight, actor, move, each)]
    return next(iter(reach.in_reach(fight.tracker, actor, move, needy)), None)


def can_take(fight: Fight, actor: Combatant, move: Move, target: Combatant) -> bool:
    """Return False if an action gives its condition only on a test that the target fails."""
    if not (move.action.gives and move.action.gives.test):
        return True
    roller = Roller(
        RandomDice.seeded(0), actor.tracks, target.tracks, Situation(fight, actor, target)
    )
    matchup = matchup_of(move, actor.profile, target.profile, USUAL)
    return bool(matchup.value_of(move.action.gives.test, roller) or roller.throws)


def has_condition(fight: Fight, bearer: Combatant, move: Move) -> bool:
    """Return whether someone already has the condition that an action gives."""
    assert move.action.gives
    key = condition_key(fight.book.read_condition(move.action.gives.condition).name)
    return any(condition_key(held.name) == key for held in bearer.conditions)


def has_more_to_do(fight: Fight, actor: Combatant, turn: Turn) -> bool:
    """Return whether a turn has a useful action left, or a move for which it has made ready."""
    if (
        fight.tracker.ground
        and reach.links_left(actor, turn)[0]
        and any(
            (held.giver, held.last_round, held.at_start) == (actor.number, fight.time, False)
            for held in actor.conditions
        )
    ):
        return True
    return any(is_useful(fight, actor, moves[0]) for moves in payable(fight, actor))


def is_useful(fight: Fight, actor: Combatant, move: Move) -> bool:
    """Return whether an action is a reason to keep the actor's turn open."""
    if move.is_check or REACTION in move.budget or not (move.budget or move.action.costs):
        return False
    if move in actor.profile.build.common:
        return False
    if move.is_hostile:
        return bool(reach.in_reach(fight.tracker, actor, move, foes_of(fight, actor)))
    allies = [each for each in fight.tracker.seen() if each.team == actor.team and not each.is_dead]
    allies = [actor] if move.action.aim == "self" else allies
    allies = reach.in_reach(fight.tracker, actor, move, allies)
    if move.heals:
        points = ((ally, ally.points_in_force) for ally in allies)
        return any(
            ally.is_down or (track and track.current < track.maximum and not ally.is_secret)
            for ally, track in points
        )
    return not (move.action.gives and has_condition(fight, actor, move))
