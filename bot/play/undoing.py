"""What every undo has in common: the GM's consent, the Redo button, and what is left to mark."""

from collections.abc import Sequence

from bot.core.actions import Action
from bot.core.base import Interaction
from bot.core.controls import button
from bot.core.messages import Reply
from bot.core.replies import Question, offer_with_answer
from bot.core.text import clip, mention, plain
from storage.documents.log_reading import LoggedChange, logged_change
from storage.documents.reordering import Overtaken
from storage.documents.undo import Reversal
from storage.engine.database import Session
from storage.viewer import Viewer

# Their handlers are in `bot.cogs.undo`.
CONSENT: Action[[int, int, bool]] = Action("undo.consent")
REDO: Action[[int, int, int, bool]] = Action("undo.redo")

REVERSALS = "reversals"
"""The key in `Interaction.extras` of the undos or redos that the request has committed."""
AFTERWORDS = "afterwords"
"""And that of the private messages which are to follow their answer."""
HAND_OVER = "hand-over"
"""The topic of a change in which one character gives things to another."""


def require_consent(viewer: Viewer, change: LoggedChange) -> None:
    """Ask the GM, in public, about an undo that a player may not make alone."""
    if viewer.may_referee:
        return
    if change.details.rolled:
        why = "Dice were rolled"
    elif change.user_id not in (viewer.user_id, None):
        why = "Someone else did that"
    elif change.details.as_gm:
        why = "They did that as a GM"
    else:
        return
    ids, gm_ids = (change.id, viewer.user_id), viewer.game.gm_ids
    row = [
        button("Allow", CONSENT.id(*ids, True), "primary"),
        button("Refuse", CONSENT.id(*ids, False)),
    ]
    wish = f"{mention(viewer.user_id)} asks to take back {public_words(change)}."
    text = f"↩️ {wish} {why}, so it is up to you, {' '.join(map(mention, gm_ids))}."
    raise Question(Reply(text, rows=[row], pings=gm_ids), public=True)


async def later_change(session: Session, viewer: Viewer, refusal: Overtaken) -> str:
    """Return the words for the latest change in an undo's way that the viewer may know of."""
    if refusal.by and viewer.is_gm:
        return refusal.by
    for entry_id in reversed(refusal.entry_ids):
        change = await logged_change(session, entry_id)
        is_own = change.user_id == viewer.user_id and not change.details.as_gm
        if viewer.is_gm or change.public or is_own:
            return change.details.what
    return ""


def note_committed(
    interaction: Interaction, reversals: Sequence[Reversal], asker_id: int | None
) -> None:
    """The answer gets a Redo button, and `bot.cogs.undo` then marks the channel's messages."""
    interaction.extras[REVERSALS] = reversals
    if undo_ids := [each.undo_id for each in reversals if each.undo_id]:
        redo = REDO.id(undo_ids[0], undo_ids[-1], asker_id or interaction.user.id, bool(asker_id))
        offer_with_answer(interaction, button("Redo", redo))


def whisper_afterwards(interaction: Interaction, reply: Reply) -> None:
    """For an edit's `show_apart`, which may run before the undo has been answered."""
    interaction.extras.setdefault(AFTERWORDS, []).append(reply)


def words(change: LoggedChange) -> str:
    what = clip(change.details.what, 300)
    # Some tools word a change as a whole sentence.
    is_sentence = what[:1].isupper() or change.topic == "note"
    return f"“{plain(what.rstrip('.'))}”" if is_sentence else plain(what)


def public_words(change: LoggedChange) -> str:
    return words(change) if change.public else "a change"
