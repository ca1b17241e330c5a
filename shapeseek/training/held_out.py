"""The shapes that are kept from training, as users bring them: meshes and clouds, with and without colour."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.shapes import run_streams
from shapeseek.analysis.views import portray
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Axis, Geometry
from shapeseek.model.fusion import Source
from shapeseek.training.pack import Pack, from_int8

MOST_SHAPES = 200
FORMS = (Source.MESH, Source.BARE_MESH, Source.CLOUD, Source.BARE_CLOUD)


class HeldOut:
    """What both streams make of them now. Each tensor has every shape in one form, then in the next."""

    def __init__(self, engine: Engine, pack: Pack, up: Axis) -> None:
        shapes = np.random.default_rng(0).permutation(np.flatnonzero(pack.held_out))[:MOST_SHAPES]
        originals = [_original(pack, shape) for shape in shapes]
        forms = [
            run_streams(engine, [portray(_as(form, shape), shape.up or up) for shape in originals])
            for form in FORMS
        ]
        self.streams = [
            engine.tensor(np.concatenate([getattr(form, field) for form in forms]))
            for field in ("shapes", "views", "sources")
        ]
        rows, right = np.unique(pack.names[shapes], return_inverse=True)
        self.model, self.count = engine.model, len(shapes)
        self.names = engine.tensor(from_int8(pack.text_vectors[rows]))
        self.answers = engine.tensor(np.tile(right, len(FORMS)))

    def scores(self) -> torch.Tensor:
        """Of each against each of their names, as `label` would give them."""
        return self.model.calibration.scores(self.model.gate(*self.streams), self.names)

    def figures(self) -> dict[str, float]:
        """How often a shape picks its own name."""
        ranks = (self.scores().argsort(descending=True) == self.answers[:, None]).int().argmax(dim=1)
        as_saved, _, _, bare_clouds = ranks.view(len(FORMS), -1)
        hits = {"top-1": as_saved < 1, "top-5": as_saved < 5, "top-1 as bare clouds": bare_clouds < 1}
        return {name: right.float().mean().item() for name, right in hits.items()}


def _original(pack: Pack, shape: int) -> Geometry:
    """Read with the side files of its whole collection, as it was for the pack."""
    path = Path(pack.paths[shape])
    root = next(folder for folder in path.parents if folder.name == pack.collections[shape])
    return read(path, root=root).geometry


def _as(source: Source, shape: Geometry) -> Geometry:
    if source in (Source.CLOUD, Source.BARE_CLOUD):
        shape = sample_surface(shape, 2048 if source == Source.CLOUD else 1024)
    if source in (Source.BARE_MESH, Source.BARE_CLOUD):
        shape = replace(shape, colours=None, uv=None, textures=(), face_textures=None)
    return shape
