"""Finding a word such as "secret" among typed dice, which asks for a roll that is not public."""

import re

_WORD = r"""[-(\[/]*(?:(?:in|for|to)\s+(?:the\s+)?|visibility:\s*)?
    (?P<word>secret|private|gm|dm|hidden|whisper|blind)(?:ly|ed(?<=whispered)|\s+only|\s*roll)?[)\]]?"""
_ASKING = [
    re.compile(pattern, re.IGNORECASE | re.VERBOSE)
    for pattern in (
        # Other programs' commands, as they are pasted.
        r"^\s*/w(?:hisper)?\s+(?P<word>gm|dm)\s+(?=\S)",
        r"^\s*/(?P<word>gm?r|br(?:oll)?|sr|self(?:roll)?)\s+(?=\S)",
        rf"^\s*{_WORD}[:,]?\s+(?=\S)",
        rf"(?:,?\s+|\s*\#\s*){_WORD}\s*$",
        rf",?\s+{_WORD}(?=\s*[\#;+]|\s+(?:adv|dis|vs|dc|advantage|disadvantage)\b)",
    )
]
_OPENING_A_LABEL = re.compile(rf"^[^\#]*[0-9]\s+{_WORD}\s", re.IGNORECASE | re.VERBOSE)
_MEANINGS = dict.fromkeys(("private", "sr", "self", "selfroll"), "private")
_MEANINGS |= dict.fromkeys(("gm", "dm", "gr", "gmr"), "gm")


def secrecy_in(typed: str) -> tuple[str, str]:
    """Return the dice without the word, and "private", "gm", "secret" or else "".

    In a label after `#`, the word counts only if it is the last.
    """
    for pattern in _ASKING:
        if found := pattern.search(typed):
            return typed[: found.start()] + typed[found.end() :], _meaning(found)
    found = _OPENING_A_LABEL.match(typed)
    return typed, _meaning(found) if found else ""


def _meaning(found: re.Match[str]) -> str:
    return _MEANINGS.get(found["word"].lower(), "secret")
