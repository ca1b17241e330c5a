"""Fits the gate and the calibration on shapes that the 3D stream has not seen."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.shapes import run_streams
from shapeseek.analysis.views import portray
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Axis, Geometry
from shapeseek.model.fusion import USUAL_LABELS, Calibration, Source
from shapeseek.training.fitting import fit
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack, from_int8

MOST_SHAPES = 200
REFUSED = 0.1
"""The share of right names that score too low to be confident."""


def fit_gate(engine: Engine, pack: Pack, up: Axis) -> None:
    """On the held-out shapes as meshes and as clouds, with and without colour."""
    shapes = np.random.default_rng(0).permutation(np.flatnonzero(pack.held_out))[:MOST_SHAPES]
    originals = [_original(pack, shape) for shape in shapes]
    forms = [
        run_streams(engine, [portray(_as(source, shape), shape.up or up) for shape in originals])
        for source in Source
        if source != Source.SCAN
    ]
    streams = [
        engine.tensor(np.concatenate([getattr(form, field) for form in forms]))
        for field in ("shapes", "views", "sources")
    ]
    rows, right = np.unique(pack.names[shapes], return_inverse=True)
    names = engine.tensor(from_int8(pack.text_vectors[rows]))
    answers = engine.tensor(np.tile(right, len(forms)))
    gate, calibration = engine.model.gate, engine.model.calibration

    def scores() -> torch.Tensor:
        return calibration.scores(gate(*streams), names)

    fit("gate", gate, lambda: F.cross_entropy(calibration.sharpness.detach() * scores(), answers), 200, 0.05)
    _calibrate(calibration, scores().detach(), answers)


def sample_shapes(calibration: Calibration, pack: Pack, random: np.random.Generator) -> None:
    """Choose the shapes that labels' handicaps are measured on, as often as they were trained on."""
    odds, count = sampling_odds(pack), len(calibration.shapes)
    chosen = random.choice(len(pack), count, replace=bool(np.count_nonzero(odds) < count), p=odds)
    calibration.shapes.copy_(torch.from_numpy(pack.view_vectors[chosen]))


def _calibrate(calibration: Calibration, scores: torch.Tensor, answers: torch.Tensor) -> None:
    """On label lists of a usual length, with the right name first."""
    others = torch.rand_like(scores).scatter(1, answers[:, None], 2).argsort(dim=1)[:, :-1]
    listed = scores.gather(1, torch.cat([answers[:, None], others[:, : USUAL_LABELS - 1]], dim=1))
    first = torch.zeros_like(answers)
    fit("calibration", calibration, lambda: F.cross_entropy(calibration.sharpness * listed, first), 200, 0.3)
    calibration.floor.data = listed[:, 0].quantile(REFUSED)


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
