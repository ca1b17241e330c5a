"""Sparse convolutions with MinkowskiEngine's semantics and parameter layout, in plain torch."""

from collections.abc import Iterator
from typing import Any

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.model.level import Level

_CHUNK_ELEMENTS = {"cpu": 1 << 19, "cuda": 1 << 28}
"""Neighbourhoods are gathered this many numbers at a time, so that on a CPU they stay in the cache."""


class Conv(nn.Module):
    """Stride 1 and an odd size: the output has the input's voxels."""

    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        super().__init__()
        self.size = size
        self.kernel = _kernel(inputs, outputs) if size == 1 else _kernel(size**3, inputs, outputs)

    def forward(self, x: torch.Tensor, level: Level) -> torch.Tensor:
        kernel = self.kernel.to(x.dtype)
        return x @ kernel if self.size == 1 else _Convolve.apply(x, kernel, level.neighbours(self.size))


class DownConv(nn.Module):
    """Size 2 and stride 2, from the level `fine` to the next coarser one."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = _kernel(8, inputs, outputs)

    def forward(self, x: torch.Tensor, fine: Level) -> torch.Tensor:
        parents = len(fine.coarser)
        octants = x.new_zeros(8 * parents, x.shape[1]).index_copy_(0, fine.slots, x)
        return octants.view(parents, -1) @ self.kernel.to(x.dtype).flatten(0, 1)


class UpConv(nn.Module):
    """The transpose of `DownConv`: back onto the voxels of `fine`."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.kernel = _kernel(8, inputs, outputs)

    def forward(self, x: torch.Tensor, fine: Level) -> torch.Tensor:
        octants = x @ self.kernel.to(x.dtype).transpose(0, 1).flatten(1)
        return octants.view(8 * len(x), -1).index_select(0, fine.slots)


class Norm(nn.Module):
    def __init__(self, channels: int, shape_norms: bool) -> None:
        super().__init__()
        self.bn = nn.BatchNorm1d(channels, momentum=0.05)
        self.shape_bn = nn.BatchNorm1d(channels, momentum=0.05) if shape_norms else None

    def forward(self, x: torch.Tensor, level: Level) -> torch.Tensor:
        return self.shape_bn(x) if level.of_shapes and self.shape_bn else self.bn(x)


class _Convolve(torch.autograd.Function):
    """Gather and multiply. Being a neighbour is mutual, so the backward pass is one more gather."""

    @staticmethod
    def forward(context: Any, x: torch.Tensor, kernel: torch.Tensor, table: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(x, kernel, table)
        weights = kernel.flatten(0, 1)
        return torch.cat([around @ weights for _, around in _neighbourhoods(x, table)])

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None]:
        x, kernel, table = context.saved_tensors
        mirrored = kernel.flip(0).transpose(1, 2).flatten(0, 1)
        x_gradient = torch.empty_like(x)
        kernel_gradient = mirrored.new_zeros(
            mirrored.shape[::-1], dtype=torch.promote_types(x.dtype, torch.float32)
        )
        for rows, around in _neighbourhoods(gradients[0], table):
            torch.mm(around, mirrored, out=x_gradient[rows])
            kernel_gradient += x[rows].T.contiguous() @ around
        return x_gradient, kernel_gradient.unflatten(1, (len(kernel), -1)).transpose(0, 1).flip(0), None


def _neighbourhoods(x: torch.Tensor, table: torch.Tensor) -> Iterator[tuple[slice, torch.Tensor]]:
    """Runs of rows, each with the (rows, K * C) features of their neighbours."""
    padded = F.pad(x, (0, 0, 0, 1))
    step = max(512, _CHUNK_ELEMENTS[x.device.type] // (table.shape[1] * x.shape[1]))
    for start in range(0, len(x), step):
        rows = slice(start, start + step)
        yield rows, _take_rows(padded, table[rows].flatten()).view(-1, table.shape[1] * x.shape[1])


def _take_rows(x: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    """CUDA copies short rows ten times as fast when they are indexed in pieces of 16 bytes."""
    if x.is_cpu or x.shape[1] * x.element_size() % 16:
        return x.index_select(0, rows)
    pieces = x.view(torch.complex128)
    return pieces[rows[:, None], torch.arange(pieces.shape[1], device=x.device)].view(x.dtype)


def _kernel(*shape: int) -> nn.Parameter:
    values = torch.randn(shape)
    return nn.Parameter(values * (shape[-1] / values.numel()) ** 0.5)
