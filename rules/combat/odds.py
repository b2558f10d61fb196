"""The exact odds of an act, from the same compiled form as its rolls."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from rules.combat.blows import Blow, Vitals
from rules.combat.decisions import Act
from rules.combat.facts import Situation
from rules.combat.fight import Fight
from rules.combat.harm import harm_by_type
from rules.combat.resolving import play_out, swing_for
from rules.combat.state import Combatant, Tracker
from rules.dice.odds import percent
from rules.refusal import Refusal
from rules.rulebooks.compiled import Matchup, matchup_of
from rules.rulebooks.linking import Attempt, Circumstances
from rules.rulebooks.model import Example, Rulebook
from rules.rulebooks.odds import PATIENT, QUICK, TOGETHER, Solver, TooCostly, mean
from rules.rulebooks.rolling import Roller
from rules.rulebooks.sheet import Action, Sheet, Track
from rules.rulebooks.terms import Graph, Term, inside, limited_depth

_MOST_KNOWN = 500
_MOST_BRANCHES = 200_000
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True, slots=True)
class ActionOdds:
    outcomes: dict[str, float]
    harm: float
    downs: float

    def rounded(self) -> "ActionOdds":
        outcomes = {name: round(chance, 4) for name, chance in self.outcomes.items()}
        return ActionOdds(outcomes, round(self.harm, 4), round(self.downs, 4))

    def __str__(self) -> str:
        outcomes = ", ".join(
            f"{name} {percent(round(chance, 12))}" for name, chance in self.outcomes.items()
        )
        downs = percent(round(self.downs, 12))
        return f"{outcomes}. Mean harm {self.harm:.2f}; downs the target {downs}."


def chance_to_land(fight: Fight, act: Act, target: Combatant) -> float | None:
    """Return the chance that an act's first action does not miss.

    It is None if the action cannot miss, would fail, or would take long enough to delay a press.
    """
    actor, move = act.actor, act.moves[0]
    if move.action.always_hits or all(each.grade != "miss" for each in move.kind.outcomes):
        return None
    try:
        swing = swing_for(fight, act, move, target)
        matchup = matchup_of(move, actor.profile, target.profile, swing.circumstances)
    except Refusal:  # Pressing the button will say what is wrong.
        return None
    facts = Situation(fight, actor, target, swing.facts)
    reader = Roller(fight.dice, actor.tracks, target.tracks, facts)
    variables = {term: reader.read(term.data) for term in matchup.tested_variables}
    if (case := tuple(variables.values())) not in matchup.chances:
        if len(matchup.chances) >= _MOST_KNOWN:
            matchup.chances.clear()
        matchup.chances[case] = _solved(matchup, variables)
    return matchup.chances[case]


def _solved(matchup: Matchup, variables: dict[Term, int]) -> float | None:
    solver, graph = Solver(matchup.test_terms, QUICK, variables), matchup.attempt.graph
    hits = [graph.number(each.grade != "miss") for each in matchup.attempt.kind.outcomes]
    try:
        with limited_depth():
            return mean(solver.over_outcomes(hits))
    except Refusal:
        return None


def example_odds(book: Rulebook, example: Example, steps: int = PATIENT) -> ActionOdds:
    given = Circumstances(example.modifier, example.edge)
    return action_odds(book, example.action, example.actor, example.target, given, steps)


@limited_depth()
def action_odds(
    book: Rulebook,
    action: Action,
    actor: Sheet,
    target: Sheet,
    given: Circumstances,
    steps: int = PATIENT,
) -> ActionOdds:
    """Return each outcome's chance, the mean harm, and the chance of downing the target.

    Every blow that the action could make is landed by the engine, with whatever it sets off.
    """
    attempt = Attempt(Graph(), book, action, actor, target, given)
    outcomes, names = attempt.kind.outcomes, list(book.tracks.values())
    blows = [_blow_term(attempt, index, names) for index in range(len(outcomes))]
    tests, fight = attempt.tests(), Fight(Tracker(), book, recording=False)
    facts = {term: 0 for term in inside(*blows, *tests) if term.operation == "variable"}
    victim = fight.meet(target.name or "target", target)
    chances, harm, downs = dict.fromkeys((each.name for each in outcomes), 0.0), 0.0, 0.0
    branches = count()
    for (index, ends, shares, heal, changes), chance in (
        Solver(tests, steps, facts).over_outcomes(blows).items()
    ):
        outcome = outcomes[index]
        tracks = target.tracks | {
            name: Track(*pair) for name, pair in zip(names, ends, strict=True)
        }
        before = Vitals(tracks, target.temporary, target.conditions)
        blow = Blow(
            tuple(zip(shares, attempt.types or [""], strict=True)), outcome.grade, action.tags
        )
        moved = attempt.changes(outcome, of_target=True)
        blow.heal, blow.changes = heal, tuple(zip(moved, changes, strict=True))
        gives = action.gives.condition if action.gives and outcome.grade != "miss" else ""
        blow.gives = tuple(map(book.read_condition, filter(None, (*outcome.conditions, gives))))
        blow.clears, blow.lowers = outcome.clears, outcome.lowers
        fight.restore(victim, before)
        chances[outcome.name] += chance
        harm += chance * sum(harm_by_type(victim, blow).values())
        downs += chance * _chance_of_downing(fight, victim, before, blow, branches)
    return ActionOdds(chances, harm, downs)


def _blow_term(attempt: Attempt, index: int, tracks: list[str]) -> Term:
    """Return a term whose value is all that an outcome needs in order to land."""
    graph, outcome, target = attempt.graph, attempt.kind.outcomes[index], attempt.target

    def together(terms: Iterable[Term]) -> Term:
        return graph.apply(TOGETHER, graph.number(0), *terms)

    ends = (together([target.base(name), target.base(f"{name}_max")]) for name in tracks)
    shares = (term for term, _ in attempt.shares(attempt.harm(outcome)))
    changes = attempt.changes(outcome, of_target=True).values()
    parts = [together(ends), together(shares), attempt.amount(outcome.heal), together(changes)]
    return together([graph.number(index), *parts])


class _Branch(Exception):
    """A die is needed beyond those that were given."""


class _PathDice:
    def __init__(self, faces: tuple[int, ...]) -> None:
        self._faces = iter(faces)

    def roll(self, sides: int, /) -> int:
        if (face := next(self._faces, None)) is None:
            raise _Branch(sides)
        return face


def _chance_of_downing(
    fight: Fight, victim: Combatant, before: Vitals, blow: Blow, branches: Iterator[int]
) -> float:
    """Land the blow with every fall of the dice that its triggers roll."""
    total, paths = 0.0, [(tuple[int, ...](), 1.0)]
    while paths:
        if next(branches) > _MOST_BRANCHES:
            raise TooCostly
        faces, chance = paths.pop()
        fight.restore(victim, before)
        fight.dice, fight.events = _PathDice(faces), []
        try:
            play_out(fight, None, victim, blow)
        except _Branch as branch:
            [sides] = branch.args
            if chance > _NEGLIGIBLE:
                paths += [((*faces, face), chance / sides) for face in range(1, sides + 1)]
        else:
            total += chance * victim.is_down
    return total
