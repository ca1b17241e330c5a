"""The class, mask, grounding and matching heads. The others are in `captioner` and `pose_head`."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.model import inputs
from shapeseek.model.config import EMBEDDING
from shapeseek.model.query_transformer import take

CUES = 12


class Similarity(nn.Module):
    """exp(eta) times the inner product of unit vectors."""

    def __init__(self) -> None:
        super().__init__()
        self.eta = nn.Parameter(torch.tensor(math.log(20.0)))

    def forward(self, rows: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
        return self.eta.exp() * (rows @ columns.mT).float()


class ClassHead(nn.Module):
    """Scores each query against any class names, and against "no object" in the last column."""

    def __init__(self) -> None:
        super().__init__()
        self.similarity = Similarity()
        self.background = nn.Parameter(torch.randn(EMBEDDING) * 0.04)

    def forward(self, embeddings: torch.Tensor, classes: torch.Tensor) -> torch.Tensor:
        """(..., Q, 768) and (K, 768) -> (..., Q, K + 1) logits."""
        return self.similarity(embeddings, torch.cat([classes, F.normalize(self.background, dim=0)[None]]))


class GroundingHead(nn.Module):
    def __init__(self, categories: int) -> None:
        super().__init__()
        self.similarity = Similarity()
        self.mentions = nn.Linear(EMBEDDING, categories)
        """Equation 9: which categories a phrase is about."""

    def forward(self, phrases: torch.Tensor, objects: torch.Tensor) -> torch.Tensor:
        """Equation 7 before its softmax: (R, 768) and (Q, 768) -> (R, Q) logits."""
        return self.similarity(phrases, objects)


@dataclass(frozen=True)
class MaskInputs:
    keys: torch.Tensor
    """(B, S, D)."""
    cues: torch.Tensor
    """(B, Q, CUES, S): how each segment lies to each query's seed."""
    votes: torch.Tensor
    """(B, S, 3): where each segment takes its object's centre to be."""
    valid: torch.Tensor


class MaskHead(nn.Module):
    """A query's inner product with each segment, plus its own weighting of geometric cues.

    With the cues a mask is local from the first step, so a short run is enough.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.key, self.vote = _mlp(width, width), _mlp(width, 3)
        self.query, self.fit = _mlp(width, width + CUES), _mlp(width, 1)
        self.prior = nn.Parameter(torch.tensor([2.0, -1, -1, -1, *[0] * (CUES - 4)]))

    def prepare(self, features: torch.Tensor, batch: inputs.Batch, seeds: torch.Tensor) -> MaskInputs:
        def apart(values: torch.Tensor) -> torch.Tensor:
            """(B, S, C) -> (B, Q, C, S): each segment's value less each seed's."""
            return values.mT.contiguous()[:, None] - take(values, seeds)[..., None]

        def length(vectors: torch.Tensor) -> torch.Tensor:
            return (vectors.square().sum(2, keepdim=True) + 1e-4).sqrt()

        described = batch.descriptors
        centres, halves = described[..., inputs.CENTRE], described[..., inputs.HALF_SIZE]
        votes = centres + self.vote(features).float()
        offsets = apart(centres)
        gaps = (offsets.abs() - halves.mT[:, None] - take(halves, seeds)[..., None]).relu()
        cues = [
            torch.ones_like(offsets[:, :, :1]),
            (1 + 4 * length(apart(votes))).log(),
            (1 + 4 * length(offsets)).log(),
            (1 + 10 * length(gaps)).log(),
            offsets.tanh(),
            (4 * offsets.abs()).tanh(),
            length(apart(described[..., inputs.COLOUR])).sqrt(),
            length(apart(described[..., inputs.NORMAL])),
        ]
        return MaskInputs(self.key(features), torch.cat(cues, dim=2).to(features.dtype), votes, batch.valid)

    def forward(self, queries: torch.Tensor, given: MaskInputs) -> torch.Tensor:
        """(B, Q, D) -> (B, Q, S) logits."""
        content, weights = self.query(queries).split([queries.shape[-1], CUES], dim=-1)
        geometric = ((weights + self.prior)[:, :, None] @ given.cues)[:, :, 0]
        logits = (content @ given.keys.mT).float() / queries.shape[-1] ** 0.5 + geometric
        return logits.masked_fill(~given.valid[:, None], -30)

    def overlap(self, queries: torch.Tensor) -> torch.Tensor:
        """(B, Q) logit of each mask's IoU with its object."""
        return self.fit(queries)[..., 0].float()


def _mlp(width: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.GELU(), nn.Linear(width, outputs))
