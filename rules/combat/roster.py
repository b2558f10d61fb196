"""Who is in a tracker: joining, leaving, hiding and changing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rules.combat import conditions, order, reach, turns
from rules.combat.blows import Blow
from rules.combat.decisions import EndFight, GiveOrders, Join, Leave, Revise, SetHidden
from rules.combat.events import Appeared
from rules.combat.fight import Fight
from rules.combat.naming import change_sight, free_names
from rules.combat.orders import NO_ORDERS, Squad, StandingOrders
from rules.combat.resolving import deliver, land_gathered
from rules.combat.state import HIDDEN_MARK, Combatant, SideRecord, Spoils, Tracker
from rules.combat.stats import MAX_NAME, MAX_NUMBER, Stats, fraction_of
from rules.dice import parse
from rules.dice.formulas import names_in
from rules.names import clean_name, name_key
from rules.randomness import Dice, RandomDice
from rules.refusal import Refusal
from rules.rulebooks.characters import gives_stat, has_stat, value_of
from rules.rulebooks.library import expanded
from rules.rulebooks.model import CONCENTRATING, Rulebook, nearest
from rules.rulebooks.rewards import worth_of
from rules.rulebooks.sheet import NEVER_REFILLED, Sheet, Track, look_up, stat_key
from rules.sides import side_key

MAX_COMBATANTS = 150
"""In view, and as many again hidden, so that a full tracker gives no hidden one away."""


def join(fight: Fight, decision: Join) -> None:
    tracker, kind, stats = fight.tracker, _checked_name(decision.name), decision.stats
    follow_rulebook(fight)
    if decision.count < 1:
        raise Refusal(f"That makes {decision.count} of {kind}, so there is nobody to add.")
    _require_room(tracker, decision.count, decision.owner_id, hidden=decision.hidden)
    if decision.lasting and player_in(tracker, kind, decision.owner_id, decision.character_id):
        raise Refusal(f"{kind} is already in the order. Use /initiative edit for changes.")
    if decision.sheet and fight.has_rulebook and not decision.own_speed:
        stats = with_speed(fight.book, decision.sheet, stats, fight.dice)
    squad = decision.squad or Squad(tracker.joined + 1, decision.count)
    for name in free_names(tracker, kind, decision.count, hidden=decision.hidden):
        newcomer = _newcomer(fight, decision)
        tracker.joined += 1
        newcomer.number, newcomer.kind, newcomer.name = tracker.joined, kind, name
        newcomer.hidden, newcomer.secrecy = decision.hidden, decision.secrecy
        newcomer.stats, newcomer.owner_user_id = stats, decision.owner_id
        if newcomer.points and (not stats.hp or fraction_of(stats.hp)):
            newcomer.stats = replace(stats, hp=str(newcomer.points.maximum))
        newcomer.squad, newcomer.orders = squad, decision.orders
        newcomer.team, newcomer.zone = side_key(newcomer.side), decision.zone or 0
        if tracker.ground and decision.zone is None:
            newcomer.zone = reach.usual_zone(tracker, newcomer, tracker.combatants.values())
        fight.dress(newcomer, newcomer.profile.build)
        tracker.combatants[newcomer.number] = newcomer
        order.seat(tracker, newcomer, fight.dice)
    turns.fill_vacancy(fight)


def follow_rulebook(fight: Fight) -> None:
    """Give an empty tracker the rulebook's order of play, unless the GM has picked one."""
    if not (fight.tracker.is_mode_picked or fight.tracker.combatants):
        fight.tracker.mode = fight.book.order_of_play


def player_in(
    tracker: Tracker, name: str, owner_id: int | None, character_id: int | None
) -> Combatant | None:
    """Return a player's character if they are in the order, under any name."""
    for each in tracker.seen() if owner_id else ():
        is_namesake = each.owner_user_id == owner_id and name_key(each.kind) == name_key(name)
        if is_namesake or (
            each.owner_user_id and character_id and each.character_id == character_id
        ):
            return each
    return None


def unclaimed(tracker: Tracker) -> list[Combatant]:
    """Return the heroes of a prepared battle whom nobody plays yet."""
    return [each for each in tracker.seen() if each.unclaimed]


def with_speed(book: Rulebook, sheet: Sheet, stats: Stats, dice: Dice) -> Stats:
    """Return the stats with the sheet's speed, unless it leaves a typed one to the rulebook."""
    sheet = expanded(book, sheet)
    has_bonus = _has_bonus(book, sheet)
    if stats.speed and not any(
        gives_stat(book, sheet, name) for name in ["order", "initiative"][: 1 + has_bonus]
    ):
        return stats
    bonus = value_of(book, sheet, "initiative", dice) if has_bonus else None
    return replace(stats, speed=value_of(book, sheet, "order", dice), bonus=bonus)


