"""Things that can be picked up."""

import numpy as np

from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import solids as s


def mug() -> Geometry:
    handle = np.insert(s.arc(0.03, -100, 100), 1, 0, axis=1) + np.array([0.046, 0, 0.05])
    wall = [(0.036, 0), (0.042, 0.006), (0.042, 0.098), (0.04, 0.1), (0.037, 0.098), (0.037, 0.01)]
    coffee = s.lathe(s.WALNUT, [(0.037, 0.07), (0.037, 0.082)])
    return s.join(s.lathe(s.TEAL, wall), s.tube(s.TEAL, handle, 0.006), coffee)


def teapot() -> Geometry:
    spout = s.curve((0.07, 0, 0.04), (0.12, 0, 0.06), (0.14, 0, 0.105), (0.17, 0, 0.13))
    handle = s.curve((-0.07, 0, 0.11), (-0.13, 0, 0.115), (-0.14, 0, 0.07), (-0.08, 0, 0.035))
    return s.join(
        s.lathe(s.BLUE, s.curve((0.055, 0), (0.092, 0.045), (0.085, 0.1), (0.05, 0.13))),
        s.ball(s.WHITE, (0.052, 0.052, 0.016), (0, 0, 0.13)),
        s.ball(s.BLUE, 0.013, (0, 0, 0.155)),
        s.tube(s.BLUE, spout, 0.022, 0.009),
        s.tube(s.BLUE, handle, 0.008),
    )


def bottle() -> Geometry:
    shoulder = s.curve((0.038, 0.18), (0.032, 0.205), (0.017, 0.228), (0.014, 0.25))
    return s.join(
        s.lathe(s.PINE, [(0.034, 0), (0.038, 0.006), *shoulder, (0.014, 0.3)]),
        s.lathe(s.CREAM, [(0.0386, 0.05), (0.0386, 0.14)]),
        s.lathe(s.RED, [(0.015, 0.265), (0.016, 0.31)]),
    )


def vase() -> Geometry:
    wall = s.curve((0.05, 0), (0.095, 0.1), (0.08, 0.19), (0.036, 0.26), (0.055, 0.32))
    return s.lathe(s.PURPLE, [*wall, (0.048, 0.32), (0.025, 0.26)])


def desk_lamp() -> Geometry:
    shade = s.lathe(s.ORANGE, [(0.001, 0.04), *s.curve((0.03, 0.03), (0.045, -0.03), (0.09, -0.11))])
    joints = [(-0.02, 0, 0.02), (-0.13, 0, 0.26), (0.08, 0, 0.44)]
    return s.join(
        s.lathe(s.ORANGE, [(0.09, 0), (0.09, 0.015), (0.02, 0.03)]),
        s.tube(s.STEEL, joints[:2], 0.008),
        s.tube(s.STEEL, joints[1:], 0.008),
        s.ball(s.BLACK, 0.017, joints[1]),
        s.turned(s.join(shade, s.ball(s.CREAM, 0.03, (0, 0, -0.1))), "y", -35, joints[2]),
    )


def guitar() -> Geometry:
    side = s.curve((0, 0), (0.14, 0.035), (0.19, 0.16), (0.125, 0.3), (0.145, 0.41), (0.09, 0.485), (0, 0.5))
    hole = s.lathe(s.BLACK, [(0.048, 0), (0.048, 0.002)])
    strings = np.linspace(-0.018, 0.018, 6)
    return s.join(
        s.slab(s.ORANGE, [*side, *(side[-2:0:-1] * (-1, 1))], 0.1),
        s.turned(hole, "x", 90, (0, -0.05, 0.33)),
        s.box(s.WALNUT, (0.052, 0.025, 0.5), (0, -0.045, 0.63)),
        s.box(s.WALNUT, (0.075, 0.02, 0.15), (0, -0.04, 0.94)),
        s.box(s.BLACK, (0.14, 0.012, 0.028), (0, -0.054, 0.16)),
        *(s.mirrored(s.ball(s.STEEL, 0.011, (0.05, -0.04, z))) for z in (0.9, 0.94, 0.98)),
        *(s.tube(s.CREAM, [(x, -0.061, 0.16), (x, -0.059, 0.9)], 0.0012) for x in strings),
    )


def hammer() -> Geometry:
    face = s.turned(s.lathe(s.SLATE, [(0.013, 0), (0.013, 0.03), (0.019, 0.036), (0.019, 0.055)]), "y", -90)
    claw = [(-0.02, -0.018), (0.02, -0.016), (0.05, -0.014), (0.085, -0.035), (0.06, 0.006), (-0.02, 0.018)]
    return s.join(
        s.tube(s.OAK, [(0, 0, 0), (0, 0, 0.3)], 0.015, 0.011),
        s.tube(s.RED, [(0, 0, -0.002), (0, 0, 0.11)], 0.018, 0.016),
        s.moved(s.join(s.moved(face, (-0.015, 0, 0)), s.slab(s.SLATE, claw, 0.028)), (0, 0, 0.3)),
    )


