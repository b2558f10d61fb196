"""Reads a rulebook's TOML, refusing a faulty one whole and naming the key at fault."""

import tomllib
from collections.abc import Collection
from dataclasses import replace
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, get_args

from rules.dice.formulas import (
    POOL_READERS,
    Call,
    Formula,
    Name,
    is_name,
    names_in,
    parse_formula,
    parts_of,
)
from rules.dice.tree import Number
from rules.encounters.game_time import Span, read_span
from rules.names import find_named, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import read_gives
from rules.rulebooks.checking import check_rulebook
from rules.rulebooks.linking import Attempt, Circumstances
from rules.rulebooks.model import (
    FACTS,
    GRADES,
    PLAYER,
    Change,
    Coin,
    ConditionEnd,
    ConditionRule,
    Example,
    Kind,
    OrderOfPlay,
    Outcome,
    Rest,
    Rulebook,
    Value,
    is_fact,
    nearest,
)
from rules.rulebooks.sheet import (
    MAX_NUMBER,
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
    flag_in,
    label_in,
    labels_in,
    one_of,
    table_with,
    typed_as,
)
from rules.saved_files import cleaned

SHIPPED = ("2d6", "cairn", "d20", "old-school", "percentile")
MAX_BYTES = 100_000
MAX_FORMULAS = 500
MAX_EXAMPLES = 100
MAX_ENTRIES = 1_000
MAX_COINS = 20
MAX_LIBRARY_BYTES = 200_000
LIBRARIES = ("d20",)

_TOP = (
    *("conditions", "rests", "checks", "examples", "turn", "tags", "triggers"),
    *("dead", "order_of_play", "library", "borrows", "common", "coins"),
)
_KIND = ("takes", "rolls", "rolls_apart", "attack", "roller", "together", "highest")
_OUTCOME_FORMULAS = ("when", "harm", "heal", "temporary", "adds", "blocks")
_OUTCOME = (
    *_OUTCOME_FORMULAS,
    *("change", "condition", "clears", "lowers", "detail", "table", "becomes", "rerolls"),
)
_TRIGGER = (
    *("when", "at", "even_down", "offer", "together", "strikes", "costs", "takes"),
    *("kind", "with", "gives", "gives_me", "clears", "rolls", "outcomes"),
)
_CONDITION_LISTS = (
    "includes",
    "brings",
    "stopped_by",
    "resists",
    "immune",
    "vulnerable",
    "tags",
    "actions",
)
_CONDITION_FLAGS = (
    "ends_with_fight",
    "harmful",
    "gone",
    "stacks",
    "bound",
    "spares_giver",
    "shuns_giver",
)
_REST = ("length", "needs", "refills", "clears", "lowers", "ends_temporary", "spends")
_EXAMPLE = ("with", "actor", "target", "actor_conditions", "target_conditions", "modifier", "edge")
_OF_CONDITION = "this.value"
"""Stands among the names that a formula may use, if the formula is a condition's."""
_USUAL_REST_HOURS = {"short": 1, "day": 24, "week": 168}
"""For a rest that does not give its length."""


class _Lent(NamedTuple):
    """What a rulebook borrows."""

    stats: dict[str, Value]
    conditions: dict[str, ConditionRule]
    trigger_kinds: dict[str, Kind]
    library: dict[str, tuple[str, str]]


@cache
def shipped(name: str) -> Rulebook:
    name = find_named(name, SHIPPED, noun="rulebook", hint=f"Choose from {', '.join(SHIPPED)}.")
    return read_rulebook(_shipped_text(f"{name}.toml"))


@lru_cache(maxsize=128)
@limited_depth()
def read_rulebook(text: str) -> Rulebook:
    size, too_big = len(text.encode(errors="replace")), f"at most {MAX_BYTES // 1000} kB"
    if size > MAX_BYTES + MAX_LIBRARY_BYTES:
        raise Refusal(
            f"A rulebook can be {too_big}, and its library {MAX_LIBRARY_BYTES // 1000} kB more."
        )
    text = cleaned(text)
    try:
        data = tomllib.loads(text)
    except ValueError as fault:
        raise Refusal(f"This is not valid TOML: {fault}.") from None
    library = _library(data)
    in_library = sum(len(f'{name} = "{words}"\n'.encode()) for name, words in library.values())
    if size - in_library > MAX_BYTES:
        raise Refusal(f"A rulebook can be {too_big}, not counting its library.")
    if in_library > MAX_LIBRARY_BYTES or len(library) > MAX_ENTRIES:
        raise Refusal(
            f"library: it can have {MAX_ENTRIES:,} entries, and {MAX_LIBRARY_BYTES // 1000} kB."
        )
    return _Reader().read(data, text, library)


