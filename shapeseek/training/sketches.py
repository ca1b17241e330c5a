"""Poor pictures of the pack's shapes, like those that the view stream gets from people's files."""

from dataclasses import replace

import numpy as np
from torch.utils.data import DataLoader, Dataset

from shapeseek.analysis.views import picture
from shapeseek.geometry.camera import View
from shapeseek.geometry.pose import normalised, rotated
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.training.pack import Pack


class Sketches(Dataset[np.ndarray]):
    """Each of N shapes after its (3, 3) turn, in a random form and from a random side."""

    def __init__(self, pack: Pack, shapes: np.ndarray, turns: np.ndarray, seed: int) -> None:
        self.pack, self.shapes, self.turns, self.seed = pack, shapes, turns, seed

    def __len__(self) -> int:
        return len(self.shapes)

    def __getitem__(self, number: int) -> np.ndarray:
        random, row = np.random.default_rng([self.seed, number, 2]), self.shapes[number]
        has_colour = self.pack.palettes[row].any() and len(self.pack.colours(row))
        coloured = has_colour and random.random() < 0.5
        shape = self.pack.painted_mesh(row) if coloured else self.pack.mesh(row)
        stretch = np.diag(random.uniform(0.88, 1.12, 3) * (random.choice([-1, 1]), 1, 1))
        shape = normalised(rotated(shape, self.turns[number] @ stretch))
        if random.random() < 0.6:
            shape = _sparse(shape, random)
        view = View(30 + 90 * random.integers(4) + random.normal(0, 8), random.normal(20, 4))
        return np.array(picture(Renderer(shape), view))

    def drawn(self, workers: int) -> list[np.ndarray]:
        context = "spawn" if workers else None
        batches = DataLoader(self, batch_size=64, num_workers=workers, multiprocessing_context=context)
        return [drawn for batch in batches for drawn in batch.numpy().copy()]  # copied out of shared memory


def _sparse(mesh: Geometry, random: np.random.Generator) -> Geometry:
    count = int(700 * 12 ** random.random() ** 1.5)
    cloud = sample_surface(mesh, 3 * count, random)
    cloud = sample_surface(cloud, count, random)  # thinning makes it as uneven as most clouds are
    noise = random.normal(0, random.exponential(0.002), cloud.vertices.shape)
    return replace(cloud, vertices=cloud.vertices + noise)
