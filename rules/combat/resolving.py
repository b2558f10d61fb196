"""Carries an action through: its rolls, landings and follow-up, and the triggers it sets off."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from rules.combat import asking, budget, conditions, gathering, triggers
from rules.combat.blows import Blow, HeldBlow, JournalEntry, RememberedDice, scaled
from rules.combat.decisions import Act
from rules.combat.events import (
    Answered,
    Cause,
    Fell,
    Paid,
    Rose,
    RuleFailed,
    TableCalled,
    Withheld,
)
from rules.combat.facts import side_strength
from rules.combat.fight import Fight
from rules.combat.harm import harm_by_type, land
from rules.combat.judging import Judgement
from rules.combat.plugins import Plugin, Rolled, Swing
from rules.combat.questions import OfferedMove
from rules.combat.rolling import SharedThrows, plain_faces, roll, roll_unread, what_actor_gains
from rules.combat.state import Combatant, SideRecord
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move, move_of
from rules.rulebooks.model import CONCENTRATING, FLED, ConditionEnd
from rules.rulebooks.rolling import NO_FACTS
from rules.rulebooks.sheet import Condition, TriggerMoment, stat_key
from rules.sums import if_any


def swing_for(fight: Fight, act: Act, move: Move, target: Combatant) -> Swing:
    """Return the circumstances of an act, as far as they are known without dice."""
    swing = Swing(act.actor, target, move, act.edge, facts={"moved": 1} if act.moved else {})
    for plugin in (*fight.plugins, *act.plugins):
        plugin.adjust(fight, swing)
    if "modifier" in move.kind.uses:
        swing.bonuses += if_any("modifier", act.modifier)
    return swing


def use(fight: Fight, act: Act, move: Move, targets: Sequence[Combatant]) -> None:
    """Make one of an act's actions. Every target's result is rolled before any lands."""
    actor = act.actor
    if (
        not (fight.recording or fight.plugins or len(targets) > 1)
        and not (act.plugins or act.modifier or act.edge or act.moved or act.waits)
        and (faces := plain_faces(move, actor.profile, targets[0].profile))
    ):
        blow = roll_unread(faces, actor, move, targets[0], fight.dice)
        if blow and (blow.harm or blow.does_more_than_harm):
            play_out(fight, actor, targets[0], blow)
        return
    plugins, facts, results = fight.plugins + act.plugins, NO_FACTS, []
    shared: SharedThrows | None = {} if len(targets) > 1 else None
    if move.has_price:
        _begin(fight, actor, move)
    for target in targets:
        swing = None
        if plugins or act.modifier or act.edge or act.moved:
            swing = swing_for(fight, act, move, target)
            facts = swing.facts
            for plugin in plugins:
                plugin.prepare(fight, swing)
        judge = roll if actor.profile.is_plain and target.profile.is_plain else judged
        rolled = judge(fight, actor, move, target, fight.dice, "action", swing, facts, shared)
        if swing:
            for plugin in plugins:
                plugin.judge(fight, swing, rolled)
        if rolled.report or rolled.sequels or not rolled.is_miss:
            results.append(rolled)
    if results:
        _land_all(fight, results, act)
    if move.has_price:
        _finish(fight, actor, move, results)


def use_unasked(
    fight: Fight,
    actor: Combatant,
    move: Move,
    targets: Sequence[Combatant],
    cause: Cause,
    facts: Mapping[str, int] = NO_FACTS,
) -> None:
    """Make an action that no plug-in takes part in: a trigger, a follow-up or a ruling."""
    results = _rolled_for_all(fight, actor, move, targets, cause, facts)
    _land_all(fight, results, None)
    if move.has_price:
        _finish(fight, actor, move, results)


def judged(
    fight: Fight,
    actor: Combatant,
    move: Move,
    target: Combatant,
    dice: Dice,
    cause: Cause,
    swing: Swing | None = None,
    facts: Mapping[str, int] = NO_FACTS,
    shared: SharedThrows | None = None,
) -> Rolled:
    """Roll, and let both sides' triggers change the result."""
    kind = move.kind
    if kind.answers or cause == "ruling" or not (move.is_attack or len(kind.outcomes) > 1):
        return roll(fight, actor, move, target, dice, cause, swing, facts, shared)
    judgement = Judgement(fight, swing or Swing(actor, target, move), dice, cause, facts, shared)
    roller, other = (target, actor) if kind.roller == "target" else (actor, target)
    if len(kind.outcomes) > 1 and not move.action.always_hits:
        fire(fight, roller, "rolls", other, facts, awake=True, judgement=judgement)
    if move.is_attack:
        judgement.holds_back_blocks = "hits" in actor.profile.triggers
        fire(fight, target, "is hit", actor, facts, judgement=judgement)
        if judgement.holds_back_blocks:
            judgement.holds_back_blocks = False
            fire(fight, actor, "hits", target, facts, judgement=judgement)
            fire(fight, target, "is hit", actor, facts, judgement=judgement)
        if not move.action.always_hits:
            _use_up(fight, actor, "attacks")
            _use_up(fight, target, "is attacked")
    elif kind.roller == "target":
        _use_up(fight, target, "saves")
    judgement.rolled.sequels = judgement.sequels
    return judgement.rolled


