"""A fifth edition stat block in parts, which is read as the same block in text would be."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rules.creatures import fifth_edition
from rules.creatures.draft import DICE, Creature, Draft
from rules.creatures.exports.values import ABILITIES, number_in
from rules.creatures.fifth_edition.entries import ENTRY
from rules.creatures.page import Line, plain_lines

SECTIONS = (
    *("Traits", "Actions", "Bonus Actions", "Reactions"),
    *("Legendary Actions", "Mythic Actions", "Lair Actions"),
)
LABELS = (
    *("Speed", "Damage Vulnerabilities", "Damage Resistances", "Damage Immunities"),
    *("Condition Immunities", "Senses", "Languages"),
)
_MOST_ENTRIES = 150


@dataclass(slots=True)
class Block:
    name: str
    kind: str = ""
    """Its size and type."""
    armor: int | None = None
    hp: int | None = None
    hp_dice: str = ""
    scores: list[int | None] = field(default_factory=list)
    labelled: dict[str, str] = field(default_factory=dict)
    """Lines such as Speed and Damage Immunities."""
    sections: dict[str, list[str]] = field(default_factory=dict)
    legendary_uses: int | None = None
    warnings: list[str] = field(default_factory=list)
    problem: str = ""
    """Why it cannot be read at all."""

    @property
    def fault(self) -> str:
        has_numbers = self.armor is not None or self.hp is not None
        return self.problem or ("" if has_numbers else "it has no armour class or hit points")

    def add(self, section: str, name: str, text: str) -> None:
        """Add an entry, whose text may be Markdown or HTML."""
        entries = self.sections.setdefault(section, [])
        if len(entries) < _MOST_ENTRIES and (name or text):
            spaced = re.sub(r"(?<=[a-z]{2}\.)(?=[A-Z][a-z])", " ", text)
            words = "\n".join(line.text for line in plain_lines(spaced))
            entries.append(f"{_as_a_name(_plain(name[:200]))}{words}{'.' * words[-1:].isalnum()}")

    def add_bonuses(self, label: str, bonuses: Iterable[tuple[str, object]]) -> None:
        """Add a line of saving throws or skills."""
        numbers = ((name, number_in(bonus)) for name, bonus in bonuses)
        listed = (f"{name.title()} {bonus:+}" for name, bonus in numbers if bonus is not None)
        self.labelled[label] = ", ".join(listed).replace(" Of ", " of ")

    def read(self) -> Creature:
        draft = Draft(_plain(self.name[:200]), 1, warnings=self.warnings)
        draft.keep(_plain(self.kind[:200]))
        for stat, number in (("AC", self.armor), ("HP", self.hp)):
            if number is None or number < 1 or not draft.set_stat(stat, str(number)):
                draft.warnings.append(f"its {stat} is no number, so it has the rulebook's default")
        dice = re.search(rf"\b{DICE}", self.hp_dice[:100])
        draft.hp_dice = dice[0].replace(" ", "") if dice else ""
        lines = [Line(1, text) for text in self._texts()]
        return fifth_edition.read_below_hit_points(draft, lines)

    def _texts(self) -> Iterator[str]:
        scores = zip(ABILITIES, self.scores, strict=False)
        if known := [f"{name.upper()} {score}" for name, score in scores if score is not None]:
            yield " ".join(known)
        for label, value in self.labelled.items():
            if words := _plain(value[:1000]):
                yield f"{label} {words}".rstrip(".") + "." * words.endswith("ft.")
        for section in SECTIONS:
            if section in self.sections or section in SECTIONS[:2]:
                yield section
            if section == "Legendary Actions" and section in self.sections and self.legendary_uses:
                yield f"It can take {self.legendary_uses} legendary actions."
            for entry in self.sections.get(section, ()):
                yield from filter(None, map(str.strip, entry.split("\n")))


def _plain(text: str) -> str:
    return " ".join(line.text for line in plain_lines(text))


def _as_a_name(name: str) -> str:
    """Return the start of an entry with that name, in a form that is known for one."""
    words, bracket, limit = name.strip(" .:").partition(" (")
    if not words:
        return ""
    if not ENTRY.fullmatch(f"{words}. "):
        words = " ".join(
            word[0].upper() + word[1:] for word in re.findall(r"[^\W\d_][\w'-]*", words)[:8]
        )
    return f"{words or 'Feature'}{bracket}{limit}. "
