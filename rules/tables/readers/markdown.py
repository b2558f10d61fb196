"""Markdown notes, Obsidian's among them: pipe tables and lists, with prose around them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.token import Token

from rules.tables.die import face_count
from rules.tables.inline import as_inline_dice
from rules.tables.links import link_to
from rules.tables.readers import lists, web_page
from rules.tables.readers.cells import die_in
from rules.tables.readers.draft import (
    MAX_ENTRY_LENGTH,
    Draft,
    check_markup_count,
    check_row_count,
    check_table_count,
)
from rules.tables.readers.grid import Line, read_grid
from rules.tables.readers.headings import take_sections
from rules.tables.readers.markup import from_html
from rules.tables.readers.outline import Outline

_INLINE = MarkdownIt("commonmark").enable("strikethrough")
# Most cells have no markup, so inline parsing is left until one does.
_BLOCKS = MarkdownIt("commonmark").enable("table").disable(["code", "html_block"])
_MARKUP = re.compile(r"[*_`\[<&\\~]")
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n.*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)", re.DOTALL)
_RULE = re.compile(r"^(?=[^\n|]*\|)(?=[^\n-]*-)[ \t>|:-]+$", re.MULTILINE)
_HTML_TABLE = re.compile(r"(?im)^[ \t]{0,8}<table\b")
_HTML_TABLE_END = re.compile(r"(?i)</table\s{0,8}>.*")
_HEADING = re.compile(r"^#{1,6} ", re.MULTILINE)
_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]{1,200}\]\]")
_ANCHOR = re.compile(r"\^([\w-]+)")
# How Iron Vault and Datasworn mark a link that is to be rolled on.
_ORACLE_LINK = re.compile(
    r"\[[⏵▶►]\ufe0f? ?([^\[\]]{1,100})\]\([^()]{0,300}\)"
    r"|\[([^\[\]]{1,100})\]\((?:datasworn:)?(?:oracle_rollable:|id:[^()]{0,50}/oracles/)[^"
    r"()]{0,300}\)"
)
_CAPTION = re.compile(r"(\*\*|__)[^*_]{1,100}\1:?|Table ?[:-].{1,100}|[^.\n]{1,60}:")


class _Tokens(list[Token]):
    """Drops the tokens around cells: two thirds of a big table's, and costly to garbage-collect."""

    def append(self, token: Token) -> None:
        if token.type not in ("td_open", "td_close", "tr_close"):
            super().append(token)


def recognises(text: str) -> bool:
    signs = _HEADING.search(text) or _FRONT_MATTER.match(text) or _HTML_TABLE.search(text)
    return has_pipe_table(text) or bool(signs)


def has_pipe_table(text: str) -> bool:
    return bool(_RULE.search(text))


def read(text: str) -> list[Draft]:
    check_markup_count(text)
    rules = len(_RULE.findall(text))
    check_row_count(len(re.findall(r"^(?:\||[-*] |\d+[.)] )", text, re.MULTILINE)) - 3 * rules)
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    # Obsidian does not end a cell at the pipe in [[Note|alias]].
    text = _WIKI_LINK.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), text)
    text, html_tables = _without_html_tables(text)
    source = text.split("\n")
    rules += len(html_tables)
    sections = take_sections(source, plain_text)
    outline = Outline()
    parsed = _Tokens()
    _BLOCKS.block.parse("\n".join(source), _BLOCKS, {}, parsed)
    tokens = iter(parsed)
    bullets: list[Draft] = []
    for token in tokens:
        if token.type == "hr" and _line_of(token) in html_tables:
            outline.add(html_tables[_line_of(token)])
        elif token.type == "heading_open" and _line_of(token) - 1 in sections:
            outline.add([sections[_line_of(token) - 1]])
        elif token.type == "heading_open":
            outline.heading(int(token.tag[1]), plain_text(next(tokens).content))
        elif token.type == "paragraph_open":
            _paragraph(outline, next(tokens), only_tables=rules > 0)
        elif token.type == "table_open":
            outline.add(_table(_within(token, tokens), source))
        elif token.type.endswith("_list_open") and (not rules or outline.stated_die):
            drafts = lists.read_lines(_items(token, tokens), one_table=True)
            # Beside pipe tables, a list is prose unless it fits a die that is named above it.
            if not rules or _fit(drafts, outline.stated_die):
                if not _fit(drafts, outline.stated_die):
                    bullets += drafts
                outline.add(drafts)
    # Beside lists that are numbered, bullets are a kit or a credit, and so is one bullet alone.
    some_are_rolled = len(bullets) < len(outline.drafts)
    for draft in bullets:
        draft.is_list = len(draft.rows) > 1 and not some_are_rolled
    return outline.drafts