def deliver(
    fight: Fight,
    actor: Combatant | None,
    target: Combatant,
    blow: Blow,
    plugins: Sequence[Plugin] | None = None,
) -> None:
    """Land a blow with all that follows from it. `plugins` are given for an action's own result."""
    if not fight.recording:
        play_out(fight, actor, target, blow)
        return
    is_part = target in fight.open_entries
    with fight.journalled(target, blow, actor) as entry:
        if not is_part and fight.chain and fight.chain[0][0] is target:
            trigger = fight.chain[0][1].action.trigger
            if trigger and trigger.moment in ("turn starts", "turn ends"):
                entry.came_while = "down" if target.is_down else "standing"
        play_out(fight, actor, target, blow)
        if plugins is not None and not is_part:
            entry.is_result, entry.marks = True, leave_marks(fight, target, blow, plugins)


def leave_marks(
    fight: Fight, target: Combatant, blow: Blow, plugins: Sequence[Plugin]
) -> tuple[str, ...]:
    return tuple(mark for plugin in plugins for mark in plugin.landed(fight, target, blow))


def play_out(fight: Fight, actor: Combatant | None, target: Combatant, blow: Blow) -> None:
    was_standing, was_down, mark = target.is_standing, target.is_down, len(fight.events)
    by_type = harm_by_type(target, blow) if target.profile.feels_harm else None
    points = target.points if by_type is not None else None
    taken, excess = land(fight, target, blow)
    has_fallen, facts = target.is_down and not was_down, NO_FACTS
    if by_type is not None:
        facts = {f"{stat_key(name)}_harm": amount for name, amount in by_type.items()}
        facts |= dict(blow.described) | dict.fromkeys(map(stat_key, blow.tags), 1)
        facts |= {"harm": taken, "excess": excess, "attack": blow.is_attack}
        lost = points.current - target.points.current if points and target.points else 0
        facts |= {"critical": blow.grade == "critical", "lost": lost}
    if has_fallen and target.profile.has_reprieve:
        has_fallen = not _is_reprieved(fight, target, actor, facts, mark)
    if taken and by_type is not None:
        fire(fight, target, "harmed", actor, facts, awake=was_standing)
    if has_fallen and target.is_down and (by_type is not None or fight.mourners):
        _go_down(fight, target, actor, facts, mark)
    if blow.follow_up and not target.is_down:
        follow_up, by = move_of(fight.book, blow.follow_up), actor or fight.nobody
        results = _rolled_for_all(fight, by, follow_up, [target], "follow-up", NO_FACTS)
        results[0].blow.harm = scaled(results[0].blow.harm, *blow.follow_up_share)
        _land_all(fight, results, None)


