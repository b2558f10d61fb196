"""Formats that would be misread as plain lists, and so are refused by name."""

import re

from rules.refusal import Refusal

_SAMPLE = 20_000
# name: (its extensions, what gives it away)
_FORMATS = {
    "a Perchance generator": (
        (),
        r"^\$?output(?: *=.*\[|\n[ \t]+\S)|^\w+\n(?:[ \t]+\S.*\n){0,50}?[ \t]+\S.*\^[\d.]+$",
    ),
    "YAML": (
        ("yaml", "yml"),
        r"^( *)- [a-z_]+: .*\n\1  [a-z_]+: |^[a-z_]+:\n +[a-z_]+:(?:\n| .*\n +[a-z_]+:)",
    ),
    "XML": (("xml",), r"\A\s*<\?xml"),
    "TOML": (("toml",), r"^\[\[?[\w.]+\]\]?\n\w+ = "),
    "an Inspiration Pad generator": (("ipt",), r"^Table: .*\n(?:.*\n){0,20}?.*\[[@!]\w"),
    "an Abulafia or Hex Describe generator": ((), r"^;\w.*\n\d+,"),
}


def refuse_by_name(text: str, extension: str) -> None:
    sample = "\n".join(line[:200].rstrip() for line in text[:_SAMPLE].split("\n"))
    for name, (extensions, sign) in _FORMATS.items():
        if extension in extensions or re.search(sign, sample, re.MULTILINE):
            raise Refusal(
                f"line 1: this is {name}, which is not read; use a numbered list, CSV or Markdown"
            )
