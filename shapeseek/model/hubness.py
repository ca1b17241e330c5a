"""Evening out hubs: shapes that score well against every word, and words that do against every shape."""

import torch

USUAL_SHAPE = 0.39
"""A shape's usual likeness to its nearest nouns."""
LEAST_LABEL, LABEL_SHARE = 0.2, 0.6
"""A label that is less like any shape than this gains no more, and the share of the likeness that counts."""


def prominence(vectors: torch.Tensor, nouns: torch.Tensor) -> torch.Tensor:
    """(B,) factors near 1. An odd chair fits its best words less than a typical one fits its second best."""
    return (USUAL_SHAPE / _crowding(vectors, nouns, 4).clamp(0.25, 0.6)) ** 0.4


def handicap(labels: torch.Tensor, shapes: torch.Tensor) -> torch.Tensor:
    """(K,) what to take off each label's scores, so that "chair" does not win every "rocking chair"."""
    return LABEL_SHARE * _crowding(labels, shapes, 8).clamp(min=LEAST_LABEL)


def _crowding(vectors: torch.Tensor, others: torch.Tensor, nearest: int) -> torch.Tensor:
    return (vectors @ others.T).topk(nearest).values.mean(dim=1)
