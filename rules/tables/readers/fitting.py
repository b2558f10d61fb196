"""Settles a draft's die and ranges, and reports what does not fit."""

from collections.abc import Iterator
from itertools import accumulate
from math import gcd, lcm

from rules.refusal import Refusal
from rules.tables.die import MAX_TOTAL, TableDie, even_die, face_count, table_die
from rules.tables.model import Entry, span_text
from rules.tables.readers.draft import Draft, Row, Span

_COMMON_SIDES = (4, 6, 8, 10, 12, 20)


def fit(draft: Draft) -> tuple[str, list[Entry]]:
    """The die and the entries. Doubts are added to the draft's warnings."""
    if draft.rows[0].span is None:
        return _fit_unnumbered(draft)
    spans = _spans(draft.rows)
    die = _choose_die(draft, spans)
    entries = [
        Entry(
            min(die.lowest, span.first) if span.low is None else span.low,
            max(die.highest, span.last) if span.high is None else span.high,
            row.text,
        )
        for row, span in zip(draft.rows, spans, strict=True)
    ]
    draft.warnings += _flaws(draft, die, entries)
    return die.text, entries


def _fit_unnumbered(draft: Draft) -> tuple[str, list[Entry]]:
    draft.warnings += [
        f"{row.place} has a weight of 0, and is left out" for row in draft.rows if not row.weight
    ]
    rows = [row for row in draft.rows if row.weight]
    if not rows:
        raise Refusal(f"{draft.rows[0].place}: every row has a weight of 0")
    if all(row.weight == rows[0].weight for row in rows):
        for stated in (draft.die, draft.die_nearby):
            if face_count(stated) == len(rows):
                faces = zip(table_die(stated).totals, rows, strict=True)
                return stated, [Entry(face, face, row.text) for face, row in faces]
    weights = _whole_weights(rows)
    die = even_die(1, sum(weights)).text
    if draft.die and draft.die.removeprefix("1") != die:
        draft.warnings.append(f"{draft.die} does not fit the {len(rows)} rows, so {die} is used")
    return die, [
        Entry(high - weight + 1, high, row.text)
        for row, weight, high in zip(rows, weights, accumulate(weights), strict=True)
    ]


def _whole_weights(rows: list[Row]) -> list[int]:
    scale = 1
    for row in rows:
        # Past this, weights are rounded: the error is below one part in a million.
        scale = min(lcm(scale, row.weight.denominator), 10**6)
    weights = [max(1, round(row.weight * scale)) for row in rows]
    if sum(weights) != 100:
        common = gcd(*weights)
        weights = [weight // common for weight in weights]
    if sum(weights) > MAX_TOTAL:
        raise Refusal(f"{rows[0].place}: the weights are too large; use smaller numbers")
    return weights


def _spans(rows: list[Row]) -> list[Span]:
    spans: list[Span] = []
    for row in rows:
        span = row.span or Span(0, 0)
        if span == Span(0, 0) and spans and spans[-1].last > 0 and row is rows[-1]:
            # The last row, "00" or "0", is the die's highest face.
            top = 10 ** len(str(spans[-1].last))
            span = Span(top, top) if spans[-1].last * 2 > top else span
        if span.first > span.last:
            raise Refusal(f"{row.place}: the range {span.first}–{span.last} runs backwards")
        if max(-span.first, span.last) > MAX_TOTAL // 2:
            raise Refusal(f"{row.place}: that roll is too large for any die")
        spans.append(span)
    return spans


def _choose_die(draft: Draft, spans: list[Span]) -> TableDie:
    low, high = min(span.first for span in spans), max(span.last for span in spans)
    open_top = any(span.high is None for span in spans)
    natural = _natural_die(spans, low, high)
    if face_count(draft.die_nearby) and not draft.die:
        nearby = table_die(draft.die_nearby)
        if nearby.lowest == low and (nearby.highest == high or open_top):
            return nearby
    if not draft.die:
        if not natural.is_even and natural.text[0] != "d":
            draft.warnings.append(f"no die is named, so {natural.text} is used")
        return natural
    if not face_count(draft.die):
        draft.warnings.append(f"{draft.die[:40]} cannot be worked out, so {natural.text} is used")
        return natural

    return _checked(draft, table_die(draft.die), natural, spans)


def _checked(draft: Draft, stated: TableDie, natural: TableDie, spans: list[Span]) -> TableDie:
    """The stated die, unless the rows show that it is a mistake."""
    low, high = natural.lowest, natural.highest
    open_top = any(span.high is None for span in spans)
    if natural.is_even and natural.text.split()[0] == draft.die.removeprefix("1"):
        # Foundry's 1d66 has 66 faces, and so has any "d66" whose rows run from 1 to 66.
        return stated if stated.is_even else natural
    misses_all = not any(stated.ways(span.first, span.last) for span in spans)
    wrong_size = (
        stated.is_even
        and stated.lowest == low
        and not open_top
        and (stated.highest > high or any(span.first > stated.highest for span in spans))
    )
    not_digits = natural.is_even and low == 1 and draft.die.removeprefix("1") in ("d66", "d666")
    from_zero = stated.is_even and (low, high) == (0, stated.highest - 1)
    read_as_digits = natural.text == "d66" and stated.highest < high
    if from_zero:
        return natural
    if misses_all or wrong_size or read_as_digits or not_digits:
        fitting = even_die(low, high) if wrong_size and not read_as_digits else natural
        draft.warnings.append(
            f"{draft.die} does not fit the rows, which cover {span_text(low, high)}, "
            f"so {fitting.text} is used"
        )
        return fitting
    return stated


def _natural_die(spans: list[Span], low: int, high: int) -> TableDie:
    """The die that these rows imply."""
    for digits in ("66", "666"):
        if (low, high) == (int(digits) // 6, int(digits)):
            ends = "".join(f"{span.first}{span.last}" for span in spans)
            if set(ends) <= set("123456"):
                return table_die(f"d{digits}")
    if 2 <= low <= 4 and high % low == 0 and high // low in _COMMON_SIDES:
        return table_die(f"{low}d{high // low}")
    return even_die(low, high)


def _flaws(draft: Draft, die: TableDie, entries: list[Entry]) -> Iterator[str]:
    ordered = sorted(zip(entries, (row.place for row in draft.rows), strict=True), key=_range)
    reach, furthest, furthest_place = die.lowest - 1, None, ""
    for entry, place in ordered:
        if not die.ways(entry.low, entry.high):
            yield f"{place} ({entry.rolls}) can come up on {die.text} only with a modifier"
        if furthest and entry.low <= furthest.high:
            if not (draft.shares_ranges and entry[:2] == furthest[:2]):
                shared = span_text(entry.low, min(entry.high, furthest.high))
                yield (
                    f"{furthest_place} ({furthest.rolls}) and {place} ({entry.rolls}) overlap, "
                    f"so both come up on {shared}"
                )
        elif die.ways(reach + 1, entry.low - 1):
            where = f"between {furthest_place} and {place}" if furthest else f"before {place}"
            yield _gap(max(reach + 1, die.lowest), entry.low - 1, where)
        if not furthest or entry.high > furthest.high:
            reach, furthest, furthest_place = entry.high, entry, place
    if die.ways(reach + 1, die.highest):
        yield _gap(reach + 1, die.highest, f"after {furthest_place}")


def _range(placed: tuple[Entry, str]) -> tuple[int, int]:
    return placed[0][:2]


def _gap(low: int, high: int, where: str) -> str:
    return f"there is a gap {where}: no row has {span_text(low, high)}, which is rolled again"
