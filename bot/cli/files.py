"""Reading the files named on a command line."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from rules.refusal import Refusal

MAX_FILE_BYTES = 32 * 2**20


def add_file_arguments(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("files", metavar="FILE", type=Path, nargs="+", help=what)
    parser.add_argument("--json", action="store_true", help="print one line of JSON per file")


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as fault:
        raise Refusal(f"cannot be read: {fault.strerror}") from None
    if len(content) > limit:
        raise Refusal(f"is larger than the limit of {limit // 2**20} MB")
    return content


def for_each_file(paths: Iterable[Path], report: Callable[[Path], str]) -> int:
    """Print each file's report, or one line on why there is none, and give the exit status."""
    status = 0
    for path in paths:
        try:
            print(report(path), flush=True)
        except Refusal as refusal:
            print(" ".join(f"{path}: {refusal}".splitlines()), file=sys.stderr)
            status = 1
    return status
