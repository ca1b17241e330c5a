"""The gate that joins the two streams into one vector, and turns its scores into chances."""

from enum import IntEnum

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.geometry.types import Geometry
from shapeseek.model.config import EMBEDDING
from shapeseek.model.hubness import handicap

DENSE = 20_000
"""A cloud with this many points renders about as well as a mesh."""
USUAL_LABELS = 30
"""The length of the label lists that chances are calibrated for."""
LENIENCE = 0.14
"""For the shortest lists, whose labels are broader and score less, and fewer of which fit by chance."""
LEAST_LIKENESS = 0.14
"""However small its handicap, a label must be this like a shape to fit it."""
SAMPLED_SHAPES = 640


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
        return cls(2 * is_sparse(geometry) + (not geometry.has_colour))


def is_sparse(geometry: Geometry) -> bool:
    return geometry.is_cloud and len(geometry.vertices) < DENSE


class Gate(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trust = nn.Parameter(torch.full((len(Source),), -1.1))
        """The logit of the 3D stream's share. No real scan is fitted on, so theirs stays a quarter."""

    def forward(self, shapes: torch.Tensor, views: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
        """(B, 768) from each stream and (B,) sources -> (B, 768) unit vectors."""
        return F.normalize(views.lerp(shapes, self.trust[sources, None].sigmoid()), dim=-1)


class Calibration(nn.Module):
    shapes: torch.Tensor
    """The vectors of a sample of the training shapes, which each label's handicap is measured on."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("shapes", torch.zeros(SAMPLED_SHAPES, EMBEDDING, dtype=torch.int8))
        self.sharpness = nn.Parameter(torch.tensor(30.0))
        self.floor = nn.Parameter(torch.tensor(0.0))
        """Few right labels score less than this."""

    def scores(self, vectors: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        """(N, 768) and (K, 768) -> (N, K)."""
        return vectors @ labels.T - handicap(labels, F.normalize(self.shapes.float(), dim=1))

    def forward(self, vectors: torch.Tensor, labels: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """The (N, K) chances, given that one label is right, and (N,) whether one seems to be."""
        scores = self.scores(vectors, labels)
        floor = self.floor - LENIENCE * max(1 - len(labels) / USUAL_LABELS, 0)
        best, chosen = scores.max(dim=1)
        alike = (vectors * labels[chosen]).sum(dim=1) >= LEAST_LIKENESS
        return (self.sharpness * scores).softmax(dim=1), (best >= floor) & alike
