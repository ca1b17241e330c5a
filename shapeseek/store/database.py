"""Connections and transactions. All that differs between SQLite and PostgreSQL is in this file."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    QueuePool,
    create_engine,
    event,
    func,
    insert,
    inspect,
    make_url,
    select,
    text,
)
from sqlalchemy.exc import ArgumentError, DBAPIError

from shapeseek.errors import ShapeseekError
from shapeseek.store.schema import REVISION, commits

_WRITER_LOCK, _INDEXER_LOCK = 0x5EEC_0001, 0x5EEC_0002  # PostgreSQL advisory locks
_WAIT_FOR_WRITER_S = 120
# No limit: a search holds one connection while it takes a second, so a full pool would deadlock.
_POOL: dict[str, Any] = {"poolclass": QueuePool, "max_overflow": -1}


class Commit(NamedTuple):
    """One point of a library's history."""

    id: int
    token: int


_LATEST_COMMIT = select(commits).order_by(commits.c.id.desc()).limit(1)


def latest_commit(connection: Connection) -> Commit:
    return Commit(*connection.execute(_LATEST_COMMIT).one())


def has_commit(connection: Connection, commit: Commit) -> bool:
    return connection.scalar(select(commits.c.token).where(commits.c.id == commit.id)) == commit.token


class Database:
    """The rows of one library, migrated to this release's format. Safe to share between threads."""

    def __init__(self, folder: Path, url: str | None = None) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ShapeseekError(f"{folder} cannot be a library: {error.strerror}.") from error
        self.folder = folder
        self._engine = _connect(url or URL.create("sqlite", database=str(folder / "library.sqlite")))
        self._is_sqlite = self._engine.dialect.name == "sqlite"
        self.name = str(folder if url is None else self._engine.url)  # which hides the password
        if self._revision() != REVISION:
            self._migrate()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One snapshot of the library, whatever is written meanwhile."""
        begin = "BEGIN" if self._is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """All or nothing, and one writer at a time, so that ids appear in rising order."""
        begin = "BEGIN IMMEDIATE" if self._is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            yield connection
            connection.execute(insert(commits).values(token=secrets.randbits(63)))

    @contextmanager
    def indexing(self) -> Iterator[None]:
        """Be the library's only indexer. The lock ends with the process, however that ends."""
        from shapeseek.store.lock import hold_folder

        with hold_folder(self.folder), self._connection() as connection:
            if not self._is_sqlite and not connection.scalar(func.pg_try_advisory_xact_lock(_INDEXER_LOCK)):
                raise ShapeseekError(f"Another indexer is writing to {self.name}. Try again when it is done.")
            yield

    def disk_bytes(self) -> int:
        own_files = [*self.folder.glob("library.sqlite*"), *self.folder.glob("*.faiss")]
        in_folder = sum(file.stat().st_size for file in own_files)
        if self._is_sqlite:
            return in_folder
        with self.read() as connection:
            return in_folder + connection.execute(func.pg_database_size(func.current_database())).scalar_one()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0].rstrip(".")
            raise ShapeseekError(f"The library at {self.name} cannot be used: {cause}.") from error

    def _revision(self) -> str | None:
        """Asked without Alembic, which takes longer to import than most commands take to run."""
        with self.read() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(text("SELECT version_num FROM alembic_version"))

    def _migrate(self) -> None:
        from filelock import FileLock

        from shapeseek.store.migrations import upgrade

        with FileLock(self.folder / "migrate.lock"):
            if self._is_sqlite:
                with self._connection() as connection:
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # readers never wait
            with self.write() as connection:
                upgrade(connection, self.name)


def _connect(location: str | URL) -> Engine:
    try:
        url = make_url(location)
    except (ArgumentError, ValueError) as error:
        raise ShapeseekError("The database must be a URL like postgresql://user@host/name.") from error
    if url.get_backend_name() == "sqlite":
        # Without an isolation level, sqlite3 leaves it to us to say where a transaction begins.
        options = {"isolation_level": None, "timeout": _WAIT_FOR_WRITER_S}
        engine = create_engine(url, connect_args=options, **_POOL)
        event.listen(engine, "connect", _configure_sqlite)
        return engine
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise ShapeseekError(f"The database must be PostgreSQL or SQLite, not {url.get_backend_name()}.")
    try:
        return create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, **_POOL)
    except ImportError as error:
        raise ShapeseekError(
            "PostgreSQL needs an extra: pip install '.[postgres]' in shapeseek's folder"
        ) from error


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = NORMAL")
