"""A game's Probability Cooker, and the GM's tables that stand in for its own."""

from dataclasses import dataclass, field

from rules.cooker.charts import Chart
from rules.cooker.machine import Machine
from storage.documents.pieces import PieceStore


@dataclass(frozen=True, slots=True)
class StandIn:
    piece_id: int | None


@dataclass(frozen=True, slots=True)
class StandIns:
    charts: dict[Chart, StandIn] = field(default_factory=dict)


MACHINES = PieceStore("cooker", Machine, noun="cooker")


# Apart from the machine, so that undoing a cooking leaves the choice of tables alone.
STAND_INS = PieceStore("cooker.tables", StandIns, noun="cooker")
