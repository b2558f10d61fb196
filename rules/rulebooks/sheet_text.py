"""Sheets as people type, paste and export them."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from rules.dice.formulas import is_name, names_in, parse_formula
from rules.names import clean_name, name_key
from rules.refusal import Faults, Refusal, placed
from rules.rulebooks.action_text import (
    ActionReader,
    check_action,
    describe_action,
    read_refill,
    refill_words,
    split_commas,
    uses_track,
)
from rules.rulebooks.belongings import read_items
from rules.rulebooks.library import expanded, read_trait
from rules.rulebooks.linking import Stats
from rules.rulebooks.model import Rulebook, nearest
from rules.rulebooks.sheet import (
    MAX_ACTIONS,
    MAX_LABEL,
    MAX_NOTES,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_ROUTINE_LENGTH,
    MAX_ROUTINES,
    MAX_STATS,
    MAX_TRAITS,
    Action,
    Condition,
    Sheet,
    StandingAnswer,
    Track,
    look_up,
    stat_key,
)
from rules.rulebooks.sheet_habits import SheetHabits, is_label
from rules.rulebooks.stat_habits import (
    NumberedLine,
    StatHabits,
    stat_name,
    usual_name,
    without_tables,
)
from rules.rulebooks.stat_meanings import with_class, with_scores, with_tracks_joined
from rules.rulebooks.terms import Graph, limited_depth
from rules.typed_numbers import whole_number

MAX_LINE = 4_000
MAX_REMINDERS = 20
MAX_REMINDER = 1_000

_Noting = Callable[[], AbstractContextManager[None]]
"""Keeps a fault of the line that is being read, so that the rest can be read too."""

_WORDS = re.compile(r"[^\W\d](?:[^\W\d]|[ '’.-])*:?")
_BULLET = re.compile(r"^[-*•–—] +")
_RESERVED = re.compile(
    r"(resists|immune|vulnerable|items|notes|conditions|temporary)"
    r"(?: to\b)?(?: ?:| [-–—] | (?!=)|$) ?(.*)",
    re.I,
)
_STAT = re.compile(r"([^:=]+?) ?(?:[:=]|(?<= )[-–—] ) ?(.+)")
_START_OF_VALUE = re.compile(
    r" (?!\([^\W\d][\w ]*\) [-+]?[0-9]+$)(?=[-+−–({0-9]|d[0-9%]|df\b|\w+\()|(?<=\w)(?=\+)", re.I
)
_TRACK = re.compile(r"([0-9]+) ?/ ?([0-9]+)(?: ((?:per|recharge) .+|in all))?", re.I)
_LISTING = re.compile(r"(routine|has|always|never|ask|reminder)(?: [0-9]+)? ?: ?(.+)", re.I)
_NAMED = re.compile(r"(?:character )?name ?: ?([^,]+)", re.I)
_TIMED = re.compile(r"(.+) for ([0-9]{1,6}) rounds?", re.I)
_COUNTED = re.compile(r"([0-9]+) ?[x×]? (.+)")


def read_sheets(text: str, book: Rulebook, name: str = "") -> list[Sheet]:
    """`name` is for a sheet that has no `# Name` line. A refusal gives each line at fault.

    If the text starts with a bare name, so may any sheet after a blank line.
    """
    sections: list[tuple[str, list[tuple[int, str]]]] = []
    last, bare_names = 0, True
    for number, line in without_tables(_lines(text)):
        if line.startswith("##") and is_label(line.strip("#: ")):
            line = f"{line.strip('#: ')}:"
        elif not sections and (named := _NAMED.fullmatch(line)):
            line = f"# {named[1]}"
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
    sheets, faults = [], Faults()
    for title, lines in sections:
        with faults.noting():
            sheets.append(_sheet(title, lines, book))
    faults.refuse_if_any()
    return sheets or [Sheet(name)]


def read_save(book: Rulebook, typed: str) -> Action:
    """Read the save that ends a condition: as on a sheet, or as “CON 13” or “DC 13 CON”."""
    words = re.sub(r"(?i)\b(?:dc|save|saving throw)\b|,", " ", typed).split()
    if len(words) == 2 and sum(map(str.isdecimal, words)) == 1:
        ability, difficulty = sorted(words, key=str.isdecimal)
        typed = f"{usual_name(book, ability)} save, DC {difficulty}"
    action = ActionReader(book).read(f"Save: {typed}")
    if not (action and action.kind):
        raise Refusal("Write the save as on a sheet, as in “CON save, DC 13”.")
    check_action(book, Sheet(), action)
    return action


def write_sheet(sheet: Sheet, *, heading: bool = True) -> str:
    implied = {uses_track(action.name) for action in sheet.actions if action.costs}
    stats = [
        f"{name} {_within_maximum(track)} {refill_words(sheet.refills.get(name, ''))}".rstrip()
        for name, track in sheet.tracks.items()
        if not (name in implied and name in sheet.refills and track.current == track.maximum)
    ]
    for name, text in sheet.stats.items():
        is_plain = re.fullmatch(r"[-+]?[0-9]+|[0-9]*d[0-9]+(?:[-+][0-9]+)?", text)
        stats.append(
            f"{name}{' ' if is_plain and not _RESERVED.match(f'{name} ') else ' = '}{text}"
        )
    lines = [f"# {sheet.name}"] if heading else []
    lines += [", ".join(stats[start : start + 7]) for start in range(0, len(stats), 7)]
    for field in ("resists", "immune", "vulnerable"):
        if listed := getattr(sheet, field):
            lines.append(f"{field.title()}: {', '.join(listed)}")
    traits = sheet.traits
    lines += [f"Has: {', '.join(traits[at : at + 12])}" for at in range(0, len(traits), 12)]
    for answer in get_args(StandingAnswer):
        if names := [name for name, given in sheet.answers.items() if given == answer]:
            lines.append(f"{answer.title()}: {', '.join(names)}")
    if sheet.conditions:
        lines.append(f"Conditions: {', '.join(map(describe_condition, sheet.conditions))}")
    if sheet.temporary:
        lines.append(f"Temporary: {sheet.temporary}")
    lines += [f"{action.name}: {describe_action(action, sheet)}" for action in sheet.actions]
    lines += [f"Routine: {', '.join(routine)}" for routine in sheet.routines]
    if sheet.items:
        lines.append(f"Items: {', '.join(map(str, sheet.items))}")
    lines += [f"Reminder: {reminder}" for reminder in sheet.reminders]
    lines += [f"Notes: {line}".rstrip() for line in sheet.notes.splitlines()]
    return "\n".join(lines) + "\n"


def _within_maximum(track: Track) -> Track:
    """A condition can hold a track above its own maximum, which no sheet can say."""
    return Track(min(track.current, track.maximum), track.maximum)


def describe_condition(condition: Condition) -> str:
    rounds = condition.rounds
    return condition.label + (f" for {rounds} round{'s' * (rounds > 1)}" if rounds else "")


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
def _sheet(name: str, typed: list[NumberedLine], book: Rulebook) -> Sheet:
    text, sheet, faults = "\n".join(line for _, line in typed), Sheet(name), Faults()
    reader = ActionReader(book, text)
    habits = SheetHabits(book, text, partial(_is_own_form, reader))
    lines = list(habits.reworded(typed, faults))
    places: dict[str | int, int] = {}
    listings: list[tuple[int, re.Match[str]]] = []
    labels = {name_key(line.partition(":")[0]) for _, line in lines if ":" in line}
    continues = ""
    for number, line in lines:
        reserved = _RESERVED.fullmatch(line)
        listing = None if reserved else _LISTING.fullmatch(line)
        if listing and (
            name_key(listing[2].split(",")[0]) in labels
            or _lists_entries(listing, book)
            or not (_is_balanced(line) and reader.starts_action(line))
        ):
            listings.append((number, listing))
            continues = ""
            continue
        noting = partial(faults.noting, number)
        with noting():
            if reserved:
                continues = reserved[1].lower()
                sheet = _with_reserved(sheet, continues, reserved[2], book)
            elif headed := reader.headed(line):
                sheet, continues = _with_action(sheet, headed[0]), "action"
                sheet = _with_parts(sheet, reader, headed[1], noting)
            elif continues == "action":
                sheet = _with_parts(sheet, reader, split_commas(line), noting)
            elif continues:
                sheet = _with_reserved(sheet, continues, line, book)
            else:
                reader.refuse_misspelt_kind(line)
                for part in split_commas(line):
                    with noting():
                        sheet = with_stat(sheet, part, book)
        if len(sheet.stats) + len(sheet.tracks) > MAX_STATS or len(sheet.actions) > MAX_ACTIONS:
            raise Refusal(
                f"Line {number}: A sheet holds at most {MAX_STATS} stats and {MAX_ACTIONS} actions."
            )
        continues = continues if line.endswith(",") else ""
        for key in (*sheet.stats, *range(len(sheet.actions))):
            places.setdefault(key, number)
    with faults.noting():
        sheet = with_scores(book, with_tracks_joined(book, sheet, StatHabits(book, text)))
    sheet = with_class(book, sheet, habits.classes)
    places = dict.fromkeys(sheet.stats, typed[0][0] if typed else 0) | places
    with faults.noting():
        sheet = reader.with_uses(sheet)
    for number, listing in sorted(listings, key=lambda pair: pair[1][1].lower() != "has"):
        with faults.noting(number):
            sheet = _with_listing(sheet, listing, book, partial(faults.noting, number))
        places = dict.fromkeys(sheet.stats, number) | places
    _check_names(sheet, book, places, faults)
    faults.refuse_if_any()
    return replace(sheet, notes=sheet.notes.strip())


def _is_own_form(reader: ActionReader, line: str) -> bool:
    if _RESERVED.fullmatch(line) or _LISTING.fullmatch(line):
        return True
    with suppress(Refusal):
        return reader.starts_action(line)
    return False


def _with_action(sheet: Sheet, action: Action) -> Sheet:
    if any(name_key(other.name) == name_key(action.name) for other in sheet.actions):
        raise Refusal(f"There are two actions called {action.name}.")
    return replace(sheet, actions=(*sheet.actions, action))


def _with_parts(sheet: Sheet, reader: ActionReader, parts: list[str], noting: _Noting) -> Sheet:
    *others, latest = sheet.actions
    for part in parts:
        with noting():
            latest = reader.continued(latest, [part])
    return replace(sheet, actions=(*others, latest))


def _with_listing(
    sheet: Sheet,
    listing: re.Match[str],
    book: Rulebook,
    noting: _Noting,
) -> Sheet:
    """Read a `Routine`, `Has`, `Reminder` or answers' line. One that reads as a stat is one."""
    word, text = listing[1].lower(), listing[2]
    parts = [part.rstrip(".") for part in split_commas(text)] if _is_balanced(text) else [text]
    names = book.library if word == "has" else {name_key(each.name) for each in book.triggers}
    if not parts or (name_key(parts[0]) not in names and _is_a_value(parts[0], sheet, book)):
        return _with_stats(sheet, listing[0], book)
    if word == "reminder":
        if len(sheet.reminders) >= MAX_REMINDERS:
            raise Refusal(f"A sheet holds at most {MAX_REMINDERS} reminders.")
        return replace(sheet, reminders=(*sheet.reminders, clean_name(text, limit=MAX_REMINDER)))
    if word == "has":
        traits = sheet.traits
        for part in parts:
            with noting():
                traits = tuple(dict.fromkeys((*traits, read_trait(book, part))))
        if len(traits) > MAX_TRAITS:
            raise Refusal(f"A sheet can have at most {MAX_TRAITS} things from the library.")
        whole = expanded(book, sheet := replace(sheet, traits=traits))
        for action in whole.actions[len(sheet.actions) :]:
            with placed(action.name):
                check_action(book, whole, action)
        return sheet
    if word == "routine":
        return _with_routine(sheet, parts, book)
    answers: dict[str, Any] = {_offer(part, sheet, book): word for part in parts}
    return replace(sheet, answers=sheet.answers | answers)


