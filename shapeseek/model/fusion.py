"""The gate that joins the two streams into one vector, and turns its scores into chances."""

import math
from enum import IntEnum

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.geometry.types import Geometry
from shapeseek.model.config import EMBEDDING

DENSE = 20_000
"""A cloud with this many points renders about as well as a mesh."""
USUAL_LABELS = 30
"""The length of the label lists that chances are calibrated for."""


class Source(IntEnum):
    """What a shape was given as, which says how far its picture can be trusted."""

    MESH = 0
    BARE_MESH = 1
    CLOUD = 2
    BARE_CLOUD = 3
    SCAN = 4
    """An object cut out of a scene."""

    @classmethod
    def of(cls, geometry: Geometry) -> "Source":
        sparse = geometry.is_cloud and len(geometry.vertices) < DENSE
        return cls(2 * sparse + (not geometry.has_colour))


class Gate(nn.Module):
    styles: torch.Tensor
    """What pictures of each source have in common, whatever they show: grey clay, or blobs."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("styles", torch.zeros(len(Source), EMBEDDING))
        self.trust = nn.Parameter(torch.full((len(Source),), -1.1))
        """The logit of the 3D stream's share. No real scan is fitted on, so theirs stays a quarter."""

    def forward(self, shapes: torch.Tensor, views: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
        """(B, 768) from each stream and (B,) sources -> (B, 768) unit vectors."""
        share = self.trust[sources, None].sigmoid()
        return F.normalize(
            share * shapes + (1 - share) * F.normalize(views - self.styles[sources], dim=-1), dim=-1
        )


class Calibration(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.sharpness = nn.Parameter(torch.tensor(30.0))
        self.floor = nn.Parameter(torch.tensor(0.15))
        """Few right labels score less than this."""

    def forward(self, scores: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """(N, K) scores -> the chances, given that one label is right, and (N,) whether one seems to be."""
        # The best of K wrong labels scores about as the root of log K, so a short list needs less.
        floor = self.floor * min(math.log(scores.shape[1] + 2, USUAL_LABELS + 2), 1) ** 0.5
        return (self.sharpness * scores).softmax(dim=1), scores.amax(dim=1) >= floor