def land_gathered(fight: Fight) -> None:
    """Land the highest of the attacks that were made together, on each of their targets."""
    tracker = fight.tracker
    blows, tracker.gathering = tracker.gathering.blows if tracker.gathering else {}, None
    with _at_once(fight):
        for held in blows.values():
            if target := fight.find(held.target):
                actor = fight.find(held.actor)
                if fight.recording:
                    fight.emit(Answered(target, actor, is_highest=True))
                deliver(fight, actor, target, held.blow, fight.plugins)


def fire(
    fight: Fight,
    owner: Combatant,
    moment: TriggerMoment,
    other: Combatant | None = None,
    facts: Mapping[str, int] = NO_FACTS,
    *,
    awake: bool = False,
    judgement: Judgement | None = None,
    done: Collection[Hashable] = (),
) -> None:
    """Set off the owner's triggers for a moment, in order. Offers are made together.

    With `awake` they act even if they have just gone down. Those that are `done` are left out.
    """
    tried: set[Hashable] = judgement.tried if judgement else set(done)
    while moves := _untried(owner, moment, tried, judgement, awake):
        is_offer = asking.is_offer(moves[0])
        moves = list(filter(asking.is_offer, moves)) if is_offer else moves[:1]
        cause = judgement.rolled if judgement else None
        due = {
            move: targets
            for move in moves
            if (targets := triggers.targets_if_due(fight, owner, move, other, facts, cause))
        }
        chosen = _taken(fight, owner, due, judgement) if is_offer else next(iter(due), None)
        is_one_of_several = chosen and is_offer and not asking.is_between_turns(chosen)
        tried.update(
            (owner, move.rule) for move in moves if move is chosen or not is_one_of_several
        )
        if chosen:
            with triggers.under_way(fight, owner, chosen):
                _carry_out(fight, owner, chosen, due[chosen], facts, judgement)
                for dart in chosen.darts[1:]:
                    aimed = triggers.targets_of(fight, owner, dart, other) if owner.can_act else []
                    if standing := [target for target in aimed if target.is_standing]:
                        use_unasked(fight, owner, dart, standing, "trigger", facts)


def fire_unattended(
    fight: Fight,
    owner: Combatant,
    moment: TriggerMoment,
    other: Combatant | None = None,
    *,
    done: Collection[Hashable] = (),
) -> None:
    """Like `fire`, for a moment that time brings. A rule that fails must not stop the turn."""
    if moment not in owner.profile.triggers or owner.arrives > fight.tracker.now.round:
        return
    if not fight.recording:  # Figures that left a rule out would mislead.
        fire(fight, owner, moment, other, done=done)
        return
    events = len(fight.events)
    try:
        with fight.all_or_nothing():
            fire(fight, owner, moment, other, done=done)
    except Refusal as refusal:
        del fight.events[events:]
        fight.emit(RuleFailed(owner, moment, str(refusal), secret=True))


def _untried(
    owner: Combatant,
    moment: TriggerMoment,
    tried: set[Hashable],
    judgement: Judgement | None,
    awake: bool,
) -> list[Move]:
    """Look afresh each time, since one trigger may have changed the moment for the next."""
    moves = [
        each for each in owner.profile.triggers.get(moment, ()) if (owner, each.rule) not in tried
    ]
    if moment == "goes down" and not owner.is_down:
        return []
    if judgement and moment != "rolls":
        if judgement.rolled.blow.grade == "miss":
            return []
        if judgement.holds_back_blocks:
            moves = [move for move in moves if not any(each.blocks for each in move.kind.outcomes)]
    if awake or owner.is_standing:
        return moves
    lasting = [move for move in moves if move.action.trigger and move.action.trigger.even_down]
    return lasting if lasting and not owner.is_dead else []


