"""A furnished living room, as the cloud that a careful scan of it would give."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from shapeseek.geometry.sampling import face_normals, sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import furniture, household
from shapeseek.synthetic.demo import solids as s
from shapeseek.synthetic.shell import panel

WIDTH, DEPTH, HEIGHT = 5.4, 4.4, 2.5
POINTS_PER_SQUARE_METRE = 2600
NOISE_METRES = 0.002
SHADOW_METRES = 0.22
SUN = np.array([0.35, -0.45, 0.82])


def living_room() -> Geometry:
    random = np.random.default_rng(0)
    things, shell = _scanned(_furnishings(), random), _scanned(_shell(), random)
    clearance = KDTree(things.vertices[::20]).query(shell.vertices, distance_upper_bound=1)[0]
    return s.join(things, _dimmed(shell, 1 - 0.35 * np.exp(-clearance / SHADOW_METRES)))


def _furnishings() -> Geometry:
    """Each with its turn and its place."""
    placed = [
        (furniture.sofa(), 0, (1.75, 3.9, 0)),
        (furniture.floor_lamp(), 0, (0.35, 4.02, 0)),
        (furniture.coffee_table(), 0, (1.8, 2.65, 0)),
        (household.teapot(), 20, (1.8, 2.65, 0.43)),
        (furniture.armchair(), 100, (0.62, 2.4, 0)),
        (furniture.bookcase(), 90, (0.19, 0.9, 0)),
        (furniture.dresser(), 180, (1.9, 0.42, 0)),
        (furniture.television(), 180, (1.9, 0.42, 0.84)),
        (furniture.potted_plant(), 0, (4.85, 3.85, 0)),
        (s.turned(household.guitar(), "x", -12), 0, (3.25, 4.12, 0.01)),
        (furniture.table(), 90, (4.1, 2.2, 0)),
        (household.vase(), 0, (4.1, 2.45, 0.75)),
        (household.laptop(), 80, (4.05, 1.85, 0.75)),
        (furniture.chair(), 90, (3.3, 2.1, 0)),
        (furniture.chair(s.PINE), -90, (4.9, 2.3, 0)),
        (furniture.chair(s.WHITE), 170, (4.1, 1.1, 0)),
        (_window(), 0, (4.2, DEPTH - 0.02, 1.5)),
        (_picture(), 0, (1.75, DEPTH - 0.02, 1.55)),
        (_door(), 90, (0.02, 3.33, 0)),
    ]
    return s.join(*(s.turned(thing, "z", turn, at) for thing, turn, at in placed))


def _window() -> Geometry:
    pane = s.box(s.GLASS, (0.52, 0.004, 0.47), (0.29, -0.035, 0.265))
    sill = s.box(s.WHITE, (1.3, 0.14, 0.03), (0, -0.05, -0.57))
    return s.join(
        s.mirrored(pane, "xz"),
        *(s.box(s.WHITE, (0.06, 0.08, 1.12), (x, -0.02, 0)) for x in (-0.58, 0, 0.58)),
        *(s.box(s.WHITE, (1.2, 0.08, 0.06), (0, -0.02, z)) for z in (-0.53, 0, 0.53)),
        sill,
    )


def _picture() -> Geometry:
    hills = [(-0.45, -0.26), (0.45, -0.26), (0.45, -0.1), (0.2, 0.05), (0, -0.1), (-0.2, 0.15), (-0.45, -0.1)]
    return s.join(
        s.box(s.CREAM, (0.96, 0.01, 0.58)),
        s.mirrored(s.box(s.WALNUT, (0.04, 0.05, 0.64), (0.49, 0, 0))),
        s.mirrored(s.box(s.WALNUT, (1, 0.05, 0.04), (0, 0, 0.3)), "z"),
        s.slab(s.TEAL, hills, 0.01, -0.02),
        s.ball(s.ORANGE, (0.07, 0.01, 0.07), (0.25, -0.02, 0.17)),
    )


def _door() -> Geometry:
    return s.join(s.box(s.WALNUT, (0.85, 0.06, 2.02), (0, 0, 1.01)), s.ball(s.GOLD, 0.035, (0.33, -0.07, 1)))


def _shell() -> Geometry:
    x, y, z = np.diag([WIDTH, DEPTH, HEIGHT])
    origin, shades = np.zeros(3), ("cfa873", "c69d66", "d5b180")
    boards = [s.painted(shades[n % 3], panel(n * y / 22, x, y / 22)) for n in range(22)]
    sides = [(origin, x), (y, x), (origin, y), (x, y)]
    walls = [s.painted("e4ded2", panel(corner, along, z)) for corner, along in sides]
    return s.join(*boards, *walls, s.painted(s.WHITE, panel(z, x, y)))


def _scanned(mesh: Geometry, random: np.random.Generator) -> Geometry:
    """A scan's colours hold the light, so each face is lit before it is sampled."""
    assert mesh.colours is not None
    normals, areas = face_normals(mesh.vertices, mesh.faces)
    corners = mesh.faces.ravel()
    own_corners = np.arange(len(corners), dtype=np.int32).reshape(-1, 3)
    apart = Geometry(mesh.vertices[corners], own_corners, mesh.colours[corners])
    lit = _dimmed(apart, np.repeat(0.76 + 0.28 * np.abs(normals @ SUN), 3))
    cloud = sample_surface(lit, round(areas.sum() * POINTS_PER_SQUARE_METRE), random)
    measured = cloud.vertices + random.normal(0, NOISE_METRES, cloud.vertices.shape)
    return replace(cloud, vertices=measured)


def _dimmed(geometry: Geometry, brightness: np.ndarray) -> Geometry:
    assert geometry.colours is not None
    colours = geometry.colours.copy()
    colours[:, :3] = (colours[:, :3] * brightness[:, None]).clip(max=255)
    return replace(geometry, colours=colours)
