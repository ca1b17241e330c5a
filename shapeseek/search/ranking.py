"""Ranking items by similarity to a vector, and by the words of a query."""

from collections.abc import Iterable

import numpy as np
from sqlalchemy import Connection, Row

from shapeseek.search.results import Hit
from shapeseek.store.columns import unpack_directions
from shapeseek.store.filters import Filter
from shapeseek.store.neighbours import Neighbours
from shapeseek.store.words import WordQuery

_FEWEST_WORD_MATCHES = 32


def by_text(
    connection: Connection, items: Neighbours, vector: np.ndarray, k: int, where: Filter, words: str | None
) -> list[Hit]:
    found = items.nearest(connection, vector, k, where)
    gains: dict[int, float] = {}
    if words is not None:
        query = WordQuery(words)
        similar = {row.file_id for _, row in found}
        named = set(query.best_files(connection, where, max(k, _FEWEST_WORD_MATCHES)))
        found += items.of_files(connection, vector, named - similar)
        gains = query.gains(connection, similar | named)
    return _best([(score + gains.get(row.file_id, 0), row) for score, row in found], k)


def by_likeness(
    connection: Connection, items: Neighbours, vector: np.ndarray, k: int, where: Filter
) -> list[Hit]:
    """By cosine, so that a copy scores 1 whatever its prominence."""
    rows = [row for _, row in items.nearest(connection, vector, k, where)]
    cosines = unpack_directions(row.vector for row in rows) @ vector
    return _best(zip(cosines.tolist(), rows, strict=True), k)


def _best(scored: Iterable[tuple[float, Row]], k: int) -> list[Hit]:
    ranked = sorted(scored, key=lambda pair: (-pair[0], pair[1].path))
    return [Hit(row.path, score, row.caption, row.kind) for score, row in ranked[:k]]
