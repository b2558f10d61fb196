"""A battle played out by novices, whose choices are fixed so that its figures can be checked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from rules.combat import budget, legal, order
from rules.combat.battle_text import Battle, BattleGroup
from rules.combat.budget import Moves, Spent
from rules.combat.decisions import Act, EndTurn, GiveCondition, Join
from rules.combat.engine import decide
from rules.combat.events import Fell, FightEvent
from rules.combat.fight import Fight
from rules.combat.roster import with_speed
from rules.combat.state import Combatant, Tracker
from rules.combat.stats import Stats
from rules.fights.simulation import MAX_ROUNDS, Ending, Tally
from rules.names import name_key
from rules.randomness import Dice, RandomDice, RecordingDice
from rules.refusal import Refusal, placed
from rules.rulebooks.compiled import Move, Profile
from rules.rulebooks.model import FLED, REACTION
from rules.sides import PARTY

_END_TURN = EndTurn()
_MOST_ACTS = 50
"""In one turn, since an action may take nothing of its budget."""


@dataclass(frozen=True, slots=True)
class _Role:
    """One place in the line-up, which each fight fills afresh."""

    model: Combatant
    group: BattleGroup
    uses: Move | None
    attacks: frozenset[int]
    rolls_speed: bool


class NoviceBattle:
    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        fight, groups = (
            Fight(Tracker(battle.mode, is_mode_picked=True), battle.book),
            list[BattleGroup](),
        )
        for group in battle.groups:
            with placed(f"Line {group.line}"):
                for count, sheet in group.members:
                    is_player = group.side == PARTY
                    join = Join(sheet.name, Stats(side=group.side), sheet, count)
                    if is_player:  # Each is its own player's, so that copies may join too.
                        join = replace(join, lasting=True, owner_id=len(groups) + 1)
                    decide(fight, join, RandomDice.seeded(0))
                    groups += [group] * count
        models = list(fight.tracker.combatants.values())
        self._roles = [_role(*pair, models) for pair in zip(models, groups, strict=True)]

    def blank_tally(self, dice: Dice) -> Tally:
        tally = Tally({role.model.side: 0 for role in self._roles}, can_kill=False)
        tally.falls.update({role.model.name: 0 for role in self._roles})
        return tally

    def begin(self, dice: Dice, *, recording: bool = False) -> Fight:
        """Return a fresh fight, with its hit points and initiative rolled."""
        tracker = Tracker(self._battle.mode, track=self._battle.book.first_track)
        fight = Fight(tracker, self._battle.book, recording=recording)
        for role in self._roles:
            model, profile = role.model, role.model.profile
            each = Combatant(
                model.number,
                model.kind,
                model.name,
                model.stats,
                model.owner_user_id,
                dict(model.tracks),
                model.conditions,
                model.temporary,
            )
            each.profile, each.team, each.arrives = (
                profile,
                model.team,
                role.group.orders.from_round,
            )
            tracker.combatants[each.number] = each
            if profile.build.rolls_tracks:
                each.tracks |= {
                    name: track
                    for name, track in profile.build.fresh_tracks(dice).items()
                    if name not in profile.build.sheet.tracks
                }
            if role.rolls_speed:
                each.stats = with_speed(fight.book, profile.build.sheet, each.stats, dice)
            is_special = each.arrives or each.conditions or profile.triggers or model.is_down
            if is_special or profile.build.rolls_tracks:
                fight.refresh(each)
            if tracker.mode != "speed":
                each.rolled = order.initiative_roll(tracker, each, dice)
        tracker.joined = len(self._roles)
        return fight

    def play(self, dice: Dice) -> Ending:
        return _Playing(self.begin(dice), self._roles, dice).to_the_end()


def _role(model: Combatant, group: BattleGroup, everyone: list[Combatant]) -> _Role:
    build, orders, wanted = model.profile.build, group.orders, name_key(group.orders.attacks)
    named = build.sheet.action(orders.uses).name if orders.uses else None
    uses = next((move for move in build.moves if move.name == named), None)
    attacks = frozenset(
        each.number
        for each in everyone
        if wanted in (name_key(each.name), name_key(each.kind)) and each.team != model.team
    )
    if wanted and not attacks:
        raise Refusal(f"Line {group.line}: No foe of theirs is called “{orders.attacks[:100]}”.")
    dice = RecordingDice(RandomDice.seeded(0))
    with_speed(build.book, build.sheet, Stats(), dice)
    return _Role(model, group, uses, attacks, bool(dice.faces))


@lru_cache(maxsize=4096)
def preferences(profile: Profile, paid: Spent, uses: Move | None) -> tuple[Moves, ...]:
    """Return what a turn has room for, in a novice's order: limited uses, routine, the rest."""
    build = profile.build
    # One that a condition brings for nothing is for a moment that only the GM can judge.
    carried = tuple(move for move in profile.carried if move.budget or move.action.costs)
    room = [
        moves
        for moves in budget.within_budget(profile, paid, (), carried)
        if not (moves[0].is_check or REACTION in moves[0].budget)
        if uses is None or set(moves) == {uses}
    ]
    first = [routine for routine in build.routines if uses is None or set(routine) == {uses}][:1]
    written = [routine for routine in first if routine in room and (uses or build.sheet.routines)]
    # An action that is made twice is its own routine, in its own place among the rest.
    singles = [
        repeated if (repeated := moves * moves[0].action.times) in room else moves
        for moves in room
        if len(moves) == 1
    ]
    limited = [moves for moves in singles if moves[0].action.costs]
    return tuple(dict.fromkeys((*limited, *written, *singles)))


