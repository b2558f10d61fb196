"""A sheet that is being put together from a file, and what does not fit on it."""

from collections.abc import Iterable
from dataclasses import replace

from rules.character_files.adventurer import Allowance
from rules.character_files.naming import book, letters, tidy
from rules.dice.formulas import parse_formula
from rules.names import name_key, shortened, unused_name
from rules.refusal import Refusal
from rules.rulebooks.action_text import ActionReader, check_action
from rules.rulebooks.characters import value_of_formula
from rules.rulebooks.library import read_trait
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_NUMBER,
    MAX_STATS,
    MAX_TRAITS,
    Action,
    Sheet,
    Track,
)

FEATURES_LEFT = "Features left to you"
SPELLS_LEFT = "Spells left to you"
UNPREPARED = "Spells not prepared"
ITEM_SPELLS = "Spells from items"
FREE_CASTINGS = "Also cast without a slot"
FIRST_ROLL_ONLY = "Only the first roll is played of"
WEAPONS_LEFT = "Attacks left to you"
ALSO_CARRIED = "Also carried"
COUNTED = "In the numbers already"
BUILT_AS = "Built as"
NOTE_LABELS = (
    *(BUILT_AS, WEAPONS_LEFT, FEATURES_LEFT, SPELLS_LEFT, FIRST_ROLL_ONLY, FREE_CASTINGS),
    *(COUNTED, ITEM_SPELLS, UNPREPARED, ALSO_CARRIED),
)
"""Every line of notes that an import writes starts with one of these."""

_LONGEST_NOTE = 2_000
_SPARE_STATS = 10
"""Left free for the library's tracks and the player's own."""


class SheetWriter:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._notes: dict[str, dict[str, str]] = {label: {} for label in NOTE_LABELS}
        self._names: set[str] = set()

    def value(self, formula: str) -> int:
        return value_of_formula(book(), self.sheet, parse_formula(formula))

    def set_stat(self, name: str, formula: int | str) -> None:
        self.sheet = self.sheet.with_stat(name, str(formula))

    def set_track(self, name: str, allowance: Allowance) -> bool:
        """Return False if there is no room for it."""
        if len(self.sheet.stats) + len(self.sheet.tracks) >= MAX_STATS - _SPARE_STATS:
            return False
        most = min(max(allowance.most, 0), MAX_NUMBER)
        sheet = self.sheet.with_track(name, Track(most - min(max(allowance.spent, 0), most), most))
        refills = {name: allowance.refill} if allowance.refill else {}
        self.sheet = replace(sheet, refills=sheet.refills | refills)
        return True

    def has(self, name: str) -> bool:
        """Return whether an entry or an action of this name is on the sheet."""
        return name_key(name) in self._names

    def take(self, name: str, value: str = "", words: Iterable[str] = ()) -> bool:
        """Take a library's entry, and return False if it cannot be taken so."""
        bracket = ", ".join(words)
        typed = " ".join(filter(None, [name, value, bracket and f"({bracket})"]))
        if self.has(name):
            return True
        try:
            if len(self.sheet.traits) >= MAX_TRAITS or not read_trait(book(), typed):
                return False
        except Refusal:
            return False
        self._names.add(name_key(name))
        self.sheet = replace(self.sheet, traits=(*self.sheet.traits, typed))
        return True

    def add_action(self, name: str, words: Iterable[str]) -> bool:
        """Add an action from its words on a sheet, and return False if they make none."""
        reader = ActionReader(book())
        try:
            action = reader.read(f"{self.action_name(name)}: {', '.join(filter(None, words))}")
        except Refusal:
            return False
        return action is not None and self.add(action)

    def add(self, action: Action) -> bool:
        """Add an action, and return False if there is no room or it would not work."""
        if len(self.sheet.actions) >= MAX_ACTIONS:
            return False
        try:
            check_action(book(), self.sheet, action)
        except Refusal:
            return False
        self._names.add(name_key(action.name))
        self.sheet = replace(self.sheet, actions=(*self.sheet.actions, action))
        return True

    def action_name(self, name: str) -> str:
        """Return a name that is free, and that starts no other kind of line on a sheet."""
        name = tidy(name.replace(" - ", " ")).replace(" - ", " ") or "Strike"
        first = name.split()[0].lower()
        reserved = "resists immune vulnerable items notes conditions temporary weapons spells"
        if not name[0].isalpha() or first in reserved.split():
            name = f"My {name}"
        return unused_name(name, self._names)

    def note(self, label: str, text: str) -> None:
        if key := letters(text):
            self._notes[label].setdefault(key, " ".join(text.split()))

    def finished(self) -> Sheet:
        lines = (
            shortened(f"{label}: {', '.join(texts.values())}", _LONGEST_NOTE)
            for label, texts in self._notes.items()
            if texts
        )
        return replace(self.sheet, notes="\n".join(lines))
