"""Reads an Excel workbook as rows of text, refusing one that would unpack to too much."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from rules.refusal import Refusal

MAX_UNPACKED_BYTES = 24 * 2**20
MAX_CELLS = 200_000
MAX_CHARACTERS = 8 * 2**20
_MAX_PARTS = 2_000
_MAX_TAGS = 5 * MAX_CELLS
# Blank rows and cells cost time too, and one far-off cell implies all those before it.
_MAX_ROWS = 200_000
_MAX_AREA = 3_000_000
_TOO_LARGE = f"the workbook is too large (the limit is {MAX_CELLS:,} cells); split it"
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "this is an old or locked Office file; save it as .xlsx, CSV or text",
    b"%PDF-": "this is a PDF; copy the text out of it and paste that",
    b"{\\rtf": "this is a rich text file; save it as plain text",
}


@dataclass(frozen=True, slots=True)
class Worksheet:
    name: str
    rows: list[tuple[int, list[str]]]
    """The number and the cells of each row that is not blank."""


def is_workbook(content: bytes) -> bool:
    """False for text. A document that is neither is refused by the name of its format."""
    for signature, advice in _NOT_TEXT.items():
        if content.startswith(signature):
            raise Refusal(advice)
    return content.startswith(b"PK\x03\x04")


def read_workbook(content: bytes) -> list[Worksheet]:
    """The visible sheets. A formula gives the value that was saved with it."""
    try:
        _check_archive(content)
        with warnings.catch_warnings(action="ignore"):  # of the features that openpyxl skips
            return list(_sheets(content))
    except (Refusal, ImportError):
        raise
    except Exception:  # A damaged file makes zipfile and openpyxl raise errors of any kind.
        raise Refusal("this workbook or archive is damaged; save it as CSV or text") from None


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise Refusal(_TOO_LARGE)
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal("this is not an Excel workbook; save it as CSV, .xlsx or plain text")
        tags = cells = 0
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            tags += xml.count(b"<") - xml.count(b"</")
            cells += xml.count(b"</c>")
        if tags > _MAX_TAGS or cells > MAX_CELLS:
            raise Refusal(_TOO_LARGE)


def _sheets(content: bytes) -> Iterator[Worksheet]:
    from openpyxl import load_workbook  # slow to import

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    rows_seen = area = characters = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Programs often state them wrongly
        rows = []
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [_text(value) for value in values]
            rows_seen, area = rows_seen + 1, area + len(cells)
            characters += sum(map(len, cells))
            if rows_seen > _MAX_ROWS or area > _MAX_AREA or characters > MAX_CHARACTERS:
                raise Refusal(_TOO_LARGE)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                rows.append((number, cells))
        yield Worksheet(sheet.title, rows)


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).replace("\xa0", " ").strip()
