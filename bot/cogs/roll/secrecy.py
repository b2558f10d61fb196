"""Finding a word such as "secret" among typed dice, which asks for a roll that is not public."""

import re

_WORD = r"""[-(\[/]*(?:(?:in|for|to)\s+(?:the\s+)?|visibility:\s*)?
    (?P<word>secret|private|gm|dm|hidden|whisper|blind)(?:ly|ed(?<=whispered)|\s+only|\s*roll)?
    [)\]]?[.!]*"""
_MORE = r"\s*[\#;+]|\s+(?:adv|dis|vs|dc|advantage|disadvantage)\b"
_ASKING = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        # Other programs' commands, as they are pasted.
        r"^\s*/w(?:hisper)?\s+(?P<word>gm|dm)\s+(?=\S)",
        r"^\s*/(?P<word>gm?r|br(?:oll)?|sr|self(?:roll)?)\s+(?=\S)",
        rf"^\s*{_WORD}[:,]?\s+(?=\S)",
        rf",?\s+{_WORD}\s*$",
        rf",?\s+{_WORD}(?={_MORE})",
    )
]
_OPENING_A_LABEL = re.compile(rf"^[^\#]*[0-9]\s+{_WORD}\s", re.IGNORECASE | re.VERBOSE)
# The `#` in "3#1d20" asks for three rolls.
_LABEL = re.compile(r"(?:^|;)\s*[0-9]+\s*#|(?P<label>#(?! *[0-9]*d[0-9%])[^;]*)")
_A_WHOLE_LABEL = re.compile(rf"\s*\#\s*{_WORD}\s*(?=;|$)", re.IGNORECASE | re.VERBOSE)
_ENDING_A_LABEL = re.compile(rf"[\s\#]{_WORD}(?=\s*$|{_MORE})", re.IGNORECASE | re.VERBOSE)
_PLAIN_WORDS = ("secret", "private", "gm", "dm")
_MEANINGS = dict.fromkeys(("private", "sr", "self", "selfroll"), "private")
_MEANINGS |= dict.fromkeys(("gm", "dm", "gr", "gmr"), "gm")


def secrecy_in(typed: str) -> tuple[str, str]:
    """Return the dice without the word, and "private", "gm", "secret" or else "".

    A label of several words after `#` stays whole, and counts only if it ends in a plain word.
    """
    unlabelled = _LABEL.sub(lambda it: "#" * len(it[0]) if it["label"] else it[0], typed)
    for found in (*(each.search(unlabelled) for each in _ASKING), _A_WHOLE_LABEL.search(typed)):
        if found:
            return typed[: found.start()] + typed[found.end() :], _meaning(found)
    endings = (it for it in _ENDING_A_LABEL.finditer(typed) if it["word"].lower() in _PLAIN_WORDS)
    found = _OPENING_A_LABEL.match(typed) or next(endings, None)
    return typed, _meaning(found) if found else ""


def _meaning(found: re.Match[str]) -> str:
    return _MEANINGS.get(found["word"].lower(), "secret")
