"""The room composer: furnishes rooms from open meshes, in the groups that people put furniture in."""

from collections.abc import Callable

import numpy as np

from shapeseek.synthetic.furniture import CLUTTER, ROLES
from shapeseek.synthetic.layout import Layout, Piece, Stock
from shapeseek.synthetic.shell import block, floor, shell

HOLDS_THINGS = {
    "nightstand",
    "coffee table",
    "desk",
    "table",
    "kitchen cabinet",
    "bookcase",
    "cabinet",
    "wall shelf",
}
BY_A_WALL = (
    *("wardrobe", "bookcase", "cabinet") * 3,
    *("armchair", "chair", "bench", "plant", "floor lamp"),
    *("bin", "box", "fireplace", "refrigerator", "bunk bed"),
)
ON_A_WALL = {
    "picture": (1.0, 1.6),
    "radiator": (0.1, 0.3),
    "wall shelf": (1.0, 1.7),
    "wall cabinet": (1.3, 1.6),
}


def compose_room(stock: Stock, random: np.random.Generator) -> Layout:
    layout = Layout(stock, random)
    if random.random() < 0.04:
        return _table_top(layout)
    thickness = random.uniform(0.05, 0.25)
    for role in ["door"] * random.integers(4) + ["window"] * random.integers(4):
        _opening(layout, role, thickness)
    groups = list(GROUPS)
    for group in random.choice(len(groups), random.integers(2, 5), p=np.array(list(GROUPS.values()))):
        groups[group](layout)
    for role in random.choice(BY_A_WALL, random.integers(2, 9)):
        _row(layout, role, random.choice([1, 1, 1, 2]))
    _decorate(layout)
    layout.pieces += shell(layout, thickness)
    return layout


def _table_top(layout: Layout) -> Layout:
    """Small things on a board, at the size that small scans are enlarged to."""
    layout.size[:2] = layout.size[:2].clip(max=3)
    for _ in range(layout.random.integers(5, 24)):
        boxy = layout.random.random() < 0.4
        extent = layout.random.uniform(0.12, 0.7, 3)
        thing = block("box", tuple(extent), layout.random) if boxy else layout.piece(CLUTTER, (0.25, 0.8))
        if layout.pieces and layout.random.random() < 0.25:
            layout.on(layout.pieces[-1], thing)
        else:
            layout.anywhere(thing)
    layout.pieces.append(floor(layout))
    return layout


def _opening(layout: Layout, role: str, thickness: float) -> None:
    random, piece = layout.random, layout.piece(role)
    if role == "door" and random.random() < 0.5:
        piece = block(role, (random.uniform(0.7, 1), 0.05, 2.05), random)
    width, depth, height = piece.mesh.extent
    if depth > width:
        piece, width, depth = piece.moved((0, 0, 0), 90), depth, width
    width, depth = max(width, 0.7), min(depth, 0.2)
    sill = 0 if role == "door" else min(random.uniform(0.7, 1.1), layout.size[2] - height - 0.1)
    flush = random.random() < 0.6
    sunk = random.uniform(0.02 - depth, 0.02) if flush else -random.uniform(0, thickness) - depth / 2
    if not (found := layout.by_a_wall(piece.resized(np.array([width, depth, height])), sill, sunk)):
        return
    placed, wall, along = found
    if role == "door" and depth < 0.1 and random.random() < 0.3:
        hinge = wall.at(along - width / 2)
        layout.pieces[-1] = placed.moved(-hinge).moved(hinge, random.uniform(20, 100))
    if all(along + width / 2 < left or along - width / 2 > right for left, right, *_ in wall.openings):
        wall.openings.append((along - width / 2 + 0.02, along + width / 2 - 0.02, sill, sill + height - 0.02))
    if role == "window" and random.random() < 0.25:
        curtain = layout.piece("curtain")
        curtain = curtain.resized(np.array([random.uniform(0.4, 1.2) * width, 0.12, curtain.mesh.extent[2]]))
        layout.against(curtain, wall, along + random.uniform(-0.5, 0.5) * width, 0.1, 0.06)


