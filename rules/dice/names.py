"""Puts saved rolls and stats in place of their names: `Longsword adv`, `d10 + REF`."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from rules.dice.request import parse_requests
from rules.dice.scanner import Scanner
from rules.dice.tree import COMPARISONS, Chain
from rules.refusal import Refusal

# A name can stand only where a number could, so that `d20 Stealth` keeps its label.
_OPERAND_NEXT = re.compile(
    r"(?:(?:^|;) *(?:[/!]r(?:oll)? +)?(?:[0-9]+ *[x#]|[0-9]+ )?|[-+*/%(,{<>=≤≥]|\bvs\.? | x ) *"
)
_LABEL = re.compile(r"\[[^\]]*\]|(?<![0-9])#[^;]*|(?<=d)[0-9]+#[^;]*| ! [^;]*")
_WORDS = re.compile(r"(?!d[0-9%f]\b|d[0-9])[^\W\d]\w*(?: [^\W\d]\w*)?")


def expand(typed: str, names: Mapping[str, str], *, tags: bool = True) -> tuple[str, list[str]]:
    """The text with each name's dice or number in its place, and the names that were used.

    With `tags`, a number that is added keeps its name beside it.
    """
    text = _LABEL.sub(lambda label: "\0" * len(label[0]), Scanner(typed).text)
    patterns = {
        name: re.compile("[ _]+".join(map(re.escape, _words(name))) + r"(?!\w)", re.IGNORECASE)
        for name in sorted(names, key=len, reverse=True)
        if _words(name)
    }
    parts, used, end = [], [], 0
    for lead in _OPERAND_NEXT.finditer(text):
        if (start := lead.end()) < end:
            continue
        for name, pattern in patterns.items():
            if found := pattern.match(text, start):
                before, after = text[:start].rstrip(), text[found.end() :].lstrip()
                parts += [typed[end:start], _standing_for(name, names[name], before, after, tags)]
                used.append(name)
                end = found.end()
                break
    return "".join([*parts, typed[end:]]), used


def nearest_name(typed: str, names: Mapping[str, str]) -> str | None:
    """The name that a word in the place of a number was probably meant to be."""
    text = Scanner(typed).text
    known = {" ".join(_words(name)).lower(): name for name in names}
    for lead in _OPERAND_NEXT.finditer(text):
        if found := _WORDS.match(text, lead.end()):
            for words in (found[0], found[0].split()[0]):
                if words in known:
                    break
                if close := get_close_matches(words, known, 1, 0.65):
                    return known[close[0]]
    return None


def added_word(typed: str) -> str | None:
    """A word that is added or subtracted as a stat would be, as in `d20 + STR_mod`."""
    scanner = Scanner(typed)
    for sign in re.finditer(r"[-+] *", scanner.text):
        found = _WORDS.match(scanner.text, sign.end())
        if found and not scanner.text.startswith("(", found.end()):  # That would be a function.
            return typed[found.start() : found.end()].split()[0]
    return None


def _words(name: str) -> list[str]:
    return Scanner(name).text.replace("_", " ").split()


def _standing_for(name: str, dice: str, before: str, after: str, tags: bool) -> str:
    request, *others = parse_requests(dice)
    if others or request.repeats > 1:
        raise Refusal(f"“{name}” is several rolls, so it cannot be part of another. Roll it alone.")
    root = request.expression.root
    if not request.expression.pools:
        tag = f" [{name}]" if tags and before.endswith(("+", "-")) and "]" not in name else ""
        return f"({root}){tag}" if isinstance(root, Chain) else f"{root}{tag}"
    compares = isinstance(root, Chain) and root.steps[0][0] in COMPARISONS
    added = not before.endswith(("-", "*", "/", "%", " x")) and not re.match(r"[*/%x<>=≤≥]", after)
    return str(root) if added and not compares else f"({root})"
