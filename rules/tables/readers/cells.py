"""What a short piece of text says: a range, a weight, a die, or a date that was once a range."""

import re
from fractions import Fraction

from rules.tables.readers.draft import Span

_DASH = "[-‐‑‒–—―−]"
_NUMBER = r"[-−–+]?(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,12})"
SPAN = (
    rf"(?:(?P<sign>[<>]=?|[≤≥]) ?)?(?P<first>{_NUMBER})"
    rf"(?: ?(?:{_DASH}{{1,2}}?|to|\.\.|…|~) ?(?P<last>{_NUMBER})"
    r"|(?P<up> ?\+| (?:or|and) (?:more|higher|above|up|over|greater))"
    r"|(?P<down> (?:or|and) (?:less|lower|below|under|fewer)))?"
)
# Spreadsheet users write '1-2 or ="1-2" to keep a range from becoming a date.
_SPAN_CELL = re.compile(rf"(?:['(\[#]|=\")?{SPAN}(?:[.,]0+|{_DASH}|[.):\]\"])?", re.IGNORECASE)
_SPAN_LIST = re.compile(r"\d{1,6}(?:(?:, ?| or | & )\d{1,6}){1,9}")
_WEIGHT = re.compile(
    r"[x×]?(?:(\d{1,3}(?:,\d{3})+)|(\d{0,9}[.,]?\d{1,18}))(?:(?:/| in )([1-9]\d{0,8}))? ?[%x×]?"
)
_MONTH = (
    r"(?:jan|feb|f[eé]v|m[aä]r|mrz|a[pvb]r|ma[yi]|ju[nil]|aug|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]"
    r"|ene)[a-zéû]{0,6}\.?"
)
_DATE = re.compile(
    rf"(?:\d{{1,2}}[-./ ]{{1,2}}{_MONTH}(?:[-/ ]\d{{2,4}})?|{_MONTH}[-/ ]\d{{1,4}}(?:,? \d{{4}})?"
    r"|\d{1,4}([-./])\d{1,2}\1\d{1,4}|\d{1,2}/\d{1,2}|\d{1,2}月\d{1,2}日)(?:[ T][\d:]{4,8}.{0,3})?",
    re.IGNORECASE,
)
_ONE_DIE = r"\d{0,3}[dw](?:\d{1,3}(?:,\d{3})+|\d{1,12}|%{1,2}|f)(?:k[hl]?\d)?"
DIE = rf"(?<![\w%])(?P<die>{_ONE_DIE}(?: ?[-+] ?(?:{_ONE_DIE}|\d{{1,12}})){{0,5}})(?![\w%])"
_DIE = re.compile(DIE, re.IGNORECASE)
_COUNT_HEADING = re.compile(
    r"(?:number|num|no|nr|#)\.? ?(?:app(?:earing)?|enc(?:ountered)?)?\.?|qty\.?|quantity|count"
    r"|amount|how many\??|appearing|na"
)
_ROLL_HEADING = re.compile(
    r"(?:(?:dice|die|rolls?|range|total|result|number|no\.?|nr\.?|id|on|an?|d|[#%:()]) ?)*"
)


def read_span(cell: str) -> Span | None:
    if len(cell) > 40:
        return None
    if found := _SPAN_CELL.fullmatch(cell):
        return span_of(found)
    if _SPAN_LIST.fullmatch(cell):
        numbers = [int(number) for number in re.findall(r"\d+", cell)]
        if numbers == list(range(numbers[0], numbers[0] + len(numbers))):
            return Span(numbers[0], numbers[-1])
    return None


def span_of(found: re.Match[str]) -> Span:
    """The range in a match of `SPAN`."""
    first, sign = _integer(found["first"]), found["sign"] or ""
    if last := found["last"]:
        if first >= 0:
            last = last.lstrip("-−–")  # "1--3" has a long dash, where "-4--2" has a minus sign.
        # Percentile dice show 100 as 00, and a d10 shows 10 as 0.
        wraps = first > 0 and not last.strip("0")
        return Span(first, 10 ** len(last) if wraps else _integer(last))
    if found["up"] or sign in (">", ">=", "≥"):
        return Span(first + (sign == ">"), None)
    if found["down"] or sign:
        return Span(None, first - (sign == "<"))
    return Span(first, first)


def _integer(text: str) -> int:
    return int(re.sub(_DASH, "-", text).replace(",", ""))


def read_weight(cell: str) -> Fraction | None:
    found = _WEIGHT.fullmatch(cell)
    if not found:
        return None
    number = found[1].replace(",", "") if found[1] else found[2].replace(",", ".")
    # A spreadsheet saves a third as 0.333333333333333.
    return Fraction(number).limit_denominator(10**6) / int(found[3] or 1)


def is_dash(cell: str) -> bool:
    """Whether the cell says that there is nothing here."""
    return bool(re.fullmatch(rf"{_DASH}{{1,3}}|n/a", cell, re.IGNORECASE))


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def may_be_date_serial(cell: str) -> bool:
    """A date that is formatted as a number shows its count of days since 1900."""
    return len(cell) == 5 and "36000" < cell < "55000" and cell.isdecimal()


def die_in(text: str) -> str:
    """The first die that the text names, in our own spelling, or nothing."""
    found = _DIE.search(text[:200])
    if not found:
        return ""
    die = re.sub("[ ,]", "", found["die"].lower()).replace("w", "d")
    return re.sub(r"d(?:%+|00\b)", "d100", die)


def without_die(title: str) -> str:
    """The title less a die at either end: "d4 Rumours" and "Rumours (1d4):" give "Rumours"."""
    title = title[:200].strip(" :")
    found = _DIE.search(title)
    if not found:
        return title
    before = re.sub(r"(?i)(?:\broll(?: an?)?|\bdice:)? ?$", "", title[: found.start()])
    before, after = before.rstrip(" ([-–—:,"), title[found.end() :].lstrip(" )]-–—:.,\t")
    return title if before and after else before or after


def heads_counts(cell: str) -> bool:
    """Whether a header cell could stand over how many appear."""
    return bool(_COUNT_HEADING.fullmatch(cell.lower()))


def heads_rolls(cell: str) -> bool:
    """Whether a header cell is nothing but a die, or a word such as "Roll"."""
    if not cell or len(cell) > 40 or cell.lower() in ("result", "a", "an", "on"):
        return False
    return bool(_ROLL_HEADING.fullmatch(_DIE.sub("", cell).lower().strip()))
