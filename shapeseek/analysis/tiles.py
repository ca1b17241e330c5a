"""Scans of any size, one overlapping tile at a time."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from shapeseek.analysis.engine import unit
from shapeseek.analysis.instances import Instances
from shapeseek.analysis.results import STRUCTURE

TILE, MARGIN = 7.0, 1.0
"""Metres: the most that a tile's core spans, and how far the tile reaches past it."""
FEWEST_POINTS = 50


def over_tiles(points: np.ndarray, find: Callable[[np.ndarray], Instances]) -> Instances:
    """Call `find` with the rows of each tile, and join the instances that two tiles both saw."""
    owners, visited = np.full(len(points), -1), np.zeros(len(points), bool)
    found: list[Instances] = []
    numbers, weights, count = [], [], len(STRUCTURE)
    for rows, in_core in _tiles(points):
        tile = find(rows)
        renumbered = np.arange(len(tile.scores))
        for instance in range(len(STRUCTURE), len(tile.scores)):
            mine = rows[tile.owners == instance]
            before, times = np.unique(owners[mine[visited[mine]]], return_counts=True)
            if len(before) and before[times.argmax()] >= len(STRUCTURE) and 2 * times.max() > times.sum():
                renumbered[instance] = before[times.argmax()]
            else:
                renumbered[instance], count = count, count + 1
        written = in_core | ~visited[rows]
        owners[rows[written]], visited[rows] = np.append(renumbered, -1)[tile.owners[written]], True
        found.append(tile)
        numbers.append(renumbered)
        weights.append(np.bincount(tile.owners[in_core] + 1, minlength=len(renumbered) + 1)[1:] + 1e-3)

    number, weight = np.concatenate(numbers), np.concatenate(weights)
    embeddings = np.zeros((count, found[0].embeddings.shape[1]))
    np.add.at(embeddings, number, weight[:, None] * np.concatenate([tile.embeddings for tile in found]))
    scores = np.concatenate([tile.scores for tile in found])
    scores = np.bincount(number, weight * scores) / np.bincount(number, weight)
    return Instances(owners, scores, unit(embeddings), unit(np.sum([tile.whole for tile in found], axis=0)))


def _tiles(points: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each tile's rows, and which of them lie in its core."""
    plan = points[:, :2] - points[:, :2].min(axis=0)
    counts = np.ceil((plan.max(axis=0) - MARGIN) / TILE).clip(min=1)
    size = (plan.max(axis=0) + 1e-3) / counts
    places = (plan / size).astype(np.int64) @ np.array([1 << 20, 1])
    order = np.argsort(places, kind="stable")
    keys, starts = np.unique(places[order], return_index=True)
    cores = {
        divmod(int(key), 1 << 20): rows for key, rows in zip(keys, np.split(order, starts[1:]), strict=True)
    }
    for (x, y), core in cores.items():
        if len(core) >= min(FEWEST_POINTS, max(map(len, cores.values()))):
            around = product(range(x - 1, x + 2), range(y - 1, y + 2))
            rows = np.sort(np.concatenate([cores[key] for key in around if key in cores]))
            middle = (np.array([x, y]) + 0.5) * size
            rows = rows[(np.abs(plan[rows] - middle) <= size / 2 + MARGIN).all(axis=1)]
            yield rows, places[rows] == (x << 20) + y
