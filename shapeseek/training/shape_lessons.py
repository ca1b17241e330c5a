"""The shapes of each training step. They are drawn on the device, from torch's own random numbers."""

from dataclasses import dataclass

import numpy as np
import torch

from shapeseek.geometry.sampling import sample_surface
from shapeseek.synthetic.furniture import CLUTTER, role_of
from shapeseek.training.clouds import reproportioned, scanned, sometimes, spun, toppled
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack

UPRIGHT = 0.5
"""The share of shapes that are said to be upright. The others teach the pose head which way is up."""


@dataclass(frozen=True)
class ShapeLesson:
    shapes: torch.Tensor
    """(B,) rows of the pack."""
    clouds: torch.Tensor
    """(B, P, 3)."""
    upright: torch.Tensor
    """(B,) what the stream is told."""
    ups: torch.Tensor
    """(B,) places in `AXES`."""


class ShapeLessons:
    def __init__(self, pack: Pack, points: int, device: torch.device) -> None:
        random, self.points = np.random.default_rng(0), points
        surfaces = np.empty((len(pack), 3 * points, 3), np.float16)
        for shape, surface in enumerate(surfaces):
            sample = sample_surface(pack.mesh(shape), len(surface), random).vertices
            surface[:] = np.resize(random.permutation(sample), surface.shape)
        small = [role_of(str(name)) == CLUTTER for name in pack.texts[pack.names]]
        self.surfaces = torch.as_tensor(surfaces, device=device)
        self.odds = torch.as_tensor(sampling_odds(pack), device=device)
        self.small = torch.as_tensor(small, device=device)

    def draw(self, count: int) -> ShapeLesson:
        shapes = self.odds.multinomial(count, replacement=True)
        clouds = scanned(reproportioned(self.surfaces[shapes].float()), self.points)
        upright = sometimes(UPRIGHT, clouds)
        askew = sometimes(torch.where(upright, 0.1, 0.35), clouds)
        # Small things lie on any side, whatever their file says.
        lying = ~upright | sometimes(0.01 + 0.1 * self.small[shapes], clouds)
        clouds, ups = toppled(spun(clouds, askew), lying)
        return ShapeLesson(shapes, clouds, upright, ups)

    def plain(self, shapes: np.ndarray) -> torch.Tensor:
        """(B, P, 3) clouds of the shapes as they are."""
        return self.surfaces[shapes, : self.points].float()
