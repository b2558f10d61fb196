"""Text that stands above several creatures and holds for them all, as a Bear's does for bears."""

import re
from dataclasses import dataclass, field

from rules.creatures.fifth_edition.entries import stems
from rules.creatures.page import Line

_ABILITY = re.compile(r"([A-Z][\w' ;/-]{1,80}): (.+)")
_POINTER = re.compile(r"(?i)(?:see|as|per) (?:the )?(?:main entry|above)\.?")
_GENERAL = frozenset(
    stems(
        "adversary adversaries animals appendix beasts bestiary chapter creatures descriptions "
        "encounters enemy enemies foes introduction monsters notes npcs rules statistics stats"
    )
)
_LONGEST = 6_000
"""In characters. A longer text is a chapter's introduction."""


@dataclass(slots=True)
class _Section:
    heading: Line
    text: list[Line] = field(default_factory=list)
    """What stands between the heading and the next heading or creature."""
    members: list[int] = field(default_factory=list)


def shared_lines(lines: list[Line], spans: list[range], names: list[str]) -> list[list[Line]]:
    """Return the heading and the text of each creature's family. `spans` are their own lines."""
    shared: list[list[Line]] = [[] for _ in spans]
    for section in _sections(lines, spans):
        if not section.members or sum(len(line.text) for line in section.text) > _LONGEST:
            continue
        own = [line for member in section.members for line in _at(lines, spans[member])]
        if _is_a_family(section, [names[member] for member in section.members], own):
            for member in section.members:
                shared[member] += [section.heading, *section.text]
    return shared


def with_shared(own: list[Line], shared: list[Line]) -> list[Line]:
    """Return a creature's lines with its family's, in place of those that only point to them."""
    abilities = _abilities(shared)
    kept = [line for line in own if not _points_to(line, abilities)]
    return kept + [line for line in shared if not line.level]


def _at(lines: list[Line], span: range) -> list[Line]:
    return lines[span.start : span.stop]


def _sections(lines: list[Line], spans: list[range]) -> list[_Section]:
    """Return the headings that are no creature's, each with the creatures under it."""
    sections: list[_Section] = []
    enclosing: list[_Section] = []
    floor = 0
    for member, span in enumerate(spans):
        reading = None
        for index in range(floor, span.stop):
            line = lines[index]
            if line.level:
                enclosing = [each for each in enclosing if each.heading.level < line.level]
            if index == span.start:
                for section in enclosing:
                    section.members.append(member)
            elif index < span.start and line.level:
                sections.append(reading := _Section(line))
                enclosing.append(reading)
            elif index < span.start and reading:
                reading.text.append(line)
        floor = span.stop
    return sections


def _is_a_family(section: _Section, names: list[str], own: list[Line]) -> bool:
    """Return whether its creatures point to it or are named for it, or its rules speak of one."""
    abilities = _abilities(section.text)
    if any(_points_to(line, abilities) for line in own):
        return True
    title = stems(section.heading.text.partition(",")[0])
    if not 0 < len(title) <= 2 or title[-1] in _GENERAL:
        return False
    if 2 * sum(title[-1] in stems(name) for name in names) > len(names):
        return True
    rules = f" {' '.join(stems(' '.join(abilities.values())))} "
    return any(f" {article} {' '.join(title)} " in rules for article in ("a", "an", "all"))


def _abilities(lines: list[Line]) -> dict[str, str]:
    named = filter(None, (_ABILITY.fullmatch(line.text) for line in lines))
    return {found[1].lower(): found[2] for found in named}


def _points_to(line: Line, abilities: dict[str, str]) -> bool:
    found = _ABILITY.fullmatch(line.text)
    if not (found and _POINTER.fullmatch(found[2])):
        return False
    return all(name.strip() in abilities for name in found[1].lower().split(";"))
