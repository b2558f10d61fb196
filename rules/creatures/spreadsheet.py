"""A spreadsheet with a creature in each row, under a header that names its stats."""

import re
from dataclasses import replace

from rules.character_files.adventurer import ABILITIES
from rules.creatures import old_school
from rules.creatures.attacks import read_attacks
from rules.creatures.draft import DICE, Creature, Draft, check_count, defence_in
from rules.creatures.own_sheets import best_rulebooks
from rules.creatures.page import Line
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import look_up, stat_key
from rules.tables.readers import delimited

Rows = list[tuple[int, list[str]]]

_NAME = r"(?:name|creature|monster|npc|character)(?: name)?"
_HEADER = re.compile(
    rf'(?i)(?:^|(?<=[,;\t|]))[ "]*{_NAME}[ "]*([,;\t|])|([,;\t])[ "]*{_NAME}[ "]*$'
)
_ATTACKS = re.compile(r"(?i)(?:attacks?|weapons?|actions?) ?\d?")
_VALUE = re.compile(rf"(?i)({DICE}|[-+]?\d{{1,6}})(?:[.,]0+|%)?(?: ?\((.*)\))?")
_THOUSANDS = re.compile(r"(?<=\d)[, '](?=\d{3}\b)")
_ROUGHLY = re.compile(r"(?i)^(?:about |around |approx\.? ?|c\. ?|~ ?)")
_SHORT = {"armor class": "AC", "armour class": "AC", "hit points": "HP", "hit dice": "HD"}
_TYPES = re.compile(
    r"(?i)(?!(?:yes|no|none|nil|true|false|[ynx])$)[^\W\d]{1,30}(?:[,;] ?[^\W\d]{1,30}){0,13}"
)
_MOST_DEFENCES = 40
_MAX_COLUMNS = 200


def rows_in(text: str) -> Rows:
    """The rows of text that has such a header near its top, or else none."""
    for line in text[:5000].split("\n")[:12]:
        if header := _HEADER.search(line):
            check_count(text.count("\n") // 20)
            rows = delimited.lines_of(text.replace("**", ""), header[1] or header[2])
            return [(row.number, list(row.cells)) for row in rows]
    return []


def read(rows: Rows, preferred: Rulebook | None, warnings: list[str]) -> list[Creature]:
    creatures, header, name_at = [], list[str](), 0
    check_count(len(rows) - 100)
    for number, cells in rows:
        named = [n for n, cell in enumerate(cells) if re.fullmatch(f"(?i){_NAME}", cell)]
        if named and sum(map(bool, cells)) > 1 and not any(map(_VALUE.fullmatch, cells)):
            header, name_at = _stat_names(cells[:_MAX_COLUMNS]), named[0]
        elif header and sum(map(bool, cells)) > 1 and _is_name(cells[name_at : name_at + 1]):
            labels = [*header, *[""] * _MAX_COLUMNS]
            pairs = [
                pair for n, pair in enumerate(zip(labels, cells, strict=False)) if n != name_at
            ]
            creatures.append(_creature(Draft(cells[name_at], number), pairs, preferred))
        elif header and len(warnings) < 20:
            warnings.append(f"Line {number} has no name or no stats, and is left out")
    return creatures


def _is_name(cells: list[str]) -> bool:
    return "".join(cells).lower() not in ("", "total", "totals", "sum", "average")


def _stat_names(cells: list[str]) -> list[str]:
    names = [_SHORT.get(cell.lower(), cell) for cell in cells]
    if "ac" not in map(str.lower, names):
        return names
    return [it[:3].upper() if it.lower() in ABILITIES.values() else it for it in names]


def _creature(draft: Draft, pairs: list[tuple[str, str]], preferred: Rulebook | None) -> Creature:
    pairs = [
        (label, " ".join(it.replace("−", "-").split())) for label, it in pairs if it.strip(" -—")
    ]
    cells = {label.lower(): cell for label, cell in pairs}
    if "hd" in cells:
        lines = [Line(draft.line, f"{label}: {cell}") for label, cell in pairs]
        stats = [Line(draft.line, "; ".join(it.text[:200] for it in lines))]
        if old_school.stats_at(stats, 0, 0):
            return old_school.read(draft, stats, [it for it in lines if len(it.text) > 200])
    book = best_rulebooks(cells, preferred)[0]
    damage = cells.get("damage", "")
    bonus = cells.get("to hit") or cells.get("attack bonus") or ""
    for label, cell in pairs:
        if label.lower() not in ("damage", "to hit", "attack bonus"):
            _read_cell(draft, label, cell, damage)
    actions = draft.repertoire.actions
    if damage and not actions:
        _add_attacks(draft, "", damage)
        bonus = bonus or cells.get("attack", "")
    if re.fullmatch(r"[-+]?\d{1,3}", bonus):
        given = {"bonus": bonus.removeprefix("+")}
        actions[:] = [replace(action, values=given | action.values) for action in actions]
    draft.keep(*(f"{it}: {cell}" for it, cell in pairs if it.lower() == "damage" and " " in cell))
    draft.warnings += [
        f"its {label}, “{cell[:40]}”, is no number or dice, and is in its notes"
        for label, cell in pairs
        if stat_key(label) in book.stats and look_up(draft.stats, label) is None
        if not _ATTACKS.fullmatch(label)
    ]
    if book.first_track.lower() not in map(str.lower, draft.stats):
        draft.warnings.append(f"it has no {book.first_track}, so the rulebook's default is used")
    return draft.finished(book)


def _add_attacks(draft: Draft, cell: str, damage: str) -> None:
    """Add a cell's attacks. A list of them is a routine only if it says how many are made."""
    is_counted = re.search(r"(?:^|[,;/] ?)\d{1,2} ?[x×]? [^\W\d]|[x×] ?\d", cell)
    for attacks in read_attacks(cell, damage):
        for routine in [attacks] if is_counted else [[attack] for attack in attacks]:
            draft.repertoire.add_routine(routine)


def _read_cell(draft: Draft, label: str, cell: str, damage: str) -> None:
    value = _VALUE.fullmatch(_THOUSANDS.sub("", _ROUGHLY.sub("", cell[:100])))
    defence = defence_in(label)
    if _ATTACKS.fullmatch(label) and not re.fullmatch(r"[-+]?\d+", cell):
        _add_attacks(draft, cell, "" if re.search(DICE, cell) else damage)
        if re.fullmatch(rf"[^\W\d]+ {DICE}", cell):
            return
    elif defence and _TYPES.fullmatch(cell):
        listed = [*draft.defences.get(defence, ()), *re.findall(r"\w+", cell.lower())]
        if len(listed) <= _MOST_DEFENCES:
            draft.defences[defence] = listed
            return
    elif value and draft.set_stat(label, value[1]):
        if label.upper() == "HP" and re.fullmatch(DICE, value[2] or ""):
            draft.hp_dice = value[2].replace(" ", "")
        if not (value[2] or _ROUGHLY.match(cell)):
            return
    draft.keep(f"{label}: {cell}" if label else cell)
