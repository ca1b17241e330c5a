"""The 3D stream: point encoder, query transformer and the heads that read its queries."""

from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.model.config import EMBEDDING, Config
from shapeseek.model.heads import ClassHead, GroundingHead, MaskHead, Similarity
from shapeseek.model.inputs import CENTRE, Batch
from shapeseek.model.point_encoder import STAGES, PointEncoder
from shapeseek.model.pose_head import Pose, PoseHead
from shapeseek.model.query_transformer import QueryTransformer, take
from shapeseek.model.router import Head
from shapeseek.model.segment_encoder import SegmentEncoder, Segments

CATEGORIES = 64
"""The most classes that one training run can have."""


@dataclass(frozen=True)
class Objects:
    """What each of Q latent queries found among S segments."""

    embeddings: torch.Tensor
    """(B, Q, 768), for the class and grounding heads."""
    masks: list[torch.Tensor]
    """(B, Q, S) logits after each layer. The last is the answer."""
    overlaps: torch.Tensor
    """(B, Q): see `MaskHead.overlap`."""
    votes: torch.Tensor
    """(B, S, 3): see `MaskInputs.votes`."""


@dataclass(frozen=True)
class Outputs:
    embedding: torch.Tensor
    """(B, 768) for the whole input, for the matching and text generation heads."""
    objects: Objects | None = None
    pose: Pose | None = None


class Stream3D(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.point_encoder = PointEncoder(config.unet)
        self.segment_encoder = SegmentEncoder(self.point_encoder.widths, config.width)
        self.query_transformer = QueryTransformer(config)
        self.semantics = nn.Sequential(
            nn.LayerNorm(config.width), nn.Linear(config.width, 384), nn.GELU(), nn.Linear(384, EMBEDDING)
        )
        self.class_head = ClassHead()
        self.mask_head = MaskHead(config.width)
        self.grounding_head = GroundingHead(CATEGORIES)
        self.matching_head = Similarity()
        self.pose_head = PoseHead(config.width)

    def forward(self, batch: Batch, heads: Head, seeds: torch.Tensor | None = None) -> Outputs:
        """Runs only as much as `heads` need. Masks need (B, Q) `seeds`: a segment for each query."""
        if Head.MASK not in heads:
            return self._embed(batch)
        assert seeds is not None
        return self.find(self.encode(batch), batch, seeds)

    def encode(self, batch: Batch, levels: int = STAGES + 1) -> Segments:
        return self.segment_encoder(self.point_encoder(batch.features, batch.level, levels), batch)

    def find(self, segments: Segments, batch: Batch, seeds: torch.Tensor) -> Outputs:
        """Encode once, then call this for as many sets of seeds as it takes."""
        given = self.mask_head.prepare(segments.features, batch, seeds)
        predict = partial(self.mask_head, given=given)
        centres = take(batch.descriptors[..., CENTRE], seeds)
        queries, masks = self.query_transformer(segments, batch.valid, seeds, centres, predict)
        embeddings, latent = self._semantics(queries), queries[:, :-1]
        objects = Objects(
            embeddings[:, :-1], [*masks, predict(latent)], self.mask_head.overlap(latent), given.votes
        )
        return Outputs(embeddings[:, -1], objects)

    def _embed(self, batch: Batch) -> Outputs:
        segments = self.encode(batch, self.config.shape_levels)
        no_seeds, no_centres = batch.valid[:, :0].long(), batch.descriptors[:, :0, CENTRE]
        queries, _ = self.query_transformer(segments, batch.valid, no_seeds, no_centres, None)
        return Outputs(self._semantics(queries[:, -1]), pose=self.pose_head(queries[:, -1]))

    def _semantics(self, queries: torch.Tensor) -> torch.Tensor:
        return F.normalize(self.semantics(queries).float(), dim=-1)
