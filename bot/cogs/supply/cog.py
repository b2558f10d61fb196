"""`/supply`: a die in place of a count of arrows, torches or rations."""

from contextlib import suppress
from dataclasses import replace
from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.cogs.undo import mark_whole, unmark_whole
from bot.core import colours
from bot.core.actions import action
from bot.core.base import Bot, Interaction
from bot.core.channels import post
from bot.core.controls import Row, button
from bot.core.messages import Reply
from bot.core.replies import announce, embed_of, update_controls, whisper
from bot.core.slash import command, suggesting
from bot.core.text import DESCRIPTION_LIMIT, bold, fit_lines, mention, plain
from bot.core.transactions import changing, reading
from bot.play.editing import PieceEdit, editing, log_change, undo_with
from rules.encounters import supplies
from rules.encounters.game_time import read_span
from rules.encounters.supplies import GONE, Supply
from rules.names import clean_name, find_named, name_key, unused_name
from rules.refusal import Refusal
from storage.documents.log import Origin
from storage.documents.pieces import Piece
from storage.engine.database import Session, Stale
from storage.features.game_time import GAME_TIME
from storage.features.supplies import SUPPLIES, name_of, supplies_of
from storage.viewer import Game, Viewer

Die = Literal["d4", "d6", "d8", "d10", "d12", "d20"]

_MAX_NAME = 40
_WHICH = "The supply"
_BURNS = "Roll it as game time passes, once in every so long, such as 6 turns"


@suggesting
async def _names(session: Session, viewer: Viewer) -> list[str]:
    return [_typed_name(it, viewer) for it in await supplies_of(session, viewer)]


def _typed_name(piece: Piece[Supply], viewer: Viewer) -> str:
    """To its owner it is "Arrows", and to anyone else "Arrows 2" if that name was taken."""
    return name_of(piece) if piece.owner_id == viewer.user_id else piece.name


class SupplyCommands(commands.GroupCog, name="supply", description="Supply dice"):
    @command("Give a supply a die, which drops a step on a 1 or 2")
    @app_commands.describe(
        name="Such as Torches, or Arrows",
        die="d8, about 9 uses, if left out",
        personal="Only you and the GM may use it",
        burns=_BURNS,
    )
    async def add(
        self,
        interaction: Interaction,
        name: str,
        die: Die = "d8",
        personal: bool = False,
        burns: str | None = None,
    ) -> None:
        await add_supply(interaction, name, int(die[1:]), burns, personal=personal)

    @command("Use some of a supply, and roll its die")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def use(self, interaction: Interaction, name: str) -> None:
        await announce(interaction, await _used(interaction, _SupplyEdit(SUPPLIES, name)))

    @command("Refill a supply, or set its die")
    @app_commands.describe(name=_WHICH, die="The largest it has had if left out", burns=_BURNS)
    @app_commands.autocomplete(name=_names)
    async def restock(
        self, interaction: Interaction, name: str, die: Die | None = None, burns: str | None = None
    ) -> None:
        async with editing(interaction, _SupplyEdit(SUPPLIES, name)) as edit:
            sides = int(die[1:]) if die else edit.value.full
            time = await GAME_TIME.value_in(edit.session, edit.viewer.game.id)
            every = read_span(burns, time) if burns else edit.value.burns_every
            refilled = replace(edit.value, sides=sides, full=max(sides, edit.value.full))
            edit.change(
                replace(refilled, burns_every=every, burnt=0), f"restocking {name_of(edit.piece)}"
            )
        await announce(
            interaction, _news(edit.piece, f"🎒 {mention(interaction.user.id)} restocks.")
        )

    @command("See every supply, and how long it should last", name="list")
    async def list_all(self, interaction: Interaction) -> None:
        async with reading(interaction) as (session, viewer):
            lines = [supply_line(piece) for piece in await supplies_of(session, viewer)]
        text = fit_lines(lines, DESCRIPTION_LIMIT) or "None yet. Add one with `/supply add`."
        embed = embed_of("🎒 Supplies", text, colours.TABLE)
        await whisper(interaction, Reply(embeds=[embed]))

    @command("Stop tracking a supply")
    @app_commands.describe(name=_WHICH)
    @app_commands.autocomplete(name=_names)
    async def remove(self, interaction: Interaction, name: str) -> None:
        async with editing(interaction, _SupplyEdit(SUPPLIES, name)) as edit:
            if edit.piece.owner_id is None:
                edit.viewer.require_referee("remove a shared supply")
            edit.remove(f"removing {name_of(edit.piece)}")
        await announce(interaction, f"🎒 No longer tracked: {supply_line(edit.piece)}")

    @command("Take back the last change to a supply")
    @app_commands.describe(name="The supply; the one last changed if left out")
    @app_commands.autocomplete(name=_names)
    async def undo(self, interaction: Interaction, name: str | None = None) -> None:
        async with editing(interaction, _SupplyUndo(SUPPLIES, name)) as edit:
            edit.require_use()
            # The entry's own words may be a secret, if the supply burnt while an NPC studied.
            what = await SUPPLIES.last_change(edit.session, edit.piece)
            await edit.undo()
        who = "The GM" if edit.viewer.is_gm else mention(interaction.user.id)
        await announce(interaction, _news(edit.piece, f"↩️ {who} undid {plain(what)}."))


