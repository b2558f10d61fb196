"""Telling the GM of an encounter, and then the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from bot.cogs.encounter.arrivals import add_arrivals, ask_who_arrives
from bot.cogs.encounter.timers import note_gm_present, with_cast
from bot.cogs.initiative import TrackerEdit, add_combatants, post_apart, receipt
from bot.core import colours
from bot.core.actions import action, chosen
from bot.core.base import Bot, Interaction
from bot.core.channels import Unreachable, post_or_fall_back, retire
from bot.core.controls import Row, button, in_rows, menu, option
from bot.core.messages import Reply
from bot.core.replies import embed_of, update, whisper
from bot.core.text import clip, listed, plain
from bot.core.transactions import reading
from bot.fight_host.fight_type import FIGHT_TYPES
from bot.fight_host.lobby.entrants import EntrantPicker
from bot.fight_host.lobby.open_fights import admit_npcs, show_newcomers_apart
from bot.play.creature_import import begin_import
from bot.play.editing import PieceEdit, editing, log_change, undo_with
from bot.play.forecasts import FORECAST, START_FOR_CARD
from bot.play.gm_messages import table_channel_id, tell_gms
from bot.play.undoing import whisper_afterwards
from rules.recaps import Happening
from rules.refusal import Refusal
from storage.documents.pieces import Piece
from storage.features.encounters import ENCOUNTERS, TIMERS, Encounter
from storage.viewer import Game

_BROUGHT = {
    "": "The table knows nothing yet.",
    "seen": "Its creatures are in play, in view of the table.",
    "hidden": "Its creatures are on the tracker, hidden from the table.",
}
_TOLD = "The table has been told."
_ADDING = "adding an encounter's creatures"
_UNSAVED = "None of them is saved. Add them as they are, or paste their stat block and look again."


def card(piece: Piece[Encounter], text: str = "") -> Reply:
    """For the GM alone. Its controls name the game, since it may be a direct message."""
    encounter, ids = piece.value, (piece.game_id, piece.id)
    embed = embed_of(f"⚔️ Encounter · {encounter.timer}", plain(encounter.text), colours.SECRET)
    state = _BROUGHT[encounter.brought]
    if encounter.revealed:
        state = f"{_TOLD} {state}" if encounter.brought else _TOLD
    embed.set_footer(text=clip(f"{state} {encounter.note}".strip(), 1000))
    rows: list[Row] = []
    if not encounter.revealed:
        rows.append(
            [button("Reveal", _reveal.id(*ids), "primary"), button("Dismiss", _dismiss.id(*ids))]
        )
    if encounter.battle and not encounter.brought:
        embed.add_field(name="Prepared battle", value=plain(encounter.battle))
        rows.append(
            [
                button("Start the battle", START_FOR_CARD.id(*ids), "success"),
                button("Forecast", FORECAST.id(piece.game_id, "card", piece.id, "")),
            ]
        )
    if encounter.creatures:
        groups = [f"{count} × {plain(name)}" for name, count in encounter.creatures.items()]
        embed.add_field(name="Saved creatures", value=clip(listed(groups), 1024))
        rows.append(
            [
                button("Add to tracker", _to_tracker.id(*ids, False), "success"),
                button("Add hidden", _to_tracker.id(*ids, True)),
                button("Change…", _ask_who.id(*ids)),
                button("Forecast", FORECAST.id(piece.game_id, "card", piece.id, "")),
            ]
        )
        rows += in_rows(
            button(f"Add to {it.open_noun}", _to_fight.id(*ids, system))
            for system, it in sorted(FIGHT_TYPES.items(), key=lambda pair: pair[1].open_noun)
        )
    for doubt in encounter.doubts[:1]:
        question = f"No saved creature is called “{plain(doubt.words)}”. Pick one to stand in."
        embed.add_field(name="Which creature?", value=clip(question, 1024), inline=False)
        options = [option(f"{doubt.count} × {it}", n) for n, it in enumerate(doubt.candidates)]
        options.append(option("Leave them out", -1))
        rows.append(
            [menu(f"“{doubt.words}” are…", _settle.id(*ids, len(encounter.doubts)), options)]
        )
    if not encounter.is_cast:
        embed.add_field(name="Creatures", value=_UNSAVED)
        rows.append(
            [
                button("Add as they are…", _ask_who.id(*ids), "success"),
                button("Paste a stat block", _paste.id()),
                button("Look again", _look_again.id(*ids)),
            ]
        )
    return Reply(text, [embed], rows)


def _called(encounter: Encounter) -> str:
    return f"the encounter “{clip(' '.join(encounter.text.split()), 50)}”"


async def send_cards(interaction: Interaction, encounters: Sequence[Piece[Encounter]]) -> None:
    for piece in encounters:
        await whisper(interaction, card(piece))


async def tell_of(bot: Bot, game: Game, piece: Piece[Encounter]) -> None:
    """Post an encounter that is in the outbox."""
    if piece.value.owed_to_table:
        try:
            await _tell_table(bot, game, piece)
        except Unreachable as obstacle:
            piece = replace(piece, value=replace(piece.value, revealed=False, note=str(obstacle)))
    if piece.value.owed_to_gm or not piece.value.revealed:
        await _tell_gm(bot, game, piece)


async def _tell_gm(bot: Bot, game: Game, piece: Piece[Encounter]) -> None:
    nonce = f"note:{piece.id}"
    told = await tell_gms(bot, game, card(piece, f"For your game in <#{game.id}>:"), nonce=nonce)
    if not told and not piece.value.revealed:
        note = Reply("📝 A note for the GM.", rows=[[button("Open", _open.id(piece.id))]])
        await _post_at_table(bot, game, note, nonce)
    await _amend(bot, game, piece, owed_to_gm=False)


async def _tell_table(bot: Bot, game: Game, piece: Piece[Encounter]) -> None:
    """If the table cannot be reached, the encounter goes back to being unrevealed."""
    embed = embed_of("⚔️ Encounter!", plain(piece.value.text), colours.PLAY)
    try:
        nonce = f"told:{piece.id}.{piece.revision}"
        place = await _post_at_table(bot, game, Reply(embeds=[embed]), nonce)
    except Unreachable:
        await _amend(bot, game, piece, owed_to_table=False, revealed=False)
        raise
    await _amend(bot, game, piece, place, owed_to_table=False)


async def _post_at_table(bot: Bot, game: Game, reply: Reply, nonce: str) -> tuple[int, int]:
    async with bot.database.read() as session:
        timers = await TIMERS.get(session, game.id)
    return await post_or_fall_back(
        bot, timers.channel_id if timers else None, game.id, reply, nonce=nonce
    )


async def _amend(
    bot: Bot,
    game: Game,
    piece: Piece[Encounter],
    told_at: tuple[int, int] | None = None,
    **flags: Any,
) -> None:
    async with bot.database.write(game.guild_id) as session:
        if latest := await ENCOUNTERS.with_id(session, piece.id):
            latest = await ENCOUNTERS.save(session, latest, replace(latest.value, **flags))
            if not (latest.value.owed_to_gm or latest.value.owed_to_table):
                place = told_at or (latest.channel_id, latest.message_id)
                await ENCOUNTERS.mark_shown(session, latest, *place)


async def open_card(interaction: Interaction, piece_id: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id)) as edit:
        await edit.look_for_creatures()
    await whisper(interaction, card(edit.piece))


# Its id is in a public message, so it does not say what the note is about.
_open = action("note.open")(open_card)


class EncounterEdit(PieceEdit[Encounter]):
    def __init__(self, piece_id: int) -> None:
        super().__init__(ENCOUNTERS, piece_id, gm_only="open that")

    async def load(self) -> None:
        await super().load()
        self._as_loaded = replace(self.value)

    async def look_for_creatures(self) -> None:
        """Among those that have been saved since it came."""
        if not self.value.is_cast:
            self.change(await with_cast(self.session, self.viewer, self.value, self.dice))

    def take_creatures(
        self, *, hidden: bool = False, what: str = "", typed: bool = False
    ) -> dict[str, int]:
        """Only once, so that a double click brings one pack."""
        creatures = self.value.creatures
        if not creatures and (self.value.brought or not typed):
            raise Refusal("Those creatures are already in play.")
        self.change(replace(self.value, creatures={}, brought="hidden" if hidden else "seen"), what)
        return creatures

    async def save(self) -> None:
        await super().save()
        await note_gm_present(self.session, self.viewer.game)

    async def after_redo(self, *, returned: bool) -> None:
        if self.value.revealed and (returned or not self._as_loaded.revealed):
            self.value, self.show = replace(self.value, owed_to_table=True), True

    async def show_apart(self) -> None:
        """After an undo or a redo. The GM's old card lacks the buttons that an undo gives back."""
        bot, old = self.interaction.client, self._as_loaded
        if self.show:
            await _tell_table(bot, self.viewer.game, self.piece)
        elif not self.value.revealed:
            await retire(bot, self.piece.channel_id, self.piece.message_id)
        if (old.revealed and not self.value.revealed) or (old.brought and not self.value.brought):
            whisper_afterwards(self.interaction, card(self.piece))


