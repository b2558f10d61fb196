"""The characters whom an undo deletes and a redo brings back."""

from collections.abc import Sequence

from bot.core.base import Interaction
from bot.core.replies import announce
from bot.core.text import bold, clip, listed, mention
from storage.characters import Character
from storage.documents.log_rows import REMOVAL
from storage.documents.undo import Reversal
from storage.features.character_sheets import SHEETS
from storage.features.trackers import TRACKERS


def characters_made(reversal: Reversal) -> list[Character]:
    """Return the characters whom the reversed change created."""
    # One who has only joined the tracker is no more than the numbers that were typed.
    if reversal.change.topic == TRACKERS.format.name:
        return []
    made = (who for who, kind in reversal.emptied if kind in (REMOVAL, SHEETS.kind))
    return list(dict.fromkeys(made))


def names_of(characters: Sequence[Character]) -> str:
    return clip(listed([bold(character.name) for character in characters]), 1000)


async def tell_of_others_characters(interaction: Interaction, reversal: Reversal) -> None:
    """Tell the channel when someone deletes or brings back a character of another player's."""
    user_id = interaction.user.id
    theirs = [each for each in characters_made(reversal) if each.owner_id not in (user_id, None)]
    if not theirs:
        return
    owners = listed(list(dict.fromkeys(mention(each.owner_id or 0) for each in theirs[:10])))
    user, whom = mention(user_id), f"{names_of(theirs)}, played by {owners}"
    if reversal.undo_id:
        await announce(interaction, f"↩️ {user} undid a change, which deletes {whom}.")
    else:
        await announce(interaction, f"↪️ {user} redid a change, which brings back {whom}.")
