"""The order of turns: laying out rounds, and moving turns within them. `turns` plays them."""

from collections.abc import Iterable

from rules.combat.state import (
    CARDS,
    PLACE_OF,
    ROLLED_MODES,
    SIDE_MODES,
    Combatant,
    Moment,
    Place,
    Round,
    Tracker,
    Turn,
)
from rules.combat.stats import formula
from rules.dice import parse
from rules.randomness import Dice, pick, shuffled
from rules.refusal import Refusal
from rules.rulebooks.model import OrderOfPlay
from rules.sides import PARTY, side_key

KEPT_ROUNDS = 3
_RANKS = (*map(str, range(2, 11)), "J", "Q", "K", "A")
DECK = (*(rank + suit for rank in _RANKS for suit in "♣♦♥♠"), "Joker", "Joker")
"""From the lowest card, which is 1."""


def laid_out(tracker: Tracker, number: int, dice: Dice) -> Round:
    keep_sides = number > 1 and tracker.mode == "sides"
    sides = list(tracker.rounds[-1].sides) if keep_sides else _rolled_sides(tracker, dice)
    new = Round(number, sides)
    new.turns = _new_turns(tracker, new, tracker.combatants.values(), dice)
    new.turns.sort(key=PLACE_OF)
    return new


def horde_of(tracker: Tracker, acting: Combatant) -> list[Combatant]:
    """Return whoever is up, and the standing copies of them whose turn is still to come."""
    if acting.is_player:
        return [acting]
    to_come = (
        tracker.combatants[turn.number]
        for turn in tracker.round.turns
        if turn.place > tracker.now.place and not turn.skipped
    )
    return [acting] + [
        other
        for other in to_come
        if other.is_copy_of(acting) and other.is_standing and not other.hidden
        if other.zone == acting.zone
    ]


def previous_turn(tracker: Tracker) -> tuple[Moment, Combatant]:
    """Return where Back leads. A turn that was delayed counts where it was first called, too."""
    delayed = (
        (Moment(kept.number, place), tracker.combatants[turn.number])
        for kept in tracker.rounds
        for turn in kept.turns
        for place in turn.delayed_from
    )
    behind = [
        (moment, combatant)
        for moment, combatant in (*tracker.turns(), *delayed)
        if moment < tracker.now and not combatant.hidden
        if combatant.is_standing or combatant.is_player or not tracker.track
    ]
    if not behind:
        raise Refusal("There is no earlier turn to go back to.")
    return max(behind, key=lambda pair: pair[0])


def latest_turn(tracker: Tracker, who: Combatant) -> Moment:
    """Return the place of someone's latest turn."""
    theirs = (moment for moment, each in tracker.turns() if each is who and moment <= tracker.now)
    return max(theirs, default=tracker.now)


def owed_a_turn(tracker: Tracker) -> list[Combatant]:
    """Return those whose turns have passed unseen, and are still open."""
    return list(filter(None, map(tracker.combatants.get, tracker.unseen)))


def go_back(tracker: Tracker) -> None:
    """An unseen turn that is now ahead will be come to again."""
    moment, combatant = previous_turn(tracker)
    behind = (each for each in owed_a_turn(tracker) if latest_turn(tracker, each) < moment)
    tracker.unseen = tuple(each.number for each in behind)
    tracker.now, tracker.aim, tracker.openings = moment, None, ()
    tracker.revision += 1
    turn = tracker.round.turn_of(combatant.number)
    if turn and moment.place in turn.delayed_from:
        turn.delayed_from = turn.delayed_from[: turn.delayed_from.index(moment.place)]
        turn.delayed = bool(turn.delayed_from)
        _move(tracker.round, turn, moment.place)


def delayed_place(tracker: Tracker, acting: Combatant, after: Combatant | None) -> Place:
    """Return the place after another's turn, or the latest that this round allows."""
    waiting = {
        tracker.combatants[turn.number]: turn
        for turn in tracker.round.turns
        if turn.place > tracker.now.place and not tracker.combatants[turn.number].hidden
    }
    if after is None:
        fitting = (other for other in reversed(waiting) if other.stats.last <= acting.stats.last)
        if (after := next(fitting, None)) is None:
            raise Refusal(f"{acting.name} has nobody left to wait for in this round.")
    elif after not in waiting:
        raise Refusal(f"{after.name} has no turn to come in this round. Pick someone who has.")
    return _right_after(waiting[after].place, acting)


def put_off(tracker: Tracker, acting: Combatant, after: Combatant | None) -> None:
    place, turn = delayed_place(tracker, acting, after), tracker.turn
    assert turn
    turn.delayed_from += (turn.place,)
    turn.delayed, turn.skipped = True, False
    _move(tracker.round, turn, place)


def step_in(tracker: Tracker, combatant: Combatant) -> None:
    """Take a delayed turn as soon as the current one ends."""
    turn = tracker.round.turn_of(combatant.number)
    if turn is None or not turn.delayed or turn.place <= tracker.now.place:
        raise Refusal(f"{combatant.name} is not holding a delayed turn.")
    _move(tracker.round, turn, _right_after(tracker.now.place, combatant))


