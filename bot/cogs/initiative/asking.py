"""An offer as a message: what waits, what each answer would change, and a press for each."""

from collections.abc import Sequence

from bot.core.actions import Action
from bot.core.controls import MENU_LIMIT, ROW_LENGTH, Row, button, in_rows, menu, option
from bot.core.messages import Reply
from bot.core.text import bold, clip, fit_lines, mention, plain
from bot.play.telling import is_worth_counting, tell, track_name
from rules.combat.decisions import Cross
from rules.combat.events import FightEvent
from rules.combat.questions import OfferedMove, Question, RollResult
from rules.combat.state import Combatant, Tracker
from storage.features.combat import StoredFight
from storage.viewer import Viewer

# Their handlers post boards, so they are in a module that imports this one.
TAKE: Action[[int, int, int]] = Action("offer.take", plays=True)
"""The game, the question's serial number, and the offer's index or `DECLINE`."""
SETTLE: Action[[int, int]] = Action("offer.settle")

UNPUT = "initiative.offer"
"""The alarm that puts an offer, if a crash or a fault came between its commit and its message."""
SECONDS_TO_PUT = 10
DECLINE = -1
WAITING = "⏳ That waits for an answer to an offer."
_MOST_OFFERS = 4 * ROW_LENGTH - 1
_ROOM = 700


def may_answer(viewer: Viewer, tracker: Tracker, question: Question) -> bool:
    if question.is_secret:
        return viewer.is_gm
    return viewer.may_referee or tracker.is_played_by(viewer.user_id, question.owner.user_id)


def offer_message(stored: StoredFight, so_far: Sequence[FightEvent] = ()) -> Reply:
    """Return the tracker's question. `so_far` is what its decision had come to by then."""
    question = stored.tracker.question
    assert question
    telling = tell(so_far, workings=False)
    earlier = telling.whole if question.is_secret else telling.table
    target = stored.fight.find(question.target)
    has_numbers = question.is_secret or not (target and not target.is_open)
    player_id = stored.tracker.player_of(question.owner.user_id)
    deciders = (player_id,) if player_id else stored.game.gm_ids[:10]
    lines = [fit_lines(earlier, _ROOM)] * bool(earlier)
    if isinstance(leaving := stored.fight.postponed, Cross) and not question.result:
        zones = stored.tracker.ground.zones if stored.tracker.ground else ()
        goal = plain(zones[leaving.path[-1]].name)
        lines += [f"⏸️ {bold(leaving.actor.name)} is making for {goal}."] * (
            not leaving.actor.hidden
        )
    if not (lines or question.result) and any(event.secret for event in so_far):
        lines += [f"⏸️ Something unseen → {bold(question.owner.name)}"] * (not question.is_secret)
    if question.result:
        lines.append(f"⏸️ {_roll(question)} · {_result(question.result, has_numbers)}")
    lines.append(" ".join([f"❓ {bold(question.owner.name)} can use:", *map(mention, deciders)]))
    owner = stored.fight.find(question.owner)
    offers = [
        f"• {_offer(question, each, owner, has_numbers)}" for each in question.offers[:_MOST_OFFERS]
    ]
    text = "\n".join([*lines, fit_lines(offers, _ROOM)])
    return Reply(text, rows=answer_rows(stored.game.id, question), pings=deciders)


def answer_rows(game_id: int, question: Question) -> list[Row]:
    offers, serial = question.offers[:_MOST_OFFERS], question.serial
    buttons = [
        button(offer.label, TAKE.id(game_id, serial, index), "primary")
        for index, offer in enumerate(offers)
    ]
    firsts = {offer.name: index for index, offer in reversed(list(enumerate(offers)))}
    options = [
        option(f"{answer.title()} use {name}", f"{answer} {index}")
        for name, index in reversed(firsts.items())
        for answer in ("always", "never")
    ]
    return [
        *in_rows([*buttons, button("No", TAKE.id(game_id, serial, DECLINE))]),
        [menu("From now on…", SETTLE.id(game_id, serial), options[:MENU_LIMIT])],
    ]


def _roll(question: Question) -> str:
    actor, target = question.actor, question.target
    if not question.about:
        return f"Something unseen → {bold(question.owner.name)}"
    told = f"{bold(actor.name)}: " if actor and actor.name else ""
    told += plain(clip(question.about, 100))
    return f"{told} → {bold(target.name)}" if target and target.name and target != actor else told


def _result(result: RollResult, has_numbers: bool) -> str:
    outcome = bold(result.outcome)
    return f"{outcome}, {result.harm} damage" if result.harm and has_numbers else outcome


def _offer(
    question: Question, offer: OfferedMove, owner: Combatant | None, has_numbers: bool
) -> str:
    counted = (name for name in offer.costs if owner is None or is_worth_counting(owner, name))
    price = [*offer.budget, *(_cost(name, offer.costs[name]) for name in counted)]
    told = plain(offer.label + (f" ({', '.join(price)})" if price else ""))
    if offer.result is None:
        return told
    if (now := question.result) and now.outcome == offer.result.outcome and not has_numbers:
        return f"{told} {'adds to' if offer.result.harm > now.harm else 'lowers'} the damage"
    if now and now.harm and now.outcome == offer.result.outcome and not offer.result.harm:
        return f"{told} {'stops' if offer.is_certain else 'may stop'} the damage"
    verb = "makes it" if offer.is_certain else "at best makes it"
    return f"{told} {verb} {_result(offer.result, has_numbers)}"


def _cost(track: str, cost: int) -> str:
    return f"{cost} of their {track_name(track)}"
