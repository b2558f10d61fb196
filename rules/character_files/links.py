"""What to tell someone who gives a link in place of a file. No address is ever fetched."""

import re

from rules.refusal import Refusal

BEYOND_STEPS = (
    "To save a character from D&D Beyond, set its privacy to Public, open "
    "character-service.dndbeyond.com/character/v5/character/{number} in a browser, and save that "
    "page as a .json file. Then attach the file to /character import"
)
_OTHER_STEPS = (
    "In Foundry, right-click the actor and choose Export Data. For a fillable PDF sheet, download "
    "it. For a stat block, copy its text. Then attach the file to the import command, or paste the "
    "text"
)
_LONGEST = 600
_LINK = re.compile(r"(?i)(?:https?://|www\.|\b(?:dndbeyond\.com|ddb\.ac)/)\S+")
_BEYOND = re.compile(r"(?i)(?:dndbeyond\.com|ddb\.ac)/\S*?characters?/(?:([0-9]{1,12})\b)?(?!v5)")


def refuse_link(content: bytes) -> None:
    """Raise the steps for saving a file, if the content is a link with a few words at most."""
    if len(content) > _LONGEST:
        return
    text = content.decode(errors="replace")
    rest, links = _LINK.subn("", text)
    if not links or re.search(r"[0-9{]", rest) or len(rest.split()) > 12:
        return
    steps = _OTHER_STEPS
    if found := _BEYOND.search(text):
        steps = BEYOND_STEPS.format(number=found[1] or "NUMBER")
    raise Refusal(f"this is a link, and I open no links. {steps}")
