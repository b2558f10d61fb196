"""Carries an action through: its rolls, landings and follow-up, and the triggers it sets off."""

from collections.abc import Mapping, Sequence

from rules.combat import budget
from rules.combat.blows import Blow, HeldBlow, RememberedDice
from rules.combat.decisions import Act
from rules.combat.events import Cause, Paid, RuleFailed, Withheld
from rules.combat.fight import Fight
from rules.combat.harm import harm_by_type, land
from rules.combat.plugins import Plugin, Rolled, Swing
from rules.combat.rolling import SharedThrows, facts_for, roll
from rules.combat.state import Combatant
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.compiled import USUAL, Move, matchup_of, move_of
from rules.rulebooks.rolling import NO_FACTS, Facts, Roller
from rules.rulebooks.sheet import TriggerMoment, stat_key
from rules.sums import if_any

MOST_REPEATS = 5
"""How often one combatant's trigger may set itself off."""
MOST_LINKS = 100
MOST_TRIGGERS = 2_000


def swing_for(fight: Fight, act: Act, move: Move, target: Combatant) -> Swing:
    """Return the circumstances of an act, as far as they are known without dice."""
    swing = Swing(act.actor, target, move, act.edge)
    for plugin in (*fight.plugins, *act.plugins):
        plugin.adjust(fight, swing)
    if "modifier" in move.kind.uses:
        swing.bonuses += if_any("modifier", act.modifier)
    return swing


def use(fight: Fight, act: Act, move: Move, targets: Sequence[Combatant]) -> None:
    """Make one of an act's actions. Every target's result is rolled before any lands."""
    actor, results = act.actor, []
    plugins = fight.plugins + act.plugins
    shared: SharedThrows | None = {} if len(targets) > 1 else None
    for target in targets:
        swing = None
        if plugins or act.modifier or act.edge:
            swing = swing_for(fight, act, move, target)
            for plugin in plugins:
                plugin.prepare(fight, swing)
        if "hits" in actor.profile.triggers or "is hit" in target.profile.triggers:
            rolled = _roll_with_triggers(fight, actor, move, target, swing, shared)
        else:
            rolled = roll(fight, actor, move, target, fight.dice, "action", swing, NO_FACTS, shared)
        if swing:
            for plugin in plugins:
                plugin.judge(fight, swing, rolled)
        results.append(rolled)
    _land_all(fight, actor, results, act)
    if move.action.costs:
        pay(fight, actor, move)


def use_unasked(
    fight: Fight,
    actor: Combatant,
    move: Move,
    targets: Sequence[Combatant],
    cause: Cause,
    facts: Facts = NO_FACTS,
) -> None:
    """Make an action that no plug-in takes part in: a trigger, a follow-up or a ruling."""
    dice = fight.dice_for(move.name)
    shared: SharedThrows | None = {} if len(targets) > 1 else None
    results = [roll(fight, actor, move, each, dice, cause, None, facts, shared) for each in targets]
    _land_all(fight, actor, results, None)


def pay(fight: Fight, actor: Combatant, move: Move) -> None:
    costs = move.action.costs
    fight.emit(Paid(actor, costs))
    deliver(fight, None, actor, Blow(changes=tuple((name, -costs[name]) for name in costs)))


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
        play_out(fight, actor, target, blow)
        if plugins is not None and not is_part:
            entry.is_result, entry.marks = True, leave_marks(fight, target, blow, plugins)


def leave_marks(
    fight: Fight, target: Combatant, blow: Blow, plugins: Sequence[Plugin]
) -> tuple[str, ...]:
    return tuple(mark for plugin in plugins for mark in plugin.landed(fight, target, blow))


def play_out(fight: Fight, actor: Combatant | None, target: Combatant, blow: Blow) -> None:
    was_standing, was_down = target.is_standing, target.is_down
    listens = "harmed" in target.profile.triggers or "goes down" in target.profile.triggers
    by_type = harm_by_type(target, blow) if listens else None
    taken, excess = land(fight, target, blow)
    has_fallen, facts = target.is_down and not was_down, NO_FACTS
    if by_type is not None:
        facts = {f"{stat_key(name)}_harm": amount for name, amount in by_type.items()} | {
            "harm": taken,
            "excess": excess,
            "critical": int(blow.grade == "critical"),
        }
        if taken:
            fire(fight, target, "harmed", actor, facts, awake=was_standing)
    if has_fallen and target.is_down:
        _go_down(fight, target, actor, facts)
    if blow.follow_up and not target.is_down:
        follow_up = move_of(fight.book, blow.follow_up)
        use_unasked(fight, actor or fight.nobody, follow_up, [target], "follow-up")


def fire(
    fight: Fight,
    owner: Combatant,
    moment: TriggerMoment,
    other: Combatant | None = None,
    facts: Mapping[str, int] = NO_FACTS,
    *,
    awake: bool = False,
    joining: Rolled | None = None,
) -> None:
    """Set off the owner's triggers for a moment. Their harm to its target joins `joining`.

    With `awake` they act even if they have just gone down.
    """
    for move, value in owner.profile.triggers.get(moment, ()):
        assert move.action.trigger
        if awake or owner.is_standing or move.action.trigger.even_down:
            _set_off(fight, owner, move, other, {**facts, "value": value}, joining)


def fire_unattended(
    fight: Fight, owner: Combatant, moment: TriggerMoment, other: Combatant | None = None
) -> None:
    """Like `fire`, for a moment that time brings. A rule that fails must not stop the turn."""
    if moment not in owner.profile.triggers or owner.arrives > fight.tracker.now.round:
        return
    if not fight.recording:  # Figures that left a rule out would mislead.
        fire(fight, owner, moment, other)
        return
    try:
        with fight.all_or_nothing():
            fire(fight, owner, moment, other)
    except Refusal as refusal:
        fight.emit(RuleFailed(owner, moment, str(refusal), secret=True))


