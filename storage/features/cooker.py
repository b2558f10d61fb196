"""A game's Probability Cooker, and the GM's tables that stand in for its own."""

from dataclasses import dataclass, field, replace

from rules.cooker.charts import Chart
from rules.cooker.machine import Machine
from storage.documents.formats import FormerUser
from storage.documents.pieces import PieceStore


@dataclass(frozen=True, slots=True)
class StandIn:
    piece_id: int | None


@dataclass(frozen=True, slots=True)
class StandIns:
    charts: dict[Chart, StandIn] = field(default_factory=dict)


def _forget_user(machine: Machine, user: FormerUser) -> Machine:
    history = (replace(it, user_id=user.unless_theirs(it.user_id)) for it in machine.history)
    return replace(machine, history=tuple(history))


MACHINES = PieceStore("cooker", Machine, noun="cooker", blank=Machine, forget_user=_forget_user)


# Apart from the machine, so that undoing a cooking leaves the choice of tables alone.
STAND_INS = PieceStore("cooker.tables", StandIns, noun="cooker", blank=StandIns, audience="gm")
