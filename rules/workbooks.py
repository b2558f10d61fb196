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
    b"\x89PNG": "this is a PNG picture; give the text itself",
    b"\xff\xd8\xff": "this is a JPEG picture; give the text itself",
    b"GIF89a": "this is a GIF picture; give the text itself",
    b"Rar!\x1a": "this is a RAR archive; unpack it, and give one of its files",
    b"7z\xbc\xaf": "this is a 7z archive; unpack it, and give one of its files",
    b"\x1f\x8b": "this is a gzip archive; unpack it, and give the file inside",
    b"SQLite format 3\0": "this is a database; export from it as CSV or text",
}
# Each of these is a ZIP archive, known by the start of a part's name or by its `mimetype`.
_ARCHIVES = {
    "word/": "this is a Word document (.docx); paste its text, or save it as plain text",
    "ppt/": "this is a PowerPoint presentation (.pptx); paste its text",
    "xl/workbook.bin": "this is a binary Excel workbook (.xlsb); save it as .xlsx or CSV",
    "Index/": "this is a Pages or Numbers file; export it as plain text, .xlsx or CSV",
    "application/vnd.oasis.opendocument.text": (
        "this is an OpenDocument text (.odt); paste its text, or save it as plain text"
    ),
    "application/vnd.oasis.opendocument.spreadsheet": (
        "this is an OpenDocument spreadsheet (.ods); save it as .xlsx or CSV"
    ),
    "application/epub": "this is an EPUB book; paste its text",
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
        if "xl/workbook.xml" not in archive.namelist():
            raise Refusal(_advice_for(archive))
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            raise Refusal(_TOO_LARGE)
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


def _advice_for(archive: zipfile.ZipFile) -> str:
    signs = archive.namelist()
    if "mimetype" in signs and archive.getinfo("mimetype").compress_type == zipfile.ZIP_STORED:
        with archive.open("mimetype") as file:
            signs.append(file.read(100).decode("latin-1"))
    for start, advice in _ARCHIVES.items():
        if any(sign.startswith(start) for sign in signs):
            return advice
    return "this is a ZIP archive; unpack it, and give one of its files"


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
