"""What a rulebook says of one character: their stats, whether they are down, and their rests."""

from dataclasses import replace

from rules.dice.formulas import Formula, Name
from rules.dice.scanner import MAX_LENGTH
from rules.dice.tree import Number
from rules.randomness import Dice, RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.linking import Stats
from rules.rulebooks.model import CHECK, LOSES_TURN, Rest, Rulebook
from rules.rulebooks.rolling import Roller
from rules.rulebooks.sheet import MAX_NUMBER, Action, Sheet, Track, look_up, stat_key
from rules.rulebooks.terms import Graph, Term, limited_depth, picked

_NO_DICE = ScriptedDice(())
NO_RULEBOOK = Rulebook("", "", {}, Number(0), {})


@limited_depth()
def made(book: Rulebook, sheet: Sheet, dice: Dice) -> Sheet:
    """With each of the rulebook's tracks worked out, as when a character or a copy is made."""
    missing = [name for name in book.tracks.values() if sheet.track(name) is None]
    if not missing:
        return sheet
    stats, roller = Stats(Graph(), book, replace(sheet, conditions=())), Roller(dice)
    for name in missing:
        ends = (min(roller.value(stats.base(it)), MAX_NUMBER) for it in (name, f"{name}_max"))
        sheet = sheet.with_track(name, Track(*ends))
    return sheet


def value_of(book: Rulebook, sheet: Sheet, name: str, dice: Dice | None = None) -> int:
    """Without `dice`, a stat that holds dice gives the same value each time."""
    return _value(book, sheet, Name(name), dice)


def has_stat(book: Rulebook, sheet: Sheet, name: str) -> bool:
    return stat_key(name) in book.stats or look_up(sheet.stats, name) is not None


def is_down(book: Rulebook, sheet: Sheet) -> bool:
    return bool(_value(book, sheet, book.down))


def loses_turn(book: Rulebook, sheet: Sheet) -> bool:
    return has_stat(book, sheet, LOSES_TURN) and value_of(book, sheet, LOSES_TURN) > 0


@limited_depth()
def stat_texts(book: Rulebook | None, sheet: Sheet) -> dict[str, str]:
    """Every stat and track by name, as a number or as dice that `/roll` reads."""
    texts = {name: str(it.current) for name, it in sheet.tracks.items()}
    texts |= {f"{name}_max": str(it.maximum) for name, it in sheet.tracks.items()}
    book = book or NO_RULEBOOK
    stats, roller = Stats(Graph(), book, sheet), Roller(RandomDice.seeded(0))
    names = {stat_key(it): it for it in (*book.stat_names, *sheet.stats, *texts)}
    for name in names.values():
        try:
            texts[name] = notation(stats.stat(name), roller)
        except Refusal:
            continue  # One stat that fails must not stop a roll that uses another.
    return texts


def notation(term: Term, roller: Roller) -> str:
    """As a number, or as dice that `/roll` reads."""
    if not term.throws:
        return str(roller.value(term))
    first = term.arguments[0]
    if term.operation in ("named", "typed"):
        return notation(first, roller)
    if term.operation == "dice" and not first.throws:
        return str(term.data.pool(roller.value(first)))
    if term.operation == "pick" and not first.throws:
        return notation(picked(term, roller.value(first)), roller)
    if term.operation == "apply" and isinstance(term.data, str):
        sign = {"negative": "-", "brackets": ""}.get(term.data, term.data)
        parts = []
        for argument in term.arguments:
            parts.append(notation(argument, roller))
            if len(parts[-1]) > MAX_LENGTH:
                raise Refusal("That is too long for a roll.")
        if sign.isalpha() or len(parts) == 1:
            return f"{sign}({', '.join(parts)})"
        if sign == "+":
            return "+".join(it for it in parts if it != "0").replace("+-", "-")
        if sign in "-*/%":
            return sign.join(it if it.isalnum() else f"({it})" for it in parts)
    raise Refusal("That cannot be written as a roll.")


@limited_depth()
def rested(book: Rulebook, sheet: Sheet, rest: Rest, dice: Dice) -> Sheet:
    cleared = sheet.conditions if rest.clears is True else rest.clears or ()
    stats, roller = Stats(Graph(), book, sheet), Roller(dice)
    after = sheet.with_conditions(cleared=cleared)
    for name, track in sheet.tracks.items():
        if (key := stat_key(name)) in rest.tracks:
            value = roller.value(stats.formula(rest.tracks[key]))
        elif rest.refills and key not in book.tracks:
            value = track.maximum
        else:
            continue
        most = value_of(book, after, f"{name}_max")
        after = after.with_track(name, Track(max(min(value, most), 0), track.maximum))
    return after


def checks_of(book: Rulebook, sheet: Sheet) -> list[Action]:
    """The rulebook's own checks, then one for each stat that only the sheet has."""
    if (kind := book.kinds.get(CHECK)) is None or not kind.takes:
        return []
    known = {*map(stat_key, book.stat_names), *map(stat_key, book.checks)}
    own = {name: name for name in sheet.stats if stat_key(name) not in known}
    taken = next(iter(kind.takes.values())).name
    return [
        Action(f"{name.replace('_', ' ')} check", CHECK, {taken: formula})
        for name, formula in (book.checks | own).items()
    ]


@limited_depth()
def _value(book: Rulebook, sheet: Sheet, formula: Formula, dice: Dice | None = None) -> int:
    term = Stats(Graph(), book, sheet).formula(formula)
    return int(Roller(dice or (RandomDice.seeded(0) if term.throws else _NO_DICE)).value(term))
