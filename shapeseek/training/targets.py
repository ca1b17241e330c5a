"""What either stream should make of each of the pack's shapes."""

import torch

from shapeseek.model.heads import Similarity
from shapeseek.training.losses import matching_loss
from shapeseek.training.pack import Pack, from_int8


class Targets:
    def __init__(self, pack: Pack, device: torch.device) -> None:
        self.texts = torch.as_tensor(from_int8(pack.text_vectors), device=device)
        self.views = torch.as_tensor(from_int8(pack.view_vectors), device=device)
        self.names = torch.as_tensor(pack.names, device=device)

    def losses(
        self, head: Similarity, embeddings: torch.Tensor, shapes: torch.Tensor
    ) -> dict[str, torch.Tensor]:
        """Of the (B, 768) embeddings of (B,) rows of the pack."""
        return {
            "names": matching_loss(head, embeddings, self.texts, self.names[shapes]),
            "views": matching_loss(head, embeddings, self.views, shapes),
        }
