"""The transformer parts that the query transformer, the captioner and the prompt stage share."""

import torch
import torch.nn.functional as F
from torch import nn


class Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key, self.value, self.out = (nn.Linear(width, width) for _ in range(4))

    def forward(
        self,
        queries: torch.Tensor,
        keys: torch.Tensor,
        values: torch.Tensor,
        mask: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """(B, Q, D) over (B, K, D). `mask` fits (B, heads, Q, K): true where allowed, or a bias to add."""
        projected = (self.query(queries), self.key(keys), self.value(values))
        q, k, v = (x.unflatten(-1, (self.heads, -1)).transpose(1, 2) for x in projected)
        return self.out(F.scaled_dot_product_attention(q, k, v, mask).transpose(1, 2).flatten(2))


class SpatialSelfAttention(nn.Module):
    """PQ3D's softmax(QK / sqrt(d) + log sigmoid(S w)) V, where each query chooses its own w."""

    def __init__(self, width: int, heads: int, relations: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.attention = Attention(width, heads)
        self.preference = nn.Linear(width, heads * relations)

    def forward(self, x: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
        """(B, Q, D) with the (B, Q, Q, R) spatial relations of each pair."""
        normed = self.norm(x)
        preference = self.preference(normed).unflatten(-1, (self.attention.heads, -1))
        bias = F.logsigmoid(torch.einsum("bqhr,bqkr->bhqk", preference, relations))
        return x + self.attention(normed, normed, normed, bias)


class FeedForward(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.layers(x)
