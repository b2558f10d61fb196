"""What the monkey types and uploads: mostly what a form or option asks for, and often not."""

import json
import re
from collections import defaultdict

from tests.support.monkey.secrets import GUESS

SUBTEXT = "-# small"
LINK = "[press](https://example.invalid)"

_LONGEST_TEXT, _LARGEST_NUMBER = 6000, 2**53 - 1
_BLANKS = [" ", "\u200b", "\u2800", "\u3164", "\u00a0\u2003", "\ufeff", "\u202e", "\u0301", "\n\t"]
_MARKUP = ["**a** __b__ ||c|| ~~d~~", "`", "```py", "\\", "# Big", "> quote", SUBTEXT, LINK]
_SCRIPTS = [
    "🐉👩‍👩‍👧‍👦🏴",
    "مقاتل שלום",
    "\u202eevil",
    "Z" + "\u0336\u0352" * 20,
    "剣士",
    "İßǅ",
    "﷽ﷺ",
]
_CONTROLS = ["\x00", "a\x00b", "\x1b[31m\x07\x7f", "one\ntwo\r\nthree", "a\u2028b\x85"]
_SYNTAX = ["a:b%3A%", "{0}{x}%s", "'; DROP TABLE game;--", "../..", "=1+1", ",;|", "_%", "#", "()"]
_NUMERALS = ["0", "-1", "1.5", "1e999", "nan", "²", "٣", "½", "9" * 30, "9" * 5000, "1_0", "--1"]
_BAD_DICE = ["d0", "1d1!", "99999999d99999999", "20x 500d100", "1/0", "1/(d2-1)", "d6-99", "0d6"]
_FILLERS = ["W", "*", "\\", "🐉", "ﷺ", "a b ", "a\n", "1, ", "(", "d6+"]

_NAMES = ["Ana", "Dan", "Daniel", "Wolf", "Goon", "2 Goon", "Road", "Rope", "The mill"]
_DICE = ["d6", "2d6+1", "1d20+5", "4d6kh3", "3", "d8", "12"]
_SMALL = ["1", "2", "3", "5", "10"]
_TABLE = "d4 Road\n1-2. 2d4 Wolf\n3. 2 Goon\n4. A pedlar"
BATTLE = """Battle: The ford
Zones:
Camp (cover) - Ford (narrow 2) - Reeds
Ford - Bluff (high)
Party: Wren at Ford; holds
Enemies: 3 Raider at Reeds; flees at half
Chief at Bluff; from round 2; attacks Wren
Lookout at Camp; hidden

# Wren
AC 12, HP 40, Wounds 40
Sabre: attack, damage 1d8+3

# Raider
AC 10, HP 2d8, Wounds 6
Spear: attack, damage 1d4

# Chief
AC 12, HP 20, Wounds 20
Axe: attack, damage 1d6

# Lookout
AC 10, HP 5, Wounds 5
Sling: attack, ranged 1, damage 1d4"""
_ZONES = [
    "Camp (cover) - Ford (narrow 1) - Reeds",
    "Ford - Bluff (high)\nFord - Camp\n20 ft across",
    "Camp (prone, narrow 2)",
    " - ".join(f"Room {number} " + "*" * 20 for number in range(12)),
]
_ORDERS = [
    *("holds", "attacks Wren", "uses Spear", "goes to Camp", "flees at half", "by hand"),
    *("from round 2", "plays novice", "plays champion; holds"),
]
# What free text is for, by the name of its option or field. Examples in its hint are tried too.
_SENSIBLE = {
    r"dice|damage|attack$|hp|roll$|healing|^die$": _DICE,
    r"amount|speed|rounds|hours|count|chance|points|range|skill$|score": [*_SMALL, "60"],
    r"^text$": [
        _TABLE,
        BATTLE,
        "Newt: AC 7, HD 1, #AT 1, D 1-4",
        "\n".join(f"Thing {number}" for number in range(120)),
    ],
    r"^zones$": _ZONES,
    r"^orders$": _ORDERS,
    r"^groups$": ["2 Raider", "3 Wolf\nGoon"],
    r"aim_table|learning_points": ["1, 2, 4", "-18, -11, -9"],
    r"rolls": ["Bite: 1d20+4; Damage: 2d4"],
}
_EXAMPLE = re.compile(r"(?:such as|as in|like|e\.g\.|:) ([^;]+)", re.IGNORECASE)
_ODD_FILES = [
    b"",
    b"\x00" * 100,
    b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    b"PK\x03\x04 not a zip",
    b"\x1f\x8b\x08 not gzip",
    b"null",
    b"[" * 100_000,
    b'{"name": "\\ud800", "results": [{"text": "\\ud800\\u0000"}]}',
    b'{"version": 1e999, "name": NaN}',
    b"9" * 5000,
    "caf\xe9\nna\xefve".encode("cp1252"),
    _TABLE.encode("utf-16"),
    b"x" * (11 * 2**20),
]
_ODD_VALUES = [None, True, -1, 0, 2**63, 10**30, 1.5, [], {}, [[]], "", "\ud800"]


