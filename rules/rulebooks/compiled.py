"""Sheets and actions compiled once, for every roll, chance and simulation that uses them.

A `Build` is a sheet without what play changes. A `Profile` is a build under some conditions. A
`Matchup` is one action of one profile against another, in which only tracks and facts still vary.
Equal things are the same object, so each is found again by identity.
"""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from rules.dice.formulas import Formula, names_in, parse_formula
from rules.names import name_key
from rules.randomness import Dice, RandomDice, RecordingDice, ScriptedDice
from rules.refusal import Refusal
from rules.rulebooks.action_text import MOST_OF_COUNT
from rules.rulebooks.characters import NO_RULEBOOK, as_repeated, has_points, has_stat
from rules.rulebooks.checks import is_plain_save
from rules.rulebooks.defences import Defences
from rules.rulebooks.library import entries_of, expanded
from rules.rulebooks.linking import Attempt, Circumstances, Stats, roles_in
from rules.rulebooks.model import (
    CHECK,
    FACTS,
    LOSES_TURN,
    PLAYER,
    REGENERATES,
    ConditionEnd,
    ConditionRule,
    Grade,
    Kind,
    Outcome,
    Rulebook,
)
from rules.rulebooks.reader import read_rulebook
from rules.rulebooks.rolling import Closure, Program, Roller, Tracks
from rules.rulebooks.sheet import (
    ARMS_LENGTH,
    MAX_NUMBER,
    MAX_SLOT,
    ROLL_MOMENTS,
    Action,
    Condition,
    Sheet,
    Track,
    TriggerMoment,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, Term, Variable, inside, limited_depth

USUAL = Circumstances()
_NO_DICE = ScriptedDice(())
_MOST_FACES = 100
_MOST_REMEMBERED = 500


class _SteadyDice:
    """For a stat that holds dice, and must give the same answer each time that it is asked."""

    def __init__(self) -> None:
        self._dice: Dice | None = None

    def roll(self, sides: int, /) -> int:
        self._dice = self._dice or RandomDice.seeded(0)
        return self._dice.roll(sides)


class Move:
    """An action under one rulebook."""

    def __init__(self, book: Rulebook, action: Action, kind: Kind) -> None:
        self.action, self.kind, self.name = action, kind, action.name
        trigger = action.trigger
        given = book.read_condition(action.gives.condition) if action.gives else None
        rule = book.condition_rule(given.name) if given else None
        self.is_hostile = kind.is_hostile or bool(rule and rule.harmful and not kind.name)
        if action.aim:
            self.is_hostile = action.aim == "foes"
        self.heals = any(outcome.heal is not None for outcome in kind.outcomes)
        self.is_reprieve = bool(
            self.heals and trigger and (trigger.moment, trigger.aim) == ("goes down", "self")
        )
        """Whether it can keep its owner from going down at all."""
        self.is_check = stat_key(kind.name) == CHECK or is_plain_save(action)
        """Whether it is a check, or a saving throw that no action has forced."""
        self.is_attack = kind.is_attack
        self.is_area = action.area or bool(
            trigger and trigger.aim in ("foes", "allies", "everyone")
        )
        main = book.main_action
        usual = () if trigger else (main,)
        taken = usual if action.budget is None else action.budget
        self.budget = tuple(name if name in book.budget else main for name in taken)
        is_raised = bool(action.level and not action.at_will and action.value > action.level)
        self.label = f"{action.name} (slot {action.value})" if is_raised else action.name
        """Its name, told apart from the same spell's with another slot."""
        self.label += f" ({action.weapon})" * bool(action.weapon)
        self.is_shot = action.is_shot
        is_from_afar = action.is_shot or (action.reach > ARMS_LENGTH and action.level is not None)
        self.is_melee = kind.is_attack and not is_from_afar
        """Whether it is an attack for which its user stands beside the target."""
        self.takes_a_slot = bool(action.level and action.costs and not action.at_will)
        self.is_refereed = bool(action.kind or action.clears or rule or not given)
        """False of one that only gives a label, and so leaves what it does to the GM."""
        is_left_behind = bool(action.carrier and action.budget == () and not action.reach)
        self.reaches_anywhere = (self.is_shot and not action.reach) or is_left_behind
        """True of a shot with no range, and of what a spell has left in some other place."""
        gives = filter(None, (action.gives, action.gains))
        texts = [part for text in action.values.values() for part, _ in damage_parts(text)]
        texts += [
            trigger.test if trigger else "",
            *(text for each in gives for text in (each.value, each.test)),
        ]
        facts = {
            stat_key(name.typed)
            for text in filter(None, (*texts, *action.counts.values()))
            for name in names_in(parse_formula(text))
            if name.of_moment
        }
        self.facts = frozenset(facts)
        self.reads_facts = bool(kind.facts or facts - {"value", "slot"} or action.can_be_thrown)
        self.does_more = bool(action.gives or action.clears or action.revives)
        self.has_price = bool(action.costs or action.concentration or action.gains)
        """Whether using it does anything to its user."""
        foils = any(outcome.becomes == "miss" for outcome in kind.outcomes)
        self.foils_freely = foils and not (self.budget or action.costs)
        """Whether it may make a hit miss at no cost, and so goes before what must be paid for."""
        self.sure_grade: Grade | None = "hit" if action.always_hits else None
        self.rule = (action.name, action.kind, action.carrier, trigger and trigger.test)
        """What it shares with itself as cast with another slot."""
        self.part = action.counts.get("times", "") * (action.times > 1) or action.name
        """What it counts as in a routine. Actions whose times are one formula can be mixed."""
        self.is_dart = False
        self.darts: tuple[Move, ...] = (self,)
        """It, and the further rolls that it makes for nothing."""
        if action.darts > 1:
            rest = replace(action, darts=1, costs={}, budget=(), concentration=False, gains=None)
            dart = Move(book, rest, kind)
            dart.is_dart, self.darts = True, (self, *[dart] * (action.darts - 1))


@cached(LRUCache(2048), lambda book, action, kind=None: hashkey(book, repr(action), kind), Lock())
def move_of(book: Rulebook, action: Action, kind: Kind | None = None) -> Move:
    """`kind` is for an action that brings its own, as a ray gun's does."""
    return Move(book, action, kind or book.kind_of(action))


def moves_of_actions(book: Rulebook, sheet: Sheet, actions: Iterable[Action]) -> list[Move]:
    """Return the actions as this sheet makes them: a spell once for each slot that could pay."""
    moves = []
    for action in actions if book is not NO_RULEBOOK else ():
        with suppress(Refusal):  # One from another rulebook must not stop the fight.
            moves += [move_of(book, _counted(book, sheet, each)) for each in _cast(sheet, action)]
    return moves


def _cast(sheet: Sheet, action: Action) -> list[Action]:
    if not action.level:
        return [action]
    lowest = max(action.level, action.value)
    if action.at_will:
        return [replace(action, value=lowest)]
    slots = [slot for slot in range(lowest, MAX_SLOT + 1) if sheet.track(f"Slots{slot}")]
    return [
        replace(action, value=slot, costs={**action.costs, f"Slots{slot}": 1})
        for slot in slots or [lowest]
    ]


@limited_depth()
def _counted(book: Rulebook, sheet: Sheet, action: Action) -> Action:
    """Return the action with the counts that it has formulas for worked out."""
    if not action.counts:
        return action
    attempt = Attempt(Graph(), book, action, sheet, sheet, USUAL)
    counts: dict[str, Any] = {}
    for name, text in action.counts.items():
        term = attempt.formula(parse_formula(text))
        count = Program().value(term, Roller(_SteadyDice(), {}, {}))
        counts[name] = min(max(int(count), 1), MOST_OF_COUNT[name])
    return replace(action, **counts)


class Build:
    def __init__(self, book: Rulebook, sheet: Sheet, is_player: bool) -> None:
        self.written, self.is_player = sheet, is_player
        if is_player and PLAYER not in book.stats and look_up(sheet.stats, PLAYER) is None:
            sheet = sheet.with_stat(PLAYER, "1")
        self.book, self.sheet = book, expanded(book, sheet)
        self.granted = {
            name: track
            for name, track in self.sheet.tracks.items()
            if look_up(self.sheet.refills, name) and not look_up(sheet.refills, name)
        }
        """The tracks whose maximum is the library's to say."""
        every = moves_of_actions(book, self.sheet, self.sheet.actions)
        self.moves = tuple(move for move in every if not move.action.trigger)
        self.triggers = tuple(move for move in every if move.action.trigger)
        if REGENERATES in book.stats and any(map(_heals_when_down, self.triggers)):
            given = look_up(self.sheet.stats, REGENERATES)
            self.sheet = self.sheet.with_stat(REGENERATES, given or "1")
        by_name = {move.name: move for move in reversed(self.moves)}
        written = [
            tuple(by_name[name] for name in names if name in by_name) for names in sheet.routines
        ]
        repeats = [(move,) * move.action.times for move in self.moves]
        routines = (routine for routine in (*written, *repeats) if len(routine) > 1)
        self.routines = tuple(dict.fromkeys(routines))

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process compiles its own, as closures cannot be sent."""
        return _build_of_text, (self.book.text, self.written, self.is_player)

    @cached_property
    def common(self) -> tuple[Move, ...]:
        """The actions that everyone has, but for those that the sheet has its own way."""
        own = {name_key(move.name) for move in self.moves}
        entries = entries_of(self.book, self.book.common)
        actions = (action for entry in entries for action in entry.actions)
        moves = moves_of_actions(self.book, self.sheet, actions)
        return tuple(move for move in moves if name_key(move.name) not in own)

    @cached_property
    @limited_depth()
    def _unmade_tracks(self) -> list[tuple[str, Closure, Closure]]:
        stats, program = Stats(Graph(), self.book, self.sheet), Program()
        return [
            (name, program.closure(stats.base(name)), program.closure(stats.base(f"{name}_max")))
            for name in self.book.tracks.values()
            if self.sheet.track(name) is None
        ]

    def fresh_tracks(self, dice: Dice) -> dict[str, Track]:
        """Return a new copy's tracks: all full, with any dice rolled for it."""
        tracks, roller = dict(self.sheet.tracks), Roller(dice, {}, {})
        for name, current, most in self._unmade_tracks:
            tracks[name] = Track(min(+current(roller), MAX_NUMBER), min(+most(roller), MAX_NUMBER))
        return tracks

    @cached_property
    def rolls_tracks(self) -> bool:
        """Whether copies differ, because a track is dice."""
        try:
            self.fresh_tracks(_NO_DICE)
        except Refusal:
            return True
        return False

    @cached_property
    def has_points(self) -> bool:
        return has_points(self.book, self.sheet)


def _heals_when_down(move: Move) -> bool:
    trigger = move.action.trigger
    return bool(move.heals and trigger and trigger.even_down and trigger.aim == "self")


def build_of(book: Rulebook, sheet: Sheet, *, is_player: bool = False) -> Build:
    full = {name: Track(track.maximum, track.maximum) for name, track in sheet.tracks.items()}
    bare = replace(sheet, name="", tracks=full, items=(), conditions=(), temporary=0, notes="")
    return _build(book, bare, is_player)


@cached(LRUCache(1024), lambda book, sheet, is_player: (book, repr(sheet), is_player), Lock())
def _build(book: Rulebook, sheet: Sheet, is_player: bool) -> Build:
    return Build(book, sheet, is_player)


def _build_of_text(rulebook: str, sheet: Sheet, is_player: bool) -> Build:
    return _build(read_rulebook(rulebook), sheet, is_player)


class Profile:
    def __init__(
        self, build: Build, track_names: tuple[str, ...], held: tuple[tuple[str, int], ...]
    ) -> None:
        self.build, self.book = build, build.book
        self.track_names, self.held = track_names, held
        book, sheet = build.book, replace(build.sheet, tracks={})
        for name in track_names:  # Only their names matter, as their values are read in play.
            sheet = sheet.with_track(name, Track(0, 0))
        self.sheet = replace(sheet, conditions=tuple(Condition(*each) for each in held))
        self.first_track = look_up({name: name for name in track_names}, book.first_track)
        rules = book.rules_on(self.sheet)
        self.defences = Defences(self.sheet, (rule for rule, _ in rules))
        self.is_gone = any(rule.gone for rule, _ in rules)
        self.changes_maximums = any(rule.changes_maximums for rule, _ in rules)
        self.tags = tuple(tag for rule, _ in rules for tag in rule.tags)
        self.budget = dict(book.budget)
        for name, more in (pair for rule, _ in rules for pair in rule.turn.items()):
            self.budget[name_key(name)] = self.budget.get(name_key(name), 0) + more
        self.ending_on = {
            end: _names_ending(rules, end) for rule, _ in rules for end in rule.ends_on
        }
        self.spares_giver = tuple(rule.name for rule, _ in rules if rule.spares_giver)
        self.shuns_giver = tuple(rule.name for rule, _ in rules if rule.shuns_giver)
        formulas = (formula for rule, _ in rules for formula in rule.stats.values())
        self.facts = frozenset(
            stat_key(name.typed) for each in formulas for name in names_in(each) if name.of_moment
        ) - {"value"}
        """What its conditions read after `this.`."""
        carried = moves_of_actions(book, self.sheet, _carried(book, rules))
        self.carried = tuple(move for move in carried if not move.action.trigger)
        """The actions that its conditions bring."""
        self.triggers: dict[TriggerMoment, list[Move]] = {}
        for move in (*build.triggers, *carried, *moves_of_actions(book, sheet, book.triggers)):
            if (trigger := move.action.trigger) and self._may_happen(move):
                for each in _strikes(build, move.action) if trigger.strikes else [move]:
                    self.triggers.setdefault(trigger.moment, []).append(each)
        self.triggers.get("is hit", []).sort(key=lambda move: not move.foils_freely)
        self.feels_harm = "harmed" in self.triggers or "goes down" in self.triggers
        self.has_reprieve = any(move.is_reprieve for move in self.triggers.get("goes down", ()))
        felt = (*self.triggers.get("harmed", ()), *self.triggers.get("goes down", ()))
        words = {word for move in felt for word in move.facts | move.kind.facts}
        self.harm_words = tuple(sorted(words & book.action_words - {*FACTS, "attack"}))
        """What its triggers on harm ask about the action that dealt it."""
        self.once_a_turn = tuple(
            name
            for moment in ROLL_MOMENTS
            for move in self.triggers.get(moment, ())
            for name in move.action.costs
            if name.endswith("_uses") and look_up(sheet.refills, name) == "turn"
        )
        """The uses of triggers on a roll that come back with anyone's turn."""
        self.mourns = "ally goes down" in self.triggers or "morale" in self.triggers
        self.is_plain = self.triggers.keys().isdisjoint(ROLL_MOMENTS) and not self.ending_on
        """Whether its rolls land as they fall."""
        self._stats, self._program = Stats(Graph(), book, self.sheet, varying=True), Program()
        self._lapses = [(rule.name, rule.ends_when) for rule, _ in rules if rule.ends_when]
        self._closures: dict[int, Closure] = {}
        self._optional: dict[str, int | None] = {}
        self._down_by_points: dict[int, bool] | None = None
        self._down = self._compiled_down()
        self.may_lose_turn = self._may_lose_turn()

    def __reduce__(self) -> tuple[Any, ...]:
        return profile_of, (self.build, self.track_names, self.held)

    @property
    def without_conditions(self) -> "Profile":
        return profile_of(self.build, self.track_names, ())

    def tags_of(self, move: Move) -> tuple[str, ...]:
        """Return an action's tags, with those that its conditions add to an attack."""
        return (*move.action.tags, *self.tags) if move.is_attack else move.action.tags

    def _may_happen(self, move: Move) -> bool:
        """Return False if a trigger's test fails whatever the tracks, the facts and the other."""
        with suppress(Refusal), limited_depth():
            sheet, graph = self.sheet, Graph()
            attempt = Attempt(graph, self.book, move.action, sheet, sheet, USUAL, varying=True)
            test = attempt.trigger_test()
            return "target" in roles_in(test) or Program().constant(test) != 0
        return True

    def _compiled_down(self) -> Closure | None:
        if self.first_track and self.book is not NO_RULEBOOK:
            with suppress(Refusal), limited_depth():
                term = self._stats.formula(self.book.down)
                self._down_throws = bool(term.throws)
                read = {part.data for part in inside(term) if part.operation == "variable"}
                if read == {Variable("actor", self.first_track)}:
                    self._down_by_points = {}
                return self._program.closure(term)
        return None

    def _may_lose_turn(self) -> bool:
        if has_stat(self.book, self.sheet, LOSES_TURN):
            with suppress(Refusal), limited_depth():
                return self._program.constant(self._stats.stat(LOSES_TURN)) != 0
        return False

    def is_down(self, tracks: Tracks) -> bool:
        if (known := self._down_by_points) is None:
            return self._work_out_down(tracks)
        if (points := tracks[self.first_track or ""].current) not in known:
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            known[points] = self._work_out_down(tracks)
        return known[points]

    def _work_out_down(self, tracks: Tracks) -> bool:
        if self._down:
            dice = _SteadyDice() if self._down_throws else _NO_DICE
            try:
                return bool(self._down(Roller(dice, tracks, tracks)))
            except Refusal:  # A sheet from another rulebook must not stop the fight.
                pass
        return self.first_track is not None and tracks[self.first_track].current == 0

    def is_dead(self, tracks: Tracks) -> bool:
        return bool(self.book.dead and self.first_track and self.holds(self.book.dead, tracks))

    def lapsed(self, tracks: Tracks) -> list[str]:
        """Return the conditions whose own test says that they end."""
        return [name for name, test in self._lapses if self.holds(test, tracks)]

    def holds(self, test: Formula, tracks: Tracks) -> bool:
        """Return whether one of the rulebook's formulas is true. One that fails is not."""
        with suppress(Refusal):
            if id(test) not in self._closures:
                with limited_depth():
                    self._closures[id(test)] = self._program.closure(self._stats.formula(test))
            return bool(self._closures[id(test)](Roller(_SteadyDice(), tracks, tracks)))
        return False

    def loses_turn(self, tracks: Tracks) -> bool:
        with suppress(Refusal):
            return self.may_lose_turn and self.stat(LOSES_TURN, tracks) > 0
        return False

    def optional_stat(self, name: str, tracks: Tracks) -> int:
        """Return a stat that the engine reads, or 0 if neither rulebook nor sheet has it."""
        if name not in self._optional:
            self._optional[name] = 0
            with suppress(Refusal), limited_depth():
                if has_stat(self.book, self.sheet, name):
                    self._optional[name] = self._program.constant(self._stats.stat(name))
        if (constant := self._optional[name]) is not None:
            return constant
        with suppress(Refusal):
            return self.stat(name, tracks)
        return 0

    @limited_depth()
    def stat(self, name: str, tracks: Tracks, dice: Dice | None = None) -> int:
        roller = Roller(dice or _SteadyDice(), tracks, tracks)
        return int(self._program.value(self._stats.stat(name), roller))


def _strikes(build: Build, trigger: Action) -> list[Move]:
    """Return a trigger as each of the sheet's melee attacks that can be made at will."""
    weapons = (
        move.action
        for move in build.moves
        if move.is_attack and not (move.is_shot or move.is_area or move.has_price)
        if move.action.level is None and move.action.budget is None
    )
    own: dict[str, Any] = {
        key: getattr(trigger, key) for key in ("name", "trigger", "budget", "costs", "carrier")
    }
    once: dict[str, Any] = {"times": 1, "darts": 1, "counts": {}}
    return [move_of(build.book, replace(each, weapon=each.name, **own, **once)) for each in weapons]


def _names_ending(rules: list[tuple[ConditionRule, int]], end: ConditionEnd) -> tuple[str, ...]:
    return tuple(rule.name for rule, _ in rules if end in rule.ends_on)


def _carried(book: Rulebook, rules: list[tuple[ConditionRule, int]]) -> list[Action]:
    """Return the triggers and actions of conditions, each with its condition's value."""
    return [
        replace(action, value=value, carrier=rule.name)
        for rule, value in rules
        for actions in (rule.triggers, *(each.actions for each in entries_of(book, rule.actions)))
        for action in actions
    ]


@lru_cache(maxsize=1024)
def profile_of(
    build: Build, track_names: tuple[str, ...], held: tuple[tuple[str, int], ...]
) -> Profile:
    """`held` are the conditions' names and values."""
    return Profile(build, track_names, held)


@dataclass(frozen=True, slots=True)
class Amount:
    name: str
    """A track's, or a type of damage."""
    term: Term
    roll: Closure


@dataclass(frozen=True, slots=True)
class Consequence:
    """An outcome, compiled."""

    outcome: Outcome
    grade: Grade
    harm: Term | None
    shares: tuple[Amount, ...]
    heal: Amount | None
    changes: tuple[Amount, ...]
    own_changes: tuple[Amount, ...]
    detail: Closure | None
    others: dict[str, Amount]
    """Any of `temporary`, `adds` and `blocks`."""
    only_harms: bool
    is_nothing: bool


class Matchup:
    def __init__(self, move: Move, actor: Profile, target: Profile, given: Circumstances) -> None:
        book, action, kind = actor.book, move.action, move.kind
        attempt = self.attempt = Attempt(
            Graph(), book, action, actor.sheet, target.sheet, given, kind=kind, varying=True
        )
        self.reads_facts = bool(move.reads_facts or actor.facts or target.facts)
        self.tags = actor.tags_of(move)
        self.test_terms = attempt.tests()
        self.program = Program(self._shared_throws() if move.is_area else {})
        self.tests = [self.program.closure(term) for term in self.test_terms]
        self.consequences: dict[int, Consequence] = {}
        self._descriptions: dict[str, Closure] = {}
        self.chances: dict[Hashable, float | None] = {}
        """What `rules.combat.odds` has worked out, by the variables that the tests read."""

    def _shared_throws(self) -> dict[int, Hashable]:
        """Name the throws that are made once for all targets, alike in each target's matchup."""
        attempt, keys = self.attempt, dict[int, Hashable]()
        for key in () if attempt.kind.rolls_apart else attempt.kind.takes:
            if "target" not in roles_in(term := attempt.value(key)):
                throws = (part.data for part in inside(term) if part.operation == "dice")
                for index, throw in enumerate(throws):
                    keys.setdefault(throw.bit, f"{key} {index}")
        return keys

    def settle(self, roller: Roller) -> int:
        """Roll the tests, and return the index of the outcome."""
        index = 0
        for test in self.tests:
            if test(roller):
                break
            index += 1
        return index

    def harm_by_face(self) -> tuple["Face", ...]:
        """Return what comes of each face, if one die alone decides and only harm can follow."""
        table: list[Face] = []
        sides: list[int] = []
        while not (self.tested_variables or len(table) >= _MOST_FACES):
            dice = RecordingDice(ScriptedDice([len(table) + 1]))
            try:
                index = self.settle(roller := Roller(dice, {}, {}))
                result = self.consequences.get(index) or self.compile(index)
            except Refusal:  # It wants a second die, or it fails.
                break
            if not (sides := sides or dice.sides) or dice.sides != sides:
                break
            if result.detail or not result.only_harms:
                break
            table.append((self, result, roller.known))
            if len(table) == sides[0]:
                return tuple(table)
        return ()

    def index_of(self, grade: Grade) -> int:
        """Return the last outcome of this grade, for a result that is not rolled."""
        outcomes = self.attempt.kind.outcomes
        fitting = [index for index, outcome in enumerate(outcomes) if outcome.grade == grade]
        return fitting[-1] if fitting else len(outcomes) - 1

    @cached_property
    def tested_variables(self) -> list[Term]:
        return [term for term in inside(*self.test_terms) if term.operation == "variable"]

    @cached_property
    @limited_depth()
    def trigger_test(self) -> Closure:
        return self.program.closure(self.attempt.trigger_test())

    @limited_depth()
    def described(self, word: str, roller: Roller) -> int:
        """Return what a trigger finds after `this.`, for a roll of this action."""
        if word in self.tags:
            return 1
        if word not in self._descriptions:
            self._descriptions[word] = self.program.closure(self.attempt.description(word))
        return int(self._descriptions[word](roller))

    @limited_depth()
    def value_of(self, text: str, roller: Roller) -> int:
        """Return the value of a formula that the action has written on it."""
        if (key := f"({text})") not in self._descriptions:
            term = self.attempt.formula(parse_formula(text), written=True)
            self._descriptions[key] = self.program.closure(term)
        return int(self._descriptions[key](roller))

    @limited_depth()
    def compile(self, index: int) -> Consequence:
        """Compile an outcome when it first happens, so that a fault in one spoils no other."""
        attempt, outcome = self.attempt, self.attempt.kind.outcomes[index]

        def amount(name: str, term: Term) -> Amount:
            return Amount(name, term, self.program.closure(term))

        harm = None if outcome.harm is None else attempt.harm(outcome)
        shares = tuple(amount(name, term) for term, name in attempt.shares(harm)) if harm else ()
        heal = None if outcome.heal is None else amount("heal", attempt.amount(outcome.heal))
        theirs, own = (
            tuple(amount(*pair) for pair in attempt.changes(outcome, of_target=of_target).items())
            for of_target in (True, False)
        )
        detail = outcome.detail and self.program.closure(attempt.formula(outcome.detail[0]))
        formulas = {"temporary": outcome.temporary, "adds": outcome.adds, "blocks": outcome.blocks}
        others = {
            name: amount(name, attempt.formula(each)) for name, each in formulas.items() if each
        }
        conditions = outcome.conditions or outcome.clears or outcome.lowers
        does_more = heal or theirs or own or others or conditions or outcome.table
        self.consequences[index] = Consequence(
            outcome,
            outcome.grade,
            harm,
            shares,
            heal,
            theirs,
            own,
            detail,
            others,
            not does_more,
            is_nothing=outcome.grade == "miss" and not (harm or does_more),
        )
        return self.consequences[index]


Face = tuple[Matchup, Consequence, dict[Hashable, Any]]
"""What one face of the deciding die leads to, with all that the tests worked out on the way."""


@lru_cache(maxsize=1024)
@limited_depth()
def matchup_of(move: Move, actor: Profile, target: Profile, given: Circumstances) -> Matchup:
    return Matchup(move, actor, target, given)


def repeated_save(move: Move, actor: Profile, tracks: Tracks) -> Action:
    """Return the action as it is made again each turn, against a condition that it gave."""
    values = tuple((name, track.current, track.maximum) for name, track in tracks.items())
    return _repeated_save(move, actor, values)


@lru_cache(maxsize=1024)
def _repeated_save(move: Move, actor: Profile, tracks: tuple[tuple[str, int, int], ...]) -> Action:
    held = {name: Track(current, most) for name, current, most in tracks}
    return as_repeated(actor.book, move.action, replace(actor.sheet, tracks=held))
