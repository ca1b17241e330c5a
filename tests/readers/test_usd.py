import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import read
from tests.readers.samples import (
    BLUE,
    CORNERS,
    QUADS,
    QUARTER_RED,
    RED,
    assert_is_box,
    face_colour,
    load,
    write,
    zipped,
)

pytest.importorskip("pxr")

MATERIAL = """
def Material "paint" {
    token outputs:surface.connect = </paint/surface.outputs:surface>
    def Shader "surface" {
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = </paint/image.outputs:rgb>
        token outputs:surface
    }
    def Shader "image" {
        asset inputs:file = @maps/t.png@
        float3 outputs:rgb
    }
}
"""


def stage(body, metadata=""):
    return f"#usda 1.0\n(\n{metadata}\n)\n{body}\n"


def box(more="", name="box"):
    return f"""def Mesh "{name}" (prepend apiSchemas = ["MaterialBindingAPI"]) {{
        point3f[] points = {[tuple(point) for point in CORNERS.tolist()]}
        int[] faceVertexCounts = {[4] * 6}
        int[] faceVertexIndices = {QUADS.ravel().tolist()}
        {more}
    }}
    """


def test_units_up_axis_and_visibility(tmp_path):
    scaled = 'float3 xformOp:scale = (100, 100, 100)\nuniform token[] xformOpOrder = ["xformOp:scale"]\n'
    hidden = box('token visibility = "invisible"', "hidden")
    content = stage(f'def Xform "all" {{\n{scaled}{box()}{hidden}}}', 'metersPerUnit = 0.01\nupAxis = "Z"')
    mesh = load(tmp_path / "a.usda", content)
    assert_is_box(mesh)
    assert (mesh.up, mesh.has_colour) == ("z", False)


def test_display_colours_by_face(tmp_path):
    colours = (
        f'color3f[] primvars:displayColor = {[(0.216, 0, 0)] + [(0, 0, 1)] * 5} (interpolation = "uniform")'
    )
    mesh = load(tmp_path / "a.usda", stage(box(colours)))
    assert [face_colour(mesh, 1), face_colour(mesh, 2)] == [(128, 0, 0, 255), (0, 0, 255, 255)]


@pytest.mark.parametrize(("uv", "colour"), [((0.25, 0.75), RED), ((0.25, 0.25), BLUE)])
def test_textured_usdz(tmp_path, uv, colour):
    bound = f"rel material:binding = </paint>\ntexCoord2f[] primvars:st = [{uv}]"
    content = zipped({"a.usda": stage(box(bound) + MATERIAL), "maps/t.png": QUARTER_RED})
    assert face_colour(load(tmp_path / "a.usdz", content)) == colour


def test_point_instancer(tmp_path):
    instancer = f"""def PointInstancer "row" {{
        rel prototypes = [</row/box>]
        int[] protoIndices = [0, 0, 0]
        point3f[] positions = [(0, 0, 0), (4, 0, 0), (8, 0, 0)]
        {box()}
    }}"""
    row = load(tmp_path / "a.usda", stage(instancer))
    assert len(row.faces) == 36 and np.allclose(row.extent, (9, 2, 3))


def test_references_are_followed_only_inside_the_root(tmp_path):
    part = write(tmp_path / "parts/box.usda", stage(box(), 'defaultPrim = "box"'))
    scene = write(tmp_path / "scenes/a.usda", stage(f'def "copy" (references = @{part}@) {{\n}}'))
    reading = read(scene)
    assert_is_box(reading.geometry)
    assert part in reading.side_files
    with pytest.raises(UnreadableFileError, match="outside the root"):
        read(scene, root=scene.parent)


def test_implicit_shapes_are_named(tmp_path):
    with pytest.raises(UnreadableFileError, match="Sphere"):
        load(tmp_path / "a.usda", stage('def Sphere "ball" {\n}'))
