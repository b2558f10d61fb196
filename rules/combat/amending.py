"""Amend: the state there would be had a blow been otherwise, with all since then done again."""

from dataclasses import fields, replace

from rules.combat import conditions
from rules.combat.blows import Blow, JournalEntry, Vitals, scaled
from rules.combat.decisions import Amend
from rules.combat.events import (
    Amended,
    ConditionEnded,
    ConditionGiven,
    Fell,
    FightEvent,
    Harmed,
    Healed,
    Resolved,
    Rose,
    TracksMoved,
    mark_felt,
)
from rules.combat.fight import Fight
from rules.combat.resolving import leave_marks, play_out
from rules.combat.state import Combatant
from rules.refusal import Refusal
from rules.rulebooks.sheet import Sheet


class CannotAmend(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"That cannot be worked out afresh, because {cause}. Use Damage / heal to put it right."
        )


def amend(fight: Fight, decision: Amend) -> None:
    target = fight.find(decision.entry.target)
    if target is None:
        raise Refusal("That character is no longer in play.")
    start = next(index for index, entry in enumerate(fight.journal) if entry is decision.entry)
    entries = [entry for entry in fight.journal[start:] if fight.find(entry.target) is target]
    _require_unbroken(fight, target, entries)
    blow = _instead(decision)
    was, was_down, mark = Vitals.of(target), target.is_down, len(fight.events)
    unkept = conditions.unkept(fight, target)
    # The entries are changed only once the whole replay has worked.
    redone = [
        replace(entry, dice={rule: [*rolls] for rule, rolls in entry.dice.items()})
        for entry in entries
    ]
    redone[0].blow = blow
    if decision.instead == "none":
        _drop_sequels(entries[0], redone[1:])
    try:
        fight.restore(target, entries[0].before)
        told = _replay(fight, target, entries, redone)
        if conditions.unkept(fight, target) - unkept:
            raise CannotAmend("it would bring back what someone has stopped concentrating on")
    except Refusal:
        fight.restore(target, was)
        raise
    del fight.events[mark:]
    fight.veiled = _is_veiled(fight, target, entries[0]) and not target.is_player
    fight.emit(Amended(target, blow == Blow()))
    fight.events += told
    _mark_again(fight, target, entries[0], redone)
    for entry, new in zip(entries, redone, strict=True):
        for field in fields(entry):
            setattr(entry, field.name, getattr(new, field.name))
    _tell_difference(fight, target, was, was_down)
    _end_idle_concentration(fight, target, was)


def _drop_sequels(hit: JournalEntry, later: list[JournalEntry]) -> None:
    """Make nothing of what a hit set off against its target."""
    if hit.blow and hit.blow.is_overtaken:
        raise CannotAmend("what it set off landed before it did")
    for entry in () if hit.blow and hit.blow.is_sequel else later:
        if not (entry.blow and entry.blow.is_sequel):
            break
        entry.blow = Blow()


