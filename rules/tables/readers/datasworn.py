"""Oracles in Datasworn JSON, the format of Ironsworn's tools, and in Dataforged before it."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field

from rules.refusal import refusing_invalid
from rules.tables.readers.draft import Draft, Row, Span, check_row_count, check_table_count
from rules.tables.readers.markdown import plain_text

_MAX_DEPTH = 20
_ROLL_KEYS = {"min", "roll", "Floor"}


class _Row(BaseModel):
    low: int | None = Field(
        None, validation_alias=AliasChoices("min", AliasPath("roll", "min"), "Floor")
    )
    high: int | None = Field(
        None, validation_alias=AliasChoices("max", AliasPath("roll", "max"), "Ceiling")
    )
    text: str = Field(validation_alias=AliasChoices("text", "result", "Result"))
    text2: str | None = Field(None, validation_alias=AliasChoices("text2", "Summary"))
    text3: str | None = None


def read(values: list[Any]) -> list[Draft]:
    oracles = [oracle for value in values for oracle in _oracles(value, [], 0)]
    check_table_count(len(oracles))
    check_row_count(sum(len(rows) for _, _, rows in oracles))
    return [_draft(*oracle) for oracle in oracles]


def _oracles(
    value: Any, names: list[str], depth: int
) -> Iterator[tuple[list[str], str, list[Any]]]:
    """Each oracle's name and those of the collections around it, its dice and its rows."""
    if isinstance(value, dict):
        if isinstance(name := value.get("name") or value.get("Name"), str):
            names = [name, *names]
        rows = value.get("rows") or value.get("Table")
        if isinstance(rows, list) and rows and _is_row(rows[0]):
            yield names, str(value.get("dice") or ""), rows
            return
        value = list(value.values())
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for inner in value:
            yield from _oracles(inner, names, depth + 1)


def _is_row(value: Any) -> bool:
    return isinstance(value, dict) and bool(_ROLL_KEYS & value.keys())


def _draft(names: list[str], dice: str, rows: list[Any]) -> Draft:
    draft = Draft(title="".join(names[:1]), die=re.sub(r"\s", "", dice), headings=names[1:])
    for number, data in enumerate(rows, 1):
        with refusing_invalid(f"{draft.title[:100]}, row {number}"):
            row = _Row.model_validate(data)
        if row.low is not None and row.high is not None:  # Others are there to be read, not rolled.
            text = ": ".join(plain_text(it) for it in (row.text, row.text2, row.text3) if it)
            draft.rows.append(Row(f"row {number}", text, Span(row.low, row.high)))
    return draft
