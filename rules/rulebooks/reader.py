"""Reads a rulebook's TOML, refusing a faulty one whole and naming the key at fault."""

import tomllib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, TypeVar, get_args

from rules.dice.formulas import Call, Formula, Name, is_name, names_in, parse_formula, parts_of
from rules.dice.tree import Number
from rules.names import clean_name, find_named, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.linking import Attempt, Circumstances, Stats
from rules.rulebooks.model import (
    Change,
    Example,
    Grade,
    Kind,
    Outcome,
    Rest,
    Rulebook,
    Value,
    nearest,
)
from rules.rulebooks.sheet import MAX_LABEL, Action, Sheet, stat_key
from rules.rulebooks.terms import Graph, limited_depth

T = TypeVar("T")
Table = dict[str, Any]

SHIPPED = ("2d6", "cairn", "d20", "old-school", "percentile")
MAX_BYTES = 100_000
MAX_FORMULAS = 500
MAX_EXAMPLES = 100

_TOP = ("conditions", "rests", "checks", "examples")
_OUTCOME = ("when", "harm", "heal", "change", "condition", "clears", "detail")
_EXAMPLE = ("with", "actor", "target", "actor_conditions", "target_conditions", "modifier", "edge")
_TYPES = {
    dict: "a table",
    list: "a list",
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
}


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


def _typed(value: Any, wanted: type[T], place: str) -> T:
    if type(value) is not wanted:
        raise Refusal(f"{place}: this must be {_TYPES[wanted]}.")
    return value


def _table(value: Any, place: str, needed: Iterable[str], optional: Iterable[str] = ()) -> Table:
    table, known = _typed(value, dict, place), (*needed, *optional)
    prefix = f"{place}." if place else ""
    for key in table:
        if key not in known:
            raise Refusal(f"{prefix}{key}: there is no such key.{nearest(key, known)}")
    for key in needed:
        if key not in table:
            raise Refusal(f"{prefix}{key}: this key is missing.")
    return table


def _label(value: Any, place: str, limit: int = MAX_LABEL) -> str:
    text = _typed(value, str, place)
    with placed(place):
        return clean_name(text, limit=limit)


def _labels(value: Any, place: str) -> tuple[str, ...]:
    return tuple(_label(it, place) for it in _typed(value, list, place))


def _entries(value: Any, place: str, *, names: bool = True) -> Iterator[tuple[str, Any, str]]:
    """Each key with its value and place. With `names`, formulas must be able to use the key."""
    seen = set()
    for key, item in _typed(value, dict, place).items():
        here = f"{place}.{key}"
        if names and not is_name(key):
            raise Refusal(
                f"{here}: “{key}” cannot be a name. A name has letters, digits and _, and must "
                "not read as dice, a number, “and”, “or” or “not”."
            )
        if stat_key(key) in seen:
            raise Refusal(f"{here}: this is given twice, as letter case makes no difference.")
        seen.add(stat_key(key))
        yield _label(key, here), item, here


