"""The query transformer (equations 1 to 4), with PQ3D's parallel and spatial attention."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.model.attention import Attention, FeedForward, SpatialSelfAttention
from shapeseek.model.config import Config
from shapeseek.model.segment_encoder import Segments

RELATIONS = 5


class DecoderLayer(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.over_voxels, self.over_points = Attention(width, heads), Attention(width, heads)
        self.among_queries = SpatialSelfAttention(width, heads, RELATIONS)
        self.feed_forward = FeedForward(width)

    def forward(
        self,
        queries: torch.Tensor,
        voxels: torch.Tensor,
        points: torch.Tensor,
        allowed: torch.Tensor,
        relations: torch.Tensor,
    ) -> torch.Tensor:
        normed, mask = self.norm(queries), allowed[:, None]
        from_voxels = self.over_voxels(normed, voxels, voxels, mask)
        from_points = self.over_points(normed, points, points, mask)
        return self.feed_forward(self.among_queries(queries + (from_voxels + from_points), relations))


class QueryTransformer(nn.Module):
    """Refines a query for each seed segment, and a last one that stands for the whole input."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.sampled_segments = config.sampled_segments
        self.summarise = nn.Linear(2 * config.width, config.width)
        self.layers = nn.ModuleList(DecoderLayer(config.width, config.heads) for _ in range(config.layers))

    def forward(
        self,
        segments: Segments,
        valid: torch.Tensor,
        seeds: torch.Tensor,
        seed_centres: torch.Tensor,
        predict_masks: Callable[[torch.Tensor], torch.Tensor] | None,
    ) -> tuple[torch.Tensor, list[torch.Tensor]]:
        """(B, Q) seeds -> the (B, Q + 1, D) queries, and the (B, Q, S) mask logits before each layer."""
        placed = segments.features + segments.positions
        mean = (placed * valid[..., None]).sum(1) / valid.sum(1, keepdim=True)
        peak = placed.masked_fill(~valid[..., None], -torch.inf).amax(1)
        whole = self.summarise(torch.cat([mean, peak], dim=-1))
        queries = torch.cat([take(placed, seeds), whole[:, None]], dim=1).float()
        relations = spatial_relations(F.pad(seed_centres, (0, 0, 0, 1)))

        read = self._sample(valid)
        points = F.layer_norm((segments.points + segments.positions)[:, read], placed.shape[-1:])
        masks = []
        for depth, layer in enumerate(self.layers):
            level = segments.levels[1 + depth % (len(segments.levels) - 1)]
            voxels = F.layer_norm((level + segments.positions)[:, read], placed.shape[-1:])
            allowed = valid[:, None, read]
            if predict_masks:
                masks.append(predict_masks(queries[:, :-1]))
                inside = F.pad(masks[-1][..., read] > -1, (0, 0, 0, 1), value=True) & allowed
                allowed = torch.where(inside.any(-1, keepdim=True), inside, allowed)
            queries = layer(queries, voxels, points, allowed, relations)
        return queries, masks

    def _sample(self, valid: torch.Tensor) -> torch.Tensor | slice:
        """The paper's voxel sampling. The first segment is always read, as every sample has one."""
        if not self.training or valid.shape[1] <= self.sampled_segments:
            return slice(None)
        others = 1 + torch.randperm(valid.shape[1] - 1, device=valid.device)[: self.sampled_segments - 1]
        return F.pad(others, (1, 0))


def take(values: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
    """(B, S, C) at the (B, Q) rows -> (B, Q, C)."""
    return values.take_along_dim(rows[..., None], dim=1)


def spatial_relations(centres: torch.Tensor) -> torch.Tensor:
    """(B, Q, 3) -> (B, Q, Q, RELATIONS): the direction and distance between each pair."""
    offsets = centres[:, None] - centres[:, :, None]
    distances = offsets.norm(dim=-1, keepdim=True)
    return torch.cat([offsets / (distances + 1e-3), distances, torch.ones_like(distances)], dim=-1)
