"""Settling an action: first what it does to each target, and then doing that to their sheets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rules.names import name_key
from rules.randomness import Dice
from rules.refusal import Refusal
from rules.rulebooks.characters import value_of
from rules.rulebooks.linking import Attempt, Circumstances
from rules.rulebooks.model import Grade, Rulebook
from rules.rulebooks.rolling import Roller, Step
from rules.rulebooks.sheet import Action, Gives, Sheet, Track, stat_key
from rules.rulebooks.terms import Graph, Term, limited_depth


@dataclass(frozen=True, slots=True)
class Effect:
    """What happens to one character."""

    harm: int = 0
    heal: int = 0
    changes: dict[str, int] = field(default_factory=dict)
    gives: tuple[Gives, ...] = ()
    clears: tuple[str, ...] = ()
    temporary: int = 0
    suit: Literal["", "ruined", "intact"] = ""
    """What becomes of a space suit that they wear."""


@dataclass(frozen=True, slots=True)
class Result:
    """An action's outcome against one target."""

    outcome: str
    grade: Grade
    effect: Effect
    detail: str = ""
    steps: tuple[Step, ...] = ()
    unresisted: int = 0
    """The harm before the target's resistances."""
    deciding: int = 0
    """How many of the steps settled the outcome. The rest gave its amounts."""


@limited_depth()
def roll_action(
    book: Rulebook,
    action: Action,
    actor: Sheet,
    targets: Sequence[Sheet],
    given: Circumstances,
    dice: Dice,
) -> tuple[list[Result], Effect]:
    """The result for each target, and the effect on the actor, which includes the cost."""
    if len(targets) > 1 and not action.area:
        raise Refusal(
            f"{action.name} takes one target. Pick one, or add “area” to it on the sheet."
        )
    own: Counter[str] = Counter()
    for name, cost in action.costs.items():
        if (track := actor.track(name)) is None or track.current < cost:
            left = track.current if track else 0
            raise Refusal(f"{action.name} costs {cost} {name}, and {actor.name} has {left}.")
        own[name] -= cost
    graph, roller, results = Graph(), Roller(dice), []
    shared: dict[str, Term] = {}
    for target in targets:
        attempt = Attempt(graph, book, action, actor, target, given, shared)
        result, changes = _settled(attempt, roller, given.grade)
        results.append(result)
        own.update(changes)
    return results, Effect(changes={name: it for name, it in own.items() if it})


@limited_depth()
def roll_values(book: Rulebook, action: Action, actor: Sheet, dice: Dice) -> list[Step]:
    """The action's dice alone, for a GM who judges the result."""
    attempt, roller = Attempt(Graph(), book, action, actor, Sheet(), Circumstances()), Roller(dice)
    terms = [attempt.value(key) for key in (*attempt.kind.rolls, *attempt.kind.takes)]
    for term in terms:
        roller.value(term)
    return [step for term in terms for step in roller.steps(term) if "target" not in step.roles]


def _settled(
    attempt: Attempt, roller: Roller, grade: Grade | None
) -> tuple[Result, dict[str, int]]:
    outcomes = attempt.kind.outcomes
    if grade:
        tests = []
        fitting = (it for it in reversed(outcomes) if it.grade == grade)
    else:
        tests = attempt.tests()
        fitting = (it for it, test in zip(outcomes, tests, strict=False) if roller.value(test))
    outcome = next(fitting, outcomes[-1])
    steps = [step for test in tests for step in roller.steps(test, fixed=True)]
    deciding = len(steps)

    def worked_out(name: str, term: Term) -> int:
        step = roller.step(name, term)
        steps.extend(roller.steps(term))
        if step.working != str(step.value):
            steps.append(step)
        return step.value

    def changes(*, of_target: bool) -> dict[str, int]:
        terms = attempt.changes(outcome, of_target=of_target)
        return {name: worked_out(name, term) for name, term in terms.items()}

    harm = attempt.harm(outcome)
    unresisted = worked_out("harm", harm)
    heal = worked_out("heal", attempt.amount(outcome.heal))
    theirs = changes(of_target=True)
    own = changes(of_target=False)
    detail = ""
    if outcome.detail:
        formula, words = outcome.detail
        detail = words[min(max(roller.value(attempt.formula(formula)), 1), len(words)) - 1]
    gives = [Gives(outcome.condition)] if outcome.condition else []
    if attempt.action.gives and outcome.grade != "miss":
        gives.append(attempt.action.gives)
    effect = Effect(
        roller.value(attempt.resisted(harm)), heal, theirs, tuple(gives), outcome.clears
    )
    result = Result(outcome.name, outcome.grade, effect, detail, tuple(steps), unresisted, deciding)
    return result, own


def combined(effects: Iterable[Effect]) -> Effect:
    """As one, so that each track moves once."""
    total = Effect()
    for it in effects:
        changes = Counter(total.changes)
        changes.update(it.changes)
        total = Effect(
            total.harm + it.harm,
            total.heal + it.heal,
            dict(changes),
            total.gives + it.gives,
            total.clears + it.clears,
            total.temporary + it.temporary,
            total.suit or it.suit,
        )
    return total


def moved(book: Rulebook | None, sheet: Sheet, effect: Effect) -> Sheet:
    """With the effect on its tracks. Conditions are left to whoever keeps their time."""
    absorbed = min(sheet.temporary, effect.harm)
    moves: list[tuple[str, int]] = list(effect.changes.items())
    if first := first_track(book, sheet):
        moves.append((first, effect.heal - effect.harm + absorbed))
    return replace(
        sheet,
        temporary=sheet.temporary - absorbed + effect.temporary,
        tracks={name: _moved(book, sheet, name, moves) for name in sheet.tracks},
    )


def reversal(before: Sheet, after: Sheet, effect: Effect) -> Effect:
    changes = {name: it.current - after.tracks[name].current for name, it in before.tracks.items()}
    held, cleared = set(map(name_key, before.conditions)), set(map(name_key, effect.clears))
    return Effect(
        changes={name: it for name, it in changes.items() if it},
        gives=tuple(Gives(it) for it in before.conditions if name_key(it) in cleared),
        clears=tuple(it.condition for it in effect.gives if name_key(it.condition) not in held),
        temporary=before.temporary - after.temporary,
        suit="intact" if effect.suit == "ruined" else "",
    )


def first_track(book: Rulebook | None, sheet: Sheet) -> str | None:
    """The track that harm and healing go to, if the sheet has it."""
    name = book.first_track if book else "HP"
    return name if sheet.track(name) else None


def _moved(book: Rulebook | None, sheet: Sheet, name: str, moves: list[tuple[str, int]]) -> Track:
    track = sheet.tracks[name]
    if not (by := sum(amount for it, amount in moves if stat_key(it) == stat_key(name))):
        return track
    most = value_of(book, sheet, f"{name}_max") if book and sheet.conditions else track.maximum
    return Track(max(min(track.current + by, most), 0), track.maximum)
