"""Importing the descriptions that a user already has."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from shapeseek.geometry.tables import read_records
from shapeseek.indexer.results import ImportReport
from shapeseek.store import notes, sources
from shapeseek.store.batches import batched
from shapeseek.store.database import Database
from shapeseek.store.paths import AnyPath, absolute
from shapeseek.store.records import Failure

_BATCH = 256


def import_descriptions(
    database: Database, table: AnyPath | bytes, embed: Callable[[Sequence[str]], np.ndarray]
) -> ImportReport:
    records = read_records(table if isinstance(table, bytes) else Path(table), ("path", "description"))
    pairs = dict.fromkeys(
        (row["path"], " ".join(row["description"].split())) for row in records if row["description"]
    )
    with database.read() as connection:
        bases = [] if isinstance(table, bytes) else [Path(absolute(table)).parent]
        bases += [Path.cwd(), *(Path(source.path) for source in sources.remembered(connection))]
        ids: dict[str, int] = {}
        unresolved = {path for path, _ in pairs}
        for base in bases:
            spelled = {path: absolute(base / path.replace("\\", "/")) for path in unresolved}
            found = notes.file_ids(connection, spelled.values())
            ids |= {path: found[full] for path, full in spelled.items() if full in found}
            unresolved -= ids.keys()

    resolved = list(dict.fromkeys((ids[path], text) for path, text in pairs if path in ids))
    imported = 0
    for batch in batched(resolved, _BATCH):
        with database.read() as connection:
            new = notes.unknown_descriptions(connection, batch)
        if texts := list(dict.fromkeys(text for _, text in new)):
            vectors = dict(zip(texts, embed(texts), strict=True))
            with database.write() as connection:
                notes.add_descriptions(connection, new, vectors)
            imported += len(new)
    failed = tuple(Failure(path, "No item of the library has this path.") for path in sorted(unresolved))
    return ImportReport(imported, len(resolved) - imported, failed)
