"""How a text file of points is laid out, told from its first lines."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import IO

import numpy as np

from shapeseek.geometry.tables import DELIMITERS, split_cells

_SAMPLE_SIZE = 2**14
SAMPLE_LINES = 100
_NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?|\d*[.,]\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
# These count as numbers so that they are refused. As words they would be skipped, and shift the axes.
_FORMATTED_NUMBER = re.compile(
    r"-?\d{1,3}(?:[,.'\s]\d{3})+(?:[.,]\d+)?"  # 1,200.5
    r"|\N{MINUS SIGN}[\d.,]+|\([\d.,]+\)|[\d.,]+-"  # other ways to write -1.5
)
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*|//.*")  # #N/A and #DIV/0! are a spreadsheet's missing values
_FILLER = re.compile(r'\n(?:[ \t;,|"\x1a]*| *\d+ *)(?=\n)')  # empty rows, and PTS's count before each scan
_UNIT = re.compile(r" *[(\[].*?[)\]]")
_AXIS_DECORATION = re.compile(r"^(?:pos|position|point|coord)[ _.]?(?=[xyz]$)|[ _](?:m|mm|coord\w*)$")
_MAP_NAMES = {"x": ("easting", "east"), "y": ("northing", "north"), "z": ("elevation", "height", "altitude")}
_AXIS_ALIASES = {name: axis for axis, names in _MAP_NAMES.items() for name in names}


@dataclass(frozen=True)
class Layout:
    first_line: int
    delimiter: str | None
    columns: list[int]
    """Those that hold numbers."""
    names: list[str]
    """Of those columns; empty if no header names x, y and z."""
    header: str | None
    has_words: bool

    def parse(self, block: str) -> np.ndarray:
        if self.header:  # files that were joined repeat it
            block = block.replace(self.header + "\n", "\n")
        block = without_filler(block)
        if not block:
            return np.empty((0, len(self.columns)))
        if self.delimiter != ",":
            block = block.replace(",", ".")
        # Between blanks a missing value shifts the rest, so there numpy must see that all rows are as long.
        columns = self.columns if self.delimiter or self.has_words else None
        lines = block.split("\n")
        table = np.loadtxt(
            lines, delimiter=self.delimiter, usecols=columns, quotechar='"', comments=None, ndmin=2
        )
        if table.shape[1] != len(self.columns):
            raise ValueError
        return table


def without_filler(block: str) -> str:
    block = _COMMENT.sub("", block) if "#" in block or "//" in block else block
    return _FILLER.sub("", f"\n{block}\n").strip("\n")


def sample(stream: IO[str]) -> list[str]:
    start = stream.read(_SAMPLE_SIZE)
    stream.seek(0)
    return start.split("\n")[: -1 if len(start) == _SAMPLE_SIZE else None]


def _number_pattern(line: str, delimiter: str | None) -> tuple[bool, ...]:
    cells = split_cells(_COMMENT.sub("", line), delimiter)
    return tuple(bool(_NUMBER.fullmatch(cell) or _FORMATTED_NUMBER.fullmatch(cell)) for cell in cells)


def _usual_pattern(lines: list[str], delimiter: str | None) -> tuple[tuple[bool, ...], int]:
    """Which cells hold numbers in most rows, and how many numbers those rows have between them."""
    patterns = Counter(_number_pattern(line, delimiter) for line in lines)
    scored = [(pattern, rows * sum(pattern)) for pattern, rows in patterns.items() if sum(pattern) >= 3]
    return max(scored, key=lambda pair: pair[1], default=((), 0))


def find_layout(lines: list[str]) -> Layout | None:
    rows = lines[:SAMPLE_LINES]
    usual_patterns = {option: _usual_pattern(rows, option) for option in (None, *DELIMITERS)}
    delimiter = max(usual_patterns, key=lambda option: usual_patterns[option][1])
    usual, _ = usual_patterns[delimiter]
    if not usual:
        return None

    def is_point(line: str) -> bool:
        """Even a faulty one, which must be reported rather than skipped as a title."""
        pattern = _number_pattern(line, delimiter)
        return pattern[:2] == (True, True) or (len(pattern) == len(usual) and sum(pattern) >= sum(usual) - 1)

    first = next(n for n, line in enumerate(rows) if is_point(line))
    columns = [n for n, is_number in enumerate(usual) if is_number]
    for line in reversed(lines[:first]):
        names = _column_names(line, delimiter, len(usual))
        if len(names) == len(usual) and all([names[n] for n in columns].count(axis) == 1 for axis in "xyz"):
            return Layout(first, delimiter, columns, [names[n] for n in columns], line, not all(usual))
    return Layout(first, delimiter, columns, [], None, not all(usual))


def _column_names(line: str, delimiter: str | None, width: int) -> list[str]:
    """Lower case, and without units or prefixes: `//X (m)`, `pos_x` and `Easting` are all `x`."""
    bare = _UNIT.sub("", line.lstrip("/#% ").lower())
    cells = split_cells(bare, "\t" if "\t" in bare else delimiter)
    cells = cells if len(cells) >= width else re.split(r"[\s,;]+", bare.strip())
    cells = [_AXIS_DECORATION.sub("", cell.strip('"')) for cell in cells[:width]]
    return [cell if _AXIS_ALIASES.get(cell) in cells else _AXIS_ALIASES.get(cell, cell) for cell in cells]
