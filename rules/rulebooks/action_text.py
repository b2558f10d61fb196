"""An action as it is written on a sheet."""

import re
from collections.abc import Callable, Container
from dataclasses import fields, replace
from typing import Any, cast

from rules.dice.formulas import is_name, names_in, parse_formula
from rules.names import clean_name, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.characters import value_of_formula
from rules.rulebooks.defences import MAGICAL
from rules.rulebooks.linking import Attempt, Circumstances
from rules.rulebooks.model import TURNING_KINDS, Rulebook, nearest
from rules.rulebooks.sheet import (
    ARMS_LENGTH,
    MAX_LABEL,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_TIMES,
    NEVER_REFILLED,
    PARTLY_REFILLED,
    RANGED,
    ROLL_MOMENTS,
    ROUNDS_A_MINUTE,
    Action,
    Gives,
    Sheet,
    TimeUnit,
    Track,
    Trigger,
    TriggerAim,
    TriggerMoment,
    Until,
    condition_key,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, limited_depth
from rules.typed_numbers import whole_number

MAX_TARGETS = 50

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
    "rolls": "when I have rolled",
    "hits": "when I hit",
    "is hit": "when I am about to be hit",
    "harmed": "when I am harmed",
    "goes down": "when I go down",
    "ally goes down": "when an ally goes down",
    "morale": "when my side wavers",
    "foe leaves": "when a foe leaves my zone",
}
_AIMS: dict[TriggerAim, str] = {
    "self": "at me",
    "other": "at them",
    "foe": "at a foe",
    "foes": "at my foes",
    "allies": "at my allies",
    "everyone": "at everyone else",
}
_AIMED_AT_ANOTHER = ("hits", "is hit", "harmed", "other turn ends", "foe leaves")
_ABOUT_ANOTHER = (*_AIMED_AT_ANOTHER, "rolls", "goes down", "ally goes down")
_TRIGGER_WORDS: dict[str, dict[str, Any]] = {
    "even when down": {"even_down": True},
    "optional": {"offer": True},
    "automatic": {"offer": False},
}
_FLAGS = {
    "concentration": "concentration",
    "at will": "at_will",
    "revives": "revives",
    "costs what it heals": "costs_healing",
}
_COUNTED = {"times": "times", "target": "most_targets", "dart": "darts"}
MOST_OF_COUNT = {"times": MAX_TIMES, "most_targets": MAX_TARGETS, "darts": 20}
_IN_ALL = "in all"
_FEET = {"f": 1, "'": 1, "y": 3, "m": 3}
_AFTER_A_NAME = re.compile(r" ?: ?| [-–—] |[–—]")
_SAVE = re.compile(r"(\w+) (?:save|saving throw)", re.I)
_GIVES = re.compile(r"gives:? (.+)", re.I)
_LASTING = re.compile(
    r"(.+?)(?: for (\S+) (round|minute|hour|day)s?)?(?:(?: or)? until (.+))?", re.I
)
_TESTED = re.compile(r"(.+?) if (?=.*\b(?:target|this)\.)(.+)", re.I)
_COSTS = re.compile(r"costs?:? (?:([0-9]+) )?(.+)", re.I)
_CLEARS = re.compile(r"clears:? (.+)", re.I)
_VALUED = re.compile(r"([^(]+) \((.+)\)")
_TIMES = re.compile(r"(twice)|[x×] ?([0-9]+)", re.I)
_COUNT = re.compile(r"([0-9]+|\(.+\)) (times|target|dart)s?", re.I)
_USES = re.compile(r"(?:([0-9]+|once|\(.+\)) (?=per |uses?$)|(?=recharge ))(.+)", re.I)
_RANGE = re.compile(
    r"range:? ([0-9]+)(?: ?/ ?[0-9]+)? ?(ft|feet|'|yards?|yd|m|metres|meters)?", re.I
)
_TO_HIT = re.compile(r"(?:to hit:? ?)?([-+][0-9]+)(?: to hit)?", re.I)
_BARE_DICE = re.compile(r"([0-9]*d[0-9].*?)(?: damage| dmg)?", re.I)
_BARE_RANGE = re.compile(r"[0-9]+ ?/ ?[0-9]+(?: ?ft)?|[0-9]+ ?(?:ft|feet)", re.I)
_REACH = re.compile(r"reach:? ([0-9]{1,4}) ?(?:ft|feet|')?", re.I)
_SPELL = re.compile(r"cantrip|(spell|slot) ([1-9])", re.I)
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
    words = re.findall(r"[^\W\d]\w*|\d+", re.sub("['’]", "", action_name[: MAX_LABEL - 10]))
    name = "_".join([*words, "uses"])
    return name if is_name(name) else f"uses_{name}"


