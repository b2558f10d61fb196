"""Forms: reading what people type into them, and handing a refused one back to be mended."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import cast

import discord

from bot.core import actions, open_forms, replies
from bot.core.actions import action, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import Field, button, text_field
from bot.core.error_handler import CHANGED_GAME
from bot.core.faults import explain
from bot.core.messages import Reply, Upload
from bot.core.replies import RefusalWithControls, update, whisper
from bot.core.transactions import changing, reading
from rules.refusal import Refusal
from rules.typed_numbers import whole_number
from storage.engine.database import Stale
from storage.features.forms import REFUSED_FORMS, Form

_MENDING = "form being mended"
_WORTH_A_FILE = 40


def number_field(
    label: str, key: str, value: int | None = None, *, hint: str = "", required: bool = True
) -> Field:
    shown = "" if value is None else str(value)
    return text_field(label, key, shown, hint=hint, limit=7, required=required)


def optional_number(interaction: Interaction, key: str, lowest: int, highest: int) -> int | None:
    """The number in the field with this key, which also names it in a refusal."""
    typed = filled(interaction, key).removesuffix("%")
    return whole_number(typed, f"the {key}", (lowest, highest)) if typed else None


def number(interaction: Interaction, key: str, lowest: int, highest: int) -> int:
    found = optional_number(interaction, key, lowest, highest)
    if found is None:
        raise Refusal(f"Give the {key}, as a whole number from {lowest} to {highest}.")
    return found


class Overtaken(Stale):
    """A form's document has changed, and its sender may overwrite that under a new custom id."""

    def __init__(self, message: str, custom_id: str) -> None:
        super().__init__(message)
        self.custom_id = custom_id


async def submit(interaction: Interaction) -> None:
    """Run the handler of any form."""
    async with handing_back(interaction):
        await actions.dispatch(interaction)


@asynccontextmanager
async def handing_back(interaction: Interaction, *keys: str) -> AsyncIterator[None]:
    """Around a form's handler. A refusal gets a button that opens the form again, as it was sent.

    Discord has closed the form by then, and one form cannot answer another. Where sending it again
    could not work, its text comes back as a file. The fields with these `keys` always do.
    """
    try:
        yield
    except Refusal as refusal:
        if CHANGED_GAME in interaction.extras:
            raise
        mending: Form | None = interaction.extras.get(_MENDING)
        form = mending or open_forms.recall(interaction)
        fields = (replace(it, values=tuple(filled_all(interaction, it.key))) for it in form.fields)
        form, reason = replace(form, fields=tuple(fields)), explain(refusal, saved=False)
        if isinstance(refusal, Overtaken):
            form = replace(form, custom_id=refusal.custom_id)
        rows = refusal.rows if isinstance(refusal, RefusalWithControls) else ()
        works_again = isinstance(refusal, Overtaken) or not isinstance(refusal, Stale)
        if works_again:
            kept_id = await _keep(interaction, form)
            if kept_id is not None:
                fix = button("Fix it", _reopen.id(kept_id), "primary")
                uploads = _as_file(form, keys) if keys else []
                reply = Reply(reason, rows=[*rows, [fix]], uploads=uploads)
                await (update if mending and not form.public_id else whisper)(interaction, reply)
                return
        await whisper(interaction, Reply(reason, rows=rows, uploads=_as_file(form, keys)))


async def _keep(interaction: Interaction, form: Form) -> int | None:
    """None where there is no game to keep it in, as in a direct message."""
    with suppress(Refusal):
        async with changing(interaction) as (session, viewer):
            piece = await REFUSED_FORMS.add(
                session, viewer.game.id, form, name=None, audience="owner", owner_id=viewer.user_id
            )
        del interaction.extras[CHANGED_GAME]  # What they asked for is not saved.
        return piece.id
    return None


def _as_file(form: Form, keys: tuple[str, ...]) -> list[Upload]:
    boxes = (it for it in form.fields if not it.options and (not keys or it.key in keys))
    typed = "\n\n".join(value for box in boxes for value in box.values)
    return [Upload("typed.txt", typed.encode())] if keys or len(typed) > _WORTH_A_FILE else []


@action("form.reopen")
async def _reopen(interaction: Interaction, form_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        form = (await REFUSED_FORMS.open(session, viewer, form_id)).value
    fields = map(open_forms.as_field, form.fields)
    await replies.show_form(interaction, form.title, _resubmit.id(form_id), *fields)


@action("form.resubmit")
async def _resubmit(interaction: Interaction, form_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        piece = await REFUSED_FORMS.open(session, viewer, form_id)
    interaction.extras[_MENDING] = piece.value
    if piece.value.public_id and isinstance(interaction.channel, discord.abc.Messageable):
        # The handler expects the message that the form was first opened from, if it is still there.
        with suppress(discord.NotFound):
            interaction.message = await interaction.channel.fetch_message(piece.value.public_id)
            interaction.extras[replies.STANDS_FOR] = interaction.message
    cast(dict[str, object], interaction.data)["custom_id"] = piece.value.custom_id
    await actions.dispatch(interaction)