def with_numbers(
    book: Rulebook, sheet: Sheet, speed: int | None, hp: str | None, *, rolled: bool = False
) -> Sheet:
    """Return the sheet with a speed and hit points as typed for the tracker. Wounds stay."""
    if speed is not None:
        stat = "initiative" if rolled and _has_bonus(book, sheet) else "order"
        sheet = sheet.with_stat(stat, str(speed))
    if not hp:
        return sheet
    name, old = book.first_track, sheet.track(book.first_track)
    if fraction := fraction_of(hp):
        return sheet.with_track(name, Track(*fraction))
    if old and hp.isdecimal():
        return sheet.with_track(name, Track(max(int(hp) - old.maximum + old.current, 0), int(hp)))
    return sheet.with_stat(name, hp)


def give_sheet(fight: Fight, combatant: Combatant, sheet: Sheet, dice: Dice) -> None:
    """Bring a combatant up to date with a sheet that has been written or changed."""
    old, book = combatant.profile.build.written, fight.book
    fight.dress(
        combatant, build := fight.build(sheet, is_player=combatant.lasting or combatant.unclaimed)
    )
    with suppress(Refusal):  # A sheet that the rulebook cannot read keeps its numbers.
        if combatant.points or build.has_points:
            fight.complete(combatant, dice)
        if not combatant.lasting:
            _follow_maximums(combatant, old, build.written)
            fight.refresh(combatant)
        speeds = [with_speed(book, each, Stats(), RandomDice.seeded(0)) for each in (old, sheet)]
        if combatant.number and speeds[0] != speeds[1]:
            combatant.stats = with_speed(book, sheet, combatant.stats, dice)
            order.reseat(fight.tracker, combatant, dice)


def _follow_maximums(copy: Combatant, old: Sheet, new: Sheet) -> None:
    """Give a copy each maximum that its creature's sheet has changed. What it has lost stays so."""
    for name, track in copy.tracks.items():
        was, most = (_fixed_maximum(sheet, name) for sheet in (old, new))
        if most is not None and was != most and (was is not None or not copy.number):
            copy.tracks[name] = Track(max(most - track.maximum + track.current, 0), most)


def _fixed_maximum(sheet: Sheet, name: str) -> int | None:
    if track := sheet.track(name):
        return track.maximum
    written = look_up(sheet.stats, name) or ""
    return min(int(written), MAX_NUMBER) if written.isdecimal() else None


def leave(fight: Fight, decision: Leave) -> None:
    tracker = fight.tracker
    land_gathered(fight)
    for combatant in decision.leaving:
        _step_out(fight, combatant, fight.time)
        if not combatant.is_standing and combatant.arrives <= tracker.now.round:
            record = tracker.sides.get(combatant.team, SideRecord())
            record = replace(record, cleared=record.cleared + 1)
            tracker.sides = {**tracker.sides, combatant.team: record}
    for combatant in decision.leaving:
        del tracker.combatants[combatant.number]
        for kept in tracker.rounds:
            kept.turns = [turn for turn in kept.turns if turn.number != combatant.number]
        _forget(fight, combatant)
    turns.fill_vacancy(fight)


def end_fight(fight: Fight, _: EndFight) -> None:
    """Clear the tracker, keeping its mode for the next fight."""
    old = fight.tracker
    if old.begun:
        land_gathered(fight)
        turns.fire_for_all(fight, "fight ends")
    spoils = _spoils(fight) if old.begun and fight.has_rulebook else None
    for combatant in old.combatants.values():
        _step_out(fight, combatant, fight.clock)
    for combatant in old.combatants.values():
        _forget(fight, combatant)
    fight.tracker = Tracker(old.mode, old.dice, ended=True, fight=old.fight + 1, track=old.track)
    fight.tracker.revision, fight.tracker.edition = old.revision + 1, old.edition
    fight.tracker.waiting, fight.tracker.asked = old.waiting, old.asked
    fight.tracker.is_mode_picked, fight.tracker.loans = old.is_mode_picked, old.loans
    fight.tracker.spoils = spoils


