"""Turns the maneuvers that release 0.2.0 kept apart into results, under the same ids.

It is for migration 0007 and for game files, and names only the columns of revision 0006.
"""

from random import Random

import sqlalchemy as sa

from rules.dice import parse_single
from rules.randomness import RandomDice
from rules.refusal import Refusal
from rules.saved_files import Json

_PIECE = sa.table(
    "piece",
    sa.column("id", sa.BigInteger),
    sa.column("game_id", sa.BigInteger),
    sa.column("kind"),
    sa.column("audience"),
    sa.column("data", sa.JSON),
)
_HISTORY = sa.table("piece_history", sa.column("piece_id", sa.BigInteger))


def convert_game(connection: sa.Connection, game_id: int) -> None:
    query = sa.select(_PIECE.c.id, _PIECE.c.data).filter_by(game_id=game_id, kind="maneuver")
    for piece_id, stored in connection.execute(query).all():
        data = {"version": 2, "data": _as_result(stored["data"])}
        changed = {"kind": "action.result", "audience": "gm", "data": data}
        connection.execute(_PIECE.update().filter_by(id=piece_id).values(changed))
        connection.execute(_HISTORY.delete().filter_by(piece_id=piece_id))


def _as_result(maneuver: Json) -> Json:
    """Roll the damage of one that is still to be answered. Nobody sees it until it is taken."""
    result = {"name": "an attack", "maneuver": maneuver["name"]}
    if maneuver["stage"] != "choice":
        return result | {"stage": "answered"}
    try:
        roll = parse_single(maneuver["damage"]).expression.roll(RandomDice(Random()))
    except Refusal:  # Only a game file that someone has edited holds such dice.
        return result | {"stage": "answered"}
    actor, target = (
        {"user_id": maneuver[f"{role}_user_id"], "name": maneuver[f"{role}_name"]}
        for role in ("attacker", "defender")
    )
    blow = {"harm": [[max(roll.total, 0), ""]], "grade": "hit", "is_attack": True}
    return result | {
        "stage": "choice",
        "held": [{"actor": actor, "target": target, "blow": blow}],
        "working": [{"name": "damage", "working": roll.breakdown[:200], "value": roll.total}],
    }
