"""Voxels, and the neighbour tables that sparse convolutions read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shapeseek.geometry.jit import compiled

_BITS = 16
_FIELD = (1 << _BITS) - 1
_ORIGIN = 1 << (_BITS - 1)
_SHIFTS = np.array([0, _BITS, 2 * _BITS])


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


@dataclass(frozen=True)
class Grid:
    """The occupied cells of a batch at one resolution."""

    keys: np.ndarray
    """(V,) ascending int64 that packs sample, z, y and x."""

    @classmethod
    def of(cls, cells: np.ndarray, samples: np.ndarray) -> "Grid":
        """From (V, 3) cells, within 32,000 of the origin and ordered by sample, z, y and x."""
        x, y, z = (cells.astype(np.int64) + _ORIGIN).T
        return cls(samples.astype(np.int64) << 3 * _BITS | z << 2 * _BITS | y << _BITS | x)

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def cells(self) -> np.ndarray:
        return ((self.keys[:, None] >> _SHIFTS) & _FIELD) - _ORIGIN

    @property
    def samples(self) -> np.ndarray:
        return self.keys >> 3 * _BITS

    @cached_property
    def halved(self) -> tuple["Grid", np.ndarray]:
        """The grid at half the resolution, and each cell's slot there: 8 * parent + octant, x fastest."""
        cells = self.cells
        keys, parents = np.unique(Grid.of(cells >> 1, self.samples).keys, return_inverse=True)
        x, y, z = (cells & 1).T
        return Grid(keys), 8 * parents + x + 2 * y + 4 * z

    def neighbours(self, size: int) -> np.ndarray:
        """(V, size ** 3) int32 rows of each cell's neighbours, x fastest. V stands for an empty cell."""
        return _neighbours(self.keys, size)


@compiled
def _neighbours(keys: np.ndarray, size: int) -> np.ndarray:
    """The keys are sorted, so each line of the kernel is one cursor that only moves forward."""
    count, half = len(keys), size // 2
    table = np.full((count, size**3), count, np.int32)
    cursors = np.zeros(size * size, np.int64)
    shifts = np.array(
        [((z - half) << 2 * _BITS) + ((y - half) << _BITS) - half for z in range(size) for y in range(size)]
    )
    for row in range(count):
        for line in range(size * size):
            first, other = keys[row] + shifts[line], cursors[line]
            while other < count and keys[other] < first:
                other += 1
            cursors[line] = other
            while other < count and keys[other] < first + size:
                table[row, line * size + keys[other] - first] = other
                other += 1
    return table
