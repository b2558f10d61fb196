"""Sheets as people type, paste and export them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from rules.dice.formulas import is_name, parse_formula
from rules.names import clean_name, name_key
from rules.refusal import Refusal, placed
from rules.rulebooks.linking import Attempt, Circumstances, Stats
from rules.rulebooks.model import Rulebook, nearest
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_LABEL,
    MAX_NOTES,
    MAX_NUMBER,
    MAX_STATS,
    MAX_TIMES,
    Action,
    Gives,
    Item,
    Sheet,
    Track,
    Until,
    damage_parts,
    look_up,
    stat_key,
)
from rules.rulebooks.terms import Graph, limited_depth
from rules.typed_numbers import whole_number

MAX_LINE = 4_000

_UNTIL: dict[Until, str] = {
    "my start": "the start of my next turn",
    "my end": "the end of my next turn",
    "their start": "the start of their next turn",
    "their end": "the end of their next turn",
    "saved": "saved",
}
_WORDS = re.compile(r"[^\W\d](?:[^\W\d]|[ '’.-])*:?")
_BULLET = re.compile(r"^[-*•–—] +")
_RESERVED = re.compile(
    r"(resists|immune|vulnerable|items|notes|conditions|temporary)"
    r"(?: to\b)?(?: ?:| [-–—] | (?!=)|$) ?(.*)",
    re.I,
)
_AFTER_A_NAME = re.compile(r" ?: ?| [-–—] |[–—]")
_STAT = re.compile(r"([^:=]+?) ?(?:[:=]|(?<= )[-–—] ) ?(.+)")
_START_OF_VALUE = re.compile(r" (?=[-+−–({0-9]|d[0-9%]|df\b|\w+\()|(?<=\w)(?=\+)", re.I)
_TRACK = re.compile(r"([0-9]+) ?/ ?([0-9]+)")
_SAVE = re.compile(r"(\w+) (?:save|saving throw)", re.I)
_GIVES = re.compile(r"gives:? (.+?)(?: for ([0-9]+) rounds?| until (.+))?", re.I)
_COSTS = re.compile(r"costs?:? (?:([0-9]+) )?(.+)", re.I)
_TIMES = re.compile(r"(twice)|([0-9]+) times|[x×] ?([0-9]+)", re.I)
_COUNTED = re.compile(r"([0-9]+) ?[x×]? (.+)")


def read_sheets(text: str, book: Rulebook, name: str = "") -> list[Sheet]:
    """`name` is for a sheet that has no `# Name` line. A refusal gives the line at fault.

    If the text starts with a bare name, so may any sheet after a blank line.
    """
    sections: list[tuple[str, list[tuple[int, str]]]] = []
    last, bare_names = 0, True
    for number, line in _lines(text):
        is_apart, last = not sections or number > last + 1, number
        with placed(f"Line {number}"):
            is_bare_name = bare_names and is_apart and _is_a_name(line, book)
            bare_names = bare_names if sections else is_bare_name
            if is_bare_name or line.startswith("#"):
                title = line.rstrip(":") if is_bare_name else line.lstrip("#")
                sections.append((clean_name(title, limit=MAX_LABEL), []))
                continue
            if not sections and not name:
                raise Refusal("Start with the character's name, as in “# Mira”.")
        sections = sections or [(name, [])]
        sections[-1][1].append((number, line))
    if not sections and not name:
        raise Refusal("There is no sheet here. Start with a name, as in “# Mira”.")
    return [_sheet(title, lines, book) for title, lines in sections] or [Sheet(name)]


def write_sheet(sheet: Sheet, *, heading: bool = True) -> str:
    stats = [f"{name} {track}" for name, track in sheet.tracks.items()]
    for name, text in sheet.stats.items():
        is_plain = re.fullmatch(r"[-+]?[0-9]+|[0-9]*d[0-9]+(?:[-+][0-9]+)?", text)
        stats.append(
            f"{name}{' ' if is_plain and not _RESERVED.match(f'{name} ') else ' = '}{text}"
        )
    lines = [f"# {sheet.name}"] if heading else []
    lines += [", ".join(stats[start : start + 7]) for start in range(0, len(stats), 7)]
    for field in ("resists", "immune", "vulnerable", "conditions"):
        if listed := getattr(sheet, field):
            lines.append(f"{field.title()}: {', '.join(listed)}")
    if sheet.temporary:
        lines.append(f"Temporary: {sheet.temporary}")
    lines += [f"{action.name}: {describe_action(action)}" for action in sheet.actions]
    if sheet.items:
        lines.append(f"Items: {', '.join(map(str, sheet.items))}")
    lines += [f"Notes: {line}".rstrip() for line in sheet.notes.splitlines()]
    return "\n".join(lines) + "\n"


def describe_action(action: Action) -> str:
    values = dict(action.values)
    parts = [action.kind] if action.kind else []
    stat = re.fullmatch(r"target\.(\w+)_save", values.get("save", ""))
    if action.kind == "save" and stat:
        parts = [f"{stat[1]} save"]
        del values["save"]
    parts += [f"{name} {text}" for name, text in values.items()]
    if action.gives:
        parts.append(f"gives {action.gives.condition}{_how_long(action.gives)}")
    if action.area:
        parts.append("area")
    if action.times > 1:
        parts.append(f"{action.times} times")
    return ", ".join([*parts, *(f"costs {cost} {name}" for name, cost in action.costs.items())])


def _how_long(gives: Gives) -> str:
    if gives.rounds:
        return " for 1 round" if gives.rounds == 1 else f" for {gives.rounds} rounds"
    return f" until {_UNTIL[gives.until]}" if gives.until else ""


@limited_depth()
def check_action(book: Rulebook, sheet: Sheet, action: Action) -> None:
    """Refuses an action that names a kind, value, stat or track that is not there."""
    kind = book.kind_of(action)
    attempt = Attempt(Graph(), book, action, sheet, sheet, Circumstances())
    for name in action.values:
        if stat_key(name) not in kind.takes:
            raise Refusal(f"{kind.name or action.name} does not take “{name}”.")
        attempt.value(stat_key(name))
    for name in action.costs:
        if sheet.track(name) is None and stat_key(name) not in book.tracks:
            raise Refusal(f"{name} is not a track. Give the sheet one, as in “{name} 3/3”.")


def read_item(typed: str) -> Item:
    if found := _COUNTED.fullmatch(typed.strip()):
        count = whole_number(found[1], "a count", (1, MAX_NUMBER))
        return Item(clean_name(found[2], limit=MAX_LABEL), count)
    return Item(clean_name(typed, limit=MAX_LABEL))


def split_commas(line: str) -> list[str]:
    """Commas inside brackets, and those that group a number's digits, separate nothing."""
    parts, depth, start = [], 0, 0
    line = re.sub(
        r"(?<![\w(,])[0-9]{1,3}(?:,[0-9]{3})+(?![\w)])", lambda it: it[0].replace(",", ""), line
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


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, typed in enumerate(text.splitlines(), 1):
        line = _BULLET.sub("", " ".join(typed.replace("\ufeff", "").split()))
        is_note = line[:5].lower() == "notes"
        if len(line) > (MAX_NOTES if is_note else MAX_LINE):
            raise Refusal(f"Line {number}: A line can have at most {MAX_LINE:,} characters.")
        if line.strip("-–—=*_ ") and not line.startswith("```"):
            yield number, line if is_note else line.replace("**", "")


def _is_a_name(line: str, book: Rulebook) -> bool:
    """Words that cannot be read as anything else."""
    if not _WORDS.fullmatch(line) or stat_key(line) in map(stat_key, book.stat_names):
        return False
    try:
        _sheet("", [(0, line)], book)
    except Refusal:
        return True
    return False


@limited_depth()
def _sheet(name: str, lines: list[tuple[int, str]], book: Rulebook) -> Sheet:
    sheet = Sheet(name)
    places: dict[str | int, int] = {}
    continues = ""
    for number, line in lines:
        with placed(f"Line {number}"):
            if reserved := _RESERVED.fullmatch(line):
                sheet = _with_reserved(sheet, reserved[1].lower(), reserved[2])
            elif action := _action(line, book):
                if any(name_key(it.name) == name_key(action.name) for it in sheet.actions):
                    raise Refusal(f"There are two actions called {action.name}.")
                sheet = replace(sheet, actions=(*sheet.actions, action))
            elif continues == "action":
                action = _with_parts(sheet.actions[-1], split_commas(line), book)
                sheet = replace(sheet, actions=(*sheet.actions[:-1], action))
            elif continues:
                sheet = _with_reserved(sheet, continues, line)
            else:
                for part in split_commas(line):
                    sheet = _with_stat(sheet, part, book)
            if len(sheet.stats) + len(sheet.tracks) > MAX_STATS or len(sheet.actions) > MAX_ACTIONS:
                raise Refusal(f"A sheet holds at most {MAX_STATS} stats and {MAX_ACTIONS} actions.")
        if reserved or action:
            continues = reserved[1].lower() if reserved else "action"
        continues = continues if line.endswith(",") else ""
        for key in (*sheet.stats, *range(len(sheet.actions))):
            places.setdefault(key, number)
    _check_names(sheet, book, places)
    return replace(sheet, notes=sheet.notes.strip())


def _check_names(sheet: Sheet, book: Rulebook, places: dict[str | int, int]) -> None:
    """`places` gives the line of each stat by its name, and of each action by its index."""
    stats = Stats(Graph(), book, sheet)
    for stat in sheet.stats:
        with placed(f"Line {places[stat]}"):
            stats.stat(stat)
    for index, action in enumerate(sheet.actions):
        with placed(f"Line {places[index]}"):
            check_action(book, sheet, action)


def _with_reserved(sheet: Sheet, field: str, text: str) -> Sheet:
    if field == "notes":
        if len(sheet.notes) + len(text) > MAX_NOTES:
            raise Refusal(f"Notes can have at most {MAX_NOTES:,} characters.")
        return replace(sheet, notes=f"{sheet.notes}\n{text and clean_name(text, limit=MAX_NOTES)}")
    if field == "temporary":
        return replace(sheet, temporary=whole_number(text, "temporary points", (0, MAX_NUMBER)))
    if field == "items":
        for item in map(read_item, split_commas(text)):
            sheet = sheet.with_item(item.name, item.count)
        return sheet
    limit = MAX_LABEL if field == "conditions" else 200
    listed = [clean_name(it, limit=limit) for it in split_commas(text)]
    if len(listed) + len(getattr(sheet, field)) > (10 if field == "conditions" else 30):
        raise Refusal(f"That is too long a list for {field.title()}.")
    if field == "conditions":
        return sheet.with_conditions(listed)
    changed: dict[str, Any] = {
        field: tuple(dict.fromkeys((*getattr(sheet, field), *map(name_key, listed))))
    }
    return replace(sheet, **changed)


def _with_stat(sheet: Sheet, part: str, book: Rulebook) -> Sheet:
    typed, value = _split_stat(part, [*book.stat_names, *sheet.stats, *sheet.tracks])
    name = typed.strip().replace(" ", "_")
    if not is_name(name) or len(name) > MAX_LABEL:
        raise Refusal(f"“{typed[:MAX_LABEL]}” cannot name a stat. Use letters, digits and spaces.")
    if look_up(sheet.stats, name) is not None or sheet.track(name):
        raise Refusal(f"{name} is given twice.")
    if found := _TRACK.fullmatch(value):
        most = whole_number(found[2], f"the most {name}", (0, MAX_NUMBER))
        return sheet.with_track(name, Track(whole_number(found[1], name, (0, most)), most))
    with placed(name):
        try:
            parse_formula(value)
        except Refusal:
            if re.fullmatch(r"[^\W\d]+ .*", value):
                raise Refusal(_not_understood(part, book)) from None
            raise
    return sheet.with_stat(name, value)


def _split_stat(part: str, known: list[str]) -> tuple[str, str]:
    if found := _STAT.fullmatch(part):
        return found[1], found[2]
    start = _START_OF_VALUE.search(part)
    name, value = (part[: start.start()], part[start.end() :]) if start else (part, "")
    before, _, last = name.rpartition(" ")
    # In “order DEX + 1”, unlike “Passive WIS +1”, the value starts at the stat.
    if (
        before
        and value[1:2] in ("", " ")
        and not value[:1].isdigit()
        and stat_key(last) in map(stat_key, known)
    ):
        return before, f"{last} {value}".strip()
    if not value:
        raise Refusal(
            f"“{part[:MAX_LABEL]}” is not understood. Write a stat as “AC 16”, and an action as "
            "“Mace: attack, damage 1d6”."
        )
    return name, value


def _not_understood(part: str, book: Rulebook) -> str:
    kinds = ", ".join(it.name for it in book.kinds.values())
    return f"“{part[:MAX_LABEL]}” is no stat, and the kinds of action are {kinds} and gives."


def _action(line: str, book: Rulebook) -> Action | None:
    head, *parts = split_commas(line) or [""]
    if "=" in head:
        return None
    cuts = [it.span() for it in _AFTER_A_NAME.finditer(head)]
    spaces = [] if cuts else [it.span() for it in re.finditer(" ", head[: MAX_LABEL + 1])]
    for start, end in cuts or spaces:
        name, rest = head[:start], head[end:].rstrip(".")
        if stat_key(rest) in book.kinds:
            action = Action(name, book.kinds[stat_key(rest)].name)
        elif (save := _SAVE.fullmatch(rest)) and (
            cuts or f"{stat_key(save[1])}_save" in book.stats
        ):
            action = Action(name, "save", {"save": f"target.{save[1]}_save"})
        elif _GIVES.fullmatch(rest):
            action, parts = Action(name), [rest, *parts]
        else:
            continue
        return _with_parts(replace(action, name=clean_name(name, limit=MAX_LABEL)), parts, book)
    kind = head[cuts[0][1] :] if cuts and parts else ""
    is_unknown = is_name(kind) and stat_key(kind) not in map(stat_key, book.stat_names)
    if is_unknown and (hint := nearest(kind, book.kinds)):
        raise Refusal(f"There is no kind of action called “{kind}”.{hint}")
    return None


def _with_parts(action: Action, parts: list[str], book: Rulebook) -> Action:
    for part in (it.rstrip(".") for it in parts):
        if value := _value(action, part, book):
            if value[0] in action.values:
                raise Refusal(f"{value[0]} is given twice.")
            action = replace(action, values={**action.values, value[0]: value[1]})
        elif part.lower() == "area":
            action = replace(action, area=True)
        elif gives := _GIVES.fullmatch(part):
            if action.gives:
                raise Refusal("An action can give one condition.")
            action = replace(action, gives=_gives(action, gives[1], gives[2], gives[3]))
        elif costs := _COSTS.fullmatch(part):
            cost = whole_number(costs[1] or 1, "a cost", (1, MAX_NUMBER))
            action = replace(action, costs={**action.costs, costs[2].replace(" ", "_"): cost})
        elif times := _TIMES.fullmatch(part):
            count = whole_number(times[2] or times[3] or 2, "how many times", (1, MAX_TIMES))
            action = replace(action, times=count)
        else:
            takes = [it.name for it in book.kind_of(action).takes.values()]
            raise Refusal(
                f"{action.name} does not take “{part[:MAX_LABEL]}”. It takes "
                f"{', '.join([*takes, 'area', 'costs', 'gives'])} and a number of times."
            )
    return action


def _value(action: Action, part: str, book: Rulebook) -> tuple[str, str] | None:
    for name, _ in sorted(book.kind_of(action).takes.values(), key=lambda it: -len(it.name)):
        pattern = re.escape(name).replace("_", "[_ ]") + r"(?: ?[:=] ?| |(?=[-+])|$)(.*)"
        if found := re.fullmatch(pattern, part, re.I):
            if not found[1] and stat_key(name) != "half":
                raise Refusal(f"{name} needs a value, as in “{name} 2”.")
            with placed(name):
                for formula, _ in damage_parts(found[1] or "1"):
                    parse_formula(formula)
            return name, found[1] or "1"
    return None


def _gives(action: Action, condition: str, rounds: str | None, ending: str | None) -> Gives:
    if re.search(r" (?:for|until) ", condition, re.I):
        raise Refusal("Say how long as in “for 10 rounds” or “until saved”.")
    gives = Gives(clean_name(condition, limit=MAX_LABEL))
    if rounds:
        return replace(gives, rounds=whole_number(rounds, "the rounds", (1, 1000)))
    if ending is None:
        return gives
    for until, words in _UNTIL.items():
        if name_key(ending) in (words, words.removeprefix("the ")):
            if until == "saved" and not action.kind:
                raise Refusal("“until saved” repeats the action's roll, and this one has none.")
            return replace(gives, until=until)
    raise Refusal(f"A condition can last until {', '.join(_UNTIL.values())}.")
