"""The sources and the folders in them as they were last seen, which tells when a drive is unplugged."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from shapeseek.store.batches import batched
from shapeseek.store.paths import within
from shapeseek.store.schema import places


class Place(NamedTuple):
    identity: str
    """Its device and inode, which stay the same through a rename."""
    is_mount: bool


def at(connection: Connection, path: str) -> Place | None:
    row = connection.execute(select(places).where(places.c.path == path)).first()
    return None if row is None else Place(row.identity, row.is_mount)


def known_within(connection: Connection, folder: str) -> dict[str, Place]:
    rows = connection.execute(select(places).where(within(places.c.path, folder)))
    return {path: Place(identity, is_mount) for path, identity, is_mount in rows}


def put(connection: Connection, seen: Mapping[str, Place]) -> None:
    forget(connection, seen)
    for paths in batched(seen):
        connection.execute(insert(places), [{"path": path, **seen[path]._asdict()} for path in paths])


def forget(connection: Connection, paths: Iterable[str]) -> None:
    for batch in batched(paths):
        connection.execute(delete(places).where(places.c.path.in_(batch)))
