"""Putting what people typed into messages, so that it stays text and fits."""

import re
from collections.abc import Iterable, Sequence
from hashlib import blake2s

MESSAGE_LIMIT = 2000
DESCRIPTION_LIMIT = 4096
FIELD_LIMIT = 1024

_MARKUP = re.compile(
    r"""
      [\\*_~|`\[\]<]                # inline markup, masked links, mentions, timestamps
    | @(?=everyone|here)
    | :(?=//|[a-z_][\w+-]*:)        # bare links and emoji names
    """,
    re.VERBOSE,
)
_LINE_MARKUP = re.compile(r"^([ \t]*)([>#]|[-+](?=[ #]))", re.MULTILINE)
_NUMBERED_LINE = re.compile(r"^([ \t]*\d+)([.)] )", re.MULTILINE)


def plain(typed: str) -> str:
    """Escaped so that Discord shows it as typed. Labels, menus and footers need no escaping."""
    escaped = _MARKUP.sub(r"\\\g<0>", typed)
    return _NUMBERED_LINE.sub(r"\1\\\2", _LINE_MARKUP.sub(r"\1\\\2", escaped))


def bold(typed: str, limit: int = 100) -> str:
    return f"**{plain(clip(typed, limit))}**"


def width(text: str) -> int:
    """Length in UTF-16 units, the larger of the ways in which Discord may count it."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def clip(text: str, limit: int) -> str:
    """At most `limit` long, ending in an ellipsis if it was cut, and never in half an escape."""
    if width(text) <= limit:
        return text
    kept = text.encode("utf-16-le", "surrogatepass")[: 2 * (limit - 1)].decode(
        "utf-16-le", "ignore"
    )
    dangling = (len(kept) - len(kept.rstrip("\\"))) % 2
    return kept[: len(kept) - dangling] + "…"


def fit_lines(lines: Sequence[str], limit: int) -> str:
    """As many whole lines as fit, and then a count of the rest."""
    if width(whole := "\n".join(lines)) <= limit:
        return whole
    room = limit - len(f"\n… and {len(lines)} more")
    first_page = paginate(lines, room)[0]
    rest = len(lines) - len(first_page)
    return "\n".join([*first_page, f"… and {rest} more"] if rest else first_page)


def paginate(lines: Iterable[str], limit: int) -> list[list[str]]:
    """Lines in groups that each fit `limit` when joined. A longer line is clipped."""
    pages: list[list[str]] = []
    room = 0
    for line in (clip(line, limit) for line in lines):
        if not pages or width(line) > room:
            pages.append([])
            room = limit
        pages[-1].append(line)
        room -= width(line) + 1
    return pages


def mention(user_id: int) -> str:
    """Shows the user's name. It pings only if the reply also lists them in `pings`."""
    return f"<@{user_id}>"


def subtext(markdown: str) -> str:
    """Small grey lines, as under a move. Not every client draws them inside an embed."""
    return "\n".join(f"-# {line}" for line in markdown.splitlines() if line.strip())


def aside(markdown: str) -> str:
    """What `subtext` is to a message, this is to an embed."""
    return "\n".join(f"*{line.strip()}*" for line in markdown.splitlines() if line.strip())


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def some_of(items: Sequence[str], most: int) -> str:
    """As in "Ant, Bee and 3 more"."""
    if len(items) <= most:
        return listed(items)
    return listed([*items[:most], f"{len(items) - most:,} more"])


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def digest(*parts: object) -> str:
    """Short enough for a custom id, to tell later whether what was shown has changed."""
    return blake2s(repr(parts).encode(), digest_size=12).hexdigest()
