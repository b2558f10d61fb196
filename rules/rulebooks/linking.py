"""Fills in the names of a rulebook's formulas from sheets, giving terms."""

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Literal, NamedTuple

from rules.dice.formulas import Call, Formula, Name, names_in, parse_formula
from rules.dice.pool import Pool
from rules.dice.scoring import Scoring
from rules.dice.tree import Chain, Group, Number, Wrapped
from rules.refusal import Refusal
from rules.rulebooks.model import FACTS, PLAYER, Kind, Outcome, Rulebook, is_fact, nearest
from rules.rulebooks.readings import Reading, as_pool, highest_possible, read_pool
from rules.rulebooks.sheet import (
    RANGED,
    Action,
    Sheet,
    condition_key,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, Label, Role, Term, Variable, inside

GIVER = "giver"


class Circumstances(NamedTuple):
    modifier: int = 0
    edge: int = 0
    extra_harm: int = 0
    """Added to an outcome's harm unless it is a miss."""
    values: tuple[tuple[str, int], ...] = ()
    """Numbers that stand in for the kind's values of these names."""
    target_stats: tuple[tuple[str, int], ...] = ()
    """Numbers that stand in for the target's stats of these names."""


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
        case "highest_possible":
            return highest_possible(graph, first)
        case "highest_die":
            return read_pool(graph, first, Reading("highest"))
        case "count_dice":
            return read_pool(graph, first, Reading("count"), *arguments[1:])
        case "!=":
            return graph.apply("!=", first, last)
        case "not":
            return graph.apply("=", first, false)
        case "and":
            return graph.either(first, graph.truth(last), false)
        case "or":
            return graph.either(first, graph.number(1), graph.truth(last))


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
            try:
                self._terms[key] = link()
            finally:
                self._open.pop()
        return self._terms[key]


@lru_cache(maxsize=1024)
def _track_variables(
    role: Literal["actor", "target"], names: tuple[str, ...]
) -> Mapping[str, Variable]:
    """Return each track and its maximum, by the key that a formula knows it by."""
    variables: dict[str, Variable] = {}
    for name in names:
        variables.setdefault(stat_key(name), Variable(role, name))
        variables.setdefault(f"{stat_key(name)}_max", Variable(role, name, is_maximum=True))
    return variables


class Stats:
    """One character's stats, with their conditions counted."""

    def __init__(
        self,
        graph: Graph,
        book: Rulebook,
        sheet: Sheet,
        role: Literal["actor", "target"] = "actor",
        *,
        varying: bool = False,
        attempt: "Attempt | None" = None,
    ) -> None:
        """With `varying`, tracks are read when it is rolled, and not from the sheet.

        Conditions can read the `attempt` that is being made, and find 0 outside one.
        """
        self._attempt = attempt
        self.graph, self.book, self.sheet = graph, book, sheet
        self._role: Role = role
        self._own = {stat_key(name): text for name, text in sheet.stats.items()}
        self._tracks, self._varying = _track_variables(role, tuple(sheet.tracks)), varying
        self._rules = book.rules_on(sheet)
        self._stats, self._bases = _Names(), _Names()

    def formula(
        self, formula: Formula, carrier: str = "", value: int = 0, adds_to: str = ""
    ) -> Term:
        """`carrier` and `value` are those of the condition whose formula it is.

        The stat that it `adds_to` is read as it is before conditions.
        """

        def find(name: Name) -> Term:
            is_own = stat_key(name.typed) == adds_to and not (name.of_target or name.of_moment)
            return self.base(name.typed) if is_own else self._find(name, carrier, value)

        return linked(self.graph, formula, find)

    def stat(self, name: str) -> Term:
        def link() -> Term:
            key = stat_key(name)
            added = [
                self.formula(rule.stats[key], rule.name, value, key)
                for rule, value in self._rules
                if key in rule.stats
            ]
            total = self.graph.total([self.base(name), *added])
            label = Label(name, self._role, on_sheet=key in self._own or key in self._tracks)
            return self.graph.term("named", label, total)

        return self._stats.once(name, link)

    def base(self, name: str) -> Term:
        """Before conditions."""
        return self._bases.once(name, lambda: self._base(name))

    def _find(self, name: Name, carrier: str, value: int) -> Term:
        if not (name.of_target or name.of_moment):
            return self.stat(name.typed)
        if not carrier:
            owner = "target" if name.of_target else "this"
            raise Refusal(f"{owner}.{name.typed} can only be used in an action or a condition.")
        key, attempt = stat_key(name.typed), self._attempt
        if name.of_moment and key == "value":
            return self.graph.number(value)
        if attempt is None:
            return self.graph.number(0)
        if name.of_target:
            return (attempt.target if self._role == "actor" else attempt.actor).stat(name.typed)
        return attempt.giver(self._role, carrier) if key == "giver" else attempt.fact(name.typed)

    def _base(self, name: str) -> Term:
        key = stat_key(name)
        if variable := self._tracks.get(key):
            if self._varying:
                return self.graph.variable(variable)
            held = self.sheet.tracks[variable.name]
            return self.graph.number(held.maximum if variable.is_maximum else held.current)
        track = key if key in self.book.tracks else key.removesuffix("_max")
        if track in self.book.tracks:
            return self._unmade(track, is_maximum=key != track)
        if key in self._own:
            return self.formula(parse_formula(self._own[key]))
        if key in self.book.stats:
            return self.formula(self.book.stats[key].formula)
        if key == PLAYER:
            return self.graph.number(0)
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
        *,
        kind: Kind | None = None,
        varying: bool = False,
    ) -> None:
        """`kind` is for an action that brings its own. `varying` is as for `Stats`."""
        self.graph, self.book, self.action = graph, book, action
        self.kind = kind or book.kind_of(action)
        for name, number in given.target_stats:
            target = target.with_stat(name, str(number))
        self.actor = Stats(graph, book, actor, varying=varying, attempt=self)
        self.target = Stats(graph, book, target, "target", varying=varying, attempt=self)
        self._given = given
        self._values = _Names()
        parts = (part for text in action.values.values() for part in damage_parts(text))
        self.types = list(dict.fromkeys(damage_type for _, damage_type in parts if damage_type))

    def formula(self, formula: Formula, within: str = "", *, written: bool = False) -> Term:
        """`written` says that it is the action's own formula, and not its kind's."""
        of_cause = self.kind.answers or (written and self.action.trigger is not None)
        return linked(self.graph, formula, lambda name: self._find(name, within, of_cause))

    def trigger_test(self) -> Term:
        trigger = self.action.trigger
        return self.formula(parse_formula((trigger and trigger.test) or "1"), written=True)

    def fact(self, typed: str, *, of_cause: bool = False) -> Term:
        """Return what `this.` names. With `of_cause`, it describes the action being answered."""
        key, action = stat_key(typed), self.action
        if key in ("value", "slot"):
            return self.graph.number(action.value)
        if key == "giver":
            return self.giver("actor", action.carrier)
        names = (stat_key(each.name) for each in self.actor.sheet.actions)
        if not (is_fact(key) or key in self.book.action_words or key in names):
            known = (*FACTS, *self.book.tags, *(each.name for each in self.actor.sheet.actions))
            raise Refusal(f"There is no this.{typed}.{nearest(key, known)}")
        if of_cause or is_fact(key):
            return self.graph.variable(Variable("this", key))
        return self.description(key)

    def giver(self, bearer: Role, condition: str) -> Term:
        """Return whether the other party gave one of the two their condition."""
        return self.graph.variable(Variable("this", f"{GIVER} {bearer} {condition_key(condition)}"))

    def description(self, key: str) -> Term:
        """Return one of the action's values, or whether it has this kind, tag, name or stat."""
        action, kind = self.action, self.kind
        if key in kind.takes or key in kind.rolls:
            is_kind_too = key == stat_key(kind.name)
            return self.graph.number(1) if is_kind_too else self.value(key)
        words = [kind.name, action.name, *action.tags]
        words += ["attack"] * kind.is_attack + ["area"] * action.area
        words += ["spell"] * (action.level is not None) + ["always_hits"] * action.always_hits
        words += ["cantrip"] * (action.level == 0)
        for taken, value in kind.takes.items():
            parts = damage_parts(look_up(action.values, taken) or "")
            formulas = [parse_formula(part) for part, _ in parts if part] or [value.formula]
            words += [name.typed for each in formulas for name in names_in(each)]
        return self.graph.number(int(key in map(stat_key, words)))

    def value(self, key: str) -> Term:
        return self._values.once(key, lambda: self._value(key))

    def tests(self) -> list[Term]:
        """The `when` of each outcome but the last."""
        return [self.formula(it.when) for it in self.kind.outcomes if it.when is not None]

    def amount(self, formula: Formula | None) -> Term:
        return self.graph.number(0) if formula is None else self.graph.held(self.formula(formula))

    def harm(self, outcome: Outcome) -> Term:
        """Return the harm before the target's resistances. A type below 0 counts as 0."""
        graph = self.graph
        if outcome.harm is None:
            return graph.number(0)
        term = self.formula(outcome.harm)
        if len(self.types) > 1:
            term = self._without_negative_types(term)
        if self._given.extra_harm and outcome.grade != "miss":
            term = graph.apply("+", term, graph.number(self._given.extra_harm))
        return graph.held(term)

    def shares(self, harm: Term) -> list[tuple[Term, str]]:
        """Split harm by type. Each answers for what it adds to the types before it."""
        if len(self.types) < 2:
            return [(harm, "".join(self.types))]
        shares, before = [], self.graph.number(0)
        for index, damage_type in enumerate(self.types):
            so_far = self._without(harm, self.types[index + 1 :])
            shares.append((self.graph.held(self.graph.apply("-", so_far, before)), damage_type))
            before = so_far
        return shares

    def changes(self, outcome: Outcome, *, of_target: bool) -> dict[str, Term]:
        chosen = (change for change in outcome.changes if change.of_target == of_target)
        return {change.track: self.formula(change.formula) for change in chosen}

    def _without_negative_types(self, harm: Term) -> Term:
        graph, counts = self.graph, {}
        for damage_type in self.types:
            parts = [
                term
                for term in inside(harm)
                if term.operation == "typed" and term.data == damage_type
            ]
            if any(term.data in ("-", "negative") for term in inside(*parts)):
                counts[damage_type] = graph.apply(">", graph.total(parts), graph.number(0))

        def held(term: Term) -> Term | None:
            if term.operation != "typed" or term.data not in counts:
                return None
            choice = graph.apply("+", counts[term.data], graph.number(1))
            kept = graph.term("pick", None, choice, graph.number(0), *term.arguments)
            return graph.term("typed", term.data, kept)

        return graph.rebuilt(harm, held) if counts else harm

    def _without(self, term: Term, types: list[str]) -> Term:
        zero = self.graph.number(0)
        return self.graph.rebuilt(
            term, lambda it: zero if it.operation == "typed" and it.data in types else None
        )

    def _find(self, name: Name, within: str, of_cause: bool) -> Term:
        key = stat_key(name.typed)
        if name.of_target:
            return self.target.stat(name.typed)
        if name.of_moment:
            return self.fact(name.typed, of_cause=of_cause)
        if key != within and (key in self.kind.takes or key in self.kind.rolls):
            return self.value(key)
        if key in ("modifier", "edge"):
            return self.graph.number(getattr(self._given, key))
        return self.actor.stat(name.typed)

    def _value(self, key: str) -> Term:
        name, formula, _ = self.kind.takes.get(key) or self.kind.rolls[key]
        if (number := dict(self._given.values).get(key)) is not None:
            term = self.graph.number(number)
        elif key == RANGED and self.action.can_be_thrown:
            term = self.graph.truth(self.fact("distance"))
        elif key in self.kind.takes and (text := look_up(self.action.values, key)) is not None:
            term = self.graph.total(
                self.graph.term("typed", kind, self._written(part, key))
                for part, kind in damage_parts(text)
            )
        elif key == RANGED and self.action.is_shot:
            term = self.graph.number(1)
        else:
            term = self.formula(formula, key)
        if key in self.kind.pools:
            term = as_pool(self.graph, term)
        return self.graph.term("named", Label(name, "action"), term)

    def _written(self, text: str, key: str) -> Term:
        formula = parse_formula(text)
        if key in self.kind.highest and isinstance(formula, Chain):
            dice = [formula.first, *(part for _, part in formula.steps)]
            is_sum = all(sign == "+" for sign, _ in formula.steps)
            if is_sum and all(isinstance(part, Pool) for part in dice):
                return _group(self.graph, Scoring(len(dice) - 1, 0), list(map(self.formula, dice)))
        return self.formula(formula, key, written=True)


def roles_in(term: Term) -> set[Role]:
    return {it.data.role for it in inside(term) if it.operation == "named"}
