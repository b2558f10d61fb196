"""Reads a rulebook's TOML, refusing a faulty one whole and naming the key at fault."""

import tomllib
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, get_args

from rules.dice.formulas import Call, Formula, Name, is_name, names_in, parse_formula, parts_of
from rules.dice.tree import Number
from rules.names import find_named, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import check_action, read_gives
from rules.rulebooks.linking import Attempt, Circumstances, Stats
from rules.rulebooks.model import (
    FACTS,
    PLAYER,
    Change,
    ConditionRule,
    Example,
    Grade,
    Kind,
    Outcome,
    Rest,
    Rulebook,
    Value,
    is_fact,
    nearest,
)
from rules.rulebooks.sheet import (
    Action,
    Condition,
    Gives,
    Sheet,
    Trigger,
    TriggerAim,
    TriggerMoment,
    condition_key,
    stat_key,
)
from rules.rulebooks.terms import Graph, limited_depth
from rules.rulebooks.toml_shapes import (
    Table,
    entries_in,
    label_in,
    labels_in,
    one_of,
    table_with,
    typed_as,
)

SHIPPED = ("2d6", "cairn", "d20", "old-school", "percentile")
MAX_BYTES = 100_000
MAX_FORMULAS = 500
MAX_EXAMPLES = 100

_TOP = ("conditions", "rests", "checks", "examples", "turn", "tags", "triggers")
_OUTCOME = ("when", "harm", "heal", "change", "condition", "clears", "lowers", "detail")
_TRIGGER = ("when", "at", "even_down", "kind", "with", "gives", "rolls", "outcomes")
_CONDITION_LISTS = ("includes", "resists", "immune", "vulnerable")
_CONDITION_FLAGS = ("ends_with_fight", "harmful", "gone")
_EXAMPLE = ("with", "actor", "target", "actor_conditions", "target_conditions", "modifier", "edge")


@cache
def shipped(name: str) -> Rulebook:
    name = find_named(name, SHIPPED, noun="rulebook", hint=f"Choose from {', '.join(SHIPPED)}.")
    return read_rulebook((files(__package__) / "shipped" / f"{name}.toml").read_text("utf-8"))


@lru_cache(maxsize=128)
@limited_depth()
def read_rulebook(text: str) -> Rulebook:
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise Refusal(f"A rulebook can be at most {MAX_BYTES // 1000} kB.")
    try:
        data = tomllib.loads(text)
    except ValueError as fault:
        raise Refusal(f"This is not valid TOML: {fault}.") from None
    return _Reader().read(data, text)


