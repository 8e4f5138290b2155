"""Text as people save and type it: encodings, tidy names and near misses."""

import codecs
import os
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from risus_gym.base.errors import RisusError
from risus_gym.base.limits import MAX_FILE_BYTES, MAX_NAME_LENGTH

_QUOTE_LENGTH = 60

_ENCODINGS = ["utf-8", "windows-1252"]  # in the order tried, for a file with no byte order mark

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,40}m")  # left in text that was copied from a terminal

# Controls that aren't white space, soft hyphens, zero-width characters and bidirectional marks.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufeff\ufff9-\ufffb\ufffe\uffff\U000e0000-\U000e007f]"
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ´`", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
)


class Decoded(NamedTuple):
    """The text of a file."""

    text: str  # with LF line ends
    note: str  # a sentence on its encoding, unless that is UTF-8


def decode(data: bytes, source: str) -> Decoded:
    """Return the text in a file's bytes.

    Raises `RisusError`, naming the file as `source`, if it is too large or is not text.
    """
    from bs4.dammit import UnicodeDammit

    if len(data) > MAX_FILE_BYTES:
        raise RisusError(f"{source} is too large: the limit is {MAX_FILE_BYTES / 1e6:g} MB.")
    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):  # the library takes an empty text for a failure
        return Decoded("", "")
    decoded = UnicodeDammit(data, user_encodings=_ENCODINGS)
    text = decoded.unicode_markup
    if text is None or "\0" in text or decoded.contains_replacement_characters:
        raise RisusError(f"{source} is not a plain text file. Save it as UTF-8 text.")
    encoding = decoded.original_encoding
    note = "" if encoding == "utf-8" else f"{source} is not UTF-8, and was read as {encoding}."
    return Decoded(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), note)


def read_text(path: str | os.PathLike[str]) -> str:
    """Return the text of a file, or of standard input for "-", and warn if it is not UTF-8.

    Raises `RisusError` if it cannot be read.
    """
    name = os.fspath(path)
    source = "Standard input" if name == "-" else clean(name)
    try:
        data = _read_stdin() if name == "-" else _read_file(name)
    except FileNotFoundError:
        raise RisusError(f"{source}: no such file.") from None
    except (OSError, ValueError) as error:
        if os.path.isdir(name):
            raise RisusError(f"{source} is a folder, not a file.") from None
        reason = getattr(error, "strerror", None) or str(error)
        raise RisusError(f"{source} can't be read: {reason.lower()}.") from None
    text, note = decode(data, source)
    if note:
        warnings.warn(note, UnicodeWarning, stacklevel=2)
    return text


def _read_file(name: str) -> bytes:
    with open(name, "rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _read_stdin() -> bytes:
    if sys.stdin is None:
        raise OSError("it is closed")
    if not hasattr(sys.stdin, "buffer"):  # notebooks and IDEs swap in a text-only stream
        return sys.stdin.read(MAX_FILE_BYTES + 1).encode("utf-8", "replace")
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)


def clean(text: str) -> str:
    """One line that is safe to print: composed accents, single plain spaces, nothing invisible."""
    text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", _COLOUR_CODE.sub("", text)))
    return unicodedata.normalize("NFC", " ".join(text.split()))


@lru_cache(maxsize=1024)  # a scenario compares the same few names again and again
def fold(text: str) -> str:
    """A key for comparing names that ignores case, accents, stray spaces and the style of quotes."""
    text = unicodedata.normalize("NFKD", clean(text).translate(_PLAIN)).casefold()
    return " ".join(_ACCENT.sub("", text).translate(_PLAIN).split())


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """' Did you mean "X"?' for the choice nearest to `word`, or '' if none is near."""
    from difflib import get_close_matches

    key = fold(word[:MAX_NAME_LENGTH])
    by_key = {fold(choice[:MAX_NAME_LENGTH]): choice for choice in choices}
    near = get_close_matches(key, by_key, n=1) or [
        other for other in by_key if min(len(key), len(other)) >= 3 and (key in other or other in key)
    ]
    return f' Did you mean "{clean(by_key[near[0]])}"?' if near else ""


def shorten(text: str) -> str:
    """`text`, cleaned and cut to a length that suits an error message."""
    text = clean(text)
    return text if len(text) <= _QUOTE_LENGTH else text[: _QUOTE_LENGTH - 3].rstrip() + "..."