def _taken(
    fight: Fight, owner: Combatant, due: dict[Move, list[Combatant]], judgement: Judgement | None
) -> Move | None:
    """Return the offer that is taken. A higher slot is offered only where it does more."""
    if owner.orders.attacks and not fight.recording and any(map(asking.is_between_turns, due)):
        due = triggers.as_ordered(owner, due)
    offers: dict[Move, OfferedMove] = {}
    for move, targets in due.items():
        is_another_way = "slot" in move.facts or move.action.weapon
        if is_another_way or all(other.name != move.name for other in offers):
            offer = judgement.offer(owner, move, targets) if judgement else asking.offered(move)
            offers |= {move: offer} if offer else {}
    if not offers:
        return None
    if (
        fight.recording
        and owner.owner_user_id is None
        and asking.is_between_turns(next(iter(offers)))
    ):
        answers = {move: asking.standing_answer(owner, move) for move in offers}
        if "always" not in answers.values() and "ask" in answers.values():
            fight.tracker.openings += (owner.number,)  # The GM is not waited for.
        offers = {move: offers[move] for move in offers if answers[move] == "always"}
    if judgement is None:
        return asking.choose(fight, owner, offers)
    return asking.choose(fight, owner, offers, judgement.with_roll)


def _carry_out(
    fight: Fight,
    owner: Combatant,
    move: Move,
    targets: list[Combatant],
    facts: Mapping[str, int],
    judgement: Judgement | None,
) -> None:
    budget.charge_trigger(fight, owner, move)
    if move.has_price:
        _begin(fight, owner, move)
    if judgement is None:
        use_unasked(fight, owner, move, targets, "trigger", facts)
        return
    is_turning = any(outcome.turns_roll for outcome in move.kind.outcomes)
    is_joined = judgement.joins(move, targets)
    if is_joined or is_turning or targets == [owner]:
        effect = judgement.roll_trigger(owner, move, targets, fight.dice_for(move.name))
        results = [effect]
        if is_joined:
            rest = replace(effect.blow, harm=(), is_attack=False)
            judgement.sequels.append(replace(effect, blow=rest, report=None))
        else:
            _land_all(fight, results, None)
        judgement.take_in(effect)
    else:
        results = _rolled_for_all(fight, owner, move, targets, "trigger", facts)
        judgement.sequels += results
    if move.has_price:
        _finish(fight, owner, move, results)


def _rolled_for_all(
    fight: Fight,
    actor: Combatant,
    move: Move,
    targets: Sequence[Combatant],
    cause: Cause,
    facts: Mapping[str, int],
) -> list[Rolled]:
    dice, trigger = fight.dice_for(move.name), move.action.trigger
    if trigger and trigger.together and fight.common_faces is not None:
        dice = RememberedDice(fight.common_faces.setdefault((actor.kind, move), []), dice)
    shared: SharedThrows | None = {} if len(targets) > 1 else None
    results = [
        (roll if actor.profile.is_plain and target.profile.is_plain else judged)(
            fight, actor, move, target, dice, cause, None, facts, shared
        )
        for target in targets
    ]
    if trigger and trigger.moment == "goes down":  # Whether it is death has yet to be settled.
        for rolled in results:
            rolled.blow.revives |= rolled.target is actor
    return results


def _require_some_good(move: Move, results: list[Rolled]) -> None:
    """Refuse help that did nothing, if no die could have made it otherwise."""
    for rolled in results:
        if rolled.roller.throws or rolled.blow.harm or rolled.blow.does_more_than_harm:
            return
    raise Refusal(f"{move.name} can do nothing for {results[0].target.name}.")


def _begin(fight: Fight, actor: Combatant, move: Move) -> None:
    """Pay for an action before it is rolled, so that what it sets off cannot spend the same."""
    if move.action.concentration:
        ending = [held for held in actor.conditions if held.name == CONCENTRATING.name]
        conditions.end(fight, actor, ending, "cleared")
    if move.action.costs and not move.action.costs_healing:
        _pay(fight, actor, move.action.costs)


def _finish(fight: Fight, actor: Combatant, move: Move, results: list[Rolled]) -> None:
    may_be_idle = move.heals or (
        move.action.gives and move.action.gives.test and not move.is_hostile
    )
    if may_be_idle and move.action.costs and fight.recording and not move.action.trigger:
        _require_some_good(move, results)
    if move.action.costs_healing:
        healed = sum(rolled.blow.heal for rolled in results)
        _pay(fight, actor, dict.fromkeys(move.action.costs, healed))
    if gained := what_actor_gains(fight, actor, move, results):
        deliver(fight, actor, actor, Blow(gives=gained))


