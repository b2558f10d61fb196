"""Foundry VTT's exported roll tables, of any version: one, a list, or a compendium's lines."""

import html
import json
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from rules.refusal import Refusal, refusing_invalid
from rules.tables.links import link_to
from rules.tables.readers import datasworn
from rules.tables.readers.draft import Draft, Row, Span, check_row_count
from rules.tables.readers.markup import from_html

_SPACE = re.compile(r"\s*")


class _Result(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    text: str | None = None
    name: str | None = None
    description: str | None = None
    range: list[int | None] | None = Field(None, max_length=2)
    weight: float | None = Field(None, ge=0, le=10**9)
    drawn: bool | None = None
    collection: str | None = None
    document_collection: str | None = Field(None, alias="documentCollection")
    document_uuid: str | None = Field(None, alias="documentUuid")


class _RollTable(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name: str | None = None
    formula: str | None = None
    replacement: bool | None = None
    results: list[Any]


def recognises(text: str) -> bool:
    return bool(re.match(r'\s*(?:\[\s*)?\{\s*(?:["}]|$)', text))


def read(text: str) -> list[Draft]:
    values = list(_json_values(text))
    found = [table for value in values for table in _tables_in(value)]
    if not found:
        if oracles := datasworn.read(values):
            return oracles
        raise Refusal(
            "line 1: this JSON holds no table in a shape that is known; "
            "use a numbered list, CSV or Markdown"
        )
    with refusing_invalid("not a Foundry roll table"):
        tables = [_RollTable.model_validate(table) for table in found]
    check_row_count(sum(len(table.results) for table in tables))
    return [_draft(table) for table in tables]


def _json_values(text: str) -> Iterator[Any]:
    # Not strict, since tables made by scripts often have raw tabs inside their strings.
    decoder = json.JSONDecoder(strict=False)
    position = 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, space.end())
        except json.JSONDecodeError as fault:
            place = f"line {fault.lineno}, column {fault.colno}"
            raise Refusal(f"{place}: not valid JSON: {fault.msg}") from None
        except (RecursionError, ValueError):
            raise Refusal("the JSON is nested too deeply or holds an enormous number") from None
        yield value


def _tables_in(value: Any) -> list[Any]:
    if isinstance(value, dict) and "results" not in value:
        value = value.get("tables") or value.get("items")
    items = value if isinstance(value, list) else [value]
    return [item for item in items if isinstance(item, dict) and _has_results(item)]


def _has_results(item: dict[str, Any]) -> bool:
    """Other programs' JSON has "results" too."""
    results = item.get("results")
    first = results[0] if isinstance(results, list) and results else None
    is_row = isinstance(first, dict) and bool(first.keys() & {"range", "weight", "text"})
    return is_row or (results is not None and "formula" in item)


def _draft(table: _RollTable) -> Draft:
    draft = Draft(
        title=html.unescape(table.name or ""),
        die=(table.formula or "").replace(" ", "").lower().replace("d%", "d100"),
        repeats=table.replacement is not False,
        shares_ranges=True,
    )
    drawn = 0
    for number, data in enumerate(table.results, 1):
        place = f"result {number}"
        with refusing_invalid(place):
            result = _Result.model_validate(data)
        ends = [end for end in result.range or () if end is not None]
        weight = Fraction(1 if result.weight is None else result.weight).limit_denominator(1000)
        span = Span(ends[0], ends[-1]) if ends else None
        draft.rows.append(Row(place, _text(result), span, weight))
        drawn += bool(result.drawn)

    unranged = [row for row in draft.rows if row.span is None]
    if 0 < len(unranged) < len(draft.rows):
        draft.rows = [row for row in draft.rows if row.span]
        draft.warnings += [f"{row.place} has no range, and is left out" for row in unranged[:5]]
    if drawn:
        draft.warnings.append(f"rows marked as already drawn ({drawn}) are put back in")
    return draft


def _text(result: _Result) -> str:
    name = from_html(result.name or "").strip()
    body = from_html(result.description or result.text or "").strip()
    target = result.document_uuid or result.document_collection or result.collection or ""
    if "RollTable" in target and (name or body):
        return link_to(name or body)
    return f"{name}: {body}" if name and not body.startswith(name) and body else body or name