def umbrella() -> Geometry:
    dome = s.arc(1, 15, 89) * (0.5, 0.32)
    crook = np.insert(s.arc(0.05, 0, -180), 1, 0, axis=1) + np.array([-0.05, 0, 0.06])
    return s.join(
        s.lathe(s.PINK, [*dome, *(dome[::-1] - (0, 0.004)), dome[0]], (0, 0, 0.56), sides=8),
        s.tube(s.SLATE, [(0, 0, 0.06), (0, 0, 0.95)], 0.007),
        s.tube(s.WALNUT, crook, 0.013),
    )


def laptop() -> Geometry:
    lid = s.join(
        s.box(s.STEEL, (0.32, 0.007, 0.21), (0, 0, 0.105)),
        s.box(s.NAVY, (0.3, 0.002, 0.185), (0, -0.004, 0.11)),
    )
    keys = [(0.023 * column - 0.127, 0.022 * row - 0.005, 0.012) for column in range(12) for row in range(5)]
    return s.join(
        s.box(s.STEEL, (0.32, 0.22, 0.012), (0, 0, 0.006)),
        s.box(s.SLATE, (0.1, 0.06, 0.002), (0, -0.065, 0.012)),
        *(s.box(s.BLACK, (0.019, 0.018, 0.003), at) for at in keys),
        s.turned(lid, "x", -15, (0, 0.108, 0.008)),
    )


def trophy() -> Geometry:
    stem = [(0.05, 0.05), (0.014, 0.075), (0.011, 0.13)]
    bowl = s.curve((0.015, 0.135), (0.055, 0.17), (0.072, 0.23), (0.078, 0.29))
    handle = s.curve((0.07, 0, 0.265), (0.12, 0, 0.27), (0.115, 0, 0.21), (0.05, 0, 0.17))
    return s.join(
        s.box(s.BLACK, (0.13, 0.13, 0.05), (0, 0, 0.025)),
        s.lathe(s.GOLD, [*stem, *bowl, (0.072, 0.29), (0.04, 0.18)]),
        s.mirrored(s.tube(s.GOLD, handle, 0.007)),
    )


def gear() -> Geometry:
    outline = [(0.038, -0.007), (0.052, -0.003), (0.052, 0.003), (0.038, 0.007)]
    tooth = s.turned(s.slab(s.STEEL, outline, 0.014), "x", 90)
    rim = [(0.012, -0.007), (0.041, -0.007), (0.041, 0.007), (0.032, 0.007), (0.031, 0.002), (0.02, 0.002)]
    wheel = s.lathe(s.STEEL, [*rim, (0.019, 0.011), (0.012, 0.011), rim[0]])
    return s.turned(s.join(wheel, s.circled(tooth, 14)), "x", 90, (0, 0, 0.052))


def duck() -> Geometry:
    return s.join(
        s.ball(s.YELLOW, (0.04, 0.052, 0.032), (0, 0, 0.032)),
        s.ball(s.YELLOW, 0.027, (0, -0.026, 0.076)),
        s.tube(s.YELLOW, s.curve((0, 0.025, 0.036), (0, 0.048, 0.048), (0, 0.06, 0.066)), 0.022, 0.003),
        s.mirrored(s.ball(s.YELLOW, (0.012, 0.03, 0.017), (0.034, 0.006, 0.036))),
        s.ball(s.ORANGE, (0.015, 0.018, 0.006), (0, -0.053, 0.071)),
        s.mirrored(s.ball(s.BLACK, 0.004, (0.013, -0.046, 0.085))),
    )


def doughnut() -> Geometry:
    dough = s.ring(s.OAK, 0.032, 0.017, (0, 0, 0.017))
    icing = s.ring(s.PINK, 0.032, 0.016, (0, 0, 0.0205))
    sprinkles = []
    for n, colour in enumerate((s.WHITE, s.BLUE, s.YELLOW) * 12):
        grain, at = s.box(colour, (0.008, 0.002, 0.002)), (0.026 + n % 4 * 0.004, 0, 0.036)
        sprinkles.append(s.turned(s.turned(grain, "z", 70 * n, at), "z", 37 * n))
    return s.join(dough, icing, *sprinkles)


MODELS = (
    *(mug, teapot, bottle, vase, desk_lamp, guitar, hammer),
    *(umbrella, laptop, trophy, gear, duck, doughnut),
)
