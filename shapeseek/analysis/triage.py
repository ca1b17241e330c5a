"""The first two questions about a file: is it a shape or a scene, and which way is up?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.results import Kind
from shapeseek.analysis.views import posed
from shapeseek.geometry.sampling import face_normals, sample_surface
from shapeseek.geometry.types import Axis, Geometry, SignedAxis
from shapeseek.model.orientation import AXES, DIRECTIONS, POINTS

FEWEST_SCAN_POINTS = 3000

# Guesses at how often each of x, y, z, -x, -y and -z is up. An artist's model stands on Y or Z, a bare
# part may lie on any side, and a camera's coordinates have -Y up.
ARTWORK_HABITS = np.log([0.003, 0.75, 0.24, 0.003, 0.003, 0.003])
PART_HABITS = np.log([0.1, 0.27, 0.33, 0.1, 0.1, 0.1])
SCAN_HABITS = np.log([0.003, 0.35, 0.62, 0.003, 0.02, 0.003])

# In log odds: for an axis on which the shape starts at exactly 0; within which an axis is still in the
# running; and for each unit of likeness to the nearest noun.
ON_THE_GROUND, IN_THE_RUNNING, FAMILIAR = 2.0, 3.0, 12.0


@dataclass(frozen=True)
class _FirstLook:
    kind: Kind
    axes: dict[SignedAxis, float]
    """The log odds of each up axis that is still in the running."""
    points: np.ndarray | None = None


def triage(
    engine: Engine, geometries: Sequence[Geometry], kind: Literal["auto"] | Kind, up: Literal["auto"] | Axis
) -> list[tuple[Kind, SignedAxis]]:
    looks = [_first_look(engine, geometry, kind, up) for geometry in geometries]
    # Close calls go to the 3D stream, which knows a thing best when it is the right way up.
    poses = [(look, axis) for look in looks if len(look.axes) > 1 for axis in look.axes]
    if poses:
        clouds = [posed(Geometry(np.asarray(look.points)), axis).vertices for look, axis in poses]
        familiarity = (engine.embed_clouds(clouds) @ engine.common_nouns.T).max(axis=1)
        for (look, axis), likeness in zip(poses, familiarity, strict=True):
            look.axes[axis] += FAMILIAR * likeness
    return [(look.kind, max(look.axes, key=look.axes.__getitem__)) for look in looks]


def _first_look(
    engine: Engine, geometry: Geometry, kind: Literal["auto"] | Kind, up: Literal["auto"] | Axis
) -> _FirstLook:
    known_up = geometry.up if up == "auto" else up
    if kind == "auto" and not _could_be_a_scan(geometry):
        kind = "shape"
    if kind != "auto" and known_up:
        return _FirstLook(kind, {known_up: 0})

    points = sample_surface(geometry, POINTS).vertices
    if geometry.is_cloud:  # a few stray points would squeeze the rest into one cell
        points = points.clip(*np.quantile(points, [0.002, 0.998], axis=0))
    points -= points.mean(axis=0)
    points /= np.abs(points).max() or 1
    chances, scene_logit = engine.judge(np.resize(points, (POINTS, 3)))
    if kind == "auto":
        kind = "scene" if scene_logit + _scene_odds(geometry) > 0 else "shape"
    if known_up or kind == "scene":
        return _FirstLook(kind, {known_up or AXES[int((chances + SCAN_HABITS).argmax())]: 0})
    habits = ARTWORK_HABITS if geometry.has_colour and not geometry.is_cloud else PART_HABITS
    odds = chances + habits + ON_THE_GROUND * _stands_on_zero(geometry)
    running = {axis: own for axis, own in zip(AXES, odds, strict=True) if own > odds.max() - IN_THE_RUNNING}
    return _FirstLook(kind, running, points[:: max(len(points) // 1024, 1)])


def _scene_odds(geometry: Geometry) -> float:
    """Log odds from what the head's grid does not show: how many points, how large, and where."""
    low, high = geometry.bounds
    size, shortest = (high - low).max(), (high - low).min()
    room_sized = any(1.8 < shortest * metres < 6 for metres in (1, 0.001))
    # Sets of objects come in the unit cube or sphere, with a corner, the middle or the mean at 0.
    origins = np.array([low, (low + high) / 2, geometry.vertices.mean(axis=0)])
    normalised = size < 2.05 and np.abs(origins).max(axis=1).min() < 0.005 * size
    if normalised:
        return -3.0
    odds = 9.0 if room_sized else 5.0 if geometry.is_cloud else 2.0  # most dense meshes are of one thing
    return odds + float(np.log10(len(geometry.vertices) / 10_000))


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
