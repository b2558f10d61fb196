"""Sorts a stat block's entries by what they are, and has each sort read."""

import re
from dataclasses import replace

from rules.creatures.draft import Draft
from rules.creatures.equipping import TWO_HANDS, UseLimit, plain_name
from rules.creatures.fifth_edition import legendary
from rules.creatures.fifth_edition.charges import read_charge, read_riders
from rules.creatures.fifth_edition.damage import bloodied_damage, usual_damage, without_thrown
from rules.creatures.fifth_edition.distances import area_range
from rules.creatures.fifth_edition.effects import ATTACK, Effect, catches_others, effect_of
from rules.creatures.fifth_edition.entries import SECTION, Entry, entry_in, paragraphs, stems
from rules.creatures.fifth_edition.leftovers import bears_on_a_fight, says_more, without_flavour
from rules.creatures.fifth_edition.multiattack import read_multiattack
from rules.creatures.fifth_edition.options import Option
from rules.creatures.fifth_edition.provisos import needs_a_state
from rules.creatures.fifth_edition.spells import read_spellcasting
from rules.creatures.fifth_edition.traits import read_trait
from rules.creatures.fifth_edition.unread import report_unread
from rules.creatures.page import Line
from rules.names import name_key, unused_name
from rules.rulebooks.sheet import MAX_ACTIONS, MAX_ROUTINES, Action

_HEADS = re.compile(r"\bhas (\w+) heads")
_FOR_EACH_HEAD = re.compile(
    r"makes as many ([\w ]{1,40}?)(?: attacks)? as it has heads|(bite)s once with each of its heads"
)
_DISTANCE = re.compile(r"(?i)\d[- ]{0,2}(?:foot|feet|ft)\b")
_ON_ITS_TURN = ("action", "bonus action", "reaction")
_MOST_ENTRIES = 2 * MAX_ACTIONS
"""Of each sort. Any more stay in the notes."""


def read_actions(draft: Draft, lines: list[Line], known: tuple[Action, ...] = ()) -> None:
    """`known` are actions that it has already, whose entries may be missing from the lines."""
    texts = paragraphs(lines)
    has_heading = any(re.fullmatch(r"(?i)actions?:?", text) for text in texts)
    reader = _EntryReader(draft, None if has_heading else {action.name for action in known})
    for text in texts:
        if not reader.read(text):
            draft.keep(text.title() if SECTION.fullmatch(text) else text)
    options = _with_known(draft, reader.options[:_MOST_ENTRIES], known)
    heads = next(filter(None, map(_HEADS.search, texts)), None)
    for multiattack in reader.multiattacks[:2]:
        if heads:
            multiattack = _FOR_EACH_HEAD.sub(rf"makes {heads[1]} \1\2 attacks", multiattack)
        read_multiattack(draft, multiattack, options)
    for entry, effect in reader.effects[:_MOST_ENTRIES]:
        _read_what_is_left(draft, entry, effect, options)
    for entry in reader.others[:_MOST_ENTRIES]:
        is_read = read_spellcasting(draft, entry) or read_trait(draft, entry)
        if not (is_read or read_charge(draft, entry, options)) and bears_on_a_fight(entry):
            draft.reminders.append(entry.whole)
    uses = next(filter(None, map(legendary.USES.search, texts)), None)
    count = "".join(uses.groups("")) if uses else ""
    legendary.read_legendary(draft, reader.legendary[:_MOST_ENTRIES], options, count)
    _add_two_handed_routines(draft, reader.two_handed)
    report_unread(draft, reader.entries[: 4 * _MOST_ENTRIES])


def _add_two_handed_routines(draft: Draft, two_handed: dict[int, int]) -> None:
    """A routine of one weapon alone leaves a hand free, and so can be made in both ways."""
    routines = draft.repertoire.routines
    others = [
        (two_handed[routine[0]],) * len(routine)
        for routine in routines
        if len(set(routine)) == 1 and routine[0] in two_handed
    ]
    routines += others[: max(0, MAX_ROUTINES - len({tuple(sorted(each)) for each in routines}))]


