"""Things that furnish a room."""

from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import solids as s


def chair(colour: str = s.RED) -> Geometry:
    return s.join(
        s.box(colour, (0.44, 0.44, 0.04), (0, 0, 0.45), 0.015),
        s.mirrored(s.tube(colour, [(0.2, -0.2, 0), (0.18, -0.18, 0.44)], 0.016, 0.022)),
        s.mirrored(s.tube(colour, s.curve((0.19, 0.24, 0), (0.19, 0.19, 0.45), (0.19, 0.25, 0.9)), 0.02)),
        s.box(colour, (0.42, 0.03, 0.1), (0, 0.24, 0.86), 0.012),
        *(s.tube(colour, [(x, 0.19, 0.45), (x, 0.24, 0.84)], 0.012) for x in (-0.1, 0, 0.1)),
    )


def office_chair() -> Geometry:
    castor = s.ball(s.BLACK, 0.03, (0.3, 0, 0.03))
    foot = s.join(s.tube(s.STEEL, [(0, 0, 0.12), (0.3, 0, 0.07)], 0.02), castor)
    arm = s.curve((0.24, 0.12, 0.48), (0.29, 0.12, 0.66), (0.29, -0.02, 0.69), (0.29, -0.16, 0.69))
    return s.join(
        s.circled(foot, 5),
        s.tube(s.STEEL, [(0, 0, 0.1), (0, 0, 0.46)], 0.028),
        s.box(s.BLACK, (0.5, 0.48, 0.09), (0, 0, 0.48), 0.04),
        s.turned(s.box(s.BLACK, (0.46, 0.08, 0.56), rounding=0.04), "x", -8, (0, 0.27, 0.83)),
        s.mirrored(s.tube(s.SLATE, arm, 0.02)),
    )


def sofa(colour: str = s.BLUE, seats: int = 3) -> Geometry:
    half = 0.3 * seats
    places = [0.6 * seat + 0.3 - half for seat in range(seats)]
    back = s.box(colour, (0.59, 0.18, 0.44), rounding=0.07)
    return s.join(
        s.box(colour, (2 * half + 0.1, 0.8, 0.18), (0, 0, 0.23), 0.03),
        s.box(colour, (2 * half + 0.1, 0.14, 0.6), (0, 0.35, 0.46), 0.05),
        s.mirrored(s.box(colour, (0.17, 0.84, 0.48), (half + 0.08, 0, 0.38), 0.06)),
        *(s.box(colour, (0.59, 0.66, 0.15), (x, -0.1, 0.39), 0.055) for x in places),
        *(s.turned(back, "x", -12, (x, 0.22, 0.66)) for x in places),
        s.mirrored(s.tube(s.WALNUT, [(half + 0.08, 0.34, 0), (half + 0.05, 0.32, 0.15)], 0.018, 0.03), "xy"),
    )


def armchair() -> Geometry:
    return sofa(s.YELLOW, seats=1)


def table() -> Geometry:
    return s.join(
        s.box(s.OAK, (1.4, 0.85, 0.04), (0, 0, 0.73), 0.012),
        s.box(s.OAK, (1.22, 0.68, 0.08), (0, 0, 0.67)),
        s.mirrored(s.tube(s.OAK, [(0.62, 0.35, 0), (0.59, 0.32, 0.71)], 0.022, 0.036), "xy"),
    )


def coffee_table() -> Geometry:
    top = s.lathe(s.WALNUT, [(0.42, 0.39), (0.45, 0.41), (0.45, 0.43)])
    return s.join(top, s.circled(s.tube(s.WALNUT, [(0.38, 0, 0), (0.27, 0, 0.4)], 0.014, 0.026), 4))


def stool() -> Geometry:
    return s.join(
        s.lathe(s.TEAL, [(0.16, 0.68), (0.18, 0.7), (0.18, 0.73), (0.16, 0.75)]),
        s.circled(s.tube(s.OAK, [(0.22, 0, 0), (0.11, 0, 0.69)], 0.018), 4),
        s.ring(s.STEEL, 0.18, 0.01, (0, 0, 0.25)),
    )


