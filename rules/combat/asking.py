"""Settles which of a combatant's offers is taken: by a standing answer, or by asking."""

from collections.abc import Callable, Mapping, Sequence

from rules.combat.fight import Fight
from rules.combat.questions import OfferedMove, Question, RollResult
from rules.combat.state import Combatant
from rules.rulebooks.compiled import Move
from rules.rulebooks.sheet import StandingAnswer, look_up


class Postponed(Exception):
    """A decision cannot go on until its question is answered."""

    def __init__(self, owner: Combatant, question: Question) -> None:
        self.owner, self.question = owner, question


def is_offer(move: Move) -> bool:
    trigger = move.action.trigger
    assert trigger
    return bool(move.budget or move.action.costs) if trigger.offer is None else trigger.offer


def standing_answer(owner: Combatant, move: Move) -> StandingAnswer:
    """An NPC takes every offer, and so does a player where it costs nothing that lasts."""
    sheet = owner.profile.build.sheet
    if given := look_up(sheet.answers, move.name):
        return given
    if owner.owner_user_id is None:
        return "ask" if is_between_turns(move) else "always"
    is_free = all(look_up(sheet.refills, name) == "turn" for name in move.action.costs)
    trigger = move.action.trigger
    is_spent = bool(trigger and move.action.carrier in move.action.clears and move.action.carrier)
    return "always" if is_free and not (move.budget or is_spent) else "ask"


def is_between_turns(move: Move) -> bool:
    return bool(move.action.trigger and move.action.trigger.moment == "other turn ends")


def choose(
    fight: Fight,
    owner: Combatant,
    offers: Mapping[Move, OfferedMove],
    waiting: Callable[[Question], Question] = lambda question: question,
) -> Move | None:
    """Return the offer that is taken. A fight that nobody reads takes the first that it may.

    `waiting` tells a question of the roll that waits for it.
    """
    wanted = [move for move in offers if standing_answer(owner, move) != "never"]
    if not fight.recording:
        return next(
            (move for move in wanted if move.is_refereed or not is_between_turns(move)), None
        )
    if not offers:
        return None
    # Rulings may have changed the fight since an answer, so it must not pass to someone else.
    trigger = next(iter(offers)).action.trigger
    asked_of = f"{owner.number}.{owner.character_id}.{trigger and trigger.moment}:"
    if given := next((each for each in fight.answers_to_repeat if each.startswith(asked_of)), ""):
        fight.answers_to_repeat.remove(given)
        chosen = next((move for move in offers if asked_of + move.label == given), None)
    else:
        chosen = _by_standing_answer(fight, owner, wanted)
        if wanted and not chosen and fight.may_ask:
            asked = tuple(offers[move] for move in wanted)
            answers = (*fight.answers, asked_of)
            is_secret = not (owner.owner_user_id or owner.is_open)
            question = Question(fight.whom(owner), asked, answers=answers, is_secret=is_secret)
            raise Postponed(owner, waiting(question))
    fight.answers.append(asked_of + (chosen.label if chosen else ""))
    if chosen and (entry := fight.open_entries.get(owner)):
        entry.offers_taken += (chosen.label,) * (chosen.label not in entry.offers_taken)
    return chosen


def _by_standing_answer(fight: Fight, owner: Combatant, wanted: Sequence[Move]) -> Move | None:
    """A blow that is being amended takes again what was taken the first time."""
    entry = fight.open_entries.get(owner)
    taken = entry.offers_taken if entry and not fight.may_ask else ()
    is_away = owner.owner_user_id and fight.tracker.is_piloted(owner)
    always = (move for move in wanted if is_away or standing_answer(owner, move) == "always")
    return next((move for move in wanted if move.label in taken), next(always, None))


def offered(move: Move, result: RollResult | None = None, *, certain: bool = True) -> OfferedMove:
    return OfferedMove(move.name, move.label, move.action.costs, move.budget, result, certain)