def _pay(fight: Fight, actor: Combatant, costs: dict[str, int]) -> None:
    if fight.recording:
        fight.emit(Paid(actor, costs))
    deliver(fight, None, actor, Blow(changes=tuple((name, -costs[name]) for name in costs)))


def _use_up(fight: Fight, bearer: Combatant, end: ConditionEnd) -> None:
    if names := bearer.profile.ending_on.get(end):
        conditions.end(
            fight, bearer, [held for held in bearer.conditions if held.name in names], None
        )


def _land_all(fight: Fight, results: list[Rolled], act: Act | None) -> None:
    plugins = fight.plugins + act.plugins if act else None
    if len(results) == 1:
        trigger = results[0].move.action.trigger
        if plugins is None and trigger and trigger.moment == "foe leaves":
            plugins = fight.plugins  # A parting blow is a result of its own, and can be amended.
        _land_with_sequels(fight, results[0], act, plugins)
        return
    _number_reports(results)
    with _at_once(fight):
        for rolled in results:
            _land_with_sequels(fight, rolled, act, plugins)


def _land_with_sequels(
    fight: Fight, rolled: Rolled, act: Act | None, plugins: Sequence[Plugin] | None
) -> None:
    if rolled.sequels and act and fight.recording:
        _tie_sequels(fight, rolled, act)
    _land_one(fight, rolled, act, plugins)
    for sequel in rolled.sequels:
        if not sequel.target.is_down:
            _land_one(fight, sequel, act, None)
        elif sequel.blow.is_sequel:  # It lands after all if an amendment leaves them standing.
            with fight.journalled(sequel.target, sequel.blow, sequel.actor):
                pass
    if rolled.own_changes and rolled.target is not rolled.actor:
        _pay(fight, rolled.actor, {name: -amount for name, amount in rolled.own_changes})


def _tie_sequels(fight: Fight, rolled: Rolled, act: Act) -> None:
    """Mark what a hit sets off against its own target, for Amend."""
    is_gathered = rolled.move.kind.together and _is_gathered(fight, act, rolled.target)
    lands_later = not act.waits and (rolled.waits or is_gathered)
    for sequel in rolled.sequels:
        trigger, blow = sequel.move.action.trigger, sequel.blow
        is_of_hit = trigger and trigger.moment == "hits" and rolled.blow.grade != "miss"
        if is_of_hit and sequel.target is rolled.target and (blow.harm or blow.does_more_than_harm):
            blow.is_sequel, rolled.blow.is_overtaken = not lands_later, lands_later


def _number_reports(results: list[Rolled]) -> None:
    """Those in view are numbered first, and by themselves, so that none tells of the hidden."""
    results.sort(key=lambda rolled: rolled.target.hidden)
    seen = [rolled.report for rolled in results if rolled.report and not rolled.target.hidden]
    for place, report in enumerate(seen if len(seen) > 1 else (), 1):
        report.place = place


def _land_one(
    fight: Fight, rolled: Rolled, act: Act | None, plugins: Sequence[Plugin] | None
) -> None:
    actor, target, blow = rolled.actor, rolled.target, rolled.blow
    if rolled.report:
        fight.emit(rolled.report)
    if rolled.outcome.table:
        fight.emit(TableCalled(target, rolled.outcome.table))
    if target is actor:
        blow.changes += rolled.own_changes
    if not (blow.harm or blow.does_more_than_harm):
        return
    if act and (act.waits or rolled.waits):
        held = HeldBlow(fight.whom(actor), fight.whom(target), blow)
        fight.emit(Withheld(target, held, shows_amount=not rolled.waits))
    elif rolled.move.kind.together and act and _is_gathered(fight, act, target):
        gathering.gather(fight, act, rolled)
    else:
        deliver(fight, actor, target, blow, plugins)