def _row(layout: Layout, role: str, count: int) -> None:
    random, piece = layout.random, layout.piece(role)
    if role in ("wardrobe", "cabinet", "refrigerator") and random.random() < 0.25:
        piece = block(
            role,
            (random.uniform(0.5, 1.6), random.uniform(0.35, 0.65), random.uniform(*ROLES[role].height)),
            random,
        )
    if found := layout.by_a_wall(piece, gap=random.exponential(0.04)):
        for copy in range(1, count):
            layout.against(
                piece, found[1], found[2] + copy * (piece.mesh.extent[0] + random.uniform(0.01, 0.1))
            )


def _sleeping(layout: Layout) -> None:
    random, bed = layout.random, layout.piece("bed")
    width, length, height = bed.mesh.extent
    bed = bed.moved((0, 0, 0), 90) if width > 1.2 * length else bed
    width = random.uniform(0.9, 1.9)
    if not (found := layout.by_a_wall(bed.resized(np.array([width, random.uniform(1.9, 2.2), height])))):
        return
    _, wall, along = found
    stand, lamp = layout.piece("nightstand"), layout.piece("lamp")
    for side in (-1, 1):
        reach = (width + stand.mesh.extent[0]) / 2 + random.uniform(0, 0.15)
        if (
            random.random() < 0.8
            and (placed := layout.against(stand, wall, along + side * reach))
            and random.random() < 0.6
        ):
            layout.on(placed, lamp)


def _dining(layout: Layout) -> None:
    random, table = layout.random, layout.piece("table")
    chair = layout.piece(random.choice(["chair"] * 5 + ["stool", "office chair"]))
    if random.random() < 0.35:
        table = table.resized(random.uniform((1.4, 0.75, 0.7), (2.8, 1.15, 0.8)))
    centre, turn = np.array([*(random.uniform(0.3, 0.7, 2) * layout.size[:2]), 0]), layout.some_turn()
    if not (placed := layout.add(table.moved(centre, turn))):
        return
    tuck = random.uniform(-0.15, 0.2)
    for side in range(4):
        edge, reach = table.mesh.extent[[side % 2, 1 - side % 2]]
        seats = max(int(edge / (chair.mesh.extent[0] + 0.08)), 1)
        for seat in range(seats):
            if random.random() < 0.75:
                spot = ((seat + 0.5) / seats - 0.5) * edge, reach / 2 + tuck + random.exponential(0.06), 0
                seated = chair.moved(spot, random.normal(0, 8)).moved((0, 0, 0), 90 * side)
                layout.add(seated.moved(centre, turn), touching=placed)


def _lounging(layout: Layout) -> None:
    random, sofa = layout.random, layout.piece("sofa")
    if random.random() < 0.25:
        layout.anywhere(sofa)
    elif found := layout.by_a_wall(sofa, gap=random.exponential(0.08)):
        _, wall, along = found
        width, depth, _ = sofa.mesh.extent
        layout.against(layout.piece("coffee table"), wall, along, gap=depth + random.uniform(0.25, 0.6))
        beside = layout.piece(random.choice(["nightstand", "floor lamp", "plant", "armchair"]))
        layout.against(beside, wall, along + (width + beside.mesh.extent[0]) / 2 + random.uniform(0.01, 0.2))
    armchair = layout.piece("armchair")
    for _ in range(random.integers(3)):
        layout.anywhere(armchair)
    if found := layout.by_a_wall(layout.piece("cabinet", (0.4, 0.7))):
        layout.on(found[0], layout.piece("television"), found[1].turn)


