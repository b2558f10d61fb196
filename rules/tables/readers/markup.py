"""Turns other programs' markup into an entry's plain text, dice and `[[links]]`."""

import re
from html.parser import HTMLParser

from rules.tables.inline import as_inline_dice, without_echoes
from rules.tables.links import link_to

_BLOCKS = {"p", "br", "div", "li", "tr", "hr", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}
_GAPS = dict.fromkeys(_BLOCKS, "\n") | {"td": " ", "th": " "}
_UNSEEN = {"script", "style"}
_INLINE_TAGS = "a b i u s em strong span font sub sup code small big mark del ins img td th"
_OTHER_TAGS = "ul ol table thead tbody caption section pre figure"
_TAGS = _BLOCKS | _UNSEEN | {*_INLINE_TAGS.split(), *_OTHER_TAGS.split()}
_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(/?)([a-zA-Z][\w-]*+)(?:[\s/][^<>]*+)?>|<", re.DOTALL)
_FOUNDRY_LINK = re.compile(r"[@&](\w{1,30})\[([^\[\]]{0,300})\](?:\{([^{}]{0,300})\})?")
_BRACKETS = re.compile(r"!?\[\[((?:[^\[\]]|\[[^\[\]]{0,110}\]){1,300})\]\](?:\{([^{}]{0,300})\})?")
_ROLL_ON = re.compile(r"/rollon\(([^()]{1,100})\)", re.IGNORECASE)
_SEVERAL_ON = re.compile(
    r"(roll (?:twice|three times) on (?:the )?)\[\[([^\[\]]{1,100})\]\](?: table)?", re.IGNORECASE
)
_ROLL20_TABLE = re.compile(r"([1-9]?)t\[([^\[\]]+)\]")


class TextCollector(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.parts.append(_GAPS.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        self.parts.append(_GAPS.get(tag, ""))

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in _UNSEEN:
            self.parts.append(data)


def bare_tags(html: str, *, keep_unknown: bool) -> str:
    """The HTML with no comments, attributes or stray brackets, and with its lines where they were.

    Python's parser takes quadratic time over broken ones. In an entry, an unknown tag is kept as
    text, since it is a GM's placeholder: "<name> owes you money".
    """

    def bare(tag: re.Match[str]) -> str:
        breaks = "\n" * tag[0].count("\n")
        if tag[2] and tag[2].lower() in _TAGS:
            return f"<{tag[1]}{tag[2]}{breaks}>"
        return f"&lt;{tag[0][1:]}" if tag[0] == "<" or (tag[2] and keep_unknown) else breaks

    return _TAG.sub(bare, html)


def from_html(html: str) -> str:
    if "<" not in html and "&" not in html:
        return html
    collector = TextCollector()
    collector.feed(bare_tags(html, keep_unknown=True))
    collector.close()
    return "".join(collector.parts)


def entry_text(text: str) -> str:
    """Foundry's, Roll20's and Obsidian's links and rolls in our own form, with tidy spacing."""
    if "[" in text:
        text = _BRACKETS.sub(_bracketed, _FOUNDRY_LINK.sub(_foundry_link, text))
        text = _SEVERAL_ON.sub(r"\1\2 table", text)
    if "(" in text:
        text = without_echoes(_ROLL_ON.sub(lambda link: link_to(link[1]), text))
    # JSON can carry control characters and halves of surrogate pairs, which no database takes.
    text = re.sub(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ud800-\udfff]", "", text)
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _foundry_link(link: re.Match[str]) -> str:
    kind, target, label = link.groups()
    name = label or target.rpartition(".")[2]
    return link_to(name) if "RollTable" in kind + target else name


def _bracketed(found: re.Match[str]) -> str:
    inside = found[1].strip()
    if table := _ROLL20_TABLE.fullmatch(inside):
        return ", ".join([link_to(table[2])] * int(table[1] or 1))
    formula = re.sub(r"^/\w+ |\[[^\[\]]*\]|#.*", "", inside).strip()
    if dice := as_inline_dice(formula):
        return dice
    if inside.startswith("/"):
        return found[2] or formula
    target, _, alias = inside.partition("|")
    return alias or link_to(re.split(r"[#^]", target)[-1] or target)
