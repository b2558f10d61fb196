"""Reads what follows dice: keeping, rerolling, exploding and counting, in four dialects."""

import re
from math import inf

from rules.dice.die import Die, Explosion
from rules.dice.pool import Pool
from rules.dice.scanner import Scanner
from rules.dice.scoring import Scoring, Span
from rules.refusal import Refusal

# name: (whether it keeps rather than drops, whether it is about the highest)
_SELECTIONS = {
    **dict.fromkeys(("k", "kh", "keep", "keephighest"), (True, True)),
    **dict.fromkeys(("kl", "keeplowest"), (True, False)),
    **dict.fromkeys(("d", "dl", "pl", "drop", "droplowest"), (False, False)),
    **dict.fromkeys(("dh", "ph", "drophighest"), (False, True)),
}
# name: whether it goes on until clear
_REROLLS = {"r": False, "ro": False, "rg": False, "rr": True, "ir": True, "irg": True}
_EXPLOSIONS: dict[str, Explosion] = {
    **dict.fromkeys(("!", "e", "ie", "x"), "!"),
    **dict.fromkeys(("!o", "xo", "ra"), "!o"),
    "!!": "!!",
    "!p": "!p",
}
_SUCCESSES = ("", "cs", "t", "tl")
_FAILURES = ("f", "df")
_CLAMPS = ("mi", "min", "ma", "max")
_SORTS = {"s": 1, "sa": 1, "sd": -1}
# Dice Maiden's bare numbers are thresholds; everyone else's name one face.
_BARE_SIGNS = {"t": ">=", "ie": ">=", "rg": ">=", "irg": ">=", "tl": "<=", "ir": "<="}

_NAMES = [*_SELECTIONS, *_REROLLS, *_EXPLOSIONS, *_SUCCESSES, *_FAILURES, *_CLAMPS, *_SORTS]
_NAMES += ["cf"]
_NAME = "|".join(sorted(filter(None, _NAMES), key=len, reverse=True))
DICE_WORD = re.compile(rf"[0-9]*d(?:[0-9]++|f)(?>(?:{_NAME})[0-9]*+)*+")
_IN_WORDS = r"(?:keep|drop) +(?:the +)?(?:high|low)est"
# After a space a modifier must be a whole word, or `d20 kick` would keep something. A `!` with a
# space on each side starts a label, and `dis` is disadvantage.
_MODIFIER = re.compile(
    rf"(?!dis)(?:{_IN_WORDS}|{_NAME})"
    rf"| +(?!! +\S)(?:{_IN_WORDS}|{_NAME})(?![^\W\d]|['’]|-[a-ce-z])"
    r"| *(?=(?:[<>=]=?|[≤≥]) *-?[0-9]++(?!d[0-9%]|df(?![0-9<>=])))"
)
_CONDITION = re.compile(r" *([<>=]=?|[≤≥]) *(-?[0-9]+)(?![0-9]|d[0-9%]|\.[0-9])")
_TEST_OF_TOTAL = re.compile(r" *(?:[<>=≤≥]|!=)")
_NOT_EQUAL = re.compile(r" *(?:!=|<>|≠)")
_NUMBER = re.compile(r"[0-9]+")
_SPACED_NUMBER = re.compile(r" *[0-9]+")
_TIMES = re.compile(r" *x(?: *(?:[({]|[0-9]*d[0-9%]|[0-9]*\.[0-9])| +-?[0-9])| +x(?![0-9<>=o])")
_X_NUMBER = re.compile(rf" *x([0-9]+)(?![0-9]|{_NAME}|[<>=])")

_MAX_CONDITIONS = 10
SIGNS = {"≥": ">=", "≤": "<=", "==": "="}


def _span(sign: str, number: int) -> Span:
    return {
        "=": Span(number, number),
        ">=": Span(number, inf),
        ">": Span(number + 1, inf),
        "<=": Span(-inf, number),
        "<": Span(-inf, number - 1),
    }[SIGNS.get(sign, sign)]