class Inputs:
    def __init__(self, random, mentions):
        self._random = random
        self._kinds = [_BLANKS, _MARKUP, mentions, _SCRIPTS, _CONTROLS, _SYNTAX, _NUMERALS]
        self._kinds += [_BAD_DICE, [GUESS]]
        self._names_made = 0
        self._files = defaultdict(
            list, table=[("road.txt", _TABLE.encode())], battle=[("ford.txt", BATTLE.encode())]
        )

    def awkward_text(self, shortest=1, longest=None):
        choice, longest = self._random.choice, longest or _LONGEST_TEXT
        text = choice(choice(self._kinds))
        shape = self._random.random()
        if shape < 0.3:
            # The common limits on a name, so that the longest that is taken gets shown.
            text = (choice(_FILLERS) * longest)[: choice([20, 32, 40, 60, 80, 100, 500, longest])]
        elif shape < 0.45:
            text = f"{choice(_NAMES + _DICE)} {text}"
        return text[:longest].ljust(shortest, "x")

    def name(self):
        """A new name that most features take: a common one, or a long one full of markup."""
        self._names_made += 1
        if self._random.random() < 0.4:
            return f"{self._random.choice(_NAMES[:5])}{self._names_made}"
        odd = self._random.choice([*self._kinds[2], *_MARKUP, *_SCRIPTS])
        name = f"N{self._names_made} {odd} ".ljust(100, self._random.choice("W*_🐉ﷺ"))
        return name[: self._random.choice([20, 30, 30, 40, 60, 100])].strip()

    def sensible_text(self, key, hint="", shortest=1, longest=None):
        choice = self._random.choice
        known = next((it for name, it in _SENSIBLE.items() if re.search(name, key)), None)
        examples = [it.strip(" .“”") for it in [*_EXAMPLE.findall(hint), hint]]
        examples += re.split(r",? or |, ", examples[0])
        pools = [known] * 6 if known else [_NAMES, _NAMES, _SMALL]
        pools += [list(filter(None, examples))] * (3 if _EXAMPLE.search(hint) else 1)
        return choice(choice(pools) or _NAMES)[:longest].ljust(shortest, "x")

    def number(self, least, most, awkward):
        least = -_LARGEST_NUMBER if least is None else least
        most = _LARGEST_NUMBER if most is None else most
        pool = [least, most, 0, -1, 2**31, 10**6] if awkward else [1, 1, 2, 2, 3, 5, 12, 20, 60]
        fitting = [it for it in pool if least <= it <= most]
        return self._random.choice(fitting or [least])

    def keep_file(self, family, filename, content):
        """A file that the bot gave out, to be given back to a command of the same family."""
        self._files[family] = [*self._files[family][-5:], (filename, content)]

    def file(self, family, awkward):
        choice = self._random.choice
        name, content = choice(self._files[family] or self._files["table"])
        if not awkward:
            return name, content
        shape = self._random.random()
        if shape < 0.25:
            suffix = choice([".json", ".csv", ".md", ".zip", ""])
            return self.awkward_text(longest=200) + suffix, choice(_ODD_FILES)
        if shape < 0.35:
            return choice(choice([it for it in self._files.values() if it]))
        if shape < 0.45:
            return name, content[: self._random.randrange(len(content) + 1)]
        return name, self._tampered(content)

    def _tampered(self, content):
        """The file with one of its values, or one of its words, replaced."""
        try:
            document = [json.loads(content)]
        except ValueError:
            words = content.split(b" ")
            words[self._random.randrange(len(words))] = self.awkward_text().encode()
            return b" ".join(words)
        parent, key = self._random.choice(list(_places(document)))
        as_text = isinstance(parent[key], str) and self._random.random() < 0.7
        parent[key] = self.awkward_text() if as_text else self._random.choice(_ODD_VALUES)
        return json.dumps(document[0]).encode()


def _places(parent):
    for key, child in parent.items() if isinstance(parent, dict) else enumerate(parent):
        yield parent, key
        if isinstance(child, dict | list):
            yield from _places(child)
