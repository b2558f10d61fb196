"""The plain checks and saving throws that a character can always roll."""

import re

from rules.dice.formulas import names_in
from rules.rulebooks.model import CHECK, DIFFICULTY, SAVE, Rulebook
from rules.rulebooks.sheet import Action, Sheet, look_up, stat_key

UNJUDGED = "Rolled"
"""The outcome of a saving throw with no DC, whose total the GM judges."""

_NEVER_ROLLED = re.compile(
    r"(?:level|lvl|xp|exp|experience|cr|challenge|hd|hit_di(?:c?e)|thac0|ac|armou?r|age|load|size"
    r"|m|move(?:ment)?|speed|fly|attacks|proficiency|inspiration|fate|fortune|fp|ip|mag|sb|tb"
    r"|gold|coins|[cesgp]p|slots[0-9]?|darkvision|reach|player|next_level)"
    r"|passive_.*|.*_(?:save|max|mod|dc|xp|level|speed|uses|points)"
)


def plain_rolls(book: Rulebook, sheet: Sheet) -> list[Action]:
    return [*checks_of(book, sheet), *saves_of(book, sheet)]


def checks_of(book: Rulebook, sheet: Sheet) -> list[Action]:
    """Return the rulebook's own checks, then one for each skill that only the sheet has."""
    if (kind := book.kinds.get(CHECK)) is None or not kind.takes:
        return []
    known = {*map(stat_key, book.stat_names), *map(stat_key, book.checks)}
    own = {
        name: name
        for name in sheet.stats
        if stat_key(name) not in known and not _NEVER_ROLLED.fullmatch(stat_key(name))
    }
    taken = next(iter(kind.takes.values())).name
    return [
        Action(f"{name.replace('_', ' ')} check", CHECK, {taken: formula}, budget=())
        for name, formula in (book.checks | own).items()
    ]


def saves_of(book: Rulebook, sheet: Sheet) -> list[Action]:
    """Return a saving throw for each stat such as `CON_save`, but for a bonus to them all."""
    if (kind := book.kinds.get(SAVE)) is None or SAVE not in kind.takes:
        return []
    read = (name for value in kind.rolls.values() for name in names_in(value.formula))
    bonuses = {stat_key(name.typed) for name in read if name.of_target}
    stats = {stat_key(name): name for name in (*sheet.stats, *book.stat_names)}
    in_order = dict.fromkeys(map(stat_key, (*book.stat_names, *sheet.stats)))
    names = [stats[key] for key in in_order if key.endswith("_save") and key not in bonuses]
    unjudged = {DIFFICULTY: "0"} if stat_key(DIFFICULTY) in kind.takes else {}
    return [
        Action(
            name[0].upper() + name[1:].replace("_", " "),
            SAVE,
            {SAVE: f"target.{name}", **unjudged},
            budget=(),
            aim="self",
        )
        for name in names
    ]


def is_plain_save(action: Action) -> bool:
    return action.kind == SAVE and action.aim == "self" and action.budget == ()


def has_no_difficulty(action: Action) -> bool:
    return is_plain_save(action) and look_up(action.values, DIFFICULTY) == "0"
