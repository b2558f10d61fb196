"""The `/undo` command, its list of earlier changes, and asking the GM's consent."""

from discord.ext import commands

from bot.cogs.undo.announcements import mark_undone
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, Row, button, menu, option
from bot.core.replies import Reply, announce, update, whisper
from bot.core.slash import command
from bot.core.text import clip, mention, plain
from bot.core.transactions import reading
from bot.play.editing import Edit, PieceEdit, editing, take_back
from rules.refusal import Refusal, placed
from storage.documents.log_reading import LoggedChange, latest_changes

_OWN_UNDO = {"fight": "A fight keeps its own moves: use `/fight undo` or `/clash undo`."}


class UndoCommand(commands.Cog):
    @command("Take back the last change, whichever tool made it")
    async def undo(self, interaction: Interaction) -> None:
        if reply := await undo_latest(interaction):
            await whisper(interaction, reply)


class _UndoEdit(Edit):
    def __init__(self, entry_id: int) -> None:
        self._entry_id = entry_id

    async def load(self) -> None:
        found = await latest_changes(self.session, self.viewer, 1, only_id=self._entry_id)
        if not found or not found[0].can_be_undone:
            raise Refusal("That has been undone already, is too old, or is not yours to undo.")
        self.change = found[0]
        if self.change.details.rolled:
            self.viewer.require_referee("take back a roll")

    async def save(self) -> None:
        """`take_back` has done it all."""


async def undo_latest(interaction: Interaction) -> Reply | None:
    """Gives the private answer, or None if it has asked the GM in public."""
    async with reading(interaction) as (session, viewer):
        latest = await latest_changes(session, viewer, 1)
    if not latest:
        raise Refusal(f"There is nothing {'' if viewer.is_gm else 'of yours '}to undo.")
    if latest[0].can_be_undone:
        return await _undo_or_ask(interaction, latest[0].id)
    advice = _OWN_UNDO.get(latest[0].topic, "")
    text = f"The last change was {_words(latest[0])}, which I cannot take back. {advice}"
    return Reply(text.strip(), rows=await _earlier(interaction))


async def _undo_or_ask(interaction: Interaction, entry_id: int) -> Reply | None:
    async with reading(interaction) as (session, viewer):
        found = await latest_changes(session, viewer, 1, only_id=entry_id)
    if found and found[0].details.rolled and not viewer.may_referee:
        ids = (entry_id, viewer.user_id)
        row = [
            button("Allow", _rule.id(*ids, True), "primary"),
            button("Refuse", _rule.id(*ids, False)),
        ]
        gms = " ".join(map(mention, viewer.game.gm_ids))
        wish = f"{mention(viewer.user_id)} asks to take back {_words(found[0])}."
        text = f"↩️ {wish} Dice were rolled, so it is up to you, {gms}."
        await announce(interaction, Reply(text, rows=[row], pings=viewer.game.gm_ids))
        return None
    change = await _undo(interaction, entry_id)
    by = "" if change.user_id == interaction.user.id else f", by {mention(change.user_id or 0)}"
    return Reply(f"↩️ Took back {_words(change)}{by}.", rows=await _earlier(interaction))


async def _undo(interaction: Interaction, entry_id: int) -> LoggedChange:
    async with editing(interaction, _UndoEdit(entry_id)) as edit:
        with placed(f"I cannot take back {clip(edit.change.details.what, 100)}"):
            await take_back(edit, entry_id)
    live = {it.piece.message_id for it in edit.opened if isinstance(it, PieceEdit)}
    await mark_undone(interaction.client, edit.change.origin, interaction.user.id, live)
    return edit.change


async def _earlier(interaction: Interaction) -> list[Row]:
    async with reading(interaction) as (session, viewer):
        changes = await latest_changes(session, viewer, MENU_LIMIT)
    options = [option(_sentence(it), it.id) for it in changes if it.can_be_undone]
    return [[menu("Take back an earlier change…", _pick.id(), options)]] if options else []


def _sentence(change: LoggedChange) -> str:
    what = change.details.what
    return what[:1].upper() + what[1:]


def _words(change: LoggedChange) -> str:
    what = clip(change.details.what, 300)
    # Some tools word a change as a whole sentence.
    return (
        f"“{plain(what.rstrip('.'))}”"
        if what[:1].isupper() or change.topic == "note"
        else plain(what)
    )


@action("undo.pick")
async def _pick(interaction: Interaction) -> None:
    if reply := await _undo_or_ask(interaction, int(chosen(interaction)[0])):
        await update(interaction, reply)


@action("undo.consent")
async def _rule(interaction: Interaction, entry_id: int, asker_id: int, allowed: bool) -> None:
    async with reading(interaction) as (_, viewer):
        viewer.require_gm("answer that")
    asker, gm = mention(asker_id), mention(viewer.user_id)
    if allowed:
        change = await _undo(interaction, entry_id)
        await update(interaction, f"↩️ {asker} took back {_words(change)}, with {gm}'s consent.")
    else:
        await update(interaction, f"↩️ {asker} asked to take back a roll, and {gm} said no.")
