"""Batches of point clouds, made as varied as the ones that people bring. Z is up until they are toppled."""

import torch

from shapeseek.geometry.pose import AXES, ROTATIONS

PIXELS = 40
"""Across the depth image that decides what a scanner sees."""


def reproportioned(clouds: torch.Tensor) -> torch.Tensor:
    """Longer legs or a shorter back, a thicker rim, a taper: another design of the same thing."""
    half = clouds.abs().amax(dim=1, keepdim=True) + 1e-6
    shares = clouds / half
    heights = shares[..., 2:]
    bent = shares + 0.08 * torch.randn_like(half) * torch.sin(torch.pi * shares)
    lift, taper = torch.randn_like(half[..., :2]).split(1, dim=-1)
    plan, up = bent[..., :2] * (1 + 0.07 * taper * heights), bent[..., 2:] + 0.13 * lift * (1 - heights**2)
    return torch.cat([plan, up], dim=-1) * half * (0.8 + 0.45 * torch.rand_like(half))


def scanned(clouds: torch.Tensor, count: int) -> torch.Tensor:
    """`count` points of each cloud in the unit cube, which may be partial, holed, noisy or sparse.

    A sparse cloud has its points repeated, as it has when it is analysed.
    """
    partial = sometimes(0.18, clouds)[:, None]
    seen = _seen(clouds) | _seen(clouds) & sometimes(0.6, clouds)[:, None]
    seen |= _seen(clouds) & sometimes(0.4, clouds)[:, None]
    hole = (clouds - clouds[:, :1]).norm(dim=-1) < 0.25 * _uniform(clouds)[:, None]
    kept = (seen | ~partial) & ~(hole & sometimes(0.25, clouds)[:, None])

    roughness = -_uniform(clouds).clamp(min=0.01).log()[:, None] * torch.where(partial, 0.006, 0.002)
    noisy = clouds + roughness[..., None] * torch.randn_like(clouds)
    density = clouds.new_tensor([0.25, 0.5, 0.5, 0.75, 1, 1])[(6 * _uniform(clouds)).long()]
    distinct = torch.minimum((count * density).long(), kept.sum(dim=1)).clamp(min=1)
    order = (kept + torch.rand_like(clouds[..., 0])).topk(count).indices
    rows = order.gather(1, torch.arange(count, device=clouds.device) % distinct[:, None])
    return noisy.take_along_dim(rows[..., None], dim=1)


def spun(clouds: torch.Tensor, askew: torch.Tensor) -> torch.Tensor:
    """Mirrored or not, and turned by right angles or, where (B,) `askew`, by any."""
    mirrored = torch.where(
        sometimes(0.5, clouds)[:, None, None], clouds * clouds.new_tensor([-1, 1, 1]), clouds
    )
    quarters = 4 * _uniform(clouds)
    square = quarters.floor() + 0.017 * torch.randn_like(quarters)
    return mirrored @ _yaws(torch.where(askew, quarters, square) * torch.pi / 2).mT


def toppled(clouds: torch.Tensor, chosen: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """The (B,) chosen clouds laid on any side, and the (B,) place in `AXES` of each one's up."""
    ups = torch.where(chosen, (len(ROTATIONS) * _uniform(clouds)).long(), AXES.index("z"))
    return clouds @ clouds.new_tensor(ROTATIONS)[ups], ups


def sometimes(chance: float | torch.Tensor, clouds: torch.Tensor) -> torch.Tensor:
    """(B,) a coin for each cloud."""
    return _uniform(clouds) < chance


def _uniform(clouds: torch.Tensor) -> torch.Tensor:
    return torch.rand(len(clouds), device=clouds.device)


def _yaws(radians: torch.Tensor) -> torch.Tensor:
    cosine, sine, zero = radians.cos(), radians.sin(), torch.zeros_like(radians)
    return torch.stack([cosine, -sine, zero, sine, cosine, zero, zero, zero, zero + 1], dim=1).view(-1, 3, 3)


def _seen(clouds: torch.Tensor) -> torch.Tensor:
    """(B, P) whether each point shows from a random spot up to 50 degrees above the horizon."""
    tilts = _yaws(0.87 * _uniform(clouds)).roll((1, 1), dims=(1, 2))  # about X
    across, depths, upward = (clouds @ _yaws(2 * torch.pi * _uniform(clouds)) @ tilts.mT).unbind(dim=-1)
    columns, rows = (((side + 1) * PIXELS / 2).long().clamp(0, PIXELS - 1) for side in (across, upward))
    pixels = rows * PIXELS + columns
    nearest = depths.new_full((len(clouds), PIXELS**2), torch.inf).scatter_reduce_(1, pixels, depths, "amin")
    return depths < nearest.gather(1, pixels) + 0.06
