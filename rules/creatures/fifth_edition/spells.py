"""Spellcasting, by slots or by uses. The library has the spells, and the GM is told of the rest."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from rules.creatures.draft import Draft
from rules.creatures.equipping import UseLimit, plain_name
from rules.creatures.fifth_edition.entries import Entry
from rules.creatures.fifth_edition.traits import uses_in_words
from rules.refusal import Refusal
from rules.rulebooks.action_text import uses_track
from rules.rulebooks.library import LibraryEntry, entry_of
from rules.rulebooks.reader import shipped

_HEADING = re.compile(
    r"(?i)\b(?:cantrips?(?: \(at will\))?|at will"
    r"|(?:\d\w\w-)?(?P<level>[1-9])\w\w[ -]level \((?P<slots>[1-9])(?: \d\w\w-level)? slots?\)"
    r"|(?P<uses>[1-9]) ?/ ?(?P<per>day|(?:short |long )?rest)(?: each)?) ?:"
)
_CASTS = re.compile(
    r"\bcasts? (?!(?:one of )?the following|an? |it\b|these |that |this )(?:the )?([^.:]{1,150}?)"
    r"(?: spell)?(?=,? (?:requiring|using|at will|on itself|in response|twice|without|and it)"
    r"| \((?:spell )?save|\.|$)"
)
_SPELL = re.compile(r"([^()]{1,60}?)(?: \(([^()]*)\))?")
_VERSION = re.compile(
    r"(?i)level ([1-9])(?: version)?|(?:cast )?(?:as|at) (?:an? )?([1-9])\w\w[ -]level.*"
)
_ABILITY = re.compile(
    r"ability is (Int|Wis|Cha)|(?:using|uses) (Int|Wis|Cha)\w+ as|(Int|Wis|Cha)\w+ is \w+ spell"
)
_FIGURES = {
    "spell_DC": re.compile(r"(?i)save DC (\d{1,2})\b"),
    "spell_attack": re.compile(r"([-+]\d{1,2}) to hit"),
    "Level": re.compile(r"(\d{1,2})\w\w[- ]level spellcaster"),
}
_MOST_IN_A_LIST = 30


class NamedSpell(NamedTuple):
    typed: str
    entry: LibraryEntry | None
    """None if the library lacks it, or if the stat block changes it."""
    words: tuple[str, ...] = ()
    """What the stat block says of it, as the brackets after `Has:` take it."""


def read_spellcasting(draft: Draft, entry: Entry) -> bool:
    """Return False if the entry is not one of spells that can always be cast."""
    headings = list(_HEADING.finditer(entry.text))
    lead = entry.text[: headings[0].start()] if headings else entry.text
    is_casting = re.search(r"(?i)spell-? ?cast|\bpsionics\b", entry.whole)
    if not is_casting or re.match(r"While|If|Trigger", lead) or not (headings or spells_cast(lead)):
        return False
    caster = _Caster(draft, entry, lead)
    caster.take(spells_cast(lead), "", entry.limit, is_shared=True)
    ends = [heading.start() for heading in headings[1:]] + [len(entry.text)]
    for heading, end in zip(headings, ends, strict=False):
        caster.take_list(heading, _listed(entry.text[heading.end() : end]))
    if not headings and (caster.left or re.search(r" twice|\. [A-Z](?!ts innate)", lead)):
        draft.reminders.append(entry.whole)
    elif caster.left:
        draft.reminders.append(f"Spells left to the GM. {'; '.join(caster.left)}.")
    return True


def spells_cast(text: str) -> list[NamedSpell]:
    """Return the spells in a sentence such as “It casts Bless or Shield on itself”."""
    if not (found := _CASTS.search(text)):
        return []
    after = text[found.end() :]
    between = r",? (?:or|and) |, " if after.startswith(" at will") else r",? or |, "
    spells = map(_named, re.split(rf"(?:{between})(?![^()]*\))", found[1]))
    own = ("at me",) * after.startswith(" on itself")
    return [spell._replace(words=(*spell.words, *own)) for spell in spells]


def as_taken(spell: NamedSpell, *more: str) -> str | None:
    """Return the spell as `Has:` lists it, or None if the library cannot cast it that way."""
    if spell.entry is None:
        return None
    words = ", ".join((*spell.words, *more))
    taken = f"{spell.entry.name} ({words})" if words else spell.entry.name
    with suppress(Refusal):
        entry_of(shipped("d20"), taken)
        return taken
    return None


class _Caster:
    """Takes the spells of one entry."""

    def __init__(self, draft: Draft, entry: Entry, lead: str) -> None:
        self._draft, self._entry = draft, entry
        self.left: list[str] = []
        self._own_figures = list(self._read_figures(lead))
        """Those that differ from an earlier entry's, which are the sheet's."""

    def _read_figures(self, lead: str) -> Iterator[str]:
        stats = self._draft.stats
        found = {name: pattern.search(lead) for name, pattern in _FIGURES.items()}
        figures = {name: str(int(figure[1])) for name, figure in found.items() if figure}
        if "spell_DC" in figures:
            figures.setdefault("spell_attack", str(int(figures["spell_DC"]) - 8))
        if ability := _ABILITY.search(lead):
            figures["spell_mod"] = f"{''.join(ability.groups('')).upper()}_mod"
        for name, figure in figures.items():
            if name not in stats:
                self._draft.set_stat(name, figure)
            elif stats[name] != figure and name in ("spell_DC", "spell_attack"):
                yield f"{'DC' if name == 'spell_DC' else 'bonus'} {figure}"

    def take_list(self, heading: re.Match[str], spells: list[NamedSpell]) -> None:
        label = heading[0].rstrip(" :")
        if heading["slots"]:
            self._draft.set_track(f"Slots{heading['level']}", UseLimit(int(heading["slots"]), ""))
            self.take(spells, label, None, by_slot=True)
        elif heading["uses"]:
            refill = (
                "short rest" if heading["per"].lower() in ("rest", "short rest") else "long rest"
            )
            self.take(spells, label, UseLimit(int(heading["uses"]), refill))
        else:
            self.take(spells, label, None)

    def take(
        self,
        spells: list[NamedSpell],
        label: str,
        limit: UseLimit | None,
        *,
        by_slot: bool = False,
        is_shared: bool = False,
    ) -> None:
        """With `is_shared`, all of the spells draw on the one limit."""
        price = [uses_in_words(limit)] if limit else ["at will"] * (not by_slot)
        if limit and is_shared and len(spells) > 1:
            track = uses_track(plain_name(self._entry.name))
            price = [f"costs 1 {track}"]
            if not self._draft.set_track(track, limit):
                spells = [spell._replace(entry=None) for spell in spells]
        if self._entry.budget == ("bonus action",):
            price.append("bonus action")
        spells = [spell for spell in spells if "(included in" not in spell.typed]
        left = [spell.typed for spell in spells if not self._has_taken(spell, price)]
        if left:
            self.left.append(f"{label or 'At will'}: {', '.join(left)}")

    def _has_taken(self, spell: NamedSpell, price: list[str]) -> bool:
        traits = self._draft.repertoire.traits
        if not spell.entry or any(each.partition(" (")[0] == spell.entry.name for each in traits):
            return False
        if not any(action.level for action in spell.entry.actions):
            price = [word for word in price if word != "at will"]
        figures = [figure for figure in self._own_figures if as_taken(spell, figure)]
        taken = as_taken(spell, *figures[:1], *price)
        traits += filter(None, [taken])
        return taken is not None


def _listed(text: str) -> list[NamedSpell]:
    """Any sentence that follows a list has been joined to its last spell."""
    items = re.split(r"[,;] (?![^()]*\))", text.strip(" .;"))[:_MOST_IN_A_LIST]
    spells = []
    for item in items:
        ending = r"\. | [A-Z](?![^()]*\))" if item[:1].islower() else r"\. | The [a-z]"
        name, *after = re.split(ending, item.strip(), maxsplit=1)
        spells += [_named(name)] if name else []
        if after:
            break
    return spells


def _named(typed: str) -> NamedSpell:
    if not (found := _SPELL.fullmatch(typed)):
        return NamedSpell(typed, None)
    entry = _in_library(found[1]) or _in_library(re.sub(r"^\w+'s ", "", found[1]))
    if version := _VERSION.fullmatch(found[2] or ""):
        return NamedSpell(typed, entry, (f"slot {version[1] or version[2]}",))
    if found[2] == "self only":
        is_kind = entry and not any(action.kind for action in entry.actions)
        return NamedSpell(typed, entry if is_kind else None, ("at me",))
    return NamedSpell(typed, None if found[2] else entry)


def _in_library(name: str) -> LibraryEntry | None:
    with suppress(Refusal):
        entry = None if re.search(r"\d", name) else entry_of(shipped("d20"), name)
        if entry and any(action.level is not None for action in entry.actions):
            return entry
    return None
