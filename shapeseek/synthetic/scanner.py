"""The scan simulator: depth cameras with occlusion, noise, holes and baked light."""

from dataclasses import dataclass

import numpy as np

from shapeseek.geometry.camera import Camera, View
from shapeseek.geometry.raster import OPAQUE, rasterise
from shapeseek.geometry.sampling import face_normals
from shapeseek.geometry.types import Geometry, merge
from shapeseek.synthetic.furniture import STRUCTURE
from shapeseek.synthetic.layout import Layout
from shapeseek.synthetic.paint import some_colour


@dataclass(frozen=True)
class Scan:
    points: np.ndarray
    """(N, 3)."""
    colours: np.ndarray
    """(N, 3) uint8."""
    pieces: np.ndarray
    """(N,): each point's place in `Layout.pieces`."""


def scan_room(layout: Layout, random: np.random.Generator) -> Scan:
    mesh = merge([piece.mesh for piece in layout.pieces])
    owners = np.repeat(np.arange(len(layout.pieces)), [len(piece.mesh.faces) for piece in layout.pieces])
    paints = np.concatenate([piece.face_colours for piece in layout.pieces])
    drawn = (paints[:, 3] >= OPAQUE) | (random.random() < 0.4)
    normals = face_normals(mesh.vertices, mesh.faces)[0]

    roughness = random.choice([0.2, 0.5, 1, 2, 3])
    frames = [
        _capture(mesh, drawn, normals, camera, roughness, random) for camera in _cameras(layout, random)
    ]
    points, faces, pictured = (np.concatenate(arrays) for arrays in zip(*frames, strict=True))
    colours = paints[pictured, :3] * _light(points, normals[faces], random)[:, None]
    colours = _patterned(colours, points, owners[pictured], roughness, random)
    colours += random.uniform(0, 6) * random.standard_normal(colours.shape, np.float32)

    kept = _waves(points, 0.7, random) < random.uniform(0.55, 1.3)  # holes
    if random.random() < 0.55:
        kept &= points[:, 2] < layout.size[2] - random.uniform(0.05, 0.7)
    if random.random() < 0.04:
        is_furniture = np.array([piece.role not in STRUCTURE for piece in layout.pieces])
        kept &= is_furniture[owners[faces]]
    return Scan(points[kept], colours[kept].clip(0, 255).astype(np.uint8), owners[faces][kept])


def _cameras(layout: Layout, random: np.random.Generator) -> list[Camera]:
    """One frame, a few that look the same way, or a walk around the whole room."""
    count = random.choice([1, 4, 20], p=[0.22, 0.18, 0.6])
    size, field = {1: (300, 0.9), 4: (200, 0.8), 20: (170, 0.5)}[count]
    target = layout.pieces[random.integers(len(layout.pieces))].mesh.bounds.mean(axis=0)
    spots = np.column_stack(
        [random.uniform(0.08, 0.92, (60, 2)) * layout.size[:2], random.uniform(1.1, 1.8, 60)]
    )
    free = [
        spot for spot in spots if layout.is_free(spot + np.array([[-0.15, -0.15, -0.4], [0.15, 0.15, 0.2]]))
    ]
    if count < 20:
        free.sort(key=lambda spot: -np.linalg.norm(spot - target) * random.uniform(0.7, 1))
    cameras: list[Camera] = []
    for eye in (free or list(spots))[:count]:
        x, y, _ = eye - target
        aimed = View(np.degrees(np.arctan2(x, -y)) + random.normal(0, 12), random.uniform(8, 32))
        view = aimed if count < 20 else View(137.5 * len(cameras), random.uniform(-15, 40))
        cameras.append(Camera(eye, view.axes, 1.5, field * size, (size / 2, size / 2), size))
    return cameras


def _capture(
    mesh: Geometry,
    drawn: np.ndarray,
    normals: np.ndarray,
    camera: Camera,
    roughness: float,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The points that one frame measures, the face that each is on, and the face that its colour is from."""
    nearness = np.zeros((camera.size, camera.size), np.float32)
    seen = rasterise(camera.project(mesh.vertices), mesh.faces, drawn, nearness)
    # Near surfaces fill many pixels, and need only a few of them.
    rows, columns = np.nonzero(
        (seen >= 0) & (random.random(seen.shape) * (0.014 * camera.focal * nearness) ** 2 < 1)
    )
    depths, faces = 1 / nearness[rows, columns], seen[rows, columns]
    rays = camera.unproject(columns, rows, np.ones(len(rows))) - camera.eye
    error = 0.7 * random.standard_normal(len(rows)) + 1.5 * _waves(rays, 0.12, random)
    depths = depths + roughness * (0.002 + 0.0008 * depths**2) * error
    points = camera.eye + rays * depths[:, None] + random.normal(0, 0.004 * roughness, 3)
    head_on = np.abs(np.einsum("ij,ij->i", rays, normals[faces])) > 0.1
    # The colour camera is never quite in line with the depth camera.
    shift = random.normal(0, 0.004 * roughness * camera.focal, 2).astype(int)
    pictured = np.roll(seen, shift, (0, 1))[rows, columns]
    return (
        points[head_on].astype(np.float32),
        faces[head_on],
        np.where(pictured < 0, faces, pictured)[head_on],
    )


def _light(points: np.ndarray, normals: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(N,) brightness: a lamp's direction, and soft shadows."""
    sun = random.normal(size=3)
    shading = 1 - random.uniform(0, 0.5) * np.abs(normals @ (sun / np.linalg.norm(sun)).astype(np.float32))
    return random.uniform(0.65, 1.2) * shading * (1 + random.uniform(0, 0.6) * _waves(points, 1.5, random))


def _patterned(
    colours: np.ndarray, points: np.ndarray, owners: np.ndarray, roughness: float, random: np.random.Generator
) -> np.ndarray:
    """Real things have prints, grain and covers, in a second colour."""
    count = owners.max() + 1
    for wavelength in (random.uniform(0.08, 0.3), random.uniform(0.4, 1.5)):
        has_pattern = random.random(count) < 0.1 + 0.1 * roughness
        strengths = (has_pattern * random.random(count) ** 2).astype(np.float32)
        seconds = np.array([some_colour(random) for _ in range(count)], np.float32)
        shares = strengths[owners] * (6 * _waves(points, wavelength, random)).clip(0, 1)
        colours = colours + shares[:, None] * (seconds[owners] - colours)
    return colours


def _waves(points: np.ndarray, wavelength: float, random: np.random.Generator) -> np.ndarray:
    """(N,) smooth noise between -1 and 1."""
    directions = random.normal(0, 3.6 / wavelength, (4, 3)).astype(np.float32)
    phases = 7 * random.random((4, 1), np.float32)
    return np.sin(directions @ points.astype(np.float32).T + phases).mean(axis=0)
