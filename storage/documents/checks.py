"""Checks on imported values beyond their types, where commands would have kept them in bounds.

A forged number must not make the bot loop, nor a forged list make every later command slow.
"""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

from rules.encounters.supplies import GONE, LADDER, Supply
from rules.encounters.timers import MAX_TIMERS, Timers
from rules.encounters.waits import MAX_EVERY, MAX_SIDES, Wait
from rules.fights.system import MAX_FIGHTERS
from rules.initiative.roster import MAX_COMBATANTS
from rules.initiative.state import Tracker
from rules.initiative.stats import MAX_EDGES, MAX_ROLLS, Stats
from rules.kit.gear import Weapon
from rules.kit.gunfighter import MAX_AIM, Qsl, Training
from rules.kit.study import MAX_HOURS, Project, Study
from rules.knockout import MAX_ENTRANTS, Knockout
from rules.mystery.model import MAX_CLUES, MAX_LEADS, MAX_TARGETS, Clue, Mystery
from rules.refusal import Refusal
from rules.tables.readers.draft import MAX_ROWS
from storage.documents.references import ids_of, records_in
from storage.features import fights, random_tables
from storage.features.club import Tournament

_ANY_NUMBER = (1 - 2**63, 2**63 - 1)
_ANY_LENGTH: dict[type, tuple[int, int]] = {
    str: (0, 200_000),
    list: (0, 2000),
    tuple: (0, 2000),
    dict: (0, 2000),
}

# The least and the most that a number may be, or that a list may hold.
_BOUNDS: dict[type, dict[str, tuple[int, int]]] = {
    Wait: {"sides": (1, MAX_SIDES), "chance": (1, MAX_SIDES), "every": (1, MAX_EVERY)},
    Timers: {"all": (0, MAX_TIMERS)},
    Tracker: {
        "combatants": (0, 2 * MAX_COMBATANTS),
        "rounds": (1, 20),
        "furthest_round": (0, 10**9),
    },
    Stats: {"edges": (0, MAX_EDGES), "rolls": (0, MAX_ROLLS)},
    Weapon: {"battery": (0, 1000), "most_charges": (0, 1000)},
    Project: {"hours": (1, MAX_HOURS)},
    Study: {"leftover": (0, 2 * MAX_HOURS)},
    Training: {"aim": (1, MAX_AIM)},
    Qsl: {"level": (0, 1000)},
    Mystery: {"leads": (0, MAX_LEADS), "clues": (0, MAX_CLUES)},
    Clue: {"points_to": (0, MAX_TARGETS)},
    Tournament: {"entrants": (0, MAX_ENTRANTS)},
    fights.FightDetails: {"seats": (0, 5 * MAX_FIGHTERS)},
    random_tables.TableInfo: {"drawn": (0, MAX_ROWS), "links": (0, 20 * MAX_ROWS)},
}


def require_sound(value: Any) -> None:
    for record in records_in(value):
        for fault in _out_of_bounds(record):
            raise Refusal(f"{fault} is out of range")
        if any(target == "user" and number < 1 for target, number in ids_of(record)):
            raise Refusal("a user's id is out of range")
        if not _holds_together(record):
            raise Refusal(f"its {type(record).__name__.lower()} does not hold together")


def _out_of_bounds(record: Any) -> Iterator[str]:
    bounds = _BOUNDS.get(type(record), {})
    size: float
    for field in fields(record):
        held = getattr(record, field.name)
        if type(held) in _ANY_LENGTH:
            size, usual = len(held), _ANY_LENGTH[type(held)]
        elif isinstance(held, int | float):
            size, usual = held, _ANY_NUMBER
        else:
            continue
        least, most = bounds.get(field.name, usual)
        if not least <= size <= most:
            yield field.name


def _holds_together(record: Any) -> bool:
    match record:
        case Wait():
            return record.chance is not None or record.sides > 1
        case Supply():
            return record.full in LADDER and record.sides in (*LADDER, GONE)
        case Tracker():
            return _tracker_holds_together(record)
        case Mystery():
            leads = {lead.id for lead in record.leads}
            return all({clue.at, *clue.points_to} <= leads for clue in record.clues)
        case Tournament(draw=Knockout() as draw):
            blank = Knockout.drawn(len(record.entrants))
            return (
                draw.places == blank.places
                and list(map(len, draw.winners)) == list(map(len, blank.winners))
                and all(set(winners) <= {None, *draw.places} for winners in draw.winners)
            )
    return True


def _tracker_holds_together(tracker: Tracker) -> bool:
    numbers = [kept.number for kept in tracker.rounds]
    return (
        numbers == list(range(numbers[0], numbers[0] + len(numbers)))
        and tracker.now.round in numbers
        and all(number == it.number for number, it in tracker.combatants.items())
        and all(kept.turns.keys() <= tracker.combatants.keys() for kept in tracker.rounds)
    )
