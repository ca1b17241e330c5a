"""The first two questions about a file: is it a shape or a scene, and which way is up?"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shapeseek.analysis.engine import Engine
from shapeseek.analysis.results import Kind
from shapeseek.analysis.threads import in_parallel
from shapeseek.geometry.pose import AXES, DIRECTIONS, ROTATIONS, normalised
from shapeseek.geometry.sampling import face_normals, sample_surface, without_strays
from shapeseek.geometry.types import Axis, Geometry, SignedAxis
from shapeseek.model.fusion import is_sparse

FEWEST_SCAN_POINTS = 3000

# Guesses at how often each of x, y, z, -x, -y and -z is up. An artist's model stands on Y or Z, a bare
# part may lie on any side, and a camera's coordinates have -Y up.
ARTWORK_HABITS = np.log([0.003, 0.8, 0.19, 0.003, 0.003, 0.003])
PART_HABITS = np.log([0.1, 0.27, 0.33, 0.1, 0.1, 0.1])
SCAN_HABITS = np.log([0.003, 0.35, 0.62, 0.003, 0.02, 0.003])

ON_THE_GROUND = 3.2
"""The log odds for an axis on which the shape starts at exactly 0."""
HOLDS = ROTATIONS[:3]
"""The ways in which a cloud is shown to the pose head."""
TRUST = 0.4
"""The pose head is surer of itself than it is right, on shapes that it has not seen."""
IN_THE_RUNNING, IN_THE_RUNNING_IF_SPARSE = 0.25, 0.15
"""An axis with this share of the best one's odds is worth a look too."""


@dataclass(frozen=True)
class Verdict:
    kind: Kind
    ups: dict[SignedAxis, float]
    """The axes that may be up, the likeliest first, each with its odds."""

    @property
    def up(self) -> SignedAxis:
        return next(iter(self.ups))


def triage(
    engine: Engine, geometries: Sequence[Geometry], kind: Literal["auto"] | Kind, up: Literal["auto"] | Axis
) -> list[Verdict]:
    kinds = [_known_kind(geometry) if kind == "auto" else kind for geometry in geometries]
    ups = [geometry.up if up == "auto" else up for geometry in geometries]
    unsure = [geometry for geometry, *known in zip(geometries, kinds, ups, strict=True) if not all(known)]
    opinions = iter(_opinions(engine, unsure))
    verdicts = []
    for geometry, known_kind, known_up in zip(geometries, kinds, ups, strict=True):
        if known_kind and known_up:
            verdicts.append(Verdict(known_kind, {known_up: 1}))
            continue
        chances, scene_logit = next(opinions)
        chosen = known_kind or ("scene" if scene_logit + _scene_odds(geometry) > 0 else "shape")
        verdicts.append(
            Verdict(chosen, {known_up: 1} if known_up else _likely_ups(geometry, chosen, chances))
        )
    return verdicts


def _opinions(engine: Engine, geometries: Sequence[Geometry]) -> list[tuple[np.ndarray, float]]:
    """For each, the pose head's (6,) log chances of each axis being up, and its logit of being a scene."""
    if not geometries:
        return []
    count = engine.model.stream.config.shape_points
    clouds = in_parallel(lambda geometry: _glimpse(geometry, count), geometries)
    sensed = engine.sense([cloud @ hold.T for cloud in clouds for hold in HOLDS], upright=False)
    becomes = (DIRECTIONS @ HOLDS.mT @ DIRECTIONS.T).argmax(axis=-1)
    ups = np.take_along_axis(sensed.ups.reshape(len(clouds), len(HOLDS), -1), becomes[None], axis=-1)
    return list(zip(ups.mean(axis=1), sensed.scenes.reshape(len(clouds), -1).mean(axis=1), strict=True))


def _glimpse(geometry: Geometry, count: int) -> np.ndarray:
    sample = sample_surface(geometry, count)
    if not geometry.is_cloud:
        return normalised(sample).vertices
    points = without_strays(sample).vertices
    points = points.clip(*np.quantile(points, [0.002, 0.998], axis=0))  # nearer ones still stretch the bounds
    return normalised(Geometry(points)).vertices


def _likely_ups(geometry: Geometry, kind: Kind, chances: np.ndarray) -> dict[SignedAxis, float]:
    """From the head's log chances, and from what it does not see: who made the file, and where it stands."""
    if kind == "scene":
        return {AXES[np.argmax(chances + SCAN_HABITS)]: 1}
    habits = ARTWORK_HABITS if geometry.has_colour and not geometry.is_cloud else PART_HABITS
    log_odds = TRUST * chances + habits + ON_THE_GROUND * _stands_on_zero(geometry)
    odds = np.exp(log_odds - log_odds.max())
    most, least_odds = (len(AXES), IN_THE_RUNNING_IF_SPARSE) if is_sparse(geometry) else (2, IN_THE_RUNNING)
    return {AXES[axis]: float(odds[axis]) for axis in np.argsort(-odds)[:most] if odds[axis] > least_odds}


def _stands_on_zero(geometry: Geometry) -> np.ndarray:
    starts = (geometry.bounds @ DIRECTIONS.T).min(axis=0)
    at_zero = np.abs(starts) < 0.003 * geometry.extent.max()
    return at_zero / max(at_zero.sum(), 1)


def _scene_odds(geometry: Geometry) -> float:
    """Log odds from what the head does not see: how many points, how large, and where."""
    low, high = geometry.bounds
    size, shortest = (high - low).max(), (high - low).min()
    room_sized = any(1.8 < shortest * metres < 6 for metres in (1, 0.001)) and not _is_solid(geometry)
    # Sets of objects come in the unit cube or sphere, with a corner, the middle or the mean at 0.
    origins = np.array([low, (low + high) / 2, geometry.vertices.mean(axis=0)])
    normalised = size < 2.05 and np.abs(origins).max(axis=1).min() < 0.005 * size
    if normalised:
        return -3.0
    odds = 9.0 if room_sized else 5.0 if geometry.is_cloud else 2.0  # most dense meshes are of one thing
    return odds + float(np.log10(len(geometry.vertices) / 10_000))


def _is_solid(geometry: Geometry) -> bool:
    """As a part for printing is. A room's mesh has holes, or faces inwards, or is mostly air."""
    normals, areas = face_normals(geometry.vertices, geometry.faces)
    if np.linalg.norm(areas @ normals) >= 1e-5 * areas.sum():  # a closed surface's normals cancel
        return False
    corners = geometry.vertices[geometry.faces[:, 0]] - geometry.bounds[0]
    volume = np.einsum("f,fi,fi", areas, normals, corners) / 3
    return bool(volume > 0.2 * geometry.extent.prod())


def _known_kind(geometry: Geometry) -> Kind | None:
    """A scanner makes many points or small, even triangles. A modelled house has large flat faces."""
    if len(geometry.vertices) < FEWEST_SCAN_POINTS:
        return "shape"
    if geometry.is_cloud:
        return None
    areas = face_normals(geometry.vertices, geometry.faces)[1]
    return None if areas @ areas < areas.sum() ** 2 / 10_000 else "shape"
