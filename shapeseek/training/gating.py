"""Fits the gate and the calibration on shapes that the 3D stream has not seen."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.objects import ObjectDescriber
from shapeseek.analysis.results import STRUCTURE
from shapeseek.analysis.shapes import Streams, run_streams
from shapeseek.analysis.views import portray
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Axis, Geometry
from shapeseek.model.fusion import USUAL_LABELS, Calibration, Source
from shapeseek.training.fitting import fit
from shapeseek.training.pack import Pack, from_int8
from shapeseek.training.room_data import Room

MOST_SHAPES = 200
REFUSED = 0.1
"""The share of right names that score too low to be confident. Broad labels need it small."""


def in_every_form(engine: Engine, pack: Pack, up: Axis) -> tuple[np.ndarray, list[Streams]]:
    """The held-out shapes, and both streams' view of them as each `Source`."""
    shapes = np.random.default_rng(0).permutation(np.flatnonzero(pack.held_out))[:MOST_SHAPES]
    originals = [read(Path(pack.paths[shape])).geometry for shape in shapes]
    forms = (
        [portray(_as(source, shape), shape.up or up) for shape in originals]
        for source in Source
        if source != Source.SCAN
    )
    return shapes, [run_streams(engine, portraits) for portraits in forms]


def fit_gate(engine: Engine, pack: Pack, shapes: np.ndarray, forms: list[Streams], *, restyle: bool) -> None:
    gate, calibration = engine.model.gate, engine.model.calibration
    rows, right = np.unique(pack.names[shapes], return_inverse=True)
    names = engine.tensor(from_int8(pack.text_vectors[rows]))
    answers = engine.tensor(np.tile(right, len(forms)))
    streams = [
        engine.tensor(np.concatenate([getattr(form, field) for form in forms]))
        for field in ("shapes", "views", "sources")
    ]
    if restyle:
        gate.styles[: len(forms)].copy_(
            engine.tensor(np.stack([(form.views - forms[Source.MESH].views).mean(axis=0) for form in forms]))
        )

    def scores() -> torch.Tensor:
        return gate(*streams) @ names.T

    fit("gate", gate, lambda: F.cross_entropy(calibration.sharpness.detach() * scores(), answers), 200, 0.05)
    _calibrate(calibration, scores().detach(), answers)


def fit_scan_style(engine: Engine, pack: Pack, rooms: Iterable[Room]) -> None:
    """How close-ups of scanned objects differ, on average, from renders of meshes with the same names."""
    views, differences = from_int8(pack.view_vectors), []
    for room in rooms:
        describer = ObjectDescriber(engine, room.cloud.points, room.cloud.colours)
        owners = room.owners[room.cloud.segments]
        from_the_pack = (room.classes >= len(STRUCTURE)) & np.isin(room.names, pack.names)
        for instance in np.flatnonzero(from_the_pack)[::2]:
            picture = describer.pictures(np.flatnonzero(owners == instance))[0]
            differences.append(
                engine.encoder.images([picture])[0] - views[pack.names == room.names[instance]].mean(axis=0)
            )
    if differences:
        engine.model.gate.styles[Source.SCAN] = engine.tensor(np.mean(differences, axis=0))


def _calibrate(calibration: Calibration, scores: torch.Tensor, answers: torch.Tensor) -> None:
    """On label lists of a usual length, with the right name first."""
    others = torch.rand_like(scores).scatter(1, answers[:, None], 2).argsort(dim=1)[:, :-1]
    listed = scores.gather(1, torch.cat([answers[:, None], others[:, : USUAL_LABELS - 1]], dim=1))
    first = torch.zeros_like(answers)
    fit("calibration", calibration, lambda: F.cross_entropy(calibration.sharpness * listed, first), 200, 0.3)
    calibration.floor.data = listed[:, 0].quantile(REFUSED)


def _as(source: Source, shape: Geometry) -> Geometry:
    if source in (Source.CLOUD, Source.BARE_CLOUD):
        shape = sample_surface(shape, 2048 if source == Source.CLOUD else 1024)
    if source in (Source.BARE_MESH, Source.BARE_CLOUD):
        shape = replace(shape, colours=None, uv=None, textures=(), face_textures=None)
    return shape
