"""Buttons, menus and forms, clipped to Discord's limits. `actions` gives them their meaning."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeVar

import discord
from discord import ui

from bot.core.text import clip

T = TypeVar("T")
Control = ui.Item[Any]
Row = Sequence[Control]
Field = ui.Label[Any]
Style = Literal["primary", "secondary", "success", "danger"]

MENU_LIMIT = 25
ROW_LENGTH = 5
MOST_ROWS = 5


def button(
    label: str,
    custom_id: str,
    style: Style = "secondary",
    *,
    emoji: str | None = None,
    disabled: bool = False,
) -> Control:
    return ui.Button(
        label=clip(label, 80) or None,
        custom_id=custom_id,
        style=discord.ButtonStyle[style],
        emoji=emoji,
        disabled=disabled,
    )


def option(
    label: str,
    value: object,
    description: str = "",
    *,
    emoji: str | None = None,
    chosen: bool = False,
) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(label, 100),
        value=str(value),
        description=clip(description, 100) or None,
        emoji=emoji,
        default=chosen,
    )


def menu(
    prompt: str,
    custom_id: str,
    options: Sequence[discord.SelectOption],
    *,
    fewest: int = 1,
    most: int = 1,
) -> Control:
    """A select menu of 1 to 25 options, which takes a row to itself."""
    return ui.Select(
        placeholder=clip(prompt, 150),
        custom_id=custom_id,
        options=_chosen_at_most(options, most),
        min_values=fewest,
        max_values=min(most, len(options)),
    )


def _chosen_at_most(
    options: Sequence[discord.SelectOption], most: int
) -> list[discord.SelectOption]:
    """Discord refuses a menu that starts with more options chosen than it allows."""
    for surplus in [choice for choice in options if choice.default][most:]:
        surplus.default = False
    return list(options)


def menu_pages(options: list[discord.SelectOption]) -> list[list[discord.SelectOption]]:
    """Split options among as many menus as a message can hold."""
    starts = range(0, min(len(options), MOST_ROWS * MENU_LIMIT), MENU_LIMIT)
    return [options[start : start + MENU_LIMIT] for start in starts]


def in_rows(buttons: Iterable[Control], length: int = ROW_LENGTH) -> list[Row]:
    buttons = list(buttons)
    return [buttons[start : start + length] for start in range(0, len(buttons), length)]


def text_field(
    label: str,
    key: str,
    value: str = "",
    *,
    hint: str = "",
    limit: int = 100,
    required: bool = True,
    paragraph: bool = False,
) -> Field:
    box: ui.TextInput[Any] = ui.TextInput(
        custom_id=key,
        default=value[:limit] or None,
        placeholder=clip(hint, 100) or None,
        max_length=limit,
        required=required,
        style=discord.TextStyle.paragraph if paragraph else discord.TextStyle.short,
    )
    return ui.Label(text=clip(label, 45), component=box)


def menu_field(
    label: str,
    key: str,
    options: Sequence[discord.SelectOption],
    *,
    required: bool = True,
    most: int = 1,
) -> Field:
    choices: ui.Select[Any] = ui.Select(
        custom_id=key,
        options=_chosen_at_most(options, most),
        required=required,
        min_values=int(required),
        max_values=min(most, len(options)),
    )
    return ui.Label(text=clip(label, 45), component=choices)


# discord.py keeps no record of a stopped view or modal, so nothing builds up or times out.


def as_view(rows: Sequence[Row]) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(row for row in rows if row):
        for control in row:
            control.row = number
            view.add_item(control)
    view.stop()
    return view


def as_modal(title: str, custom_id: str, fields: Iterable[Field]) -> ui.Modal:
    modal = ui.Modal(title=clip(title, 45), custom_id=custom_id)
    for field in fields:
        modal.add_item(field)
    modal.stop()
    return modal


def page_count(items: int, per_page: int) -> int:
    return max(1, -(-items // per_page))


def page_of(
    items: Sequence[T], per_page: int, page: int, custom_id: Callable[[int], str]
) -> tuple[Sequence[T], Row]:
    """The items of a page, or of the last if the list has shrunk, and the buttons to turn it."""
    pages = page_count(len(items), per_page)
    page = max(0, min(page, pages - 1))
    return items[page * per_page :][:per_page], page_buttons(page, pages, custom_id)


def page_buttons(page: int, pages: int, custom_id: Callable[[int], str]) -> list[Control]:
    if pages == 1:
        return []
    return [
        button("Previous", custom_id(page - 1), disabled=page == 0),
        button(f"Next ({page + 1:,}/{pages:,})", custom_id(page + 1), disabled=page + 1 == pages),
    ]