def _shipped_text(filename: str) -> str:
    return (files(__package__) / "shipped" / filename).read_text("utf-8")


@cache
def _lent(name: str) -> _Lent:
    """Read a shipped library once, for every rulebook that borrows it."""
    data: dict[str, Table] = {"stats": {}, "conditions": {}, "library": {}}
    for file in sorted((files(__package__) / "shipped" / name).iterdir(), key=str):
        for key, table in tomllib.loads(file.read_text("utf-8")).items():
            data[key] |= table
    book = tomllib.loads(_shipped_text(f"{name}.toml"))
    return _Reader(most_formulas=None).read_lent(book, data)


def _library(data: Table) -> dict[str, tuple[str, str]]:
    entries = entries_in(data.get("library", {}), "library", names=False)
    named = ((name.replace("’", "'"), typed_as(text, str, place)) for name, text, place in entries)
    return {name_key(name): (name, text) for name, text in named}


class _Reader:
    def __init__(self, most_formulas: int | None = MAX_FORMULAS) -> None:
        self._count, self._most_formulas = 0, most_formulas
        self._condition_keys: set[str] = set()
        self._described: dict[str, str] = {}
        """Each word after `this.` that is no fact, with a place where it stands."""
        self._stats: dict[str, str] = {}
        self._tracks: dict[str, str] = {}
        self._used: set[Name] = set()
        self._pools: set[str] = set()
        self._trigger_kinds: dict[str, Kind] = {}
        self._triggers: dict[str, Action] = {}
        """By their place in the file."""

    def read(self, data: Table, text: str, library: dict[str, tuple[str, str]]) -> Rulebook:
        table_with(data, "", ("format", "name", "tracks", "down", "stats", "actions"), _TOP)
        if typed_as(data["format"], int, "format") != 1:
            raise Refusal("format: this release reads only format 1.")
        self._name_stats(data)
        lent = _Lent({}, {}, {}, {})
        if "borrows" in data:
            lent = _lent(one_of(data["borrows"], LIBRARIES, "borrows"))
        self._condition_keys |= lent.conditions.keys()
        self._stats = {key: stat.name for key, stat in lent.stats.items()} | self._stats
        stats = {"order": Value("order", Number(0))} | self._values(data["stats"], "stats")
        stats |= {key: stat for key, stat in lent.stats.items() if key not in stats}
        conditions = self._conditions(data)
        book = Rulebook(
            label_in(data["name"], "name"),
            text,
            self._tracks,
            self._formula(data["down"], "down"),
            stats,
            lent.conditions | conditions,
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
            trigger_kinds=lent.trigger_kinds | self._trigger_kinds,
            dead=self._formula(data["dead"], "dead") if "dead" in data else None,
            order_of_play=one_of(
                data.get("order_of_play", "speed"), get_args(OrderOfPlay), "order_of_play"
            ),
            library=lent.library | library,
            common=labels_in(data.get("common", []), "common"),
            coins=_coins(data.get("coins", {})),
        )
        if not book.kinds:
            raise Refusal("actions: give at least one kind, such as [actions.attack].")
        for word, place in self._described.items():
            if stat_key(word) not in book.action_words:
                raise Refusal(f"{place}: there is no this.{word}.{nearest(word, FACTS)}")
        check_rulebook(book, conditions.values(), self._triggers, library)
        examples = typed_as(data.get("examples", []), list, "examples")
        if len(examples) > MAX_EXAMPLES:
            raise Refusal(f"examples: a rulebook can have at most {MAX_EXAMPLES}.")
        read = (self._example(book, it, f"examples[{n}]") for n, it in enumerate(examples, 1))
        return replace(book, examples=tuple(read))

    def read_lent(self, book: Table, data: Table) -> _Lent:
        self._name_stats(book | {"stats": book["stats"] | data["stats"]})
        stats = self._values(data["stats"], "library.stats")
        self._condition_keys |= set(map(condition_key, book["conditions"]))
        conditions = {
            key: replace(rule, shows_value=rule.stacks)
            for key, rule in self._conditions(data, "library.").items()
        }
        return _Lent(stats, conditions, self._trigger_kinds, _library(data))

    def _conditions(self, data: Table, prefix: str = "") -> dict[str, ConditionRule]:
        listed = list(entries_in(data.get("conditions", {}), f"{prefix}conditions", names=False))
        self._condition_keys |= {condition_key(name) for name, _, _ in listed}
        return {condition_key(entry[0]): self._condition(*entry) for entry in listed}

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
        if self._most_formulas and self._count > self._most_formulas:
            raise Refusal(f"A rulebook can have at most {MAX_FORMULAS} formulas.")
        with placed(place):
            if type(value) not in (int, str):
                raise Refusal("a formula is a whole number, or text in quotes.")
            formula = parse_formula(str(value))
            for part in parts_of(formula):
                if isinstance(part, Name):
                    self._check_name(part, own, in_action=takes is not None)
                    if part.of_moment and not is_fact(part.typed):
                        self._described[part.typed] = place
                elif isinstance(part, Call) and part.function == "dice_of":
                    [name] = names_in(part)
                    if stat_key(name.typed) not in map(stat_key, takes or ()):
                        raise Refusal(f"dice_of needs a value of takes, and {name.typed} is none.")
                elif isinstance(part, Call) and part.function in POOL_READERS:
                    pool = names_in(part)[0].typed
                    if takes is None or stat_key(pool) not in map(stat_key, own):
                        raise Refusal(
                            f"{part.function} needs a value of takes or rolls, and {pool} is none."
                        )
                    self._pools.add(stat_key(pool))
        return formula

    def _check_name(self, name: Name, own: Collection[str], in_action: bool) -> None:
        if (name.of_moment or name.of_target) and not (in_action or _OF_CONDITION in own):
            owner = "this" if name.of_moment else "target"
            raise Refusal(f"{owner}.{name.typed} can only be used in an action or a condition.")
        if name.of_moment:
            self._used.add(name)
            return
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
            values[key] = Value(name, formula, str(value))
        return values

    def _texts(
        self, table: Any, place: str, own: Collection[str] = (), *, names: bool = True
    ) -> dict[str, str]:
        entries = list(entries_in(table, place, names=names))
        for _, value, here in entries:
            self._formula(value, here, own)
        return {name: str(value) for name, value, _ in entries}

    def _condition(self, name: str, value: Any, place: str) -> ConditionRule:
        """A formula is never a list, a table or a switch, so no key can clash with a stat."""
        table = typed_as(value, dict, place)
        own = {key: item for key, item in table.items() if type(item) in (list, bool, dict)}
        table_with(
            own, place, (), (*_CONDITION_LISTS, *_CONDITION_FLAGS, "triggers", "ends", "turn")
        )
        changes = {key: item for key, item in table.items() if key not in own}
        values = self._values(changes, place, [_OF_CONDITION])
        for stat, *_ in values.values():
            with placed(f"{place}.{stat}"):
                self._check_name(Name(stat), (), in_action=False)
        keys: dict[str, Any] = {
            key: tuple(map(name_key, labels_in(own.get(key, []), f"{place}.{key}")))
            for key in _CONDITION_LISTS
        }
        keys |= {key: flag_in(own, key, place) for key in _CONDITION_FLAGS}
        ends = table_with(own.get("ends", {}), f"{place}.ends", (), ("when", "on"))
        moments = typed_as(ends.get("on", []), list, f"{place}.ends.on")
        return ConditionRule(
            name,
            {key: stat.formula for key, stat in values.items()},
            triggers=self._trigger_list(own.get("triggers", []), f"{place}.triggers"),
            ends_when=self._formula(ends["when"], f"{place}.ends.when") if "when" in ends else None,
            ends_on=tuple(one_of(on, get_args(ConditionEnd), f"{place}.ends.on") for on in moments),
            turn=_counts(own.get("turn", {}), f"{place}.turn", (-10, 10)),
            **keys,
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
            one_of(table["on"], get_args(TriggerMoment), f"{place}.on"),
            str(table.get("when", "")),
            one_of(table.get("at", "self"), get_args(TriggerAim), f"{place}.at"),
            flag_in(table, "even_down", place),
            flag_in(table, "offer", place) if "offer" in table else None,
            flag_in(table, "together", place),
            flag_in(table, "strikes", place),
        )
        gives, gains = (self._gives(table, key, place) for key in ("gives", "gives_me"))
        kind = label_in(table["kind"], f"{place}.kind") if "kind" in table else ""
        if own := {key: table[key] for key in ("rolls", "outcomes") if key in table}:
            if kind:
                raise Refusal(f"{place}.kind: give a kind or outcomes, not both.")
            kind = place
            self._trigger_kinds[place] = replace(self._kind(name, own, place), answers=True)
        clears = labels_in(table.get("clears", []), f"{place}.clears")
        if trigger.strikes and (kind or gives or gains or clears):
            raise Refusal(f"{place}.strikes: the attack says what it does, so leave the rest out.")
        if not (kind or gives or gains or clears or trigger.strikes):
            raise Refusal(f"{place}: say what it does, with kind, outcomes, gives or clears.")
        given = entries_in(table.get("with", {}), f"{place}.with")
        values = {key: str(item) for key, item, _ in given}
        self._count += len(values)
        self._triggers[place] = Action(
            name,
            kind,
            values,
            costs=_counts(table.get("costs", {}), f"{place}.costs", (1, MAX_NUMBER)),
            gives=gives,
            gains=gains,
            budget=tuple(map(name_key, labels_in(table.get("takes", []), f"{place}.takes")))
            or None,
            trigger=trigger,
            clears=clears,
        )
        return self._triggers[place]

    def _gives(self, table: Table, key: str, place: str) -> Gives | None:
        if key not in table:
            return None
        text = label_in(table[key], f"{place}.{key}", 200)
        with placed(f"{place}.{key}"):
            return read_gives(text, self._condition_keys)

    def _kind(self, name: str, value: Any, place: str) -> Kind:
        table = table_with(value, place, ("outcomes",), _KIND)
        taken, rolled = (
            typed_as(table.get(it, {}), dict, f"{place}.{it}") for it in ("takes", "rolls")
        )
        own, self._used, self._pools = [*taken, *rolled], set(), set()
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
        highest = frozenset(map(stat_key, labels_in(table.get("highest", []), f"{place}.highest")))
        for key in highest - takes.keys():
            raise Refusal(f"{place}.highest: {name} takes no “{key}”.{nearest(key, takes)}")
        roller = table.get("roller", "target" if stat_key(name) == "save" else "actor")
        return Kind(
            name,
            takes,
            rolls,
            tuple(outcomes.values()),
            uses=frozenset(word for word in ("modifier", "edge") if Name(word) in self._used),
            reads_target=any(used.of_target for used in self._used),
            rolls_apart=flag_in(table, "rolls_apart", place),
            facts=frozenset(stat_key(used.typed) for used in self._used if used.of_moment),
            is_attack=flag_in(table, "attack", place, stat_key(name) == "attack"),
            roller=one_of(roller, ("actor", "target"), f"{place}.roller"),
            together=flag_in(table, "together", place),
            highest=highest,
            pools=frozenset(self._pools),
        )

    def _outcome(self, value: Any, place: str, own: list[str], takes: Table) -> Outcome:
        table = table_with(value, place, ("name", "grade"), _OUTCOME)
        if table["grade"] not in GRADES:
            raise Refusal(f"{place}.grade: “{table['grade']}” is not miss, hit or critical.")
        when, harm, heal, temporary, adds, blocks = (
            self._formula(table[key], f"{place}.{key}", own, takes) if key in table else None
            for key in _OUTCOME_FORMULAS
        )
        given = table.get("condition", [])
        changes = dict(typed_as(table.get("change", {}), dict, f"{place}.change"))
        if isinstance(changes.get("target"), dict):  # As TOML reads target.STR without quotes.
            changes |= {f"target.{key}": it for key, it in changes.pop("target").items()}
        detail = None
        if "detail" in table:
            choice = table_with(table["detail"], here := f"{place}.detail", ("pick", "from"))
            written = typed_as(choice["from"], list, f"{here}.from")
            words = tuple("" if word == "" else label_in(word, f"{here}.from") for word in written)
            if not any(words):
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
            labels_in(given if type(given) is list else [given], f"{place}.condition"),
            labels_in(table.get("clears", []), f"{place}.clears"),
            detail,
            labels_in(table.get("lowers", []), f"{place}.lowers"),
            temporary,
            label_in(table["table"], f"{place}.table") if "table" in table else "",
            adds,
            blocks,
            one_of(table["becomes"], GRADES, f"{place}.becomes") if "becomes" in table else "",
            _faces(table["rerolls"], f"{place}.rerolls") if "rerolls" in table else None,
        )

    def _track(self, name: str, place: str, keys: Collection[str] = ()) -> str:
        if stat_key(name) not in self._tracks:
            raise Refusal(
                f"{place}: this is not a track. The tracks are {', '.join(self._tracks.values())}."
                + nearest(name, keys)
            )
        return self._tracks[stat_key(name)]

    def _rest(self, name: str, table: Any, place: str) -> Rest:
        rest = Rest(name, {}, length=Span(_USUAL_REST_HOURS.get(name_key(name), 8), "hour"))
        for track, value, here in entries_in(table, place):
            key = stat_key(track)
            if key not in self._tracks and (changes := self._rest_key(key, value, here)):
                rest = replace(rest, **changes)
            else:
                # A track that only sheets have is told from a slip by naming its own maximum.
                if key in self._stats or f"{key}_max" not in str(value).lower():
                    self._track(track, here, _REST)
                rest.tracks[key] = self._formula(value, here, (track, f"{track}_max"))
        return rest

    def _rest_key(self, key: str, value: Any, place: str) -> dict[str, Any]:
        """Return nothing for a key that is a track's name."""
        if f"{key}_max" in str(value).lower():
            return {}
        if key in ("refills", "ends_temporary"):
            return {key: typed_as(value, bool, place)}
        if key in ("clears", "lowers"):
            return {
                key: value if key == "clears" and type(value) is bool else labels_in(value, place)
            }
        if key == "length":
            text = label_in(value, place)
            with placed(place):
                return {key: read_span(text)}
        if key == "needs":
            return {key: self._formula(value, place)}
        if key == "spends":
            table = table_with(value, place, ("track", "heals"))
            heals = self._formula(table["heals"], f"{place}.heals")
            return {key: (label_in(table["track"], f"{place}.track"), heals)}
        return {}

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


