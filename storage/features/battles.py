"""A GM's prepared battles, kept as they were written, so that each start reads the game afresh."""

from dataclasses import dataclass, field

from rules.combat.battle_text import MAX_CHARACTERS, MAX_GROUPS
from storage.documents.checks import Limits
from storage.documents.pieces import PieceStore

MAX_BATTLES = 50


@dataclass(frozen=True, slots=True)
class PreparedBattle:
    name: str
    text: str
    counts: dict[str, int] = field(default_factory=dict)
    """By creature: a number that the GM has taken from a forecast, in place of the text's."""


_LIMITS: Limits = {PreparedBattle: {"text": (1, MAX_CHARACTERS), "counts": (0, MAX_GROUPS)}}
BATTLES = PieceStore(
    "battle",
    PreparedBattle,
    noun="battle",
    hint="See /battle list.",
    limit=MAX_BATTLES,
    audience="gm",
    limits=_LIMITS,
)
BATTLE_DRAFTS = PieceStore(
    "battle.import", PreparedBattle, noun="preview", limit=5, audience="gm", exported=False
)
