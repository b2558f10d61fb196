"""Taking in a picture handout, and showing a handout again."""

from hashlib import blake2s
from io import BytesIO

import discord
from PIL import Image

from bot.cogs.mystery.rendering import embed
from bot.core import colours
from bot.core.messages import Upload
from bot.core.slash import download
from bot.core.text import plain
from rules.refusal import Refusal
from storage.engine import workers
from storage.features.handouts import MAX_PICTURE_BYTES

_EXTENSIONS = {"PNG": "png", "JPEG": "jpg", "GIF": "gif", "WEBP": "webp"}


async def take_picture(attachment: discord.Attachment) -> tuple[str, bytes]:
    """The key to store it under, and its bytes. Its own name may be a spoiler, and is dropped."""
    content = await download(attachment, MAX_PICTURE_BYTES)
    return await workers.GENERAL.run(_key_of, attachment.filename, content), content


def _key_of(filename: str, content: bytes) -> str:
    try:
        with Image.open(BytesIO(content), formats=list(_EXTENSIONS)) as picture:
            # A phone's JPEG may call itself an MPO.
            extension = _EXTENSIONS.get(picture.format or "", "jpg")
            picture.verify()
    except Image.DecompressionBombError:
        raise Refusal(f"{filename} has too many pixels. Make it smaller.") from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal(f"I cannot read {filename} as a PNG, JPEG, GIF or WebP picture.") from None
    return f"{blake2s(content, digest_size=12).hexdigest()}.{extension}"


def shown(text: str, key: str, content: bytes | None) -> tuple[list[discord.Embed], list[Upload]]:
    """Nothing for a clue that has no handout."""
    if not text and not key:
        return [], []
    filename = f"handout.{key.rpartition('.')[2]}"
    uploads = [Upload(filename, content, "The picture that came with this clue")] if content else []
    card = embed("📄 Handout", [plain(text)], colours.QUIET, pictures=uploads)
    if key and not content:
        card.set_footer(text="Its picture is no longer stored. The GM can attach it again.")
    return [card], uploads
