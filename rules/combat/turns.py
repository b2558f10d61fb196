"""Playing through the order. A turn's start and its end each happen once, whatever Back does."""

from bisect import bisect_right
from collections.abc import Collection, Hashable
from dataclasses import replace

from rules.combat import budget, conditions, gathering, legal, naming, order, reach
from rules.combat.blows import Blow
from rules.combat.decisions import Delay, EndTurn, PassTime
from rules.combat.events import (
    Appeared,
    RechargeRolled,
    Reminded,
    RuleFailed,
    SaveRepeated,
    TracksMoved,
    TurnLost,
    UnseenTurn,
)
from rules.combat.fight import Fight
from rules.combat.resolving import deliver, fire_unattended, judged, land_gathered
from rules.combat.state import PLACE_OF, Combatant, Moment, Tracker, Turn, moment_of
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.sheet import Condition, TriggerMoment, condition_key, look_up, stat_key

_MOST_SAVES_AT_ONCE = 100


def end_turn(fight: Fight, decision: EndTurn) -> None:
    tracker = fight.tracker
    if (turn := tracker.turn) is None:
        advance(fight)
        return
    acting, index = tracker.combatants[turn.number], tracker.cursor
    if decision.if_spent and legal.has_more_to_do(fight, acting, turn):
        return
    finish(fight, acting, turn)
    advance(fight, None if acting.hidden else index + 1)


def delay(fight: Fight, decision: Delay) -> None:
    if (acting := fight.tracker.acting) is None:
        raise Refusal("It is nobody's turn yet, so there is none to delay.")
    order.put_off(fight.tracker, acting, decision.after)
    advance(fight)


def fill_vacancy(fight: Fight) -> None:
    """Pass the turn on if whoever had it is gone or hidden."""
    tracker = fight.tracker
    if tracker.begun and tracker.acting is None and tracker.seen():
        end_turn(fight, EndTurn())


def advance(fight: Fight, index: int | None = None) -> None:
    """Go on to the next combatant who is in view and has a turn. Others' turns pass on the way.

    `index` is that of the next turn in this round, if someone in view has just had theirs.
    """
    tracker = fight.tracker
    combatants = tracker.combatants
    if index is None:
        _require_someone_in_view(tracker)
        if not tracker.begun:
            _begin(fight)
        index = bisect_right(tracker.round.turns, tracker.now.place, key=PLACE_OF)
    tracker.aim, passed = None, 0
    tracker.revision += 1
    current = tracker.round
    while True:
        if index == len(current.turns):
            _next_round(fight)
            current, index = tracker.round, 0
            continue
        turn = current.turns[index]
        index += 1
        if turn.skipped:
            continue
        combatant = combatants[turn.number]
        if passed and passed < len(combatants) and _is_inert(fight, combatant):
            turn.started = turn.ended = True
            passed += 1
            continue
        if turn.number in tracker.unseen:  # Nobody in view has had a turn for a whole round.
            finish_unseen(fight, combatant)
        tracker.now, tracker.cursor = moment_of((current.number, turn.place)), index - 1
        if tracker.gathering and combatant.is_standing and not gathering.admits(fight, combatant):
            land_gathered(fight)
        start(fight, combatant, turn)
        if not combatant.hidden:
            if not loses_turn(fight, combatant):
                return
            passed += 1
            if passed > 2 * len(combatants) or (passed == 1 and _nobody_can_act(fight)):
                return
        pass_over(fight, combatant, turn)


def loses_turn(fight: Fight, combatant: Combatant) -> bool:
    """Return whether a turn passes by itself. A player who is down keeps theirs."""
    profile = combatant.profile
    is_out = not combatant.is_standing and fight.has_rulebook
    if is_out and (not combatant.is_player or not combatant.is_down or combatant.is_dead):
        return True
    return profile.may_lose_turn and profile.loses_turn(combatant.tracks)


