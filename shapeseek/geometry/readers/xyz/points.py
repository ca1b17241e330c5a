"""The numbers in a text file of points, read a block of lines at a time."""

from itertools import islice
from typing import IO

import numpy as np

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import limits
from shapeseek.geometry.readers.clouds import CHUNK_ROWS
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.readers.fields import named_colours, unnamed_colours
from shapeseek.geometry.readers.source import Source
from shapeseek.geometry.readers.xyz.layout import SAMPLE_LINES, Layout, find_layout, sample, without_filler
from shapeseek.geometry.tables import open_text
from shapeseek.geometry.types import Geometry


def read(source: Source) -> Geometry:
    with open_text(source.open(), errors="replace") as stream:
        layout = find_layout(sample(stream))
        if layout is None:
            raise UnreadableFileError(
                "No line has three numbers for x, y and z. Save one point on each line."
            )
        points, extras = _read_table(stream, layout)
    if layout.names:
        others = [name for name in layout.names if name not in ("x", "y", "z")]
        colours = named_colours(dict(zip(others, extras.T, strict=True)))
    else:
        if extras.shape[1] in (1, 4) and _are_row_numbers(points[:, 0]):
            points, extras = np.column_stack([points[:, 1:], extras[:, 0]]), extras[:, 1:]
        colours = unnamed_colours(extras, source)
    return Geometry(points, colours=None if colours is None else any_range_to_rgba(colours))


def holds_points(source: Source) -> bool:
    """Whether the file begins with rows of numbers, under x, y and z or under no header at all."""
    with open_text(source.open(), errors="replace") as stream:
        lines = sample(stream)
    layout = find_layout(lines)
    if layout is None:
        return False
    if layout.names:  # a short list of named things with positions is not a scan
        return not layout.has_words or len(lines) > SAMPLE_LINES
    has_title = bool(without_filler("\n".join(lines[: layout.first_line])))
    is_long = len(lines) - layout.first_line >= 8
    return is_long and not has_title and not layout.has_words and len(layout.columns) <= 10


def _are_row_numbers(column: np.ndarray) -> bool:
    return len(column) > 3 and column[0] in (0, 1) and bool((np.diff(column) == 1).all())


def _read_table(stream: IO[str], layout: Layout) -> tuple[np.ndarray, np.ndarray]:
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


def _first_fault(lines: list[str], lines_before: int, layout: Layout) -> UnreadableFileError:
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
