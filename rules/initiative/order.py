"""Whose turn it is: laying out rounds, moving through them, and moving turns within them."""

from collections.abc import Callable

from rules.dice import parse
from rules.initiative.state import Aim, Combatant, Mode, Moment, Place, Round, Tracker, Turn
from rules.initiative.stats import formula
from rules.names import name_key
from rules.randomness import Dice, shuffled
from rules.refusal import Refusal
from rules.sides import side_key

KEPT_ROUNDS = 3


def advance(tracker: Tracker, dice: Dice) -> None:
    """On to the next combatant in view. Hidden ones take their turns on the way."""
    if not tracker.seen():
        raise Refusal("Nobody is in the order yet. Press Join, or use /initiative add.")
    if not tracker.begun:
        tracker.rounds = [_laid_out(tracker, 1, dice)]
    while not (ahead := [at for at, it in tracker.turns() if at > tracker.now and not it.hidden]):
        tracker.rounds.append(_laid_out(tracker, tracker.rounds[-1].number + 1, dice))
    _move_to(tracker, ahead[0])
    del tracker.rounds[:-KEPT_ROUNDS]


def pass_lost_turns(
    tracker: Tracker, dice: Dice, loses_turn: Callable[[Combatant], bool]
) -> list[Combatant]:
    """On past those whose turn is spent or lost, unless that is everyone. Gives who lost one."""
    lost = []
    for _ in range(2 * len(tracker.combatants)):
        if (acting := tracker.acting) is None:
            break
        if not tracker.round.turns[acting.number].spent:
            if not loses_turn(acting) or all(map(loses_turn, tracker.seen())):
                break
            lost.append(acting)
        advance(tracker, dice)
    return lost


def horde_of(tracker: Tracker, acting: Combatant) -> list[Combatant]:
    """Whoever is up, and the standing copies of them whose turn in this round is still to come."""
    turns = tracker.round.turns
    others = [
        it
        for it in tracker.seen()
        if (it.kind, it.stats.side, it.owner_user_id) == (acting.kind, acting.stats.side, None)
        and not it.is_down
        and (turn := turns.get(it.number))
        and turn.place > tracker.now.place
        and not turn.spent
    ]
    return [acting, *(others if acting.owner_user_id is None else ())]


def previous_turn(tracker: Tracker) -> tuple[Moment, Combatant]:
    """A turn that was delayed counts where it was first called, too."""
    delayed = (
        (Moment(kept.number, place), tracker.combatants[number])
        for kept in tracker.rounds
        for number, turn in kept.turns.items()
        for place in turn.delayed_from
    )
    behind = [
        (at, it) for at, it in (*tracker.turns(), *delayed) if at < tracker.now and not it.hidden
    ]
    if tracker.track:
        behind = [(at, it) for at, it in behind if it.owner_user_id or not it.is_down]
    if not behind:
        raise Refusal("There is no earlier turn to go back to.")
    return max(behind, key=lambda pair: pair[0])


def go_back(tracker: Tracker) -> None:
    at, combatant = previous_turn(tracker)
    _move_to(tracker, at)
    turn = tracker.round.turns[combatant.number]
    if at.place in turn.delayed_from:
        turn.delayed_from = turn.delayed_from[: turn.delayed_from.index(at.place)]
        turn.place, turn.delayed = at.place, bool(turn.delayed_from)


def delay(tracker: Tracker, acting: Combatant, after: Combatant | None, dice: Dice) -> None:
    """Put off the current turn until after another's, or as long as this round allows."""
    waiting = [
        it
        for at, it in tracker.turns()
        if at > tracker.now and at.round == tracker.now.round and not it.hidden
    ]
    if after is None:
        after = next((it for it in reversed(waiting) if it.stats.last <= acting.stats.last), None)
        if after is None:
            raise Refusal(f"{acting.name} has nobody left to wait for in this round.")
    elif after not in waiting:
        raise Refusal(f"{after.name} has no turn to come in this round. Pick someone who has.")
    turns = tracker.round.turns
    turns[acting.number].delayed_from += (turns[acting.number].place,)
    turns[acting.number].place = _right_after(turns[after.number].place, acting)
    turns[acting.number].delayed = True
    advance(tracker, dice)


def step_in(tracker: Tracker, combatant: Combatant) -> None:
    """Take a delayed turn as soon as the current one ends."""
    turn = tracker.round.turns.get(combatant.number)
    if turn is None or not turn.delayed or turn.place <= tracker.now.place:
        raise Refusal(f"{combatant.name} is not holding a delayed turn.")
    turn.place = _right_after(tracker.now.place, combatant)