def read_refill(typed: str, book: Rulebook) -> str:
    """Read “recharge 5”, “per turn”, “per fight” or “per long rest”, as `Sheet.refills` has it."""
    if recharge := _RECHARGE.fullmatch(name_key(typed)):
        return f"recharge {recharge[1]}"
    if name_key(typed) in ("use", "uses", _IN_ALL):
        return NEVER_REFILLED
    known = ["turn", "fight", *(f"{name_key(rest.name)} rest" for rest in book.rests)]
    when = name_key(typed).removeprefix("per ")
    when += " rest" * (when not in known and f"{when} rest" in known)
    partly = PARTLY_REFILLED.fullmatch(when)
    if not ({partly[1], partly[3]} if partly else {when}) <= set(known):
        raise Refusal(
            f"“{typed[:MAX_LABEL]}” is not understood. Uses come back on a “recharge 5”, or per "
            f"{', '.join(known)}."
        )
    return when


def refill_words(when: str) -> str:
    if when == NEVER_REFILLED:
        return _IN_ALL
    return f"per {when}" if when and not when.startswith("recharge") else when


def read_gives(text: str, known: Container[str] = ()) -> Gives:
    """Read what follows “gives”, as in “Poisoned for 1d4 rounds or until saved”.

    A condition whose key is `known` can have a formula for its value, in brackets.
    """
    if tested := _TESTED.fullmatch(text):
        parse_formula(tested[2])
        return replace(read_gives(tested[1], known), test=tested[2])
    found = _LASTING.fullmatch(text)
    assert found
    condition, length, unit, ending = found.groups("")
    if re.search(r" (?:for|until) ", condition, re.I):
        raise Refusal("Say how long as in “for 10 rounds” or “until saved”.")
    valued = _VALUED.fullmatch(condition)
    if valued and condition_key(valued[1]) in known:
        parse_formula(valued[2])
        gives = Gives(clean_name(valued[1], limit=MAX_LABEL), value=valued[2])
    else:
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
    """One minute is counted in rounds, as it is nearly always spent in a fight."""
    if length.isdecimal():
        length = str(whole_number(length, f"the {unit}s", (1, MAX_ROUNDS)))
    elif names_in(parse_formula(length)):
        raise Refusal("A length is a number or dice, as in “for 1d4 rounds”.")
    if (length, unit) == ("1", "minute"):
        length, unit = str(ROUNDS_A_MINUTE), "round"
    return replace(gives, length=length, unit=cast(TimeUnit, unit))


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
    parts += [f"gives {_given(action.gives)}"] if action.gives else []
    parts += [f"gives me {_given(action.gains)}"] if action.gains else []
    parts += [f"clears {name}" for name in action.clears]
    parts += [*action.tags, *["always hits"] * action.always_hits, *_reach_words(action)]
    if action.level is not None:
        parts.append(f"spell {action.level}" if action.level else "cantrip")
        parts += [f"slot {action.value}"] * (action.value > action.level)
    if (budget := action.budget) is not None:
        counts = {name: budget.count(name) for name in budget}
        taken = [f"{count} {name}s" if count > 1 else name for name, count in counts.items()]
        parts += taken or ["free"]
    parts += [_cost_words(action, sheet or Sheet(), name) for name in action.costs]
    parts += [words for words, flag in _FLAGS.items() if getattr(action, flag)]
    if trigger := action.trigger:
        parts += [_MOMENTS[trigger.moment], _AIMS[trigger.aim]]
        parts += [f"if {trigger.test}"] * bool(trigger.test)
        parts += [
            word for word, new in _TRIGGER_WORDS.items() if replace(trigger, **new) == trigger
        ]
    follow_up = f"; on a hit: {describe_action(action.follow_up)}" if action.follow_up else ""
    return ", ".join(parts) + follow_up


def _reach_words(action: Action) -> list[str]:
    words = ["area"] * (
        action.area and not (action.most_targets or "most_targets" in action.counts)
    )
    for word, field in _COUNTED.items():
        count = action.counts.get(field) or getattr(action, field)
        words += [f"{count} {word.removesuffix('s')}s"] * (count not in (0, 1))
    words += [f"{'reach' if action.has_long_reach else 'range'} {action.reach} ft"] * bool(
        action.reach
    )
    return [*words, _AIMS[action.aim]] if action.aim else words


