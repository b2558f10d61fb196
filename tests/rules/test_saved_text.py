import codecs

import pytest

from rules.refusal import Refusal
from rules.rulebooks.reader import read_rulebook, shipped
from rules.saved_files import read_text

SHORT_TEXTS = ["", "é", "Zürich", "3–5", "“Ça va?” £5 … ½", "naïve café\nœuf", "Åsa’s €2"]


@pytest.mark.parametrize("text", SHORT_TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_short_texts_read_the_same_in_every_encoding(text, encoding):
    assert read_text(text.encode(encoding)) == text


def test_big_endian_utf16():
    assert read_text(codecs.BOM_UTF16_BE + "竜 🐉".encode("utf-16-be")) == "竜 🐉"


def test_line_endings_become_newlines():
    assert read_text(b"one\r\ntwo\rthree\n") == "one\ntwo\nthree\n"


def test_a_binary_file_is_refused():
    with pytest.raises(Refusal, match="not a text file"):
        read_text(b"PK\x03\x04\x14\x00\x06\x00")


@pytest.mark.parametrize("form", ["```toml\n{}\n```\n", "\n```\n{}```", "~~~\n{}\n~~~", "{}"])
def test_a_pasted_rulebook_reads_as_a_clean_one(form):
    clean = shipped("2d6")
    pasted = read_rulebook(form.format(clean.text.replace(" ", "\xa0")))
    assert pasted.text.strip() == clean.text.strip()
