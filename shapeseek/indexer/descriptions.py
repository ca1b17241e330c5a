"""Importing the descriptions that a user already has."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from shapeseek.geometry.tables import read_records
from shapeseek.indexer.results import ImportReport
from shapeseek.store import notes, sources
from shapeseek.store.batches import batched
from shapeseek.store.database import Database
from shapeseek.store.paths import AnyPath, absolute
from shapeseek.store.records import Failure

_BATCH = 256


def import_descriptions(
    database: Database, table: AnyPath | bytes, embed: Callable[[Sequence[str]], np.ndarray], *, replace: bool
) -> ImportReport:
    source = table if isinstance(table, bytes) else Path(absolute(table))
    records = read_records(source, ("path", "description"))
    paths = {record["path"] for record in records}
    with database.read() as connection:
        matches = _resolve(connection, paths, [] if isinstance(source, bytes) else [source.parent])
    ids = {path: min(found) for path, found in matches.items() if len(found) == 1}
    texts_of: dict[int, set[str]] = defaultdict(set)
    for record in records:
        if record["path"] in ids:
            texts = texts_of[ids[record["path"]]]  # even with no text, `replace` applies to it
            if text := " ".join(record["description"].split()):
                texts.add(text)

    pairs = [(file_id, text) for file_id, texts in texts_of.items() for text in sorted(texts)]
    imported = sum(_add_new(database, batch, embed) for batch in batched(pairs, _BATCH))
    if replace:
        with database.write() as connection:
            notes.keep_only_descriptions(connection, texts_of)
    failed = tuple(_failure(path, len(matches[path])) for path in sorted(paths - ids.keys()))
    return ImportReport(imported, len(pairs) - imported, failed)


def _resolve(connection: Connection, paths: Collection[str], own_folders: list[Path]) -> dict[str, set[int]]:
    """A relative path may start at the table's folder, else at the current one, else at any indexed one."""
    matches: dict[str, set[int]] = {path: set() for path in paths}
    indexed = [Path(source.path) for source in sources.remembered(connection)]
    for bases in (own_folders, [Path.cwd()], indexed):
        unmatched = [path for path, ids in matches.items() if path and not ids]
        for base in bases:
            spelled = {path: absolute(base / path.replace("\\", "/")) for path in unmatched}
            found = notes.file_ids(connection, spelled.values())
            for path, full in spelled.items():
                if full in found:
                    matches[path].add(found[full])
    return matches


def _failure(path: str, matches: int) -> Failure:
    if matches:
        return Failure(path, f"{matches} indexed folders have a file of this name. Give its full path.")
    return Failure(path or "(a row with no path)", "No item of the library has this path.")


def _add_new(
    database: Database, pairs: Sequence[tuple[int, str]], embed: Callable[[Sequence[str]], np.ndarray]
) -> int:
    with database.read() as connection:
        new = notes.unknown_descriptions(connection, pairs)
    if texts := list(dict.fromkeys(text for _, text in new)):
        vectors = dict(zip(texts, embed(texts), strict=True))
        with database.write() as connection:
            notes.add_descriptions(connection, new, vectors)
    return len(new)
