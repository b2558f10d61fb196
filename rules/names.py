"""Names that people type: how they are cleaned, compared and looked up."""

import unicodedata
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from typing import TypeVar

from rules.refusal import Refusal

T = TypeVar("T")

MAX_NAME_LENGTH = 100
# Control characters, lone surrogates and direction overrides would garble the text around a name.
_HIDDEN_CATEGORIES = {"Cc", "Cs"}
_DIRECTION_OVERRIDES = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
_WITHOUT_OVERRIDES = dict.fromkeys(map(ord, _DIRECTION_OVERRIDES))


def clean_name(typed: str, *, limit: int = MAX_NAME_LENGTH) -> str:
    """The name on one line with single spaces; refused if that is blank or too long."""
    visible = (
        " " if unicodedata.category(letter) in _HIDDEN_CATEGORIES else letter
        for letter in unicodedata.normalize("NFC", typed)
        if letter not in _DIRECTION_OVERRIDES
    )
    name = " ".join("".join(visible).split())
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise Refusal("A name cannot be blank.")
    if len(name) > limit:
        raise Refusal(f"A name can have at most {limit} characters; that one has {len(name)}.")
    return name


def salvaged_name(text: str, limit: int = MAX_NAME_LENGTH) -> str:
    """For text out of a file: what `clean_name` would refuse is cut short, or gives ""."""
    if text.isascii() and text.isprintable():  # much quicker, and nearly always so
        return " ".join(text.split())[:limit].rstrip()
    try:
        return clean_name(text[: 2 * limit], limit=10 * limit)[:limit].rstrip()
    except Refusal:
        return ""


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


# A search asks for the typed text's key once for each candidate. That text may be 6,000
# characters that each unfold into 18, or that all have to be sorted.
@lru_cache(maxsize=16)
def name_key(name: str) -> str:
    """What two names share when they differ only in case, spacing or Unicode form."""
    # This is NFKC, but several times faster when nothing needs composing.
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", name))
    if not folded.isascii():
        folded = folded.translate(_WITHOUT_OVERRIDES)
    return " ".join(folded.casefold().split())


def matching(typed: str, items: Iterable[T], name_of: Callable[[T], str] = str) -> list[T]:
    """The items whose name holds the text: exact names, then those it starts, then the rest."""
    wanted = name_key(typed)
    keyed = [(key, item) for item in items if wanted in (key := name_key(name_of(item)))]
    keyed.sort(key=lambda pair: (pair[0] != wanted, not pair[0].startswith(wanted)))
    return [item for _, item in keyed]


def find_named(
    typed: str, items: Iterable[T], name_of: Callable[[T], str] = str, *, noun: str, hint: str = ""
) -> T:
    """The item with this exact name, or else the only one whose name holds the text.

    Of several with the same name, the first is meant. A refusal may list names from `items`,
    so pass only what the asker is allowed to see.
    """
    found = matching(typed, items, name_of)
    if not found:
        raise Refusal(f"There is no {noun} called “{typed[:MAX_NAME_LENGTH]}”. {hint}".strip())
    keys = [name_key(name_of(item)) for item in found]
    if len(set(keys)) > 1 and keys[0] != name_key(typed):
        examples = ", ".join(name_of(item) for item in found[:5])
        raise Refusal(f"“{typed}” fits more than one {noun}: {examples}. Type more of the name.")
    return found[0]


def unused_name(name: str, taken_keys: Container[str]) -> str:
    """The name itself, or with the lowest number after it that makes its `name_key` new."""
    candidate, number = name, 1
    while name_key(candidate) in taken_keys:
        number += 1
        suffix = f" {number}"
        candidate = name[: MAX_NAME_LENGTH - len(suffix)].rstrip() + suffix
    return candidate
