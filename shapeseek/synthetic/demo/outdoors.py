"""Vehicles, plants and other things that stay outside."""

import numpy as np

from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import solids as s


def _wheel(radius: float, x: float, y: float) -> Geometry:
    tyre = s.ring(s.BLACK, 0.7 * radius, 0.3 * radius)
    hub = s.ball(s.STEEL, (0.55 * radius, 0.55 * radius, 0.25 * radius))
    return s.mirrored(s.turned(s.join(tyre, hub), "x", 90, (x, y, radius)), "y")


def car() -> Geometry:
    roof = [(-1.55, 0.85), (-1.05, 1.42), (0.35, 1.42), (1.05, 0.85)]
    posts = [(-1.55, -1.05), (-0.3, -0.3), (1.05, 0.35)]
    return s.join(
        s.box(s.RED, (4.1, 1.7, 0.66), (0, 0, 0.6), 0.2),
        s.slab(s.GLASS, roof, 1.4),
        s.box(s.RED, (1.55, 1.48, 0.08), (-0.35, 0, 1.43), 0.04),
        *(s.mirrored(s.tube(s.RED, [(low, 0.7, 0.85), (high, 0.7, 1.42)], 0.05), "y") for low, high in posts),
        s.mirrored(s.ball(s.CREAM, (0.07, 0.18, 0.1), (2.02, 0.52, 0.68)), "y"),
        s.mirrored(s.box(s.SLATE, (0.16, 1.6, 0.14), (2.02, 0, 0.38), 0.06)),
        s.mirrored(_wheel(0.38, 1.28, 0.8)),
    )


def truck() -> Geometry:
    return s.join(
        s.box(s.WHITE, (4.2, 2.2, 2.2), (-0.9, 0, 2.0), 0.04),
        s.box(s.BLUE, (1.7, 2.1, 1.9), (2.15, 0, 1.55), 0.2),
        s.box(s.GLASS, (0.8, 2.12, 0.65), (2.3, 0, 1.95), 0.04),
        s.box(s.GLASS, (0.1, 1.7, 0.7), (2.97, 0, 1.93), 0.04),
        s.box(s.SLATE, (6.1, 1.8, 0.3), (0.05, 0, 0.75), 0.04),
        *(_wheel(0.52, x, 0.98) for x in (-2.2, -1.1, 2.1)),
    )


def aeroplane() -> Geometry:
    hull = s.curve((0.1, -6), (0.55, -3.8), (0.75, -1), (0.75, 2), (0.68, 4.4), (0.35, 5.6), (0.02, 5.95))
    wing = s.turned(s.slab(s.STEEL, [(1.6, 0), (-1.4, 6), (-2.1, 6), (-1, 0)], 0.14), "x", 86)
    engine = s.turned(s.lathe(s.BLUE, [(0.2, -0.7), (0.36, 0), (0.34, 0.6)]), "y", 90, (0.9, 2.1, -0.35))
    tail = s.turned(s.slab(s.BLUE, [(-4.4, 0), (-5.7, 2.2), (-6.2, 2.2), (-5.7, 0)], 0.1), "x", 90)
    return s.join(
        s.turned(s.lathe(s.WHITE, hull), "y", 90),
        s.slab(s.BLUE, [(-3.8, 0.3), (-5.6, 2.6), (-6.3, 2.6), (-5.7, 0.1)], 0.12),
        s.ball(s.NAVY, (0.5, 0.42, 0.25), (4.85, 0, 0.33)),
        *(s.mirrored(part, "y") for part in (wing, engine, tail)),
        *(s.mirrored(s.ball(s.NAVY, 0.1, (x, 0.65, 0.25)), "y") for x in np.arange(-2, 3.6, 0.5)),
    )