def start(fight: Fight, combatant: Combatant, turn: Turn) -> None:
    if turn.started:
        return
    turn.started, turn.paid, combatant.moved = True, (), False
    tracker = fight.tracker
    if fight.timed or tracker.lapsed:
        ended = conditions.end_with_turn(fight, combatant, at_start=True)
        earlier = tracker.lapsed if tracker.unseen else ()
        tracker.lapsed = (*earlier, *ended) if tracker.openings or tracker.unseen else ()
    if combatant.profile.build.sheet.refills and combatant.is_standing:
        _refill(fight, combatant)
    tracker.shed = ()
    if combatant.profile.triggers:
        fire_at_start(fight, combatant)
    if fight.recording and combatant.profile.build.sheet.reminders and combatant.can_act:
        _remind(fight, combatant)


def fire_at_start(fight: Fight, owner: Combatant, done: Collection[Hashable] = ()) -> None:
    """Fire the triggers of a turn's start, and keep what they clear for an earlier act to meet."""
    tracker = fight.tracker
    is_open = tracker.openings or tracker.unseen
    clearable = [held for held in owner.conditions if clearers(owner, held)] if is_open else ()
    fire_unattended(fight, owner, "turn starts", done=done)
    if clearable:
        left = {held.name for held in owner.conditions}
        tracker.shed += tuple((owner.number, held) for held in clearable if held.name not in left)


def clearers(owner: Combatant, held: Condition) -> list[Move]:
    """Return the triggers of someone's turn's start that can clear a condition."""
    moves, key = owner.profile.triggers.get("turn starts", ()), condition_key(held.name)
    return [move for move in moves if key in map(condition_key, move.action.clears)]


def finish(fight: Fight, combatant: Combatant, turn: Turn, *, in_passing: bool = False) -> None:
    """A turn that ends `in_passing` has left the GM no time to use the openings before it."""
    if turn.ended:
        return
    if fight.tracker.unseen and not in_passing:
        _finish_all_unseen(fight)
    if combatant.profile.triggers:
        fire_unattended(fight, combatant, "turn ends")
    turn.ended = True
    if fight.watchers:
        _refill_as_turn_ends(fight, combatant)
    if combatant.conditions and (combatant.is_standing or combatant.is_player):
        for held in [held for held in combatant.conditions if held.save]:
            _repeat_save(fight, combatant, held)
    if fight.timed:
        conditions.end_with_turn(fight, combatant, at_start=False)
    if fight.watchers and (combatant.is_standing or combatant.is_player) and not combatant.is_dead:
        if not in_passing:
            fight.tracker.openings = ()
        veiled, fight.veiled = fight.veiled, fight.veiled or combatant.hidden
        for watcher in list(fight.watchers):
            if watcher is not combatant and watcher.number:
                fire_unattended(fight, watcher, "other turn ends", combatant)
        fight.veiled = veiled


def finish_unseen(fight: Fight, who: Combatant) -> None:
    """End a turn that was left open, at its own place in the order."""
    tracker, now, veiled = fight.tracker, fight.tracker.now, fight.veiled
    tracker.unseen = tuple(number for number in tracker.unseen if number != who.number)
    tracker.now, fight.veiled = order.latest_turn(tracker, who), False
    if (turn := tracker.turn) and turn.number == who.number:
        finish(fight, who, turn, in_passing=True)
    tracker.now, fight.veiled = now, veiled


def pass_over(fight: Fight, combatant: Combatant, turn: Turn) -> None:
    """Pass a turn that nobody plays on the board. It ends, unless it can be played unseen."""
    if combatant.is_standing or (combatant.is_player and combatant.is_down):
        if loses_turn(fight, combatant):
            # Or Back, and Next after it, would give the turn back once its cause has ended.
            turn.skipped, turn.paid = True, budget.all_but_reactions(combatant, turn)
            if not combatant.is_down:
                fight.emit(TurnLost(combatant))
        else:
            _leave_open(fight, combatant, turn)
            return
    finish(fight, combatant, turn, in_passing=True)


def _finish_all_unseen(fight: Fight) -> None:
    for owed in order.owed_a_turn(fight.tracker):
        finish_unseen(fight, owed)
    fight.tracker.unseen = ()