def _cost_words(action: Action, sheet: Sheet, name: str) -> str:
    when, track = sheet.refills.get(name, ""), sheet.tracks.get(name)
    if not (name == uses_track(action.name) and when and track and action.costs[name] == 1):
        return f"costs {action.costs[name]} {name}"
    if when == NEVER_REFILLED:
        return f"{track.maximum} use{'s' * (track.maximum != 1)}"
    return when if when.startswith("recharge") else f"{track.maximum} per {when}"


def _given(gives: Gives) -> str:
    words = [f"for {gives.length} {gives.unit}{'s' * (gives.length != '1')}"] * bool(gives.length)
    if gives.until:
        words.append(f"until {_UNTIL[gives.until]}")
    value = f" ({gives.value})" if gives.value else ""
    test = f" if {gives.test}" if gives.test else ""
    return f"{gives.condition}{value} {' or '.join(words)}".rstrip() + test


@limited_depth()
def check_action(book: Rulebook, sheet: Sheet, action: Action) -> None:
    """Refuse an action that names a kind, value, stat or track that is not there."""
    kind = book.kind_of(action)
    attempt = Attempt(Graph(), book, action, sheet, sheet, Circumstances())
    for name in action.values:
        if stat_key(name) not in kind.takes:
            hint = nearest(name, (value.name for value in kind.takes.values()))
            raise Refusal(f"{kind.name or action.name} does not take “{name}”.{hint}")
        attempt.value(stat_key(name))
    for name in action.costs:
        if sheet.track(name) is None and stat_key(name) not in book.tracks:
            raise Refusal(f"{name} is not a track. Give the sheet one, as in “{name} 3/3”.")
    if action.gives and action.gives.until == "saved" and not action.kind:
        raise Refusal("“until saved” repeats the action's roll, and this one has none.")
    if action.always_hits and all(outcome.grade != "hit" for outcome in kind.outcomes):
        raise Refusal(f"{kind.name} has no outcome that is a hit.")
    given = filter(None, (action.gives, action.gains))
    values = [text for gives in given for text in (gives.value, gives.test) if text]
    for text in (*values, *action.counts.values()):
        attempt.formula(parse_formula(text), written=True)
    if action.costs_healing and not (action.costs and any(each.heal for each in kind.outcomes)):
        raise Refusal("“costs what it heals” is for a healing action that has uses or a cost.")
    _check_trigger(attempt)
    if action.follow_up:
        check_action(book, sheet, action.follow_up)


def _check_trigger(attempt: Attempt) -> None:
    action, kind = attempt.action, attempt.kind
    moment = action.trigger.moment if action.trigger else None
    if moment not in ROLL_MOMENTS and any(outcome.turns_roll for outcome in kind.outcomes):
        raise Refusal(
            f"{action.name} changes a roll, so it needs “{_MOMENTS['rolls']}” or "
            f"“{_MOMENTS['is hit']}”."
        )
    if trigger := action.trigger:
        has_darts = action.darts > 1 or "darts" in action.counts
        is_repeated = action.times > 1 or "times" in action.counts
        if is_repeated or (has_darts and trigger.moment != "other turn ends"):
            raise Refusal("A trigger happens once. Write it again under another name for more.")
        if trigger.aim == "other" and trigger.moment not in _ABOUT_ANOTHER:
            raise Refusal(f"“{_AIMS['other']}” means nobody {_MOMENTS[trigger.moment]}.")
        attempt.trigger_test()