def _working(layout: Layout) -> None:
    random, desk = layout.random, layout.piece(layout.random.choice(["desk", "table"]))
    if found := layout.by_a_wall(desk):
        placed, wall, along = found
        spot = wall.at(along + random.normal(0, 0.15), desk.mesh.extent[1] + random.uniform(-0.1, 0.45))
        chair = layout.piece(random.choice(["office chair", "chair"]))
        layout.add(chair.moved(spot, wall.turn + random.normal(180, 25)), touching=placed)
        for _ in range(random.integers(3)):
            layout.on(placed, layout.piece("television", (0.3, 0.5)), wall.turn)


def _cooking(layout: Layout) -> None:
    random = layout.random
    lower, upper = layout.piece("kitchen cabinet"), layout.piece("wall cabinet")
    depth, shelf = random.uniform(0.56, 0.66), random.uniform(1.3, 1.55)
    for wall in (layout.wall(), layout.wall()):
        along = random.choice([0.01, random.uniform(0, 1)])
        for role in random.choice(
            ["", "", "", "sink", "stove", "refrigerator", "washing machine"], random.integers(2, 7)
        ):
            unit = layout.piece(role) if role else lower
            width = float(np.clip(unit.mesh.extent[0], 0.45, 1.2))
            unit = unit.resized(np.array([width, depth + random.normal(0, 0.012), unit.mesh.extent[2]]))
            layout.against(unit, wall, along + width / 2)
            above = layout.piece("range hood") if role == "stove" else upper
            if random.random() < 0.6:
                layout.against(
                    above.resized(np.array([width, 0.36, above.mesh.extent[2]])),
                    wall,
                    along + width / 2,
                    shelf,
                )
            along += width + random.exponential(0.01)


def _washing(layout: Layout) -> None:
    for role in ("bathtub", "shower", "toilet", "sink", "washing machine"):
        if layout.random.random() < 0.7:
            _row(layout, role, 1 + (role == "sink" and layout.random.random() < 0.3))


def _decorate(layout: Layout) -> None:
    random = layout.random
    for role in random.choice([*ON_A_WALL, "picture", "picture"], random.integers(5)):
        piece = layout.piece(role)
        width, depth, height = piece.mesh.extent
        piece = piece.resized(
            np.array([max(width, depth), min(depth, 0.05 if role == "picture" else 0.35), height])
        )
        layout.by_a_wall(piece, random.uniform(*ON_A_WALL[role]))
    for _ in range(random.integers(3)):
        lamp = layout.piece("ceiling lamp")
        layout.anywhere(lamp, layout.size[2] - lamp.mesh.extent[2])
    for role in random.choice(
        ["chair", "stool", "box", "bin", "plant", "person", CLUTTER, CLUTTER], random.integers(4)
    ):
        layout.anywhere(layout.piece(role, (0.3, 1.2) if role == CLUTTER else None))
    if random.random() < 0.35:
        rug = block(CLUTTER, (*random.uniform(0.6, 2.2, 2), random.uniform(0.01, 0.03)), random)
        layout.add(rug.moved([*layout.size[:2] * random.uniform(0.3, 0.7, 2), 0]), solid=False)
    mess = random.uniform(0.5, 4)
    for support in list(layout.pieces):
        for thing in _things_on(layout, support, mess):
            layout.on(support, thing)


def _things_on(layout: Layout, support: Piece, mess: float) -> list[Piece]:
    random = layout.random
    if support.role in ("bed", "sofa"):
        return [layout.piece("pillow") for _ in range(random.poisson(0.3))]
    count = random.poisson(mess) if support.role in HOLDS_THINGS else 0
    roles = random.choice([CLUTTER] * 5 + ["lamp", "plant", "box"], count)
    return [layout.piece(role, (0.12, 0.5)) for role in roles]


GROUPS: dict[Callable[[Layout], None], float] = {
    _sleeping: 0.2,
    _dining: 0.24,
    _lounging: 0.17,
    _working: 0.16,
    _cooking: 0.13,
    _washing: 0.1,
}
