"""Grouping points into voxels."""

import numpy as np

from shapeseek.geometry.jit import compiled


def voxelise(points: np.ndarray, size: float) -> tuple[np.ndarray, np.ndarray]:
    """The (V, 3) occupied cells, ordered by z, y and x, and the (N,) cell of each point."""
    cells = np.floor(points / size).astype(np.int64)
    x, y, z = (column - column.min() for column in cells.T)
    keys, inverse = np.unique((z * (y.max() + 1) + y) * (x.max() + 1) + x, return_inverse=True)
    members = np.empty(len(keys), np.int64)
    members[inverse] = np.arange(len(points))
    return cells[members], inverse


@compiled
def group_means(values: np.ndarray, groups: np.ndarray, count: int) -> np.ndarray:
    """(count, C) float32: the mean of the (N, C) values in each group."""
    sums, sizes = np.zeros((count, values.shape[1])), np.zeros((count, 1))
    for row in range(len(values)):
        sizes[groups[row], 0] += 1
        for k in range(values.shape[1]):
            sums[groups[row], k] += values[row, k]
    return (sums / np.maximum(sizes, 1)).astype(np.float32)
