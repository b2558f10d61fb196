"""Standing orders: what the autopilot is told about a squad, and how a GM writes that."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, cast

from rules.fights.analyst import STRENGTHS, Strength
from rules.names import clean_name, name_key
from rules.refusal import Refusal
from rules.rulebooks.model import nearest
from rules.typed_numbers import whole_number

MAX_ROUND = 100
_SWITCHES = {
    "holds": "holds",
    "flees at half": "flees_at_half",
    "hidden": "hidden",
    "by hand": "by_hand",
}
_NAMING = {"uses": "uses", "attacks": "attacks", "goes to": "goes_to"}
_ORDERS = (*_SWITCHES, *_NAMING, "from round", *(f"plays {each}" for each in STRENGTHS))


class Squad(NamedTuple):
    """Those who joined as one group."""

    number: int = 0
    size: int = 0


@dataclass(frozen=True, slots=True)
class StandingOrders:
    holds: bool = False
    uses: str = ""
    attacks: str = ""
    goes_to: str = ""
    flees_at_half: bool = False
    hidden: bool = False
    """Whether they stay out of sight when they arrive."""
    from_round: int = 0
    strength: Strength | Literal[""] = ""
    by_hand: bool = False
    """Whether the GM has taken them back from the autopilot."""

    def __str__(self) -> str:
        words = [f"{verb} {name}" for verb, key in _NAMING.items() if (name := getattr(self, key))]
        words += [typed for typed, key in _SWITCHES.items() if getattr(self, key)]
        words += [f"from round {self.from_round}"] * bool(self.from_round)
        return "; ".join(words + [f"plays {self.strength}"] * bool(self.strength))

    def aim_at(self, name: str, kind: str) -> bool:
        """Return whether `attacks` names a foe, or the creature of which it is a copy."""
        return bool(self.attacks) and name_key(self.attacks) in (name_key(name), name_key(kind))


NO_ORDERS = StandingOrders()


def read_orders(text: str) -> StandingOrders:
    """Read orders with semicolons or commas between them."""
    orders = NO_ORDERS
    for part in re.split(r"[;\n]|,(?![^()]*\))", text):
        if typed := " ".join(part.split()).strip(" ."):
            orders = _with_order(orders, typed)
    if orders.holds and orders.goes_to:
        raise Refusal("A group that holds never moves, so it cannot go to a zone.")
    return orders


def _with_order(orders: StandingOrders, typed: str) -> StandingOrders:
    key = name_key(typed)
    if key in _SWITCHES:
        return replace(orders, **cast(dict[str, Any], {_SWITCHES[key]: True}))
    if key.startswith("from round "):
        if orders.from_round:
            raise Refusal("“from round” is given twice.")
        return replace(orders, from_round=whole_number(key[11:], "the round", (1, MAX_ROUND)))
    for strength in STRENGTHS:
        if key == f"plays {strength}":
            return replace(orders, strength=strength)
    for verb, field in _NAMING.items():
        if typed.lower().startswith(f"{verb} "):
            if getattr(orders, field):
                raise Refusal(f"“{verb}” is given twice.")
            return replace(orders, **cast(dict[str, Any], {field: clean_name(typed[len(verb) :])}))
    hint = nearest(typed, _ORDERS) or f" The orders are {', '.join(_ORDERS)}."
    raise Refusal(f"“{typed[:60]}” is not a standing order.{hint}")
