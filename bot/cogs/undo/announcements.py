"""Marking the messages that announced a change which has been undone, and unmarking them."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import discord

from bot.core.base import Bot, Interaction
from bot.core.controls import Row, as_view
from bot.core.faults import DISCORD_FAULTS
from bot.core.replies import announcing_interaction_id, channels_posted_in
from bot.core.text import MESSAGE_LIMIT, clip, mention, subtext, width
from bot.rate_limits import unless_held
from storage.documents.log import Origin, line_key
from storage.documents.log_reading import LoggedChange

_MESSAGES_SEARCHED = 20
_MESSAGES_SEARCHED_FOR_LINES = 100
_MARK = subtext("↩️ Undone by")
_LINE = re.compile(r"(-# |> |- |#+ )?(.*)")
_STRUCK = re.compile(r"(-# |> |- |#+ )?~~(.*)~~")


async def mark_undone(
    interaction: Interaction, change: LoggedChange, live: Mapping[int, int]
) -> None:
    """Strike out a change's lines where a message tells of others too, or else mark all of it.

    `live` has the channel of each message that still shows one of the change's pieces, by its id.
    Those keep their controls.
    """
    mark, marked = f"{_MARK} {mention(interaction.user.id)}", set(live)
    wanted, appended = Counter(change.details.told), change.details.appended
    for message in await _latest_messages(interaction, change, live):
        is_account = message.id == change.origin.source_id
        text = _striking(message.content, wanted, mark)
        if text != message.content and (appended or not is_account):
            is_live = is_account or message.id in live or _is_redrawn(interaction, message)
            await _rewrite(message, text, None if is_live else ())
            marked.add(message.id)
    if not appended:
        await mark_whole(interaction, change.origin, marked, has_board=bool(live))


async def mark_whole(
    interaction: Interaction,
    origin: Origin,
    sparing_ids: Collection[int | None] = (),
    *,
    has_board: bool = False,
) -> None:
    """A private answer is not in the channel's history, so undoing a secret marks nothing.

    With `has_board`, bare text after the answer is what is left of a board, whose turn stands.
    """
    for place, message in enumerate(await _announcements(interaction.client, origin)):
        was_board = has_board and place > 0 and not (message.components or message.embeds)
        is_spared = was_board or message.id in sparing_ids or _is_redrawn(interaction, message)
        if not (is_spared or message.content.startswith(_MARK)):
            text = f"{_MARK} {mention(interaction.user.id)}\n{message.content}"
            await _rewrite(message, text, ())


async def unmark(
    interaction: Interaction, change: LoggedChange, live: Mapping[int, int], rows: Sequence[Row]
) -> None:
    """`rows` are the buttons of the change's account, if it is an action."""
    wanted, last = Counter(change.details.told), change.details.told[-1:]
    rows = rows if change.public and not change.details.appended else ()
    for message in reversed(await _latest_messages(interaction, change, live)):
        if (text := _unstriking(message.content, wanted)) != message.content:
            # An account's lines come after the board's.
            is_account = last[0] in map(line_key, text.split("\n")) and message.id not in live
            await _rewrite(message, text, rows if rows and is_account else None)
            rows = () if is_account else rows
    await unmark_whole(interaction.client, change.origin, rows)


async def unmark_whole(bot: Bot, origin: Origin, rows: Sequence[Row] = ()) -> None:
    """`rows` take the place of the controls that a marked message lost."""
    for message in await _announcements(bot, origin):
        if message.content.startswith(_MARK):
            await _rewrite(message, message.content.partition("\n")[2], rows or None)


def _is_redrawn(interaction: Interaction, message: discord.Message) -> bool:
    """Return whether this is the message whose Undo was pressed, and the answer has replaced it."""
    pressed = interaction.message
    if pressed is None or pressed.id != message.id:
        return False
    return bool(message.components) or pressed.content != message.content


def _striking(text: str, wanted: Counter[int], mark: str) -> str:
    """Strike out the last lines that have these keys, and count them off."""
    lines, struck = text.split("\n"), {}
    for index, line in reversed(list(enumerate(lines))):
        if wanted[line_key(line)] > 0 and (parts := _LINE.fullmatch(line)):
            wanted[line_key(line)] -= 1
            struck[index] = f"{parts[1] or ''}~~{parts[2]}~~"
    if not struck:
        return text
    struck[max(struck)] += f"\n{mark}"
    marked = "\n".join(struck.get(index, line) for index, line in enumerate(lines))
    return marked if width(marked) <= MESSAGE_LIMIT else f"{mark}\n{text}"


def _unstriking(text: str, wanted: Counter[int]) -> str:
    lines, follows_restored = [], False
    for line in text.split("\n"):
        if follows_restored and line.startswith(_MARK):
            follows_restored = False
            continue
        parts = _STRUCK.fullmatch(line)
        original = f"{parts[1] or ''}{parts[2]}" if parts else ""
        if follows_restored := bool(parts) and wanted[line_key(original)] > 0:
            wanted[line_key(original)] -= 1
        lines.append(original if follows_restored else line)
    return "\n".join(lines)


async def _latest_messages(
    interaction: Interaction, change: LoggedChange, live: Mapping[int, int]
) -> list[discord.Message]:
    """Return the bot's messages that may hold the change's lines, the newest first."""
    bot, found = interaction.client, list[discord.Message]()
    if not (change.details.told and change.origin.channel_id):  # An imported entry has none.
        return found
    for channel_id in dict.fromkeys([*live.values(), change.origin.channel_id]):
        channel = bot.get_partial_messageable(channel_id)
        with suppress(*DISCORD_FAULTS):
            async for message in channel.history(limit=_MESSAGES_SEARCHED_FOR_LINES):
                if message.author == bot.user and not message.flags.ephemeral:
                    found.append(message)
    if change.details.appended and all(each.id != change.origin.source_id for each in found):
        found += await _announcements(bot, change.origin)
    return found


async def _announcements(bot: Bot, origin: Origin) -> list[discord.Message]:
    found: list[discord.Message] = []
    if origin.channel_id is None or origin.source_id is None:
        return found
    source_id = origin.source_id
    for channel_id in dict.fromkeys([origin.channel_id, *channels_posted_in(bot, source_id)]):
        with suppress(*DISCORD_FAULTS):
            async for message in bot.get_partial_messageable(channel_id).history(
                after=discord.Object(source_id - 1), limit=_MESSAGES_SEARCHED
            ):
                announced = source_id in (message.id, announcing_interaction_id(bot, message))
                if announced and not message.flags.ephemeral:
                    found.append(message)
    return found


async def _rewrite(message: discord.Message, text: str, rows: Sequence[Row] | None = None) -> None:
    """With None for `rows`, the message keeps its controls."""
    view = discord.utils.MISSING if rows is None else as_view(rows) if rows else None
    silent, text = discord.AllowedMentions.none(), clip(text, MESSAGE_LIMIT)
    with suppress(*DISCORD_FAULTS):
        await unless_held(message.edit(content=text, view=view, allowed_mentions=silent))
