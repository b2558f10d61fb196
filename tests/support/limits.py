"""The limits of Discord's that the simulated server does not enforce."""

import re

_MENTION = re.compile(r"(?<!\\)<@[!&]?\d+>")
_SUBTEXT = re.compile(r"^(?:> )?-# .*", re.MULTILINE)
_MOST_FILES, _FILE_BYTES, _MESSAGE_BYTES = 10, 10 * 2**20, 25 * 2**20


def check_suggestions(choices):
    assert len(choices) <= 25, "over 25 suggestions"
    for choice in choices:
        assert choice["name"].strip(), "a blank suggestion"
        assert len(choice["name"]) <= 100, "a suggestion's name is too long"
        assert len(str(choice["value"])) <= 100, "a suggestion's value is too long"


def check_files(sizes):
    assert len(sizes) <= _MOST_FILES, "too many files"
    assert max(sizes, default=0) <= _FILE_BYTES, "a file is too large"
    assert sum(sizes) <= _MESSAGE_BYTES, "the files are too large together"


def check_requests(requests, typed=()):
    """`typed` is markup that users wrote, which is meant to show as it was written."""
    for request in requests:
        body = request.json if isinstance(request.json, dict) else {}
        if request.path.endswith("/threads"):
            assert 1 <= len(body["name"].strip()) <= 100, "a thread's name is blank or too long"
        message = body.get("data") or body
        assert len(str(message.get("nonce", ""))) <= 25, "a nonce is too long"
        if message.get("content") or message.get("embeds"):
            assert message["allowed_mentions"]["parse"] == [], "a message may ping by its text"
        for attachment in message.get("attachments") or ():
            assert len(attachment.get("description") or "") <= 1024, "alt text is too long"
        for embed in message.get("embeds") or ():
            _check_embed(embed, typed)
        check_suggestions(message.get("choices", ()))
        assert not has_too_many_defaults(message), "a menu has more defaults than it allows"


def has_too_many_defaults(component):
    """Whether any menu in a message, a form or a part of one starts with too much chosen."""
    defaults = sum(bool(choice.get("default")) for choice in component.get("options") or ())
    parts = [*(component.get("components") or ()), component.get("component")]
    return defaults > component.get("max_values", 1) or any(
        map(has_too_many_defaults, filter(None, parts))
    )


def _check_embed(embed, typed):
    """Markup that an embed would show as raw characters."""
    fields = embed.get("fields", ())
    headings = [embed.get("title"), embed.get("author", {}).get("name")]
    headings += [embed.get("footer", {}).get("text"), *(it["name"] for it in fields)]
    bodies = [embed.get("description"), *(it["value"] for it in fields)]
    for markup, texts, fault in [
        (_MENTION, headings, "a mention in an embed's title, field name or footer"),
        (_SUBTEXT, headings + bodies, "subtext in an embed"),
    ]:
        for found in markup.findall("\n".join(filter(None, texts))):
            assert found.startswith(tuple(typed)), f"{fault}: {found}"
