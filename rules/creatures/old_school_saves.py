"""An old-school creature's saving throws, as they are printed or by its class and level."""

import re

SAVES = ("death_save", "wands_save", "paralysis_save", "breath_save", "spells_save")

Row = tuple[int, ...]

# Dolmenwood has Ray and Hold in the places of Wands and Paralysis.
_FIVE = re.compile(
    r"[,;/]? ?".join(
        rf"{letter}[a-z]*:? ?(\d{{1,2}})" for letter in ("D", "[WR]", "[PH]", "B", "S")
    )
)
_AS_A_CLASS = re.compile(
    r"(?i)(?:as )?(?:an? )?(fighter|fighting[- ]man|cleric|magic[- ]user|thief|dwarf|elf"
    r"|halfling|mu|[fcmtdeh])"
    r" ?[:,-]? ?(?:level )?(\d{1,2})\b"
)
_COMMONER = re.compile(
    r"(?i)(?:as )?(?:an? )?(?:normal (?:hu)?man|n[mh]\b|0[- ](?:level )?(?:hu)?man)"
)
# Each row starts with the lowest level that has it. In the Basic and Expert rules and in
# Old-School Essentials, a monster saves as a fighter of its hit dice.
_BASIC = {
    "f": "0 14 15 16 17 18, 1 12 13 14 15 16, 4 10 11 12 13 14, 7 8 9 10 10 12, 10 6 7 8 8 10,"
    "13 4 5 6 5 8, 16 2 3 4 3 6, 19 2 2 2 2 4, 22 2 2 2 2 2",
    "c": "0 11 12 14 16 15, 5 9 10 12 14 12, 9 6 7 9 11 9, 13 3 5 7 8 7",
    "m": "0 13 14 13 16 15, 6 11 12 11 14 12, 11 8 9 8 11 8",
    "t": "0 13 14 13 16 15, 5 12 13 11 14 13, 9 10 11 9 12 10, 13 8 9 7 10 8",
    "d": "0 8 9 10 13 12, 4 6 7 8 10 10, 7 4 5 6 7 8, 10 2 3 4 4 6",
    "e": "0 12 13 13 15 15, 4 10 11 11 13 12, 7 8 9 9 10 10, 10 6 7 8 8 8",
    "h": "0 8 9 10 13 12, 4 6 7 8 10 10, 7 4 5 6 7 8",
}
_BASIC_FANTASY = {
    "f": "0 13 14 15 16 18, 1 12 13 14 15 17, 2 11 12 14 15 16, 4 11 11 13 14 15,"
    "6 10 11 12 14 15, 8 9 10 12 13 14, 10 9 9 11 12 13, 12 8 9 10 12 13, 14 7 8 10 11 12,"
    "16 7 7 9 10 11, 18 6 7 8 10 11, 20 5 6 8 9 10",
    "c": "0 11 12 14 16 15, 2 10 11 13 15 14, 4 9 10 13 15 14, 6 9 10 12 14 13, 8 8 9 12 14 13,"
    "10 8 9 11 13 12, 12 7 8 11 13 12, 14 7 8 10 12 11, 16 6 7 10 12 11, 18 6 7 9 11 10,"
    "20 5 6 9 11 10",
    "m": "0 13 14 13 16 15, 2 13 14 13 15 14, 4 12 13 12 15 13, 6 12 12 11 14 13,"
    "8 11 11 10 14 12, 10 11 10 9 13 11, 12 10 10 9 13 11, 14 10 9 8 12 10, 16 9 8 7 12 9,"
    "18 9 7 6 11 9, 20 8 6 5 11 8",
    "t": "0 13 14 13 16 15, 2 12 14 12 15 14, 4 11 13 12 14 13, 6 11 13 11 13 13,"
    "8 10 12 11 12 12, 10 9 12 10 11 11, 12 9 10 10 10 11, 14 8 10 9 9 10, 16 7 9 9 8 9,"
    "18 7 9 8 7 9, 20 6 8 8 6 8",
}
_DWARF_BONUSES = (4, 4, 4, 3, 4)


def saves_in(text: str, hit_dice: int, *, is_basic_fantasy: bool) -> dict[str, int]:
    """Return the stats for a creature's saving throws, or none if they cannot be told."""
    if single := re.match(r"\d{1,2}(?=$|\+|[;.,]? \(|[;.,] [A-Za-z])", text):
        return {"saving_throw": int(single[0])}
    row: Row = ()
    tables = _BASIC_FANTASY if is_basic_fantasy else _BASIC
    if five := _FIVE.match(text):
        return dict(zip(SAVES, map(int, five.groups()), strict=True))
    if named := _AS_A_CLASS.match(text):
        row = _row(tables.get(named[1][0].lower(), ""), int(named[2]))
    elif _COMMONER.match(text):
        row = _row(tables["f"], 0)
    elif re.match(r"(?i)by (?:HD|hit dice)|see main entry", text):
        row = _row(tables["f"], hit_dice)
    if is_basic_fantasy and "dwarf bonus" in text.lower():
        row = tuple(save - bonus for save, bonus in zip(row, _DWARF_BONUSES, strict=False))
    return dict(zip(SAVES, row, strict=False))


def has_five_saves(text: str) -> bool:
    return bool(_FIVE.match(text))


def _row(table: str, level: int) -> Row:
    rows = [tuple(map(int, row.split())) for row in table.split(",") if row]
    return next((row[1:] for row in reversed(rows) if row[0] <= level), ())
