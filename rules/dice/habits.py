"""Our spelling for what other dice rollers accept, to offer when a roll is refused."""

import re
from collections.abc import Iterator

_POOL = r"\d*d(?:\d+|%)"
_SUM = r"(?: *[-+] *\d+)+"
# Their way, and ours. Where theirs could mean two things, both are offered.
_SPELLINGS = [
    (r"^repeat *\((.+), *(\d+) *\)", r"\2x \1"),
    (r"^[!/]?(?:rr|multiroll) +(\d+) +", r"\1x "),
    (r"^(\d+) *times +(.+)", r"\1x \2"),
    (r"^(.+?) +(\d+) *(?:times|x)$", r"\2x \1"),
    (r"^[!/](?:gm?r(?:oll)?|br|sr|pr|d|dice) +", ""),
    (rf"^\+(d(?:\d+|%))({_SUM})?", r"\1\2 adv"),
    (rf"^-(d(?:\d+|%))({_SUM})?", r"\1\2 dis"),
    (rf"({_POOL})({_SUM}) +((?:[kd][hl]?|i?[er]|tl?)\d+(?: +f\d+)?)$", r"\1\3\2"),
    (rf"({_POOL}{_SUM}) +t(\d+)$", r"\1 vs \2"),
    (r"d(66+)%", r"d\1"),
    (r"d(?:66+|100)%", "d%"),
    (r"d3 +(?:fudge|fate)\b", "dF"),
    (r"\b(adv|dis)1\b", r"\1"),
    (rf"({_POOL}) *- *l\b", r"\1dl1"),
    (rf"({_POOL}) *- *h\b", r"\1dh1"),
    (rf"({_POOL}) *(?:h|b|\^|best) *(\d+)", r"\1kh\2"),
    (rf"({_POOL}) *(?:l|w|worst) *(\d+)", r"\1kl\2"),
    (rf"({_POOL})(?:c[sf][<>=]*\d+)+", r"\1"),
]


def respellings(typed: str) -> Iterator[str]:
    """What the text may mean in our notation. The caller checks that each can be read."""
    text = " ".join(typed.lower().split())
    for theirs, ours in _SPELLINGS:
        if re.search(theirs, text):
            yield re.sub(theirs, ours, text)