def set_mode(
    tracker: Tracker, mode: OrderOfPlay, dice: Dice, usual_dice: str | None = None
) -> None:
    """Have everyone roll afresh. Turns already taken in this round stay taken."""
    tracker.mode, tracker.is_mode_picked = mode, True
    tracker.dice = formula(usual_dice or "") or tracker.dice
    for kept in tracker.rounds:
        if tracker.begun and kept.number >= tracker.now.round:
            kept.sides = _rolled_sides(tracker, dice)
    for combatant in tracker.combatants.values():
        reseat(tracker, combatant, dice, reroll=True)


def seat(tracker: Tracker, newcomer: Combatant, dice: Dice) -> None:
    """Give a newcomer turns: in this round too, unless their place in it has gone by."""
    newcomer.rolled = initiative_roll(tracker, newcomer, dice)
    for kept in tracker.rounds:
        if kept.number >= tracker.now.round:
            [turn] = _new_turns(tracker, kept, [newcomer], dice)
            if (kept.number, turn.place) > tracker.now:
                kept.turns.append(turn)
                kept.turns.sort(key=PLACE_OF)


def reseat(tracker: Tracker, combatant: Combatant, dice: Dice, *, reroll: bool = False) -> None:
    """Move the turns still to come after a change of speed. One that is overdue comes next."""
    if reroll:
        combatant.rolled = initiative_roll(tracker, combatant, dice)
    for kept in tracker.rounds:
        turn = kept.turn_of(combatant.number)
        if turn is None or turn.delayed or (kept.number, turn.place) <= tracker.now:
            continue
        if reroll:
            turn.rolled = combatant.rolled
        place = _place(tracker, kept, combatant, turn.rolled)
        is_overdue = (kept.number, place) <= tracker.now
        _move(kept, turn, tracker.now.place + place if is_overdue else place)


def initiative_roll(tracker: Tracker, combatant: Combatant, dice: Dice) -> int:
    if tracker.mode == CARDS:
        return _deal(tracker.round.turns, dice)
    if tracker.mode not in ROLLED_MODES:
        return 0
    return parse(combatant.stats.roll or tracker.dice).total(dice)


def carry_over(restored: Tracker, undone: Tracker) -> None:
    """Keep what an undo must not take back: old buttons stay dead and counted rounds counted."""
    same_fight = restored.fight == undone.fight
    restored.revision = undone.revision + (not same_fight or restored.now != undone.now)
    restored.edition, restored.asked = undone.edition, undone.asked
    if restored.question and restored.question != undone.question:
        restored.question = None  # Its answer is undone, and the action that waited goes with it.
    if same_fight:
        restored.furthest_round = undone.furthest_round


def _move(during: Round, turn: Turn, place: Place) -> None:
    turn.place = place
    during.turns.sort(key=PLACE_OF)


def _rolled_sides(tracker: Tracker, dice: Dice) -> list[str]:
    if tracker.mode == "party first":
        return [side_key(PARTY)]
    if tracker.mode not in SIDE_MODES:
        return []
    return shuffled(dice, dict.fromkeys(each.team for each in tracker.combatants.values()))


def _new_turns(
    tracker: Tracker, during: Round, combatants: Iterable[Combatant], dice: Dice
) -> list[Turn]:
    afresh = tracker.mode == "rolled each round" and during.number > tracker.now.round
    is_dealt = tracker.mode == CARDS and during.number > tracker.now.round
    if not (afresh or is_dealt):
        return [
            Turn(each.number, each.rolled, _place(tracker, during, each, each.rolled))
            for each in combatants
        ]
    turns: list[Turn] = []
    for combatant in combatants:
        if is_dealt:
            rolled = _deal([*during.turns, *turns], dice)
        else:
            rolled = initiative_roll(tracker, combatant, dice)
        turns.append(Turn(combatant.number, rolled, _place(tracker, during, combatant, rolled)))
    return turns


def _deal(dealt: list[Turn], dice: Dice) -> int:
    """Return a card that nobody holds in this round, unless the deck has run out."""
    deck = range(1, len(DECK) + 1)
    held = {turn.rolled for turn in dealt}
    return pick(dice, [card for card in deck if card not in held] or deck)


def _place(tracker: Tracker, during: Round, combatant: Combatant, rolled: int) -> Place:
    side_rank = 0
    if during.sides:
        if combatant.team not in during.sides:
            during.sides.append(combatant.team)
        side_rank = during.sides.index(combatant.team)
    stats, score = combatant.stats, tracker.score(combatant, rolled)
    return (+stats.last, side_rank, -score, -stats.tiebreak, combatant.number)


def _right_after(place: Place, combatant: Combatant) -> Place:
    # A tuple sorts just after its own prefix, and -1 is below the start of any ordinary place.
    return (*place, -1, combatant.number)
