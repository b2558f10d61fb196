"""A game's clock."""

from rules.encounters.game_time import MAX_LENGTH, GameTime, keep_fought_rounds
from storage.documents.pieces import PieceStore

_LENGTHS = dict.fromkeys(("rounds_a_turn", "turns_an_hour", "hours_a_day"), (1, MAX_LENGTH))

GAME_TIME = PieceStore(
    "game.time",
    GameTime,
    noun="clock",
    blank=GameTime,
    limits={
        GameTime: _LENGTHS
        | {"rounds": (0, 2**49), "fought": (0, 2**49), "skipped": (-(2**49), 2**49)}
    },
    on_undo=keep_fought_rounds,
)
