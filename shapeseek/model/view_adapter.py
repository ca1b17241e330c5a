"""Lets the frozen image tower see the thing itself in a render of grey clay or sparse points."""

import torch
import torch.nn.functional as F
from torch import nn

WIDTH, LAYERS = 768, 12
"""Of both frozen towers."""
RANK = 32


class ViewAdapter(nn.Module):
    """A narrow MLP beside each of the tower's own. It starts as nothing, and photos pass it by."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ParameterList(torch.randn(RANK, WIDTH) / WIDTH**0.5 for _ in range(LAYERS))
        self.up = nn.ParameterList(torch.zeros(WIDTH, RANK) for _ in range(LAYERS))

    def forward(self, tokens: torch.Tensor, layer: int) -> torch.Tensor:
        """(B, T, 768) normalised tokens -> what to add to them."""
        down, up = self.down[layer].to(tokens.dtype), self.up[layer].to(tokens.dtype)
        return F.linear(F.gelu(F.linear(tokens, down)), up)
