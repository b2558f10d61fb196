"""An action as it is written on a sheet."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

from rules.dice.formulas import is_name, names_in, parse_formula
from rules.names import clean_name, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.linking import Attempt, Circumstances
from rules.rulebooks.model import Rulebook, nearest
from rules.rulebooks.sheet import (
    MAX_LABEL,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_TIMES,
    Action,
    Gives,
    Sheet,
    TimeUnit,
    Track,
    Trigger,
    TriggerAim,
    TriggerMoment,
    Until,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, limited_depth
from rules.typed_numbers import whole_number

MAX_TARGETS = 50
ROUNDS_A_MINUTE = 10

_UNTIL: dict[Until, str] = {
    "my start": "the start of my next turn",
    "my end": "the end of my next turn",
    "their start": "the start of their next turn",
    "their end": "the end of their next turn",
    "this turn": "the end of this turn",
    "saved": "saved",
}
_MOMENTS: dict[TriggerMoment, str] = {
    "fight starts": "when the fight starts",
    "fight ends": "when the fight ends",
    "round starts": "when a round starts",
    "round ends": "when a round ends",
    "turn starts": "when my turn starts",
    "turn ends": "when my turn ends",
    "other turn ends": "when another's turn ends",
    "hits": "when I hit",
    "is hit": "when I am about to be hit",
    "harmed": "when I am harmed",
    "goes down": "when I go down",
    "ally goes down": "when an ally goes down",
}
_AIMS: dict[TriggerAim, str] = {
    "self": "at me",
    "other": "at them",
    "foes": "at my foes",
    "allies": "at my allies",
    "everyone": "at everyone else",
}
_AIMED_AT_ANOTHER = ("hits", "is hit", "harmed", "other turn ends")
_ABOUT_ANOTHER = (*_AIMED_AT_ANOTHER, "goes down", "ally goes down")
_EVEN_DOWN = "even when down"
_AFTER_A_NAME = re.compile(r" ?: ?| [-–—] |[–—]")
_SAVE = re.compile(r"(\w+) (?:save|saving throw)", re.I)
_GIVES = re.compile(r"gives:? (.+)", re.I)
_LASTING = re.compile(
    r"(.+?)(?: for (\S+) (round|minute|hour|day)s?)?(?:(?: or)? until (.+))?", re.I
)
_COSTS = re.compile(r"costs?:? (?:([0-9]+) )?(.+)", re.I)
_TIMES = re.compile(r"(twice)|([0-9]+) times|[x×] ?([0-9]+)", re.I)
_TARGETS = re.compile(r"([0-9]+) targets?", re.I)
_USES = re.compile(r"(?:([0-9]+|once) (?=per )|(?=recharge ))(.+)", re.I)
_RECHARGE = re.compile(r"recharge ([1-6])(?: ?[-–] ?6)?")
_BUDGET = re.compile(r"(?:([1-9]) )?(.+?)s?")
_FOLLOW_UP = re.compile(r"on a hit ?: ?(.*)", re.I)
_TEST = re.compile(r"if (.+)", re.I)


def split_commas(line: str) -> list[str]:
    """Split at commas and semicolons, but for those in brackets or among a number's digits."""
    parts, depth, start = [], 0, 0
    line = re.sub(
        r"(?<![\w(,])[0-9]{1,3}(?:,[0-9]{3})+(?![\w)])",
        lambda number: number[0].replace(",", ""),
        line,
    )
    for found in re.finditer(r"[(\[{]|[)\]}]|[,;]", line):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if depth < 0:
            break
        if found[0] in ",;" and not depth:
            parts.append(line[start : found.start()])
            start = found.end()
    if depth:
        raise Refusal("The brackets do not match.")
    return [part.strip() for part in (*parts, line[start:]) if part.strip()]


def uses_track(action_name: str) -> str:
    """Return the name of the track that counts an action's own uses."""
    words = re.findall(r"[^\W\d]\w*|\d+", action_name[: MAX_LABEL - 10])
    name = "_".join([*words, "uses"])
    return name if is_name(name) else f"uses_{name}"


def read_refill(typed: str, book: Rulebook) -> str:
    """Read “recharge 5”, “per turn”, “per fight” or “per long rest”, as `Sheet.refills` has it."""
    if recharge := _RECHARGE.fullmatch(name_key(typed)):
        return f"recharge {recharge[1]}"
    known = ["turn", "fight", *(f"{name_key(rest.name)} rest" for rest in book.rests)]
    if (when := name_key(typed).removeprefix("per ")) not in known:
        raise Refusal(
            f"“{typed[:MAX_LABEL]}” is not understood. Uses come back on a “recharge 5”, or per "
            f"{', '.join(known)}."
        )
    return when


def refill_words(when: str) -> str:
    return f"per {when}" if when and not when.startswith("recharge") else when


