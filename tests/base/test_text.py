"""Encodings, tidy names and near misses."""

import codecs
import io
import unicodedata
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES
from risus_gym.base.text import clean, decode, did_you_mean, fold, read_text, shorten

TEXT = "Éclusière “Zoé” – (4)\nPoet (1)\n"
quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.mark.parametrize(("mark", "encoding"), [("", "utf-8"), *product("\ufeff", ["utf-8", "utf-16-le", "utf-16-be"])])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_unicode_files(mark, encoding, line_end):
    assert decode((mark + TEXT.replace("\n", line_end)).encode(encoding), "a.txt").text == TEXT


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("cp1252"),
        codecs.BOM_UTF32_LE + TEXT.encode("utf-32-le"),
        codecs.BOM_UTF32_BE + TEXT.encode("utf-32-be"),
    ],
)
def test_other_encodings(data):
    assert decode(data, "a.txt").text == TEXT


@pytest.mark.parametrize(
    "text", ["▪ Viking (4)", "Ödön: Évêque (4)", "Élan: Épée (4)", "Zoë – Curé (3)", "Иван: Поэт (2)"]
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_sheet_reads_back_as_it_was_saved(text, encoding):
    saved = text.encode(encoding, "ignore")
    assert decode(saved, "a.txt").text == saved.decode(encoding)


@pytest.mark.parametrize("data", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_is_empty_text(data):
    assert decode(data, "a.txt").text == ""


@pytest.mark.parametrize("data", [b"PK\x03\x04\x14\0\0\0\x08\0\x9d", bytes(range(256)), bytes(64)])
def test_binary_files_are_refused(data):
    with pytest.raises(RisusError, match=r"a\.bin is not a plain text file"):
        decode(data, "a.bin")


def test_size_limit(tmp_path):
    path = tmp_path / "big.txt"
    path.write_bytes(b"a" * MAX_FILE_BYTES)
    assert len(read_text(path)) == MAX_FILE_BYTES
    path.write_bytes(b"a" * (MAX_FILE_BYTES + 1))
    with pytest.raises(RisusError, match=r"big\.txt is too large"):
        read_text(path)


def test_unreadable_paths_are_named(tmp_path):
    with pytest.raises(RisusError, match=r"gone\.txt: no such file"):
        read_text(tmp_path / "gone.txt")
    with pytest.raises(RisusError, match="is a folder"):
        read_text(tmp_path)
    with pytest.raises(RisusError, match="can't be read"):
        read_text(tmp_path / "a\0b")


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert read_text("-") == TEXT
    monkeypatch.setattr("sys.stdin", io.StringIO(TEXT))
    assert read_text("-") == TEXT


def test_reading_stops_just_past_the_limit(monkeypatch):
    stream = io.BytesIO(b"a" * 2 * MAX_FILE_BYTES)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stream))
    with pytest.raises(RisusError, match="Standard input is too large"):
        read_text("-")
    assert stream.tell() == MAX_FILE_BYTES + 1


def test_clean():
    assert clean(" Zoe\u0301\xa0\t the\u200b \u202eBold\x1b\n") == "Zoé the Bold"
    assert clean("a\ud800") == "a\ufffd"


@quick
@given(st.text(st.characters(exclude_categories=())))
def test_clean_text_is_safe_and_stays_clean(text):
    cleaned = clean(text)
    assert clean(cleaned) == cleaned
    assert not {unicodedata.category(char) for char in cleaned} & {"Cc", "Cs", "Zl", "Zp"}


def test_fold():
    assert fold("  BOSUN’S  Éclusie\u0300re ") == fold("bosun's eclusiere")
    assert fold("Agent 7") != fold("Agent 8")


def test_did_you_mean():
    choices = ["Viking", "Public Domain Super Hero"]
    assert did_you_mean("VIKNG", choices) == ' Did you mean "Viking"?'
    assert did_you_mean("hero", choices) == ' Did you mean "Public Domain Super Hero"?'
    assert did_you_mean("x" * MAX_FILE_BYTES, choices) == ""


def test_shorten():
    assert shorten(" Poet\x07 ") == "Poet"
    assert shorten("a" * 1000) == "a" * 57 + "..."


@pytest.mark.parametrize(("encoding", "said"), [("cp1252", "windows-1252"), ("utf-16", "utf-16le")])
def test_a_file_that_is_not_utf_8_is_said_to_be_so(tmp_path, encoding, said):
    (tmp_path / "a.txt").write_text(TEXT, encoding)
    with pytest.warns(UnicodeWarning, match=f"a.txt is not UTF-8, and was read as {said}"):
        assert read_text(tmp_path / "a.txt") == TEXT
    assert decode(TEXT.encode("utf-8-sig"), "a.txt").note == ""