def _lists_entries(listing: re.Match[str], book: Rulebook) -> bool:
    """Tell “Has: Heal, Bless” from an action called Has, of the kind heal."""
    with suppress(Refusal):
        is_has = listing[1].lower() == "has"
        return is_has and all(
            read_trait(book, part.rstrip(".")) for part in split_commas(listing[2])
        )
    return False


def _is_balanced(text: str) -> bool:
    with suppress(Refusal):
        return bool(split_commas(text))
    return False


def _offer(typed: str, sheet: Sheet, book: Rulebook) -> str:
    carried = (action for rule in book.conditions.values() for action in rule.triggers)
    every = (*expanded(book, sheet).actions, *book.triggers, *carried)
    names = {name_key(action.name): action.name for action in every if action.trigger}
    if name_key(typed) not in names:
        hint = nearest(typed, names.values())
        raise Refusal(f"“{typed[:MAX_LABEL]}” is not a trigger that could be offered.{hint}")
    return names[name_key(typed)]


def _with_routine(sheet: Sheet, parts: list[str], book: Rulebook) -> Sheet:
    actions = expanded(book, sheet).actions
    names = {name_key(action.name): action.name for action in actions if not action.trigger}
    routine: list[str] = []
    for part in parts:
        counted = None if name_key(part) in names else _COUNTED.fullmatch(part)
        key = name_key(counted[2] if counted else part)
        if (name := names.get(key) or names.get(key.removesuffix("s"))) is None:
            hint = nearest(key, names.values())
            raise Refusal(f"The routine's “{part[:MAX_LABEL]}” is not one of the actions.{hint}")
        times = whole_number(counted[1], "a count", (1, MAX_ROUTINE_LENGTH)) if counted else 1
        routine += [name] * times
    if len(routine) > MAX_ROUTINE_LENGTH or len(sheet.routines) >= MAX_ROUTINES:
        raise Refusal(
            f"A sheet holds at most {MAX_ROUTINES} routines, of {MAX_ROUTINE_LENGTH} actions each."
        )
    return replace(sheet, routines=(*sheet.routines, tuple(routine)))


