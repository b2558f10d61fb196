"""Damaged files are read or refused, and huge ones are refused within the worker's memory."""

import json
import random
import zlib

import pytest

from rules.creatures import read_creatures
from rules.refusal import Refusal
from storage.engine.worker_process import WorkerProcess
from tests.rules.character_files.fuzzing import check, damaged
from tests.rules.character_files.samples import beyond_fighter


def test_damaged_files_are_read_or_refused():
    rng = random.Random(1)
    assert 60 < sum(check(damaged(rng)) for _ in range(150)) < 150


def raw_pdf(catalog):
    head = b"%PDF-1.4\n1 0 obj\n" + catalog + b"\nendobj\n"
    table = b"xref\n0 2\n0000000000 65535 f \n0000000009 00000 n \n"
    return head + table + b"trailer\n<</Root 1 0 R/Size 2>>\nstartxref\n%d\n%%%%EOF\n" % len(head)


def packed_pdf(catalog):
    """Return one whose catalog is in a compressed stream of objects."""
    data = zlib.compress(b"1 0 " + catalog)
    head = b"%%PDF-1.5\n2 0 obj\n<</Type/ObjStm/N 1/First 4/Filter/FlateDecode/Length %d>>" % len(
        data
    )
    head += b"\nstream\n" + data + b"\nendstream\nendobj\n"
    table = b"3 0 obj\n<</Type/XRef/W[1 1 1]/Index[1 2]/Size 4/Root 1 0 R/Length 6>>\nstream\n"
    table += b"\2\2\0\1\x09\0\nendstream\nendobj\n"
    return head + table + b"startxref\n%d\n%%%%EOF\n" % len(head)


def catalog_with(junk):
    return b"<</Type/Catalog/Pages<</Type/Pages/Count 0/Kids[]>>/Junk " + junk + b">>"


HUGE = {
    "deep JSON": lambda: b'{"baseHitPoints": ' + b"[" * 200_000,
    "wide JSON": lambda: b'{"type": "character", "a": [' + b"{}," * 2_500_000 + b"{}]}",
    "long list": lambda: json.dumps(beyond_fighter(inventory=[{}] * 50_000)).encode(),
    "oversized PDF": lambda: raw_pdf(b" " * 9_000_000),
    "deep PDF": lambda: raw_pdf(catalog_with(b"[" * 100_000 + b"]" * 100_000)),
    "wide PDF": lambda: raw_pdf(catalog_with(b"[" + (b"[" + b"0 " * 1000 + b"]") * 3000 + b"]")),
    "PDF bomb": lambda: packed_pdf(catalog_with(b"[" + b"0 " * 20_000_000 + b"]")),
}


@pytest.fixture(scope="module")
def small_worker():
    worker = WorkerProcess(megabytes=200)
    yield worker
    worker.stop()


@pytest.mark.parametrize("kind", HUGE)
def test_a_huge_file_is_refused_by_its_reader(small_worker, kind):
    with pytest.raises(Refusal, match=r"too deeply|more than|no character has|limit of 8 MB"):
        small_worker.call(read_creatures, (HUGE[kind](),), 60)
