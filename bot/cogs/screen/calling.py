"""Calling on the party for a check or a saving throw, and answering the call."""

from dataclasses import replace

from bot.cogs.initiative import TrackerEdit, follow, handle_of
from bot.cogs.screen import buttons
from bot.core.actions import action, chosen, filled, filled_all
from bot.core.base import Interaction
from bot.core.controls import (
    MENU_LIMIT,
    MOST_ROWS,
    menu,
    menu_field,
    menu_pages,
    option,
    text_field,
)
from bot.core.forms import optional_number
from bot.core.messages import Reply
from bot.core.replies import show_form, update, whisper
from bot.core.text import MESSAGE_LIMIT, bold, clip, listed, plain
from bot.core.transactions import reading
from bot.play.editing import editing
from bot.play.party import party_field, picked_party, require_party
from bot.play.roll_calls import ANSWER_CALL, CallEdit, call_message, note_call_shown, show_call
from bot.play.sheets import require_rulebook, rulebook_of
from bot.play.telling import tell
from rules.combat.calling import CalledRoll, answer_to, roll_of, takes_difficulty, with_harm
from rules.refusal import Refusal
from rules.rulebooks.checks import is_plain_save, plain_rolls
from rules.rulebooks.model import Rulebook
from rules.rulebooks.sheet import Action
from storage.engine.database import Session
from storage.features.character_sheets import SHEETS
from storage.features.postponed import Sequel
from storage.features.roll_calls import MAX_CALLED, ROLL_CALLS, Called, RollCall
from storage.viewer import Viewer

_DEED = "call for a roll"
_EDGES = {"advantage": 1, "disadvantage": -1}


async def _rolls(session: Session, viewer: Viewer) -> tuple[Rulebook, dict[str, Action]]:
    """Return every roll that someone in the party has, by its handle."""
    viewer.require_gm(_DEED)
    book = require_rulebook(await rulebook_of(session, viewer), viewer)
    await require_party(session, viewer)
    sheets = (stored.value for _, stored in await SHEETS.in_game(session, viewer.as_table()))
    return book, {
        handle_of(roll.name): roll for sheet in sheets for roll in plain_rolls(book, sheet)
    }


def _picked(rolls: dict[str, Action], handle: str) -> Action:
    if handle not in rolls:
        raise Refusal("Nobody has that roll now. Press Call for a roll again.")
    return rolls[handle]


@buttons.CALL.handled_by
async def _ask_which(interaction: Interaction) -> None:
    async with reading(interaction) as (session, viewer):
        book, rolls = await _rolls(session, viewer)
    if not rolls:
        raise Refusal(f"The rulebook {book.name} has no checks or saving throws.")
    groups = {
        prompt: [
            option(roll.name, handle)
            for handle, roll in rolls.items()
            if is_plain_save(roll) == are_saves
        ]
        for prompt, are_saves in (("Save…", True), ("Check…", False))
    }
    pages = [(prompt, page) for prompt in groups for page in menu_pages(groups[prompt])]
    rows = [
        [menu(prompt, _ask_how.id(place), page)]
        for place, (prompt, page) in enumerate(pages[:MOST_ROWS])
    ]
    await whisper(interaction, Reply("What does the party roll?", rows=rows))


@action("screen.call_picked")
async def _ask_how(interaction: Interaction, place: int) -> None:
    handle = chosen(interaction)[0]
    async with reading(interaction) as (session, viewer):
        book, rolls = await _rolls(session, viewer)
        who = party_field(
            "Who rolls? Everyone, if left blank", await require_party(session, viewer)
        )
    roll = _picked(rolls, handle)
    kind, has_difficulty = book.kind_of(roll), takes_difficulty(book, roll)
    if has_difficulty:
        number = text_field("DC", "DC", hint="Blank: you judge the totals", limit=4, required=False)
    else:
        hint = "In favour of whoever rolls"
        number = text_field("Modifier", "modifier", hint=hint, limit=5, required=False)
    ways = [
        option("I roll for everyone now", "now"),
        *[option("Tell the players the DC", "open", "It is secret otherwise")] * has_difficulty,
        option("Half the harm on a success", "half", chosen="half" in kind.takes),
        *(option(f"With {edge}", edge) for edge in _EDGES if "edge" in kind.uses),
    ]
    await show_form(
        interaction,
        roll.name,
        _call.id(handle),
        who,
        number,
        text_field("Harm for failing", "harm", hint="2d6 fire", required=False),
        menu_field("How", "how", ways, required=False, most=MENU_LIMIT),
        text_field("What the players are told", "reason", limit=200, required=False),
    )


