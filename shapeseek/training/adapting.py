"""Fits the view adapter: one poor picture of a shape should say what four good ones and its name do."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn
from torch.utils.data import DataLoader, Dataset

from shapeseek.analysis.views import picture
from shapeseek.geometry.camera import View
from shapeseek.geometry.pose import ROTATIONS, normalised, rotated
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.model.frozen import Encoder
from shapeseek.model.heads import Similarity
from shapeseek.model.view_adapter import ViewAdapter
from shapeseek.training.fitting import fit
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack
from shapeseek.training.recipes import Recipe
from shapeseek.training.targets import Targets

MOST_STEPS, RATE = 800, 7e-4
REUSE = 2
"""How often each picture is learnt from."""
STRENGTH = 0.6
"""What is kept of the change. All of it fits the training shapes better, and others worse."""


class Sketches(Dataset[np.ndarray]):
    """Pictures of the given shapes, each in a random form and from a random side."""

    def __init__(self, pack: Pack, shapes: np.ndarray, seed: int) -> None:
        self.pack, self.shapes, self.seed = pack, shapes, seed

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, number: int) -> np.ndarray:
        random, row = np.random.default_rng([self.seed, number, 2]), self.shapes[number]
        has_colour = self.pack.palettes[row].any() and len(self.pack.colours(row))
        coloured = has_colour and random.random() < 0.5
        shape = self.pack.painted_mesh(row) if coloured else self.pack.mesh(row)
        stretch = np.diag(random.uniform(0.88, 1.12, 3) * (random.choice([-1, 1]), 1, 1))
        wrong_way_up = random.choice(ROTATIONS) if random.random() < 0.12 else np.eye(3)
        shape = normalised(rotated(shape, wrong_way_up @ stretch))
        if random.random() < 0.6:
            shape = _sparse(shape, random)
        view = View(30 + 90 * random.integers(4) + random.normal(0, 8), random.normal(20, 4))
        return np.array(picture(Renderer(shape), view))


def fit_view_adapter(
    adapter: ViewAdapter, encoder: Encoder, pack: Pack, recipe: Recipe, workers: int, seed: int
) -> None:
    random, steps = np.random.default_rng(seed), min(1 + recipe.steps // 5, MOST_STEPS)
    shapes = random.choice(len(pack), steps * recipe.pictures // REUSE, p=sampling_odds(pack))
    pictures = _drawn(Sketches(pack, shapes, seed), workers)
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


def _drawn(sketches: Sketches, workers: int) -> list[np.ndarray]:
    context = "spawn" if workers else None
    batches = DataLoader(sketches, batch_size=64, num_workers=workers, multiprocessing_context=context)
    return [drawn for batch in batches for drawn in batch.numpy().copy()]  # copied out of shared memory


def _sparse(mesh: Geometry, random: np.random.Generator) -> Geometry:
    count = int(700 * 12 ** random.random() ** 1.5)
    cloud = sample_surface(mesh, 3 * count, random)
    cloud = sample_surface(cloud, count, random)  # thinning makes it as uneven as most clouds are
    noise = random.normal(0, random.exponential(0.002), cloud.vertices.shape)
    return replace(cloud, vertices=cloud.vertices + noise)
