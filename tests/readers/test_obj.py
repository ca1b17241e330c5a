import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import read
from tests.readers.samples import (
    BLUE,
    BOX_OBJ,
    CORNERS,
    QUADS,
    QUARTER_RED,
    RED,
    TEXTURED_OBJ,
    area,
    assert_is_box,
    face_colour,
    image,
    lines,
    load,
    write,
)

VERTICES = lines(CORNERS, "v ")
SPELLINGS = {
    "plain": BOX_OBJ.encode(),
    "tabs": BOX_OBJ.replace(" ", "\t").encode(),
    "bom": BOX_OBJ.encode("utf-8-sig"),
    "utf16": BOX_OBJ.encode("utf-16"),
    "crlf": BOX_OBJ.replace("\n", "\r\n").encode(),
    "cr": BOX_OBJ.replace("\n", "\r").encode(),
    "indented": ("  " + BOX_OBJ.replace("\n", " \n\t")).encode(),
    "comments": ("# matériau C:\\\n" + BOX_OBJ.replace("\n", " # f 1 2\n")).encode("latin-1"),
    "continued": BOX_OBJ.replace("f 1 ", "f 1 \\\r\n").encode(),
    "weights": (lines(CORNERS, "v ", " 1.0") + lines(QUADS + 1, "f ")).encode(),
    "relative": (VERTICES + lines(QUADS - 8, "f ") + "v 0 0 0").encode(),
    "mixed corners": (
        VERTICES + "".join(f"f {a} {b}/1 {c}//1 {d}/1/1\n" for a, b, c, d in QUADS + 1)
    ).encode(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_box(tmp_path, spelling):
    box = load(tmp_path / "a.obj", SPELLINGS[spelling])
    assert_is_box(box)
    assert not box.has_colour


@pytest.mark.parametrize(
    ("outline", "true_area"),
    [
        ([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], 7),
        ([(0, 0), (2, 1), (4, 0), (2, 3)], 4),
    ],
)
@pytest.mark.parametrize("direction", [1, -1])
def test_concave_polygons_keep_their_area_and_side(tmp_path, outline, true_area, direction):
    points = [(x, 0, z) for x, z in outline[::direction]]
    mesh = load(tmp_path / "a.obj", lines(points, "v ") + lines([range(1, len(points) + 1)], "f "))
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    assert len(mesh.faces) == len(points) - 2
    assert area(mesh) == pytest.approx(true_area)
    assert (np.cross(b - a, c - a)[:, 1] * direction <= 0).all()


def test_materials_give_colour_and_opacity(tmp_path):
    write(tmp_path / "my paints.mtl", "newmtl red paint\nKd 1 0 0\nTr 1\nnewmtl glass\nKd 0 0 1\nd 0.2\n")
    faces = "usemtl glass\nf 1 2 3\nusemtl red paint\nf 1 2 4\n"
    mesh = load(tmp_path / "a.obj", "mtllib my paints.mtl\n" + VERTICES + faces)
    assert {face_colour(mesh, 0), face_colour(mesh, 1)} == {(255, 0, 0, 255), (0, 0, 255, 51)}


@pytest.mark.parametrize(
    ("kd", "has_colour"), [("0.8 0.8 0.8", False), ("1 1 1", True), ("0.8 0.8 0.7", True)]
)
def test_default_grey_alone_is_no_colour(tmp_path, kd, has_colour):
    write(tmp_path / "a.mtl", f"newmtl m\nKd {kd}\n")
    assert load(tmp_path / "a.obj", "mtllib a.mtl\nusemtl m\n" + BOX_OBJ).has_colour == has_colour


def test_vertex_colours(tmp_path):
    mesh = load(tmp_path / "a.obj", lines(CORNERS, "v ", " 1 0 0.2") + lines(QUADS + 1, "f "))
    assert face_colour(mesh) == (255, 0, 51, 255)


@pytest.mark.parametrize(
    ("options", "colour"), [("", RED), ("-bm 1 -clamp on", RED), ("-o 0.5 0 0", BLUE), ("-s 3 1", BLUE)]
)
def test_a_map_replaces_kd_and_follows_its_options(tmp_path, options, colour):
    write(tmp_path / "2 t.png", QUARTER_RED)
    write(tmp_path / "a.mtl", f"newmtl m\nKd 0 0 0\nmap_Kd {options} ./2 t.png\n")
    assert face_colour(load(tmp_path / "a.obj", TEXTURED_OBJ)) == colour


def test_a_separate_mask_becomes_the_texture_s_alpha(tmp_path):
    write(tmp_path / "t.png", QUARTER_RED)
    write(tmp_path / "mask.png", image([[60]]))
    write(tmp_path / "a.mtl", "newmtl m\nmap_Kd t.png\nmap_d mask.png\n")
    assert face_colour(load(tmp_path / "a.obj", TEXTURED_OBJ)) == (*RED[:3], 60)


@pytest.mark.parametrize("kind", ["PNG", "JPEG"])
def test_big_textures_are_shrunk(tmp_path, kind):
    write(tmp_path / "t.img", image(np.full((600, 1100, 3), 90), kind))
    write(tmp_path / "a.mtl", "newmtl m\nmap_Kd t.img\n")
    (texture,) = load(tmp_path / "a.obj", TEXTURED_OBJ).textures
    assert 256 <= max(texture.shape) <= 512
    assert (texture == (90, 90, 90, 255)).all()


def test_a_damaged_texture_is_a_warning(tmp_path):
    write(tmp_path / "t.png", QUARTER_RED[:40])
    write(tmp_path / "a.mtl", "newmtl m\nKd 0 1 0\nmap_Kd t.png\n")
    reading = read(write(tmp_path / "a.obj", TEXTURED_OBJ))
    assert "t.png was left out" in reading.warnings[0]
    assert face_colour(reading.geometry) == (0, 255, 0, 255)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (VERTICES + "f 1 2 9", "vertex that the file does not have"),
        (VERTICES + "f 0 1 2", "vertex that the file does not have"),
        ("v 1 2 three\n", "'three' where a number belongs"),
        (VERTICES + "v 1 2", "2 numbers where 3"),
        (VERTICES + "surf 0 1 0 1 1 2 3 4\n", "NURBS"),
    ],
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load(tmp_path / "a.obj", content)
