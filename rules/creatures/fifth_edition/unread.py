"""Finds the sentences whose DC, dice or ending reached no action, for the preview to quote."""

import re

from rules.creatures.draft import DICE, Draft
from rules.creatures.fifth_edition.conditions import unread_ending
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.creatures.fifth_edition.leftovers import without_flavour
from rules.creatures.page import excerpt
from rules.creatures.reminders import LONGEST_REMINDER
from rules.rulebooks.sheet import Action

_FIGURE = re.compile(rf"(?i)(?<![\w+-])({DICE})\b|\bDC:? ?(\d{{1,2}})\b(?! ?(?:\+|plus))")
_MOST = 30


def report_unread(draft: Draft, entries: list[Entry]) -> None:
    """Warn of each entry that has such sentences, and remind the GM of how its conditions end."""
    warnings = []
    for entry in entries:
        endings = _unread_endings(draft, entry)
        shown = " ".join(text[: LONGEST_REMINDER - 1] for text in draft.reminders)
        if untold := [sentence for sentence in endings if sentence not in shown]:
            draft.reminders.append(f"{entry.name}. {'. '.join(untold)}.")
        figures = [each for each in _unread_figures(draft, entry) if each not in endings]
        unread = dict.fromkeys(figures[:3], 0) | dict(list(endings.items())[:3])
        if quoted := [
            f"“{excerpt(sentence, unread[sentence])}”"
            for sentence in sorted(unread, key=entry.text.find)
        ]:
            place = f"in {entry.name}, " * bool(entry.name)
            warnings.append(f"{place}this is left to the GM: {' '.join(quoted)}")
    if len(warnings) > _MOST:
        warnings[_MOST:] = [f"{len(warnings) - _MOST} more entries are left to the GM"]
    draft.warnings += warnings


def _unread_figures(draft: Draft, entry: Entry) -> list[str]:
    if not _FIGURE.search(entry.text) or _is_warned_of(draft, entry):
        return []
    known = _figures_for(draft, entry)
    return [each for each in sentences(entry.text) if not known.issuperset(_figures_in(each))]


def _unread_endings(draft: Draft, entry: Entry) -> dict[str, int]:
    """Return each sentence on an ending that its conditions lack, with where those words start."""
    given = [part.gives for part in _parts_for(draft, entry) if part.gives]
    given = [each for each in given if each.condition != "Prone" and each.until != "this turn"]
    if not given:
        return {}
    # “The poison lasts until it is removed” has none of the words that mark a rule.
    said = sentences(entry.text)[: len(sentences(without_flavour(entry.text))) + 1]
    return {each: at for each in said if (at := unread_ending(each, given)) is not None}


def _is_warned_of(draft: Draft, entry: Entry) -> bool:
    return any(f"{entry.name} was not understood" in warning for warning in draft.warnings)


def _figures_in(text: str) -> set[str]:
    return {
        dice.replace(" ", "").lower() or f"DC {figure}" for dice, figure in _FIGURE.findall(text)
    }


def _parts_for(draft: Draft, entry: Entry) -> list[Action]:
    actions = [each for each in draft.repertoire.actions if entry.name and entry.name in each.name]
    return [part for action in actions for part in (action, action.follow_up) if part]


def _figures_for(draft: Draft, entry: Entry) -> set[str]:
    words = list(map(_as_words, _parts_for(draft, entry)))
    if re.search(r"(?i)spell|\bcasts?\b", entry.whole):
        words += [f"DC {draft.stats.get('spell_DC')}", *draft.repertoire.traits]
    return _figures_in("; ".join(words))


def _as_words(action: Action) -> str:
    words = [f"{name} {value}" for name, value in action.values.items()]
    if action.gives:
        words += [f"DC {action.gives.value}", action.gives.length]
    return "; ".join(words)
