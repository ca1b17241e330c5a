"""Sampling, voxels, segments and pictures."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapeseek.geometry.camera import View, frame
from shapeseek.geometry.palette import COLOUR_NAMES, palette
from shapeseek.geometry.pose import UPRIGHT, squaring_yaw, yaw
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import estimate_normals, face_normals, sample_surface
from shapeseek.geometry.segments import CELL, segment_cloud, thin
from shapeseek.geometry.simplify import simplify
from shapeseek.geometry.types import Geometry, merge
from shapeseek.geometry.voxels import voxelise
from shapeseek.synthetic.shell import panel

X, Y, Z = np.eye(3)
RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)
seeded = settings(max_examples=25, deadline=None, derandomize=True)


def coloured(mesh, colour):
    return replace(mesh, colours=np.full((len(mesh.vertices), 4), colour, np.uint8))


def name_of(pixels):
    return COLOUR_NAMES[palette(np.reshape(pixels, (-1, 3))).argmax()]


@seeded
@given(seed=st.integers(0, 2**31), size=st.floats(0.01, 3))
def test_every_point_is_in_its_voxel_and_no_voxel_repeats(seed, size):
    points = np.random.default_rng(seed).normal(size=(300, 3))
    cells, inverse = voxelise(points, size)
    assert (cells[inverse] == np.floor(points / size)).all()
    assert (np.unique(cells[:, ::-1], axis=0) == cells[:, ::-1]).all()


@seeded
@given(azimuth=st.floats(0, 360), elevation=st.floats(-89, 89))
def test_projection_round_trips_and_fits_the_picture(azimuth, elevation):
    points = np.random.default_rng(0).normal(size=(50, 3)) + 1e6
    camera = frame(points, View(azimuth, elevation), 100)
    columns, rows, nearness = camera.project(points).T
    assert min(columns.min(), rows.min()) > 0 and max(columns.max(), rows.max()) < 99
    np.testing.assert_allclose(camera.unproject(columns, rows, 1 / nearness), points, rtol=0, atol=1e-4)


def test_samples_follow_area_and_take_its_colour():
    cloud = sample_surface(
        merge([coloured(panel(0 * X, X, Y), RED), coloured(panel(Z, 3 * X, Y), BLUE)]), 400
    )
    upper = cloud.vertices[:, 2] > 0.5
    assert upper.sum() == 300
    assert (cloud.colours[upper] == BLUE).all() and (cloud.colours[~upper] == RED).all()


def test_normals_of_a_tilted_plane():
    normals, *_ = estimate_normals(sample_surface(panel(0 * X, X, Y + Z), 500).vertices, 12)
    np.testing.assert_allclose(np.abs(normals @ (Y - Z)), 2**0.5, atol=1e-3)


def test_segments_stop_at_creases_and_colour_edges():
    parts = (
        coloured(panel(0 * X, X, Y), RED),
        coloured(panel(X, X, Y), BLUE),
        coloured(panel(0 * X, Y, Z), RED),
    )
    cloud = sample_surface(merge(parts), 30_000)
    points, colours, _ = thin(cloud.vertices, cloud.colours, CELL)
    segments = segment_cloud(points, colours).segments
    part = np.where(points[:, 2] > 0.01, 2, points[:, 0] > 1)
    table = np.zeros((segments.max() + 1, 3))
    np.add.at(table, (segments, part), 1)
    assert table.max(axis=1).sum() > 0.97 * len(points) and len(table) < 60


@pytest.mark.parametrize("as_cloud", [False, True])
def test_the_nearer_surface_hides_the_farther(as_cloud):
    both = merge([coloured(panel(0 * X, X, Z), RED), coloured(panel(Y, X, Z), BLUE)])
    renderer = Renderer(sample_surface(both, 20_000) if as_cloud else both)
    assert [name_of(renderer(View(side, 0))[80:140, 80:140]) for side in (0, 180)] == ["red", "blue"]
    assert (renderer(View(0, 0))[0, 0] == 255).all()


def test_textures_are_drawn_the_right_way_up_and_glass_is_seen_through():
    wall = coloured(panel(0 * X, X, Z), 255)
    uv = (wall.vertices[:, [0, 2]] * [1, -1] + [0, 1]).astype(np.float32)
    wall = replace(
        wall,
        uv=uv,
        textures=(np.array([[RED], [BLUE]], np.uint8),),
        face_textures=np.zeros(len(wall.faces), np.int32),
    )
    picture = Renderer(merge([wall, coloured(panel(-0.1 * Y, X, Z), (200, 200, 200, 10))]))(View(0, 0))
    assert (name_of(picture[50, 112]), name_of(picture[170, 112])) == ("red", "blue")


def test_everyday_colours_have_their_names():
    examples = {
        "white": (240, 240, 235),
        "brown": (120, 75, 40),
        "beige": (225, 205, 170),
        "orange": (250, 130, 20),
        "green": (40, 120, 50),
        "pink": (250, 170, 200),
    }
    assert {name: name_of(colour) for name, colour in examples.items()} == {name: name for name in examples}


def test_poses_are_rotations_and_a_turned_box_is_squared():
    for axis, rotation in UPRIGHT.items():
        direction = (-1 if "-" in axis else 1) * np.eye(3)["xyz".index(axis[-1])]
        assert np.linalg.det(rotation) == pytest.approx(1) and (rotation @ direction == Z).all()
    assert squaring_yaw(sample_surface(panel(0 * X, 2 * X, Y), 900).vertices @ yaw(24).T) == pytest.approx(
        -24, abs=1.6
    )


def test_a_simplified_mesh_keeps_its_area():
    small, colours = simplify(coloured(panel(0 * X, 40 * X, 40 * Y), RED), 3000)
    assert len(small.faces) <= 3000 and (colours == RED).all()
    assert face_normals(small.vertices, small.faces)[1].sum() == pytest.approx(1600, rel=0.08)


def test_a_single_point_can_be_drawn():
    assert Renderer(Geometry(np.zeros((1, 3))))(View(0, 0)).min() < 255
