import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bot.core.text import plain
from bot.practice.page.markdown import Names, to_html

NAMES = Names(1, {1: "Alice", 2: "<Bob>"}, {7: "table"})


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("__**Round 1**__\n~~a~~ *b*", "<u><strong>Round 1</strong></u><br><s>a</s> <em>b</em>"),
        ("a\n-# *b*\nc", '<p>a</p><p class="subtext"><em>b</em></p><p>c</p>'),
        ("> a\nb", "<p>a</p></blockquote><p>b</p>"),
        (">>> a\nb", "<p>a<br>b</p></blockquote>"),
        ("- a\nb", "<li>a</li></ul><p>b</p>"),
        ("a ||**b**|| ||", 'a <span class="spoiler" tabindex="0"><strong>b</strong></span> ||'),
        ("`<@1>`", "<code>&lt;@1&gt;</code>"),
        ("<@1> <@2>", 'me">@Alice</span> <span class="mention">@&lt;Bob&gt;</span>'),
        ("<#7> <#8>", 'data-go="7">#table</a> <span class="mention">🔒 No access</span>'),
        ("<t:60:R>", '<time data-at="60" data-style="R">'),
        ("[up](https://discord.com/channels/5/7/9)", 'data-go="7" data-to="9">up</a>'),
        ("https://discord.com/channels/5/7", 'data-to="">#table</a>'),
        ("see https://example.com/a", '<a href="https://example.com/a" target="_blank"'),
    ],
)
def test_discords_markdown(text, html):
    assert html in to_html(text, NAMES).replace("\n", "")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        "[a](javascript:alert(1))",
        "[a](data:text/html,b)",
        "<javascript:alert(1)>",
        "[a](/begin)",
        "&lt;",
    ],
)
def test_other_markup_stays_text(text):
    soup = BeautifulSoup(to_html(text, NAMES), "html.parser")
    assert [it.name for it in soup.find_all()] == ["p"]
    assert soup.p.text == text


@given(st.lists(st.sampled_from([*"*_~`[]()<>#-\\a&", "||", "<@1>", "https://a.bc", "-# a"])))
def test_what_the_bot_escapes_is_shown_as_it_was_typed(pieces):
    typed = "".join(pieces) + "."
    soup = BeautifulSoup(to_html(plain(typed), NAMES), "html.parser")
    assert soup.text.strip() == typed
