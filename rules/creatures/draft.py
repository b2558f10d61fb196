"""A creature as it is being read, and once it has been."""

import re
from dataclasses import dataclass, field, replace

from rules.clash.heroes import Hero
from rules.clash.sheets import write_lines
from rules.creatures.equipping import Repertoire, UseLimit, equipped
from rules.creatures.reminders import as_reminders
from rules.dice.formulas import is_name, parse_formula
from rules.mma.sheet import Sheet as FighterScores
from rules.names import salvaged_name, shortened
from rules.refusal import Refusal
from rules.rulebooks import d20_terms
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import MAX_LABEL, MAX_NOTES, MAX_STATS, Sheet, look_up, stat_key
from rules.rulebooks.sheet_text import write_sheet
from rules.tables.inline import expression_in

MAX_CREATURES = 5_000
DICE = r"\d{0,2}d\d{1,3}(?: ?[-+] ?(?:\d{1,2}d\d{1,3}|\d{1,4})(?![\dd]))?"
DAMAGE_TYPES = "|".join(d20_terms.DAMAGE_TYPES)
_DEFENCES = {"resist": "resists", "immun": "immune", "vulnerab": "vulnerable"}


@dataclass(frozen=True, slots=True)
class Creature:
    sheet: Sheet
    rulebook: str
    """The name of the rulebook that fits it, or "mma" for a `fighter` and "clash" for a `hero`."""
    hp_dice: str = ""
    """What to roll in place of its fixed hit points."""
    warnings: tuple[str, ...] = ()
    fighter: FighterScores | None = None
    hero: Hero | None = None
    is_build: bool = False
    """Whether it is a character from another site, which updates a sheet that has been played."""

    @property
    def has_sheet(self) -> bool:
        """False for a fighter or a hero, whose `sheet` has only a name and notes."""
        return not (self.fighter or self.hero)

    def with_rolled_hp(self) -> Sheet:
        return self.sheet.with_stat("HP", self.hp_dice) if self.hp_dice else self.sheet

    def as_text(self) -> str:
        """What was understood, and then the notes, without the name."""
        lines = []
        if scores := self.fighter:
            stats = {"Body": scores.body, "REF": scores.ref, "Cool": scores.cool, **scores.skills}
            lines.append(", ".join(f"{it[0].upper()}{it[1:]} {n}" for it, n in stats.items()))
            lines += [f"{it.name} ({it.damage})" for it in [scores.weapon] if it]
        if self.hero:
            lines.append(write_lines(self.hero)[0])
        return "\n".join([*lines, write_sheet(self.sheet, heading=False)])


@dataclass(slots=True)
class Draft:
    name: str
    line: int
    stats: dict[str, str] = field(default_factory=dict)
    repertoire: Repertoire = field(default_factory=Repertoire)
    defences: dict[str, list[str]] = field(default_factory=dict)
    """The sheet's `resists`, `immune` and `vulnerable`."""
    hp_dice: str = ""
    notes: list[str] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)
    """What bears on a fight and is left to the GM."""
    warnings: list[str] = field(default_factory=list)

    def keep(self, *texts: str) -> None:
        """What is not understood, or only in part, stays with the creature as its notes."""
        self.notes += filter(None, (salvaged_name(text, MAX_NOTES) for text in texts))

    def leave_to_the_gm(self, abilities: list[str]) -> None:
        """Make reminders of them, and name those that have dice in a warning."""
        self.reminders += abilities
        quoted = [f"“{shortened(text, 80)}”" for text in abilities if re.search(rf"\b{DICE}", text)]
        if quoted:
            self.warnings.append(f"this is left to the GM: {' '.join(quoted[:5])}")

    def set_stat(self, name: str, formula: str) -> bool:
        """False if that cannot be a stat."""
        name, formula = name.strip().replace(" ", "_"), formula.replace(" ", "").removeprefix("+")
        try:
            parse_formula(formula)
        except Refusal:
            return False
        if (
            not (is_name(name) and formula.isascii())
            or len(name) > MAX_LABEL
            or len(self.stats) + len(self.repertoire.tracks) >= MAX_STATS
        ):
            return False
        self.stats[next((it for it in self.stats if stat_key(it) == stat_key(name)), name)] = (
            formula
        )
        return True

    def set_track(self, name: str, limit: UseLimit) -> bool:
        """Give it a full track, and return False if there is no room for one."""
        tracks = self.repertoire.tracks
        is_stat = look_up(self.stats, name) is not None
        if is_stat or len(self.stats) + len(tracks) >= MAX_STATS:
            return False
        return look_up(tracks, name) is None and tracks.setdefault(name, limit) is limit

    @property
    def title(self) -> str:
        name = salvaged_name(self.name.strip(":#* "), MAX_LABEL) or "Creature"
        return (
            re.sub(r"\w[\w']*", lambda word: word[0].capitalize(), name) if name.isupper() else name
        )

    def finished(self, book: Rulebook) -> Creature:
        if len(notes := "\n".join(self.notes)) > MAX_NOTES - 1:
            self.warnings.append(f"its notes are cut short at {MAX_NOTES:,} characters")
        resists, immune, vulnerable = (
            tuple(dict.fromkeys(self.defences.get(it, ()))) for it in _DEFENCES.values()
        )
        sheet = Sheet(self.title, self.stats, resists=resists, immune=immune, vulnerable=vulnerable)
        sheet = equipped(book, sheet, self.repertoire, self.warnings)
        if all(action.trigger for action in sheet.actions):
            self.warnings.append("no attack was understood")
        reminders = as_reminders(self.reminders, book)
        sheet = replace(sheet, notes=notes[: MAX_NOTES - 1].strip(), reminders=reminders)
        hp_dice = self.hp_dice if expression_in(self.hp_dice) else ""
        return Creature(sheet, book.name, hp_dice, tuple(dict.fromkeys(self.warnings)))


def check_count(creatures: int) -> None:
    if creatures > MAX_CREATURES:
        raise Refusal(
            f"there are more creatures than the limit of {MAX_CREATURES:,}; split the file"
        )


def defence_in(label: str) -> str | None:
    """Which of a draft's `defences` a label such as "Damage Immunities" names."""
    return next((it for word, it in _DEFENCES.items() if word in label.lower()), None)
