"""Fits the view adapter: one poor picture of a shape should say what four good ones and its name do."""

import numpy as np
import torch
from torch import nn

from shapeseek.geometry.pose import ROTATIONS
from shapeseek.model.frozen import Encoder
from shapeseek.model.heads import Similarity
from shapeseek.model.view_adapter import ViewAdapter
from shapeseek.training.fitting import fit
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack
from shapeseek.training.recipes import Recipe
from shapeseek.training.sketches import Sketches
from shapeseek.training.targets import Targets

MOST_STEPS, RATE = 800, 7e-4
REUSE = 2
"""How often each picture is learnt from."""
TURNED = 0.12
"""The share of pictures whose shape lies on any side."""
STRENGTH = 0.6
"""What is kept of the change. All of it fits the training shapes better, and others worse."""


def fit_view_adapter(
    adapter: ViewAdapter, encoder: Encoder, pack: Pack, recipe: Recipe, workers: int, seed: int
) -> None:
    random, steps = np.random.default_rng(seed), min(1 + recipe.steps // 5, MOST_STEPS)
    shapes = random.choice(len(pack), steps * recipe.pictures // REUSE, p=sampling_odds(pack))
    turns = random.choice(ROTATIONS, len(shapes))
    turns[random.random(len(shapes)) > TURNED] = np.eye(3)
    pictures = Sketches(pack, shapes, turns, seed).drawn(workers)
    device, starts = adapter.up[0].device, [weights.detach().clone() for weights in adapter.up]
    head, targets = Similarity().to(device), Targets(pack, device)

    def loss() -> torch.Tensor:
        chosen = random.integers(len(shapes), size=recipe.pictures)
        seen = encoder.look([pictures[number] for number in chosen], adapter)
        losses = targets.losses(head, seen, torch.as_tensor(shapes[chosen], device=device))
        return losses["views"] + recipe.names * losses["names"]

    fit("view adapter", nn.ModuleList([adapter, head]), loss, steps, RATE)
    for weights, start in zip(adapter.up, starts, strict=True):
        weights.data = start.lerp(weights.data, STRENGTH)