class _Reader:
    def __init__(self) -> None:
        self._count = 0
        self._stats: dict[str, str] = {}
        self._tracks: dict[str, str] = {}
        self._used: set[Name] = set()
        self._trigger_kinds: dict[str, Kind] = {}
        self._triggers: dict[str, Action] = {}
        """By their place in the file."""

    def read(self, data: Table, text: str) -> Rulebook:
        table_with(data, "", ("format", "name", "tracks", "down", "stats", "actions"), _TOP)
        if typed_as(data["format"], int, "format") != 1:
            raise Refusal("format: this release reads only format 1.")
        self._name_stats(data)
        stats = {"order": Value("order", Number(0))} | self._values(data["stats"], "stats")
        conditions = list(entries_in(data.get("conditions", {}), "conditions", names=False))
        book = Rulebook(
            label_in(data["name"], "name"),
            text,
            self._tracks,
            self._formula(data["down"], "down"),
            stats,
            {condition_key(entry[0]): self._condition(*entry) for entry in conditions},
            {
                stat_key(name): self._kind(name, it, place)
                for name, it, place in entries_in(data["actions"], "actions", names=False)
            },
            tuple(
                self._rest(*it) for it in entries_in(data.get("rests", {}), "rests", names=False)
            ),
            self._texts(data.get("checks", {}), "checks", names=False),
            budget=_budget(data.get("turn", {"action": 1})),
            tags=tuple(map(name_key, labels_in(data.get("tags", []), "tags"))),
            triggers=self._trigger_list(data.get("triggers", []), "triggers"),
            trigger_kinds=self._trigger_kinds,
        )
        if not book.kinds:
            raise Refusal("actions: give at least one kind, such as [actions.attack].")
        _check_circles(book)
        _check_included(book)
        for place, action in self._triggers.items():
            with placed(place):
                check_action(book, Sheet(), action)
        examples = typed_as(data.get("examples", []), list, "examples")
        if len(examples) > MAX_EXAMPLES:
            raise Refusal(f"examples: a rulebook can have at most {MAX_EXAMPLES}.")
        read = (self._example(book, it, f"examples[{n}]") for n, it in enumerate(examples, 1))
        return replace(book, examples=tuple(read))

    def _name_stats(self, data: Table) -> None:
        self._stats = {stat_key(name): name for name, _, _ in entries_in(data["stats"], "stats")}
        tracks = labels_in(data["tracks"], "tracks")
        self._tracks = {stat_key(name): name for name in tracks}
        if not tracks or len(self._tracks) < len(tracks):
            raise Refusal('tracks: name at least one, and each once, as in ["HP"].')
        for key, name in self._tracks.items():
            if not is_name(name):
                raise Refusal(f"tracks: “{name}” reads as dice or a number, or is not one word.")
            if key not in self._stats and f"{key}_max" not in self._stats:
                hint = nearest(name, self._stats.values())
                raise Refusal(f"tracks: {name} needs a formula in [stats].{hint}")
            self._stats |= {key: name, f"{key}_max": f"{name}_max"}
        self._stats.setdefault("order", "order")

    def _formula(
        self,
        value: Any,
        place: str,
        own: Collection[str] = (),
        takes: Collection[str] | None = None,
    ) -> Formula:
        """`own` are names beside the stats. `takes` is given inside an action."""
        self._count += not place.startswith("examples")
        if self._count > MAX_FORMULAS:
            raise Refusal(f"A rulebook can have at most {MAX_FORMULAS} formulas.")
        with placed(place):
            if type(value) not in (int, str):
                raise Refusal("a formula is a whole number, or text in quotes.")
            formula = parse_formula(str(value))
            for part in parts_of(formula):
                if isinstance(part, Name):
                    self._check_name(part, own, in_action=takes is not None)
                elif isinstance(part, Call) and part.function == "dice_of":
                    [name] = names_in(part)
                    if stat_key(name.typed) not in map(stat_key, takes or ()):
                        raise Refusal(f"dice_of needs a value of takes, and {name.typed} is none.")
        return formula

    def _check_name(self, name: Name, own: Collection[str], in_action: bool) -> None:
        if name.of_moment:
            if not is_fact(name.typed):
                raise Refusal(f"there is no this.{name.typed}.{nearest(name.typed, FACTS)}")
            if not (in_action or f"this.{stat_key(name.typed)}" in own):
                raise Refusal(f"this.{name.typed} can only be used in an action.")
            self._used.add(name)
            return
        if name.of_target and not in_action:
            raise Refusal(f"target.{name.typed} can only be used in an action.")
        others = () if name.of_target else (*own, *(("modifier", "edge") if in_action else ()))
        key = stat_key(name.typed)
        if key not in self._stats and key not in (PLAYER, *map(stat_key, others)):
            hint = nearest(name.typed, (*others, *self._stats.values()))
            raise Refusal(f"“{name.typed}” is not a known name.{hint or ' Add it to [stats].'}")
        self._used.add(Name(key, name.of_target))

    def _values(
        self,
        table: Any,
        place: str,
        own: Collection[str] = (),
        takes: Collection[str] | None = None,
    ) -> dict[str, Value]:
        values = {}
        for name, value, here in entries_in(table, place):
            key = stat_key(name)
            others = [it for it in own if stat_key(it) != key]
            is_stat = takes is None or key in (*self._stats, "modifier", "edge")
            formula = self._formula(value, here, others if is_stat else own, takes)
            if not is_stat and any(
                Name(stat_key(used.typed), used.of_target, used.of_moment) == Name(key)
                for used in names_in(formula)
            ):
                raise Refusal(f"{here}: {name} depends on itself.")
            values[key] = Value(name, formula)
        return values

    def _texts(
        self, table: Any, place: str, own: Collection[str] = (), *, names: bool = True
    ) -> dict[str, str]:
        entries = list(entries_in(table, place, names=names))
        for _, value, here in entries:
            self._formula(value, here, own)
        return {name: str(value) for name, value, _ in entries}

    def _condition(self, name: str, value: Any, place: str) -> ConditionRule:
        """A formula is never a list or a switch, so these keys cannot clash with a stat's name."""
        table = typed_as(value, dict, place)
        own = {key: item for key, item in table.items() if type(item) in (list, bool)}
        table_with(own, place, (), (*_CONDITION_LISTS, *_CONDITION_FLAGS, "triggers"))
        changes = {key: item for key, item in table.items() if key not in own}
        values = self._values(changes, place, ["this.value"])
        for stat, _ in values.values():
            with placed(f"{place}.{stat}"):
                self._check_name(Name(stat), (), in_action=False)
        includes, resists, immune, vulnerable = (
            tuple(map(name_key, labels_in(own.get(key, []), f"{place}.{key}")))
            for key in _CONDITION_LISTS
        )
        ends_with_fight, harmful, gone = (
            typed_as(own.get(key, False), bool, f"{place}.{key}") for key in _CONDITION_FLAGS
        )
        stats = {key: stat.formula for key, stat in values.items()}
        triggers = self._trigger_list(own.get("triggers", []), f"{place}.triggers")
        return ConditionRule(
            name,
            stats,
            includes,
            resists,
            immune,
            vulnerable,
            triggers,
            ends_with_fight,
            harmful,
            gone,
        )

    def _trigger_list(self, value: Any, place: str) -> tuple[Action, ...]:
        listed = enumerate(typed_as(value, list, place), 1)
        return tuple(self._trigger(item, f"{place}[{number}]") for number, item in listed)

    def _trigger(self, value: Any, place: str) -> Action:
        table = table_with(value, place, ("name", "on"), _TRIGGER)
        name = label_in(table["name"], f"{place}.name")
        if "when" in table:
            self._formula(table["when"], f"{place}.when", (), ())
        trigger = Trigger(
            one_of(table["on"], TriggerMoment, f"{place}.on"),
            str(table.get("when", "")),
            one_of(table.get("at", "self"), TriggerAim, f"{place}.at"),
            typed_as(table.get("even_down", False), bool, f"{place}.even_down"),
        )
        gives: Gives | None = None
        if "gives" in table:
            with placed(f"{place}.gives"):
                gives = read_gives(label_in(table["gives"], "gives", 200))
        kind = label_in(table["kind"], f"{place}.kind") if "kind" in table else ""
        if own := {key: table[key] for key in ("rolls", "outcomes") if key in table}:
            if kind:
                raise Refusal(f"{place}.kind: give a kind or outcomes, not both.")
            kind, self._trigger_kinds[place] = place, self._kind(name, own, place)
        if not (kind or gives):
            raise Refusal(f"{place}: say what it does, with kind, outcomes or gives.")
        given = entries_in(table.get("with", {}), f"{place}.with")
        values = {key: str(item) for key, item, _ in given}
        self._count += len(values)
        self._triggers[place] = Action(name, kind, values, gives=gives, trigger=trigger)
        return self._triggers[place]

    def _kind(self, name: str, value: Any, place: str) -> Kind:
        table = table_with(value, place, ("outcomes",), ("takes", "rolls", "rolls_apart"))
        taken, rolled = (
            typed_as(table.get(it, {}), dict, f"{place}.{it}") for it in ("takes", "rolls")
        )
        own, self._used = [*taken, *rolled], set()
        takes = self._values(taken, f"{place}.takes", own, taken)
        rolls = self._values(rolled, f"{place}.rolls", own, taken)
        for key in takes.keys() & rolls.keys():
            raise Refusal(f"{place}.rolls.{rolls[key].name}: takes has this name too.")
        listed = typed_as(table["outcomes"], list, f"{place}.outcomes")
        if not listed:
            raise Refusal(f"{place}.outcomes: give at least one.")
        outcomes: dict[str, Outcome] = {}
        for number, item in enumerate(listed, 1):
            outcome = self._outcome(item, here := f"{place}.outcomes[{number}]", own, taken)
            if number == len(listed) and outcome.when is not None:
                raise Refusal(
                    f"{here}.when: the last outcome, {outcome.name}, must have no “when”."
                )
            if number < len(listed) and outcome.when is None:
                raise Refusal(f"{here}.when: every outcome but the last needs a “when”.")
            if outcomes.setdefault(name_key(outcome.name), outcome) is not outcome:
                raise Refusal(f"{here}.name: two outcomes are called {outcome.name}.")
        uses = frozenset(it for it in ("modifier", "edge") if Name(it) in self._used)
        reads_target = any(it.of_target for it in self._used)
        apart = typed_as(table.get("rolls_apart", False), bool, f"{place}.rolls_apart")
        reads_facts = any(used.of_moment for used in self._used)
        in_order = tuple(outcomes.values())
        return Kind(name, takes, rolls, in_order, uses, reads_target, apart, reads_facts)

    def _outcome(self, value: Any, place: str, own: list[str], takes: Table) -> Outcome:
        table = table_with(value, place, ("name", "grade"), _OUTCOME)
        if table["grade"] not in get_args(Grade):
            raise Refusal(f"{place}.grade: “{table['grade']}” is not miss, hit or critical.")
        when, harm, heal = (
            self._formula(table[key], f"{place}.{key}", own, takes) if key in table else None
            for key in ("when", "harm", "heal")
        )
        changes = dict(typed_as(table.get("change", {}), dict, f"{place}.change"))
        if isinstance(changes.get("target"), dict):  # As TOML reads target.STR without quotes.
            changes |= {f"target.{key}": it for key, it in changes.pop("target").items()}
        detail = None
        if "detail" in table:
            choice = table_with(table["detail"], here := f"{place}.detail", ("pick", "from"))
            if not (words := labels_in(choice["from"], f"{here}.from")):
                raise Refusal(f"{here}.from: give at least one word.")
            detail = self._formula(choice["pick"], f"{here}.pick", own, takes), words
        return Outcome(
            label_in(table["name"], f"{place}.name"),
            table["grade"],
            when,
            harm,
            heal,
            tuple(
                Change(
                    key.lower().startswith("target."),
                    self._track(key.lower().removeprefix("target."), here),
                    self._formula(it, here, own, takes),
                )
                for key, it, here in entries_in(changes, f"{place}.change", names=False)
            ),
            label_in(table["condition"], f"{place}.condition") if "condition" in table else "",
            labels_in(table.get("clears", []), f"{place}.clears"),
            detail,
            labels_in(table.get("lowers", []), f"{place}.lowers"),
        )

    def _track(self, name: str, place: str) -> str:
        if stat_key(name) not in self._tracks:
            raise Refusal(
                f"{place}: this is not a track. The tracks are {', '.join(self._tracks.values())}."
            )
        return self._tracks[stat_key(name)]

    def _rest(self, name: str, table: Any, place: str) -> Rest:
        rest = Rest(name, {})
        for track, value, here in entries_in(table, place):
            key = stat_key(track)
            if key == "refills" and key not in self._tracks:
                rest = replace(rest, refills=typed_as(value, bool, here))
            elif key == "clears" and key not in self._tracks:
                rest = replace(
                    rest, clears=value if type(value) is bool else labels_in(value, here)
                )
            else:
                # A track that only sheets have is told from a slip by naming its own maximum.
                if key in self._stats or f"{key}_max" not in str(value).lower():
                    self._track(track, here)
                rest.tracks[key] = self._formula(value, here, (track, f"{track}_max"))
        return rest

    def _example(self, book: Rulebook, value: Any, place: str) -> Example:
        table = table_with(value, place, ("name", "kind"), _EXAMPLE)
        typed = label_in(table["kind"], f"{place}.kind")
        if (kind := book.kinds.get(stat_key(typed))) is None:
            raise Refusal(f"{place}.kind: there is no kind “{typed}”.{nearest(typed, book.kinds)}")
        actor = self._example_sheet(table, place, "actor")
        target = self._example_sheet(table, place, "target")
        values = {}
        for name, item, here in entries_in(table.get("with", {}), f"{place}.with"):
            if stat_key(name) not in kind.takes:
                raise Refusal(
                    f"{here}: {kind.name} takes no such value.{nearest(name, kind.takes)}"
                )
            if type(item) not in (int, str):
                raise Refusal(f"{here}: a formula is a whole number, or text in quotes.")
            values[name] = str(item)
        modifier, edge = (
            typed_as(table.get(it, 0), int, f"{place}.{it}") for it in ("modifier", "edge")
        )
        action = Action(name := label_in(table["name"], f"{place}.name", 200), kind.name, values)
        attempt = Attempt(Graph(), book, action, actor, target, Circumstances())
        for key in values:
            with placed(f"{place}.with.{key}"):
                attempt.value(stat_key(key))
        return Example(name, action, actor, target, modifier, edge)

    def _example_sheet(self, example: Table, place: str, role: str) -> Sheet:
        here = f"{place}.{role}"
        stats = typed_as(example.get(role, {}), dict, here)
        conditions = labels_in(example.get(f"{role}_conditions", []), f"{here}_conditions")
        return Sheet(
            role, self._texts(stats, here, stats), conditions=tuple(map(Condition, conditions))
        )


