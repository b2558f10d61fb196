"""Momentum as a plug-in of the combat engine."""

from rules.clash import momentum
from rules.combat.fight import Fight
from rules.combat.plugins import Plugin, Swing
from rules.combat.state import Combatant
from rules.refusal import Refusal
from rules.rulebooks.compiled import Move
from rules.sums import Part


class Unleashing(Plugin):
    """Adds a whole pool to the harm of an act's first attack. The pool's keeper empties it."""

    def __init__(self, pool: int) -> None:
        self.pool, self._is_spent = pool, False

    def check(self, fight: Fight, actor: Combatant, move: Move, targets: int) -> None:
        if not move.kind.harms or targets > 1:
            raise Refusal("Momentum needs an attack on one target.")
        self._is_spent = False  # The act is played again after an offer's answer.

    def prepare(self, fight: Fight, swing: Swing) -> None:
        if not self._is_spent:
            rolled = momentum.unleash(swing.actor.name, self.pool, fight.dice)
            dice = "die" if self.pool == 1 else "dice"
            swing.extras.append(Part(f"🔥 from {self.pool} {dice} of momentum", rolled.total))
            self._is_spent = True
