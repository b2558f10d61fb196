"""Upgrades the documents of a fight, as release 0.2.0 stored them, from version 1 to 2.

A database, its undo history and a game file all go through these, as each `Format` is read.
"""

from hashlib import sha256
from typing import Any

from rules.names import name_key
from rules.saved_files import Json

_SHIPPED = {
    "689f4b9e3583e68b": "2d6",
    "24dbf0fadd5d7173": "cairn",
    "1af909dab871b2bf": "d20",
    "ed013e1d57ad4ce5": "old-school",
    "ad8c2f48e0789baa": "percentile",
}
_SIDES = {"players": "Party", "the party": "Party", "foes": "Enemies"}
_NO_VITALS: Json = {"tracks": {}, "temporary": 0, "conditions": []}


def rulebook(data: Json) -> Json:
    """Have an unedited copy of a shipped rulebook follow that rulebook from now on."""
    digest = sha256(data.get("text", "").encode(errors="replace")).hexdigest()[:16]
    return {"shipped": _SHIPPED[digest], "is_news": True} if digest in _SHIPPED else data


def sheet(data: Json) -> Json:
    return data | {
        "actions": list(map(_action, data.get("actions", ()))),
        "conditions": [{"name": name} for name in data.get("conditions", ())],
    }


def tracker(data: Json) -> Json:
    track, (now_round, now_place) = data.get("track", ""), data.get("now", (1, []))
    combatants = data.get("combatants", {})
    aim = data.get("aim", {})
    rounds = []
    for kept in data.get("rounds", [{"number": 1}]):
        turns = []
        for number, turn in kept.get("turns", {}).items():
            at, now = (kept["number"], turn["place"]), (now_round, now_place)
            is_spent, has_begun = turn.get("spent", False), bool(turn.get("delayed_from"))
            new = {"number": int(number), "skipped": is_spent, "ended": at < now or is_spent}
            new["started"] = at <= now or is_spent or has_begun
            new["attacks"] = aim.get("made", 0) * (at == now)
            turns.append(turn | new)
        sides = [name_key(_SIDES.get(name_key(side), side)) for side in kept.get("sides", ())]
        in_order = sorted(turns, key=lambda turn: turn["place"])
        rounds.append(kept | {"sides": sides, "turns": in_order})
    upgraded = {number: _combatant(each, track) for number, each in combatants.items()}
    is_picked = data.get("mode", "speed") != "speed"
    return data | {"combatants": upgraded, "rounds": rounds, "is_mode_picked": is_picked}


def result(data: Json) -> Json:
    """Keep what waits for an answer. What has landed has no journal, so it cannot be amended."""
    action, blows, stage = _action(data["action"]), data["blows"], data["stage"]
    held = [
        {"actor": blow["actor"], "target": blow["target"], "blow": _blow(blow["effect"], action)}
        for blow in blows
    ]
    landed = [
        each | {"before": _NO_VITALS, "after": _NO_VITALS, "is_result": True} for each in held
    ]
    refund = data.get("refund", {}).get("changes", {})
    return {
        "name": action["name"],
        "stage": "answered" if stage == "dismissed" else stage,
        "journal": landed if stage == "landed" else [],
        "held": held if stage in ("unconfirmed", "choice") else [],
        "log_entries": [data["log_entry"]] if data.get("log_entry") else [],
        "maneuver": data.get("maneuver", ""),
        "spending": {"actor": blows[0]["actor"], "costs": refund} if blows else None,
    }


def attack_order(data: Json) -> Json:
    """Forget numbers that were copied from a secret sheet, since typed ones are told to all."""
    return data | {"skill": 0, "damage": ""} if data.get("is_secret") else data


def _action(data: Json) -> Json:
    gives = data.get("gives")
    return data | {"gives": gives and gives | {"length": str(gives.get("rounds") or "")}}


def _combatant(data: Json, track: str) -> Json:
    tracks = data.get("tracks", {})
    if data.get("hp") is not None:
        tracks = {track or "HP": {"current": data["hp"], "maximum": data["max_hp"]}} | tracks
    conditions = [_condition(held) for held in data.get("conditions", ())]
    stats = data["stats"]
    side = _SIDES.get(name_key(stats.get("side", "")), stats.get("side", ""))
    return data | {
        "tracks": tracks,
        "conditions": conditions,
        "secrecy": "hidden" if data.get("hp_hidden") else "shown",
        "stats": stats | {"side": side},
    }


def _condition(data: Json) -> Json:
    save, is_timed = data.get("save"), data.get("rounds") is not None
    return data | {
        "last_round": data.get("last_round", 0) if is_timed else None,
        "whose": data.get("whose") if is_timed else None,
        "save": save and _action(save),
        "giver": data.get("whose") if save else None,
    }


def _blow(effect: Json, action: Json) -> Json:
    def condition(gives: Json) -> dict[str, Any]:
        until = gives.get("until", "")
        rounds = 1 if until not in ("", "saved") else gives.get("rounds")
        save: Json | None = {**action, "costs": {}, "gives": None} if until == "saved" else None
        return {"name": gives["condition"], "rounds": rounds, "save": save}

    harm = effect.get("harm", 0)
    return {
        "harm": [[harm, ""]] if harm else [],
        "is_exact": True,
        "grade": "hit",
        "is_attack": effect.get("suit") == "ruined",
        "heal": effect.get("heal", 0),
        "changes": list(effect.get("changes", {}).items()),
        "gives": list(map(condition, effect.get("gives", ()))),
        "clears": effect.get("clears", []),
    }