def _check_circles(book: Rulebook) -> None:
    every = tuple(Condition(rule.name) for rule in book.conditions.values())
    for conditions in ((), every):
        stats = Stats(Graph(), book, Sheet(conditions=conditions))
        for name in book.stat_names:
            with placed("conditions" if conditions else f"stats.{name}"):
                stats.stat(name)
    places = {f"actions.{kind.name}": kind for kind in book.kinds.values()} | book.trigger_kinds
    for place, kind in places.items():
        attempt = Attempt(Graph(), book, Action(""), Sheet(), Sheet(), Circumstances(), kind=kind)
        for table, values in (("takes", kind.takes), ("rolls", kind.rolls)):
            for key, value in values.items():
                with placed(f"{place}.{table}.{value.name}"):
                    attempt.value(key)


def _check_included(book: Rulebook) -> None:
    names = [rule.name for rule in book.conditions.values()]
    for rule in book.conditions.values():
        for name in rule.includes:
            if book.condition_rule(book.read_condition(name).name) is None:
                cause = f"there is no condition “{name}”.{nearest(name, names)}"
                raise Refusal(f"conditions.{rule.name}.includes: {cause}")


def _budget(value: Any) -> dict[str, int]:
    budget = {}
    for name, count, place in entries_in(value, "turn", names=False):
        if not 1 <= typed_as(count, int, place) <= 10:
            raise Refusal(f"{place}: a turn holds from 1 to 10 of these.")
        budget[name_key(name).replace("_", " ")] = count
    if not 1 <= len(budget) <= 10:
        raise Refusal("turn: name from 1 to 10 things that a turn holds, as in { action = 1 }.")
    return budget
