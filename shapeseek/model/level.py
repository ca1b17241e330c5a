"""The occupied voxels of a batch, and the kernel maps that sparse convolutions read."""

from functools import cached_property

import numpy as np
import torch

from shapeseek.geometry.jit import compiled

_BITS = 16
_FIELD = (1 << _BITS) - 1
_ORIGIN = 1 << (_BITS - 1)


class Level:
    """One resolution of a batch. Its (V,) ascending int64 keys pack each voxel's sample, z, y and x."""

    def __init__(self, keys: torch.Tensor, *, of_shapes: bool = False) -> None:
        self.keys, self.of_shapes = keys, of_shapes
        self._tables: dict[int, torch.Tensor] = {}

    @classmethod
    def of(
        cls, cells: torch.Tensor, samples: torch.Tensor, *, of_shapes: bool = False
    ) -> tuple["Level", torch.Tensor]:
        """The level that (N, 3) cells within 32,000 of the origin occupy, and the (N,) voxel of each."""
        x, y, z = (cells.long() + _ORIGIN).T
        keys, voxels = (samples << 3 * _BITS | z << 2 * _BITS | y << _BITS | x).unique(return_inverse=True)
        return cls(keys, of_shapes=of_shapes), voxels

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def cells(self) -> torch.Tensor:
        return ((self.keys[:, None] >> _BITS * torch.arange(3, device=self.keys.device)) & _FIELD) - _ORIGIN

    @property
    def samples(self) -> torch.Tensor:
        return self.keys >> 3 * _BITS

    @property
    def coarser(self) -> "Level":
        return self._halved[0]

    @property
    def slots(self) -> torch.Tensor:
        """(V,): each voxel's place in `coarser`, as 8 * parent + octant, with x fastest."""
        return self._halved[1]

    def neighbours(self, size: int) -> torch.Tensor:
        """(V, size ** 3) int32 rows of each voxel's neighbours, x fastest. V stands for an empty cell."""
        if size not in self._tables:
            lines = kernel_lines(size)
            if self.keys.is_cpu:
                self._tables[size] = torch.from_numpy(sweep_neighbours(self.keys.numpy(), lines))
            else:
                self._tables[size] = search_neighbours(self.keys, self.keys.new_tensor(lines))
        return self._tables[size]

    @cached_property
    def _halved(self) -> tuple["Level", torch.Tensor]:
        cells = self.cells
        coarser, parents = Level.of(cells >> 1, self.samples, of_shapes=self.of_shapes)
        x, y, z = (cells & 1).T
        return coarser, 8 * parents + x + 2 * y + 4 * z


def kernel_lines(size: int) -> np.ndarray:
    """(size ** 2, size): what each place of a kernel adds to a key. Each row runs along x."""
    steps = np.arange(size) - size // 2
    return ((steps[:, None, None] << 2 * _BITS) + (steps[:, None] << _BITS) + steps).reshape(-1, size)


def search_neighbours(keys: torch.Tensor, lines: torch.Tensor) -> torch.Tensor:
    """For a GPU: every lookup on its own."""
    wanted = keys[:, None] + lines.flatten()
    rows = torch.searchsorted(keys, wanted, out_int32=True).clamp_(max=len(keys) - 1)
    return rows.masked_fill_(keys[rows] != wanted, len(keys))


@compiled
def sweep_neighbours(keys: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """For a CPU: the keys are sorted, so each line of the kernel is one cursor that only moves forward."""
    count, size = len(keys), lines.shape[1]
    table = np.full((count, lines.size), count, np.int32)
    cursors = np.zeros(len(lines), np.int64)
    for row in range(count):
        for line in range(len(lines)):
            first, other = keys[row] + lines[line, 0], cursors[line]
            while other < count and keys[other] < first:
                other += 1
            cursors[line] = other
            while other < count and keys[other] < first + size:
                table[row, line * size + keys[other] - first] = other
                other += 1
    return table