def rocket() -> Geometry:
    fin = s.slab(s.RED, [(0.5, 2.2), (1.4, 1.1), (1.5, 0), (1.1, 0.7), (0.45, 0.9)], 0.1)
    porthole = s.join(s.ring(s.STEEL, 0.3, 0.06), s.ball(s.GLASS, (0.3, 0.3, 0.08)))
    return s.join(
        s.lathe(s.WHITE, s.curve((0.5, 0.8), (0.78, 2), (0.8, 3.2), (0.62, 4.2))),
        s.lathe(s.RED, s.curve((0.62, 4.2), (0.38, 4.9), (0.01, 5.5))),
        s.lathe(s.SLATE, [(0.48, 0.4), (0.3, 0.8)]),
        s.circled(fin, 4),
        s.turned(porthole, "x", 90, (0, -0.78, 3.2)),
    )


def sailing_boat() -> Geometry:
    hull = s.lathe(s.NAVY, s.arc(1, -90, 0) * (1, 0.8))
    deck = s.lathe(s.OAK, [(0.96, 0), (0.96, 0.03)])
    boat = s.join(hull, deck)
    return s.join(
        Geometry(boat.vertices * (2.8, 0.9, 1), boat.faces, boat.colours),
        s.tube(s.WALNUT, [(0.4, 0, 0), (0.4, 0, 5.6)], 0.06),
        s.tube(s.WALNUT, [(0.4, 0, 0.6), (-2.4, 0, 0.6)], 0.05),
        s.slab(s.CREAM, [(0.3, 0.7), (0.3, 5.4), (-1.2, 3.2), (-2.3, 0.7)], 0.03),
        s.slab(s.RED, [(0.55, 0.5), (0.55, 4.9), (2.6, 0.3)], 0.03),
    )


def bicycle() -> Geometry:
    spokes = s.circled(s.tube(s.STEEL, [(0, 0, 0), (0.32, 0, 0)], 0.003), 18)
    wheel = s.turned(s.join(s.ring(s.BLACK, 0.33, 0.022), spokes), "x", 90, (0.52, 0, 0.35))
    rear, front, crank = (-0.52, 0, 0.35), (0.52, 0, 0.35), (-0.1, 0, 0.3)
    seat, head = (-0.24, 0, 0.8), (0.36, 0, 0.84)
    frame = [(rear, crank), (rear, seat), (crank, seat), (crank, head), (seat, head), (head, front)]
    return s.join(
        s.mirrored(wheel),
        *(s.tube(s.GREEN, bar, 0.018) for bar in frame),
        s.tube(s.STEEL, [seat, (-0.27, 0, 0.92)], 0.013),
        s.ball(s.WALNUT, (0.13, 0.07, 0.03), (-0.27, 0, 0.93)),
        s.tube(s.STEEL, [head, (0.32, 0, 1)], 0.013),
        s.tube(s.BLACK, s.curve((0.24, -0.27, 1), (0.32, 0, 1), (0.24, 0.27, 1)), 0.014),
        s.ball(s.SLATE, (0.09, 0.015, 0.09), crank),
    )


def fir_tree() -> Geometry:
    tiers = [(1.5, 0.8), (1.2, 1.7), (0.9, 2.6), (0.6, 3.4)]
    return s.join(
        s.lathe(s.WALNUT, [(0.25, 0), (0.18, 1)]),
        *(s.lathe(s.PINE, [(radius, z), (0.01, z + 0.7 + 0.8 * radius)], sides=14) for radius, z in tiers),
    )


def apple_tree() -> Geometry:
    bough = s.join(
        s.tube(s.WALNUT, [(0, 0, 1.3), (0.8, 0, 2.3)], 0.12, 0.06),
        s.ball(s.GREEN, 0.85, (0.9, 0, 2.7)),
        *(s.ball(s.RED, 0.1, at) for at in ((1.7, 0.2, 2.5), (1.35, -0.45, 3.25), (0.6, 0.6, 3.85))),
    )
    trunk = s.lathe(s.WALNUT, s.curve((0.36, 0), (0.21, 0.5), (0.17, 1.6)))
    return s.join(trunk, s.circled(bough, 5), s.ball(s.GREEN, 1, (0, 0, 3.3)))


