"""What the user asked to have indexed or left out, and what failed there."""

from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, exists, insert, select

from shapeseek.store.filters import ITEMS
from shapeseek.store.paths import is_on_disk, is_within, within
from shapeseek.store.records import Failure, Source
from shapeseek.store.schema import failures, files, ignored, sources


def remembered(connection: Connection) -> list[Source]:
    return [Source(**row) for row in connection.execute(select(sources).order_by(sources.c.path)).mappings()]


def is_listed(connection: Connection, path: str) -> bool:
    """Whether this very path was given to `index` or to `remove`."""
    listed = exists().where(sources.c.path == path) | exists().where(ignored.c.path == path)
    return bool(connection.scalar(select(listed)))


def remember(connection: Connection, source: Source) -> None:
    connection.execute(delete(sources).where(sources.c.path == source.path))
    connection.execute(delete(ignored).where(ignored.c.path == source.path))
    connection.execute(delete(failures).where(within(failures.c.path, source.path)))  # they are tried again
    connection.execute(insert(sources).values(asdict(source)))


def forget(connection: Connection, path: str) -> bool:
    """Forget the sources and failures in a path. Returns whether there were any."""
    deleted = 0
    for table in (sources, failures):
        deleted += connection.execute(delete(table).where(within(table.c.path, path))).rowcount
    return deleted > 0


def vanished(connection: Connection) -> list[str]:
    """The sources that are gone and have no items left, as after a rename."""

    def has_items(path: str) -> bool | None:
        return connection.scalar(select(exists().select_from(ITEMS).where(within(files.c.path, path))))

    paths = [source.path for source in remembered(connection)]
    return [path for path in paths if not is_on_disk(path) and not has_items(path)]


def ignore(connection: Connection, path: str) -> None:
    """Keep a path out of every later rescan, until it is itself given to `index`."""
    connection.execute(delete(ignored).where(within(ignored.c.path, path)))
    if any(is_within(path, source.path) for source in remembered(connection)):
        connection.execute(insert(ignored).values(path=path))


def ignored_paths(connection: Connection) -> list[str]:
    return list(connection.scalars(select(ignored.c.path).order_by(ignored.c.path)))


def failed(connection: Connection) -> list[Failure]:
    return [Failure(*row) for row in connection.execute(select(failures).order_by(failures.c.path))]


def record_failures(connection: Connection, new: Sequence[Failure]) -> None:
    for failure in new:
        connection.execute(delete(failures).where(failures.c.path == failure.path))
        connection.execute(insert(failures).values(asdict(failure)))