def _is_gathered(fight: Fight, act: Act, target: Combatant) -> bool:
    is_joining = gathering.admits(fight, act.actor) and fight.tracker.acting is act.actor
    return bool(target.number) and (is_joining or gathering.goes_on(fight, act))


def _is_reprieved(
    fight: Fight, fallen: Combatant, by: Combatant | None, facts: Mapping[str, int], mark: int
) -> bool:
    """Try what may keep someone up, before they lose anything by going down."""
    fire(fight, fallen, "goes down", by, facts, awake=True, done=_on_falling(fallen, False))
    conditions.settle(fight, fallen)
    if not fallen.is_down:
        _forget_fall(fight, fallen, mark)
    return not fallen.is_down


def _on_falling(owner: Combatant, reprieves: bool) -> list[Hashable]:
    """Return their reprieves, or else their other triggers on going down, as `fire` knows them."""
    moves = owner.profile.triggers.get("goes down", ())
    return [(owner, move.rule) for move in moves if move.is_reprieve == reprieves]


def _forget_fall(fight: Fight, who: Combatant, mark: int) -> None:
    fight.events[mark:] = [
        event
        for event in fight.events[mark:]
        if not (isinstance(event, Fell | Rose) and event.who is who)
    ]


def _go_down(
    fight: Fight, fallen: Combatant, by: Combatant | None, facts: Mapping[str, int], mark: int
) -> None:
    """`mark` is where the blow's events start."""
    fire(fight, fallen, "goes down", by, facts, awake=True, done=_on_falling(fallen, True))
    if not fallen.is_down:
        _forget_fall(fight, fallen, mark)
        return
    allies = [each for each in fight.mourners if each.team == fallen.team and each.number]
    for ally in allies if fallen.number else ():
        if ally is not fallen:
            fire(fight, ally, "ally goes down", fallen)
    if fallen.number and allies:
        loss = fallen, list(fight.open_entries.values())
        if fight.losses is None:
            _check_morale(fight, [loss])
        else:
            fight.losses.append(loss)


@contextmanager
def _at_once(fight: Fight) -> Iterator[None]:
    """Land the block's blows together, so that morale is checked only after the last."""
    if fight.losses is not None:
        yield
        return
    losses = fight.losses = []
    try:
        yield
    finally:
        fight.losses = None
    _check_morale(fight, losses)


def _check_morale(fight: Fight, losses: list[tuple[Combatant, list[JournalEntry]]]) -> None:
    for team, fallen in {fallen.team: fallen for fallen, _ in losses}.items():
        _break_squads(fight, [loss for loss in losses if loss[0].team == team])
        if not _wavers(fight, team):
            continue
        for entry in (entry for who, entries in losses if who.team == team for entry in entries):
            entry.spread = True
        allies = [each for each in fight.mourners if each.team == team and each.number]
        outer, fight.common_faces = fight.common_faces, {}
        try:
            for ally in sorted(allies, key=lambda each: each.number):
                fire(fight, ally, "morale", fallen)
        finally:
            fight.common_faces = outer


def _break_squads(fight: Fight, losses: list[tuple[Combatant, list[JournalEntry]]]) -> None:
    """Those who have the order flee once half of their squad is down."""
    for fallen, entries in losses:
        if not fallen.orders.flees_at_half:
            continue
        squad = fight.tracker.squad_of(fallen)
        if 2 * sum(not each.is_down for each in squad) <= max(fallen.squad.size, len(squad)):
            for member in (each for each in squad if each.is_standing):
                deliver(fight, None, member, Blow(gives=(Condition(FLED.name, source="morale"),)))
                for entry in entries:
                    entry.spread = True


def _wavers(fight: Fight, team: str) -> bool:
    """A side wavers at its first loss, and at the first later one that leaves half of it lost."""
    record, (size, lost) = fight.tracker.sides.get(team, SideRecord()), side_strength(fight, team)
    stage = 2 if 2 * lost >= size else 1
    if stage <= record.wavered:
        return False
    fight.tracker.sides = {**fight.tracker.sides, team: replace(record, wavered=stage)}
    return True
