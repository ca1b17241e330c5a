"""A FAISS index that follows one table of vectors. It only proposes ids: SQL has the last word."""

import math
import threading
from contextlib import suppress
from pathlib import Path

import faiss
import numpy as np
from sqlalchemy import Connection, Table, func, select

from shapeseek.store import index_file
from shapeseek.store.columns import DIMENSIONS, unpack_vectors
from shapeseek.store.database import Commit, Database, has_commit, latest_commit
from shapeseek.store.index_file import Snapshot
from shapeseek.store.probing import Subset, nearest_ids

LARGEST_FLAT = 20_000
"""Up to here every vector is compared. Past it, 4-bit codes in the nearest cells of a partition are."""

_TRAINING_VECTORS_PER_CELL = 48
_MOST_UNSAVED = 5_000
_GPU_MOST_RESULTS = 2048


class VectorIndex:
    def __init__(self, database: Database, table: Table, path: Path) -> None:
        self._database, self._table, self._path = database, table, path
        self._lock = threading.Lock()  # FAISS cannot search while it adds
        self._snapshot: Snapshot | None = None
        self._on_gpu: faiss.Index | None = None
        self._unsaved = 0
        self._file_version: int | None = None

    def search(self, query: np.ndarray, count: int, commit: Commit, among: Subset | None = None) -> list[int]:
        """The ids of about the `count` nearest vectors; fewer only if there are no more.

        It covers at least the vectors that the library had at `commit`.
        """
        with self._lock:
            self._take_newer_file()
            snapshot = self._snapshot
            if snapshot is None or snapshot.commit != commit:
                snapshot = self._catch_up()
            index = snapshot.index
            if (count := min(count, index.ntotal)) == 0:
                return []
            if among is None and count <= _GPU_MOST_RESULTS and faiss.get_num_gpus():
                index = self._on_gpu = self._on_gpu or faiss.index_cpu_to_all_gpus(index, ngpu=1)
            return nearest_ids(index, query, count, among)

    def maintain(self) -> None:
        """After many writes: choose the layout anew if the table has outgrown it, and save."""
        with self._lock:
            self._take_newer_file()
            with self._database.read() as connection:
                if self._snapshot is not None and self._is_outgrown(self._snapshot, connection):
                    self._snapshot = self._build(connection)
            snapshot = self._catch_up()
            if self._unsaved:
                self._save(snapshot)

    def _catch_up(self) -> Snapshot:
        self._take_newer_file()
        with self._database.read() as connection:
            snapshot = self._snapshot
            if snapshot is None or not has_commit(connection, snapshot.commit):
                snapshot = self._build(connection)
            elif snapshot.commit != latest_commit(connection):
                self._add_new(snapshot, connection)
        if self._unsaved > _MOST_UNSAVED:
            self._save(snapshot)
        self._snapshot = snapshot
        return snapshot

    def _take_newer_file(self) -> None:
        """Another process may have saved one, with a layout that suits the library better."""
        if (version := index_file.version(self._path)) != self._file_version:
            self._snapshot = index_file.load(self._path) or self._snapshot
            self._file_version, self._on_gpu = version, None

    def _is_outgrown(self, snapshot: Snapshot, connection: Connection) -> bool:
        count = self._count(connection)
        is_flat = not isinstance(snapshot.index, faiss.IndexIVF)
        holds_many_deleted = snapshot.index.ntotal > 1.25 * count
        has_too_few_cells = not is_flat and count > 3 * snapshot.built_for
        return is_flat != _wants_flat(count) or holds_many_deleted or has_too_few_cells

    def _count(self, connection: Connection) -> int:
        return connection.execute(select(func.count()).select_from(self._table)).scalar_one()

    def _build(self, connection: Connection) -> Snapshot:
        count = self._count(connection)
        if _wants_flat(count):
            index = faiss.index_factory(DIMENSIONS, "IDMap,SQfp16", faiss.METRIC_INNER_PRODUCT)
        else:
            cells = round(math.sqrt(count))
            layout = f"IVF{cells},PQ{DIMENSIONS // 2}x4fsr"
            index = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT)
            index.train(self._sample(connection, cells * _TRAINING_VECTORS_PER_CELL))
        snapshot = Snapshot(index, Commit(0, 0), last_id=0, built_for=count)
        self._add_new(snapshot, connection)
        self._on_gpu = None
        self._save(snapshot)
        return snapshot

    def _sample(self, connection: Connection, count: int) -> np.ndarray:
        chosen = select(self._table.c.id).order_by(func.random()).limit(count)
        query = select(self._table.c.vector).where(self._table.c.id.in_(chosen))
        return unpack_vectors(connection.scalars(query))

    def _add_new(self, snapshot: Snapshot, connection: Connection) -> None:
        columns = self._table.c
        query = select(columns.id, columns.vector).where(columns.id > snapshot.last_id).order_by(columns.id)
        for rows in connection.execute(query.execution_options(yield_per=16_384)).partitions():
            ids, vectors = zip(*rows, strict=True)
            snapshot.index.add_with_ids(unpack_vectors(vectors), np.array(ids, np.int64))
            snapshot.last_id = ids[-1]
            self._unsaved += len(ids)
            self._on_gpu = None
        snapshot.commit = latest_commit(connection)

    def _save(self, snapshot: Snapshot) -> None:
        with suppress(OSError):  # it is only a cache: a full or read-only disk must not stop a search
            index_file.save(self._path, snapshot)
            self._file_version = index_file.version(self._path)
        self._unsaved = 0


def _wants_flat(count: int) -> bool:
    """A GPU compares every vector in less time than the text encoder takes."""
    return count <= LARGEST_FLAT or faiss.get_num_gpus() > 0
