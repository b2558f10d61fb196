"""Takes the filled-in fields out of a PDF, within limits of work and memory."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any

import pypdf

from rules.refusal import Refusal

_MOST_PAGES = 20
_MOST_FIELDS = 4_000
_MOST_READS = 800_000
_MOST_UNPACKED = 2_000_000
_LONGEST_VALUE = 10_000
_TOO_LARGE = (
    "this PDF holds far more than a character sheet does. Attach only the fillable sheet, or copy "
    "a stat block's text and paste it"
)
_DEEPEST = 100
_OPENINGS = re.compile(rb"(?:\[\s*+|<<\s*+/\w++\s*+){8,}+")

logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It logs each flaw that it gets past.


class _TooMuchWork(BaseException):
    """It is no `Exception`, since pypdf would catch one and carry on."""


class _MeteredFile(io.BytesIO):
    """pypdf reads a byte at a time, so the number of reads measures its work."""

    reads = 0

    def read(self, size: int | None = -1, /) -> bytes:
        self.reads += 1
        if self.reads > _MOST_READS:
            raise _TooMuchWork
        return super().read(size)


def read_fields(content: bytes) -> dict[str, str]:
    """Return every field's text by its name. A box that is ticked reads "Yes"."""
    depths = (run[0].count(b"[") + run[0].count(b"<<") for run in _OPENINGS.finditer(content))
    if any(depth > _DEEPEST for depth in depths):  # pypdf would only drop what it cannot reach.
        raise Refusal("this PDF is nested too deeply to be a character sheet")
    limits = dict.fromkeys(
        (
            f"{packing}_maximum_output_length"
            for packing in ("zlib", "lzw", "run_length", "brotli", "ascii85")
        ),
        _MOST_UNPACKED,
    )
    try:
        with pypdf.apply_configuration(None, **limits):
            return _fields(pypdf.PdfReader(_MeteredFile(content)))
    except (Refusal, MemoryError):
        raise
    except (_TooMuchWork, pypdf.errors.LimitReachedError, RecursionError):
        raise Refusal(_TOO_LARGE) from None
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise Refusal("this PDF is locked; save a copy without its password") from None
    except Exception:  # pypdf lets nearly any error out of a damaged file.
        raise Refusal("this PDF is damaged; open it and save it again") from None


def _fields(reader: pypdf.PdfReader) -> dict[str, str]:
    unpacked = 0
    for number in {number for number, _ in reader.xref_objStm.values()}:
        if isinstance(stream := reader.get_object(number), pypdf.generic.StreamObject):
            unpacked += len(stream.get_data())
        if unpacked > _MOST_UNPACKED:
            raise Refusal(_TOO_LARGE)
    fields: dict[str, str] = {}
    for count, field in enumerate(_widgets(reader)):
        if count > _MOST_FIELDS:
            raise Refusal(_TOO_LARGE)
        name, value = _inherited(field, "/T"), _inherited(field, "/V")
        if isinstance(name, str) and not fields.get(name):
            fields[name] = _text(value)
    return fields


def _widgets(reader: pypdf.PdfReader) -> Iterator[Any]:
    """Yield the pages' fields, and then the form's, since some editors save only one of these."""
    if len(reader.pages) > _MOST_PAGES:
        raise Refusal(_TOO_LARGE)
    form = _inherited(reader.root_object, "/AcroForm")
    lists = [_inherited(page, "/Annots") for page in reader.pages]
    for listed in (*lists, _inherited(form, "/Fields")):
        if isinstance(listed, list):
            yield from (entry.get_object() for entry in listed)


def _inherited(field: Any, key: str) -> Any:
    """Return a field's own value for a key, or else its parent's."""
    for _ in range(2):
        if not isinstance(field, dict):
            return None
        if key in field:
            return field[key]
        field = field["/Parent"] if "/Parent" in field else None  # noqa: SIM401 (`get` resolves nothing)
    return None


def _text(value: Any) -> str:
    if isinstance(value, pypdf.generic.NameObject):
        return "" if value in ("/Off", "/") else "Yes"
    if isinstance(value, pypdf.generic.StreamObject):
        value = pypdf.generic.create_string_object(value.get_data()[: 2 * _LONGEST_VALUE])
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    return str(value)[:_LONGEST_VALUE].strip() if isinstance(value, str | int | float) else ""