def _points_left(combatant: Combatant) -> int:
    return combatant.tracks[combatant.profile.first_track or ""].current


class _Playing:
    """One fight of a battle."""

    def __init__(self, fight: Fight, roles: list[_Role], dice: Dice) -> None:
        self._fight, self._dice = fight, dice
        self._everyone = everyone = list(fight.tracker.combatants.values())
        self._roles = dict(zip(everyone, roles, strict=True))
        self._unseen = {each for each, role in self._roles.items() if role.group.orders.hidden}
        self._fleeing = [
            each for each, role in self._roles.items() if role.group.orders.flees_at_half
        ]
        teams = {each.team for each in everyone}
        self._foes = {team: [each for each in everyone if each.team != team] for team in teams}
        self._fallen: set[str] = set()

    def to_the_end(self) -> Ending:
        fight, tracker, dice = self._fight, self._fight.tracker, self._dice
        ending = self._ending(1)
        while ending is None:
            if (events := decide(fight, _END_TURN, dice)) and (ending := self._after(events)):
                break
            if tracker.now.round > MAX_ROUNDS:
                return Ending(MAX_ROUNDS, None, (), self._fallen)
            turn = tracker.turn
            assert turn
            actor = tracker.combatants[turn.number]
            uses = self._roles[actor].uses
            for _ in range(_MOST_ACTS):
                options = preferences(actor.profile, turn.paid, uses)
                if not options or (act := self._choice(actor, options)) is None:
                    break
                if (events := decide(fight, act, dice)) and (ending := self._after(events)):
                    break
        return ending

    def _choice(self, actor: Combatant, options: tuple[Moves, ...]) -> Act | None:
        if not actor.can_act:
            return None
        for moves in options:
            move = moves[0]
            if move.action.costs and not budget.can_afford(actor, move):
                continue
            if move.is_hostile:
                if foes := self._targets(actor):
                    self._unseen.discard(actor)
                    most = (move.action.most_targets or None) if move.action.area else 1
                    return Act(actor, moves, foes[:most], foes)
            elif allies := self._helped(actor, move):
                return Act(actor, moves, allies)
        return None

    def _targets(self, actor: Combatant) -> list[Combatant]:
        foes = [foe for foe in self._foes[actor.team] if foe.is_standing]
        if actor.conditions:
            foes = [foe for foe in foes if not legal.is_spared(actor, foe)]
        if self._unseen:
            foes = [foe for foe in foes if foe not in self._unseen]
        foes.sort(key=_points_left)
        if wanted := self._roles[actor].attacks:
            foes.sort(key=lambda foe: foe.number not in wanted)
        return foes

    def _helped(self, actor: Combatant, move: Move) -> Sequence[Combatant]:
        allies = [each for each in self._everyone if each.team == actor.team]
        if move.heals:
            helped = [
                ally
                for ally in allies
                if ally.is_down and not (ally.is_dead or ally.profile.is_gone)
            ]
            helped = [] if move.action.aim == "self" else helped
        elif move.action.gives and not legal.has_condition(self._fight, actor, move):
            helped = [actor, *(ally for ally in allies if ally.is_standing and ally is not actor)]
        else:
            return ()
        return helped[: (move.action.most_targets or None) if move.action.area else 1]

    def _after(self, events: list[FightEvent]) -> Ending | None:
        round_number = self._fight.tracker.now.round
        for event in events:
            if isinstance(event, Fell):
                self._fallen.add(event.who.name)
                round_number = event.round
        for member in self._fleeing:
            if member.is_standing and self._is_half_down(self._roles[member].group):
                decide(self._fight, GiveCondition(member, FLED.name), self._dice)
        return self._ending(round_number)

    def _is_half_down(self, group: BattleGroup) -> bool:
        members = [each for each in self._fleeing if self._roles[each].group is group]
        return 2 * sum(each.is_down for each in members) >= len(members)

    def _ending(self, round_number: int) -> Ending | None:
        """Return the ending if at most one side has anyone standing or still to come."""
        left, now = None, self._fight.tracker.now.round
        for each in self._everyone:
            if each.is_standing or each.arrives > now:
                if left and left.team != each.team:
                    return None
                left = each
        return Ending(round_number, left.side if left else None, (), self._fallen)
