import io

import numpy as np
import trimesh

from shapeseek.geometry.export import cut_out, ply_bytes
from shapeseek.geometry.types import Geometry
from tests.standin import CORNERS, FACES


def reread(geometry: Geometry, **options) -> trimesh.Trimesh:
    return trimesh.load(io.BytesIO(ply_bytes(geometry, **options)), "ply", process=False)


def test_a_mesh_comes_back_exactly_whatever_its_comments():
    far = Geometry(CORNERS / 1000 + 5e6, FACES)
    mesh = reread(far, comments=["two\nlines of 椅子"])
    assert np.array_equal(mesh.vertices, far.vertices) and np.array_equal(mesh.faces, FACES)


def test_a_cut_keeps_whole_triangles_and_the_colours_of_their_texture():
    texture = np.array([[[255, 0, 0, 255], [0, 0, 255, 255]]], np.uint8)
    uv = np.stack([0.25 + CORNERS[:, 1] / 2, CORNERS[:, 0]], axis=1).astype(np.float32)
    box = Geometry(CORNERS, FACES, np.full((8, 4), 255, np.uint8), uv, (texture,), np.zeros(12, np.int32))
    side = reread(cut_out(box, CORNERS[:, 0] == 1))
    assert (len(side.faces), side.area) == (2, 1)
    assert side.visual.vertex_colors[:, 2].tolist() == [0, 0, 255, 255]
