"""Fills in the names of a rulebook's formulas from sheets, giving terms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce

from rules.dice.formulas import Call, Formula, Name, parse_formula
from rules.dice.pool import Pool
from rules.dice.scoring import Scoring
from rules.dice.tree import Chain, Group, Number, Wrapped
from rules.names import name_key
from rules.refusal import Refusal
from rules.rulebooks.model import Grade, Outcome, Rulebook, nearest
from rules.rulebooks.sheet import Action, Sheet, damage_parts, look_up, stat_key
from rules.rulebooks.terms import Graph, Label, Role, Term, inside


@dataclass(frozen=True, slots=True)
class Circumstances:
    modifier: int = 0
    edge: int = 0
    extra_harm: int = 0
    """Added to an outcome's harm unless it is a miss."""
    house_values: tuple[tuple[str, int], ...] = ()
    """What the game's settings put in place of a kind's values of these names."""
    grade: Grade | None = None
    """Settled by other dice, so that the kind's own tests are not made."""


def linked(graph: Graph, formula: Formula, find: Callable[[Name], Term]) -> Term:
    match formula:
        case Number():
            return graph.number(formula.value)
        case Pool():
            return graph.throw(formula, graph.number(formula.count))
        case Name():
            return find(formula)
        case Wrapped():
            function = {"-": "negative", "": "brackets"}.get(formula.function, formula.function)
            return graph.apply(function, linked(graph, formula.inner, find))
        case Chain():
            term = linked(graph, formula.first, find)
            for sign, part in formula.steps:
                exact = formula.exact and sign == "/"
                term = graph.apply("÷" if exact else sign, term, linked(graph, part, find))
            return term
        case Group():
            return _group(
                graph, formula.scoring, [linked(graph, it, find) for it in formula.members]
            )
        case Call():
            return _call(graph, formula, [linked(graph, it, find) for it in formula.arguments])


def _group(graph: Graph, scoring: Scoring, members: list[Term]) -> Term:
    others = len(members) - 1
    if sign := {Scoring(others, 0): "max", Scoring(0, others): "min"}.get(scoring):
        return reduce(lambda left, right: graph.apply(sign, left, right), members)
    return graph.apply(scoring, *members)


def _call(graph: Graph, call: Call, arguments: list[Term]) -> Term:
    first, last, false = arguments[0], arguments[-1], graph.number(0)
    match call.function:
        case "pick":
            return graph.term("pick", None, *arguments)
        case "dice":
            return graph.throw(call.dice, first)
        case "dice_of":
            return graph.dice_of(first, {})
        case "!=":
            return graph.apply("!=", first, last)
        case "not":
            return graph.apply("=", first, false)
        case "and":
            return graph.either(first, graph.apply("!=", last, false), false)
        case "or":
            return graph.either(first, graph.number(1), graph.apply("!=", last, false))


class _Names:
    """Links each name once, and refuses one that depends on itself."""

    def __init__(self) -> None:
        self._terms: dict[str, Term] = {}
        self._open: list[str] = []

    def once(self, name: str, link: Callable[[], Term]) -> Term:
        if (key := stat_key(name)) not in self._terms:
            if key in self._open:
                circle = " → ".join([*self._open[self._open.index(key) :], key])
                raise Refusal(f"{name} depends on itself ({circle}).")
            self._open.append(key)
            self._terms[key] = link()
            self._open.pop()
        return self._terms[key]


class Stats:
    """One character's stats, with their conditions counted."""

    def __init__(
        self,
        graph: Graph,
        book: Rulebook,
        sheet: Sheet,
        role: Role = "actor",
        tracks: Mapping[str, Term] | None = None,
    ) -> None:
        """`tracks` stand in for the sheet's own, and for their maximums."""
        self.graph, self.book, self.sheet, self._role = graph, book, sheet, role
        self._own = {stat_key(name): text for name, text in sheet.stats.items()}
        self._tracks = dict(tracks or {})
        for name, track in sheet.tracks.items():
            self._tracks.setdefault(stat_key(name), graph.number(track.current))
            self._tracks.setdefault(f"{stat_key(name)}_max", graph.number(track.maximum))
        held = dict.fromkeys(map(name_key, sheet.conditions))
        self._conditions = [book.conditions[it] for it in held if it in book.conditions]
        self._stats, self._bases = _Names(), _Names()

    def formula(self, formula: Formula) -> Term:
        return linked(self.graph, formula, self._find)

    def stat(self, name: str) -> Term:
        def link() -> Term:
            key = stat_key(name)
            added = [self.formula(it[key]) for it in self._conditions if key in it]
            total = self.graph.total([self.base(name), *added])
            label = Label(name, self._role, on_sheet=key in self._own or key in self._tracks)
            return self.graph.term("named", label, total)

        return self._stats.once(name, link)

    def base(self, name: str) -> Term:
        """Before conditions."""
        return self._bases.once(name, lambda: self._base(name))

    def _find(self, name: Name) -> Term:
        if name.of_target:
            raise Refusal(f"target.{name.typed} can only be used in an action.")
        return self.stat(name.typed)

    def _base(self, name: str) -> Term:
        key = stat_key(name)
        if key in self._tracks:
            return self._tracks[key]
        track = key if key in self.book.tracks else key.removesuffix("_max")
        if track in self.book.tracks:
            return self._unmade(track, is_maximum=key != track)
        if key in self._own:
            return self.formula(parse_formula(self._own[key]))
        if key in self.book.stats:
            return self.formula(self.book.stats[key].formula)
        known = [*self.book.stat_names, *self.sheet.stats, *self.sheet.tracks]
        raise Refusal(f"There is no stat called “{name}”.{nearest(name, known)}")

    def _unmade(self, track: str, is_maximum: bool) -> Term:
        keys = (track, f"{track}_max")
        given = {key: parse_formula(self._own[key]) for key in keys if key in self._own}
        given = given or {it: self.book.stats[it].formula for it in keys if it in self.book.stats}
        wanted, other = reversed(keys) if is_maximum else keys
        if wanted not in given:
            return self.base(other)
        most = self.base(other) if other in given and not is_maximum else None
        return self.graph.held(self.formula(given[wanted]), most)


