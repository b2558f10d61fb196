"""Checks that the parts of a rulebook which has been read agree with each other."""

from collections.abc import Collection, Iterable, Mapping

from rules.names import name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.action_text import check_action
from rules.rulebooks.library import entry_of, expanded
from rules.rulebooks.linking import Attempt, Circumstances, Stats
from rules.rulebooks.model import TURNING_KINDS, ConditionRule, Rulebook, nearest
from rules.rulebooks.sheet import Action, Condition, Sheet, Track, stat_key
from rules.rulebooks.terms import Graph


def check_rulebook(
    book: Rulebook,
    conditions: Collection[ConditionRule],
    triggers: Mapping[str, Action],
    entries: Iterable[str],
) -> None:
    """The conditions, triggers and entries are its own. What it borrows is checked by tests."""
    _check_circles(book, conditions, triggers)
    for rule in conditions:
        _check_condition(book, rule, f"conditions.{rule.name}")
    for place, action in triggers.items():
        _check_budget(book, action.budget or (), f"{place}.takes")
        kinds = (*book.kinds, *TURNING_KINDS)
        if action.kind not in ("", place) and stat_key(action.kind) not in kinds:
            hint = nearest(action.kind, kinds)
            raise Refusal(f"{place}.kind: there is no kind “{action.kind}”.{hint}")
        with placed(place):  # It may cost a track that only some sheets have.
            tracks = dict.fromkeys(action.costs, Track(0, 0))
            check_action(book, Sheet(tracks=tracks), action)
    _check_entries(book, book.common, "common")
    for name in entries:
        check_entry(book, name)


def check_entry(book: Rulebook, name: str) -> None:
    with placed("library"):
        entry = entry_of(book, name)
    assert entry
    tracks = {track: Track(0, 0) for action in entry.actions for track in action.costs}
    sheet = expanded(book, Sheet(tracks=tracks, traits=(name,)))
    with placed(f"library: {entry.name}"):
        for action in entry.actions:
            check_action(book, sheet, action)


def _check_circles(
    book: Rulebook, conditions: Collection[ConditionRule], triggers: Collection[str]
) -> None:
    for held in ((), tuple(Condition(rule.name) for rule in conditions)):
        stats = Stats(Graph(), book, Sheet(conditions=held))
        for name in book.stat_names:
            with placed("conditions" if held else f"stats.{name}"):
                stats.stat(name)
    places = {f"actions.{kind.name}": kind for kind in book.kinds.values()}
    places |= {place: kind for place, kind in book.trigger_kinds.items() if place in triggers}
    for place, kind in places.items():
        attempt = Attempt(Graph(), book, Action(""), Sheet(), Sheet(), Circumstances(), kind=kind)
        for table, values in (("takes", kind.takes), ("rolls", kind.rolls)):
            for key, value in values.items():
                with placed(f"{place}.{table}.{value.name}"):
                    attempt.value(key)


def _check_condition(book: Rulebook, rule: ConditionRule, place: str) -> None:
    lists = ("includes", "brings", "stopped_by")
    for key, name in ((each, name) for each in lists for name in getattr(rule, each)):
        if book.condition_rule(book.read_condition(name).name) is None:
            hint = nearest(name, (each.name for each in book.conditions.values()))
            raise Refusal(f"{place}.{key}: there is no condition “{name}”.{hint}")
    for tag in rule.tags:
        if tag not in book.tags:
            raise Refusal(f"{place}.tags: there is no tag “{tag}”.{nearest(tag, book.tags)}")
    _check_budget(book, rule.turn, f"{place}.turn")
    _check_entries(book, rule.actions, f"{place}.actions")


def _check_budget(book: Rulebook, names: Iterable[str], place: str) -> None:
    for name in names:
        if name_key(name) not in book.budget:
            raise Refusal(f"{place}: a turn holds no “{name}”.{nearest(name, book.budget)}")


def _check_entries(book: Rulebook, names: Iterable[str], place: str) -> None:
    for name in names:
        if name_key(name) not in book.library:
            hint = nearest(name, (known for known, _ in book.library.values()))
            raise Refusal(f"{place}: the library has no “{name}”.{hint}")