@action("screen.call_given")
async def _call(interaction: Interaction, handle: str) -> None:
    ways, harm = filled_all(interaction, "how"), filled(interaction, "harm")
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        session, viewer = edit.session, edit.viewer
        book, rolls = await _rolls(session, viewer)
        picked = _picked(rolls, handle)
        roll = CalledRoll(
            picked.name,
            optional_number(interaction, "DC", 1, 1000),
            "open" not in ways,
            optional_number(interaction, "modifier", -1000, 1000) or 0,
            sum(_EDGES.get(way, 0) for way in ways),
            halves="half" in ways,
        )
        roll = with_harm(book, roll, picked, harm, edit.dice) if harm else roll
        called, left_out = await _those_called(edit, roll.name)
        piece = await ROLL_CALLS.add(
            session,
            viewer.game.id,
            RollCall(roll, called, filled(interaction, "reason")),
            name=None,
        )
        await ROLL_CALLS.mark_shown(session, piece, edit.table_channel_id, None)
        call = await edit.include(CallEdit(piece.id))
        edit.what = call.what = f"calling for a {roll.name}"
        call.show = edit.is_public = True
        await edit.log()
        if "now" in ways:
            await _roll(edit, call, call.value.waiting, asks=False)
    receipt = [f"You have called for a {bold(roll.name)}."]
    receipt += [f"The harm is {plain(roll.harm)}, from {plain(harm)}."] * bool(harm)
    receipt += [f"Left out, as dead or without that roll: {plain(listed(left_out))}."] * bool(
        left_out
    )
    await update(interaction, clip(" ".join(receipt), MESSAGE_LIMIT))
    await show_call(interaction.client, viewer.game, call.piece)
    await follow(interaction, edit)


async def _those_called(edit: TrackerEdit, roll: str) -> tuple[tuple[Called, ...], list[str]]:
    """Return those picked who can make the roll, and the names of the others."""
    called, left_out = [], []
    for character in await picked_party(edit.interaction, edit.session, edit.viewer):
        who = await edit.stored.character(edit.session, character)
        if character.owner_id and roll_of(edit.fight, who, roll) and not who.is_dead:
            called.append(Called(character.id, character.owner_id, character.name))
        else:
            left_out.append(character.name)
    if not called:
        raise Refusal(f"None of them can make a {roll}.")
    if len(called) > MAX_CALLED:
        raise Refusal(f"Call on at most {MAX_CALLED} characters at once.")
    return tuple(called), left_out


@ANSWER_CALL.handled_by
async def _answer(interaction: Interaction, piece_id: int, for_all: bool) -> None:
    async with editing(interaction, TrackerEdit(optional=True)) as edit:
        call, viewer = await edit.include(CallEdit(piece_id)), edit.viewer
        rolling = call.value.waiting
        if for_all:
            viewer.require_gm("roll for the others")
        else:
            rolling = [
                each for each in rolling if edit.tracker.is_played_by(viewer.user_id, each.user_id)
            ]
        if not rolling:
            raise Refusal("You have no character who has yet to make that roll.")
        question = edit.tracker.question
        # They have rolled already, and must not get a second try.
        deciding = question.owner.character_id if question else None
        if not (rolling := [each for each in rolling if each.character_id != deciding]):
            raise Refusal("That roll waits for an answer to an offer.")
        names = listed([each.name for each in rolling[:5]])
        edit.what, edit.is_public = f"the {call.value.roll.name} of {names}", True
        await _roll(edit, call, rolling, asks=not for_all)
    await update(interaction, call_message(call.piece))
    if (pressed := interaction.message) and not pressed.flags.ephemeral:
        await note_call_shown(
            interaction.client, viewer.game, call.piece, pressed.channel.id, pressed.id
        )
    await follow(interaction, edit)


async def _roll(edit: TrackerEdit, call: CallEdit, rolling: list[Called], *, asks: bool) -> None:
    """Someone whose character is gone is struck off. An offer holds up any rolls after it."""
    await edit.stored.read(edit.session, (each.character_id for each in rolling))
    edit.named_user_ids += tuple(each.user_id for each in rolling)
    for each in rolling:
        character = edit.stored.characters.get(each.character_id)
        who = character and await edit.stored.character(edit.session, character, edit.dice)
        if not (who and roll_of(edit.fight, who, call.value.roll.name)):
            others = tuple(other for other in call.value.called if other != each)
            call.value = replace(call.value, called=others)
            continue
        answer = answer_to(edit.fight, call.value.roll, who, asks=asks)
        events = edit.play(answer, Sequel(call_piece_id=call.piece.id))
        if edit.offer:
            return
        call.gather(who, events)
        edit.for_gm += tell(events).for_gm
