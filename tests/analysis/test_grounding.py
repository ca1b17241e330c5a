"""The shipped prompt stage, on a room whose objects' vectors are exactly their names."""

import numpy as np
import pytest

from shapeseek.analysis.prompts import ground_location
from shapeseek.analysis.results import Candidates

ROOM = {
    "wall": (0, 0, 0, 6, 5, 2.5),
    "window": (0, 2, 1, 0.1, 3, 2),
    "door": (5.9, 2, 0, 6, 3, 2),
    "table": (2.4, 4, 0, 3.6, 4.9, 0.75),
    "chair 1": (0.3, 2.2, 0, 0.8, 2.7, 0.9),
    "chair 2": (3.7, 4.2, 0, 4.2, 4.7, 0.9),
    "chair 3": (5.4, 0.1, 0, 5.9, 0.6, 0.9),
    "chair 4": (1.4, 4.2, 0, 1.9, 4.7, 0.9),
    "lamp 1": (2.9, 4.3, 0.75, 3.1, 4.5, 1.1),
    "lamp 2": (2.0, 0.3, 0, 2.4, 0.7, 1.7),
    "box 1": (2.8, 4.3, 0, 3.2, 4.7, 0.3),
    "box 2": (4.5, 2.3, 0, 4.9, 2.7, 0.3),
}
NAMES, BOXES = list(ROOM), np.array(list(ROOM.values()), float)
LABELS = tuple(name.split()[0] for name in ROOM)


@pytest.fixture(scope="module")
def candidates(analyser):
    return Candidates(0.45 * analyser.embed_texts(LABELS), BOXES, np.ones(len(ROOM)), LABELS)


@pytest.mark.parametrize(
    ("text", "target", "anchors"),
    [
        ("the table", "table", []),
        ("the chair next to the window", "chair 1", ["window"]),
        ("the chair farthest from the window", "chair 3", ["window"]),
        ("the chair in the corner", "chair 3", []),
        ("the chair to the right of the table", "chair 2", ["table"]),
        ("the chair left of the table", "chair 4", ["table"]),
        ("the lamp on the table", "lamp 1", ["table"]),
        ("the taller lamp", "lamp 2", []),
        ("the box under the table", "box 1", ["table"]),
        ("the box between the window and the door", "box 2", ["window", "door"]),
    ],
)
def test_relations_choose_among_objects_of_one_kind(analyser, candidates, text, target, anchors):
    best = analyser.ground(analyser.prompt(text), candidates)[0]
    assert (NAMES[best.object], [NAMES[anchor] for anchor in best.anchors], best.confident) == (
        target,
        anchors,
        True,
    )


def test_nothing_is_confident_when_the_thing_is_not_there(analyser, candidates):
    assert not any(found.confident for found in analyser.ground(analyser.prompt("an elephant"), candidates))


def test_the_walls_are_never_an_anchor(analyser, candidates):
    found = analyser.ground(analyser.prompt("the chair next to the partition"), candidates)
    assert NAMES.index("wall") not in {anchor for one in found for anchor in one.anchors}


def test_a_location_picks_the_smallest_thing_there_and_not_the_walls():
    assert NAMES[ground_location((3, 4.5, 0.2), BOXES, LABELS)[0].object] == "box 1"
    assert NAMES[ground_location((3, 0, 2), BOXES, LABELS)[0].object] == "wall"
    assert not ground_location((3, 2.5, 1.4), BOXES, LABELS)[0].confident
