"""The card's controls: actions, checks, standing answers, items and other sheets."""

from typing import Any, cast, get_args

from bot.cogs.character import card
from bot.cogs.character.acting import act_by_name, offered, slot_question
from bot.cogs.character.editor import answer
from bot.cogs.initiative import (
    Choices,
    TrackerEdit,
    answer_with_account,
    follow,
    handle_of,
    most_targets,
    publish,
)
from bot.core.actions import action, chosen, filled
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, in_rows, menu, menu_field, menu_pages, option, text_field
from bot.core.messages import Reply
from bot.core.replies import show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, clip, fit_lines, listed, mention, plain
from bot.core.transactions import changing, reading
from bot.play.character_panel import open_controlled
from bot.play.editing import editing
from bot.play.sheets import play_as, require_rulebook
from bot.play.targets import Cast, cast_of
from bot.play.undoing import HAND_OVER
from rules.combat.state import Combatant
from rules.recaps import Happening, about
from rules.refusal import Refusal
from rules.rulebooks.belongings import describe_item, gain, part_with, read_items
from rules.rulebooks.consumables import with_unused_put_away
from rules.rulebooks.sheet import StandingAnswer
from storage.characters import open_character
from storage.documents.log import add_entry, note_unlogged
from storage.features.character_sheets import SHEETS

_ONESELF = "(oneself)"


@card.USE.handled_by
async def _use(interaction: Interaction, character_id: int, handle: str) -> None:
    await _ask(interaction, character_id, handle, "")


@action("character.slot")
async def _pick_slot(interaction: Interaction, character_id: int, handle: str, body: str) -> None:
    await _ask(interaction, character_id, handle, body, has_slot=True)


async def _ask(
    interaction: Interaction, character_id: int, handle: str, body: str, *, has_slot: bool = False
) -> None:
    """Ask which copy acts, with which slot and at whom, wherever there is a choice."""
    async with reading(interaction) as (session, viewer):
        cast = await cast_of(session, viewer)
        bodies = await _bodies(cast, character_id, body)
        name, moves = offered(cast.stored.fight, bodies[0], handle)
        party = await SHEETS.characters(session, viewer.as_table())
    actor, move = bodies[0], moves[0]
    slots = slot_question(actor, move, lambda way: _pick_slot.id(character_id, way, body))
    if len(bodies) > 1:
        options = [option(each.label, handle_of(each.label)) for each in bodies[:MENU_LIMIT]]
        which = menu("Which one?", _pick_body.id(character_id, handle), options)
        await whisper(interaction, Reply(f"{plain(name)}: who acts?", rows=[[which]]))
    elif slots and not has_slot:
        await whisper(interaction, slots)
    elif move.action.aim == "self" or (move.is_check and not move.action.aim):
        await _make(interaction, character_id, handle, body, [])
    else:
        names = [each.name for each in cast.stored.tracker.seen()] + [each.name for each in party]
        options = [option(each, each[:100]) for each in dict.fromkeys(names) if each != actor.label]
        options = [*options[: MENU_LIMIT - 1], option(actor.label, _ONESELF)]
        most = most_targets(moves)
        targets = menu(
            "Pick the target…", _aimed.id(character_id, handle, body), options, most=most
        )
        await whisper(interaction, Reply(f"{bold(actor.label)}: {plain(name)}", rows=[[targets]]))


@card.PICK.handled_by
async def _pick(interaction: Interaction, character_id: int, which: str) -> None:
    if (handle := chosen(interaction)[0]) != card.THE_REST:
        await _ask(interaction, character_id, handle, "")
        return
    async with reading(interaction) as (session, viewer):
        cast = await cast_of(session, viewer)
        actor, *_ = await _bodies(cast, character_id, "")
    rows = card.further_rows(cast.stored.fight, actor, character_id, which[0])
    await whisper(interaction, Reply(f"More for {bold(actor.name)}:", rows=rows))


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
        _, moves = offered(edit.fight, actor, handle)
        told = await act_by_name(edit, actor, moves, targets, Choices())
    if names:
        await update(interaction, "Done.")
    await answer_with_account(interaction, edit, told)


