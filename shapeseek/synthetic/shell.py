"""The walls, floor and ceiling of a room, and other flat things, as meshes."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from shapeseek.geometry.types import Geometry, merge
from shapeseek.synthetic.layout import Layout, Piece, Wall
from shapeseek.synthetic.paint import some_colour

TILE = 0.35
"""The rasteriser drops a triangle that reaches behind the camera, so large faces are cut to this size."""


def panel(corner: np.ndarray, across: np.ndarray, upward: np.ndarray) -> Geometry:
    columns, rows = (int(np.linalg.norm(side) / TILE) + 2 for side in (across, upward))
    u, v = np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))
    first = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = (first + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    return Geometry(corner + u.reshape(-1, 1) * across + v.reshape(-1, 1) * upward, faces.astype(np.int32))


def block(role: str, extent: Sequence[float], random: np.random.Generator) -> Piece:
    """A plain box that stands on the origin."""
    x, y, z = np.diag(extent)
    low = -(x + y) / 2
    sides = [panel(low + lift * w, u, v) for u, v, w in ((x, y, z), (y, z, x), (z, x, y)) for lift in (0, 1)]
    return painted(role, merge(sides), some_colour(random))


def painted(role: str, mesh: Geometry, colour: np.ndarray) -> Piece:
    return Piece(role, role, mesh, np.full((len(mesh.faces), 4), [*colour.clip(0, 255), 255], np.uint8))


def floor(layout: Layout) -> Piece:
    x, y, _ = np.diag(layout.size)
    return painted("floor", panel(np.zeros(3), x, y), some_colour(layout.random))


def shell(layout: Layout, thickness: float) -> list[Piece]:
    random, (x, y, z) = layout.random, np.diag(layout.size)
    white = np.full(3, random.uniform(200, 245))
    strength = random.choice([0, 0.5, 1])
    tint = (some_colour(random) + random.uniform(0, 255, 3)) / 2
    usual = white + strength * (tint - white)
    pieces = [floor(layout), painted("ceiling", panel(z, x, y), white)]
    for wall in layout.walls:
        mesh = merge(list(_wall_panels(wall, layout.size[2], thickness)))
        pieces.append(painted("wall", mesh, usual if random.random() < 0.85 else some_colour(random)))
        if not wall.openings and random.random() < 0.3:
            skirting = block("wall", (wall.length, 0.03, 0.09), random)
            pieces.append(skirting.moved(wall.at(wall.length / 2), wall.turn))
    return pieces


def _wall_panels(wall: Wall, height: float, thickness: float) -> Iterator[Geometry]:
    def face(left: float, right: float, bottom: float, top: float) -> Geometry:
        return panel(wall.at(left, 0, bottom), wall.at(right) - wall.at(left), np.array([0, 0, top - bottom]))

    reached = 0.0
    for left, right, bottom, top in sorted(wall.openings):
        yield from (
            face(reached, left, 0, height),
            face(left, right, 0, bottom),
            face(left, right, top, height),
        )
        rim = [
            wall.at(along, 0, up)
            for along, up in ((left, bottom), (left, top), (right, top), (right, bottom))
        ]
        for start, end in pairwise([*rim, rim[0]]):
            yield panel(start, end - start, wall.at(0, -thickness) - wall.at(0))
        reached = right
    yield face(reached, wall.length, 0, height)
