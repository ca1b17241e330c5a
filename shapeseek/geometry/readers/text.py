"""Numbers in text files, parsed a whole block of lines at a time."""

import codecs
import re
from dataclasses import dataclass

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers.runs import starts_of

NEWLINE, SPACE = b"\n "
_PLAIN_BLANKS = bytes.maketrans(b"\r\t\f\v\0\x1a", b"\n     ")
_INTEGER = rb"[-+]?\d+"
_REAL = rb"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)"


def normalise(content: bytes) -> bytes:
    """Text without a byte order mark, whose only blanks are spaces and line feeds, ending in one."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").translate(_PLAIN_BLANKS) + b"\n"


def strip_comments(text: bytes) -> bytes:
    return re.sub(rb"#[^\n]*", b"", text) if b"#" in text else text


def parse_numbers(text: bytes, dtype: type = np.float64) -> np.ndarray:
    if not text or text.isspace():  # numpy would read blanks as one number
        return np.empty(0, dtype)
    try:
        return np.fromstring(text, dtype, sep=" ")
    except ValueError as error:
        number = _INTEGER if dtype is np.int64 else _REAL
        culprit = re.search(rb"(?<!\S)(?!%b(?!\S))\S{1,30}" % number, text, re.IGNORECASE)
        word = culprit[0].decode(errors="replace") if culprit else "text"
        raise UnreadableFileError(
            f"The file has {word!r} where a number belongs. Export it again."
        ) from error


def word_starts(characters: np.ndarray) -> np.ndarray:
    filled = characters > SPACE
    filled[1:] &= characters[:-1] <= SPACE
    return np.flatnonzero(filled)


def count_by_line(characters: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """How many of the sorted `positions` fall on each line."""
    return np.diff(np.searchsorted(positions, np.flatnonzero(characters == NEWLINE)), prepend=0)


@dataclass(frozen=True)
class Rows:
    """Lines of numbers that may differ in length. Blank lines are left out."""

    values: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def parse(cls, text: bytes) -> "Rows":
        characters = np.frombuffer(text, np.uint8)
        sizes = count_by_line(characters, word_starts(characters))
        sizes = sizes[sizes > 0]
        return cls(parse_numbers(text), starts_of(sizes), sizes)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, lines: slice | np.ndarray) -> "Rows":
        return Rows(self.values, self.starts[lines], self.sizes[lines])

    @property
    def width(self) -> int:
        """How many numbers every line has at least."""
        return int(self.sizes.min()) if len(self) else 0

    def columns(self, start: int, stop: int) -> np.ndarray:
        if len(self) and self.width < stop:
            raise UnreadableFileError(
                f"A line has {self.width} numbers where {stop} are needed. "
                "The file may be cut short: export it again."
            )
        return self.values[self.starts[:, None] + np.arange(start, stop)]