class _EntryReader:
    """Reads one creature's paragraphs in order, and sets aside those that can name a later one."""

    def __init__(self, draft: Draft, action_names: set[str] | None) -> None:
        """`action_names` is given if no heading says where the actions start."""
        self._draft, self._action_names = draft, action_names
        self._section = "trait"
        self._group: UseLimit | None = None
        """The limit of an entry such as Breath Weapons, which is for the entries under it."""
        self._group_range = 0
        """That entry's range, for those under it that give no distance of their own."""
        self.multiattacks: list[str] = []
        self.options: list[Option] = []
        self.effects: list[tuple[Entry, Effect]] = []
        self.others: list[Entry] = []
        self.legendary: list[Entry] = []
        self.entries: list[Entry] = []
        """All of them, with any paragraph that has no name."""
        self.two_handed: dict[int, int] = {}
        """For an attack's index, the index of the same attack in two hands."""

    def read(self, text: str) -> bool:
        """Return whether the notes can do without the paragraph."""
        if heading := SECTION.fullmatch(text):
            self._section, self._group = heading[1].lower().removesuffix("s"), None
            return self._section in ("trait", "action")
        entry, is_whole = entry_in(text, self._section), False
        if entry and self._section == "trait" and self._starts_the_actions(entry):
            entry, self._section = entry._replace(section="action"), "action"
        self.entries.append(entry or Entry("", "", text, self._section))
        if self._section in ("trait", *_ON_ITS_TURN, "legendary action"):
            is_whole = bool(entry and self._read_entry(entry))
        elif self._section != "regional effect":
            self._draft.reminders.append(f"{self._section.capitalize()}, {text}")
        if self._section != "trait" and legendary.USES.search(text):
            self._section = "legendary action"  # Its heading was lost in the copying.
        return is_whole

    def _starts_the_actions(self, entry: Entry) -> bool:
        if self._action_names is None:
            return False
        is_known = plain_name(entry.name) in self._action_names
        is_done = (entry.limit or not entry.is_passive) and effect_of(entry)
        return bool(is_known or is_done or _is_multiattack(entry) or ATTACK.search(entry.text))

    def _read_entry(self, entry: Entry) -> bool:
        if entry.section == "legendary action" or re.search(r"(?i)costs \d act", entry.brackets):
            self.legendary.append(entry)
            return False
        if _is_multiattack(entry):
            self.multiattacks.append(entry.text)
            return False
        if self._group and not _is_one_of(entry.name, self._group.shared_as):
            self._group = None
        is_an_action = entry.section != "trait" or ATTACK.search(entry.text)
        if effect := effect_of(entry) if is_an_action else None:
            return self._add(entry, effect)
        if re.search(r"\bto hit,|Attack(?: Roll)?: ?[-+]?\d", entry.text):
            self._draft.warnings.append(f"{entry.name} was not understood, and is in its notes")
        self.options.append(Option(entry.name))
        if entry.limit:
            self._group = entry.limit._replace(shared_as=entry.name)
            self._group_range = area_range(entry.text)
        if not re.search(r"uses one of the following[\w ]*[.:]?$", entry.text):
            self.others.append(entry)
        return False

    def _add(self, entry: Entry, effect: Effect) -> bool:
        limit, is_conditional = entry.limit or self._group, needs_a_state(effect.targeting)
        if is_conditional and (limit or entry.budget == ("bonus action",)):
            # The autopilot uses these whenever it can pay, whoever the target is.
            self._draft.reminders.append(entry.whole)
            return False
        action = replace(effect.action, budget=entry.budget)
        if self._group and action.kind == "save" and not _DISTANCE.search(effect.targeting):
            action = replace(action, reach=self._group_range)
        index = self._draft.repertoire.add(action, limit)
        self.effects.append((entry, effect))
        if effect.in_two_hands and not limit:
            values = effect.action.values | {"damage": effect.in_two_hands}
            self.two_handed[index] = self._draft.repertoire.add(
                replace(
                    effect.action,
                    name=entry.name + TWO_HANDS,
                    values={name: text for name, text in values.items() if name != "ranged"},
                    budget=entry.budget,
                    reach=effect.action.reach * effect.action.has_long_reach,
                )
            )
        if entry.budget is None:
            option = Option(
                entry.name,
                index,
                effect.reach,
                works_once=not effect.reach and bool(re.search(r"\bis immune to\b", entry.text)),
                spares_held="not grappled" in effect.targeting.lower(),
                is_conditional=is_conditional,
            )
            self.options.append(option)
        return effect.is_plain


def _is_one_of(name: str, group: str) -> bool:
    """Fire Breath is one of the Breath Weapons, but Ice Spear is no Ice Wall."""
    noun = stems(name.partition(" of ")[0])[-1:]
    return not set(noun).isdisjoint(stems(group))


def _is_multiattack(entry: Entry) -> bool:
    return entry.name.lower().replace("-", "") == "multiattack"


def _with_known(draft: Draft, options: list[Option], known: tuple[Action, ...]) -> list[Option]:
    """Return the options with the known attacks that have no entry, in the known order."""
    read: set[str] = set()
    for action in draft.repertoire.actions:
        read.add(name_key(unused_name(plain_name(action.name), read)))
    for action in known:
        if action.kind == "attack" and name_key(action.name) not in read:
            reach = "ranged" if action.values.get("ranged") == "1" else "melee"
            options.append(
                Option(action.name, draft.repertoire.add(replace(action, times=1)), reach)
            )
    places = {action.name: place for place, action in enumerate(known)}
    return sorted(options, key=lambda option: places.get(plain_name(option.name), len(places)))


def _read_what_is_left(draft: Draft, entry: Entry, effect: Effect, options: list[Option]) -> None:
    """Read an attack's charge, and remind the GM of whatever the action does not do."""
    action, rider, text = effect.action, effect.rider, entry.text
    if effect.reach:
        rider = read_riders(draft, entry, rider, options).strip(" .,")
        hit = without_flavour(without_thrown(text.partition(effect.targeting)[2]))
        has_variant = len(usual_damage(hit)) < len(hit) - 10 and not bloodied_damage(hit)
        is_unread = bool(rider) and not (action.gives or action.follow_up)
        is_left = is_unread or (has_variant and not effect.in_two_hands)
        has_proviso = "advantage" in effect.targeting.lower() and "tilt" not in action.values
        is_left |= has_proviso or catches_others(hit)
        text = text if has_proviso or needs_a_state(effect.targeting) else f"On a hit, {hit}"
    else:
        is_left = entry.section == "reaction"
    if is_left or needs_a_state(effect.targeting) or says_more(rider, [action]):
        draft.reminders.append(f"{entry.name}. {text}")
