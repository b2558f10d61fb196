"""The card's controls: actions, checks, items, rests and the character's other sheets."""

from dataclasses import replace
from typing import Any, cast

from bot.cogs.character import card
from bot.cogs.character.editor import answer
from bot.cogs.encounter import spend_hours
from bot.cogs.initiative import (
    Choices,
    TrackerEdit,
    act,
    actions_and_checks,
    answer_with_account,
    follow,
    handle_of,
)
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, menu_field, option, text_field
from bot.core.replies import Reply, announce, show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, fit_lines, listed, mention, plain
from bot.core.transactions import changing, reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.participants import Participants
from bot.play.sheets import play_as, require_rulebook, rulebook_of
from rules.names import find_named, name_key
from rules.recaps import Happening
from rules.refusal import Refusal
from rules.rulebooks.characters import rested
from rules.rulebooks.model import CHECK, Rest, Rulebook
from rules.rulebooks.sheet_text import read_item, split_commas
from storage.characters import Character, open_character
from storage.features.character_sheets import SHEETS


@card.USE.handled_by
async def _use(interaction: Interaction, character_id: int, handle: str) -> None:
    """A check is made at once. Any other action asks for its targets."""
    async with reading(interaction) as (session, viewer):
        people = await Participants.load(session, viewer.game)
        actor = await people.with_character(
            session, await open_controlled(session, viewer, character_id)
        )
        found = next(
            (it for it in actions_and_checks(people, actor) if handle_of(it.name) == handle), None
        )
        party = [it.name for it, _ in await SHEETS.in_game(session, viewer.as_table())]
    if found is None:
        raise Refusal(f"{actor.name} no longer has that action.")
    if found.kind == CHECK:
        await _make(interaction, character_id, handle, "")
        return
    names = dict.fromkeys([*(it.name for it in people.in_view()), *party, actor.name])
    options = [option(it, it[:100]) for it in list(names)[:MENU_LIMIT]]
    targets = menu(
        "Pick the target…",
        _aimed.id(character_id, handle),
        options,
        most=MENU_LIMIT if found.area else 1,
    )
    await whisper(interaction, Reply(f"{bold(actor.name)}: {plain(found.name)}", rows=[[targets]]))


@card.PICK.handled_by
async def _pick(interaction: Interaction, character_id: int, which: str) -> None:
    await _use.handler(interaction, character_id, chosen(interaction)[0])


@action("character.aimed")
async def _aimed(interaction: Interaction, character_id: int, handle: str) -> None:
    await _make(interaction, character_id, handle, ", ".join(chosen(interaction)))


async def _make(interaction: Interaction, character_id: int, handle: str, targets: str) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        character = await open_controlled(edit.session, edit.viewer, character_id)
        actor = await edit.people.with_character(edit.session, character)
        names = [
            it.name for it in actions_and_checks(edit.people, actor) if handle_of(it.name) == handle
        ]
        if not names:
            raise Refusal(f"{actor.name} no longer has that action.")
        told, is_hidden = await act(
            edit, actor, names[0], targets, Choices(), private=character.is_npc and not targets
        )
    if targets:
        await update(interaction, "Done.")
    await answer_with_account(interaction, edit, told, private=is_hidden)


