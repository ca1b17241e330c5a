"""The rows nearest to a vector: FAISS proposes them, and SQL checks and scores them exactly."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, FromClause, Row, Table, select

from shapeseek.store.batches import batched
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Commit, Database, latest_commit
from shapeseek.store.filters import ITEMS, Filter
from shapeseek.store.schema import analyses, descriptions, embeddings, files, objects

if TYPE_CHECKING:
    from shapeseek.store.vector_index import VectorIndex

_FEWEST_PROPOSALS = 128
_PROPOSALS_PER_RESULT = 3
_REMEMBERED_FILTERS = 8


class Neighbour(NamedTuple):
    score: float
    row: Row
    """With `file_id`, `path` and the columns that its `Neighbours` was made with."""


class Neighbours:
    """Nearest-neighbour search over one table of vectors, limited to the items of a filter."""

    def __init__(
        self, database: Database, name: str, table: Table, columns: Sequence[ColumnElement[Any]]
    ) -> None:
        self._database, self._name, self._table = database, name, table
        self._joined: FromClause = ITEMS.join(table)
        self._columns = (table.c.id, table.c.vector, files.c.id.label("file_id"), files.c.path, *columns)
        self._masks: dict[tuple[Commit, str], np.ndarray] = {}

    @cached_property
    def index(self) -> "VectorIndex":
        from shapeseek.store.vector_index import VectorIndex  # FAISS is slow to import

        return VectorIndex(self._database, self._table, self._database.folder / f"{self._name}.faiss")

    def nearest(
        self, connection: Connection, query: np.ndarray, count: int, where: Filter
    ) -> list[Neighbour]:
        """At least the best `count` rows if there are as many, best first."""
        wanted = max(_FEWEST_PROPOSALS, _PROPOSALS_PER_RESULT * count)
        key = (latest_commit(connection), repr(where))
        if (mask := self._masks.get(key)) is None:
            proposed = self.index.search(query, wanted)
            found = self._score(connection, query, self._table.c.id, proposed, where)
            if len(proposed) < wanted or len({row.id for _, row in found}) >= 2 * count:
                return found
            # The filter, or deletions, left too few: let FAISS see only the rows that pass.
            mask = self._mask(connection, where)
            self._masks = dict([*self._masks.items(), (key, mask)][-_REMEMBERED_FILTERS:])
        proposed = self.index.search(query, wanted, among=mask)
        return self._score(connection, query, self._table.c.id, proposed, where)

    def of_files(
        self, connection: Connection, query: np.ndarray, file_ids: Iterable[int], where: Filter
    ) -> list[Neighbour]:
        return self._score(connection, query, files.c.id, file_ids, where)

    def _score(
        self,
        connection: Connection,
        query: np.ndarray,
        key: ColumnElement[int],
        ids: Iterable[int],
        where: Filter,
    ) -> list[Neighbour]:
        passing = select(*self._columns).select_from(self._joined).where(where.check())
        rows = [
            row for batch in batched(ids) for row in connection.execute(passing.where(key.in_(batch))).all()
        ]
        scores = np.vecdot(unpack_vectors(row.vector for row in rows), query).tolist()
        return sorted(map(Neighbour, scores, rows), key=lambda found: (-found.score, found.row.path))

    def _mask(self, connection: Connection, where: Filter) -> np.ndarray:
        # An item's vector has its analysis's id, which saves a look into the widest table.
        column, joined = (
            (analyses.c.id, ITEMS) if self._table is embeddings else (self._table.c.id, self._joined)
        )
        passing = connection.scalars(select(column).select_from(joined).where(where.condition()))
        ids = np.fromiter(passing, np.int64)
        mask = np.zeros(ids.max(initial=0) + 1, bool)
        mask[ids] = True
        return mask


class Indexes:
    """The three things that a library can search."""

    def __init__(self, database: Database) -> None:
        self.items = Neighbours(database, "items", embeddings, [analyses.c.caption, analyses.c.kind])
        self.objects = Neighbours(database, "objects", objects, [objects.c.analysis_id])
        self.descriptions = Neighbours(database, "descriptions", descriptions, [descriptions.c.text])

    def maintain(self) -> None:
        for neighbours in (self.items, self.objects, self.descriptions):
            neighbours.index.maintain()
