"""Legendary actions: offers at the end of another's turn, paid from a track that refills."""

import re
from dataclasses import replace

from rules.counts import NUMBER_WORDS
from rules.creatures.draft import Draft
from rules.creatures.equipping import UseLimit, plain_name
from rules.creatures.fifth_edition.effects import effect_of
from rules.creatures.fifth_edition.entries import Entry, sentences
from rules.creatures.fifth_edition.leftovers import bears_on_a_fight, says_more
from rules.creatures.fifth_edition.options import Option, options_named
from rules.creatures.fifth_edition.provisos import needs_a_state
from rules.creatures.fifth_edition.spells import as_taken, spells_cast
from rules.rulebooks.action_text import ActionReader, describe_action
from rules.rulebooks.compiled import move_of
from rules.rulebooks.library import LibraryEntry, entries_of, entry_of
from rules.rulebooks.model import REACTION
from rules.rulebooks.reader import shipped
from rules.rulebooks.sheet import Action, Gives, Trigger, TriggerAim

USES = re.compile(r"(?i)can take (\w+) legendary actions?|Legendary Action Uses:? ?(\d*)")
_TRACK = "Legendary"
_USUAL_USES = 3
_COST = re.compile(r"(?i)costs ([1-9]) actions")
_ONCE = re.compile(r"(?i)[^.]{0,60} can't take this action again until the start of its next turn")
_ANY_SPELL = re.compile(r"\bcasts (?:a|one) (cantrip|spell)(?=\.|$| from (?:its|his|her) list)")
_SAVE_DC = re.compile(r"spell save (DC [0-9]{1,2})\b")
_USES_ANOTHER = re.compile(r"\b(?:makes (?:one|an?)|uses|attacks with) (.+)")


def read_legendary(draft: Draft, entries: list[Entry], options: list[Option], uses: str) -> None:
    """`uses` is how many it has in a round, in figures or as a word."""
    in_words = NUMBER_WORDS.get(uses.lower(), _USUAL_USES)
    count = int(uses) if re.fullmatch(r"[1-9]", uses) else in_words
    can_count = bool(entries) and draft.set_track(_TRACK, UseLimit(count, "turn"))
    texts = [_ONCE.sub("", entry.text) for entry in entries]
    read = [
        (entry, text, *_actions_in(draft, entry._replace(text=text), options))
        for entry, text in zip(entries, texts, strict=True)
    ]
    # One that is left to the GM still has a button, to count its use. Novices come to those last.
    for entry, text, actions, is_whole in sorted(read, key=lambda each: not each[2]):
        if not actions and bears_on_a_fight(entry):
            actions = [_button(entry)]
        cost = _COST.search(entry.brackets)
        limit = entry.limit or (UseLimit(1, "turn") if text != entry.text else None)
        for action in actions if can_count else ():
            is_taken = any(action.name == other.name for other in draft.repertoire.actions)
            offer = replace(
                action,
                name=f"Legendary {action.name}" if is_taken else action.name,
                costs={_TRACK: int(cost[1]) if cost else 1},
                trigger=_trigger_for(action),
                budget=None,
                aim="",
            )
            draft.repertoire.add(offer, limit)
        if not (is_whole and can_count) and bears_on_a_fight(entry):
            draft.reminders.append(f"Legendary action, {entry.whole}")


def _actions_in(draft: Draft, entry: Entry, options: list[Option]) -> tuple[list[Action], bool]:
    """Return what the entry can be used for, and whether that is all that it says."""
    first = "".join(sentences(entry.text)[:1])
    if first.startswith(("If ", "While ")):
        return [], False
    if effect := effect_of(entry):
        actions = [] if needs_a_state(effect.targeting) else [effect.action]
        return actions, bool(actions) and not says_more(effect.rider, actions)
    if spells := spells_cast(first):
        own_dc = _SAVE_DC.search(first)
        taken = as_taken(spells[0], "at will", own_dc[1]) if own_dc else None
        actions = _spell(entry.name, taken or as_taken(spells[0], "at will"))
        return actions, bool(actions) and len(spells) == 1 and not says_more(entry.text, ())
    if choice := _ANY_SPELL.search(first):
        actions = _own_spells(draft, only_cantrips=choice[1] == "cantrip")
        return [*actions, _button(entry)], False
    used = _USES_ANOTHER.search(first)
    named = options_named(used[1], options)[:3] if used else []
    limits, known = draft.repertoire.limits, draft.repertoire.actions
    usable = (option.action for option in named if option.action is not None)
    actions = [replace(known[index], times=1) for index in usable if index not in limits]
    is_whole = 0 < len(actions) == len(named) and not says_more(entry.text, ())
    if not actions:  # Whether the target is grappled, say, is the GM's to judge.
        places = (option.place for option in named if option.place is not None)
        actions = [replace(known[index], times=1) for index in places if index not in limits]
    return [replace(actions[0], name=entry.name)] if len(actions) == 1 else actions, is_whole


def _button(entry: Entry) -> Action:
    """Return an action that only counts a use."""
    return Action(entry.name, gives=Gives(plain_name(entry.name), until="this turn"))


def _own_spells(draft: Draft, *, only_cantrips: bool) -> list[Action]:
    """Return its hostile spells that cost a slot or nothing, under names of their own."""
    book = shipped("d20")
    entries = entries_of(book, tuple(draft.repertoire.traits))
    return [
        action
        for entry in entries
        for action in _between_turns(f"Legendary {entry.name}", entry)
        if action.level == 0 or (action.level and not only_cantrips)
        if move_of(book, action).is_hostile and not action.costs
    ]


def _spell(name: str, taken: str | None) -> list[Action]:
    """Return the library's spell as an action of the sheet's own, if it can be cast between turns.

    Of a spell that can be cast in several ways, it is the first.
    """
    entry = entry_of(shipped("d20"), taken) if taken else None
    return _between_turns(name, entry) if entry else []


def _between_turns(name: str, entry: LibraryEntry) -> list[Action]:
    if not entry.actions or entry.conditions or entry.tracks:
        return []
    action = entry.actions[0]
    if action.trigger or action.budget == (REACTION,) or "times" in action.counts:
        return []
    written = ActionReader(shipped("d20")).read(f"Spell: {describe_action(action)}")
    return [replace(written, name=name)] if written else []


def _trigger_for(action: Action) -> Trigger:
    move = move_of(shipped("d20"), action)
    is_wide = action.area or "most_targets" in action.counts
    aim: TriggerAim = ("foes" if is_wide else "foe") if move.is_hostile else "self"
    return Trigger("other turn ends", "HP < HP_max" * move.heals, aim)
