"""The entries that a Multiattack can name, and which of them some words do name."""

from typing import NamedTuple

from rules.creatures.draft import Draft
from rules.creatures.fifth_edition.entries import stems
from rules.rulebooks.sheet import Action

_FILLER = frozenset(stems("a an and attack its melee of or ranged the to use weapon with"))


class Option(NamedTuple):
    name: str
    place: int | None = None
    """Its place in the repertoire, if it is an action."""
    reach: str = ""
    """For an attack: "melee", "ranged" or "melee or ranged"."""
    works_once: bool = False
    """A target that saves against it is then immune."""
    spares_held: bool = False
    """It cannot go at a creature that its user is grappling."""
    is_conditional: bool = False
    """It is only for a target that is grappled, prone or the like."""

    @property
    def action(self) -> int | None:
        """Return its index, if it is an action that can be used on any target."""
        return None if self.is_conditional else self.place


def options_named(words: str, options: list[Option]) -> list[Option]:
    """Return the options in the order that the words name them, in full or else in part."""
    text = f" {' '.join(stems(words))} "
    places: dict[Option, int] = {}
    for option in sorted(options, key=lambda option: (-len(option.name), option.action is None)):
        name = f" {' '.join(stems(option.name))} "
        if name in text:
            places[option] = text.index(name)
            text = text.replace(name, " " * len(name))
    for word in dict.fromkeys(text.split()):
        if len(word) > 2 and word not in _FILLER:
            fitting = [option for option in options if _is_part(word, option)]
            if len(fitting) == 1:
                places.setdefault(fitting[0], text.index(word))
    if not places:  # “With its canine heads” can be Canine Bite.
        said = set(text.split()) - _FILLER
        sharing = [each for each in options if each.reach and said.intersection(stems(each.name))]
        return sharing if len(sharing) == 1 else []
    return sorted(places, key=places.__getitem__)


def as_follow_up(draft: Draft, words: str, options: list[Option]) -> Action | None:
    """Return the attack that the words name, if it is simple enough to be a follow-up."""
    for option in options_named(words, options)[:1]:
        attack = None if option.place is None else draft.repertoire.actions[option.place]
        if attack and not (attack.follow_up or attack.tags or _has_range(attack)):
            return Action("", attack.kind, attack.values, gives=attack.gives)
    return None


def _has_range(attack: Action) -> bool:
    return bool(attack.reach) and not attack.has_long_reach


def _is_part(word: str, option: Option) -> bool:
    """Return whether it fits the end of the name, as “sword” and “stinger” can."""
    if option.action is None:
        return False
    last = "".join(stems(option.name)[-1:])
    return last.endswith(word) or f"{last}er" == word or f"{word}er" == last