def _spoils(fight: Fight) -> Spoils | None:
    """A foe who has fled is as beaten as one who is down."""
    heroes = [each for each in fight.tracker.seen() if each.lasting]
    teams = {hero.team for hero in heroes}
    foes = (each for each in fight.tracker.combatants.values() if each.team not in teams)
    beaten = [foe for foe in foes if foe.is_down or foe.profile.is_gone]
    unsaved = (foe.profile.build.written for foe in beaten if not foe.character_id)
    experience = sum(worth_of(fight.book, sheet) for sheet in unsaved)
    saved = tuple(foe.character_id for foe in beaten if foe.character_id)
    ids = tuple(hero.character_id for hero in heroes if hero.character_id)
    return Spoils(experience, ids, saved) if ids else None


def set_hidden(fight: Fight, decision: SetHidden) -> None:
    tracker, combatant, hidden = fight.tracker, decision.who, decision.hidden
    if combatant.hidden == hidden:
        raise Refusal(f"{combatant.name} is {'already' if hidden else 'not'} hidden.")
    if fight.recording:
        _require_room(tracker, 1, combatant.owner_user_id, hidden=hidden)
    change_sight(
        tracker, combatant, hidden=hidden, rename=fight.recording, in_company=decision.in_company
    )
    if not hidden:  # One who was still to come has come early.
        from_round = combatant.arrives * (combatant.arrives <= tracker.now.round)
        combatant.orders = replace(combatant.orders, hidden=False, from_round=from_round)
        fight.refresh(combatant)
        zone = tracker.ground.zones[combatant.zone].name if tracker.ground else ""
        fight.emit(Appeared(combatant, zone))
    turns.fill_vacancy(fight)


def give_orders(fight: Fight, decision: GiveOrders) -> None:
    tracker, now = fight.tracker, fight.tracker.now.round
    orders = checked_orders(fight, decision.who, decision.orders)
    for who in decision.who:
        if orders.from_round > now and not who.hidden:
            raise Refusal(f"{who.name} is in the fight already. Hide them first.")
        if orders.hidden and not who.hidden:
            raise Refusal(f"{who.name} is in view. Press Hide to change that.")
        was_to_come, who.orders = who.arrives > now, orders
        fight.refresh(who)
        if was_to_come and who.arrives <= tracker.now.round:
            turns.arrive(fight, who)


def checked_orders(
    fight: Fight, squad: Sequence[Combatant], orders: StandingOrders
) -> StandingOrders:
    """Refuse orders that name what is not there, and give each name its own spelling."""
    tracker = fight.tracker
    for who in squad if orders.uses else ():
        orders = replace(
            orders, uses=replace(who.profile.sheet, name=who.kind).action(orders.uses).name
        )
    foes = (each for each in tracker.combatants.values() if each.team != squad[0].team)
    names = {name_key(name): name for foe in foes for name in (foe.name, foe.kind)}
    if orders.attacks:
        if name_key(orders.attacks) not in names:
            hint = nearest(orders.attacks, names.values())
            raise Refusal(f"No foe of theirs is called “{orders.attacks}”.{hint}")
        orders = replace(orders, attacks=names[name_key(orders.attacks)])
    if orders.goes_to:
        if (ground := tracker.ground) is None:
            raise Refusal("There are no zones to go to.")
        orders = replace(orders, goes_to=ground.zones[ground.place_of(orders.goes_to)].name)
    return orders


def revise(fight: Fight, decision: Revise) -> None:
    combatant, old = decision.who, decision.who.stats
    kind = None if decision.name is None else _checked_name(decision.name)
    stats = decision.stats or old
    if decision.hit_points is not None:
        stats = stats.changed(hp=_edited_hit_points(combatant, decision.hit_points, fight.dice))
        if not stats.hp and combatant.profile.build.has_points:
            raise Refusal(f"{combatant.name}'s sheet has hit points. Change them there.")
        _set_hit_points(fight, combatant, stats.hp)
        stats = replace(stats, hp=stats.hp.rpartition("/")[2]) if fraction_of(stats.hp) else stats
    if kind:
        combatant.kind, combatant.name = kind, ""
        [combatant.name] = free_names(fight.tracker, kind, 1, hidden=combatant.hidden)
    combatant.stats, combatant.secrecy = stats, decision.secrecy or combatant.secrecy
    fight.dress(combatant, combatant.profile.build)
    if decision.temporary is not None:
        deliver(fight, None, combatant, Blow(temporary=decision.temporary))
    order.reseat(fight.tracker, combatant, fight.dice, reroll=stats.roll != old.roll)


