"""The `/undo` command, its list of earlier changes, and asking the GM's consent."""

from dataclasses import dataclass

from discord.ext import commands

from bot.cogs.undo.announcements import mark_undone
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import announce, update, whisper
from bot.core.slash import command
from bot.core.text import clip, mention, plain
from bot.core.transactions import here
from bot.play.editing import BareEdit, editing, take_back
from rules.refusal import Refusal, placed
from storage.documents.log_reading import LoggedChange, latest_changes
from storage.documents.undo import Overtaken, Undone
from storage.features.fights import recent_fights

_IN_A_FIGHT = "A fight keeps its own moves: use `/fight undo` or `/clash undo` where it is played."
_INSTEAD = {
    "fight": _IN_A_FIGHT,
    "game": "Change the GMs again with `/game gm`.",
    "game.link": "Use `/game link` or `/game unlink`.",
    "game.import": "To get a replaced game back, import the copy that I sent you.",
    "sheet": "A player's build is theirs in every game here, so they edit or import it again.",
    "tournament": "Open another with `/fight tournament` or `/clash tournament`.",
}
"""Why a change cannot be undone, and what to do, by its topic or the first part of that."""
_TOO_OLD = "It is no longer kept, so correct it by hand."
_FIGHTS_CHECKED = 5


class UndoCommand(commands.Cog):
    @command("Take back the last change, whichever tool made it")
    async def undo(self, interaction: Interaction) -> None:
        outcome = await undo_change(interaction)
        await (announce if outcome.asks_gm else whisper)(interaction, outcome.reply)


@dataclass(frozen=True, slots=True)
class Outcome:
    reply: Reply
    asks_gm: bool = False
    """The reply is a question for the GM, to be put in public."""
    stuck: bool = False
    """The latest change cannot be undone, so the reply's list is the only way on."""


class _UndoEdit(BareEdit):
    undone: Undone | None = None

    async def load(self) -> None:
        self.latest = await latest_changes(self.session, self.viewer, MENU_LIMIT + 1)

    async def find(self, entry_id: int) -> LoggedChange:
        found = [it for it in self.latest if it.id == entry_id]
        found = found or await latest_changes(self.session, self.viewer, 1, only_id=entry_id)
        if not found or not found[0].can_be_undone:
            raise Refusal("That has been undone already, is too old, or is not yours to undo.")
        return found[0]

    async def obstacle(self) -> str:
        """Why the latest change cannot be taken back, if it cannot."""
        viewer, last = self.viewer, next(iter(self.latest), None)
        for it in await recent_fights(
            self.session, viewer.game.id, limit=_FIGHTS_CHECKED, unfinished=True
        ):
            in_it = it.channel_id == here(self.interaction) or (
                viewer.is_gm and it.card.mode == "open"
            )
            if in_it and it.status == "live" and it.active_at > (last.at if last else 0):
                return f"The last change was in {plain(it.card.title)}. {_IN_A_FIGHT}"
        if last is None:
            raise Refusal(f"There is nothing {'' if viewer.is_gm else 'of yours '}to undo.")
        if last.can_be_undone:
            return ""
        instead = _INSTEAD.get(last.topic) or _INSTEAD.get(last.topic.split(".")[0], _TOO_OLD)
        return f"The last change was {_words(last)}, which I cannot take back. {instead}"

    async def take_back(self, change: LoggedChange) -> None:
        with placed(f"I cannot take back {clip(change.details.what, 100)}"):
            try:
                self.undone = await take_back(self, change.id)
            except Overtaken as refusal:
                if refusal.by and self.viewer.is_gm:
                    later = clip(refusal.by.rstrip("."), 100)
                    raise Refusal(
                        f"a later change depends on it ({later}). Undo that first."
                    ) from None
                raise
        self._origin = change.origin
        self.latest = [it for it in self.latest if it.id != change.id]

    async def answer(self) -> None:
        if self.undone:
            live = {it.message_id for it in self.undone.pieces.values()}
            await mark_undone(self.interaction.client, self._origin, self.viewer.user_id, live)

    def reply(self, text: str) -> Reply:
        options = [option(_sentence(it), it.id) for it in self.latest if it.can_be_undone]
        earlier = menu("Take back an earlier change…", _pick.id(), options[:MENU_LIMIT])
        return Reply(text, rows=[[earlier]] if options else [])


async def undo_change(
    interaction: Interaction, entry_id: int = 0, *, screen_showed: int | None = None
) -> Outcome:
    """This entry, or else the latest. The screen's button undoes only what the screen showed."""
    async with editing(interaction, _UndoEdit()) as edit:
        viewer = edit.viewer
        if screen_showed is not None:
            viewer.require_gm("open the screen")
            # Also stops a double click from undoing twice.
            if edit.latest and edit.latest[0].id != screen_showed:
                news = f"The latest change is now {_words(edit.latest[0])}."
                return Outcome(Reply(f"{news} Press Undo again to take that back."))
        if not entry_id and (obstacle := await edit.obstacle()):
            return Outcome(edit.reply(obstacle), stuck=True)
        change = await edit.find(entry_id) if entry_id else edit.latest[0]
        if (change.details.rolled or change.details.as_gm) and not viewer.may_referee:
            return Outcome(_question(change, viewer.game.gm_ids), asks_gm=True)
        await edit.take_back(change)
    by = "" if change.user_id == viewer.user_id else f", by {mention(change.user_id or 0)}"
    return Outcome(edit.reply(f"↩️ Took back {_words(change)}{by}."))


def _question(change: LoggedChange, gm_ids: tuple[int, ...]) -> Reply:
    ids = (change.id, change.user_id or 0)
    row = [
        button("Allow", _rule.id(*ids, True), "primary"),
        button("Refuse", _rule.id(*ids, False)),
    ]
    wish = f"{mention(ids[1])} asks to take back {_public_words(change)}."
    why = "Dice were rolled" if change.details.rolled else "They did that as a GM"
    text = f"↩️ {wish} {why}, so it is up to you, {' '.join(map(mention, gm_ids))}."
    return Reply(text, rows=[row], pings=gm_ids)


def _public_words(change: LoggedChange) -> str:
    return _words(change) if change.public else "a change of theirs"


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
    outcome = await undo_change(interaction, int(chosen(interaction)[0]))
    await (announce if outcome.asks_gm else update)(interaction, outcome.reply)


@action("undo.consent")
async def _rule(interaction: Interaction, entry_id: int, asker_id: int, allowed: bool) -> None:
    asker, gm = mention(asker_id), mention(interaction.user.id)
    async with editing(interaction, _UndoEdit()) as edit:
        edit.viewer.require_gm("answer that")
        news = f"asked to take back a change, and {gm} said no"
        if allowed:
            await edit.take_back(change := await edit.find(entry_id))
            news = f"took back {_public_words(change)}, with {gm}'s consent"
    await update(interaction, f"↩️ {asker} {news}.")