def _land_all(fight: Fight, actor: Combatant, results: list[Rolled], act: Act | None) -> None:
    own: tuple[tuple[str, int], ...] = ()
    plugins = fight.plugins + act.plugins if act else None
    for place, rolled in enumerate(results, 1):
        target, blow = rolled.target, rolled.blow
        if rolled.report:
            rolled.report.place = place if len(results) > 1 else 0
            fight.emit(rolled.report)
        does_something = blow.harm or _does_more_than_harm(blow)
        if act and does_something and (act.waits or rolled.waits):
            held = HeldBlow(fight.whom(actor), fight.whom(target), blow)
            fight.emit(Withheld(target, held, shows_amount=not rolled.waits))
        elif target is actor and (does_something or rolled.own_changes):
            blow.changes += rolled.own_changes
            deliver(fight, actor, target, blow, plugins)
            continue
        elif does_something:
            deliver(fight, actor, target, blow, plugins)
        own += rolled.own_changes
    if own:
        fight.emit(Paid(actor, {name: -amount for name, amount in own}))
        deliver(fight, None, actor, Blow(changes=own))


def _does_more_than_harm(blow: Blow) -> bool:
    conditions = blow.gives or blow.clears or blow.lowers
    return bool(conditions or blow.heal or blow.changes or blow.is_attack or blow.follow_up)


def _roll_with_triggers(
    fight: Fight,
    actor: Combatant,
    move: Move,
    target: Combatant,
    swing: Swing | None,
    shared: SharedThrows | None,
) -> Rolled:
    """Roll, and if a trigger then changes either side's stats, judge the same dice again."""
    faces: list[tuple[int, int]] = []

    def rolled_afresh() -> Rolled:
        dice: Dice = RememberedDice(faces, fight.dice)
        return roll(fight, actor, move, target, dice, "action", swing, NO_FACTS, shared)

    rolled = rolled_afresh()
    steps: list[tuple[Combatant, TriggerMoment, Combatant]] = [
        (target, "is hit", actor),
        (actor, "hits", target),
    ]
    for owner, moment, other in steps:
        if move.is_attack and rolled.blow.grade != "miss":
            profiles, own_harm = (actor.profile, target.profile), len(rolled.blow.harm)
            facts = {"harm": rolled.blow.amount, "critical": int(rolled.blow.grade == "critical")}
            fire(fight, owner, moment, other, facts, joining=rolled)
            if profiles != (actor.profile, target.profile):
                added, rolled = rolled.blow.harm[own_harm:], rolled_afresh()
                rolled.blow.harm += added if rolled.blow.grade != "miss" else ()
    return rolled


def _go_down(fight: Fight, fallen: Combatant, by: Combatant | None, facts: Facts) -> None:
    if "goes down" in fallen.profile.triggers:
        fire(fight, fallen, "goes down", by, facts, awake=True)
    if fight.mourners and fallen.is_down and fallen.number:
        for ally in list(fight.mourners):
            if ally.team == fallen.team and ally is not fallen and ally.number:
                fire(fight, ally, "ally goes down", fallen)


def _set_off(
    fight: Fight,
    owner: Combatant,
    move: Move,
    other: Combatant | None,
    facts: Facts,
    joining: Rolled | None,
) -> None:
    targets = _targets_of(fight, owner, move, other)
    if not (targets and budget.can_afford(owner, move) and budget.has_room(fight, owner, move)):
        return
    about = other or targets[0]
    test = matchup_of(move, owner.profile, about.profile, USUAL).trigger_test
    known = facts_for(fight, owner, facts) if move.reads_facts else facts
    if not test(Roller(fight.dice_for(move.name), owner.tracks, about.tracks, known)):
        return
    fight.chain_length = fight.chain_length + 1 if fight.chain else 1
    is_endless = fight.chain_length > MOST_TRIGGERS or len(fight.chain) >= MOST_LINKS
    if is_endless or fight.chain.count((owner, move)) >= MOST_REPEATS:
        raise Refusal(f"{move.name} keeps setting itself off. Give it a test that ends that.")
    fight.chain.append((owner, move))
    veiled, fight.veiled = fight.veiled, fight.veiled or owner.hidden
    try:
        _carry_out(fight, owner, move, targets, facts, joining)
    finally:
        fight.chain.pop()
        fight.veiled = veiled


def _carry_out(
    fight: Fight,
    owner: Combatant,
    move: Move,
    targets: list[Combatant],
    facts: Facts,
    joining: Rolled | None,
) -> None:
    budget.charge_trigger(fight, owner, move)
    if move.action.costs:
        pay(fight, owner, move)
    if joining and targets == [joining.target]:
        rolled = roll(fight, owner, move, joining.target, fight.dice, "trigger", None, facts)
        joining.blow.harm += rolled.blow.harm
        rolled.blow.harm = ()
        _land_all(fight, owner, [rolled], None)
    else:
        use_unasked(fight, owner, move, targets, "trigger", facts)


def _targets_of(
    fight: Fight, owner: Combatant, move: Move, other: Combatant | None
) -> list[Combatant]:
    assert move.action.trigger
    aim = move.action.trigger.aim
    if aim == "self":
        return [owner]
    if aim == "other":
        return [other] if other and other.name else []
    wanted = {"foes": (False,), "allies": (True,), "everyone": (False, True)}[aim]
    reached = [
        each
        for each in fight.tracker.combatants.values()
        if owner.number and each is not owner and each.is_standing and not each.hidden
        if (each.team == owner.team) in wanted
    ]
    return reached[: move.action.most_targets or None]
