"""Resting a character, or the whole party."""

import re

from bot.cogs.character import card
from bot.cogs.encounter import spend_time
from bot.cogs.initiative import TrackerEdit, follow, publish
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, option
from bot.core.messages import Reply
from bot.core.replies import update, whisper
from bot.core.text import MESSAGE_LIMIT, fit_lines, plain
from bot.core.transactions import here, reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.party import require_party
from bot.play.sheets import require_rulebook, rulebook_of
from bot.play.telling import tell
from rules.combat.decisions import TakeRest
from rules.names import find_named, matching
from rules.recaps import Happening, about
from rules.refusal import Refusal
from rules.rulebooks.model import Rest, Rulebook
from storage.characters import Character

_AS_NEEDED = -1


@card.REST.handled_by
async def _ask_rest(interaction: Interaction, character_id: int) -> None:
    await rest(interaction, character_id, None)


@action("character.rested")
async def _pick_rest(interaction: Interaction, character_id: int, dice: int = _AS_NEEDED) -> None:
    most = None if dice == _AS_NEEDED else dice
    await rest(interaction, character_id, chosen(interaction)[0], most, picked=True)


async def rest(
    interaction: Interaction,
    character_id: int,
    kind: str | None,
    most_dice: int | None = None,
    *,
    picked: bool = False,
) -> None:
    """An id of 0 is the whole party. With several rests and none named, it asks."""
    async with reading(interaction) as (session, viewer):
        book = require_rulebook(await rulebook_of(session, viewer), viewer)
    if not book.rests:
        raise Refusal(f"The rulebook {book.name} has no rests.")
    if kind is None and len(book.rests) > 1:
        options = [option(each.name, each.name, str(each.length)) for each in book.rests]
        picking = _pick_rest.id(character_id, _AS_NEEDED if most_dice is None else most_dice)
        rests = menu("Rest…", picking, options[:MENU_LIMIT])
        await whisper(interaction, Reply("Which rest?", rows=[[rests]]))
        return
    taken = _rest_named(book, kind or "")

    async def answer(interaction: Interaction, edit: TrackerEdit) -> None:
        if picked:
            await update(interaction, "Done.")
        if edit.is_public:
            await publish(interaction, edit.table_channel_id if picked else here(interaction), news)
        else:
            await whisper(interaction, news)
        await follow(interaction, edit)

    async with editing(interaction, TrackerEdit(optional=True), answer) as edit:
        news = await take_rest(edit, taken, character_id, most_dice)
        if not character_id:
            await spend_time(edit, taken.length)


def _rest_named(book: Rulebook, typed: str) -> Rest:
    """Return the rest that is meant, whether or not “rest” follows its name."""
    names = [each.name for each in book.rests]
    if not matching(typed, names):
        typed = re.sub(r"(?i)(?<=\w)[\s_-]*rest\s*$", "", typed)
    hint = f"The choices are: {', '.join(names)}."
    return find_named(typed, book.rests, lambda each: each.name, noun="rest", hint=hint)


async def take_rest(
    edit: TrackerEdit,
    taken: Rest,
    character_id: int = 0,
    most_dice: int | None = None,
    *,
    is_on_the_clock: bool = False,
) -> str:
    """Rest a character, with every copy of them, or else the party. Return the news."""
    resting, lines = await _resting(edit, character_id), []
    await edit.stored.read(edit.session, (character.id for character in resting))
    for character in resting:
        for who in await edit.cast.bodies_of(character):
            telling = tell(edit.play(TakeRest(who, taken, most_dice, is_on_the_clock)))
            lines += telling.whole if character.is_npc else telling.table
    edit.what, edit.is_public = f"a rest ({taken.name})", not resting[0].is_npc
    who_rests = resting[0].name if character_id else "The party"
    text, named = (
        f"{who_rests} rested ({taken.name})",
        about(resting[0].owner_id if character_id else None),
    )
    edit.happenings = (Happening("rest", text, gm_only=not edit.is_public, named=named),)
    return fit_lines([f"🏕️ Rest: {plain(taken.name)}.", *lines], MESSAGE_LIMIT)


async def _resting(edit: TrackerEdit, character_id: int) -> list[Character]:
    if character_id:
        return [await open_controlled(edit.session, edit.viewer, character_id)]
    edit.viewer.require_referee("rest the party")
    return await require_party(edit.session, edit.viewer)