def _instead(decision: Amend) -> Blow:
    """Return the blow as amended. A number is what the target takes, whatever its defences."""
    instead, blow = decision.instead, decision.entry.blow or Blow()
    if isinstance(instead, Blow):
        return instead
    if instead == "none":
        return Blow()
    if blow.harm and any(amount < 0 for _, amount in blow.changes):
        raise CannotAmend("this rulebook's outcome changed other tracks along with the harm")
    if blow.heal and not blow.harm:
        shares = {"half": blow.heal // 2, "double": blow.heal * 2}
        return replace(blow, heal=instead if isinstance(instead, int) else shares[instead])
    if instead == "double":
        return _scaled(blow, 2, 1)
    if instead == "half":
        return _scaled(blow, 1, 2)
    types = {name for _, name in blow.harm}
    harm = ((instead, types.pop() if len(types) == 1 else ""),)
    return replace(blow, harm=harm, is_exact=True, follow_up_share=(0, 1))


def _scaled(blow: Blow, numerator: int, denominator: int) -> Blow:
    share = blow.follow_up_share[0] * numerator, blow.follow_up_share[1] * denominator
    share = share if blow.follow_up else blow.follow_up_share
    return replace(blow, harm=scaled(blow.harm, numerator, denominator), follow_up_share=share)


def _require_unbroken(fight: Fight, target: Combatant, entries: list[JournalEntry]) -> None:
    def essence(vitals: Vitals) -> object:
        running = (held for held in vitals.conditions if not held.has_run_out(fight.time))
        return vitals.tracks, vitals.temporary, {conditions.origin(held) for held in running}

    if any(entry.is_final for entry in entries):
        raise CannotAmend(f"{target.name} has rested since")
    following = [*(entry.before for entry in entries[1:]), Vitals.of(target)]
    for entry, later in zip(entries, following, strict=True):
        if essence(entry.after) != essence(later):
            raise CannotAmend(f"{target.name}'s numbers have been changed since")


def _replay(
    fight: Fight, target: Combatant, entries: list[JournalEntry], redone: list[JournalEntry]
) -> list[FightEvent]:
    """Do each entry again. Return the amended blow's events, and any that took new dice."""
    told: list[FightEvent] = []
    for old, entry in zip(entries, redone, strict=True):
        entry.before, mark = Vitals.of(target), len(fight.events)
        if entry.before == old.before and entry.blow == old.blow:
            fight.restore(target, old.after)
            continue
        if old.spread:
            raise CannotAmend("what it set off has reached someone else")
        if entry.blow and entry.blow.name and old.is_result and not entry.blow.heal:
            _require_same_odds(fight, target, old)
        fight.veiled = _is_veiled(fight, target, old)
        with fight.reopened(target, entry):
            if entry.blow and _comes_again(target, old):
                play_out(fight, fight.find(entry.actor), target, entry.blow)
            _keep_lengths(fight, target, old)
        if fight.veiled:
            mark_felt(fight.events[mark:])
        is_news = entry is redone[0] or entry.dice != old.dice or entry.spread
        told += [
            event
            for event in fight.events[mark:]
            if is_news and _is_told(event, target, entry is redone[0])
        ]
    over = conditions.overdue(fight, target)
    target.conditions = tuple(held for held in target.conditions if held not in over)
    fight.refresh(target)
    return told


def _is_veiled(fight: Fight, target: Combatant, entry: JournalEntry) -> bool:
    """Return whether doing an entry again must be kept from the table."""
    actor = fight.find(entry.actor)
    is_revealed = actor and actor.number and not actor.hidden
    return target.hidden or bool(entry.is_secret and entry.actor and not is_revealed)


def _require_same_odds(fight: Fight, target: Combatant, old: JournalEntry) -> None:
    """Refuse if a later blow was rolled under a condition that the amendment gives or takes."""
    was, now = (
        {
            rule.name
            for rule, _ in fight.book.rules_on(Sheet(conditions=held))
            if rule.stats.keys() & fight.book.target_stats
        }
        for held in (old.before.conditions, target.conditions)
    )
    if was != now:
        own = {held.name for held in (*old.before.conditions, *target.conditions)}
        name = min((was ^ now) & own or was ^ now)
        how = "with" if name in was else "without"
        raise CannotAmend(f"a later blow at {target.name} was rolled {how} {name}")


def _comes_again(target: Combatant, old: JournalEntry) -> bool:
    """A death save, say, is not made by someone who turns out never to have fallen."""
    if not old.came_while:
        return not (old.blow and old.blow.is_sequel and target.is_down)
    if old.came_while == "down" and target.is_down:
        was, now = (
            {held.label for held in each} for each in (old.before.conditions, target.conditions)
        )
        is_known = was == now
    else:
        is_alike = (old.came_while == "down") == target.is_down
        is_known = is_alike or not (old.blow and old.blow.heal)
    if not is_known:
        raise CannotAmend(f"{target.name}'s turns since would have gone otherwise")
    return (old.came_while == "down") == target.is_down


def _is_told(event: FightEvent, target: Combatant, is_amended: bool) -> bool:
    """How the target now stands is told once, at the end."""
    if event.who is not target or isinstance(event, Resolved):
        return True
    return is_amended and isinstance(event, Harmed | Healed)


def _keep_lengths(fight: Fight, target: Combatant, old: JournalEntry) -> None:
    """End the conditions that an entry ended, and give the rest the ends that they had then."""
    after = {conditions.origin(held): held for held in old.after.conditions}
    if old.blow is None:
        ended = {conditions.origin(held) for held in old.before.conditions} - after.keys()
        gone = [held for held in target.conditions if conditions.origin(held) in ended]
        names = {held.name for held in gone}
        retimed = [held for held in old.after.conditions if held not in old.before.conditions]
        kept = [held for held in target.conditions if held not in gone]
        target.conditions = (*kept, *(held for held in retimed if held.name in names))
    if old.blow is None or old.blow.follow_up or old.dice:
        given = {key: held for key, held in after.items() if held not in old.before.conditions}
        target.conditions = tuple(
            given.get(conditions.origin(held), held) for held in target.conditions
        )
    fight.refresh(target)


def _mark_again(
    fight: Fight, target: Combatant, old: JournalEntry, redone: list[JournalEntry]
) -> None:
    """Tell the plug-ins if a hit has become nothing, or nothing a hit."""
    assert redone[0].blow
    if redone[0].blow == Blow() and old.marks:
        for plugin in fight.plugins:
            plugin.spare(fight, target, old.marks)
        redone[0].marks = ()
        for entry in redone[1:]:
            if entry.is_result and entry.blow:
                entry.marks += leave_marks(fight, target, entry.blow, fight.plugins)
    elif redone[0].blow.is_attack and not (old.blow and old.blow.is_attack):
        redone[0].marks = leave_marks(fight, target, redone[0].blow, fight.plugins)


def _end_idle_concentration(fight: Fight, target: Combatant, was: Vitals) -> None:
    """End any concentration whose last condition the amendment has taken away."""
    lost = [held for held in was.conditions if held.bond and held not in target.conditions]
    for held in lost:
        before = Vitals.of(target)
        conditions.loosen(fight, target, held, "cleared")
        if target.conditions != before.conditions:  # It was their own, so the journal must know.
            fight.refresh(target)
            fight.journal.append(JournalEntry(fight.whom(target), before, Vitals.of(target)))


def _tell_difference(fight: Fight, target: Combatant, was: Vitals, was_down: bool) -> None:
    first = target.profile.first_track
    moved = {
        name: target.tracks_in_force[name]
        for name, track in target.tracks.items()
        if name == first or track != was.tracks.get(name)
    }
    temporary = None if target.temporary == was.temporary else target.temporary
    fight.emit(TracksMoved(target, moved, temporary, looks="" if target.is_down else target.looks))
    before, after = (
        {held.label: held for held in map(fight.book.as_shown, each)}
        for each in (was.conditions, target.conditions)
    )
    for label, held in after.items():
        if label not in before:
            shown = replace(held, rounds=conditions.rounds_left(fight, target, held))
            fight.emit(ConditionGiven(target, shown, is_label=False))
    for label in before:
        if label not in after:
            fight.emit(ConditionEnded(target, label, "cleared"))
    if was_down != target.is_down:
        fight.emit(Rose(target) if was_down else Fell(target, fight.tracker.now.round))
