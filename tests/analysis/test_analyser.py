"""The shipped weights and the real encoder, on the demo's shapes and room."""

from dataclasses import replace

import numpy as np
import pytest

from shapeseek.analysis.results import STRUCTURE
from shapeseek.geometry.palette import COLOUR_NAMES
from shapeseek.geometry.pose import UPRIGHT, rotated
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import write_demo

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
        (alone,) = analyser.analyse([replace(shape, vertices=shape.vertices * 1000 + 1e6)], up="z")
        (same,) = analyser.analyse([shape])
        assert same.vector @ beside_others.vector >= 0.999 and same.caption == beside_others.caption
        assert alone.vector @ beside_others.vector >= 0.99
    assert named(analyser, together) == [*NAMES, NAMES[0]]


def test_bare_shapes_on_their_side_are_stood_up_and_get_no_colour(analyser, shapes):
    analyses = analyser.analyse([rotated(Geometry(s.vertices, s.faces), UPRIGHT["x"].T) for s in shapes[:3]])
    assert [analysis.up for analysis in analyses] == ["x"] * 3
    assert named(analyser, analyses) == NAMES[:3]
    assert not any(set(analysis.caption.split()) & set(COLOUR_NAMES) for analysis in analyses)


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