def bed() -> Geometry:
    return s.join(
        s.box(s.WALNUT, (1.56, 2.06, 0.18), (0, 0, 0.22), 0.015),
        s.box(s.WALNUT, (1.6, 0.07, 0.9), (0, 1.03, 0.58), 0.03),
        s.mirrored(s.box(s.WALNUT, (0.08, 0.08, 0.14), (0.72, 0.97, 0.07)), "xy"),
        s.box(s.WHITE, (1.48, 1.98, 0.22), (0, 0, 0.4), 0.06),
        s.box(s.PURPLE, (1.54, 1.4, 0.24), (0, -0.32, 0.42), 0.07),
        s.mirrored(s.box(s.WHITE, (0.6, 0.38, 0.15), (0.36, 0.74, 0.57), 0.075)),
    )


def bookcase() -> Geometry:
    spines = (s.RED, s.NAVY, s.CREAM, s.TEAL, s.ORANGE, s.PINE, s.WHITE)
    books = []
    for shelf, count in enumerate((14, 10, 13, 8)):
        for place in range(count):
            height, colour = 0.22 + 0.02 * ((place * 3 + shelf) % 5), spines[(place * 2 + shelf * 3) % 7]
            at = (0.055 * place - 0.39, -0.02, 0.42 * shelf + 0.06 + height / 2)
            books.append(s.box(colour, (0.05, 0.2, height), at))
    return s.join(
        s.mirrored(s.box(s.OAK, (0.03, 0.32, 1.74), (0.44, 0, 0.87))),
        s.box(s.OAK, (0.88, 0.015, 1.72), (0, 0.15, 0.87)),
        *(s.box(s.OAK, (0.88, 0.32, 0.03), (0, 0, 0.42 * shelf + 0.045)) for shelf in range(5)),
        *books,
    )


def dresser() -> Geometry:
    knobs = s.mirrored(s.ball(s.GOLD, 0.02, (0.24, -0.25, 0)))
    drawer = s.join(s.box(s.WHITE, (0.92, 0.03, 0.2), (0, -0.22, 0)), knobs)
    return s.join(
        s.box(s.OAK, (1, 0.44, 0.72), (0, 0, 0.48), 0.012),
        *(s.moved(drawer, (0, 0, z)) for z in (0.255, 0.48, 0.705)),
        s.mirrored(s.tube(s.WALNUT, [(0.44, 0.17, 0), (0.42, 0.16, 0.13)], 0.015, 0.025), "xy"),
    )


def floor_lamp() -> Geometry:
    return s.join(
        s.lathe(s.BLACK, [(0.17, 0), (0.17, 0.02), (0.016, 0.04), (0.016, 1.4)]),
        s.lathe(s.CREAM, [(0.25, 1.3), (0.15, 1.65), (0.145, 1.65), (0.245, 1.3), (0.25, 1.3)]),
    )


def television() -> Geometry:
    return s.join(
        s.box(s.BLACK, (0.96, 0.04, 0.56), (0, 0, 0.37)),
        s.box(s.NAVY, (0.92, 0.01, 0.51), (0, -0.02, 0.375)),
        s.box(s.BLACK, (0.08, 0.03, 0.12), (0, 0.01, 0.06)),
        s.box(s.BLACK, (0.42, 0.2, 0.016), (0, 0, 0.008)),
    )


def potted_plant() -> Geometry:
    stalk = s.tube(s.PINE, [(0, 0, 0), (0, 0, 0.3)], 0.006)
    leaf = s.join(stalk, s.ball(s.GREEN, (0.006, 0.07, 0.2), (0, 0, 0.42)))
    whorls = [(12, 3, 0.45), (30, 5, 0.33), (50, 6, 0.26)]
    return s.join(
        s.lathe(s.CLAY, [(0.13, 0), (0.18, 0.28), (0.2, 0.28), (0.2, 0.34), (0.17, 0.34), (0.17, 0.3)]),
        s.lathe(s.WALNUT, [(0.17, 0.3), (0.01, 0.32)]),
        s.tube(s.PINE, [(0, 0, 0.3), (0, 0, 0.46)], 0.012),
        *(s.circled(s.turned(leaf, "y", lean, (0, 0, z)), count) for lean, count, z in whorls),
    )


MODELS = (
    *(chair, office_chair, sofa, armchair, table, coffee_table, stool),
    *(bed, bookcase, dresser, floor_lamp, television, potted_plant),
)
