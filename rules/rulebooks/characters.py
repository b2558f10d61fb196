"""What a rulebook says of one character: their stats, their actions and their rests."""

from contextlib import suppress
from dataclasses import replace

from rules.dice.formulas import Formula, Name, parse_formula
from rules.dice.scanner import MAX_LENGTH
from rules.dice.tree import Number
from rules.randomness import Dice, RandomDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.linking import Attempt, Circumstances, Stats, roles_in
from rules.rulebooks.model import Kind, Rest, Rulebook
from rules.rulebooks.sheet import (
    MAX_NUMBER,
    NEVER_REFILLED,
    PARTLY_REFILLED,
    Action,
    Gives,
    Sheet,
    Track,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, Term, inside, limited_depth, picked
from rules.rulebooks.working import Working, WorkingStep

_NO_DICE = ScriptedDice(())
NO_RULEBOOK = Rulebook("", "", {}, Number(0), {})


@limited_depth()
def made(book: Rulebook, sheet: Sheet, dice: Dice) -> Sheet:
    """With each of the rulebook's tracks worked out, as when a character or a copy is made."""
    missing = [name for name in book.tracks.values() if sheet.track(name) is None]
    if not missing:
        return sheet
    stats, roller = Stats(Graph(), book, replace(sheet, conditions=())), Working.of_fixed(dice)
    for name in missing:
        ends = (min(roller.value(stats.base(it)), MAX_NUMBER) for it in (name, f"{name}_max"))
        sheet = sheet.with_track(name, Track(*ends))
    return sheet


def value_of(book: Rulebook, sheet: Sheet, name: str, dice: Dice | None = None) -> int:
    """Without `dice`, a stat that holds dice gives the same value each time."""
    return value_of_formula(book, sheet, Name(name), dice)


def has_stat(book: Rulebook, sheet: Sheet, name: str) -> bool:
    return stat_key(name) in book.stats or look_up(sheet.stats, name) is not None


def has_points(book: Rulebook, sheet: Sheet) -> bool:
    """Return whether the sheet itself gives the first track."""
    name, given = book.first_track, {**sheet.stats, **sheet.tracks}
    return any(look_up(given, each) for each in (name, f"{name}_max"))


@limited_depth()
def gives_stat(book: Rulebook, sheet: Sheet, name: str) -> bool:
    """Return whether the sheet has a say in a stat, or leaves it all to the rulebook."""
    term = Stats(Graph(), book, sheet).stat(name)
    return any(part.operation == "named" and part.data.on_sheet for part in inside(term))


@limited_depth()
def stat_texts(book: Rulebook | None, sheet: Sheet) -> dict[str, str]:
    """Every stat and track by name, as a number or as dice that `/roll` reads."""
    texts = {name: str(it.current) for name, it in sheet.tracks.items()}
    texts |= {f"{name}_max": str(it.maximum) for name, it in sheet.tracks.items()}
    book = book or NO_RULEBOOK
    stats, roller = Stats(Graph(), book, sheet), Working.of_fixed(RandomDice.seeded(0))
    names = {stat_key(it): it for it in (*book.stat_names, *sheet.stats, *texts)}
    for name in names.values():
        try:
            texts[name] = notation(stats.stat(name), roller)
        except Refusal:
            continue  # One stat that fails must not stop a roll that uses another.
    return texts


def notation(term: Term, roller: Working) -> str:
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
def rested(book: Rulebook, sheet: Sheet, rest: Rest, dice: Dice) -> dict[str, Track]:
    """Return the tracks after a rest, for a sheet that is already rid of what the rest clears."""
    stats, roller, tracks = Stats(Graph(), book, sheet), Working.of_fixed(dice), dict(sheet.tracks)
    for name, track in sheet.tracks.items():
        if (key := stat_key(name)) in rest.tracks:
            value = roller.value(stats.formula(rest.tracks[key]))
        elif regained := _regained(book, sheet, rest, name):
            value = track.current + regained
        else:
            continue
        tracks[name] = Track(
            max(min(value, value_of(book, sheet, f"{name}_max")), 0), track.maximum
        )
    return tracks


def _regained(book: Rulebook, sheet: Sheet, rest: Rest, track: str) -> int:
    when, this = look_up(sheet.refills, track) or "", stat_key(f"{rest.name} rest")
    if when == NEVER_REFILLED:
        return 0
    partly = PARTLY_REFILLED.fullmatch(when)
    is_due = bool(when) and (stat_key(partly[1] if partly else when) == this or "rest" not in when)
    if is_due or (rest.refills and stat_key(track) not in book.tracks):
        return MAX_NUMBER
    return int(partly[2]) if partly and stat_key(partly[3]) == this else 0


@limited_depth()
def roll_values(book: Rulebook, action: Action, actor: Sheet, dice: Dice) -> list[WorkingStep]:
    """Roll an action's dice alone, for a GM who judges the result."""
    attempt = Attempt(Graph(), book, action, actor, Sheet(), Circumstances())
    kind, working = attempt.kind, Working.of_fixed(dice)
    amounts = [attempt.value(key) for key in kind.takes]
    tests = attempt.tests() or [attempt.value(key) for key in kind.rolls]
    deciding = [
        attempt.value(key) for key in kind.rolls if attempt.value(key) in set(inside(*tests))
    ]
    steps = [step for term in (*deciding, *amounts) for step in working.steps(term)]
    return [step for step in steps if "target" not in step.reveals]


@limited_depth()
def value_as_dice(
    book: Rulebook, action: Action, actor: Sheet, name: str, kind: Kind | None = None
) -> str:
    """Return a value that the action takes, as `/roll` reads it; "" if it has none such."""
    attempt = Attempt(Graph(), book, action, actor, Sheet(), Circumstances(), kind=kind)
    if name not in attempt.kind.takes:
        return ""
    return notation(attempt.value(name), Working.of_fixed(RandomDice.seeded(0)))


def worked_out(book: Rulebook, action: Action, actor: Sheet) -> Action:
    """Return the action with the actor's numbers written in, wherever they alone decide."""
    try:
        attempt = Attempt(Graph(), book, action, actor, actor, Circumstances())
    except Refusal:
        return action

    def typed(key: str, text: str) -> str:
        parts = (
            f"{_as_notation(attempt, part, key)} {name}".strip()
            for part, name in damage_parts(text)
        )
        return " + ".join(parts)

    def given(gives: Gives | None) -> Gives | None:
        return replace(gives, value=_as_notation(attempt, gives.value)) if gives else None

    return replace(
        action,
        values={name: typed(stat_key(name), text) for name, text in action.values.items()},
        gives=given(action.gives),
        gains=given(action.gains),
        counts={},
        follow_up=action.follow_up and worked_out(book, action.follow_up, actor),
    )


def _as_notation(attempt: Attempt, text: str, key: str = "") -> str:
    """What reads the target or the moment, or cannot be written as a roll, stays a formula."""
    with suppress(Refusal), limited_depth():
        term = attempt.formula(parse_formula(text or "0"), key, written=True)
        is_own = "target" not in roles_in(term)
        if text and is_own and all(part.operation != "variable" for part in inside(term)):
            return notation(term, Working.of_fixed(RandomDice.seeded(0)))
    return text


@limited_depth()
def as_repeated(book: Rulebook, action: Action, actor: Sheet) -> Action:
    """Return the action with the actor's numbers written in, to be made again each turn."""
    attempt = Attempt(Graph(), book, action, actor, actor, Circumstances())
    values = {stat_key(name): text for name, text in action.values.items()}
    for key in attempt.kind.takes:
        with suppress(Refusal):  # What cannot be written as a roll stays a formula.
            if roles_in(term := attempt.value(key)) == {"action", "actor"}:
                values[key] = notation(term, Working.of_fixed(RandomDice.seeded(0)))
    return Action(action.name, action.kind, values, tags=action.tags, value=action.value)


@limited_depth()
def value_of_formula(
    book: Rulebook, sheet: Sheet, formula: Formula, dice: Dice | None = None
) -> int:
    term = Stats(Graph(), book, sheet).formula(formula)
    return int(
        Working.of_fixed(dice or (RandomDice.seeded(0) if term.throws else _NO_DICE)).value(term)
    )
