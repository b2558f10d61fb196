"""Works out a stored fight's states again from its log, by the rules."""

from dataclasses import replace
from typing import Any

from rules.fights.records import rolling_exactly
from rules.fights.system import AnySystem
from rules.refusal import Refusal
from storage.features.fights import Move


class Rerun:
    """Give it each entry of the log in turn. It refuses one that the rules do not allow."""

    def __init__(self, system: AnySystem) -> None:
        self._system = system
        self.state: Any = None

    def follow(self, move: Move, *, undone: bool) -> Move:
        """The move, with the state that it was made in."""
        system, before = self._system, None
        if (self.state is None) != (move.setup is not None and not undone):
            raise Refusal("a fight's log must open with its setup, and hold only one")
        faces = [] if undone else move.faces
        with rolling_exactly(faces, []) as dice:
            if self.state is None:
                self.state, _ = system.begin(move.setup or {}, dice)
            elif move.decision is not None and not undone:
                before = system.save(self.state)
                system.apply(self.state, system.read_decision(self.state, move.decision), dice)
        return replace(move, state_before=before)
