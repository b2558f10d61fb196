"""Turns the bytes of a file, however an editor saved it, into text or data."""

import codecs
import json
import re
import unicodedata
from typing import Any

from bs4.dammit import UnicodeDammit

from rules.refusal import Refusal

Json = dict[str, Any]

MAX_YAML_CHARACTERS = 2**20
_MAX_CONTAINERS = 400_000
_MAX_YAML_NODES = 100_000
_MAX_DEPTH = 40


def read_text(content: bytes) -> str:
    """UTF-8, Windows-1252, or UTF-16 or UTF-32 with a BOM, with every line ending as "\\n".

    A BOM decides, or else UTF-8 is tried first, since statistical guessing garbles short files.
    """
    if content in (b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    if text is None or "\0" in text:
        raise Refusal("not a text file; save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def cleaned(text: str) -> str:
    """Without what copying adds: a code fence, a terminal's colours and unbreakable spaces."""
    text = re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", unicodedata.normalize("NFC", text))
    text = re.sub("[\xa0\u2007\u202f]", " ", text)
    fenced = re.fullmatch(r"(\s*+)(```+|~~~+) ?\w* *(\n.*?)[ \t]?\2", text.rstrip(), re.DOTALL)
    return fenced[1] + fenced[3] if fenced and fenced[2] not in fenced[3] else text


def read_json_object(content: bytes) -> Json:
    if not isinstance(data := _decoded(content), dict):
        raise Refusal("the file must hold one JSON object, between { and }")
    return data


def read_json(text: str) -> object:
    """Read another program's export, refusing one that would take too much memory."""
    if text.count("{") + text.count("[") > _MAX_CONTAINERS:
        raise Refusal(f"the JSON has more than {_MAX_CONTAINERS:,} lists and objects; split it")
    return _decoded(text)


def read_yaml(text: str, first_line: int = 1) -> list[object]:
    """Return each document, with every value as text. Its size and depth are checked first."""
    import yaml  # slow to import

    if len(text) > MAX_YAML_CHARACTERS:
        raise Refusal(f"the YAML is larger than the limit of {MAX_YAML_CHARACTERS // 2**20} MB")
    loader, depth = getattr(yaml, "CBaseLoader", yaml.BaseLoader), 0
    try:
        for count, event in enumerate(yaml.parse(text, loader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_DEPTH or count > _MAX_YAML_NODES:
                raise Refusal("the YAML is nested too deeply or holds too many values")
            if isinstance(event, yaml.AliasEvent):  # A few can stand for billions of values.
                raise Refusal(
                    "the YAML has an alias (*name); put quotes round text that starts with *"
                )
        return list(yaml.load_all(text, loader))
    except yaml.MarkedYAMLError as fault:
        line = first_line + (fault.problem_mark.line if fault.problem_mark else 0)
        raise Refusal(f"line {line}: not valid YAML: {fault.problem}") from None
    except (yaml.YAMLError, UnicodeError):
        raise Refusal("not valid YAML: it has a character that is not allowed") from None


def _decoded(content: bytes | str) -> object:
    """`json.loads` itself recognises UTF-8, UTF-16 and UTF-32, with or without a BOM."""
    try:
        return json.loads(content)
    except json.JSONDecodeError as fault:
        raise Refusal(
            f"not valid JSON: {fault.msg} (line {fault.lineno}, column {fault.colno})"
        ) from None
    except UnicodeDecodeError:
        raise Refusal("not UTF-8 or UTF-16 text; save the file as UTF-8") from None
    except (RecursionError, ValueError):
        raise Refusal("the JSON is nested too deeply or holds an enormous number") from None
