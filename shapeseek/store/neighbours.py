"""The rows nearest to a vector: FAISS proposes them, and SQL checks and scores them exactly."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sqlalchemy import ColumnElement, Connection, Row, Select, Table, bindparam, select

from shapeseek.store.batches import batched
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Commit, Database, latest_commit
from shapeseek.store.filters import ITEMS, Filter, checked
from shapeseek.store.schema import analyses, descriptions, embeddings, files, objects

if TYPE_CHECKING:
    from shapeseek.store.probing import Subset
    from shapeseek.store.vector_index import VectorIndex

_FEWEST_PROPOSALS = 96
_FEWEST_PROPOSALS_IN_SUBSET = 64  # fewer rivals lie within the codes' error of the best
_FEWEST_PASSING = 32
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
        rows = select(table.c.id, table.c.vector, files.c.id.label("file_id"), files.c.path, *columns)
        rows = rows.select_from(ITEMS.join(table))
        self._by_id = rows.where(table.c.id.in_(bindparam("ids", expanding=True)))
        self._by_file = rows.where(files.c.id.in_(bindparam("ids", expanding=True)))
        self._subsets: dict[tuple[Commit, Filter], Subset] = {}

    @cached_property
    def index(self) -> "VectorIndex":
        from shapeseek.store.vector_index import VectorIndex  # FAISS is slow to import

        return VectorIndex(self._database, self._table, self._database.folder / f"{self._name}.faiss")

    def nearest(
        self, connection: Connection, query: np.ndarray, count: int, where: Filter
    ) -> list[Neighbour]:
        """At least the best `count` rows if there are as many, best first."""
        commit = latest_commit(connection)
        key, lookup = (commit, where), checked(self._by_id, where)
        if (subset := self._subsets.get(key)) is None:
            wanted = max(_FEWEST_PROPOSALS, _PROPOSALS_PER_RESULT * count)
            proposed = self.index.search(query, wanted, commit)
            found = _score(connection, query, lookup, proposed)
            passed = len({row.id for _, row in found})
            if len(proposed) < wanted or passed >= max(_FEWEST_PASSING, 2 * count):
                return found
            # The filter, or deletions, left too few: let FAISS see only the rows that pass.
            subset = self._subset(connection, where)
            self._subsets = dict([*self._subsets.items(), (key, subset)][-_REMEMBERED_FILTERS:])
        wanted = max(_FEWEST_PROPOSALS_IN_SUBSET, _PROPOSALS_PER_RESULT * count)
        proposed = self.index.search(query, wanted, commit, among=subset)
        return _score(connection, query, lookup, proposed)

    def of_files(self, connection: Connection, query: np.ndarray, file_ids: Iterable[int]) -> list[Neighbour]:
        return _score(connection, query, self._by_file, file_ids)

    def _subset(self, connection: Connection, where: Filter) -> "Subset":
        from shapeseek.store.probing import Subset

        if self._table is embeddings:  # it shares its ids with a much narrower table
            every_id = select(analyses.c.id).select_from(ITEMS)
        else:
            every_id = select(self._table.c.id).select_from(ITEMS.join(self._table))
        return Subset(np.fromiter(connection.scalars(every_id.where(where.condition())), np.int64))


def _score(connection: Connection, query: np.ndarray, lookup: Select, ids: Iterable[int]) -> list[Neighbour]:
    rows = [row for batch in batched(ids) for row in connection.execute(lookup, {"ids": batch}).all()]
    scores = np.vecdot(unpack_vectors(row.vector for row in rows), query).tolist()
    return sorted(map(Neighbour, scores, rows), key=lambda found: (-found.score, found.row.path))


class Indexes:
    """The three things that a library can search."""

    def __init__(self, database: Database) -> None:
        self.items = Neighbours(database, "items", embeddings, [analyses.c.caption, analyses.c.kind])
        self.objects = Neighbours(database, "objects", objects, [objects.c.analysis_id])
        self.descriptions = Neighbours(database, "descriptions", descriptions, [descriptions.c.text])

    def maintain(self) -> None:
        for neighbours in (self.items, self.objects, self.descriptions):
            neighbours.index.maintain()
