"""One run of the cooker."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from rules.cooker.charts import CHARTS, ITEM_TYPES, Chart, Row
from rules.names import MAX_NAME_LENGTH, name_key, shortened
from rules.randomness import Dice, pick
from rules.refusal import Refusal
from rules.tables.drawing import Draw

MAX_TYPE_ROLLS = 100
_MAX_TELLING = 3000

Replacements = Mapping[Chart, Callable[[], Draw]]
"""For each chart that the GM has replaced, a draw from the table that stands in for it."""


@dataclass(frozen=True, slots=True)
class Step:
    chart: Chart
    die: str
    total: int
    label: str


@dataclass(frozen=True, slots=True)
class Cooking:
    item: str
    item_type: str | None
    steps: tuple[Step, ...]
    telling: str
    result: str | None
    """What came out; None if nothing is left."""
    result_type: str | None
    wrecks: bool = False

    @property
    def may_already_be(self) -> bool:
        """Whether it changed type with nobody having said what type it was."""
        return self.item_type is None and self.steps[-1].chart is Chart.TYPE


def cook(item: str, item_type: str | None, dice: Dice, replaced: Replacements) -> Cooking:
    """`item_type` is one of `ITEM_TYPES`, if it is known."""
    return _cook_from(Chart.CHANGE, (), item, item_type, dice, replaced)


def roll_type_again(cooking: Cooking, dice: Dice, replaced: Replacements) -> Cooking:
    """The same cooking, given that the item already was of the type that came up."""
    if not cooking.may_already_be:
        raise Refusal("Only a change of type can be rolled again, and only once.")
    item_type = cooking.result_type or cooking.steps[-1].label
    return _cook_from(Chart.TYPE, cooking.steps[:-1], cooking.item, item_type, dice, replaced)


def _cook_from(
    chart: Chart,
    steps: tuple[Step, ...],
    item: str,
    item_type: str | None,
    dice: Dice,
    replaced: Replacements,
) -> Cooking:
    step, row = _roll(chart, dice, replaced)
    for _ in range(MAX_TYPE_ROLLS):
        if chart is not Chart.TYPE or row.label != item_type:
            break
        step, row = _roll(chart, dice, replaced)
    if row.then:
        return _cook_from(row.then, (*steps, step), item, item_type, dice, replaced)

    words = {"item": item, "label": row.label, "detail": pick(dice, row.details)}
    result = shortened(row.becomes.format_map(words), MAX_NAME_LENGTH) if row.becomes else None
    if chart is Chart.TYPE:
        result_type = row.label if row.label in ITEM_TYPES else None
    else:
        # A new material or a new object may be of any type.
        result_type = item_type if chart in (Chart.GENRE, Chart.ENCHANTMENT) else None
    telling = row.telling.format_map(words)
    return Cooking(item, item_type, (*steps, step), telling, result, result_type, row.wrecks)


def _roll(chart: Chart, dice: Dice, replaced: Replacements) -> tuple[Step, Row]:
    if chart in replaced:
        drawn = replaced[chart]()
        row = _stand_in(chart, drawn.text)
        return Step(chart, drawn.picks[0].die, drawn.picks[0].total, row.label), row
    rows = CHARTS[chart]
    face = dice.roll(len(rows))
    return Step(chart, f"d{len(rows)}", face, rows[face - 1].label), rows[face - 1]


def _stand_in(chart: Chart, text: str) -> Row:
    """A GM's entry. One that starts with a built-in row's label keeps that row's effects."""
    details = (shortened(text, _MAX_TELLING),)
    for row in CHARTS[chart]:
        label = re.escape(name_key(row.label).removeprefix("a "))
        if found := re.match(rf"(?:a )?{label}\b(.?)", name_key(text)):
            if not found[1]:
                return row
            becomes = row.becomes and _becomes(chart)
            return replace(row, details=details, telling="{detail}", becomes=becomes)
    label = shortened(re.split(r"[:.;] |\n", text)[0], 60)
    return Row(label, details, becomes=None if chart is Chart.ABSENT else _becomes(chart))


def _becomes(chart: Chart) -> str:
    return "{label}" if chart is Chart.BIZARRO else "{item} ({label})"
