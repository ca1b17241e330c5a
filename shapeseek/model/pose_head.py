"""The pose head: which way up is a cloud, and is it a room?"""

from typing import NamedTuple

import torch
from torch import nn

from shapeseek.geometry.pose import AXES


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
