"""Works out a stored fight's states again from its log, by the rules."""

from dataclasses import replace
from typing import Any

from rules.fights.records import rolling_exactly
from rules.fights.system import AnySystem, Line
from rules.refusal import Refusal
from rules.saved_files import Json
from storage.documents.formats import FormerUser
from storage.features.fights import FIGHT_DETAILS, MOVE, FightDetails, Move, StoredMove
from storage.features.seats import renamer

_RULING = "A ruling by someone who has since erased their data."


class Rerun:
    """Give it each entry of the log in turn. It refuses one that the rules do not allow."""

    def __init__(self, system: AnySystem) -> None:
        self._system = system
        self.state: Any = None

    def play(self, move: Move, *, undone: bool) -> None:
        system = self._system
        if (self.state is None) != (move.setup is not None and not undone):
            raise Refusal("a fight's log must open with its setup, and hold only one")
        with rolling_exactly([] if undone else move.faces, []) as dice:
            if self.state is None:
                self.state, _ = system.begin(move.setup or {}, dice)
            elif move.decision is not None and not undone:
                system.apply(self.state, system.read_decision(self.state, move.decision), dice)


def state_before(system: AnySystem, log: list[StoredMove], move_id: int) -> Json:
    """Replay the log up to this move, and return the state that it was made in."""
    rerun = Rerun(system)
    for stored in log:
        if stored.id < move_id:
            rerun.play(stored.move, undone=stored.undone)
    return system.save(rerun.state)


def fight_without(
    system: AnySystem, card: FightDetails, log: list[StoredMove], user: FormerUser
) -> tuple[FightDetails, dict[int, Move]]:
    """The fight's details and moves, as if the user had played under their alias all along."""
    aliases = user.aliases((seat.name, seat.user_id) for seat in card.seats)
    rename, rerun, moves = renamer(card.seats, aliases), Rerun(system), {}
    for stored in log:
        move = stored.move
        ruled = move.by_user_id == user.user_id and move.decision is None
        move = replace(
            MOVE.hooks["forget_user"](move, user),
            lines=[
                Line(
                    _RULING if ruled and it.text else rename(it.text),
                    rename(it.arithmetic),
                    it.tone,
                )
                for it in move.lines
            ],
            setup=move.setup and system.renamed(move.setup, aliases),
            decision=move.decision and system.renamed(move.decision, aliases),
        )
        rerun.play(move, undone=stored.undone)
        moves[stored.id] = move
    card = FIGHT_DETAILS.hooks["forget_user"](card, user)
    card.state = None if rerun.state is None else system.save(rerun.state)
    return card, moves
