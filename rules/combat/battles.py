"""A prepared battle: putting it on a tracker, and taking one from a tracker."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace

from rules.combat import roster
from rules.combat.decisions import Join, Place, SetGround, SetHidden, SetMode
from rules.combat.engine import decide
from rules.combat.fight import Fight
from rules.combat.orders import Squad, StandingOrders
from rules.combat.reach import has_room
from rules.combat.state import Combatant, Secrecy, Tracker
from rules.combat.zones import Ground
from rules.encounters.game_time import GameTime
from rules.names import name_key
from rules.randomness import Dice, RandomDice
from rules.refusal import Refusal, placed
from rules.rulebooks.model import OrderOfPlay, Rulebook
from rules.rulebooks.sheet import Sheet
from rules.sides import PARTY

ALLIES = "Allies"


@dataclass(frozen=True, slots=True)
class BattleGroup:
    line: int
    side: str
    members: tuple[Join, ...]
    orders: StandingOrders
    are_allies: bool = False
    """Whether they are NPCs on the party's side, and not heroes for players to pick."""
    hides_points: bool = False

    @property
    def heading(self) -> str:
        return ALLIES if self.are_allies else self.side


@dataclass(frozen=True, slots=True)
class Battle:
    name: str
    book: Rulebook
    mode: OrderOfPlay | None
    """With None, the tracker keeps its own."""
    ground: Ground | None
    groups: tuple[BattleGroup, ...]


def deploy(fight: Fight, battle: Battle, dice: Dice, secrecy: Secrecy = "shown") -> None:
    """Put a battle on a tracker. Players' characters who are there already take their places."""
    tracker = fight.tracker
    if tracker.begun or any(not each.owner_user_id for each in tracker.combatants.values()):
        raise Refusal("Another fight is on the tracker. Finish it with /initiative end first.")
    roster.follow_rulebook(fight)
    was_picked = tracker.is_mode_picked
    if battle.mode and battle.mode != tracker.mode:
        decide(fight, SetMode(battle.mode), dice)
    if battle.ground:
        decide(fight, SetGround(battle.ground), dice)
    squads = []
    for group in battle.groups:
        with placed(f"Line {group.line}"):
            squads.append(_muster(fight, group, dice, secrecy))
    tracker.is_mode_picked = was_picked  # The next fight is not bound by this one's.
    for group, squad in zip(battle.groups, squads, strict=True):
        with placed(f"Line {group.line}"):
            orders = roster.checked_orders(fight, squad, group.orders)
        for each in squad:
            # With nobody reading, copies keep the numbers of the line-up.
            if not fight.recording and _hides(orders, each):
                decide(fight, SetHidden(each, hidden=True), dice)
            each.orders = replace(orders, hidden=orders.hidden and each.hidden)
            fight.refresh(each)
    if not tracker.seen():
        raise Refusal("Someone has to be in view when a battle starts.")


def staged(battle: Battle, table: Fight | None = None) -> Fight:
    """Return a battle as a fight that nobody reads, on the clock and under the plans of `table`."""
    tracker = Tracker(track=battle.book.first_track)
    if table and table.tracker.is_mode_picked:
        tracker.mode, tracker.dice = table.tracker.mode, table.tracker.dice
        tracker.is_mode_picked = True
    game_time, plugins = (table.game_time, table.plugins) if table else (GameTime(), ())
    fight = Fight(tracker, battle.book, game_time, plugins, recording=False)
    deploy(fight, battle, RandomDice.seeded(0))
    return fight


def battle_of(fight: Fight, name: str) -> Battle:
    """Return the line-up that is on a tracker, with everyone where they now are, and unhurt."""
    tracker = fight.tracker
    groups, everyone, names = [], tracker.combatants.values(), _sheet_names(fight)
    for members in _grouped(everyone, _group_key):
        first = members[0]
        kinds = _grouped(members, lambda each: (names[each], each.owner_user_id, each.zone))
        joins = tuple(_join_of(fight, names[copies[0]], copies) for copies in kinds)
        orders, foes = _orders_of(first), (each for each in everyone if each.team != first.team)
        if all(orders.attacks not in (foe.name, foe.kind) for foe in foes):
            orders = replace(orders, attacks="")
        are_allies = first.side == PARTY and not first.is_player
        hides_points = first.secrecy == "hidden" and not first.is_player
        groups.append(BattleGroup(0, first.side, joins, orders, are_allies, hides_points))
    return Battle(name, fight.book, tracker.mode, tracker.ground, tuple(groups))


def overfull(fight: Fight) -> list[str]:
    """Return the narrow zones that hold more of a side than the rules would let in."""
    tracker = fight.tracker
    zones = tracker.ground.zones if tracker.ground else ()
    standing = (each for each in tracker.combatants.values() if zones and each.is_standing)
    places = {each.zone for each in standing if not has_room(tracker, each, each.zone)}
    return [zones[place].name for place in sorted(places)]