def _newcomer(fight: Fight, decision: Join) -> Combatant:
    """Return the character, or the copy that play has already touched, or else a fresh copy."""
    tracker, sheet, hp = fight.tracker, decision.sheet, decision.stats.hp
    newcomer = fight.character(decision.character_id) if decision.character_id else None
    if newcomer is None or not fight.has_rulebook:
        if sheet and not (decision.lasting or decision.unclaimed):
            full = {
                name: Track(track.maximum, track.maximum) for name, track in sheet.tracks.items()
            }
            sheet = replace(sheet, tracks=full)
        newcomer = fight.meet(
            decision.name,
            sheet if fight.has_rulebook else None,
            owner_id=decision.owner_id,
            character_id=decision.character_id,
            lasting=decision.lasting and fight.has_rulebook,
        )
        if sheet and not (decision.character_id or decision.lasting):
            newcomer.pattern = f"#{decision.name}"  # No saved creature has the sheet.
        if decision.unclaimed:
            newcomer.unclaimed = True
            fight.dress(newcomer, fight.build(sheet, is_player=True))
    for waiting in (tracker.waiting, fight.outsiders):
        waiting[:] = [each for each in waiting if each is not newcomer]
    has_points = newcomer.profile.build.has_points or newcomer.points
    if hp and (not has_points or (decision.own_points and not newcomer.lasting)):
        _set_hit_points(fight, newcomer, hp)
    elif has_points or (sheet and not (newcomer.lasting and decision.character_id)):
        fight.complete(newcomer, fight.dice)
    return newcomer


def _step_out(fight: Fight, combatant: Combatant, time: int) -> None:
    conditions.let_go(fight, combatant)
    if not combatant.lasting:
        keeping = [held for held in combatant.conditions if held.name == CONCENTRATING.name]
        conditions.end(fight, combatant, keeping, None)
    else:
        conditions.carry_out(fight, combatant, time)
        for name, when in combatant.profile.build.sheet.refills.items():
            if not when.endswith("rest") and when != NEVER_REFILLED:
                turns.fill_track(fight, combatant, name)


def _forget(fight: Fight, combatant: Combatant) -> None:
    """Keep a player's character as an outsider. A copy is gone for good."""
    if combatant.lasting:
        combatant.number, combatant.foe, combatant.orders = 0, None, NO_ORDERS
        combatant.zone, combatant.came_from, combatant.moved = 0, None, False
        fight.refresh(combatant)
        fight.outsiders.append(combatant)
    else:
        for index in (fight.afflicted, fight.timed, fight.watchers, fight.mourners):
            index.pop(combatant, None)


def _has_bonus(book: Rulebook, sheet: Sheet) -> bool:
    used = (stat_key(name.typed) for name in names_in(book.stats["order"].formula))
    return has_stat(book, sheet, "initiative") and "initiative" not in used


def _edited_hit_points(combatant: Combatant, typed: str, dice: Dice) -> str:
    """Read `+5` or `-1d4`, which move both the points and their maximum."""
    points = combatant.points
    if points is None or fraction_of(typed) or typed.strip()[:1] not in tuple("+-−–"):
        return typed
    change = parse(f"0{typed}").total(dice)
    return f"{max(points.current + change, 0)}/{max(points.maximum + change, 0)}"


def _set_hit_points(fight: Fight, combatant: Combatant, hp: str) -> None:
    """Give a number, dice, `4/11` or none. A new maximum keeps the damage already taken."""
    name, old = combatant.profile.first_track or fight.book.first_track, combatant.points
    if not hp:
        combatant.tracks.pop(name, None)
        fight.refresh(combatant)
        return
    if fraction := fraction_of(hp):
        track = Track(*fraction)
    else:
        most = min(max(parse(hp).total(fight.dice), 1), MAX_NUMBER)
        track = Track(max(most - (old.maximum - old.current if old else 0), 0), most)
    combatant.tracks = {name: track} | combatant.tracks | {name: track}
    fight.complete(combatant, fight.dice)


def _checked_name(typed: str) -> str:
    name = clean_name(typed, limit=MAX_NAME)
    if name_key(name).endswith(HIDDEN_MARK):
        raise Refusal(f"A name cannot end in “{HIDDEN_MARK}”: that is how I mark them for the GM.")
    return name


def _require_room(tracker: Tracker, count: int, owner_id: int | None, *, hidden: bool) -> None:
    if hidden and owner_id is not None:
        raise Refusal("Only NPCs can be hidden, since a player has to be told of their turn.")
    present = sum(each.hidden == hidden for each in tracker.combatants.values())
    if present + count > MAX_COMBATANTS:
        which = "hidden combatants" if hidden else "combatants"
        raise Refusal(f"A tracker holds at most {MAX_COMBATANTS} {which}, and has {present}.")