@card.PLAY.handled_by
async def _play(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        await play_as(session, viewer, character)
        reply = await card.card_of(
            session, viewer, character, f"You play {bold(character.name)} in this game."
        )
    await update(interaction, reply)


@card.OPEN.handled_by
async def _open_other_sheet(interaction: Interaction, character_id: int, kind: str) -> None:
    """As if that system's own `show` command had been typed."""
    async with reading(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
    whose = mention(character.owner_id) if character.owner_id else "(NPC)"
    show: Any = cast(Any, interaction.client.tree.get_command(kind)).get_command("show")
    name = {show.parameters[0].name: f"{character.name} {whose}"}
    await show.callback(show.binding, interaction, **name)


@card.THINGS.handled_by
async def _ask_items(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        await open_controlled(session, viewer, character_id)
        others = [
            it
            for it, _ in await SHEETS.in_game(session, viewer.as_table())
            if it.id != character_id
        ]
    fields = [
        text_field("Gain", "gain", hint="rope, 12 gold", limit=500, required=False),
        text_field("Spend, drop or hand over", "lose", hint="5 gold", limit=500, required=False),
    ]
    if others:
        options = [option(it.name, it.id) for it in others[:MENU_LIMIT]]
        fields.append(menu_field("Hand that to", "to", options, required=False))
    await show_form(interaction, "Items", _change_items.id(character_id), *fields)


@action("character.items")
async def _change_items(interaction: Interaction, character_id: int) -> None:
    gained, lost = (
        [read_item(it) for it in split_commas(filled(interaction, key))] for key in ("gain", "lose")
    )
    if not (gained or lost):
        raise Refusal("Name something to gain, or to part with.")
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer, people = edit.session, edit.viewer, edit.people
        require_rulebook(people.book, viewer)
        character, to = (
            await open_controlled(session, viewer, character_id),
            filled(interaction, "to"),
        )
        receiver = await open_character(session, viewer, int(to)) if to and lost else None
        await people.read(session, [character.id, receiver.id if receiver else None])
        sheet, told = people.kept_sheet(character), []
        for item in gained:
            sheet = sheet.with_item(item.name, item.count)
        for item in lost:
            name = find_named(item.name, (it.name for it in sheet.items), noun="carried item")
            sheet = sheet.with_item(name, -item.count)
            if receiver:
                people.put_sheet(receiver, people.kept_sheet(receiver).with_item(name, item.count))
                told.append(plain(str(replace(item, name=name))))
        people.put_sheet(character, sheet)
        edit.what = f"changing {character.name}'s items"
        if not character.is_npc:
            edit.happenings = tuple(
                Happening("loot", it.name, it.count) for it in gained if it.count > 0
            )
    await answer(interaction, edit, character)
    if receiver and not character.is_npc:
        await announce(
            interaction,
            fit_lines(
                [f"🎒 {bold(character.name)} hands {bold(receiver.name)} {listed(told)}."],
                MESSAGE_LIMIT,
            ),
        )


@card.REST.handled_by
async def _ask_rest(interaction: Interaction, character_id: int) -> None:
    await rest(interaction, character_id, None)


@action("character.rested")
async def _pick_rest(interaction: Interaction, character_id: int) -> None:
    await rest(interaction, character_id, chosen(interaction)[0], picked=True)


async def rest(
    interaction: Interaction, character_id: int, kind: str | None, *, picked: bool = False
) -> None:
    """An id of 0 is the whole party. With several rests and none named, it asks."""
    async with reading(interaction) as (session, viewer):
        book = require_rulebook(await rulebook_of(session, viewer), viewer)
    if not book.rests:
        raise Refusal(f"The rulebook {book.name} has no rests.")
    if kind is None and len(book.rests) > 1:
        options = [option(it.name, it.name) for it in book.rests[:MENU_LIMIT]]
        await whisper(
            interaction,
            Reply("Which rest?", rows=[[menu("Rest…", _pick_rest.id(character_id), options)]]),
        )
        return
    taken = find_named(kind or "", book.rests, lambda it: it.name, noun="rest")
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        news = await take_rest(edit, book, taken, character_id)
        if not character_id:
            await spend_hours(edit, rest_hours(taken))
    if picked:
        await update(interaction, "Done.")
    await (announce if edit.is_public else whisper)(interaction, news)
    await follow(interaction, edit)


def rest_hours(rest: Rest) -> int:
    """A rulebook does not say how long a rest takes, so this goes by its name."""
    return {"short": 1, "day": 24, "week": 168}.get(name_key(rest.name), 8)


async def take_rest(edit: TrackerEdit, book: Rulebook, taken: Rest, character_id: int = 0) -> str:
    """Gives the news."""
    people, lines = edit.people, []
    resting = await _resting(edit, character_id)
    await people.read(edit.session, (it.id for it in resting))
    for character in resting:
        before, who = (
            people.kept_sheet(character),
            await people.with_character(edit.session, character),
        )
        people.put_sheet(character, after := rested(book, before, taken, edit.dice))
        changes = [
            f"{plain(name)} {before.tracks[name]} → {it}"
            for name, it in after.tracks.items()
            if it != before.tracks[name]
        ]
        changes *= character.is_npc or not who.is_secret
        changes += [
            f"no longer {plain(it)}" for it in before.conditions if it not in after.conditions
        ]
        lines.append(f"{bold(character.name)}: {', '.join(changes) or 'rested'}")
    edit.what, edit.is_public = f"a rest ({taken.name})", not resting[0].is_npc
    who_rests = resting[0].name if character_id else "The party"
    edit.happenings = (
        Happening("rest", f"{who_rests} rested ({taken.name})", gm_only=not edit.is_public),
    )
    edit.named_user_ids = (resting[0].owner_id,) if character_id else ()
    return fit_lines([f"🏕️ Rest: {plain(taken.name)}.", *lines], MESSAGE_LIMIT)


async def _resting(edit: TrackerEdit, character_id: int) -> list[Character]:
    if character_id:
        return [await open_controlled(edit.session, edit.viewer, character_id)]
    edit.viewer.require_referee("rest the party")
    if party := [it for it, _ in await SHEETS.in_game(edit.session, edit.viewer.as_table())]:
        return party
    raise Refusal("No player has a sheet in this game yet.")
