"""Tells a roll's label from notation that was not understood."""

import re
import unicodedata
from difflib import get_close_matches

from rules.dice.scanner import MAX_LENGTH, Scanner
from rules.names import clean_name

_MARK = re.compile(r" *#| +! (?! *(?:[-+*/<>=] *[0-9(d]|(?:k[hl]?|d[hl]|t)[0-9]+\b))")
_SEPARATOR = re.compile(r" *[,:] ")
_MENTION_OR_EMOJI = re.compile(r"<(?:@[!&]?|#|a?:\w+:)[0-9]+>")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_STARTS_LIKE_NOTATION = re.compile(r"[-+*/%^=<>≤≥!.,)\]}\[{&|\\]|\( *[-+\d]")
_NOTATION = re.compile(
    r"(?<![^\W\d])d *%|\b[0-9]*d[0-9]|[0-9]df\b|[-+*/^=<>≤≥] *[0-9(]|[0-9] *[+%]|[@?&]\{|@\w+\.\w"
    r"|\b(?:[kdp][hlm]?|i?rg?|r[ora]|i?e|xo?|tl?|[cd]?[fs]|c|b|m[iast]|min|max|sf)[0-9]|[0-9]x\b"
)
_MODIFIER_WORD = re.compile(
    r"\b(?:adv|dis|disadv|ea|plus|minus|times|add(?:ing)?|subtract|multipl(?:y|ied)|divided?|half"
    r"|halved?|doubled?|tripled?|twice|thrice|keep(?:ing)?|drop(?:ping)?|highest|lowest|best|worst"
    r"|re-?roll(?:s|ing)?|explod(?:e[sd]?|ing)|open.ended|aces|acing|penetrating|compounding"
    r"|crit(?:ical)?|maximum|minimum|maximi[sz]ed|round(?:ed|ing)? (?:up|down)|repeat|squared"
    r"|successes|[kdp][hl]|r[ro]|xo|c[sf])\b(?!['’])"
)
# These are only suspect where a modifier would stand: straight after the dice.
_LEADING_MODIFIER = re.compile(
    r"[bdfhlmptx]|m[ts]|sf|km|min|max|even|odd|less|over|under|above|below"
    r"|fudge|ul|nr|cancel|botch(?:es)?|(?:un)?sort(?:ed)?|wod|cod|emphasis|boons?|banes?"
)
# Other rollers' modifiers and aliases: `c`, `adv1`, `vtm8h3`.
_CODE = re.compile(r"^(?![ai] \w\w)[a-z](?![\w'’-])|\b(?!(?:dc|ac|tn|vs)[0-9]+\b)[a-z]{1,5}[0-9]")
_TAKES_A_NUMBER = re.compile(r"dc|ac|tn|vs|versus|against|round|turn|level|room|day")
_AMOUNT = re.compile(r"\d+|one|two|three|four|five|six|seven|eight|nine|ten")
_HOW_TO_LABEL = "If it is a label, put # before it."


def read_label(scanner: Scanner) -> str:
    """Takes all that is left as the label, unless it could have been meant to change the roll."""
    if not scanner.rest:
        return ""
    if not scanner.take(_MARK):
        _check_bare_label(scanner)
        scanner.take(_SEPARATOR)
    return tidy(scanner.typed[scanner.place :])


def tidy(label: str) -> str:
    visible = any(unicodedata.category(letter)[0] not in "CZ" for letter in label)
    return clean_name(label, limit=3 * MAX_LENGTH) if visible else ""


def _check_bare_label(scanner: Scanner) -> None:
    text = _MENTION_OR_EMOJI.sub("@", scanner.rest)
    if re.match(r",? *[0-9]*d[0-9]", text):
        raise scanner.refusal("Put + between dice to add them, or ; to roll them apart.")
    if re.match(r"\d++(?!st|nd|rd|th)", text):
        raise scanner.refusal("A sign is missing before this number, as in 2d6+3.")
    text = re.sub(r"^, +(?=[^\W\d]{3})", "", text)
    attached = scanner.text[scanner.place] not in " :,"
    if (
        attached
        or _STARTS_LIKE_NOTATION.match(text)
        or unicodedata.category(text[0]) in ("Sm", "No")
    ):
        raise scanner.refusal(
            f"That is not dice notation: try 4d6kh3, d8! or 2d6+3. {_HOW_TO_LABEL}"
        )
    if sounds_like_a_modifier(text) or _starts_like_a_modifier(text, scanner) or _CODE.search(text):
        raise scanner.refusal(
            "That sounds as if it should change the roll. Type it as notation, before any label, "
            f"as in 1d20+5 adv or 2d6[fire]+1d4. {_HOW_TO_LABEL}"
        )


def sounds_like_a_modifier(text: str) -> bool:
    words = _WORD.findall(text)
    return bool(
        _NOTATION.search(text)
        or _MODIFIER_WORD.search(text)
        or any(get_close_matches(word, ("advantage", "disadvantage"), 1, 0.8) for word in words)
    )


def _starts_like_a_modifier(text: str, scanner: Scanner) -> bool:
    """`d20 mod 3` and `d20 plsu 5` do; `d20 DC 15` and `d20 Goblin 2` do not."""
    first, second, *_ = [*_WORD.findall(text), "", ""]
    is_name = scanner.typed[scanner.place :].lstrip().istitle()
    has_amount = _AMOUNT.fullmatch(second) and not (is_name or _TAKES_A_NUMBER.fullmatch(first))
    return bool(has_amount or (text[0].isalpha() and _LEADING_MODIFIER.fullmatch(first)))
