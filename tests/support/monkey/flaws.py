"""Faults that Ringside once had, to put back and see that the monkey finds them."""

from unittest.mock import patch

from bot.cogs.initiative import from_outside, tracker_edit
from bot.play.creature_import import saving
from rules.refusal import Refusal
from storage.documents import redo, undo
from storage.documents.formats import Format
from storage.documents.reordering import Overtaken


def _half_saved():
    """The server fills up after a bestiary's first batch, and says that nothing changed."""
    resume = saving.resume_entry

    async def refuse_later_batches(session, entry_id):
        if entry_id:
            raise Refusal("This server has used its storage, so nothing changed.")
        await resume(session, entry_id)

    return patch.object(saving, "resume_entry", refuse_later_batches)


def _mistyped_join():
    """Undoing Join keeps its numbers for the next one."""
    return patch.object(tracker_edit, "keep_steps", lambda *_: None)


def _lost_character():
    """What an undo took from a character is gone for good."""

    async def nobody(*_):
        return [], []

    return patch.object(redo, "_redo_characters", nobody)


def _unshown_undo():
    """The channel still shows a wound that has been undone."""

    async def nothing(_):
        pass

    return patch.object(from_outside._FromOutside, "show_apart", nothing)


def _unchecked_saves():
    """Limits are checked only on import, so a game can save what its own file cannot load."""
    return patch.object(Format, "dump_checked", lambda format, value, *_: format.dump(value))


def _telltale_undo():
    """A player's undo is refused just when the GM has added a hidden combatant."""

    async def refuse(*_):
        raise Overtaken

    return patch.object(undo, "require_passable", refuse)


FLAWS = {
    "half-saved": _half_saved,
    "mistyped-join": _mistyped_join,
    "lost-character": _lost_character,
    "unshown-undo": _unshown_undo,
    "unchecked-saves": _unchecked_saves,
    "telltale-undo": _telltale_undo,
}
"""Each gives a context in which the bot has that fault."""
