"""The one way in which anyone is hurt, healed or given a condition."""

from dataclasses import replace

from rules.combat import conditions
from rules.combat.blows import Blow
from rules.combat.events import BeyondHealing, Fell, Harmed, Healed, Rose, TracksMoved
from rules.combat.fight import Fight
from rules.combat.state import Combatant
from rules.rulebooks.sheet import Track, look_up


def harm_by_type(target: Combatant, blow: Blow) -> dict[str, int]:
    """Return what gets past the target's defences, which meet each type once."""
    dealt: dict[str, int] = {}
    for amount, damage_type in blow.harm:
        dealt[damage_type] = dealt.get(damage_type, 0) + amount
    if blow.is_exact:
        return dealt
    exposure = target.profile.defences.exposure
    return {name: exposure(name, blow.tags).taken(amount) for name, amount in dealt.items()}


def land(fight: Fight, target: Combatant, blow: Blow) -> tuple[int, int]:
    """Apply a blow, and return the harm taken and how much of that was past 0.

    It meets resistances, then temporary points, and then the track. Each track moves once.
    """
    profile, tracks, changes = target.profile, target.tracks, blow.changes
    taken = excess = 0
    fight.stirred[target] = None
    if blow.heal:
        if target.is_dead and not blow.revives:
            fight.emit(BeyondHealing(target))
            return taken, excess
        blow = _with_maximums_raised(fight, target, blow) if blow.gives else blow
    if profile.defences.is_empty:
        for amount, _ in blow.harm:
            taken += amount
    elif blow.harm:
        taken = sum(harm_by_type(target, blow).values())
        _notice_defences(fight, target, blow)
        if changes and _is_immune(target, blow):
            changes = ()
    before = (dict(tracks), target.temporary) if fight.recording else None
    through = taken
    if target.temporary:
        through = max(taken - target.temporary, 0)
        target.temporary -= taken - through
    if blow.temporary is not None or blow.shelter > target.temporary:
        target.temporary = blow.shelter if blow.temporary is None else blow.temporary
    first, moved = profile.first_track, blow.heal - through
    if changes:
        moved += _change_others(target, changes)
    if first and moved:
        excess = min(_move(target, first, moved), through)
    if before:
        _report(fight, target, blow, taken, *before)
    _settle(fight, target, blow, taken)
    return taken, excess


def _is_immune(target: Combatant, blow: Blow) -> bool:
    exposure = target.profile.defences.exposure
    return all(exposure(name, blow.tags).immune for _, name in blow.harm)


def _notice_defences(fight: Fight, target: Combatant, blow: Blow) -> None:
    for amount, name in blow.harm:
        if target.profile.defences.exposure(name, blow.tags).taken(amount) != amount:
            fight.notice(target, name)


def _with_maximums_raised(fight: Fight, target: Combatant, blow: Blow) -> Blow:
    """Give the conditions that make room for a blow's healing, and return the rest of it."""
    later = []
    for condition in blow.gives:
        rule = fight.book.condition_rule(condition.name)
        if rule and rule.changes_maximums:
            conditions.give(fight, target, condition)
            fight.refresh(target)
        else:
            later.append(condition)
    return replace(blow, gives=tuple(later))


def _change_others(target: Combatant, changes: tuple[tuple[str, int], ...]) -> int:
    """Move every track but the first, and return what is left to move that one by."""
    sums: dict[str | None, int] = {}
    names = {name: name for name in target.tracks}
    for typed, amount in changes:
        name = look_up(names, typed)
        sums[name] = sums.get(name, 0) + amount
    for name, amount in sums.items():
        if name and amount and name != target.profile.first_track:
            _move(target, name, amount)
    return sums.get(target.profile.first_track or "", 0)


def _move(target: Combatant, name: str, amount: int) -> int:
    """Move a track, holding it between 0 and its maximum. Return how far past 0 it would go."""
    track, profile = target.tracks[name], target.profile
    most = profile.stat(f"{name}_max", target.tracks) if profile.changes_maximums else track.maximum
    current = track.current + amount
    if current > most:
        current = most
    target.tracks[name] = Track(current if current > 0 else 0, track.maximum)
    return -current if current < 0 else 0


def _settle(fight: Fight, target: Combatant, blow: Blow, taken: int) -> None:
    """Apply the blow's conditions, and say if its target has gone down or got up.

    One who falls and may yet be reprieved loses nothing by it, until the caller settles them.
    """
    was_down, profile, clears = target.is_down, target.profile, blow.clears
    if taken and profile.ending_on:
        clears += profile.ending_on.get("harmed", ())
    if blow.gives or clears or blow.lowers:
        conditions.clear(fight, target, clears)
        conditions.lower(fight, target, blow.lowers)
        for condition in blow.gives:
            conditions.give(fight, target, condition)
        conditions.settle(fight, target, may_be_reprieved=not was_down)
    elif profile.is_down(target.tracks) != was_down or (
        target.conditions and conditions.lapsed(target)
    ):
        conditions.settle(fight, target, may_be_reprieved=not was_down)
    if target.is_down != was_down:
        fight.emit(Rose(target) if was_down else Fell(target, fight.tracker.now.round))


def _report(
    fight: Fight,
    target: Combatant,
    blow: Blow,
    taken: int,
    tracks: dict[str, Track],
    temporary: int,
) -> None:
    dealt = sum(amount for amount, _ in blow.harm)
    if dealt or (blow.harm and blow.is_attack):
        types = tuple(dict.fromkeys(name for _, name in blow.harm if name))
        fight.emit(Harmed(target, taken, dealt, types))
    if blow.heal:
        fight.emit(Healed(target, blow.heal))
    first, is_aimed = target.profile.first_track, bool(dealt or blow.heal)
    moved = {
        name: target.tracks_in_force[name]
        for name, track in target.tracks.items()
        if track != tracks[name] or (is_aimed and name == first)
    }
    is_known = target.number or target.character_id
    uncounted = fight.book.first_track if is_aimed and is_known and not first else ""
    left = None if target.temporary == temporary else target.temporary
    looks = target.looks if is_aimed and not target.profile.is_down(target.tracks) else ""
    if moved or uncounted or left is not None:
        fight.emit(TracksMoved(target, moved, left, uncounted, looks))