def _budget(value: Any) -> dict[str, int]:
    budget = {
        name_key(name).replace("_", " "): count
        for name, count in _counts(value, "turn", (1, 10)).items()
    }
    if not 1 <= len(budget) <= 10:
        raise Refusal("turn: name from 1 to 10 things that a turn holds, as in { action = 1 }.")
    return budget


def _coins(value: Any) -> tuple[Coin, ...]:
    coins = []
    for name, item, here in entries_in(value, "coins", names=False):
        table = table_with(item, here, ("worth",), ("also", "change"))
        worth = _counts({"worth": table["worth"]}, here, (1, MAX_NUMBER))["worth"]
        others = labels_in(table.get("also", []), f"{here}.also")
        coins.append(Coin(name, worth, others, flag_in(table, "change", here, True)))
    coins.sort(key=lambda coin: -coin.worth)
    if coins and (len(coins) > MAX_COINS or coins[-1].worth != 1 or not coins[-1].is_change):
        raise Refusal(
            f"coins: give at most {MAX_COINS}. The least must be worth 1, and be given as change."
        )
    return tuple(coins)


def _counts(value: Any, place: str, limits: tuple[int, int]) -> dict[str, int]:
    counts = {}
    for name, count, here in entries_in(value, place, names=False):
        if not limits[0] <= typed_as(count, int, here) <= limits[1]:
            raise Refusal(f"{here}: this must be from {limits[0]} to {limits[1]:,}.")
        counts[name] = count
    return counts


def _faces(value: Any, place: str) -> tuple[int, int]:
    if value is True:
        return 1, MAX_NUMBER
    if type(value) is not list or list(map(type, value)) != [int, int]:
        raise Refusal(f"{place}: give true, or the lowest and highest faces, as in [1, 5].")
    return value[0], value[1]
