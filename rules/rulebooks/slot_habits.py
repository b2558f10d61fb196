"""Spell slots as players write them."""

import re

from rules.refusal import Refusal
from rules.rulebooks.sheet import MAX_LABEL, MAX_SLOT

_LEVEL = (
    r"(?:(?P<nth>[1-9])(?:st|nd|rd|th)(?:[ -](?:level|lvl))?|(?:level|lvl|l) ?(?P<level>[1-9]))\b"
)
_COUNT = r"(?:(?P<left>[0-9]{1,2})/(?=[0-9]{1,2}\b))?(?P<count>[0-9]{1,2})(?![0-9]|st|nd|rd|th)"
_BETWEEN = r"(?:[-–:=(), x×]|slots?|at|of)*"
_AFTER = r"(?:[ ,;/|.)]|slots?|and)*"
_ORDERS = [
    re.compile(f"{first}{_BETWEEN}{second}{_AFTER}", re.I)
    for first, second in ((_LEVEL, _COUNT), (_COUNT, _LEVEL))
]
_IN_ORDER = re.compile(rf"[0-9]{{1,2}}(?:[ ,;/|-]+[0-9]{{1,2}}){{0,{MAX_SLOT - 1}}}\.?")
_REST = re.compile(r"[ ,(]*(?:per )?(short|long) rest\)?\.?$", re.I)


def reworded_slots(text: str) -> str:
    """Read “4/3/2”, “1st 4, 2nd 3”, “2 (3rd level)” or “1st: 3/4” as a sheet's tracks."""
    rest = _REST.search(text)
    listed = text[: rest.start()] if rest else text
    refill = " per short rest" * bool(rest and rest[1].lower() == "short")
    if _IN_ORDER.fullmatch(listed):
        counts = enumerate(re.findall("[0-9]+", listed), 1)
        return ", ".join(f"Slots{level} {count}/{count}{refill}" for level, count in counts)
    for order in _ORDERS:
        if (found := list(order.finditer(listed))) and not order.sub("", listed):
            return ", ".join(
                f"Slots{slot['nth'] or slot['level']} "
                f"{slot['left'] or slot['count']}/{slot['count']}{refill}"
                for slot in found
            )
    raise Refusal(
        f"The slots “{text[:MAX_LABEL]}” are not understood. "
        "Write them as “4/3/2” or “2 (3rd level)”."
    )