def _is_a_value(text: str, sheet: Sheet, book: Rulebook) -> bool:
    known = {*map(stat_key, (*book.stat_names, *sheet.stats, *sheet.tracks))}
    try:
        names = names_in(parse_formula(text))
    except Refusal:
        return False
    return all(stat_key(name.typed).removesuffix("_max") in known for name in names)


def _condition(typed: str, book: Rulebook) -> Condition:
    timed = _TIMED.fullmatch(typed)
    condition = book.read_condition(clean_name(timed[1] if timed else typed, limit=MAX_LABEL))
    rounds = whole_number(timed[2], "the rounds", (1, MAX_ROUNDS)) if timed else None
    return replace(condition, rounds=rounds)


def _check_names(
    sheet: Sheet, book: Rulebook, places: dict[str | int, int], faults: Faults
) -> None:
    """`places` gives the line of each stat by its name, and of each action by its index."""
    whole = expanded(book, sheet)
    stats = Stats(Graph(), book, whole)
    for stat in sheet.stats:
        with faults.noting(places[stat]):
            stats.stat(stat)
    for index, action in enumerate(sheet.actions):
        with faults.noting(places[index]):
            check_action(book, whole, action)


def _with_reserved(sheet: Sheet, field: str, text: str, book: Rulebook) -> Sheet:
    if field == "notes":
        if len(sheet.notes) + len(text) > MAX_NOTES:
            raise Refusal(f"Notes can have at most {MAX_NOTES:,} characters.")
        return replace(sheet, notes=f"{sheet.notes}\n{text and clean_name(text, limit=MAX_NOTES)}")
    if field == "temporary":
        text = re.sub(r"(?i)^(?:hit points|hp) ?:? ?", "", text)
        return replace(sheet, temporary=whole_number(text, "temporary points", (0, MAX_NUMBER)))
    if field == "items":
        for item in read_items(book, text):
            sheet = sheet.with_item(item.name, item.count)
        return sheet
    listed = [clean_name(part, limit=200) for part in split_commas(text)]
    if len(listed) + len(getattr(sheet, field)) > (20 if field == "conditions" else 60):
        raise Refusal(f"That is too long a list for {field.title()}.")
    if field == "conditions":
        held = (*sheet.conditions, *(_condition(part, book) for part in listed))
        return replace(sheet, conditions=tuple({each.label: each for each in held}.values()))
    changed: dict[str, Any] = {
        field: tuple(dict.fromkeys((*getattr(sheet, field), *map(name_key, listed))))
    }
    return replace(sheet, **changed)


def _with_stats(sheet: Sheet, line: str, book: Rulebook) -> Sheet:
    for part in split_commas(line):
        sheet = with_stat(sheet, part, book)
    return sheet


def with_stat(sheet: Sheet, part: str, book: Rulebook) -> Sheet:
    """Read one stat or track, such as “AC 16”, which the sheet must not have yet."""
    typed, value = _split_stat(part, [*book.stat_names, *sheet.stats, *sheet.tracks])
    name = stat_name(typed)
    if not is_name(name) or len(name) > MAX_LABEL:
        raise Refusal(f"“{typed[:MAX_LABEL]}” cannot name a stat. Use letters, digits and spaces.")
    if look_up(sheet.stats, name) is not None or sheet.track(name):
        raise Refusal(f"{name} is given twice.")
    if found := _TRACK.fullmatch(value):
        most = whole_number(found[2], f"the most {name}", (0, MAX_NUMBER))
        if found[3]:
            sheet = replace(sheet, refills={**sheet.refills, name: read_refill(found[3], book)})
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