def with_any_party(battle: Battle) -> Battle:
    """Name no player's character if they are all together, so that it suits any party."""
    theirs = [group for group in battle.groups if any(join.owner_id for join in group.members)]
    places = {(group.side, group.members[0].zone, group.orders) for group in theirs}
    if len(places) != 1 or theirs[0].side != PARTY:
        return battle
    whole = replace(theirs[0], members=(Join("everyone", zone=theirs[0].members[0].zone),))
    others = (group for group in battle.groups if group is theirs[0] or group not in theirs)
    return replace(battle, groups=tuple(whole if each is theirs[0] else each for each in others))


def _muster(fight: Fight, group: BattleGroup, dice: Dice, secrecy: Secrecy) -> list[Combatant]:
    tracker, orders, members = fight.tracker, group.orders, list[Combatant]()
    squad = Squad(tracker.joined + 1, sum(join.count for join in group.members))
    for join in group.members:
        if present := roster.player_in(tracker, join.name, join.owner_id, join.character_id):
            if tracker.ground and join.zone is not None:
                decide(fight, Place([present], tracker.ground.zones[join.zone].name), dice)
            members.append(present)
            continue
        join = replace(join, stats=replace(join.stats, side=group.side), squad=squad)
        if group.side == PARTY and not group.are_allies:
            join = replace(join, unclaimed=not (join.owner_id or join.character_id))
        elif not join.owner_id:
            join = replace(join, secrecy="hidden" if group.hides_points else secrecy)
        joined = tracker.joined
        decide(fight, replace(join, hidden=fight.recording and _hides(orders, join)), dice)
        members += [each for each in tracker.combatants.values() if each.number > joined]
    return members


def _hides(orders: StandingOrders, who: Join | Combatant) -> bool:
    """A player's character stays in view, as a player has to be told of their turn."""
    return (orders.hidden or orders.from_round > 1) and not who.owner_id


def _grouped(
    some: Iterable[Combatant], key: Callable[[Combatant], Hashable]
) -> list[list[Combatant]]:
    groups: dict[Hashable, list[Combatant]] = {}
    for each in some:
        groups.setdefault(key(each), []).append(each)
    return list(groups.values())


def _group_key(who: Combatant) -> tuple[object, ...]:
    """Players' characters are grouped by where they are, and anyone else by squad."""
    squad = who.zone if who.owner_user_id else (who.squad.number, who.secrecy, who.unclaimed)
    return who.team, _orders_of(who), squad


def _orders_of(who: Combatant) -> StandingOrders:
    return replace(who.orders, hidden=who.orders.hidden or (who.hidden and who.arrives < 2))


def _own_points(fight: Fight, who: Combatant) -> str | None:
    """Return the hit points that an NPC has been given in place of its sheet's."""
    build = who.profile.build
    if who.owner_user_id or not who.points:
        return None
    if not build.has_points:
        return who.stats.hp or str(who.points.maximum)
    if not who.stats.hp.isdecimal():
        return who.stats.hp or None
    usual = None if build.rolls_tracks else build.fresh_tracks(RandomDice.seeded(0))
    is_changed = usual and usual.get(who.profile.first_track or "", who.points).maximum != int(
        who.stats.hp
    )
    return who.stats.hp if is_changed else None


def _sheet_names(fight: Fight) -> dict[Combatant, str]:
    """A copy with other hit points than most of its kind needs a sheet, and a name, of its own."""
    points = {each: _own_points(fight, each) for each in fight.tracker.combatants.values()}
    counts = Counter((each.kind, own) for each, own in points.items())
    usual = {kind: own for (kind, own), _ in reversed(counts.most_common())}
    return {
        each: each.kind
        if own == usual[each.kind]
        else f"{each.kind} ({own or 'usual'} {fight.book.first_track})"
        for each, own in points.items()
    }


def _join_of(fight: Fight, name: str, copies: list[Combatant]) -> Join:
    first = copies[0]
    sheet, points = first.profile.build.written, _own_points(fight, first)
    speed = first.stats.speed if sheet == Sheet() else None  # It was made up on the spot.
    sheet = roster.with_numbers(fight.book, sheet, speed, points)
    is_as_saved = first.owner_user_id or not (points or name_key(first.pattern) != name_key(name))
    return Join(
        name,
        sheet=replace(sheet, name=name),
        count=len(copies),
        owner_id=first.owner_user_id,
        character_id=first.character_id if is_as_saved else None,
        lasting=first.lasting,
        zone=first.zone if fight.tracker.ground else None,
    )
