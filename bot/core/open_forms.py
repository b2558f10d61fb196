"""The layouts of the forms that people have open. Discord sends back only their values."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import discord
from cachetools import TTLCache
from discord import ui

from bot.core.controls import Field, menu_field, option, text_field
from storage.features.forms import Form, FormField

_LAYOUTS: TTLCache[tuple[int, str], Form] = TTLCache(maxsize=2_000, ttl=2 * 3600)


def remember(
    interaction: discord.Interaction[Any], title: str, custom_id: str, fields: Iterable[Field]
) -> None:
    layout = tuple(filter(None, map(_layout_of, fields)))
    _LAYOUTS[interaction.user.id, custom_id] = Form(title, custom_id, layout)


def recall(interaction: discord.Interaction[Any]) -> Form:
    """The form that was just sent. If a restart has lost its layout, its keys serve as labels."""
    sent: dict[str, Any] = dict(interaction.data or {})
    form = _LAYOUTS.get((interaction.user.id, sent["custom_id"]))
    if form is None:
        parts = (row.get("component") or row["components"][0] for row in sent["components"])
        form = Form("Try again", sent["custom_id"], tuple(filter(None, map(_plain_layout, parts))))
    pressed = interaction.message
    return replace(form, public_id=pressed.id) if pressed and not pressed.flags.ephemeral else form


def as_field(field: FormField) -> Field:
    if field.options:
        options = [option(*it, chosen=it[1] in field.values) for it in field.options]
        return menu_field(
            field.label, field.key, options, required=field.required, most=field.limit
        )
    return text_field(
        field.label,
        field.key,
        "".join(field.values),
        hint=field.hint,
        limit=field.limit,
        required=field.required,
        paragraph=field.paragraph,
    )


def _layout_of(field: Field) -> FormField | None:
    part = field.component
    if isinstance(part, ui.TextInput):
        long = part.style is discord.TextStyle.paragraph
        hint, limit = part.placeholder or "", part.max_length or 4000
        return FormField(part.custom_id, field.text, hint, part.required, limit, long)
    if isinstance(part, ui.Select):
        options = tuple((it.label, it.value, it.description or "") for it in part.options)
        return FormField(
            part.custom_id, field.text, "", part.required, part.max_values, options=options
        )
    return None


def _plain_layout(part: dict[str, Any]) -> FormField | None:
    key = part["custom_id"]
    if part["type"] == discord.ComponentType.text_input.value:
        return FormField(key, key.capitalize())
    picks = tuple((it, it, "") for it in part.get("values") or ())
    return FormField(key, key.capitalize(), limit=len(picks), options=picks) if picks else None