@card.OFFERS.handled_by
async def _show_answers(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        actor, *_ = await _bodies(await cast_of(session, viewer), character_id, "")
    await whisper(interaction, _answers(actor, character_id))


@action("character.answer")
async def _set_answer(interaction: Interaction, character_id: int, place: int) -> None:
    answer, _, name = chosen(interaction)[0].partition(" ")
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        character = await open_controlled(edit.session, edit.viewer, character_id)
        actor, *_ = await _bodies(edit.cast, character_id, "")
        if name not in card.offers_of(actor):
            raise Refusal(f"{actor.name} no longer has that offer.")
        edit.stored.put_answer(character, name, cast(StandingAnswer, answer), edit.dice)
        edit.what = f"changing {character.name}'s standing answers"
    await update(interaction, _answers(actor, character_id))
    await follow(interaction, edit)


def _answers(actor: Combatant, character_id: int) -> Reply:
    offers = card.offers_of(actor)
    lines = [f"{bold(name)}: {answer}" for name, answer in offers.items()]
    options = [
        option(f"{name}: {answer}", f"{answer} {name}")
        for name, standing in offers.items()
        for answer in get_args(StandingAnswer)
        if answer != standing
    ]
    rows = [
        [menu("Change an answer…", _set_answer.id(character_id, place), listed)]
        for place, listed in enumerate(menu_pages(options))
    ]
    heading = f"How {bold(actor.name)} answers each offer:"
    return Reply(fit_lines([heading, *lines], MESSAGE_LIMIT), rows=rows)


@card.MORE.handled_by
async def _show_more(interaction: Interaction, character_id: int) -> None:
    async with reading(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        cast = await cast_of(session, viewer)
        who, *_ = await cast.bodies_of(character)
        buttons = await card.own_buttons(cast, who, character)
    await whisper(interaction, Reply(f"More for {bold(character.name)}:", rows=in_rows(buttons)))


@card.PLAY.handled_by
async def _play(interaction: Interaction, character_id: int) -> None:
    async with changing(interaction) as (session, viewer):
        character = await open_controlled(session, viewer, character_id)
        await play_as(session, viewer, character)
        note_unlogged(session, f"choosing to play {character.name}")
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
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer, stored = edit.session, edit.viewer, edit.stored
        book = require_rulebook(stored.book, viewer)
        gained, lost = (read_items(book, filled(interaction, key)) for key in ("gain", "lose"))
        if not (gained or lost):
            raise Refusal("Name something to gain, or to part with.")
        character, to = (
            await open_controlled(session, viewer, character_id),
            filled(interaction, "to"),
        )
        receiver = await open_character(session, viewer, int(to)) if to and lost else None
        await stored.read(session, [character.id, receiver.id if receiver else None])
        sheet, told = stored.sheet(character), []
        for item in gained:
            sheet = gain(book, sheet, item)
        for item in lost:
            sheet, taken = part_with(book, with_unused_put_away(book, sheet, item), item)
            if receiver:
                stored.put_sheet(receiver, gain(book, stored.sheet(receiver), taken), edit.dice)
                told.append(describe_item(book, taken))
        stored.put_sheet(character, sheet, edit.dice)
        edit.what = f"changing {character.name}'s items"
        if receiver and not character.is_npc:
            news = f"🎒 {bold(character.name)} hands {bold(receiver.name)} {plain(listed(told))}."
            edit.account, edit.is_public = fit_lines([news], MESSAGE_LIMIT), True
            edit.what = f"{character.name} handing {receiver.name} {clip(listed(told), 100)}"
            await add_entry(session, viewer.game.id, HAND_OVER, edit.what, public=True)
        if not character.is_npc:
            edit.happenings = tuple(
                Happening("loot", it.name, it.count, named=about(character.owner_id))
                for it in gained
                if it.count > 0
            )
    await answer(interaction, edit, character)
    if edit.account:
        await publish(interaction, edit.table_channel_id, edit.account)
