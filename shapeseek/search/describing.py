"""The library's texts that fit a shape."""

import numpy as np

from shapeseek.analysis.analyser import Analyser
from shapeseek.search.results import Description
from shapeseek.store.captions import embed_captions
from shapeseek.store.database import Database
from shapeseek.store.filters import EVERYTHING
from shapeseek.store.neighbours import Indexes

# Embedding every caption of a large library would take longer than indexing it. A caption that fits
# a shape was written for a similar one, so only the captions of its neighbours are considered.
_FEWEST_CAPTIONS = 48


def nearest(
    database: Database, indexes: Indexes, analyser: Analyser, vector: np.ndarray, k: int
) -> tuple[Description, ...]:
    count = max(k, _FEWEST_CAPTIONS)
    with database.read() as connection:
        imported = indexes.descriptions.nearest(connection, vector, count, EVERYTHING)
        neighbours = indexes.items.nearest(connection, vector, count, EVERYTHING)

    nearest_with: dict[str, str] = {}
    for _, row in neighbours:
        if len(nearest_with) < count:
            nearest_with.setdefault(row.caption, row.path)
    scores = embed_captions(database, nearest_with, analyser.embed_texts) @ vector

    candidates = [Description(row.text, score, row.path, "imported") for score, row in imported]
    candidates += [
        Description(caption, score, path, "caption")
        for (caption, path), score in zip(nearest_with.items(), scores.tolist(), strict=True)
    ]
    distinct: dict[str, Description] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.score):
        distinct.setdefault(candidate.text, candidate)
    return tuple(distinct.values())[:k]