class Attempt:
    """One action against one target."""

    def __init__(
        self,
        graph: Graph,
        book: Rulebook,
        action: Action,
        actor: Sheet,
        target: Sheet,
        given: Circumstances,
        shared: dict[str, Term] | None = None,
    ) -> None:
        """`shared` holds the values that are rolled once for all the action's targets."""
        self.graph, self.book, self.action = graph, book, action
        self.kind = book.kind_of(action)
        self.actor = Stats(graph, book, actor)
        self.target = Stats(graph, book, target, "target")
        self._given = given
        self._shared = {} if shared is None else shared
        self._values = _Names()
        parts = (part for text in action.values.values() for part in damage_parts(text))
        self._types = list(dict.fromkeys(kind for _, kind in parts if kind))

    def formula(self, formula: Formula, within: str = "") -> Term:
        return linked(self.graph, formula, lambda name: self._find(name, within))

    def value(self, key: str) -> Term:
        return self._shared.get(key) or self._values.once(key, lambda: self._value(key))

    def tests(self) -> list[Term]:
        """The `when` of each outcome but the last."""
        return [self.formula(it.when) for it in self.kind.outcomes if it.when is not None]

    def amount(self, formula: Formula | None) -> Term:
        return self.graph.number(0) if formula is None else self.graph.held(self.formula(formula))

    def harm(self, outcome: Outcome) -> Term:
        """Before the target's resistances."""
        if outcome.harm is None:
            return self.graph.number(0)
        term = self.formula(outcome.harm)
        if self._given.extra_harm and outcome.grade != "miss":
            term = self.graph.apply("+", term, self.graph.number(self._given.extra_harm))
        return self.graph.held(term)

    def resisted(self, harm: Term) -> Term:
        """Each type of damage answers for the harm that it adds to the types before it."""
        graph, sheet = self.graph, self.target.sheet
        if not {*sheet.resists, *sheet.immune, *sheet.vulnerable} & {*self._types}:
            return harm
        shares, before = [], graph.number(0)
        for index, kind in enumerate(self._types):
            so_far = self._without(harm, self._types[index + 1 :])
            share, before = graph.apply("-", so_far, before), so_far
            if kind in sheet.resists:
                share = graph.apply("/", share, graph.number(2))
            if kind in sheet.vulnerable:
                share = graph.apply("*", share, graph.number(2))
            if kind not in sheet.immune:
                shares.append(share)
        return graph.held(graph.total(shares))

    def changes(self, outcome: Outcome, *, of_target: bool) -> dict[str, Term]:
        if of_target and self._types and {*self._types} <= {*self.target.sheet.immune}:
            return {}
        chosen = (it for it in outcome.changes if it.of_target == of_target)
        return {it.track: self.formula(it.formula) for it in chosen}

    def down_after(self, outcome: Outcome) -> Term:
        graph, sheet = self.graph, self.target.sheet
        harm = self.resisted(self.harm(outcome))
        lost = graph.held(graph.apply("-", harm, graph.number(sheet.temporary)))
        changes = self.changes(outcome, of_target=True)
        tracks = {}
        for key, name in self.book.tracks.items():
            moves = [self.target.base(key), changes.get(name) or graph.number(0)]
            if name == self.book.first_track:
                moves.append(graph.apply("-", self.amount(outcome.heal), lost))
            tracks[key] = graph.held(graph.total(moves), self.target.stat(f"{key}_max"))
            tracks[f"{key}_max"] = self.target.base(f"{key}_max")
        gives = self.action.gives if outcome.grade != "miss" else None
        added = filter(None, (outcome.condition, gives.condition if gives else ""))
        after = Stats(
            graph, self.book, sheet.with_conditions(added, outcome.clears), "target", tracks
        )
        return graph.apply("!=", after.formula(self.book.down), graph.number(0))

    def _without(self, term: Term, types: list[str]) -> Term:
        zero = self.graph.number(0)
        return self.graph.rebuilt(
            term, lambda it: zero if it.operation == "typed" and it.data in types else None
        )

    def _find(self, name: Name, within: str) -> Term:
        key = stat_key(name.typed)
        if name.of_target:
            return self.target.stat(name.typed)
        if key != within and (key in self.kind.takes or key in self.kind.rolls):
            return self.value(key)
        if key in ("modifier", "edge"):
            return self.graph.number(getattr(self._given, key))
        return self.actor.stat(name.typed)

    def _value(self, key: str) -> Term:
        name, formula = self.kind.takes.get(key) or self.kind.rolls[key]
        if (number := dict(self._given.house_values).get(key)) is not None:
            term = self.graph.number(number)
        elif key in self.kind.takes and (text := look_up(self.action.values, key)) is not None:
            term = self.graph.total(
                self.graph.term("typed", kind, self.formula(parse_formula(part), key))
                for part, kind in damage_parts(text)
            )
        else:
            term = self.formula(formula, key)
        term = self.graph.term("named", Label(name, "action"), term)
        if key in self.kind.takes and "target" not in roles_in(term):
            self._shared[key] = term
        return term


def roles_in(term: Term) -> set[Role]:
    return {it.data.role for it in inside(term) if it.operation == "named"}
