"""Makes every statement's text fit to store, and counts it."""

import re
from typing import Any

WRITTEN = "bytes written"
"""The key in a connection's `info` of its running total."""

_UNSTORABLE = re.compile(r"[\0\ud800-\udfff]")


def storable(info: dict[Any, Any], statement: str, values: Any) -> Any:
    """PostgreSQL takes no NUL in text, and neither engine a lone surrogate. JSON escapes both."""
    if statement.startswith(("INSERT", "UPDATE")):
        info[WRITTEN] = info.get(WRITTEN, 0) + _size(values)
    return _cleaned(values)


def _size(value: Any) -> int:
    if isinstance(value, str | bytes | memoryview):
        return len(value)
    return sum(map(_size, value)) if type(value) in (list, tuple) else 0


def _cleaned(value: Any) -> Any:
    if isinstance(value, str) and ("\0" in value or not value.isascii()):
        return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", value)
    return type(value)(map(_cleaned, value)) if type(value) in (list, tuple) else value
