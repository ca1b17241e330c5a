"""The library's texts that fit a shape."""

import numpy as np
from sqlalchemy import Connection

from shapeseek.analysis.analyser import Analyser
from shapeseek.search.results import Description
from shapeseek.store.captions import embed_captions
from shapeseek.store.database import Database
from shapeseek.store.filters import EVERYTHING
from shapeseek.store.neighbours import Indexes, Neighbours

# Embedding every caption of a large library would take longer than indexing it. A caption that fits
# a shape was written for a similar one, so only the captions of its neighbours are considered.
_FEWEST_CAPTIONS = 48


def best_texts(
    database: Database, indexes: Indexes, analyser: Analyser, vector: np.ndarray, k: int
) -> tuple[Description, ...]:
    with database.read() as connection:
        imported = _imported(connection, indexes.descriptions, vector, k)
        paths = _captions_nearby(connection, indexes.items, vector, max(k, _FEWEST_CAPTIONS))
    scores = embed_captions(database, paths, analyser.embed_texts) @ vector
    captions = [
        Description(caption, score, path, "caption")
        for (caption, path), score in zip(paths.items(), scores.tolist(), strict=True)
    ]
    return tuple(_best_distinct(imported + captions, k))


def _imported(connection: Connection, stored: Neighbours, vector: np.ndarray, k: int) -> list[Description]:
    """Any number of items may share one text, so the search widens until it has `k` different ones."""
    count = k
    while True:
        found = stored.nearest(connection, vector, count, EVERYTHING)
        best = _best_distinct([Description(row.text, score, row.path, "imported") for score, row in found], k)
        if len(best) == k or len(found) < count:
            return best
        count = 4 * len(found)


def _captions_nearby(
    connection: Connection, items: Neighbours, vector: np.ndarray, count: int
) -> dict[str, str]:
    """Up to `count` captions, each with the path of the nearest item that has it."""
    paths: dict[str, str] = {}
    for _, row in items.nearest(connection, vector, count, EVERYTHING):
        if len(paths) < count:
            paths.setdefault(row.caption, row.path)
    return paths


def _best_distinct(candidates: list[Description], k: int) -> list[Description]:
    distinct: dict[str, Description] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        distinct.setdefault(candidate.text, candidate)
    return list(distinct.values())[:k]
