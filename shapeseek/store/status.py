"""A library in figures."""

from collections import Counter

from sqlalchemy import func, select

from shapeseek.store import sources
from shapeseek.store.database import Database
from shapeseek.store.filters import ITEMS
from shapeseek.store.records import Status
from shapeseek.store.schema import analyses, descriptions, files, objects


def read_status(database: Database, fingerprint: str) -> Status:
    groups = (analyses.c.kind, files.c.format, analyses.c.weights)
    counting = select(func.count()).select_from
    per_group = counting(ITEMS).add_columns(*groups).group_by(*groups)
    kinds: Counter[str] = Counter()
    formats: Counter[str] = Counter()
    outdated = 0
    with database.read() as connection:
        for count, kind, suffix, weights in connection.execute(per_group):
            kinds[kind] += count
            formats[suffix] += count
            outdated += count if weights != fingerprint else 0
        return Status(
            library=database.name,
            shapes=kinds["shape"],
            scenes=kinds["scene"],
            objects=connection.execute(counting(ITEMS.join(objects))).scalar_one(),
            descriptions=connection.execute(counting(ITEMS.join(descriptions))).scalar_one(),
            outdated=outdated,
            formats=dict(sorted(formats.items())),
            sources=tuple(sources.remembered(connection)),
            failed=tuple(sources.failed(connection)),
            ignored=tuple(sources.ignored_paths(connection)),
            disk_bytes=database.disk_bytes(),
        )
