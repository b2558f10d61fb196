"""Carrying a game to another channel, server or host."""

from collections.abc import Sequence

import discord

from bot.core.base import Interaction
from bot.core.clock import now
from bot.core.error_handler import unattended
from bot.core.large_files import download_parts, heavy_work, whisper_file
from bot.core.replies import announce, whisper
from bot.core.text import MESSAGE_LIMIT, bold, clip, counted, listed, mention, some_of, subtext
from bot.core.transactions import changing, here, home_channel_id, reading
from bot.fight_host.hosted import HostedFight
from bot.fight_host.lobby import lobbies
from bot.fight_host.play.posting import with_untold
from bot.play.editing import log_change
from rules.refusal import Refusal, placed
from storage.engine import workers
from storage.features.fights import recent_fights
from storage.user_data.game_files.contents import Contents, contents_of
from storage.user_data.game_files.exporting import rows_of_game, write_game
from storage.user_data.game_files.placing import Placed, place_game
from storage.user_data.game_files.reading import CheckedGame, read_game
from storage.viewer import Viewer

_BOARDS_POSTED = 5
_NAMES_LISTED = 20


async def send_export(interaction: Interaction) -> None:
    async with heavy_work(interaction):
        await _send_copy(
            interaction, "📦 Here is this whole game. `/game import` loads it anywhere."
        )


async def import_game(
    interaction: Interaction, parts: Sequence[discord.Attachment], *, replace: bool
) -> None:
    async with reading(interaction) as (session, viewer):
        _require_room(interaction, viewer, await contents_of(session, viewer), replace=replace)
    async with heavy_work(interaction):
        content = await download_parts(parts)
        with placed(f"Nothing changed, because I cannot import {parts[0].filename}"):
            checked = await workers.WHOLE_GAMES.run(
                read_game, content, viewer, interaction.client.dice
            )
        async with reading(interaction) as (session, viewer):
            replacing = replace and described(await contents_of(session, viewer))
        if replacing:
            heading = "📦 First, here is a copy of the game being replaced."
            await _send_copy(interaction, heading, whole=True)
        async with changing(interaction) as (session, viewer):
            contents = await contents_of(session, viewer)
            _require_room(interaction, viewer, contents, replace=bool(replacing))
            outcome = await place_game(session, viewer, checked)
            await log_change(session, viewer, "game.import", "importing a game", undoable=False)
        await whisper(interaction, _receipt(checked, outcome))
    await announce(interaction, _news(viewer, outcome, replacing=bool(replacing)))
    await _post_boards(interaction)


def described(contents: Contents) -> str:
    """Ready for a sentence; "" for a game with nothing in it."""
    counts = [
        (contents.characters, "character"),
        (contents.fights, "fight"),
        (contents.pieces, "other item"),
        (contents.settings, "changed setting"),
    ]
    return listed([counted(*count) for count in counts if count[0]])


async def _send_copy(interaction: Interaction, heading: str, *, whole: bool = False) -> None:
    async with reading(interaction) as (session, viewer):
        rows = await rows_of_game(session, viewer)
    export = await workers.WHOLE_GAMES.run(write_game, rows, now())
    if export.fights_left_out and whole:
        raise Refusal(
            "This game is too large for one file, and replacing it would lose the "
            f"{counted(export.fights_left_out, 'oldest fight')}, so nothing changed. Import in "
            "another channel, or use /game delete here first."
        )
    notes = ["It holds the GM's secrets, so keep it from your players."]
    if export.private_left_out:
        notes.append("Other people's private and saved rolls are theirs, and are not in it.")
    if export.fights_left_out:
        notes.append(f"It has no room for the {counted(export.fights_left_out, 'oldest fight')}.")
    name = f"ringside-game-{discord.utils.utcnow():%Y-%m-%d}.zip"
    await whisper_file(interaction, f"{heading}\n{subtext(' '.join(notes))}", name, export.content)


def _require_room(
    interaction: Interaction, viewer: Viewer, contents: Contents, *, replace: bool
) -> None:
    viewer.require_gm("import a game")
    if here(interaction) != viewer.game.id:
        place = "thread" if home_channel_id(interaction) == viewer.game.id else "linked channel"
        raise Refusal(f"Import in the game's own channel, and not in a {place}.")
    if described(contents) and not replace:
        raise Refusal(
            f"This channel already has a game, with {described(contents)}. Import in another "
            "channel, or add replace: True, and I will send you a copy of this one first."
        )


def _receipt(checked: CheckedGame, outcome: Placed) -> str:
    counts = (
        sum(not it.removed for it in checked.characters),
        len(checked.fights),
        sum(not it.columns["removed"] for it in checked.pieces),
        len(checked.settings),
    )
    lines = [f"✅ Imported {described(Contents(*counts)) or 'an empty game'}."]
    if outcome.kept_builds:
        names = some_of([bold(name, 40) for name in outcome.kept_builds], _NAMES_LISTED)
        lines.append(f"Already in this server, so keeping the builds that they have here: {names}.")
    notes = "Ratings, other GMs and linked channels do not move with a game."
    return clip("\n".join([*lines, subtext(notes)]), MESSAGE_LIMIT)


def _news(viewer: Viewer, outcome: Placed, *, replacing: bool) -> str:
    place = "in place of the one that was here" if replacing else "into this channel"
    lines = [f"📦 {mention(viewer.user_id)} imported a game {place}."]
    if outcome.new_owner_ids:
        owners = some_of([mention(it) for it in sorted(outcome.new_owner_ids)], _NAMES_LISTED)
        lines.append(f"It brought characters for {owners}.")
    advice = "`/fight board`, `/clash board` and `/initiative show` bring back anything else."
    return "\n".join([*lines, subtext(advice)])


async def _post_boards(interaction: Interaction) -> None:
    """The latest unfinished fights, each in a thread of its own again."""
    async with reading(interaction) as (session, viewer):
        fights = await recent_fights(session, viewer.game.id, limit=_BOARDS_POSTED, unfinished=True)
    for fight in reversed(fights):
        async with unattended("posting an imported fight"):
            async with reading(interaction) as (session, _):
                hosted = await with_untold(session, fight.id)
            if hosted:
                await lobbies.start_at_once(interaction, hosted)
            else:
                await lobbies.post_lobby(interaction, HostedFight(fight, viewer.game))
