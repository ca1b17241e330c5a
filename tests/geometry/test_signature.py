import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

from shapeseek.geometry.signature import TOLERANCE, signature
from shapeseek.geometry.types import Geometry, merge
from tests.standin import CORNERS, FACES


def hook(tip: float = 1) -> Geometry:
    """Three bars at right angles, which a mirror turns into another shape."""
    bars = [((4, 1, 1), (0, 0, 0)), ((1, 2, 1), (3, 1, 0)), ((1, 1, tip), (3, 2, 1))]
    return merge([Geometry(CORNERS * size + place, FACES) for size, place in bars])


def distance(first: Geometry, second: Geometry) -> float:
    return np.abs(signature(first) - signature(second)).max()


@pytest.mark.parametrize("seed", range(5))
def test_pose_scale_order_and_triangulation_do_not_matter(seed):
    chance = np.random.default_rng(seed)
    vertices, faces = trimesh.remesh.subdivide(hook().vertices, hook().faces)
    moved = Rotation.random(rng=chance).apply(vertices) * 10 ** chance.uniform(-3, 3) + chance.normal(size=3)
    soup = moved[chance.permutation(faces)].reshape(-1, 3)
    assert (
        distance(hook(), Geometry(soup, np.arange(len(soup), dtype=np.int32).reshape(-1, 3)))
        < TOLERANCE / 100
    )


def test_a_mirror_image_or_a_small_change_is_another_shape():
    assert distance(hook(), Geometry(hook().vertices * (-1, 1, 1), hook().faces)) > TOLERANCE
    assert distance(hook(), hook(tip=1.05)) > TOLERANCE


def test_clouds_and_meshes_without_area_have_one_too():
    points = np.random.default_rng(0).random((500, 3)) ** 2
    assert distance(Geometry(points), Geometry(points[::-1, (1, 2, 0)] * 1000 + 1e6)) < TOLERANCE / 100
    assert np.isfinite(signature(Geometry(np.outer(range(3), (1.0, 0, 0)), np.array([[0, 1, 2]])))).all()