def _without_html_tables(text: str) -> tuple[str, dict[int, list[Draft]]]:
    """Put a rule in the place of each HTML table, and return the tables by their first lines."""
    tables, parts, done, line = {}, [], 0, 1
    while opening := _HTML_TABLE.search(text, done):
        closing = _HTML_TABLE_END.search(text, opening.end())
        end = closing.end() if closing else len(text)
        line += text.count("\n", done, opening.start())
        tables[line] = web_page.read(text[opening.start() : end], line)
        check_table_count(len(tables))
        breaks = text.count("\n", opening.start(), end)
        parts += [text[done : opening.start()], "___" + "\n" * breaks]
        done, line = end, line + breaks
    return "".join([*parts, text[done:]]), tables


def _fit(drafts: list[Draft], die: str) -> bool:
    return any(draft.rows[0].span or len(draft.rows) == face_count(die) for draft in drafts)


def _within(opening: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    return takewhile(lambda token: token.level > opening.level, tokens)


def _line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _paragraph(outline: Outline, token: Token, *, only_tables: bool) -> None:
    content = token.content
    if anchor := _ANCHOR.fullmatch(content):
        for draft in outline.drafts[-1:]:
            draft.anchor = anchor[1]
    elif _CAPTION.fullmatch(content) and not content.lower().startswith("roll"):
        outline.caption(re.sub(r"^Table ?[:-] ?", "", plain_text(content)))
    elif "\n" in content and (not only_tables or outline.stated_die):
        lines = list(enumerate(_plain_lines(token), _line_of(token)))
        drafts = lists.read_lines(lines)
        # Wrapped prose has lines that begin in the middle of a sentence.
        bare = len(lines) > 2 and not any(line[:1].islower() for _, line in lines)
        if _fit(drafts, outline.stated_die) or (bare and not only_tables):
            outline.add(drafts)
        else:
            outline.prose(content)
    elif die_in(content[:12]) and len(content) < 60 and not content.endswith("."):
        outline.caption(plain_text(content))
    else:
        outline.prose(content)


def _table(tokens: Iterator[Token], source: list[str]) -> list[Draft]:
    rows: list[tuple[int, list[str]]] = []
    for token in tokens:
        if token.type == "tr_open":
            rows.append((_line_of(token), []))
        elif token.type == "inline":
            rows[-1][1].append(token.content)
    anchor = _ANCHOR.fullmatch("".join(rows[-1][1]))
    lines = []
    for number, cells in rows[:-1] if anchor else rows:
        # Markdown drops the cells beyond its header's, but a stray pipe should lose no text.
        written = re.split(r"(?<!\\)\|", source[number - 1].strip(" \t>").removeprefix("|"))
        cells[-1] = " | ".join([cells[-1], *filter(str.strip, written[len(cells) :])])
        lines.append(Line(number, [plain_text(cell) for cell in cells]))
    drafts = read_grid(lines, headed=True)
    for draft in drafts[:1]:
        draft.anchor = anchor[1] if anchor else ""
    return drafts


def _items(opening: Token, tokens: Iterator[Token]) -> list[tuple[int, str]]:
    """A list's items as lines of text, numbered as they would be shown."""
    items: list[tuple[int, list[str]]] = []
    written = []
    for token in _within(opening, tokens):
        if token.type == "list_item_open" and token.level == opening.level + 1:
            items.append((_line_of(token), []))
            written.append(token.info)
        elif token.type == "inline":
            # Markdown takes "2-3. Rain" for the rest of item 1, so an item's lines stay apart.
            apart = written[-1] and not items[-1][1]
            items[-1][1].append(("\n" if apart else " ").join(_plain_lines(token)))
    if written[0] and len(set(written)) == 1:
        written = [str(int(written[0]) + index) for index in range(len(written))]
    return [
        line
        for number, (start, parts) in zip(written, items, strict=True)
        for line in enumerate(
            f"{number + '.' if number else '-'} {' '.join(parts)}".split("\n"), start
        )
    ]


def _plain_lines(token: Token) -> list[str]:
    return [plain_text(line) for line in token.content.split("\n")]


def plain_text(source: str) -> str:
    if len(source) > 2 * MAX_ENTRY_LENGTH or not _MARKUP.search(source):
        return source.strip()
    parts = []
    source = _ORACLE_LINK.sub(lambda link: link_to(link[1] or link[2]), source)
    for token in _INLINE.parseInline(source)[0].children or ():
        if token.type == "code_inline":
            parts.append(_dice_roller(token.content))
        elif token.type == "html_inline":
            parts.append(from_html(token.content))
        else:
            parts.append(" " if token.type.endswith("break") else token.content)
    return "".join(parts).replace("\xa0", " ").strip()


def _dice_roller(code: str) -> str:
    """What Obsidian's Dice Roller would roll, as in `dice: 1d4` or `dice: [[Note#^table]]`."""
    found = re.fullmatch(r"dice(?:-mod)?: ?(.+)", code)
    if not found:
        return code
    if linked := re.match(r"\[[^\]]*\]\([^)^]*\^([\w-]+)\)", found[1]):
        return f"[[{linked[1]}]]"
    formula = found[1].partition("|")[0].strip()
    return as_inline_dice(formula) or formula
