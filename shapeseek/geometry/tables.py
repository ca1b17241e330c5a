"""Text tables as people type them and spreadsheets save them: lists, CSVs and columns of numbers."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import IO

from shapeseek.errors import ShapeseekError

DELIMITERS = "\t;,|"
_PLURALS = {"query": "queries", "class": "classes", "category": "categories"}
_LIST_HEADINGS = {
    spelling: word
    for word in ("label", "query", "class", "category", "name", "text", "description", "prompt", "sentence")
    for spelling in (word, _PLURALS.get(word, f"{word}s"))
}
_MAX_TITLE_ROWS = 5


def open_text(stream: IO[bytes], *, errors: str = "strict") -> IO[str]:
    """UTF-8, or UTF-16 where a byte order mark says so, with line ends of any kind."""
    is_utf16 = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    stream.seek(0)
    return io.TextIOWrapper(stream, "utf-16" if is_utf16 else "utf-8-sig", errors)


def split_cells(line: str, delimiter: str | None) -> list[str]:
    """One line's cells, without quotes, padding or empty cells at the end. None splits at blanks."""
    if delimiter is None:
        return line.split()
    return _trim(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []))


def read_lines(source: Path | bytes) -> list[str]:
    """The entries of a list with one to a line, such as labels or queries.

    Blank lines and `#` comments are left out, as is a heading such as `label` with any title above it.
    """
    text, name = _read_text(source)
    lines = ["" if _is_filler(line) else line.strip() for line in text.split("\n")]
    entries = _entries_under_heading(lines, name)
    if entries is None:
        entries = _bare_entries([line for line in lines if line], name)
    if not (entries := [" ".join(entry.split()) for entry in entries if entry]):
        raise ShapeseekError(f"{name} has no entries. Put one on each line.")
    return entries


def read_labels(source: Path | bytes) -> list[str]:
    """As `read_lines`, but a lone entry is split at its commas, as if it had been typed."""
    entries = read_lines(source)
    return entries[0].split(",") if len(entries) == 1 else entries


def read_records(
    source: Path | bytes, columns: Sequence[str], optional: Sequence[str] = ()
) -> list[dict[str, str]]:
    """The named columns of a CSV, row by row. Its header may follow a title, in any order and letter case."""
    text, name = _read_text(source)
    lines = text.split("\n")
    for (start, line), delimiter in product(enumerate(lines), DELIMITERS):
        header = [_heading(cell) for cell in split_cells(line, delimiter)]
        if all(_heading(column) in header for column in columns):
            places = _places(header, [*columns, *optional], name)
            rows = _rows_below(lines, start, delimiter, name)
            return [{column: row[place] for column, place in places.items()} for row in rows]
    raise ShapeseekError(f"{name} has no header row with the columns {', '.join(columns)}. Add one.")


def _places(header: list[str], columns: Sequence[str], name: str) -> dict[str, int]:
    """Of those columns that the header has."""
    for column in columns:
        if header.count(_heading(column)) > 1:
            raise ShapeseekError(f"{name} has two columns headed {column!r}. Rename one.")
    return {column: header.index(_heading(column)) for column in columns if _heading(column) in header}


def _rows_below(lines: list[str], header_line: int, delimiter: str, name: str) -> list[list[str]]:
    """Rows as wide as the header. Empty rows, comments and repeats of the header are left out."""
    header = split_cells(lines[header_line], delimiter)
    body = (f"{line}\n" for line in lines[header_line + 1 :])
    reader = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
    rows, next_line = [], header_line + 1
    for cells in reader:
        first, next_line = next_line, header_line + 1 + reader.line_num
        row, where = _trim(cells), f"{name}, line {first + 1},"
        if not row or row == header or (row[0].startswith("#") and len(row) < len(header)):
            continue
        if next_line > first + 1 and "".join(lines[first:next_line]).count('"') % 2:
            raise ShapeseekError(f"{where} opens a quotation mark that is never closed. Close it.")
        if len(row) > len(header) or len(cells) < len(header):
            raise ShapeseekError(
                f"{where} has {len(row)} cells where the header has {len(header)}. "
                f"Give it one for each column, with double quotes around text that holds {delimiter!r}."
            )
        rows.append(row + [""] * (len(header) - len(row)))
    return rows


def _is_filler(line: str) -> bool:
    """Excel may write `sep=;` first, and a list that was pasted from a chat has fences around it."""
    return not line.strip(DELIMITERS + ' "\xa0') or line.lstrip().startswith(("#", "sep=", "```"))


def _entries_under_heading(lines: list[str], name: str) -> list[str] | None:
    filled = [(number, line) for number, line in enumerate(lines) if line]
    # Below the first line, only a title (words, not a word) tells a heading from an entry named "text".
    may_have_title = filled and len(filled[0][1].strip(DELIMITERS).split()) > 1
    for number, line in filled[: _MAX_TITLE_ROWS if may_have_title else 1]:
        delimiter = max(DELIMITERS, key=line.count)
        header = [_LIST_HEADINGS.get(_heading(cell)) for cell in split_cells(line, delimiter)]
        place = next((header.index(word) for word in _LIST_HEADINGS.values() if word in header), None)
        if place is not None:
            # In a single column, a comma is part of the entry.
            rows = _rows_below(lines, number, delimiter if len(header) > 1 else "\t", name)
            return [row[place].strip(DELIMITERS) for row in rows]
    return None


def _bare_entries(lines: list[str], name: str) -> list[str]:
    if lines and (all(len(split_cells(line, ";")) > 1 for line in lines) or "\t" in lines[-1]):
        raise ShapeseekError(
            f"{name} has several columns, as in {lines[-1]!r}. "
            "Put one entry on each line, or head the right column `label` or `query`."
        )
    entries = [_unquote(line) for line in lines]
    return entries[1:] if entries and entries[0].endswith(":") else entries


def _read_text(source: Path | bytes) -> tuple[str, str]:
    """The text, and what to call it in a message."""
    name = "The file" if isinstance(source, bytes) else str(source)
    try:
        content = source if isinstance(source, bytes) else source.read_bytes()
        text = open_text(io.BytesIO(content)).read()
    except OSError as error:
        raise ShapeseekError(f"{name} cannot be opened: {error.strerror}. Check the path.") from error
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ShapeseekError(f"{name} is not UTF-8 text (line {line}). Save it as UTF-8.") from error
    if "\0" in text or max(map(len, text.split("\n"))) > csv.field_size_limit():
        raise ShapeseekError(f"{name} is not a text table. Save it as UTF-8 text or CSV.")
    return text.replace("\ufeff", "").rstrip("\x1a"), name


def _heading(cell: str) -> str:
    return re.sub(r"[\s_-]+", " ", cell.casefold()).strip(" #:")


def _trim(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquote(line: str) -> str:
    entry = line.strip(DELIMITERS + " ")
    is_quoted = re.fullmatch(r'"(?:[^"]|"")*"', entry)
    return entry[1:-1].replace('""', '"').strip() if is_quoted else entry
