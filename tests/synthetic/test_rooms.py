import numpy as np
import pytest

from shapeseek.geometry.relations import Relation, gaps
from shapeseek.synthetic.furniture import CLUTTER, STRUCTURE, role_of
from shapeseek.synthetic.references import refer
from shapeseek.synthetic.rooms import compose_room
from shapeseek.synthetic.scanner import scan_room
from shapeseek.synthetic.shell import block

STOCK = {CLUTTER: [block(CLUTTER, (0.6, 0.5, 0.8), np.random.default_rng(0))]}


@pytest.mark.parametrize("seed", range(4))
def test_a_scan_is_repeatable_and_its_points_lie_on_their_pieces(seed):
    def scanned():
        random = np.random.default_rng(seed)
        layout = compose_room(STOCK, random)
        return layout, scan_room(layout, random)

    (layout, scan), (_, again) = scanned(), scanned()
    assert np.array_equal(scan.points, again.points) and np.array_equal(scan.colours, again.colours)
    assert sum(piece.role not in STRUCTURE for piece in layout.pieces) >= 3
    low, high = np.array([piece.mesh.bounds for piece in layout.pieces])[scan.pieces].transpose(1, 0, 2)
    assert ((scan.points > low - 0.15) & (scan.points < high + 0.15)).all(axis=1).mean() > 0.98


def test_names_are_cast_in_their_roles():
    names = ["executive office chair", "oak chair", "bedside table", "bed double", "basketball", "heat sink"]
    assert [role_of(name) for name in names] == [
        "office chair",
        "chair",
        "nightstand",
        "bed",
        CLUTTER,
        CLUTTER,
    ]


def test_the_nearest_chair_in_a_reference_is_the_nearest():
    random = np.random.default_rng(0)
    corners = random.uniform(0, 6, (6, 3)) * [1, 1, 0]
    boxes, roles = np.hstack([corners, corners + 0.5]), np.array(["chair"] * 3 + ["bed", "door", "desk"])
    made = [r for _ in range(200) if (r := refer(boxes, roles, random)) and r.relation == Relation.NEAREST]
    distances = np.linalg.norm(gaps(boxes[:3], boxes), axis=-1)
    assert made and all(r.target == distances[:, r.anchors[0]].argmin() for r in made)
