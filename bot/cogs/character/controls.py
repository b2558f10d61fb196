"""The card's controls: actions, checks, items, rests and the character's other sheets."""

from dataclasses import replace
from typing import Any, cast

from bot.cogs.character import card
from bot.cogs.character.acting import act_by_name, repertoire
from bot.cogs.character.editor import answer
from bot.cogs.encounter import spend_hours
from bot.cogs.initiative import (
    Choices,
    TrackerEdit,
    answer_with_account,
    follow,
    handle_of,
    publish,
)
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, menu, menu_field, option, text_field
from bot.core.messages import Reply
from bot.core.replies import show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, fit_lines, listed, mention, plain
from bot.core.transactions import changing, here, reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.sheets import play_as, require_rulebook, rulebook_of
from bot.play.targets import Cast, cast_of
from bot.play.telling import tell
from rules.combat.budget import Moves
from rules.combat.decisions import TakeRest
from rules.combat.state import Combatant
from rules.names import find_named, name_key
from rules.recaps import Happening
from rules.refusal import Refusal
from rules.rulebooks.action_text import split_commas
from rules.rulebooks.model import Rest
from rules.rulebooks.sheet_text import read_item
from storage.characters import Character, open_character
from storage.features.character_sheets import SHEETS

_ONESELF = "(oneself)"


@card.USE.handled_by
async def _use(interaction: Interaction, character_id: int, handle: str) -> None:
    await _ask(interaction, character_id, handle, "")


async def _ask(interaction: Interaction, character_id: int, handle: str, body: str) -> None:
    """Ask which copy acts, if there are several, and at whom. A check needs no target."""
    async with reading(interaction) as (session, viewer):
        cast = await cast_of(session, viewer)
        bodies = await _bodies(cast, character_id, body)
        name, moves = _offered(cast, bodies[0], handle)
        party = await SHEETS.characters(session, viewer.as_table())
    actor = bodies[0]
    if len(bodies) > 1:
        options = [option(each.label, handle_of(each.label)) for each in bodies[:MENU_LIMIT]]
        which = menu("Which one?", _pick_body.id(character_id, handle), options)
        await whisper(interaction, Reply(f"{plain(name)}: who acts?", rows=[[which]]))
    elif moves[0].is_check:
        await _make(interaction, character_id, handle, body, [])
    else:
        names = [each.name for each in cast.stored.tracker.seen()] + [each.name for each in party]
        options = [option(each, each[:100]) for each in dict.fromkeys(names) if each != actor.label]
        options = [*options[: MENU_LIMIT - 1], option(actor.label, _ONESELF)]
        most = MENU_LIMIT if moves[0].action.area else len(moves)
        targets = menu(
            "Pick the target…", _aimed.id(character_id, handle, body), options, most=most
        )
        await whisper(interaction, Reply(f"{bold(actor.label)}: {plain(name)}", rows=[[targets]]))


@card.PICK.handled_by
async def _pick(interaction: Interaction, character_id: int, which: str) -> None:
    await _ask(interaction, character_id, chosen(interaction)[0], "")


@action("character.which")
async def _pick_body(interaction: Interaction, character_id: int, handle: str) -> None:
    await _ask(interaction, character_id, handle, chosen(interaction)[0])


@action("character.aimed")
async def _aimed(interaction: Interaction, character_id: int, handle: str, body: str = "") -> None:
    await _make(interaction, character_id, handle, body, chosen(interaction))


async def _bodies(cast: Cast, character_id: int, handle: str) -> list[Combatant]:
    """Return the character's combatants, those who stand first, or only the one with a handle."""
    character = await open_controlled(cast.session, cast.viewer, character_id)
    bodies = [
        each for each in await cast.bodies_of(character) if handle in ("", handle_of(each.label))
    ]
    if not bodies:
        raise Refusal("That combatant has left the tracker, or goes by another name now.")
    return sorted(bodies, key=lambda each: not each.is_standing)


def _offered(cast: Cast, actor: Combatant, handle: str) -> tuple[str, Moves]:
    for name, moves in repertoire(cast.stored.fight, actor).items():
        if handle_of(name) == handle:
            return name, moves
    raise Refusal(f"{actor.name} no longer has that action.")


async def _make(
    interaction: Interaction, character_id: int, handle: str, body: str, names: list[str]
) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        cast = edit.cast
        actor, *others = await _bodies(cast, character_id, body)
        if others:
            raise Refusal(f"There are several of {actor.kind} now. Press the action again.")
        targets = [actor] * (_ONESELF in names)
        for name in names:
            targets += [] if name == _ONESELF else await cast.targets(name)
        told = await act_by_name(edit, actor, _offered(cast, actor, handle)[1], targets, Choices())
    if names:
        await update(interaction, "Done.")
    await answer_with_account(interaction, edit, told)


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
        session, viewer, stored = edit.session, edit.viewer, edit.stored
        require_rulebook(stored.book, viewer)
        character, to = (
            await open_controlled(session, viewer, character_id),
            filled(interaction, "to"),
        )
        receiver = await open_character(session, viewer, int(to)) if to and lost else None
        await stored.read(session, [character.id, receiver.id if receiver else None])
        sheet, told = stored.sheet(character), []
        for item in gained:
            sheet = sheet.with_item(item.name, item.count)
        for item in lost:
            name = find_named(item.name, (it.name for it in sheet.items), noun="carried item")
            sheet = sheet.with_item(name, -item.count)
            if receiver:
                theirs = stored.sheet(receiver).with_item(name, item.count)
                stored.put_sheet(receiver, theirs, edit.dice)
                told.append(plain(str(replace(item, name=name))))
        stored.put_sheet(character, sheet, edit.dice)
        edit.what = f"changing {character.name}'s items"
        if not character.is_npc:
            edit.happenings = tuple(
                Happening("loot", it.name, it.count) for it in gained if it.count > 0
            )
    await answer(interaction, edit, character)
    if receiver and not character.is_npc:
        news = f"🎒 {bold(character.name)} hands {bold(receiver.name)} {listed(told)}."
        await publish(interaction, edit.table_channel_id, fit_lines([news], MESSAGE_LIMIT))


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
        news = await take_rest(edit, taken, character_id)
        if not character_id:
            await spend_hours(edit, rest_hours(taken))
    if picked:
        await update(interaction, "Done.")
    if edit.is_public:
        await publish(interaction, edit.table_channel_id if picked else here(interaction), news)
    else:
        await whisper(interaction, news)
    await follow(interaction, edit)


def rest_hours(rest: Rest) -> int:
    """A rulebook does not say how long a rest takes, so this goes by its name."""
    return {"short": 1, "day": 24, "week": 168}.get(name_key(rest.name), 8)


async def take_rest(edit: TrackerEdit, taken: Rest, character_id: int = 0) -> str:
    """Rest a character, with every copy of them, or else the party. Return the news."""
    resting, lines = await _resting(edit, character_id), []
    await edit.stored.read(edit.session, (character.id for character in resting))
    for character in resting:
        for who in await edit.cast.bodies_of(character):
            telling = tell(edit.play(TakeRest(who, taken)))
            lines += telling.whole if character.is_npc else telling.table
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
