"""Discord's Markdown as HTML. Anything else that looks like markup stays text."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

_TAG = re.compile(
    r"<(?:@!?(?P<user>\d{1,20})|#(?P<place>\d{1,20})|/(?P<command>[\w -]+):\d+"
    r"|t:(?P<time>-?\d{1,12})(?::(?P<style>[tTdDfFR]))?)>"
)
_MESSAGE_LINK = re.compile(r"https://discord\.com/channels/[\w@]+/(\d{1,20})(?:/(\d{1,20}))?")
_QUOTE_THE_REST = re.compile(r"^>>> (.*)", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Names:
    """What one reader may be told about the ids in a message."""

    reader_id: int
    users: Mapping[int, str]
    places: Mapping[int, str]


def to_html(text: str, names: Names) -> Markup:
    return Markup(_PARSER.renderer.render(_parsed(text), _PARSER.options, {"names": names}))


def link_attributes(url: str) -> Markup:
    """A link to a message opens it at this table."""
    if found := _MESSAGE_LINK.fullmatch(url):
        return Markup('href="#" data-go="{}" data-to="{}"').format(found[1], found[2] or "")
    if _Discord.is_web_link(url):
        return Markup('href="{}" target="_blank" rel="noreferrer"').format(url)
    return Markup()


@lru_cache(maxsize=4096)
def _parsed(text: str) -> list[Token]:
    return _PARSER.parse(_QUOTE_THE_REST.sub(lambda it: re.sub(r"(?m)^", "> ", it[1]), text))


class _Discord(MarkdownIt):
    @staticmethod
    def is_web_link(url: str) -> bool:
        return url.lower().startswith(("http://", "https://"))

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return self.is_web_link(url)


def _subtext(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if text.startswith("-# ") and not silent:
        state.push("subtext_open", "p", 1).attrSet("class", "subtext")
        inline = state.push("inline", "", 0)
        inline.content, inline.children = text[3:], []
        state.push("subtext_close", "p", -1)
        state.line = line + 1
    return text.startswith("-# ")


def _unmarked_line(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    """Ends a quote or a list, which in ordinary Markdown would swallow it."""
    return silent and (state.parentType == "blockquote" or state.sCount[line] < state.blkIndent)


def _tag(state: StateInline, silent: bool) -> bool:
    found = _TAG.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("tag", "", 0).meta = found.groupdict()
        state.pos = found.end()
    return bool(found)


def _spoilers(state: StateCore) -> None:
    """Runs while escaped bars are still tokens of their own."""
    for block in state.tokens:
        tokens = block.children or []
        bars = sum(it.content.count("||") for it in tokens if it.type == "text") // 2 * 2
        if not bars:
            continue
        block.children = []
        for token in tokens:
            pieces = token.content.split("||", bars) if token.type == "text" else [token.content]
            block.children.append(token.copy(content=pieces[0]))
            for piece in pieces[1:]:
                opening = Token("spoiler_open", "span", 1, {"class": "spoiler", "tabindex": 0})
                bar = Token("spoiler_close", "span", -1) if bars % 2 else opening
                block.children += [bar, token.copy(content=piece)]
                bars -= 1


def _show_tag(_: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    tag, names = tokens[at].meta, env["names"]
    if tag["time"]:
        html = Markup('<time data-at="{}" data-style="{}"></time>')
        return str(html.format(tag["time"], tag["style"] or "f"))
    if tag["place"] and (name := names.places.get(int(tag["place"]))):
        html = Markup('<a class="mention" href="#" data-go="{}">#{}</a>')
        return str(html.format(tag["place"], name))
    if tag["user"]:
        kind = "mention me" if int(tag["user"]) == names.reader_id else "mention"
        name = names.users.get(int(tag["user"]), "someone")
        return str(Markup('<span class="{}">@{}</span>').format(kind, name))
    name = f"/{tag['command']}" if tag["command"] else "🔒 No access"
    return str(Markup('<span class="mention">{}</span>').format(name))


def _show_link(_: Any, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
    return f"<a {link_attributes(str(tokens[at].attrs['href']))}>"


def _show_text(_: Any, tokens: Sequence[Token], at: int, _options: Any, env: Any) -> str:
    text = tokens[at].content
    if at and tokens[at - 1].type == "link_open" and (found := _MESSAGE_LINK.fullmatch(text)):
        name = env["names"].places.get(int(found[1]))
        text = f"#{name}{' › 💬' if found[2] else ''}" if name else "🔒 No access"
    return str(Markup.escape(text))


def _show_strong(_: Any, tokens: Sequence[Token], at: int, *_rest: Any) -> str:
    tag = "u" if tokens[at].markup == "__" else "strong"
    return f"<{tag}>" if tokens[at].nesting > 0 else f"</{tag}>"


def _parser() -> MarkdownIt:
    parser = _Discord("zero", {"breaks": True, "linkify": True})
    parser.enable(["blockquote", "fence", "heading", "list"])
    parser.enable(["autolink", "backticks", "emphasis", "escape", "link", "linkify", "newline"])
    parser.enable("strikethrough")
    assert parser.linkify
    parser.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    ends = ["paragraph", "blockquote"]
    parser.block.ruler.before("list", "subtext", _subtext, {"alt": ends})
    parser.block.ruler.before("paragraph", "unmarked_line", _unmarked_line, {"alt": ends})
    parser.inline.ruler.before("autolink", "tag", _tag)
    parser.core.ruler.before("text_join", "spoilers", _spoilers)
    parser.add_render_rule("tag", _show_tag)
    parser.add_render_rule("link_open", _show_link)
    parser.add_render_rule("text", _show_text)
    parser.add_render_rule("strong_open", _show_strong)
    parser.add_render_rule("strong_close", _show_strong)
    return parser


_PARSER = _parser()
