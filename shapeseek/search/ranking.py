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
    found = {row.file_id: (score, row) for score, row in items.nearest(connection, vector, k, where)}
    gains: dict[int, float] = {}
    if words is not None:
        query = WordQuery(words)
        named = set(query.best_files(connection, where, max(k, _FEWEST_WORD_MATCHES))) - found.keys()
        found |= {
            row.file_id: (score, row) for score, row in items.of_files(connection, vector, named, where)
        }
        gains = query.gains(connection, found)
    scored = [(score + gains.get(file_id, 0), row) for file_id, (score, row) in found.items()]
    scored.sort(key=lambda pair: (-pair[0], pair[1].path))
    return [Hit(row.path, score, row.caption, row.kind) for score, row in scored[:k]]
