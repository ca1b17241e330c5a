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
        ids = _resolve(connection, paths, [] if isinstance(source, bytes) else [source.parent])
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
    unknown = sorted(paths - ids.keys())
    failed = tuple(Failure(path, "No item of the library has this path.") for path in unknown)
    return ImportReport(imported, len(pairs) - imported, failed)


def _resolve(connection: Connection, paths: Collection[str], own_folders: list[Path]) -> dict[str, int]:
    """A relative path may start at the table's folder, at the current one, or at an indexed one."""
    ids: dict[str, int] = {}
    indexed = [Path(source.path) for source in sources.remembered(connection)]
    for base in (*own_folders, Path.cwd(), *indexed):
        spelled = {path: absolute(base / path.replace("\\", "/")) for path in paths if path not in ids}
        found = notes.file_ids(connection, spelled.values())
        ids |= {path: found[full] for path, full in spelled.items() if full in found}
    return ids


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
