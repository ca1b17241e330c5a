"""The parts of scene analysis that need no model."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage

from shapeseek.analysis.instances import Instances
from shapeseek.analysis.scenes import scene_caption
from shapeseek.analysis.survey import survey
from shapeseek.analysis.tiles import over_tiles
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.pose import UPRIGHT, yaw
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry, merge
from shapeseek.model.captioner import Caption
from shapeseek.synthetic.shell import panel

X, Y, Z = np.eye(3)
CORNER = merge([panel(0 * X, 4 * X, 3 * Y), panel(0 * X, 4 * X, 2.5 * Z), panel(0 * X, 3 * Y, 2.5 * Z)])


@settings(max_examples=12, deadline=None, derandomize=True)
@given(
    units=st.sampled_from([1, 100, 1000]),
    up=st.sampled_from(list(UPRIGHT)),
    turn=st.floats(-40, 40),
    offset=st.sampled_from([0, 1e6]),
    as_mesh=st.booleans(),
)
def test_any_frame_is_undone_and_round_trips(units, up, turn, offset, as_mesh):
    room = CORNER if as_mesh else sample_surface(CORNER, 30_000)
    saved = Geometry((room.vertices @ yaw(turn).T @ UPRIGHT[up] + offset) * units, room.faces)
    scan = survey(saved, up)
    np.testing.assert_allclose(np.ptp(scan.points, axis=0), (4, 3, 2.5), atol=0.06)
    assert scan.points[:, 2].min() == pytest.approx(0, abs=0.03)
    np.testing.assert_allclose(
        scan.in_file(scan.points[scan.cells]), saved.vertices, rtol=0, atol=0.05 * units
    )


def test_a_scanners_zeros_are_left_out_of_a_georeferenced_room():
    points = sample_surface(CORNER, 30_000).vertices + 1e6
    points[::20] = 0
    scan = survey(Geometry(points), "z")
    np.testing.assert_allclose(np.ptp(scan.points, axis=0), (4, 3, 2.5), atol=0.06)
    assert (scan.cells[::20] == -1).all()


def test_what_is_too_large_in_any_unit_is_not_a_scene():
    with pytest.raises(ShapeseekError, match="too large"):
        survey(Geometry(1e20 * CORNER.vertices), "z")


def test_a_handful_of_points_is_not_a_scene():
    with pytest.raises(ShapeseekError, match="too little"):
        survey(Geometry(np.random.default_rng(0).random((9, 3))), "z")


def test_objects_that_cross_tile_borders_stay_whole():
    plan = np.zeros((300, 160), bool)
    for start in range(5, 290, 22):
        plan[start : start + 15, 10:150] = True  # benches 14 m long, on a floor of 30 by 16 m
    cells = np.argwhere(np.ones_like(plan))
    tiles = []

    def find(rows):
        seen = np.zeros_like(plan)
        seen[*cells[rows].T] = plan[*cells[rows].T]
        labels, count = ndimage.label(seen)
        tiles.append(len(rows))
        owners = np.where(labels, labels + 2, 1)[*cells[rows].T]
        return Instances(owners, np.ones(count + 3), np.ones((count + 3, 4)), np.ones(4))

    owners = over_tiles(np.column_stack([cells / 10, np.zeros(len(cells))]), find).owners
    truth, count = ndimage.label(plan)
    assert len(tiles) > 6 and max(tiles) < len(cells) / 5
    assert len(set(owners)) == len(set(zip(owners, truth.ravel(), strict=True))) == count + 1


@pytest.mark.parametrize(
    ("place", "labels", "caption"),
    [
        ("table top", ["table"], "a table top"),
        ("table top", ["bowl", "table", "mug"], "a table top with a bowl and a mug"),
        ("kitchen", ["floor", "table"], "a kitchen with a table"),
    ],
)
def test_a_caption_lists_only_what_the_place_does_not_imply(place, labels, caption):
    objects = [SimpleNamespace(label=label, score=1, upright_box=(0, 0, 0, 1, 1, 1)) for label in labels]
    assert scene_caption(Caption((), place), objects) == caption


@pytest.mark.parametrize("phrase", ["an oven", "a triceratops", "a chest of drawers", "a cactus", "stairs"])
def test_only_a_plural_goes_without_an_article(phrase):
    assert str(Caption((), phrase.removeprefix("an ").removeprefix("a "))) == phrase
