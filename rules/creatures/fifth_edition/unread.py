"""Finds the sentences whose DC or dice reached no action, so that the preview can name them."""

import re

from rules.creatures.draft import DICE, Draft
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.names import shortened
from rules.rulebooks.sheet import Action

_FIGURE = re.compile(rf"(?i)(?<![\w+-])({DICE})\b|\bDC:? ?(\d{{1,2}})\b(?! ?(?:\+|plus))")
_QUOTED = 120
_MOST = 30


def unread_figures(draft: Draft, entries: list[Entry]) -> list[str]:
    """Return a warning for each entry that has such sentences."""
    warnings = []
    for entry in entries:
        if not _FIGURE.search(entry.text) or _is_warned_of(draft, entry):
            continue
        known = _figures_for(draft, entry)
        unread = [
            f"“{shortened(sentence, _QUOTED)}”"
            for sentence in sentences(entry.text)
            if not known.issuperset(_figures_in(sentence))
        ]
        if unread:
            place = f"in {entry.name}, " * bool(entry.name)
            warnings.append(f"{place}this is left to the GM: {' '.join(unread[:3])}")
    if len(warnings) > _MOST:
        warnings[_MOST:] = [f"{len(warnings) - _MOST} more entries are left to the GM"]
    return warnings


def _is_warned_of(draft: Draft, entry: Entry) -> bool:
    return any(f"{entry.name} was not understood" in warning for warning in draft.warnings)


def _figures_in(text: str) -> set[str]:
    return {
        dice.replace(" ", "").lower() or f"DC {figure}" for dice, figure in _FIGURE.findall(text)
    }


def _figures_for(draft: Draft, entry: Entry) -> set[str]:
    actions = [each for each in draft.repertoire.actions if entry.name and entry.name in each.name]
    parts = [part for action in actions for part in (action, action.follow_up) if part]
    words = list(map(_as_words, parts))
    if re.search(r"(?i)spell|\bcasts?\b", entry.whole):
        words += [f"DC {draft.stats.get('spell_DC')}", *draft.repertoire.traits]
    return _figures_in("; ".join(words))


def _as_words(action: Action) -> str:
    words = [f"{name} {value}" for name, value in action.values.items()]
    if action.gives:
        words += [f"DC {action.gives.value}", action.gives.length]
    return "; ".join(words)