def _leave_open(fight: Fight, combatant: Combatant, turn: Turn) -> None:
    tracker = fight.tracker
    fight.emit(UnseenTurn(combatant))
    if combatant.number not in tracker.unseen:
        tracker.unseen += (combatant.number,)
    if fight.timed and not turn.ended:  # Those in view must not lose a turn for the wait.
        ended = conditions.end_with_turn(fight, combatant, at_start=False, in_view=True)
        tracker.lapsed += tuple(ended)


def fire_for_all(fight: Fight, moment: TriggerMoment) -> None:
    for combatant in fight.tracker.combatants.values() if moment in fight.moments else ():
        fire_unattended(fight, combatant, moment)


def pass_time(fight: Fight, decision: PassTime) -> None:
    """Move the clock on outside the order. Each round brings its repeated saves and death saves."""
    for bearer in list(fight.afflicted):
        lie_down_for(fight, bearer, decision.rounds)
        if decision.rounds > 1 and not (bearer.number and fight.tracker.begun):
            conditions.end_with_fight(fight, bearer)
        for held in [held for held in bearer.conditions if held.save]:
            left = conditions.rounds_left(fight, bearer, held) or decision.rounds
            tries = min(decision.rounds, left, _MOST_SAVES_AT_ONCE)
            for tried in range(1, tries + 1):
                if _repeat_save(fight, bearer, held, telling_failure=tried == tries):
                    break
    fight.clock += decision.rounds
    conditions.use_up_minutes(fight, decision.rounds)
    conditions.end_overdue(fight)


def lie_down_for(fight: Fight, who: Combatant, rounds: int) -> None:
    """Give someone who is down the start of a turn, such as a death save, for each round."""
    for _ in range(min(rounds, _MOST_SAVES_AT_ONCE)):
        if not who.is_down or "turn starts" not in who.profile.triggers:
            break
        fire_unattended(fight, who, "turn starts")


def fill_track(fight: Fight, combatant: Combatant, name: str) -> None:
    if (track := look_up(combatant.tracks, name)) and track.current < track.maximum:
        events = len(fight.events)
        deliver(fight, None, combatant, Blow(changes=((name, track.maximum - track.current),)))
        news = (event for event in fight.events[events:] if not isinstance(event, TracksMoved))
        fight.events[events:] = list(news)


def _require_someone_in_view(tracker: Tracker) -> None:
    for combatant in tracker.combatants.values():
        if not combatant.hidden:
            return
    raise Refusal("Nobody is in the order yet. Press Join, or use /initiative add.")


def _begin(fight: Fight) -> None:
    fight.tracker.rounds = [order.laid_out(fight.tracker, 1, fight.dice)]
    fire_for_all(fight, "fight starts")
    fire_for_all(fight, "round starts")


def _next_round(fight: Fight) -> None:
    """Go on to a round that Back has left, or else to a new one."""
    tracker, number = fight.tracker, fight.tracker.now.round + 1
    if tracker.gathering:
        land_gathered(fight)
    is_new = number > tracker.rounds[-1].number
    if is_new:
        fire_for_all(fight, "round ends")
        tracker.rounds.append(order.laid_out(tracker, number, fight.dice))
        del tracker.rounds[: -order.KEPT_ROUNDS]
    if number > tracker.furthest_round:
        tracker.furthest_round = number
        fight.clock += 1
    tracker.now = Moment(number, (-1,))  # Before any turn's place.
    if is_new:
        for combatant in tracker.combatants.values():
            if combatant.orders.from_round == number:
                arrive(fight, combatant)
        if fight.timed:
            conditions.end_overdue(fight)
        fire_for_all(fight, "round starts")


def arrive(fight: Fight, who: Combatant) -> None:
    """Bring in someone whose round has come. They are seen, unless their order is to hide."""
    tracker, is_read, orders = fight.tracker, fight.recording, who.orders
    # They are here for good, and Back finds no turn of theirs from before they came.
    who.orders = replace(orders, from_round=0)
    for kept in tracker.rounds:
        if kept.number < tracker.now.round:
            kept.turns = [turn for turn in kept.turns if turn.number != who.number]
    if tracker.ground and tracker.ground.zones[who.zone].narrow:
        who.zone = reach.zone_with_room(tracker, who)
    fight.refresh(who)
    if who.hidden and not orders.hidden:
        in_company = is_read and any(
            (each.kind, each.orders) == (who.kind, orders)
            for each in tracker.combatants.values()
            if each is not who
        )
        naming.change_sight(tracker, who, hidden=False, rename=is_read, in_company=in_company)
        if is_read:
            fight.emit(Appeared(who, tracker.ground.zones[who.zone].name if tracker.ground else ""))