def set_mode(tracker: Tracker, mode: Mode, dice: Dice, usual_dice: str | None = None) -> None:
    """Everyone rolls afresh. Turns already taken in this round stay taken."""
    tracker.mode = mode
    tracker.dice = formula(usual_dice or "") or tracker.dice
    for kept in tracker.rounds:
        if tracker.begun and kept.number >= tracker.now.round:
            kept.sides = _rolled_sides(tracker, dice)
    for combatant in tracker.combatants.values():
        reseat(tracker, combatant, dice, reroll=True)


def seat(tracker: Tracker, newcomer: Combatant, dice: Dice) -> None:
    """Give a newcomer turns: in this round too, unless their place in it has gone by."""
    newcomer.rolled = _initiative_roll(tracker, newcomer, dice)
    for kept in tracker.rounds:
        if kept.number >= tracker.now.round:
            turn = _new_turn(tracker, kept, newcomer, dice)
            if (kept.number, turn.place) > tracker.now:
                kept.turns[newcomer.number] = turn


def reseat(tracker: Tracker, combatant: Combatant, dice: Dice, *, reroll: bool = False) -> None:
    """Move the turns still to come after a change of speed. One that is overdue comes next."""
    if reroll:
        combatant.rolled = _initiative_roll(tracker, combatant, dice)
    for kept in tracker.rounds:
        turn = kept.turns.get(combatant.number)
        if turn is None or turn.delayed or (kept.number, turn.place) <= tracker.now:
            continue
        if reroll:
            turn.rolled = combatant.rolled
        turn.place = _place(tracker, kept, combatant, turn.rolled)
        if (kept.number, turn.place) <= tracker.now:
            turn.place = tracker.now.place + turn.place


def fill_vacancy(tracker: Tracker, dice: Dice) -> None:
    """Pass the turn on if whoever had it is gone or hidden."""
    if tracker.begun and tracker.acting is None and tracker.seen():
        advance(tracker, dice)


def unseen_turns(tracker: Tracker, since: Moment) -> list[Combatant]:
    """The hidden combatants whose turns have come up since then."""
    return [it for at, it in tracker.turns() if it.hidden and since < at < tracker.now]


def count_new_rounds(tracker: Tracker) -> int:
    """How many rounds have begun that were not counted before."""
    new = max(0, tracker.now.round - tracker.furthest_round)
    tracker.furthest_round += new
    return new


def cleared(tracker: Tracker) -> Tracker:
    """The tracker after its fight, keeping its mode for the next."""
    return Tracker(
        tracker.mode,
        tracker.dice,
        ended=True,
        fight=tracker.fight + 1,
        revision=tracker.revision + 1,
    )


def carry_over(restored: Tracker, undone: Tracker) -> None:
    """Keep what an undo must not take back: old buttons stay dead and counted rounds counted."""
    same_fight = restored.fight == undone.fight
    restored.revision = undone.revision + (not same_fight or restored.now != undone.now)
    if same_fight:
        restored.furthest_round = undone.furthest_round


def _move_to(tracker: Tracker, moment: Moment) -> None:
    tracker.now, tracker.aim = moment, Aim()
    tracker.revision += 1


def _laid_out(tracker: Tracker, number: int, dice: Dice) -> Round:
    keep_sides = number > 1 and tracker.mode == "sides"
    new = Round(
        number, list(tracker.rounds[-1].sides) if keep_sides else _rolled_sides(tracker, dice)
    )
    for combatant in tracker.combatants.values():
        new.turns[combatant.number] = _new_turn(tracker, new, combatant, dice)
    return new


def _rolled_sides(tracker: Tracker, dice: Dice) -> list[str]:
    if not tracker.mode.startswith("sides"):
        return []
    return shuffled(dice, dict.fromkeys(name_key(it.side) for it in tracker.combatants.values()))


def _new_turn(tracker: Tracker, during: Round, combatant: Combatant, dice: Dice) -> Turn:
    afresh = tracker.mode == "rolled each round" and during.number > tracker.now.round
    rolled = _initiative_roll(tracker, combatant, dice) if afresh else combatant.rolled
    return Turn(rolled, _place(tracker, during, combatant, rolled))


def _initiative_roll(tracker: Tracker, combatant: Combatant, dice: Dice) -> int:
    if not tracker.mode.startswith("rolled"):
        return 0
    return parse(combatant.stats.roll or tracker.dice).total(dice)


def _place(tracker: Tracker, during: Round, combatant: Combatant, rolled: int) -> Place:
    side_rank = 0
    if during.sides:
        during.sides = [side_key(it) for it in during.sides]  # As an older release named them.
        if (side := name_key(combatant.side)) not in during.sides:
            during.sides.append(side)
        side_rank = during.sides.index(side)
    stats, score = combatant.stats, tracker.score(combatant, rolled)
    return (int(stats.last), side_rank, -score, -stats.tiebreak, combatant.number)


def _right_after(place: Place, combatant: Combatant) -> Place:
    # A tuple sorts just after its own prefix, and -1 is below the start of any ordinary place.
    return (*place, -1, combatant.number)