class _NamedSupply(PieceEdit[Supply]):
    """Finds a supply by the name that the viewer knows it by."""

    async def find_piece(self) -> Piece[Supply]:
        if not isinstance(self._which, str):
            return await super().find_piece()
        return find_named(
            self._which,
            await supplies_of(self.session, self.viewer),
            lambda it: _typed_name(it, self.viewer),
            noun="supply",
            hint="Add one with /supply add.",
        )

    def require_use(self) -> None:
        if self.piece.owner_id and not self.viewer.controls(self.piece.owner_id):
            raise Refusal(f"{self.piece.name} is another player's supply.")


class _SupplyEdit(_NamedSupply):
    async def load(self) -> None:
        await super().load()
        self.require_use()

    async def save(self) -> None:
        self.value = replace(self.value, used_at=self.piece.revision + 1)
        await super().save()


class _SupplyUndo(_NamedSupply):
    """Marks the news that it ran low, which was no answer to the change that burnt it."""

    follows = True
    _news_id: int | None = None
    _is_redone = False

    async def before_undo(self) -> None:
        self._news_id = self.value.news_message_id

    async def after_redo(self, *, returned: bool) -> None:
        self._is_redone = True

    async def show_apart(self) -> None:
        game_id, standing_id = self.piece.game_id, self.value.news_message_id
        if self._is_redone:
            changes = (each.change for each in self.opened[0].reversals)
            own = [change.origin for change in changes if change.topic == SUPPLIES.format.name]
            for origin in own or [Origin(game_id, standing_id)]:
                await unmark_whole(self.interaction.client, origin, _use_rows(self.piece))
        elif self._news_id != standing_id:
            await mark_whole(self.interaction, Origin(game_id, self._news_id))


undo_with(SUPPLIES, lambda piece_id: _SupplyUndo(SUPPLIES, piece_id))


async def add_supply(
    interaction: Interaction, name: str, sides: int, burns: str | None, *, personal: bool = False
) -> None:
    name = clean_name(name, limit=_MAX_NAME)
    async with changing(interaction) as (session, viewer):
        time = await GAME_TIME.value_in(session, viewer.game.id)
        every = read_span(burns, time) if burns else None
        owner_id = viewer.user_id if personal else None
        pieces = await SUPPLIES.in_game(session, viewer.game.id)
        namesakes = (it for it in pieces if name_key(name_of(it)) == name_key(name))
        if any(owner_id is None or it.owner_id in (owner_id, None) for it in namesakes):
            raise Refusal(f"This game already has a supply called “{name}”.")
        unused = unused_name(name, {name_key(it.name) for it in pieces})
        supply = Supply(sides, sides, every, label=name if unused != name else "")
        piece = await SUPPLIES.add(session, viewer.game.id, supply, name=unused, owner_id=owner_id)
        await log_change(session, viewer, "supply", f"adding {name}", public=True)
    await announce(interaction, _news(piece, "🎒 A new supply."))


async def post_burnt(bot: Bot, game: Game, piece: Piece[Supply]) -> None:
    supply = piece.value
    if supply.news:
        outcome = "the last of it is gone" if supply.sides == GONE else "it runs low"
        # Its button is for the revision that noting the message will make.
        noted = replace(piece, revision=piece.revision + 1)
        news = _news(noted, f"🔥 Time passes. {plain(supply.news)}: {outcome}.")
        message_id = await post(bot, game.id, news, nonce=f"supply{piece.id}.{piece.revision}")
        supply = replace(supply, news="", news_message_id=message_id)
    async with bot.database.write(game.guild_id) as session:
        with suppress(Stale):
            if supply != piece.value:
                piece = await SUPPLIES.save(session, piece, supply)
            await SUPPLIES.mark_shown(session, piece, None, None)


@action("supply.use")
async def _use(interaction: Interaction, supply_id: int, revision: int) -> None:
    news = await _used(interaction, _SupplyEdit(SUPPLIES, supply_id), revision)
    await update_controls(interaction, [])
    await announce(interaction, news)


async def _used(interaction: Interaction, edit: _SupplyEdit, drawn_at: int | None = None) -> Reply:
    async with editing(interaction, edit):
        before = edit.value
        if drawn_at is not None and drawn_at < before.used_at:
            raise Stale("That supply has changed since, so nothing was rolled. Use /supply use.")
        face, after = supplies.use(before, edit.dice)
        edit.change(after, f"the roll of {face} for {name_of(edit.piece)}")
    if after.sides == GONE:
        outcome = "that was the last"
    else:
        outcome = "it holds" if after == before else "it runs low"
    roll = f"{mention(interaction.user.id)} rolls **{face}** on the d{before.sides}"
    return _news(edit.piece, f"🎲 {roll}: {outcome}.")


def supply_line(piece: Piece[Supply]) -> str:
    supply = piece.value
    state = f"**d{supply.sides}** · about {supply.expected_uses} uses left"
    burning = f" · rolled every {supply.burns_every}" if supply.burns_every else ""
    owner = f" · {mention(piece.owner_id)}" if piece.owner_id else ""
    return f"{bold(name_of(piece))} · {'gone' if supply.sides == GONE else state}{burning}{owner}"


def _news(piece: Piece[Supply], event: str) -> Reply:
    return Reply(f"{event}\n{supply_line(piece)}", rows=_use_rows(piece))


def _use_rows(piece: Piece[Supply]) -> list[Row]:
    use = button("Use", _use.id(piece.id, piece.revision), "primary")
    return [[use]] if piece.value.sides != GONE else []