def read_gives(text: str) -> Gives:
    """Read what follows “gives”, as in “Poisoned for 1d4 rounds or until saved”."""
    found = _LASTING.fullmatch(text)
    assert found
    condition, length, unit, ending = found.groups("")
    if re.search(r" (?:for|until) ", condition, re.I):
        raise Refusal("Say how long as in “for 10 rounds” or “until saved”.")
    gives = Gives(clean_name(condition, limit=MAX_LABEL))
    if length:
        gives = _lasting(gives, "1" if length.lower() in ("a", "an") else length, unit.lower())
    if not ending:
        return gives
    for until, words in _UNTIL.items():
        if name_key(ending) in (words, words.removeprefix("the ")):
            if length and until != "saved":
                raise Refusal("Give a length or a turn at which it ends, not both.")
            return replace(gives, until=until)
    raise Refusal(f"A condition can last until {', '.join(_UNTIL.values())}.")


def _lasting(gives: Gives, length: str, unit: str) -> Gives:
    if length.isdecimal():
        number = whole_number(length, f"the {unit}s", (1, MAX_ROUNDS))
        length = str(number * (ROUNDS_A_MINUTE if unit == "minute" else 1))
    elif names_in(parse_formula(length)):
        raise Refusal("A length is a number or dice, as in “for 1d4 rounds”.")
    elif unit == "minute":
        length = f"({length})*{ROUNDS_A_MINUTE}"
    return replace(gives, length=length, unit=cast(TimeUnit, unit.replace("minute", "round")))


def describe_action(action: Action, sheet: Sheet | None = None) -> str:
    """Write the action as a sheet has it. With the `sheet`, its own uses are written in brief."""
    values = dict(action.values)
    parts = [action.kind] if action.kind else []
    stat = re.fullmatch(r"target\.(\w+)_save", values.get("save", ""))
    if action.kind == "save" and stat:
        parts = [f"{stat[1]} save"]
        del values["save"]
    halves = {"half 1": "half", "half 0": "no half"}
    parts += [halves.get(f"{name} {text}", f"{name} {text}") for name, text in values.items()]
    if action.gives:
        parts.append(f"gives {action.gives.condition}{_how_long(action.gives)}")
    parts += [*action.tags, *["always hits"] * action.always_hits]
    if action.area:
        parts.append(f"{action.most_targets} targets" if action.most_targets else "area")
    if action.times > 1:
        parts.append(f"{action.times} times")
    if (budget := action.budget) is not None:
        counts = {name: budget.count(name) for name in budget}
        taken = [f"{count} {name}s" if count > 1 else name for name, count in counts.items()]
        parts += taken or ["free"]
    parts += [_cost_words(action, sheet or Sheet(), name) for name in action.costs]
    if trigger := action.trigger:
        parts += [_MOMENTS[trigger.moment], _AIMS[trigger.aim]]
        parts += [f"if {trigger.test}"] * bool(trigger.test) + [_EVEN_DOWN] * trigger.even_down
    follow_up = f"; on a hit: {describe_action(action.follow_up)}" if action.follow_up else ""
    return ", ".join(parts) + follow_up


def _cost_words(action: Action, sheet: Sheet, name: str) -> str:
    when, track = sheet.refills.get(name, ""), sheet.tracks.get(name)
    if not (name == uses_track(action.name) and when and track and action.costs[name] == 1):
        return f"costs {action.costs[name]} {name}"
    return when if when.startswith("recharge") else f"{track.maximum} per {when}"


def _how_long(gives: Gives) -> str:
    words = [f"for {gives.length} {gives.unit}{'s' * (gives.length != '1')}"] * bool(gives.length)
    if gives.until:
        words.append(f"until {_UNTIL[gives.until]}")
    return f" {' or '.join(words)}".rstrip()


@limited_depth()
def check_action(book: Rulebook, sheet: Sheet, action: Action) -> None:
    """Refuse an action that names a kind, value, stat or track that is not there."""
    kind = book.kind_of(action)
    attempt = Attempt(Graph(), book, action, sheet, sheet, Circumstances())
    for name in action.values:
        if stat_key(name) not in kind.takes:
            raise Refusal(f"{kind.name or action.name} does not take “{name}”.")
        attempt.value(stat_key(name))
    for name in action.costs:
        if sheet.track(name) is None and stat_key(name) not in book.tracks:
            raise Refusal(f"{name} is not a track. Give the sheet one, as in “{name} 3/3”.")
    if action.gives and action.gives.until == "saved" and not action.kind:
        raise Refusal("“until saved” repeats the action's roll, and this one has none.")
    if action.always_hits and all(outcome.grade != "hit" for outcome in kind.outcomes):
        raise Refusal(f"{kind.name} has no outcome that is a hit.")
    if trigger := action.trigger:
        if action.times > 1:
            raise Refusal("A trigger happens once. Write it again under another name for more.")
        if trigger.aim == "other" and trigger.moment not in _ABOUT_ANOTHER:
            raise Refusal(f"“{_AIMS['other']}” means nobody {_MOMENTS[trigger.moment]}.")
        attempt.formula(parse_formula(trigger.test or "1"))
    if action.follow_up:
        check_action(book, sheet, action.follow_up)


