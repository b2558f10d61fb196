"""The Coach, the autopilot and the win chances for MMA."""

from bisect import bisect_left
from itertools import accumulate

from rules.fights.analyst import Analyst, Option, Strength
from rules.mma import arithmetic
from rules.mma.autopilot import brawl, duel
from rules.mma.autopilot.foresight import sensible_moves
from rules.mma.commentary import label_of
from rules.mma.contests import contest_for, opponent_in
from rules.mma.decisions import AnyDecision, Decision
from rules.mma.moves import legal_moves
from rules.mma.odds import outlook, success_chance
from rules.mma.phrases import HOLDING_ONLY, PURPOSES
from rules.mma.state import Fight
from rules.randomness import Dice

# Out of ten decisions, how many each strength thinks through. The rest are made on impulse.
_CONSIDERED: dict[Strength, int] = {"novice": 0, "veteran": 6, "champion": 10}


class MmaAnalyst(Analyst[Fight, AnyDecision]):
    def chance(self, state: Fight, decision: AnyDecision) -> float:
        return success_chance(state, decision) if isinstance(decision, Decision) else 1.0

    def options(self, state: Fight) -> list[Option[AnyDecision]]:
        return [self.explain(state, decision) for decision in legal_moves(state)]

    def explain(self, state: Fight, decision: Decision) -> Option[AnyDecision]:
        """One legal move, or one of its variants, as the Coach would put it."""
        contest = contest_for(state, decision, opponent_in(state, decision))
        several = len(state.fighters) > 2 and decision.target
        holding = decision.move in ("lock", "choke") and not (decision.force or decision.disarm)
        label = label_of(state, decision)
        return Option(
            decision,
            f"{label} → {decision.target}" if several else label,
            success_chance(state, decision),
            arithmetic.of_prospect(contest) if contest else "",
            *outlook(state, decision),
            purpose=HOLDING_ONLY if holding else PURPOSES[decision.move],
        )

    def choose(self, state: Fight, strength: Strength, dice: Dice) -> Decision:
        moves = sensible_moves(state)
        if len(moves) == 1:
            return moves[0]
        if dice.roll(10) > _CONSIDERED[strength]:
            return _on_impulse(state, moves, dice)
        weigh = duel.chance_after if duel.is_duel(state) else brawl.merit
        return max(moves, key=lambda decision: weigh(state, decision))

    def win_chances(self, state: Fight) -> dict[str, float]:
        sides = dict.fromkeys((fighter.side for fighter in state.fighters), 0.0)
        if state.over:
            if state.winner is None:
                return dict.fromkeys(sides, 1 / len(sides))
            return sides | {state.winner: 1.0}
        if not duel.is_duel(state):
            return sides | brawl.win_chances(state)
        best = max(duel.chance_after(state, decision) for decision in sensible_moves(state))
        chance = min(1.0, max(0.0, best))
        (opponent,) = state.opponents_of(state.actor)
        return sides | {state.actor.side: chance, opponent.side: 1 - chance}


def _on_impulse(fight: Fight, moves: list[Decision], dice: Dice) -> Decision:
    """Any move, the more often the likelier it is to work. A guard is rarely the impulse."""
    weights = [
        10 if decision.move == "defend" else 1 + round(100 * success_chance(fight, decision))
        for decision in moves
    ]
    return moves[bisect_left(list(accumulate(weights)), dice.roll(sum(weights)))]


MMA_ANALYST = MmaAnalyst()