class Modifiers:
    """Gathers the modifiers of `count` dice, or of a group of rolls if there is no `die`."""

    def __init__(self, scanner: Scanner, count: int, die: Die | None) -> None:
        self._scanner = scanner
        self._count = count
        self._is_group = die is None
        self._die = die or Die(1)
        self._start = scanner.place
        self._order = 0
        self.names: list[str] = []
        self.scoring = Scoring()
        while found := scanner.peek(_MODIFIER):
            if "x" in found[0] and self._at_multiplication():
                break
            if scanner.tests_totals and scanner.peek(_TEST_OF_TOTAL):
                break
            self._start, scanner.place = found.span()
            name = found[0].replace(" the ", "").replace(" ", "")
            self._read(name)
            self.names.append(name)

    @property
    def pool(self) -> Pool:
        return Pool(self._count, self._die, self.scoring, self._order)

    def _refusal(self, advice: str) -> Refusal:
        return self._scanner.refusal(advice, self._start)

    def _at_multiplication(self) -> bool:
        if self._scanner.peek(_TIMES):
            return True
        if not (found := self._scanner.peek(_X_NUMBER)):
            return False
        number = int(found[1])
        if not (self._is_group or self._die.explodes) and number in self._die.faces:
            raise self._scanner.refusal(
                f"That could multiply or explode. Type *{number} to multiply, "
                f"or !{number} to explode on {number}."
            )
        return True

    def _read(self, name: str) -> None:
        if name in _SELECTIONS:
            self._select(name)
        elif name in (*_SUCCESSES, "cf"):
            self._count_successes(name)
        elif name in _FAILURES:
            self._count_failures(name)
        elif self._is_group:
            raise self._refusal("A group can be kept from or counted. Put this on its dice.")
        elif name in _REROLLS:
            self._reroll(name)
        elif name in _EXPLOSIONS:
            self._explode(name)
        elif name in _CLAMPS:
            self._clamp(name)
        else:
            self._order = _SORTS[name]
        if self._die.explodes and self._die.is_clamped:
            raise self._refusal("Exploding dice take no minimum or maximum. Try max(1d6!, 3).")

    def _condition(self, name: str, default: int | None = None) -> tuple[Span, bool]:
        """The faces that a modifier names, and whether they came as a bare number."""
        scanner = self._scanner
        is_apart = scanner.tests_totals and default and scanner.text.startswith(" ", scanner.place)
        if not (is_apart or name.startswith("!")) and scanner.peek(_NOT_EQUAL):
            raise self._refusal("There is no “not equal”. Give both sides, as in 3d6ro<5ro>5.")
        if not is_apart and (found := scanner.take(_CONDITION)):
            return _span(found[1], int(found[2])), False
        if found := self._scanner.take(_SPACED_NUMBER if default is None else _NUMBER):
            return _span(_BARE_SIGNS.get(name, "="), int(found[0])), True
        if default is None:
            raise self._refusal(f"This needs a whole number, as in 8d10{name or '>='}7.")
        return Span(default, default), False

    def _faces(self, name: str, default: int) -> tuple[Span, bool]:
        if len(self._die.rerolls) + len(self._die.explodes) == _MAX_CONDITIONS:
            raise self._refusal(f"Name at most {_MAX_CONDITIONS} faces. For more, use <= or >=.")
        span, bare = self._condition(name, default)
        faces = self._die.faces
        if span.high < faces[0] or span.low > faces[-1]:
            strict = "" if bare else " Here > and < are strict: use >= or <= to include the number."
            raise self._refusal(f"A d{self._die.sides} never shows {span.in_words}.{strict}")
        if span.low == faces[-1] or span.high == faces[0]:
            face = faces[-1] if span.low == faces[-1] else faces[0]
            span = Span(face, face)
        return span, bare and faces[0] < span.low == span.high < faces[-1]

    def _select(self, name: str) -> None:
        keeps, highest = _SELECTIONS[name]
        if keeps and any(earlier.startswith("k") for earlier in self.names):
            raise self._refusal("Say once what to keep, as in 4d6kh3.")
        found = self._scanner.take(_SPACED_NUMBER)
        by_value = name == "k" and self._scanner.peek(_CONDITION)
        if not found and (by_value or name in ("d", "keep", "drop")):
            raise self._refusal("Say how many dice, as in 4d6kh3 or 4d6dl1.")
        number = int(found[0]) if found else 1
        left = self._count - self.scoring.dropped
        dropped = left - number if keeps else number
        if not 0 <= dropped < left:
            advice = "To add dice, put + between them." if name == "d" else "Try 4d6kh3."
            verb = "keep" if keeps else "drop"
            raise self._refusal(f"You cannot {verb} {number} of {left}. {advice}")
        if keeps == highest:
            self.scoring = self.scoring._replace(drop_lowest=self.scoring.drop_lowest + dropped)
        else:
            self.scoring = self.scoring._replace(drop_highest=self.scoring.drop_highest + dropped)

    def _reroll(self, name: str) -> None:
        span, middling = self._faces(name, self._die.faces[0])
        if name == "r" and middling and not self._die.rerolls:
            raise self._refusal(
                f"Dice rollers disagree about this. Type ro<={span.low} to reroll "
                f"{span.low} or less, or ro{span.low} to reroll only that face."
            )
        if self._die.rerolls and self._die.until_clear != _REROLLS[name]:
            raise self._refusal("Reroll either once (ro) or until clear (rr), not both.")
        rerolls = (*self._die.rerolls, span)
        self._die = self._die._replace(rerolls=rerolls, until_clear=_REROLLS[name])

    def _explode(self, name: str) -> None:
        if self._die.sides == "F":
            raise self._refusal("Fate dice cannot explode.")
        if name == "ra" and self._count > 1:
            raise self._refusal("This works on one die. Type !o to let each die explode once.")
        span, middling = self._faces(name, self._die.faces[-1])
        listed = self._die.explodes or self._scanner.text.startswith("e", self._scanner.place)
        if name == "e" and middling and not listed:
            raise self._refusal(
                f"Dice rollers disagree about this. Type !>={span.low} to explode on "
                f"{span.low} or more, or !{span.low} for only that face."
            )
        earlier = self._die.explodes
        if earlier and (span in earlier or self._die.explosion != _EXPLOSIONS[name]):
            raise self._refusal("These dice already explode. Say it once, as in 2d6!.")
        self._die = self._die._replace(explodes=(*earlier, span), explosion=_EXPLOSIONS[name])

    def _clamp(self, name: str) -> None:
        if not (found := self._scanner.take(_SPACED_NUMBER)):
            raise self._refusal(f"This needs a number, as in 8d6{name}2.")
        number, die = int(found[0]), self._die
        if name.startswith("mi") and die.at_least is None:
            self._die = die._replace(at_least=number)
        elif name.startswith("ma") and die.at_most is None:
            self._die = die._replace(at_most=number)
        else:
            raise self._refusal("Give one minimum and one maximum at most.")

    def _count_successes(self, name: str) -> None:
        if self.scoring.success is not None:
            if name == "cf":
                raise self._refusal(
                    "Together, cs and cf mark criticals in Roll20: leave them out. "
                    "To count successes less failures, type 8d10>=7f1."
                )
            raise self._refusal("Give one target, as in 8d10>=7, or 8d10>=7f1 with failures.")
        self.scoring = self.scoring._replace(success=self._condition(name)[0])

    def _count_failures(self, name: str) -> None:
        span, bare = self._condition(name)
        if self.scoring.failure is not None:
            raise self._refusal("Say once what fails, as in 8d10>=7f1.")
        rest = self._scanner.rest
        if self.scoring.success is None and not re.match(r"(?:i?e[0-9]* *)?t[0-9]", rest):
            raise self._refusal("Failures cancel successes, so give a target first: 8d10>=7f1.")
        if bare and span.low > 1 and (self.scoring.success is None or "t" in self.names):
            span = Span(-inf, span.high)
        self.scoring = self.scoring._replace(failure=span)