undo_with(ENCOUNTERS, EncounterEdit)


@action("encounter.reveal")
async def _reveal(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as edit:
        if edit.value.revealed:
            raise Refusal("The table has already been told of that one.")
        await edit.look_for_creatures()
        told = replace(edit.value, revealed=True, owed_to_table=True, owed_to_gm=False)
        edit.change(told, f"revealing {_called(told)}")
        edit.show = True
        edit.happenings = (Happening("encounter", edit.value.text),)
    await _tell_table(interaction.client, edit.viewer.game, edit.piece)
    await update(interaction, card(edit.piece))


@action("encounter.dismiss")
async def _dismiss(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as edit:
        edit.remove(f"dismissing {_called(edit.value)}")
        edit.happenings = (Happening("encounter", edit.value.text, gm_only=True, instead=""),)
    await update(interaction, "Dismissed.")


@action("encounter.settle")
async def _settle(interaction: Interaction, game_id: int, piece_id: int, doubts_left: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as edit:
        if len(edit.value.doubts) != doubts_left:
            raise Refusal("That has already been answered.")
        (doubt, *others), creatures = edit.value.doubts, dict(edit.value.creatures)
        if (index := int(chosen(interaction)[0])) >= 0:
            name = doubt.candidates[index]
            creatures[name] = creatures.get(name, 0) + doubt.count
        edit.change(replace(edit.value, creatures=creatures, doubts=others))
    await update(interaction, card(edit.piece))


@action("encounter.to_tracker")
async def _to_tracker(interaction: Interaction, game_id: int, piece_id: int, hidden: bool) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as encounter:
        tracker = await encounter.include(TrackerEdit(opening=True))
        for name, count in encounter.take_creatures(hidden=hidden, what=_ADDING).items():
            await add_combatants(tracker, name, count, hidden=hidden)
    await show_arrivals(interaction, encounter, tracker)


@action("encounter.who")
async def _ask_who(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with reading(interaction, game_id) as (session, viewer):
        viewer.require_gm("open that")
        encounter = (await ENCOUNTERS.open(session, viewer, piece_id)).value
    groups = "\n".join(f"{count} {name}" for name, count in encounter.creatures.items())
    await ask_who_arrives(interaction, _add_typed.id(game_id, piece_id), groups or encounter.text)


@action("encounter.who_given")
async def _add_typed(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as encounter:
        tracker = await encounter.include(TrackerEdit(opening=True))
        hidden = await add_arrivals(interaction, tracker)
        encounter.take_creatures(hidden=hidden, what=_ADDING, typed=True)
    await show_arrivals(interaction, encounter, tracker)


async def show_arrivals(
    interaction: Interaction, encounter: EncounterEdit, tracker: TrackerEdit
) -> None:
    await update(interaction, card(encounter.piece, receipt(tracker)))
    await post_apart(interaction, tracker)


@action("encounter.paste")
async def _paste(interaction: Interaction) -> None:
    await begin_import(interaction, None, npc=True)


@action("encounter.look_again")
async def _look_again(interaction: Interaction, game_id: int, piece_id: int) -> None:
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as edit:
        await edit.look_for_creatures()
    await update(interaction, card(edit.piece))


@action("encounter.to_brawl")
async def _to_fight(
    interaction: Interaction, game_id: int, piece_id: int, system: str = "mma"
) -> None:
    fight_type = FIGHT_TYPES[system]
    noun, kind = fight_type.open_noun, fight_type.matchmaker.sheet_kind
    async with editing(interaction, EncounterEdit(piece_id), game_id=game_id) as edit:
        session, viewer, creatures = edit.session, edit.viewer, edit.take_creatures()
        able = await EntrantPicker(session, viewer, fight_type, "open").choices(npcs=True)
        if unfit := sorted(creatures.keys() - {it.name for it in able}):
            raise Refusal(
                f"A {noun} needs a {kind}'s sheet for {listed(unfit)}. "
                f"Make one with /{kind} create npc: True, under the same name."
            )
        wanted = [(count, name) for name, count in creatures.items()]
        hosted = await admit_npcs(
            session, viewer, interaction, fight_type, wanted, noun.capitalize()
        )
        await log_change(session, viewer, "fight", f"{_ADDING} to the {noun}", undoable=False)
        channel_id = await table_channel_id(session, interaction, viewer.game)
    await update(interaction, card(edit.piece, f"They are in the {noun}."))
    await show_newcomers_apart(interaction.client, hosted, channel_id)
