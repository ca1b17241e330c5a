"""The shipped weights and the real encoder, on the demo's shapes and room."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import trimesh

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import STRUCTURE
from shapeseek.analysis.triage import triage
from shapeseek.analysis.views import portray
from shapeseek.geometry.palette import COLOUR_NAMES
from shapeseek.geometry.pose import UPRIGHT, normalised, rotated
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry, merge
from shapeseek.synthetic.demo import write_demo
from shapeseek.synthetic.shell import panel

NAMES = ["chair", "sofa", "car", "teapot"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_demo(tmp_path_factory.mktemp("files"))


@pytest.fixture(scope="module")
def shapes(demo):
    return [read(demo.shapes[name]).geometry for name in NAMES]


def named(analyser, analyses):
    scores = np.stack([analysis.vector for analysis in analyses]) @ analyser.embed_texts(NAMES).T
    return [NAMES[best] for best in scores.argmax(axis=1)]


def test_a_vector_depends_on_its_shape_alone(analyser, shapes):
    together = analyser.analyse([*shapes, sample_surface(shapes[0], 1024)])
    for shape, beside_others in zip(shapes, together, strict=False):
        (alone,) = analyser.analyse([shape])
        assert alone.vector @ beside_others.vector >= 0.999 and alone.caption == beside_others.caption
        near, far = analyser.analyse([shape, replace(shape, vertices=shape.vertices * 1000 + 1e6)], up="z")
        assert near.vector @ far.vector >= 0.99
    assert named(analyser, together) == [*NAMES, NAMES[0]]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
def test_cuda_agrees_with_the_cpu(shapes, demo):
    given = [*shapes, read(demo.room).geometry]
    on_gpu, on_cpu = (Analyser(device=device).analyse(given, up="z") for device in ("cuda", "cpu"))
    assert min(one.vector @ other.vector for one, other in zip(on_gpu, on_cpu, strict=True)) > 0.98


def test_bare_shapes_on_their_side_are_stood_up_and_get_no_colour(analyser, shapes):
    analyses = analyser.analyse([rotated(Geometry(s.vertices, s.faces), UPRIGHT["x"].T) for s in shapes[:3]])
    assert [analysis.up for analysis in analyses] == ["x"] * 3
    assert named(analyser, analyses) == NAMES[:3]
    assert not any(set(analysis.caption.split()) & set(COLOUR_NAMES) for analysis in analyses)


def test_sparse_clouds_on_any_side_are_recognised(analyser, shapes):
    clouds = [sample_surface(Geometry(shape.vertices, shape.faces), 1024) for shape in shapes]
    turned = [rotated(cloud, UPRIGHT[up].T) for cloud, up in zip(clouds, ("x", "-z", "-y", "y"), strict=True)]
    assert named(analyser, analyser.analyse(turned)) == NAMES


def test_the_judge_prefers_an_upright_shape_to_one_on_its_head_or_side(analyser, shapes):
    for shape in shapes[:3]:
        pictures = [portray(shape, up).pictures[0] for up in ("z", "-z", "y")]
        assert analyser.engine.uprightness(analyser.engine.see(pictures)).argmax() == 0


def test_a_stray_point_does_not_spoil_a_cloud(analyser, shapes):
    clean = sample_surface(shapes[0], 2048)
    points = clean.vertices.copy()
    points[0] += 3 * clean.extent
    first, second = analyser.analyse([clean, replace(clean, vertices=points)], up="z")
    assert first.vector @ second.vector > 0.98


def test_broad_labels_are_confident_and_unrelated_ones_are_not(analyser, shapes):
    vectors = np.stack([analysis.vector for analysis in analyser.analyse(shapes[:3])])
    chances, confident = analyser.label_probabilities(
        vectors, analyser.embed_labels(["furniture", "vehicle"])
    )
    assert chances.argmax(axis=1).tolist() == [0, 0, 1] and confident.all()
    unrelated = analyser.embed_labels(["giraffe", "volcano", "trumpet"])
    assert not analyser.label_probabilities(vectors, unrelated)[1].any()


def test_a_dense_solid_of_a_rooms_size_is_a_shape_and_the_same_walls_facing_in_are_a_scene(analyser):
    block = trimesh.creation.box((5, 4, 2.5)).subdivide_to_size(0.1)
    solid = Geometry(np.array(block.vertices), block.faces.astype(np.int32))
    hollow = replace(solid, faces=solid.faces[:, ::-1].copy())
    verdicts = triage(analyser.engine, [solid, hollow], "auto", "z")
    assert [verdict.kind for verdict in verdicts] == ["shape", "scene"]


def test_what_a_small_scan_stands_on_is_a_table(analyser, shapes):
    teapot = normalised(shapes[3]).vertices
    teapot = replace(shapes[3], vertices=0.25 * (teapot - (0, 0, teapot[:, 2].min())))
    board = panel(np.array([-0.4, -0.3, 0]), np.array([0.8, 0, 0]), np.array([0, 0.6, 0]))
    (analysis,) = analyser.analyse([sample_surface(merge([board, teapot]), 30_000)], kind="scene", up="z")
    largest = np.bincount(analysis.scene.instance + 1).argmax() - 1
    assert analysis.scene.objects[largest].label == "table" and len(analysis.scene.objects) > 1
    assert analysis.caption.startswith("a table top")


def test_a_room_in_millimetres_with_y_up_is_found_to_be_one(analyser, demo):
    room = read(demo.room).geometry
    saved = replace(room, vertices=room.vertices @ UPRIGHT["y"] * 1000 + 1e6)
    (analysis,) = analyser.analyse([saved])
    assert (analysis.kind, analysis.up) == ("scene", "y")
    objects, instance = analysis.scene.objects, analysis.scene.instance
    assert {"floor", "wall"} <= {thing.label for thing in objects}
    assert sum(thing.label not in STRUCTURE for thing in objects) >= 8
    for thing in objects:
        points = saved.vertices[instance == thing.id]
        np.testing.assert_allclose([*points.min(axis=0), *points.max(axis=0)], thing.box, rtol=0, atol=45)
