"""What an attack does besides after a run-up or with advantage, as a trigger on its hit."""

import re
from dataclasses import replace

from rules.creatures.draft import Draft
from rules.creatures.equipping import plain_name
from rules.creatures.fifth_edition.conditions import condition_in
from rules.creatures.fifth_edition.damage import DAMAGE, damage_formula
from rules.creatures.fifth_edition.entries import Entry
from rules.creatures.fifth_edition.leftovers import says_more
from rules.creatures.fifth_edition.options import Option, as_follow_up, options_named
from rules.creatures.fifth_edition.saves import save_in
from rules.dice.formulas import is_name
from rules.rulebooks.sheet import Action, Trigger, stat_key

_TRAIT = re.compile(
    r"(?i)If [\w' -]{1,40} (?:moves|flies|swims|dives)[^.]{0,80}? and then hits (?:it|that \w+) "
    r"with (?P<attack>[^.,]{1,60}?)(?: on the same turn| during the same turn)?, (?P<rest>.+)"
)
_RIDER = re.compile(
    r"(?i)If [^.]{0,120}\b(?:move[ds]|flew|flies) (?:at least )?\d+\+? f\w+ straight toward"
    r"(?:[^.,]{0,60}, |[^.,]{0,40} before the attack )"
    r"(?P<rest>[^.]+)\.?"
)
_WITH_ADVANTAGE = re.compile(r"(?i),? plus ([^.,]{1,60}) if the attack roll had advantage")
_ANOTHER_ATTACK = re.compile(
    r"(?i)(?:\. If the target is prone, |, and )[\w' -]{1,40} can make (?P<attack>[^.]{1,60}?) "
    r"against it(?: as a bonus action)?"
)


def read_charge(draft: Draft, entry: Entry, options: list[Option]) -> bool:
    """Read a trait such as Charge or Pounce, and return whether nothing is left to the GM."""
    if not (found := _TRAIT.match(entry.text)):
        return False
    named = [option.name for option in options_named(found["attack"], options) if option.reach]
    if not (named or "melee" in found["attack"]):
        return False
    test = f"this.moved and {_is_made_with(named[0]) if named else 'not this.ranged'}"
    return _add(draft, entry, test, found["rest"], options)


def read_riders(draft: Draft, entry: Entry, rider: str, options: list[Option]) -> str:
    """Read such parts of an attack's own text, and return the rest of it."""
    made_with = _is_made_with(entry.name)
    if extra := _WITH_ADVANTAGE.match(rider):
        named = Entry(f"{entry.name} with advantage", "", "", "")
        if _add(draft, named, f"{made_with} and this.helped > this.hindered", extra[1], options):
            rider = rider[extra.end() :]
    if run := _RIDER.search(rider):
        # Only the turn's first attack can come straight after the run.
        test = f"this.moved and {made_with} and this.attacks == 0"
        if _add(draft, Entry(f"{entry.name} charge", "", "", ""), test, run["rest"], options):
            rider = rider.replace(run[0], "")
    return rider


def _is_made_with(attack: str) -> str:
    key = stat_key(plain_name(attack))
    return f"this.{key}" if is_name(key) else "not this.ranged"


def _add(draft: Draft, entry: Entry, test: str, text: str, options: list[Option]) -> bool:
    """Add the first of its damage, its save and its further attack, with the next as follow-up."""
    another = _ANOTHER_ATTACK.search(text)
    text = text.replace(another[0], "") if another else text
    before_save = re.split(r"(?i)\bsav(?:e|ing throw)\b", text)[0]
    damage, gives = DAMAGE.search(before_save), condition_in([before_save.partition(". ")[0]])
    steps = []
    if damage:
        steps.append(Action("", "harm", {"damage": damage_formula(damage)}, gives=gives))
    elif gives:
        steps.append(Action("", gives=gives))
    if save := save_in(text, after_a_hit=True):
        steps.append(save.action)
    if not steps:
        return False
    further = as_follow_up(draft, another["attack"], options) if another else None
    steps += filter(None, [further])
    first = replace(steps[0], name=entry.name, trigger=Trigger("hits", test, "other"))
    draft.repertoire.add(replace(first, follow_up=steps[1] if steps[1:] else None), entry.limit)
    return not (steps[2:] or (another and not further) or says_more(text, steps))
