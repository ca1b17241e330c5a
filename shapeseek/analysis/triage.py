"""The first two questions about a file: is it a shape or a scene, and which way is up?"""

from typing import Literal

import numpy as np

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.results import Kind
from shapeseek.geometry.sampling import face_normals, sample_surface
from shapeseek.geometry.types import Axis, Geometry, SignedAxis
from shapeseek.model.orientation import AXES, DIRECTIONS, POINTS

FEWEST_SCAN_POINTS = 3000
SHAPE_HABITS = np.log([{"y": 0.46, "z": 0.4, "x": 0.05}.get(axis, 0.03) for axis in AXES])
SCAN_HABITS = np.log([{"y": 0.35, "z": 0.62, "-y": 0.02}.get(axis, 0.003) for axis in AXES])
"""Guesses at how often files have each axis up. Cameras' coordinates have -Y up."""
ON_THE_GROUND = 2.0
"""Log odds in favour of an axis along which the shape starts at exactly 0."""


def triage(
    engine: Engine, geometry: Geometry, kind: Literal["auto"] | Kind, up: Literal["auto"] | Axis
) -> tuple[Kind, SignedAxis]:
    known_up = geometry.up if up == "auto" else up
    if kind == "auto" and not _could_be_a_scan(geometry):
        kind = "shape"
    if kind != "auto" and known_up:
        return kind, known_up

    points = sample_surface(geometry, POINTS).vertices
    if geometry.is_cloud:  # a few stray points would squeeze the rest into one cell
        low, high = np.quantile(points, [0.002, 0.998], axis=0)
        points = points.clip(low, high)
    points -= points.mean(axis=0)
    chances, scene_logit = engine.judge(np.resize(points / (np.abs(points).max() or 1), (POINTS, 3)))
    if kind == "auto":
        kind = "scene" if scene_logit > 0 else "shape"
    habits = SCAN_HABITS if kind == "scene" else SHAPE_HABITS + ON_THE_GROUND * _stands_on_zero(geometry)
    return kind, known_up or AXES[int((chances + habits).argmax())]


def _could_be_a_scan(geometry: Geometry) -> bool:
    """A scanner makes many points or small, even triangles. A modelled house has large flat faces."""
    if len(geometry.vertices) < FEWEST_SCAN_POINTS:
        return False
    if geometry.is_cloud:
        return True
    areas = face_normals(geometry.vertices, geometry.faces)[1]
    return bool(areas @ areas < areas.sum() ** 2 / 10_000)


def _stands_on_zero(geometry: Geometry) -> np.ndarray:
    starts = (geometry.bounds @ DIRECTIONS.T).min(axis=0)
    at_zero = np.abs(starts) < 0.003 * geometry.extent.max()
    return at_zero / max(at_zero.sum(), 1)
