"""The ZIP archive around a game, read so that no file can take more than its share of memory."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypeVar

from rules.refusal import Refusal, placed, refusing_invalid
from storage.user_data.game_files.layout import HEADER, FileEntry

E = TypeVar("E", bound=FileEntry)

MAX_EXPANDED_BYTES = 160 * 2**20
_MAX_FILES = 20_000
_DIRECTORY_ENTRY = b"PK\1\2"
_MAX_LINE_BYTES = 34 * 2**20
"""Room for a game's one largest table, which is a single string."""
_MAX_SKELETON_BYTES = 2**20
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"')
_NOT_A_GAME = "it is not a file from /game export. Upload the .zip just as it was downloaded"
_DAMAGED = "it is damaged or incomplete. If it came in several parts, attach them all"


class Writer:
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._zip = zipfile.ZipFile(self._buffer, "w", zipfile.ZIP_DEFLATED)

    def add(self, name: str, content: bytes) -> None:
        self._zip.writestr(name, content)

    def add_entries(self, kind: type[E], entries: Iterable[E]) -> None:
        with self._zip.open(kind.FILE, "w") as file:
            for count, entry in enumerate(entries, 1):
                if count > kind.MOST:
                    raise Refusal(f"A game's {kind.FILE} can hold at most {kind.MOST:,} entries.")
                file.write(entry.model_dump_json().encode() + b"\n")

    def finish(self) -> bytes:
        self._zip.close()
        return self._buffer.getvalue()


class Reader:
    """Also reads an archive that was unpacked and packed again, inside a folder."""

    def __init__(self, content: bytes) -> None:
        if not content.startswith(b"PK"):
            raise Refusal(_NOT_A_GAME)
        if content.count(_DIRECTORY_ENTRY) > _MAX_FILES:
            raise Refusal(f"it holds more than {_MAX_FILES:,} files")
        with _refusing_damage():
            self._zip = zipfile.ZipFile(io.BytesIO(content))
        files = {it.filename.replace("\\", "/"): it for it in self._zip.infolist()}
        if sum(it.file_size for it in files.values()) > MAX_EXPANDED_BYTES:
            raise Refusal(f"it unpacks to more than {MAX_EXPANDED_BYTES // 2**20} MB")
        headers = [name for name in files if name.rpartition("/")[2] == HEADER]
        if len(headers) != 1:
            raise Refusal(_NOT_A_GAME)
        folder = headers[0].removesuffix(HEADER)
        self._files = {
            name.removeprefix(folder): it for name, it in files.items() if name.startswith(folder)
        }

    @property
    def names(self) -> list[str]:
        return list(self._files)

    def read(self, name: str, limit: int) -> bytes:
        with self._open(name) as file:
            content = file.read(limit + 1)
        if len(content) > limit:
            raise Refusal(f"{name} is larger than {limit:,} bytes")
        return content

    def entries(self, kind: type[E]) -> Iterator[tuple[str, E]]:
        """Each with its place in the file, for the wording of a refusal."""
        with self._open(kind.FILE) as file:
            for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE_BYTES), b""), 1):
                # With room for the blank lines that an editor may have added.
                if number > kind.MOST + 100:
                    raise Refusal(f"{kind.FILE} has more than {kind.MOST:,} entries")
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    place = f"{kind.FILE}, line {number}"
                    with placed(place), refusing_invalid():
                        entry = kind.model_validate_json(_within_reason(line))
                    yield place, entry

    @contextmanager
    def _open(self, name: str) -> Iterator[io.BufferedReader]:
        if name not in self._files:
            raise Refusal(f"{name} is missing from it")
        # Only for these two can zipfile unpack a little at a time.
        if self._files[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{name} is packed in an unusual way. Use an ordinary ZIP (deflate)")
        if self._files[name].flag_bits & 1:
            raise Refusal("it is locked with a password. Pack it again without one")
        with _refusing_damage():
            file = self._zip.open(self._files[name])
        with file:
            yield io.BufferedReader(_Unpacking(file))


class _Unpacking(io.RawIOBase):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _refusing_damage():
            content = self._file.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)


def _within_reason(line: bytes) -> bytes:
    """Long text is cheap to parse, but millions of small values are not."""
    if len(line) > _MAX_SKELETON_BYTES:
        skeleton = _STRING.sub(b'""', line, count=_MAX_SKELETON_BYTES // 3)
        if len(skeleton) > _MAX_SKELETON_BYTES:
            raise Refusal("it is too large")
    return line


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        ValueError,
        NotImplementedError,
        OverflowError,
    ):
        raise Refusal(_DAMAGED) from None
