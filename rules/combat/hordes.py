"""A whole horde's turns in one decision. Each member's turn starts and ends as any other does."""

from collections.abc import Sequence
from itertools import count

from rules.combat import budget, legal, order, reach, triggers, turns
from rules.combat.acting import act
from rules.combat.budget import Moves
from rules.combat.decisions import Act, HordeTurn
from rules.combat.fight import Fight
from rules.combat.plugins import Plugin
from rules.combat.resolving import land_gathered
from rules.combat.state import Combatant, Moment
from rules.randomness import pick
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move
from rules.rulebooks.model import REACTION


class _Scattering(Plugin):
    """Sends each attack at the next foe in turn, or at a random one."""

    def __init__(self, foes: Sequence[Combatant], *, at_random: bool) -> None:
        self._foes, self._at_random, self._made = foes, at_random, count()

    def aim(self, fight: Fight, act: Act, move: Move, target: Combatant) -> Combatant:
        standing = (foe for foe in self._foes if foe.is_standing)
        among = reach.in_reach(fight.tracker, act.actor, move, standing) or [target]
        return pick(fight.dice, among) if self._at_random else among[next(self._made) % len(among)]


def attack_of(fight: Fight, member: Combatant) -> Moves | None:
    """Return what a member attacks with: its routine, or else its first plain attack."""
    fitting = [
        moves
        for moves in legal.in_reach(fight, member)
        if all(move.kind in fight.book.kinds.values() for move in moves)
        and moves[0] not in member.profile.build.common
        and any(move.kind.harms for move in moves)
        and moves[0].budget
        and REACTION not in moves[0].budget
    ]
    plain = [moves for moves in fitting if not (moves[0].action.area or moves[0].action.costs)]
    turn = fight.tracker.turn
    return next(iter(plain or ([] if turn and turn.made + turn.paid else fitting)), None)


def checked_leader(fight: Fight, decision: HordeTurn) -> Combatant:
    """Return whoever is up, or refuse the horde's turn."""
    if (leader := fight.tracker.acting) is None:
        raise Refusal("It is nobody's turn.")
    if decision.attack and not (decision.targets or legal.foes_of(fight, leader)):
        raise Refusal("No foe is standing. Pick a target.")
    return leader


def play_horde(fight: Fight, decision: HordeTurn) -> None:
    tracker, leader = fight.tracker, checked_leader(fight, decision)
    foes, now = legal.foes_of(fight, leader), tracker.now
    scattering = _Scattering(foes, at_random=decision.aim == "random")
    plugins = () if decision.aim == "together" else (scattering,)
    for member in (members := order.horde_of(tracker, leader)):
        turn = tracker.round.turn_of(member.number)
        assert turn
        tracker.now = Moment(now.round, turn.place)
        turns.start(fight, member, turn)
        if turns.loses_turn(fight, member):
            turns.pass_over(fight, member, turn)
            continue
        while decision.attack and (moves := attack_of(fight, member)):
            wanted = dict.fromkeys((*decision.targets, *foes))
            standing = [
                each
                for each in wanted
                if each.is_standing and not triggers.is_spared(member, each)
                if legal.is_in_reach(fight, member, moves, [each])
            ]
            if not standing or not all(budget.can_afford(member, move) for move in moves):
                break
            act(
                fight,
                Act(
                    member,
                    moves,
                    reach.caught(moves[0], standing)[
                        : moves[0].action.most_targets or 1 if len(moves) == 1 else 1
                    ],
                    standing,
                    decision.modifier,
                    decision.edge,
                    plugins,
                    together=len(members) > 1,
                ),
            )
        turns.finish(fight, member, turn, in_passing=member is not leader)
        turn.skipped = member is not leader
    tracker.now = now
    land_gathered(fight)