class ActionReader:
    """Reads the actions of one sheet."""

    def __init__(self, book: Rulebook, sheet_text: str = "") -> None:
        self._book, self._sheet_text = book, sheet_text
        self._uses: dict[str, tuple[int, str]] = {}
        """By track: how many, and when they come back."""

    def starts_action(self, line: str) -> bool:
        return self._headed(line) is not None

    def read(self, line: str) -> Action | None:
        """Return the action on this line, or None if the line is something else."""
        if headed := self._headed(line):
            return self.continued(*headed)
        head, *parts = split_commas(line) or [""]
        cut = None if "=" in head else _AFTER_A_NAME.search(head)
        kind = head[cut.end() :] if cut and parts else ""
        is_unknown = is_name(kind) and stat_key(kind) not in map(stat_key, self._book.stat_names)
        if is_unknown and (hint := nearest(kind, self._book.kinds)):
            raise Refusal(f"There is no kind of action called “{kind}”.{hint}")
        return None

    def continued(self, action: Action, parts: list[str]) -> Action:
        """Return the action with more of its parts, which are its follow-up's once it has one."""
        for part in (part.rstrip(".") for part in parts):
            if follow_up := _FOLLOW_UP.fullmatch(part):
                action = self._with_follow_up(action, follow_up[1])
            elif latest := action.follow_up:
                if longer := self._with_value(latest, part):
                    action = replace(action, follow_up=longer)
                else:  # A cost or a tag is the whole action's, wherever it is written.
                    action = self._with_word(action, part, latest)
            else:
                action = self._with_value(action, part) or self._with_word(action, part, action)
        return action

    def with_uses(self, sheet: Sheet) -> Sheet:
        """Return the sheet with a track for each action whose uses are limited."""
        for name, (count, when) in self._uses.items():
            track = sheet.track(name) or Track(count, count)
            sheet = sheet.with_track(name, track)
            if look_up(sheet.refills, name) is None:
                sheet = replace(sheet, refills={**sheet.refills, name: when})
        return sheet

    def _headed(self, line: str) -> tuple[Action, list[str]] | None:
        """Return the action that a line starts, and the parts that are still to be read."""
        head, *parts = split_commas(line) or [""]
        if "=" in head:
            return None
        cuts = [cut.span() for cut in _AFTER_A_NAME.finditer(head)]
        spaces = [] if cuts else [cut.span() for cut in re.finditer(" ", head[: MAX_LABEL + 1])]
        for start, end in cuts or spaces:
            rest = head[end:].rstrip(".")
            if action := self._of_kind(rest, any_save=bool(cuts)):
                named = replace(action, name=clean_name(head[:start], limit=MAX_LABEL))
                return named, parts if action.kind else [rest, *parts]
        return None

    def _of_kind(self, words: str, *, any_save: bool) -> Action | None:
        if stat_key(words) in self._book.kinds:
            return Action("", self._book.kinds[stat_key(words)].name)
        save = _SAVE.fullmatch(words)
        if save and (any_save or f"{stat_key(save[1])}_save" in self._book.stats):
            return Action("", "save", {"save": f"target.{save[1]}_save"})
        return Action("") if _GIVES.fullmatch(words) else None

    def _with_follow_up(self, action: Action, words: str) -> Action:
        if action.follow_up:
            raise Refusal("An action can have one follow-up.")
        if (follow_up := self._of_kind(words, any_save=True)) is None:
            raise Refusal(
                "Start what follows “on a hit:” with a kind of action, as in “CON save” or "
                "“gives Grappled”."
            )
        action = replace(action, follow_up=replace(follow_up, name=action.name))
        return action if follow_up.kind else self.continued(action, [words])

    def _with_value(self, action: Action, part: str) -> Action | None:
        """Read a part that says what the action does to a target."""
        part = "half 0" if name_key(part) == "no half" else part
        if value := self._value(action, part):
            if value[0] in action.values:
                raise Refusal(f"{value[0]} is given twice.")
            return replace(action, values={**action.values, value[0]: value[1]})
        if gives := _GIVES.fullmatch(part):
            if action.gives:
                raise Refusal("An action can give one condition.")
            return replace(action, gives=read_gives(gives[1]))
        return replace(action, always_hits=True) if name_key(part) == "always hits" else None

    def _value(self, action: Action, part: str) -> tuple[str, str] | None:
        takes = self._book.kind_of(action).takes.values()
        for name, _ in sorted(takes, key=lambda value: -len(value.name)):
            pattern = re.escape(name).replace("_", "[_ ]") + r"(?: ?[:=] ?| |(?=[-+])|$)(.*)"
            if found := re.fullmatch(pattern, part, re.I):
                if name_key(part) in self._book.budget and not self._has_stat(found[1]):
                    return None  # “bonus action” is not a bonus.
                if not found[1] and stat_key(name) != "half":
                    raise Refusal(f"{name} needs a value, as in “{name} 2”.")
                with placed(name):
                    for formula, _ in damage_parts(found[1] or "1"):
                        parse_formula(formula)
                return name, found[1] or "1"
        return None

    def _has_stat(self, name: str) -> bool:
        given = rf"(?i)(?<!bonus )\b{re.escape(name)} ?[:=]? ?[-+]?[0-9]"
        return stat_key(name) in self._book.stats or bool(re.search(given, self._sheet_text))

    def _with_word(self, action: Action, part: str, latest: Action) -> Action:
        """Read a part that says when and how the action is used."""
        readers: list[Callable[[Action, str], dict[str, Any] | None]] = [
            self._reach,
            self._price,
            self._trigger,
        ]
        for reader in readers:
            if changes := reader(action, part):
                return replace(action, **changes)
        takes = [value.name for value in self._book.kind_of(latest).takes.values()]
        words = [*self._book.tags, *self._book.budget, *_MOMENTS.values(), *_AIMS.values()]
        hint = nearest(part, words) if len(part) > 4 else ""
        raise Refusal(
            f"{action.name} does not take “{part[:MAX_LABEL]}”. It takes "
            f"{', '.join([*takes, 'area', 'costs', 'gives'])} and a number of times.{hint}"
        )

    def _reach(self, action: Action, part: str) -> dict[str, Any] | None:
        if name_key(part) == "area":
            return {"area": True}
        if targets := _TARGETS.fullmatch(part):
            most = whole_number(targets[1], "the targets", (1, MAX_TARGETS))
            return {"area": most > 1, "most_targets": most if most > 1 else 0}
        if times := _TIMES.fullmatch(part):
            count = times[2] or times[3] or 2
            return {"times": whole_number(count, "how many times", (1, MAX_TIMES))}
        if name_key(part) in self._book.tags:
            return {"tags": tuple(dict.fromkeys((*action.tags, name_key(part))))}
        return None

    def _price(self, action: Action, part: str) -> dict[str, Any] | None:
        if costs := _COSTS.fullmatch(part):
            cost = whole_number(costs[1] or 1, "a cost", (1, MAX_NUMBER))
            return {"costs": {**action.costs, costs[2].replace(" ", "_"): cost}}
        if uses := _USES.fullmatch(part):
            typed = uses[1] if uses[1] and uses[1].isdecimal() else 1
            count, track = whole_number(typed, "the uses", (1, 1000)), uses_track(action.name)
            if track in action.costs:
                raise Refusal("An action's uses come back in one way.")
            while track in self._uses:  # “Zap!” and “Zap?” must not share one.
                track = f"{track}_"
            self._uses[track] = count, read_refill(uses[2], self._book)
            return {"costs": {**action.costs, track: 1}}
        if name_key(part) in ("free", "free action"):
            return {"budget": ()}
        taken = _BUDGET.fullmatch(name_key(part))
        if taken and (
            name := next((n for n in (taken[2], f"{taken[2]}s") if n in self._book.budget), "")
        ):
            return {"budget": (*(action.budget or ()), *[name] * int(taken[1] or 1))}
        return None

    def _trigger(self, action: Action, part: str) -> dict[str, Any] | None:
        key, trigger = name_key(part).replace("’", "'"), action.trigger
        for moment, words in _MOMENTS.items():
            if key == name_key(words):
                if trigger:
                    raise Refusal("A trigger has one moment. Write another action for the other.")
                is_hostile = self._book.kind_of(action).is_hostile
                aim: TriggerAim = "other" if moment in _AIMED_AT_ANOTHER else "foes"
                return {"trigger": Trigger(moment, aim=aim if is_hostile else "self")}
        changes: dict[str, Any] = {}
        for aimed, words in _AIMS.items():
            if key == words:
                changes = {"aim": aimed}
        if test := _TEST.fullmatch(part):
            if trigger and trigger.test:
                raise Refusal("A trigger has one test. Join the two with “and”.")
            parse_formula(test[1])
            changes = {"test": test[1]}
        elif key == _EVEN_DOWN:
            changes = {"even_down": True}
        if changes and trigger is None:
            raise Refusal(f"Before “{part[:MAX_LABEL]}”, say when, as in “when my turn starts”.")
        return {"trigger": replace(trigger, **changes)} if changes and trigger else None