def cactus() -> Geometry:
    left = s.curve((0, 0, 0.7), (-0.33, 0, 0.78), (-0.43, 0, 1), (-0.43, 0, 1.35))
    right = left * (-1, 1, 1) + (0, 0, 0.25)
    return s.join(
        s.lathe(s.GREEN, [(0.17, 0), *(s.arc(0.17, 0, 89) + np.array([0, 1.8]))], sides=12),
        *(s.join(s.tube(s.GREEN, arm, 0.11), s.ball(s.GREEN, 0.11, arm[-1])) for arm in (left, right)),
        s.ball(s.CREAM, (0.45, 0.45, 0.05)),
    )


def mushroom() -> Geometry:
    spots = [(20, 3), (48, 6), (73, 8)]
    spot = s.ball(s.WHITE, (0.007, 0.007, 0.002), (0, 0, 0.06))
    rings = (s.circled(s.turned(spot, "y", lean), count) for lean, count in spots)
    cap = s.join(s.lathe(s.RED, s.arc(0.06, 5, 89)), *rings)
    stem = s.lathe(s.CREAM, s.curve((0.02, 0), (0.023, 0.02), (0.016, 0.075)))
    return s.join(stem, s.moved(cap, (0, 0, 0.065)))


def house() -> Geometry:
    panes = s.mirrored(s.box(s.GLASS, (0.48, 0.14, 0.48), (0.28, 0, 0.28)), "xz")
    window = s.join(s.box(s.WHITE, (1.2, 0.1, 1.2)), panes)
    roof = [(0, 5.5), (3.6, 2.8), (3.45, 2.6), (0, 5.15), (-3.45, 2.6), (-3.6, 2.8)]
    return s.join(
        s.slab(s.CREAM, [(-3, 0), (3, 0), (3, 3), (0, 5.2), (-3, 3)], 6),
        s.slab(s.CLAY, roof, 6.7),
        s.box(s.SLATE, (0.7, 0.7, 1.8), (1.5, 1, 4.9)),
        s.box(s.NAVY, (1.1, 0.15, 2.1), (0, -3, 1.05)),
        s.circled(s.mirrored(s.moved(window, (1.8, -3, 1.6))), 4),
    )


def snowman() -> Geometry:
    return s.join(
        *(s.ball(s.WHITE, radius, (0, 0, z)) for radius, z in ((0.42, 0.4), (0.31, 0.98), (0.22, 1.42))),
        s.lathe(s.BLACK, [(0.24, 1.58), (0.24, 1.6), (0.14, 1.6), (0.15, 1.83)]),
        s.ring(s.RED, 0.17, 0.05, (0, 0, 1.25)),
        s.tube(s.ORANGE, [(0, -0.2, 1.42), (0, -0.42, 1.41)], 0.035, 0.003),
        s.mirrored(s.ball(s.BLACK, 0.025, (0.08, -0.19, 1.49))),
        *(s.ball(s.BLACK, 0.028, (0, y, z)) for y, z in ((-0.28, 1.1), (-0.31, 0.97), (-0.28, 0.84))),
        s.mirrored(s.tube(s.WALNUT, [(0.27, 0, 1.05), (0.72, 0, 1.3)], 0.02, 0.012)),
    )


def traffic_cone() -> Geometry:
    return s.join(
        s.box(s.ORANGE, (0.4, 0.4, 0.03), (0, 0, 0.015), 0.012),
        s.lathe(s.ORANGE, [(0.15, 0.03), (0.03, 0.63)]),
        *(s.lathe(s.WHITE, [(0.158 - z / 5, z), (0.14 - z / 5, z + 0.09)]) for z in (0.22, 0.41)),
    )


MODELS = (
    *(car, truck, aeroplane, rocket, sailing_boat, bicycle, fir_tree),
    *(apple_tree, cactus, mushroom, house, snowman, traffic_cone),
)
