"""The indexer's side of the store: which files are known, and writing what was found."""

import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, case, delete, exists, insert, literal, select, update

from shapeseek.store import words
from shapeseek.store.batches import batched
from shapeseek.store.paths import within
from shapeseek.store.schema import analyses, departures, descriptions, files, tags

Values = Mapping[str, Any]
"""One row, by column name."""
Parts = dict[Table, Sequence[Values]]
"""The rows that belong to an analysis, still without their reference to it."""

PRESENT = files.c.analysis_id.is_not(None)
_HAS_TAGS = exists().where(tags.c.file_id == files.c.id)
_HAS_DESCRIPTIONS = exists().where(descriptions.c.file_id == files.c.id)
HAS_NOTES = _HAS_TAGS | _HAS_DESCRIPTIONS

DEPARTURES_KEPT_S = 30 * 24 * 3600


class Known(NamedTuple):
    """What decides whether an indexed file is stale."""

    stamp: str
    recipe: str
    side_files: tuple[tuple[str, str], ...]
    warned_in: str | None
    """The root that it was read in, if that gave warnings."""


def known_within(connection: Connection, folder: str) -> dict[str, Known]:
    warned_in = case((files.c.warnings.is_not(None), files.c.root))
    query = select(files.c.path, files.c.stamp, files.c.recipe, files.c.side_files, warned_in)
    rows = connection.execute(query.where(within(files.c.path, folder), PRESENT))
    return {path: Known(stamp, recipe, side_files, root) for path, stamp, recipe, side_files, root in rows}


def analysis_with(connection: Connection, key: bytes) -> int | None:
    return connection.scalar(select(analyses.c.id).where(analyses.c.key == key))


def analysis_keys(connection: Connection) -> Sequence[bytes]:
    return connection.scalars(select(analyses.c.key)).all()


def add_analysis(connection: Connection, row: Values, parts: Parts) -> int:
    analysis_id = _insert(connection, analyses, row)
    for table, rows in parts.items():
        (reference,) = table.foreign_keys
        if rows:
            connection.execute(insert(table), [{**part, reference.parent.name: analysis_id} for part in rows])
    return analysis_id


def put_files(connection: Connection, rows: Sequence[Values]) -> set[str]:
    """Add or update files. Returns the paths that have the analysis that they had before."""
    query = select(files).where(files.c.path.in_([row["path"] for row in rows]))
    before = {old.path: old for old in connection.execute(query)}
    ids, unchanged = [], set()
    for row in rows:
        if (old := before.get(row["path"])) is None:
            ids.append(_insert(connection, files, {**row, "arrived": True}))
            continue
        arrived = old.arrived or old.analysis_id is None or old.digest != row["digest"]
        connection.execute(update(files).where(files.c.id == old.id), {**row, "arrived": arrived})
        ids.append(old.id)
        if old.analysis_id == row["analysis_id"]:
            unchanged.add(old.path)
    words.refresh(connection, ids)
    return unchanged


def _insert(connection: Connection, table: Table, row: Values) -> int:
    return connection.execute(insert(table).returning(table.c.id), row).scalar_one()


def withdraw(connection: Connection, paths: Iterable[str]) -> None:
    """Take files out of all results. Their rows stay until `sweep`."""
    for batch in batched(paths):
        _withdraw(connection, files.c.path.in_(batch))


def withdraw_missing(connection: Connection, paths: Iterable[str]) -> None:
    """`withdraw`, but their analyses outlast `sweep` for a while: a later run may find them elsewhere."""
    for batch in batched(paths):
        leaving = select(files.c.analysis_id, files.c.path, literal(time.time()))
        leaving = leaving.where(files.c.path.in_(batch), PRESENT)
        connection.execute(insert(departures).from_select(["analysis_id", "path", "time"], leaving))
        withdraw(connection, batch)


def withdraw_within(connection: Connection, folder: str) -> int:
    """Nothing in it is expected back. Returns how many items it held."""
    connection.execute(delete(departures).where(within(departures.c.path, folder)))
    return _withdraw(connection, within(files.c.path, folder))


def withdraw_if_changed(connection: Connection, path: str, stamp: str) -> None:
    _withdraw(connection, (files.c.path == path) & (files.c.stamp != stamp))


def _withdraw(connection: Connection, condition: ColumnElement[bool]) -> int:
    return connection.execute(update(files).where(condition, PRESENT).values(analysis_id=None)).rowcount


def sweep(connection: Connection) -> int:
    """Delete what nothing refers to any more. Returns how many analyses that is.

    What a user wrote is kept for good, should the file come back.
    """
    connection.execute(delete(files).where(~PRESENT, ~HAS_NOTES))
    is_back = exists().where(files.c.analysis_id == departures.c.analysis_id)
    is_overdue = departures.c.time < time.time() - DEPARTURES_KEPT_S
    connection.execute(delete(departures).where(is_back | is_overdue))
    is_used = exists().where(files.c.analysis_id == analyses.c.id)
    is_awaited = exists().where(departures.c.analysis_id == analyses.c.id)
    return connection.execute(delete(analyses).where(~is_used, ~is_awaited)).rowcount