def _is_inert(fight: Fight, combatant: Combatant) -> bool:
    """Return whether nothing can happen in a turn, as in most of a fallen horde's."""
    is_active = combatant.is_standing or combatant.is_player or combatant.profile.triggers
    return not (is_active or fight.timed) and fight.has_rulebook


def _nobody_can_act(fight: Fight) -> bool:
    everyone = fight.tracker.combatants.values()
    for combatant in everyone:  # The fallen, who may be many, are asked only if they must be.
        if combatant.is_standing and not (combatant.hidden or loses_turn(fight, combatant)):
            return False
    return all(combatant.hidden or loses_turn(fight, combatant) for combatant in everyone)


def _remind(fight: Fight, combatant: Combatant) -> None:
    """Copies are reminded of once in a round."""
    tracker = fight.tracker
    earlier = (turn for turn in tracker.round.turns if turn.ended)
    others = (tracker.combatants[turn.number] for turn in earlier)
    if not any(other.is_copy_of(combatant) and other.is_standing for other in others):
        fight.emit(Reminded(combatant, combatant.profile.build.sheet.reminders, secret=True))


def _refill_as_turn_ends(fight: Fight, owner: Combatant) -> None:
    for watcher in list(fight.watchers):
        for name in watcher.profile.once_a_turn:
            fill_track(fight, watcher, name)
    if owner in fight.watchers and owner.is_standing:
        for name in _spent_between_turns(owner):
            fill_track(fight, owner, name)


def _spent_between_turns(combatant: Combatant) -> list[str]:
    """Return the tracks that refill each turn, and pay only for what is done between turns."""
    profile = combatant.profile
    between, own = (
        {stat_key(name) for move in moves for name in move.action.costs}
        for moves in (profile.triggers.get("other turn ends", ()), profile.build.moves)
    )
    refills = profile.build.sheet.refills
    return [name for name in refills if refills[name] == "turn" and stat_key(name) in between - own]


def _refill(fight: Fight, combatant: Combatant) -> None:
    # What the GM may still do before this turn is paid for out of the last round's uses.
    is_open = combatant.number in fight.tracker.openings
    later = _spent_between_turns(combatant) if is_open else ()
    for name, when in combatant.profile.build.sheet.refills.items():
        track = look_up(combatant.tracks, name)
        if track is None or track.current >= track.maximum or name in later:
            continue
        if when.startswith("recharge"):
            face, needed = fight.dice.roll(6), int(when[-1])
            fight.emit(RechargeRolled(combatant, name, face, needed, secret=combatant.is_secret))
            if face >= needed:
                fill_track(fight, combatant, name)
        elif when == "turn":
            fill_track(fight, combatant, name)


def _repeat_save(
    fight: Fight, bearer: Combatant, held: Condition, *, telling_failure: bool = True
) -> bool:
    """Return whether there is no use in trying again."""
    assert held.save
    if held not in bearer.conditions:  # An earlier save has ended the concentration behind it.
        return True
    giver = fight.tracker.combatants.get(held.giver or 0)
    try:
        move = move_of(fight.book, held.save)
        rolled = judged(fight, giver or fight.nobody, move, bearer, fight.dice, "save")
    except Refusal as refusal:  # A save that can no longer be rolled must not stop the turn.
        fight.emit(RuleFailed(bearer, f"the save against {held.name}", str(refusal), secret=True))
        return True
    passed = rolled.blow.grade == "miss"
    if rolled.report and (passed or telling_failure):
        lingers = sum(other.name == held.name for other in bearer.conditions) > 1
        is_known = giver is not None and not giver.is_secret
        fight.emit(
            SaveRepeated(bearer, held.name, passed, is_known, rolled.report.deciding, lingers)
        )
    if passed:
        conditions.end(fight, bearer, [held], None)
    return passed
