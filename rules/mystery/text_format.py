"""A mystery as a text file, which docs/gms/mysteries.md describes.

Unmarked text is always the GM's own, so a slip in the marks never shows the players a secret.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches

from rules.mystery import model
from rules.mystery.editing import ARROW, with_clue, with_lead, with_story
from rules.mystery.model import KINDS, Clue, Lead, Mystery
from rules.names import clean_name, name_key
from rules.refusal import Refusal, placed
from rules.saved_files import read_text

MAX_FILE_BYTES = 2 * 2**20
_MAX_LINES = 20_000
_MAX_LINE_LENGTH = 4000

_HEADING = re.compile(r"(#+)\s*(.*)")
_BULLET = re.compile(r"(?:[-*+–—]\s|[•◦▪●]|\d{1,3}[.)]\s)\s*(.*)")
_RULE = re.compile(r"([-*_=] ?){3,}|```\w*")
_TAGS = re.compile(r"(.*)\(([^()]*)\)")
_BARE_ARROW = re.compile(rf"(?<!\\)(?<!\\-)(?:{ARROW.pattern})")
_ESCAPED_ARROW = re.compile(rf"\\({ARROW.pattern})")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))


@dataclass(slots=True)
class _Block:
    """The title, a lead or a clue, with the lines under it."""

    line: int
    head: str
    indent: int = 0
    quoted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    clues: list["_Block"] = field(default_factory=list)

    @property
    def place(self) -> str:
        return f"Line {self.line}"


def read_mystery(content: bytes) -> tuple[str, Mystery]:
    """The title and the mystery. A refusal names the line."""
    top, *sections = _Outline(read_text(content)).sections
    with placed(top.place):
        title = clean_name(top.head, limit=model.NAME_LENGTH)
        mystery = with_story(Mystery(), "\n".join(top.quoted), "\n".join(top.notes))
    for section in sections:
        with placed(section.place):
            mystery = with_lead(mystery, _lead(mystery.next_id, section))
    leads = {name_key(lead.name): lead for lead in mystery.leads}
    for lead, section in zip(mystery.leads, sections, strict=True):
        for block in section.clues:
            with placed(block.place):
                mystery = with_clue(mystery, _clue(mystery.next_id, lead, block, leads))
    return title, mystery


class _Outline:
    def __init__(self, text: str) -> None:
        self.sections: list[_Block] = []
        self._clue: _Block | None = None
        """The clue that a handout or an indented line would belong to."""
        self._after_gap = False
        lines = text.translate(_INVISIBLE).split("\n")
        if len(lines) > _MAX_LINES:
            raise Refusal(f"A mystery's file can have at most {_MAX_LINES:,} lines.")
        for number, line in enumerate(lines, 1):
            with placed(f"Line {number}"):
                self._take(number, line.rstrip())
        if not self.sections:
            raise Refusal("It is empty. Start with a title, as in “# The Silent Bell”.")

    def _take(self, number: int, line: str) -> None:
        text = line.lstrip()
        indent = len(line.removesuffix(text).expandtabs(4))
        if len(text) > _MAX_LINE_LENGTH:
            raise Refusal(f"A line can have at most {_MAX_LINE_LENGTH:,} characters.")
        gap = not text or bool(_RULE.fullmatch(text))
        if heading := _HEADING.fullmatch(text):
            self._open(_Block(number, heading[2]), is_title=len(heading[1]) == 1)
        elif not gap:
            self._add(number, text, indent)
        self._after_gap = gap

    def _open(self, section: _Block, is_title: bool) -> None:
        if is_title and self.sections:
            raise Refusal("A file holds one mystery, with one title. A lead starts with “##”.")
        if not is_title and not self.sections:
            raise Refusal("A title comes before the leads, as in “# The Silent Bell”.")
        self.sections.append(section)
        self._clue = None

    def _add(self, number: int, text: str, indent: int) -> None:
        if not self.sections:
            raise Refusal("A mystery starts with its title, as in “# The Silent Bell”.")
        section, clue = self.sections[-1], self._clue
        if text.startswith(">"):
            self._extend((clue or section).quoted, text[1:])
        elif len(self.sections) > 1 and (bullet := _BULLET.fullmatch(text)):
            self._clue = _Block(number, bullet[1], indent)
            section.clues.append(self._clue)
        elif clue and indent > clue.indent and not (self._after_gap or clue.quoted):
            clue.head += f" {text}"
        elif ARROW.search(text) and not text.startswith("\\"):
            raise Refusal(
                "This has an arrow but is not a clue. A clue starts with “- ” under a lead's "
                "“##”, and its further lines are indented. To keep a note, start it with “\\”."
            )
        else:
            self._extend(section.notes, text.removeprefix("\\"))
            self._clue = None

    def _extend(self, lines: list[str], text: str) -> None:
        lines += ["", text] if self._after_gap else [text]


def _lead(lead_id: int, block: _Block) -> Lead:
    name, tags = block.head, []
    if tagged := _TAGS.fullmatch(name):
        words = re.findall(r"\w+", tagged[2].lower())
        if strays := [word for word in words if word not in (*KINDS, "start")]:
            raise Refusal(
                f"“{strays[0][:30]}” is not person, place, thing or start. "
                "If the brackets are part of the name, put the kind after them."
            )
        name, tags = tagged[1], words
    kinds = [kind for kind in KINDS if kind in tags] or ["place"]
    if len(kinds) > 1:
        raise Refusal("A lead is just one of person, place and thing.")
    description, notes = "\n".join(block.quoted), "\n".join(block.notes)
    return Lead(lead_id, name, kinds[0], description, notes, start="start" in tags)


def _clue(clue_id: int, at: Lead, block: _Block, leads: dict[str, Lead]) -> Clue:
    text, *targets = _BARE_ARROW.split(block.head)
    if len(targets) > 1:
        raise Refusal("Use one arrow, with “;” between the leads that the clue points to.")
    points_to = tuple(_lead_id(name, leads) for name in _names("".join(targets), leads))
    text = _ESCAPED_ARROW.sub(r"\1", text)
    return Clue(clue_id, at.id, text, points_to, "\n".join(block.quoted))


def _names(targets: str, leads: dict[str, Lead]) -> Iterator[str]:
    """Semicolons part the names, and so do commas that are not inside one."""
    for part in map(str.strip, targets.split(";")):
        names = [part] if name_key(part) in leads else part.removesuffix(".").split(",")
        yield from filter(None, map(str.strip, names))


def _lead_id(name: str, leads: dict[str, Lead]) -> int:
    if lead := leads.get(name_key(name)):
        return lead.id
    name = name[: model.NAME_LENGTH]
    close = [leads[key].name for key in get_close_matches(name_key(name), leads, n=1)]
    advice = f"Did you mean “{close[0]}”?" if close else "Give it a “##” heading of its own."
    raise Refusal(f"This clue points to “{name}”, which is no lead. {advice}")


def write_mystery(title: str, mystery: Mystery) -> str:
    """The writing alone, without pictures or the party's progress."""
    lines = [f"# {title}", *_quoted(mystery.premise), *_notes(mystery.truth)]
    for lead in mystery.leads:
        lines += ["", f"## {lead.name} ({lead.kind}{', start' * lead.start})"]
        lines += [*_quoted(lead.description), *_notes(lead.notes)]
        for clue in mystery.clues_at(lead.id):
            targets = "; ".join(mystery.lead(target).name for target in clue.points_to)
            line = "- " + ARROW.sub(r"\\\g<0>", clue.text)
            needs_arrow = targets or _RULE.fullmatch(line)
            lines.append(f"{line} -> {targets}".rstrip() if needs_arrow else line)
            lines += [f"  {line}" for line in _quoted(clue.handout)]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> list[str]:
    return [f"> {line}".rstrip() for line in text.splitlines()]


def _notes(text: str) -> list[str]:
    def looks_marked(line: str) -> bool:
        marks = (_BULLET.fullmatch(line), _RULE.fullmatch(line), ARROW.search(line))
        return line.startswith(("#", ">", "\\")) or any(marks)

    return [f"\\{line}" if looks_marked(line) else line for line in text.splitlines()]
