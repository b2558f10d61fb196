"""What a combatant can do, and at whom. The board, the odds and the autopilot share this."""

from rules.combat import budget
from rules.combat.asking import is_offer
from rules.combat.budget import Moves
from rules.combat.decisions import Act, AnswerOffer, Decision, Delay, EndTurn
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.combat.triggers import can_pay
from rules.rulebooks.characters import checks_of
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.model import REACTION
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
    acts = [Act(acting, moves) for moves in payable(fight, acting)]
    return [*acts, EndTurn(), *[Delay()] * can_wait]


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
    return tuple(move for move in moves if is_offer(move) and can_pay(fight, actor, move))


def reads_movement(actor: Combatant) -> bool:
    """Return whether it can matter that they have just moved."""
    profile = actor.profile
    moves = (*profile.build.moves, *(move for each in profile.triggers.values() for move in each))
    return "moved" in profile.facts or any("moved" in move.facts for move in moves)


def checks_for(fight: Fight, actor: Combatant) -> Moves:
    checks = checks_of(fight.book, actor.profile.build.written)
    return tuple(move_of(fight.book, check) for check in checks)


def hindrance(actor: Combatant) -> str:
    """Return why a combatant cannot act, as it follows their name, or "" if they can."""
    if actor.can_act:
        return ""
    if actor.is_down:
        return "is dead" if actor.is_dead and actor.owner_user_id else "is down"
    return "cannot act" if actor.is_standing else "has left the fight"


def is_spared(actor: Combatant, other: Combatant) -> bool:
    """Return whether a condition, such as a charm, keeps the actor from harming the other."""
    names = actor.profile.spares_giver
    return any(held.name in names and held.giver == other.number for held in actor.conditions)


def foes_of(fight: Fight, actor: Combatant) -> list[Combatant]:
    """Return the standing foes in view: the last one attacked first, any without points last."""
    foes = [
        other
        for other in fight.tracker.combatants.values()
        if other.team != actor.team and other.is_standing and not other.hidden
    ]
    if actor.profile.spares_giver:
        foes = [foe for foe in foes if not is_spared(actor, foe)]
    foes.sort(key=lambda foe: (foe.number != actor.foe, not (foe.tracks or foe.is_secret)))
    return foes


def usual_targets(fight: Fight, actor: Combatant, move: Move) -> list[Combatant]:
    """Return whom an action goes at if nobody is picked. An area takes as many as it says."""
    most = move.action.most_targets or 1
    if move.is_hostile:
        return foes_of(fight, actor)[:most]
    seen = fight.tracker.seen() if actor.number and move.action.aim != "self" else []
    allies = [each for each in seen if each.team == actor.team and each is not actor]
    return [actor, *(ally for ally in allies if ally.is_standing)][:most]


def has_condition(fight: Fight, bearer: Combatant, move: Move) -> bool:
    """Return whether someone already has the condition that an action gives."""
    assert move.action.gives
    key = condition_key(fight.book.read_condition(move.action.gives.condition).name)
    return any(condition_key(held.name) == key for held in bearer.conditions)


def is_useful(fight: Fight, actor: Combatant, move: Move) -> bool:
    """Return whether an action is a reason to keep the actor's turn open."""
    if move.is_check or REACTION in move.budget or not (move.budget or move.action.costs):
        return False
    if move in actor.profile.build.common:
        return False
    if move.is_hostile:
        return bool(foes_of(fight, actor))
    allies = [each for each in fight.tracker.seen() if each.team == actor.team and not each.is_dead]
    allies = [actor] if move.action.aim == "self" else allies
    if move.heals:
        points = ((ally, ally.points_in_force) for ally in allies)
        return any(
            ally.is_down or (track and track.current < track.maximum and not ally.is_secret)
            for ally, track in points
        )
    return not (move.action.gives and has_condition(fight, actor, move))
