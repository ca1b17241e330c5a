"""Points as lines of text: XYZ, PTS, ASC, CSV and TXT."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.fields import CHUNK_ROWS, named_colours, unnamed_colours
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.tables import DELIMITERS, open_text, split_cells
from shapeseek.geometry.types import Geometry

_SAMPLE_SIZE = 2**14
_NUMBER = re.compile(r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
# Blank rows, comments, and the count that PTS puts before each scan.
_NO_POINT = re.compile(r'\n(?:[ \t;,|"\x1a]*(?:(?:#|//).*)?| *\d+ *)(?=\n)')
_AXIS_ALIASES = {"easting": "x", "east": "x", "northing": "y", "north": "y"} | dict.fromkeys(
    ("elevation", "height", "altitude"), "z"
)


@dataclass(frozen=True)
class _Layout:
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
        block = _NO_POINT.sub("", f"\n{block}\n").strip("\n")
        if not block:
            return np.empty((0, len(self.columns)))
        if self.delimiter != ",":
            block = block.replace(",", ".")
        # Between blanks a missing value shifts the rest, so there numpy must see that all rows are as long.
        columns = self.columns if self.delimiter or self.has_words else None
        table = np.loadtxt(
            block.split("\n"), delimiter=self.delimiter, usecols=columns, quotechar='"', ndmin=2
        )
        if table.shape[1] != len(self.columns):
            raise ValueError
        return table


def read(source: Source) -> Geometry:
    with open_text(source.open(), errors="replace") as stream:
        layout = _find_layout(_sample(stream))
        if layout is None:
            raise UnreadableFileError(
                "No line has three numbers for x, y and z. Save one point on each line."
            )
        points, extras = _read_table(stream, layout)
    if layout.names:
        others = [name for name in layout.names if name not in ("x", "y", "z")]
        colours = named_colours(dict(zip(others, extras.T, strict=True)))
    else:
        if (
            extras.shape[1] in (1, 4)
            and points[0, 0] in (0, 1)
            and len(points) > 3
            and (np.diff(points[:, 0]) == 1).all()
        ):
            points, extras = np.column_stack([points[:, 1:], extras[:, 0]]), extras[:, 1:]  # numbered rows
        colours = unnamed_colours(extras, source)
    return Geometry(points, colours=None if colours is None else any_range_to_rgba(colours))


def holds_points(source: Source) -> bool:
    """Whether the file begins with many rows of numbers, under x, y and z or under no header at all."""
    with open_text(source.open(), errors="replace") as stream:
        lines = _sample(stream)
    layout = _find_layout(lines)
    if layout is None or layout.names:
        return layout is not None
    if layout.has_words or layout.first_line > 0 or len(layout.columns) > 10:
        return False
    return (
        sum(_number_pattern(line, layout.delimiter).count(True) == len(layout.columns) for line in lines) >= 8
    )


def _sample(stream: IO[str]) -> list[str]:
    start = stream.read(_SAMPLE_SIZE)
    stream.seek(0)
    return start.split("\n")[: -1 if len(start) == _SAMPLE_SIZE else None]


def _number_pattern(line: str, delimiter: str | None) -> tuple[bool, ...]:
    return tuple(bool(_NUMBER.fullmatch(cell)) for cell in split_cells(line.partition("#")[0], delimiter))


def _find_layout(lines: list[str]) -> _Layout | None:
    rows = [(n, line) for n, line in enumerate(lines[:200]) if not line.lstrip().startswith("//")]
    # Blanks come before commas, because "1,5 2,5 3,5" is three numbers with decimal commas.
    for delimiter in (";", "|", None, "\t", ","):
        patterns = {n: pattern for n, line in rows if sum(pattern := _number_pattern(line, delimiter)) >= 3}
        if 2 * len(patterns) > sum(
            line.strip(DELIMITERS + ' "')[:1].isdigit() for _, line in rows[min(patterns, default=0) :]
        ):
            break
    else:
        return None
    usual = Counter(patterns.values()).most_common(1)[0][0]
    # A title begins with a word. A faulty first row does not, and must be reported rather than skipped.
    first = next(
        n
        for n, line in rows
        if patterns.get(n) == usual or _number_pattern(line, delimiter)[:2] == (True, True)
    )
    columns = [n for n, is_number in enumerate(usual) if is_number]
    for line in reversed(lines[:first]):
        names = _column_names(line, delimiter, len(usual))
        if len(names) == len(usual) and all([names[n] for n in columns].count(axis) == 1 for axis in "xyz"):
            return _Layout(first, delimiter, columns, [names[n] for n in columns], line, not all(usual))
    return _Layout(first, delimiter, columns, [], None, not all(usual))


def _column_names(line: str, delimiter: str | None, width: int) -> list[str]:
    """Lower case, and without units or prefixes: `//X (m)`, `pos_x` and `Easting` are all `x`."""
    bare = re.sub(r" *[(\[].*?[)\]]", "", line.lstrip("/#% ").lower())
    cells = split_cells(bare, delimiter)
    cells = cells if len(cells) >= width else re.split(r"[\s,;]+", bare.strip())
    cells = [
        re.sub(r"^(?:pos|position|point|coord)[ _.]?(?=[xyz]$)|[ _](?:m|mm|coord\w*)$", "", c) for c in cells
    ]
    names = [cell if _AXIS_ALIASES.get(cell) in cells else _AXIS_ALIASES.get(cell, cell) for cell in cells]
    return names[:width]


def _read_table(stream: IO[str], layout: _Layout) -> tuple[np.ndarray, np.ndarray]:
    """The (N, 3) points, and the other columns."""
    axes = [layout.names.index(axis) for axis in "xyz"] if layout.names else [0, 1, 2]
    others = [n for n in range(len(layout.columns)) if n not in axes]
    points, extras, line_number = [], [], layout.first_line
    body = islice(stream, layout.first_line, None)
    while lines := list(islice(body, CHUNK_ROWS)):
        try:
            table = layout.parse("".join(lines))
        except ValueError:
            raise _first_fault(lines, line_number, layout) from None
        points.append(table[:, axes])
        extras.append(table[:, others])
        line_number += len(lines)
        limits.check_counts(points=line_number)
    return np.ascontiguousarray(np.concatenate(points)), np.concatenate(extras)


def _first_fault(lines: list[str], lines_before: int, layout: _Layout) -> UnreadableFileError:
    while len(lines) > 1:
        half = len(lines) // 2
        try:
            layout.parse("".join(lines[:half]))
            lines, lines_before = lines[half:], lines_before + half
        except ValueError:
            lines = lines[:half]
    return UnreadableFileError(
        f"Line {lines_before + 1} lacks the {len(layout.columns)} plain numbers that the other points have: "
        f"{lines[0].strip()[:60]!r}. Correct or remove it."
    )
