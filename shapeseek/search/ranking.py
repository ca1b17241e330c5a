"""Ranking items by similarity to a vector, and by the words of a query."""

import numpy as np
from sqlalchemy import Connection

from shapeseek.search.results import Hit
from shapeseek.store.filters import Filter
from shapeseek.store.neighbours import Neighbours
from shapeseek.store.words import WordQuery

_FEWEST_WORD_MATCHES = 32


def rank(
    connection: Connection,
    items: Neighbours,
    vector: np.ndarray,
    k: int,
    where: Filter,
    words: str | None = None,
) -> list[Hit]:
    found = items.nearest(connection, vector, k, where)
    gains: dict[int, float] = {}
    if words is not None:
        query = WordQuery(words)
        similar = {row.file_id for _, row in found}
        named = set(query.best_files(connection, where, max(k, _FEWEST_WORD_MATCHES)))
        found += items.of_files(connection, vector, named - similar)
        gains = query.gains(connection, similar | named)
    scored = [(score + gains.get(row.file_id, 0), row) for score, row in found]
    scored.sort(key=lambda pair: (-pair[0], pair[1].path))
    return [Hit(row.path, score, row.caption, row.kind) for score, row in scored[:k]]
