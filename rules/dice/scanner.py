"""A place in typed notation, and refusals that point at it."""

import re

from rules.refusal import Refusal

MAX_LENGTH = 500
_QUOTED_LENGTH = 24
# Each becomes one character, so that places in the folded and the typed text agree.
_FOLDED = str.maketrans(
    {
        **{chr(code): chr(code - 0xFEE0).lower() for code in range(0xFF01, 0xFF5F)},  # full width
        **{chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("×✕·⋅∗", "*"),
        **dict.fromkeys("\t\n\r\u00a0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff", " "),
        "÷": "/",
    }
)


class Scanner:
    """Patterns are matched against `text`: lower case, with plain spaces and plain signs."""

    __slots__ = ("place", "tests_totals", "text", "typed")

    def __init__(self, typed: str) -> None:
        if len(typed) > MAX_LENGTH:
            raise Refusal(
                f"A roll can have at most {MAX_LENGTH} characters; that one has {len(typed):,}."
            )
        self.typed = typed
        self.text = (
            typed.lower() if typed.isascii() and typed.isprintable() else typed.translate(_FOLDED)
        )
        self.place = 0
        self.tests_totals = False
        """In a rulebook's formula, a comparison after dice is about their total."""

    @property
    def rest(self) -> str:
        return self.text[self.place :].strip()

    def peek(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.place)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.place):
            self.place = found.end()
        return found

    def refusal(self, advice: str, place: int | None = None) -> Refusal:
        """Quotes the text from `place`, or from here, and says what to do about it."""
        start = len(self.text) - len(self.text[self.place if place is None else place :].lstrip())
        quoted = self.typed[start:].rstrip()
        if len(quoted) > _QUOTED_LENGTH:
            quoted = quoted[:_QUOTED_LENGTH] + "…"
        where = f"“{quoted}” (character {start + 1})" if quoted else "the end of the roll"
        return Refusal(f"Stuck at {where}. {advice}")
