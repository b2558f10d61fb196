"""The `/undo` command, its list of earlier changes, and asking the GM's consent."""

from dataclasses import dataclass

from discord.ext import commands

from bot.cogs.undo.deletions import characters_made, names_of
from bot.cogs.undo.redoing import TOOK_BACK
from bot.core.actions import action, chosen
from bot.core.base import Interaction
from bot.core.controls import MENU_LIMIT, button, menu, option
from bot.core.messages import Reply
from bot.core.replies import Question, update, whisper
from bot.core.slash import command
from bot.core.text import clip, mention, plain
from bot.core.transactions import here
from bot.core.unlogged import forget_unlogged, unlogged_since
from bot.play.editing import BareEdit, editing, take_back
from bot.play.undoing import CONSENT, public_words, words
from rules.refusal import Refusal, placed
from storage.documents.log_reading import LoggedChange, latest_changes
from storage.documents.pieces import settle_steps
from storage.documents.undo import Reversal
from storage.features.fights import fight_moved_since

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


class UndoCommand(commands.Cog):
    @command("Take back the last change, whichever tool made it")
    async def undo(self, interaction: Interaction) -> None:
        await whisper(interaction, (await undo_change(interaction)).reply)


@dataclass(frozen=True, slots=True)
class Outcome:
    reply: Reply
    stuck: bool = False
    """The latest change cannot be undone, so the reply's list is the only way on."""


class _UndoEdit(BareEdit):
    async def load(self) -> None:
        await settle_steps(self.session, self.viewer.game.id)  # Or it would list what is too old.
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
        since = (last.at, last.origin.source_id or 0) if last else (0, 0)
        if fight := await fight_moved_since(self.session, viewer, here(self.interaction), *since):
            return f"The last change was in {plain(fight.card.title)}. {_IN_A_FIGHT}"
        if last is None:
            raise Refusal(f"There is nothing {'' if viewer.is_gm else 'of yours '}to undo.")
        if last.can_be_undone:
            return ""
        instead = _INSTEAD.get(last.topic) or _INSTEAD.get(last.topic.split(".")[0], _TOO_OLD)
        return f"The last change was {words(last)}, which I cannot take back. {instead}"

    async def take_back(self, change: LoggedChange) -> Reversal:
        try:
            undone = await take_back(self, change.id)
        except Question:
            raise
        except Refusal:
            with placed(f"I cannot take back {clip(change.details.what, 100)}"):
                raise
        self.latest = [each for each in self.latest if each.id != change.id]
        return undone

    async def ask_if_surprising(self, undone: Reversal) -> None:
        """Roll the undo back and ask first, if it skips anything or deletes a character."""
        change, warnings = undone.change, []
        if what := await unlogged_since(self.interaction.client, self.session, self.viewer, change):
            warnings.append(f"{plain(what[:1].upper() + what[1:])} cannot be taken back.")
        warnings.append(f"The last change{' before that' * bool(what)} was {words(change)}.")
        if deleted := characters_made(undone):
            warnings.append(f"Undoing that deletes {names_of(deleted)}.")
        if len(warnings) > 1:
            row = [
                button("Undo it", _confirm.id(change.id), "danger"),
                button("Keep it", _keep.id()),
            ]
            raise Question(Reply(" ".join(warnings), rows=[row, *self.reply("").rows]))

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
                news = f"The latest change is now {words(edit.latest[0])}."
                return Outcome(Reply(f"{news} Press Undo again to take that back."))
        if not entry_id and (obstacle := await edit.obstacle()):
            return Outcome(edit.reply(obstacle), stuck=True)
        change = await edit.find(entry_id) if entry_id else edit.latest[0]
        undone = await edit.take_back(change)
        if not entry_id and screen_showed is None:
            await edit.ask_if_surprising(undone)
    forget_unlogged(interaction.client, viewer)
    is_anothers = change.user_id not in (viewer.user_id, None)
    by = f", by {mention(change.user_id or 0)}" if is_anothers else ""
    return Outcome(edit.reply(f"{TOOK_BACK} {words(change)}{by}."))


def _sentence(change: LoggedChange) -> str:
    what = change.details.what
    return what[:1].upper() + what[1:]


@action("undo.pick")
async def _pick(interaction: Interaction) -> None:
    await _confirm.handler(interaction, int(chosen(interaction)[0]))


@action("undo.confirm")
async def _confirm(interaction: Interaction, entry_id: int) -> None:
    await update(interaction, (await undo_change(interaction, entry_id)).reply)


@action("undo.keep")
async def _keep(interaction: Interaction) -> None:
    await update(interaction, "Nothing was undone.")


@CONSENT.handled_by
async def _rule(interaction: Interaction, entry_id: int, asker_id: int, allowed: bool) -> None:
    asker, gm = mention(asker_id), mention(interaction.user.id)
    async with editing(interaction, _UndoEdit()) as edit:
        edit.viewer.require_gm("answer that")
        news = f"asked to take back a change, and {gm} said no"
        if allowed:
            edit.asker_id = asker_id
            await edit.take_back(change := await edit.find(entry_id))
            news = f"took back {public_words(change)}, with {gm}'s consent"
    await update(interaction, f"↩️ {asker} {news}.")
