"""All that someone types after /roll: one or more expressions, with repeats and labels."""

import re
from dataclasses import dataclass

from rules.dice.expression import Expression
from rules.dice.habits import respellings
from rules.dice.labels import read_label, sounds_like_a_modifier, tidy
from rules.dice.parser import read_expression
from rules.dice.scanner import Scanner
from rules.refusal import Refusal

MAX_REPEATS = 20

_COMMAND = re.compile(r" *(?:[/!]r(?:oll)? +|roll +)?(?:dice: *)?")
_LEADING_LABEL = re.compile(r" *(?:\(([^\W\d][^()]*)\) +(?=[0-9]|d[0-9%])|([^\W\d][^:#\[]*): *)")
_REPEAT = re.compile(r" *([0-9]+)(?: *[x#](?=.*d *[0-9%f])| +(?=[0-9]+d[0-9%f]))")
_SIGNED_DIE = re.compile(r" *[-+]d[0-9%]")
_VERSUS = re.compile(r" +(?:vs\.?|versus|against) *(?:(?:dc|ac|tn) *)?(-?[0-9]{1,15})(?= |$|#)")
_TARGET_IN_LABEL = re.compile(r"(?i)\b(?:dc|ac|tn|vs\.?|versus) ?([0-9]{1,15})\b(?! [a-z]+s\b)")
_DICE = re.compile(r"(?<![^\W\d])d *[0-9%f]")
_SEMICOLON = re.compile(r"\[[^\]]*\]|(;)")


@dataclass(frozen=True, slots=True)
class Request:
    expression: Expression
    repeats: int = 1
    label: str = ""
    target: int | None = None
    """The number to reach, as in `1d20+5 vs 15`."""

    def verdict(self, total: int) -> str:
        if self.target is None:
            return ""
        return f"{'reaches' if total >= self.target else 'falls short of'} {self.target:,}"


def parse_requests(text: str) -> list[Request]:
    """The rolls between semicolons. Together they are rolled at most `MAX_REPEATS` times."""
    Scanner(text)  # Overlong text is refused before anything else is tried with it.
    try:
        return _read_requests(text)
    except Refusal as refusal:
        if offers := list(filter(_can_be_read, dict.fromkeys(respellings(text)))):
            raise Refusal(f"{refusal} Did you mean {' or '.join(offers)}?") from None
        raise


def _can_be_read(text: str) -> bool:
    try:
        return bool(_read_requests(text))
    except Refusal:
        return False


def _read_requests(text: str) -> list[Request]:
    whole = Scanner(text)
    whole.take(_COMMAND)
    requests = []
    for start, end in _parts(whole):
        scanner = Scanner(text[:end])
        scanner.place = start
        if scanner.rest:
            requests.append(_read_request(scanner))
    if not requests:
        raise Refusal("Say what to roll, such as 2d6+3.")
    if sum(request.repeats for request in requests) > MAX_REPEATS:
        raise Refusal(f"The limit is {MAX_REPEATS} repeats or rolls at a time.")
    return requests


def parse_single(text: str) -> Request:
    """One roll, with any label, for a question that several would make unclear."""
    first, *others = parse_requests(text)
    if others or first.repeats > 1:
        raise Refusal(f"Give one roll without repeats here, such as {first.expression}.")
    return first


def _parts(scanner: Scanner) -> list[tuple[int, int]]:
    """A semicolon ends a roll, except in a [tag] or in a label that no dice follow."""
    text = scanner.text
    if ";" not in text:
        return [(scanner.place, len(text))]
    ends = [found.start() for found in _SEMICOLON.finditer(text) if found[1]] + [len(text)]
    parts = [(scanner.place, ends[0])]
    for end in ends[1:]:
        start, previous_end = parts[-1]
        following = text[previous_end + 1 : end]
        in_label = re.search(r"[^0-9]#|d[0-9]+#| ! ", text[start:previous_end])
        if in_label and following.strip() and not _DICE.search(following):
            parts[-1] = (start, end)
        else:
            parts.append((previous_end + 1, end))
    return parts


def _read_request(scanner: Scanner) -> Request:
    title = ""
    if (found := scanner.peek(_LEADING_LABEL)) and not sounds_like_a_modifier(found[0]):
        title = tidy(scanner.typed[slice(*found.span(found.lastindex or 0))])
        scanner.place = found.end()
    repeats = int(found[1]) if (found := scanner.take(_REPEAT)) else 1
    if not 1 <= repeats <= MAX_REPEATS:
        raise Refusal(f"A roll can have from 1 to {MAX_REPEATS} repeats. To multiply, use *.")
    if scanner.peek(_SIGNED_DIE):
        raise scanner.refusal(
            "A leading sign is advantage or disadvantage in Dice Maiden. To subtract, type -1d20."
        )
    expression = Expression(read_expression(scanner, tags=True))
    versus = scanner.take(_VERSUS)
    place, is_bare = scanner.place, bool(scanner.rest) and scanner.rest[0] not in "#!"
    label = read_label(scanner)
    if is_bare and not expression.pools:
        raise scanner.refusal("That has no dice. Type them out, as in 2d6 or 3x 1d8.", place)
    versus = versus or (_TARGET_IN_LABEL.search(label) if is_bare else None)
    label = f"{title}: {label}" if title and label else title or label
    return Request(expression, repeats, label, int(versus[1]) if versus else None)