class _Reader:
    def __init__(self) -> None:
        self._count = 0
        self._stats: dict[str, str] = {}
        self._tracks: dict[str, str] = {}
        self._used: set[Name] = set()

    def read(self, data: Table, text: str) -> Rulebook:
        _table(data, "", ("format", "name", "tracks", "down", "stats", "actions"), _TOP)
        if _typed(data["format"], int, "format") != 1:
            raise Refusal("format: this release reads only format 1.")
        self._name_stats(data)
        stats = {"order": Value("order", Number(0))} | self._values(data["stats"], "stats")
        conditions = list(_entries(data.get("conditions", {}), "conditions", names=False))
        book = Rulebook(
            _label(data["name"], "name"),
            text,
            self._tracks,
            self._formula(data["down"], "down"),
            stats,
            {name_key(name): self._condition(it, place) for name, it, place in conditions},
            tuple(name for name, _, _ in conditions),
            {
                stat_key(name): self._kind(name, it, place)
                for name, it, place in _entries(data["actions"], "actions", names=False)
            },
            tuple(self._rest(*it) for it in _entries(data.get("rests", {}), "rests", names=False)),
            self._texts(data.get("checks", {}), "checks", names=False),
        )
        if not book.kinds:
            raise Refusal("actions: give at least one kind, such as [actions.attack].")
        _check_circles(book)
        examples = _typed(data.get("examples", []), list, "examples")
        if len(examples) > MAX_EXAMPLES:
            raise Refusal(f"examples: a rulebook can have at most {MAX_EXAMPLES}.")
        read = (self._example(book, it, f"examples[{n}]") for n, it in enumerate(examples, 1))
        return replace(book, examples=tuple(read))

    def _name_stats(self, data: Table) -> None:
        self._stats = {stat_key(name): name for name, _, _ in _entries(data["stats"], "stats")}
        tracks = _labels(data["tracks"], "tracks")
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
        if name.of_target and not in_action:
            raise Refusal(f"target.{name.typed} can only be used in an action.")
        others = () if name.of_target else (*own, *(("modifier", "edge") if in_action else ()))
        key = stat_key(name.typed)
        if key not in self._stats and key not in map(stat_key, others):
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
        for name, value, here in _entries(table, place):
            key = stat_key(name)
            others = [it for it in own if stat_key(it) != key]
            is_stat = takes is None or key in (*self._stats, "modifier", "edge")
            formula = self._formula(value, here, others if is_stat else own, takes)
            if not is_stat and any(
                stat_key(it.typed) == key and not it.of_target for it in names_in(formula)
            ):
                raise Refusal(f"{here}: {name} depends on itself.")
            values[key] = Value(name, formula)
        return values

    def _texts(
        self, table: Any, place: str, own: Collection[str] = (), *, names: bool = True
    ) -> dict[str, str]:
        entries = list(_entries(table, place, names=names))
        for _, value, here in entries:
            self._formula(value, here, own)
        return {name: str(value) for name, value, _ in entries}

    def _condition(self, table: Any, place: str) -> dict[str, Formula]:
        values = self._values(table, place)
        for name, _ in values.values():
            with placed(f"{place}.{name}"):
                self._check_name(Name(name), (), in_action=False)
        return {key: it.formula for key, it in values.items()}

    def _kind(self, name: str, value: Any, place: str) -> Kind:
        table = _table(value, place, ("outcomes",), ("takes", "rolls"))
        taken, rolled = (
            _typed(table.get(it, {}), dict, f"{place}.{it}") for it in ("takes", "rolls")
        )
        own, self._used = [*taken, *rolled], set()
        takes = self._values(taken, f"{place}.takes", own, taken)
        rolls = self._values(rolled, f"{place}.rolls", own, taken)
        for key in takes.keys() & rolls.keys():
            raise Refusal(f"{place}.rolls.{rolls[key].name}: takes has this name too.")
        listed = _typed(table["outcomes"], list, f"{place}.outcomes")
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
        return Kind(name, takes, rolls, tuple(outcomes.values()), uses, reads_target)

    def _outcome(self, value: Any, place: str, own: list[str], takes: Table) -> Outcome:
        table = _table(value, place, ("name", "grade"), _OUTCOME)
        if table["grade"] not in get_args(Grade):
            raise Refusal(f"{place}.grade: “{table['grade']}” is not miss, hit or critical.")
        when, harm, heal = (
            self._formula(table[key], f"{place}.{key}", own, takes) if key in table else None
            for key in ("when", "harm", "heal")
        )
        changes = dict(_typed(table.get("change", {}), dict, f"{place}.change"))
        if isinstance(changes.get("target"), dict):  # As TOML reads target.STR without quotes.
            changes |= {f"target.{key}": it for key, it in changes.pop("target").items()}
        detail = None
        if "detail" in table:
            choice = _table(table["detail"], here := f"{place}.detail", ("pick", "from"))
            if not (words := _labels(choice["from"], f"{here}.from")):
                raise Refusal(f"{here}.from: give at least one word.")
            detail = self._formula(choice["pick"], f"{here}.pick", own, takes), words
        return Outcome(
            _label(table["name"], f"{place}.name"),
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
                for key, it, here in _entries(changes, f"{place}.change", names=False)
            ),
            _label(table["condition"], f"{place}.condition") if "condition" in table else "",
            _labels(table.get("clears", []), f"{place}.clears"),
            detail,
        )

    def _track(self, name: str, place: str) -> str:
        if stat_key(name) not in self._tracks:
            raise Refusal(
                f"{place}: this is not a track. The tracks are {', '.join(self._tracks.values())}."
            )
        return self._tracks[stat_key(name)]

    def _rest(self, name: str, table: Any, place: str) -> Rest:
        rest = Rest(name, {})
        for track, value, here in _entries(table, place):
            key = stat_key(track)
            if key == "refills" and key not in self._tracks:
                rest = replace(rest, refills=_typed(value, bool, here))
            elif key == "clears" and key not in self._tracks:
                rest = replace(rest, clears=value if type(value) is bool else _labels(value, here))
            else:
                # A track that only sheets have is told from a slip by naming its own maximum.
                if key in self._stats or f"{key}_max" not in str(value).lower():
                    self._track(track, here)
                rest.tracks[key] = self._formula(value, here, (track, f"{track}_max"))
        return rest

    def _example(self, book: Rulebook, value: Any, place: str) -> Example:
        table = _table(value, place, ("name", "kind"), _EXAMPLE)
        typed = _label(table["kind"], f"{place}.kind")
        if (kind := book.kinds.get(stat_key(typed))) is None:
            raise Refusal(f"{place}.kind: there is no kind “{typed}”.{nearest(typed, book.kinds)}")
        actor = self._example_sheet(table, place, "actor")
        target = self._example_sheet(table, place, "target")
        values = {}
        for name, item, here in _entries(table.get("with", {}), f"{place}.with"):
            if stat_key(name) not in kind.takes:
                raise Refusal(
                    f"{here}: {kind.name} takes no such value.{nearest(name, kind.takes)}"
                )
            if type(item) not in (int, str):
                raise Refusal(f"{here}: a formula is a whole number, or text in quotes.")
            values[name] = str(item)
        modifier, edge = (
            _typed(table.get(it, 0), int, f"{place}.{it}") for it in ("modifier", "edge")
        )
        action = Action(name := _label(table["name"], f"{place}.name", 200), kind.name, values)
        attempt = Attempt(Graph(), book, action, actor, target, Circumstances())
        for key in values:
            with placed(f"{place}.with.{key}"):
                attempt.value(stat_key(key))
        return Example(name, action, actor, target, modifier, edge)

    def _example_sheet(self, example: Table, place: str, role: str) -> Sheet:
        here = f"{place}.{role}"
        stats = _typed(example.get(role, {}), dict, here)
        conditions = _labels(example.get(f"{role}_conditions", []), f"{here}_conditions")
        return Sheet(role, self._texts(stats, here, stats), conditions=conditions)


def _check_circles(book: Rulebook) -> None:
    for conditions in ((), book.condition_names):
        stats = Stats(Graph(), book, Sheet(conditions=conditions))
        for name in book.stat_names:
            with placed("conditions" if conditions else f"stats.{name}"):
                stats.stat(name)
    for kind in book.kinds.values():
        attempt = Attempt(Graph(), book, Action("", kind.name), Sheet(), Sheet(), Circumstances())
        for table, values in (("takes", kind.takes), ("rolls", kind.rolls)):
            for key, value in values.items():
                with placed(f"actions.{kind.name}.{table}.{value.name}"):
                    attempt.value(key)