class ActionReader:
    """Reads the actions of one sheet."""

    def __init__(self, book: Rulebook, sheet_text: str = "") -> None:
        self._book, self._sheet_text = book, sheet_text
        self.uses: dict[str, tuple[str, str]] = {}
        """By track: a formula for how many, and when they come back."""

    def starts_action(self, line: str) -> bool:
        return self.headed(line) is not None

    def read(self, line: str) -> Action | None:
        """Return the action on this line, or None if the line is something else."""
        if headed := self.headed(line):
            return self.continued(*headed)
        self.refuse_misspelt_kind(line)
        return None

    def refuse_misspelt_kind(self, line: str) -> None:
        head, *parts = split_commas(line) or [""]
        cut = None if "=" in head else _AFTER_A_NAME.search(head)
        kind = head[cut.end() :] if cut and parts else ""
        is_unknown = is_name(kind) and stat_key(kind) not in map(stat_key, self._book.stat_names)
        if is_unknown and (hint := nearest(kind, self._book.kinds)):
            raise Refusal(f"There is no kind of action called “{kind}”.{hint}")

    def continued(self, action: Action, parts: list[str]) -> Action:
        """Return the action with more of its parts, which are its follow-up's once it has one."""
        for typed in parts:
            for part in self._as_meant(action.follow_up or action, typed.rstrip(".")):
                action = self._with_part(action, part)
        return action

    def overridden(self, action: Action, parts: list[str]) -> Action:
        """Return a library's action with words that take the place of its own."""
        own = self.continued(Action(action.name, action.kind), parts)
        blank = Action(action.name, action.kind)
        changes: dict[str, Any] = {
            each.name: getattr(own, each.name)
            for each in fields(Action)
            if getattr(own, each.name) != getattr(blank, each.name)
        }
        changes["values"] = action.values | own.values
        changes["tags"] = tuple(dict.fromkeys((*action.tags, *own.tags)))
        kept = {name: text for name, text in action.counts.items() if name not in changes}
        changes["counts"] = kept | own.counts
        if own.values or own.gives or own.trigger:
            changes["wording"] = ""  # It would have the entry's numbers.
        changes["at_will"] = bool(action.at_will or own.at_will or own.costs)
        return replace(action, **changes)

    def with_uses(self, sheet: Sheet) -> Sheet:
        """Return the sheet with a track for each action whose uses are limited."""
        for name, (formula, when) in self.uses.items():
            count = min(
                max(value_of_formula(self._book, sheet, parse_formula(formula)), 0), MAX_NUMBER
            )
            track = sheet.track(name) or Track(count, count)
            sheet = sheet.with_track(name, track)
            if look_up(sheet.refills, name) is None:
                sheet = replace(sheet, refills={**sheet.refills, name: when})
        return sheet

    def _with_part(self, action: Action, part: str) -> Action:
        if follow_up := _FOLLOW_UP.fullmatch(part):
            return self._with_follow_up(action, follow_up[1])
        if (latest := action.follow_up) is None:
            return self._with_value(action, part) or self._with_word(action, part, action)
        if longer := self._with_value(latest, part):
            return replace(action, follow_up=longer)
        return self._with_word(action, part, latest)  # A cost or a tag is the whole action's.

    def _as_meant(self, action: Action, part: str) -> list[str]:
        """Reword “+5 to hit”, “1d8 fire damage” and “80/320”, and drop “reach 5 ft”."""
        takes = self._book.kind_of(action).takes
        if (to_hit := _TO_HIT.fullmatch(part)) and "bonus" in takes:
            return [f"bonus {to_hit[1]}"]
        amount = next((name for name in ("damage", "amount") if name in takes), "")
        if amount and (dice := _BARE_DICE.fullmatch(part)):
            return [f"{amount} {dice[1]}"]
        if reach := _REACH.fullmatch(part):
            is_long = int(reach[1]) > ARMS_LENGTH and RANGED in takes
            return [part] * is_long
        return [f"range {part}" if _BARE_RANGE.fullmatch(part) else part]

    def headed(self, line: str) -> tuple[Action, list[str]] | None:
        """Return the action that a line starts, and the parts that are still to be read."""
        head, *parts = split_commas(line) or [""]
        if "=" in head.partition(":")[0]:
            return None
        cuts = [cut.span() for cut in _AFTER_A_NAME.finditer(head)]
        spaces = [] if cuts else [cut.span() for cut in re.finditer(" ", head[: MAX_LABEL + 1])]
        for start, end in cuts or spaces:
            rest = head[end:].rstrip(".")
            action = self._of_kind(rest, any_save=bool(cuts))
            if stat_key(rest) in TURNING_KINDS and cuts and parts:
                action = action or Action("", stat_key(rest))
            if action:
                named = replace(action, name=clean_name(head[:start], limit=MAX_LABEL))
                return named, parts if action.kind else [rest, *parts]
        return None

    def _of_kind(self, words: str, *, any_save: bool) -> Action | None:
        if stat_key(words) in self._book.kinds:
            return Action("", self._book.kinds[stat_key(words)].name)
        save = _SAVE.fullmatch(words)
        if save and (any_save or f"{stat_key(save[1])}_save" in self._book.stats):
            return Action("", "save", {"save": f"target.{save[1]}_save"})
        return Action("") if _GIVES.fullmatch(words) or _CLEARS.fullmatch(words) else None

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
            is_own = gives[1].lower().startswith("me ")
            if action.gains if is_own else action.gives:
                raise Refusal("An action can give one condition, and another to its user.")
            given = read_gives(gives[1][3 * is_own :], self._book.conditions)
            return replace(action, gains=given) if is_own else replace(action, gives=given)
        if clears := _CLEARS.fullmatch(part):
            return replace(action, clears=(*action.clears, clean_name(clears[1], limit=MAX_LABEL)))
        return replace(action, always_hits=True) if name_key(part) == "always hits" else None

    def _value(self, action: Action, part: str) -> tuple[str, str] | None:
        takes = self._book.kind_of(action).takes.values()
        for name, *_ in sorted(takes, key=lambda value: -len(value.name)):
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
            self._manner,
            self._price,
            self._trigger,
        ]
        for reader in readers:
            if changes := reader(action, part):
                return replace(action, **changes)
        takes = [value.name for value in self._book.kind_of(latest).takes.values()]
        words = [*self._book.tags, *self._book.budget, *_MOMENTS.values(), *_AIMS.values()]
        words += [*_FLAGS, *_TRIGGER_WORDS, "always hits", "cantrip"]
        hint = nearest(part, words) if len(part) > 4 else ""
        raise Refusal(
            f"{action.name} does not take “{part[:MAX_LABEL]}”. It takes "
            f"{', '.join([*takes, 'area', 'costs', 'gives'])} and a number of times.{hint}"
        )

    def _reach(self, action: Action, part: str) -> dict[str, Any] | None:
        if name_key(part) == "area":
            return {"area": True}
        if times := _TIMES.fullmatch(part):
            part = f"{times[2] or 2} times"
        if counted := _COUNT.fullmatch(part):
            field = _COUNTED[counted[2].lower()]
            if field in action.counts or (
                getattr(action, field) > 1 and not counted[1].isdecimal()
            ):
                raise Refusal(
                    f"{action.name} is given its number of {field.removeprefix('most_')} twice."
                )
            if not counted[1].isdecimal():
                parse_formula(counted[1])
                counts = {**action.counts, field: counted[1]}
                return {"counts": counts, "area": action.area or field == "most_targets"}
            noun = "how many times" if field == "times" else f"the {counted[2].lower()}s"
            count = whole_number(counted[1], noun, (1, MOST_OF_COUNT[field]))
            if field == "most_targets":
                return {"area": count > 1, field: count if count > 1 else 0}
            return {field: count}
        if reach := _RANGE.fullmatch(part):
            feet = whole_number(reach[1], "the range", (1, 100_000))
            feet *= _FEET[(reach[2] or "f")[0].lower()]
            # One with a reach and then a range is a melee weapon that can be thrown.
            values = {**action.values, RANGED: "0"} if action.has_long_reach else action.values
            return {"reach": feet, "values": values, "has_long_reach": False}
        if reach := _REACH.fullmatch(part):
            return {"reach": int(reach[1]), "has_long_reach": True}
        return None

    def _manner(self, action: Action, part: str) -> dict[str, Any] | None:
        if name_key(part) in self._book.tags:
            return {"tags": tuple(dict.fromkeys((*action.tags, name_key(part))))}
        if name_key(part) in _FLAGS:
            return {_FLAGS[name_key(part)]: True}
        if spell := _SPELL.fullmatch(part):
            if (spell[1] or "").lower() == "slot":
                return {"value": int(spell[2])}
            tags = (*action.tags, *[MAGICAL] * (MAGICAL in self._book.tags))
            return {"level": int(spell[2] or 0), "tags": tuple(dict.fromkeys(tags))}
        return None

    def _price(self, action: Action, part: str) -> dict[str, Any] | None:
        if costs := _COSTS.fullmatch(part):
            cost = whole_number(costs[1] or 1, "a cost", (1, MAX_NUMBER))
            return {"costs": {**action.costs, costs[2].replace(" ", "_"): cost}}
        if uses := _USES.fullmatch(part):
            count, track = (uses[1] or "1").lower().replace("once", "1"), uses_track(action.name)
            if count.isdecimal():
                whole_number(count, "the uses", (1, 1000))
            if track in action.costs:
                raise Refusal("An action's uses come back in one way.")
            while track in self.uses:  # “Zap!” and “Zap?” must not share one.
                track = f"{track}_"
            self.uses[track] = count, read_refill(uses[2], self._book)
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
                aim = action.aim or (aim if is_hostile else "self")
                return {"trigger": Trigger(moment, aim=aim), "aim": ""}
        changes: dict[str, Any] = {}
        for aimed, words in _AIMS.items():
            if key == words:
                changes = {"aim": aimed}
        if test := _TEST.fullmatch(part):
            if trigger and trigger.test:
                raise Refusal("A trigger has one test. Join the two with “and”.")
            parse_formula(test[1])
            changes = {"test": test[1]}
        elif key in _TRIGGER_WORDS:
            changes = _TRIGGER_WORDS[key]
        if trigger is None and changes.get("aim") in ("self", "foes", "allies"):
            return changes
        if changes and trigger is None:
            raise Refusal(f"Before “{part[:MAX_LABEL]}”, say when, as in “when my turn starts”.")
        return {"trigger": replace(trigger, **changes)} if changes and trigger else None
