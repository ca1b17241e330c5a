"""Coloured solids to model with. Metres, Z up, and a thing's front faces -Y."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from mapbox_earcut import triangulate_float64
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

from shapeseek.geometry.types import Axis, Geometry, merge

Point: TypeAlias = Sequence[float] | np.ndarray
Points: TypeAlias = Sequence[Sequence[float]] | np.ndarray

ORIGIN = (0, 0, 0)

WHITE, CREAM, BLACK, STEEL, SLATE = "f1efea", "f0dfb8", "26272b", "b4bac2", "4b5361"
OAK, WALNUT, CLAY, GOLD, GLASS = "c8975a", "7a4a2b", "c4663a", "e0ac2e", "a9d6ee"
RED, ORANGE, YELLOW, PINK, PURPLE = "d2302c", "f47b20", "f7ca26", "f28cb1", "7b4bb7"
GREEN, PINE, TEAL, BLUE, NAVY = "4ea345", "226b42", "1f9e9a", "2f6fd0", "27406e"


def box(colour: str, size: Point, at: Point = ORIGIN, rounding: float = 0.004) -> Geometry:
    """The eighths of a ball, pulled apart to the corners. `at` is its centre."""
    quarter = np.linspace(1e-6, 90 - 1e-6, 5 if rounding > 0.01 else 2)
    turns = np.radians(np.concatenate([quarter + start for start in (0, 90, 180, 270)]))
    lifts = np.radians(np.concatenate([quarter - 90, quarter]))
    outward = _revolve(np.column_stack([np.cos(lifts), np.sin(lifts)]), turns)
    radius = min(rounding, min(size) / 2)
    return _skin(colour, np.sign(outward) * (np.array(size) / 2 - radius) + radius * outward + at)


def lathe(colour: str, profile: Points, at: Point = ORIGIN, sides: int = 48) -> Geometry:
    """A profile of (radius, height) turned about Z."""
    return _skin(colour, _revolve(np.array(profile), np.arange(sides) * 2 * np.pi / sides) + at)


def ball(colour: str, radii: float | Point, at: Point = ORIGIN) -> Geometry:
    sphere = lathe(colour, arc(1, -90, 90))
    return replace(sphere, vertices=sphere.vertices * radii + at)


def ring(colour: str, radius: float, thickness: float, at: Point = ORIGIN) -> Geometry:
    return lathe(colour, arc(thickness, 0, 360) + np.array([radius, 0]), at)


def tube(colour: str, path: Points, radius: float, end_radius: float | None = None) -> Geometry:
    """A round bar along a path that lies in one plane, or nearly."""
    centres = np.array(path, float)
    ahead = np.gradient(centres, axis=0)
    ahead /= np.linalg.norm(ahead, axis=1, keepdims=True)
    across = np.linalg.svd(ahead)[2][-1]
    circle = arc(1, 0, 345)
    around = circle[:, :1] * across + circle[:, 1:] * np.cross(ahead, across)[:, None]
    radii = np.linspace(radius, end_radius or radius, len(centres))
    return _skin(colour, centres[:, None] + radii[:, None, None] * around)


def slab(colour: str, outline: Points, depth: float, y: float = 0) -> Geometry:
    """An outline of (x, z), made `depth` thick about the plane at `y`."""
    flat = np.array(outline, float)
    sides = np.stack([np.insert(flat, 1, y + side * depth / 2, axis=1) for side in (-1, 1)])
    return _skin(colour, sides, lid=triangulate_float64(flat, np.array([len(flat)], np.uint32)))


def arc(radius: float, start: float, end: float) -> np.ndarray:
    """(24, 2) points of a circle, between two angles in degrees."""
    angles = np.radians(np.linspace(start, end, 24))
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def curve(*points: Sequence[float]) -> np.ndarray:
    """A smooth line through the points."""
    steps = np.arange(len(points))
    return CubicSpline(steps, points, bc_type="natural")(np.linspace(0, steps[-1], 6 * len(points)))


def moved(part: Geometry, by: Point) -> Geometry:
    return replace(part, vertices=part.vertices + by)


def turned(part: Geometry, axis: Axis, degrees: float, then_to: Point = ORIGIN) -> Geometry:
    rotation = Rotation.from_euler(axis, degrees, degrees=True)
    return replace(part, vertices=rotation.apply(part.vertices) + then_to)


def mirrored(part: Geometry, axes: str = "x") -> Geometry:
    """The part together with its reflections along each of the axes."""
    for axis in axes:
        flip = [-1 if name == axis else 1 for name in "xyz"]
        part = join(part, replace(part, vertices=part.vertices * flip, faces=part.faces[:, ::-1]))
    return part


def circled(part: Geometry, count: int) -> Geometry:
    return merge([turned(part, "z", 360 * step / count) for step in range(count)])


def join(*parts: Geometry) -> Geometry:
    return merge(parts)


def painted(colour: str, mesh: Geometry) -> Geometry:
    rgba = np.frombuffer(bytes.fromhex(colour + "ff"), np.uint8)
    return replace(mesh, colours=np.tile(rgba, (len(mesh.vertices), 1)))


def _revolve(profile: np.ndarray, turns: np.ndarray) -> np.ndarray:
    radii, heights = profile[:, :1], profile[:, 1:]
    return np.stack(np.broadcast_arrays(radii * np.cos(turns), radii * np.sin(turns), heights), axis=-1)


def _skin(colour: str, loops: np.ndarray, lid: np.ndarray | None = None) -> Geometry:
    """The surface over (L, N, 3) loops. Unless they meet, the two end ones get a `lid`, by default a fan."""
    count, size = loops.shape[:2]
    here = np.arange(count * size).reshape(count, size)
    beside = np.roll(here, -1, axis=1)
    faces = [np.stack([here[:-1], beside[:-1], beside[1:], here[:-1], beside[1:], here[1:]], axis=-1)]
    if not np.allclose(loops[0], loops[-1]):
        lid = np.array([(0, n, n + 1) for n in range(1, size - 1)]) if lid is None else lid
        faces += [here[0][lid.ravel()[::-1]], here[-1][lid.ravel()]]
    triangles = np.concatenate([corners.reshape(-1, 3) for corners in faces]).astype(np.int32)
    return painted(colour, Geometry(loops.reshape(-1, 3), triangles))
