"""Which way up is a thing? The pose head guesses from its points, and the judge from its pictures."""

from typing import NamedTuple

import torch
from torch import nn

from shapeseek.geometry.pose import AXES
from shapeseek.model.config import EMBEDDING


class Pose(NamedTuple):
    """Of clouds that are not known to be upright."""

    ups: torch.Tensor
    """(B, 6) log chance of each of `AXES` being up."""
    scene: torch.Tensor
    """(B,) logit of being a scene."""


class PoseHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, len(AXES) + 1)
        )

    def forward(self, queries: torch.Tensor) -> Pose:
        """From the (B, D) queries that stand for whole clouds."""
        logits = self.layers(queries).float()
        return Pose(logits[:, :-1].log_softmax(dim=1), logits[:, -1])


class PoseJudge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(EMBEDDING, 64), nn.GELU(), nn.Linear(64, 1, bias=False))

    def forward(self, views: torch.Tensor) -> torch.Tensor:
        """(..., 768) unit vectors -> (...) log odds of being upright, against other poses of the shape."""
        return self.layers(views * EMBEDDING**0.5)[..., 0]
