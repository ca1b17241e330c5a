import struct

import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import clouds
from tests.readers.samples import (
    BLUE,
    CORNERS,
    QUADS,
    QUARTER_RED,
    RED,
    TRIANGLES,
    area,
    assert_is_box,
    face_colour,
    lines,
    load,
    write,
)

XYZ = "element vertex 8\nproperty float x\nproperty float y\nproperty float z\n"
MIXED = [*QUADS[:5].tolist(), *TRIANGLES[10:].tolist()]


def header(encoding, body, newline="\n"):
    return f"ply\nformat {encoding} 1.0\n{body}end_header\n".replace("\n", newline).encode("latin-1")


def properties(kind, names):
    return "".join(f"property {kind} {name}\n" for name in names.split())


def faces(count, more=""):
    return f"element face {count}\nproperty list uchar int vertex_indices\n{more}"


@pytest.mark.parametrize("polygons", [TRIANGLES.tolist(), QUADS.tolist(), MIXED, MIXED[::-1]])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "order"), [("ascii", ""), ("binary_little_endian", "<"), ("binary_big_endian", ">")]
)
def test_meshes_in_every_encoding(tmp_path, polygons, newline, encoding, order):
    if order:
        body = CORNERS.astype(f"{order}f4").tobytes()
        body += b"".join(struct.pack(f"{order}B{len(p)}ih", len(p), *p, 7) for p in polygons)
    else:
        body = (
            (lines(CORNERS) + "\n" + lines([len(p), *p, 7] for p in polygons)).replace("\n", newline).encode()
        )
    declared = "comment café\n" + XYZ + faces(len(polygons), "property short flags\n")
    box = load(tmp_path / "a.ply", header(encoding, declared, newline) + body)
    assert_is_box(box)
    assert np.array_equal(box.vertices, CORNERS)


def test_a_body_that_begins_with_a_line_feed_s_byte(tmp_path):
    points = np.frombuffer(b"\n\0\x80?" + CORNERS.astype("<f4").tobytes()[4:], "<f4")
    cloud = load(tmp_path / "a.ply", header("binary_little_endian", XYZ, "\r") + points.tobytes())
    assert np.array_equal(cloud.vertices.ravel(), points)


@pytest.mark.parametrize(
    ("kind", "names", "values"),
    [
        ("u1", "red green blue", RED[:3]),
        ("u1", "red green blue alpha", (*RED[:3], 0)),
        ("u1", "diffuse_red diffuse_green diffuse_blue", RED[:3]),
        ("u1", "B G R", RED[2::-1]),
        ("f4", "red green blue", np.divide(RED[:3], 255)),
        ("f4", "scalar_Red scalar_Green scalar_Blue", RED[:3]),
        ("u2", "red green blue", np.multiply(RED[:3], 257)),
        ("u4", "rgb", [0xC82814]),
        ("f4", "f_dc_0 f_dc_1 f_dc_2 opacity", [*(np.divide(RED[:3], 255) - 0.5) / 0.2820948, 20]),
    ],
)
def test_colours_in_any_range_and_under_any_name(tmp_path, monkeypatch, kind, names, values):
    monkeypatch.setattr(clouds, "CHUNK_ROWS", 3)
    body = b"".join(
        point.astype("<f4").tobytes() + np.array(values, f"<{kind}").tobytes() for point in CORNERS
    )
    declared = XYZ + properties(np.dtype(kind).name, names)
    cloud = load(tmp_path / "a.ply", header("binary_little_endian", declared) + body)
    assert np.array_equal(cloud.vertices, CORNERS)
    assert cloud.is_cloud and (cloud.colours == RED).all()


def test_georeferenced_points_keep_their_millimetres_and_normals_are_no_colour(tmp_path):
    points = CORNERS + 5_648_349.001
    declared = "element vertex 8\n" + properties("double", "x y z nx ny nz")
    cloud = load(tmp_path / "a.ply", header("ascii", declared) + lines(points, suffix=" 0 1 0").encode())
    assert np.abs(cloud.vertices - points).max() < 1e-6
    assert not cloud.has_colour


def test_face_colours_leave_the_file_s_vertices_first(tmp_path):
    rows = lines([4, *quad, *(RED if n else BLUE)[:3]] for n, quad in enumerate(QUADS))
    declared = XYZ + faces(6, properties("uchar", "red green blue"))
    box = load(tmp_path / "a.ply", header("ascii", declared) + (lines(CORNERS) + rows).encode())
    assert [face_colour(box, face) for face in range(12)] == [BLUE] * 2 + [RED] * 10
    assert np.array_equal(box.vertices[:8], CORNERS)


@pytest.mark.parametrize(
    ("declared", "body"),
    [
        (properties("float", "s t") + faces(1), lines(CORNERS, suffix=" .25 .75") + "3 0 1 2"),
        (faces(1, "property list uchar float texcoord\n"), lines(CORNERS) + "3 0 1 2 6" + " .25 .75" * 3),
    ],
)
def test_textures(tmp_path, declared, body):
    write(tmp_path / "my t.png", QUARTER_RED)
    content = header("ascii", "comment TextureFile my t.png\n" + XYZ + declared) + body.encode()
    assert face_colour(load(tmp_path / "a.ply", content)) == RED


def test_triangle_strips(tmp_path):
    declared = XYZ + "element tristrips 1\nproperty list int int vertex_indices\n"
    body = lines(CORNERS) + "9 0 1 2 3 -1 4 6 5 7"
    sides = load(tmp_path / "a.ply", header("ascii", declared) + body.encode())
    a, b, c = sides.vertices[sides.faces].transpose(1, 0, 2)
    assert area(sides) == 12
    assert np.sign(np.cross(b - a, c - a)[:, 0]).tolist() == [-1, -1, 1, 1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (header("binary_little_endian", XYZ) + bytes(90), "cut short"),
        (
            header("binary_little_endian", XYZ + faces(2)) + bytes(96) + b"\x03" + bytes(12) + b"\x03",
            "cut short",
        ),
        (header("ascii", XYZ) + lines(CORNERS[:7]).encode(), "cut short"),
        (header("ascii", XYZ + faces(1)) + (lines(CORNERS) + "3 0 1 8").encode(), "does not have"),
        (header("ascii", XYZ.replace("8", "9999999999")), "over the limit"),
        (header("ascii", XYZ + "property uint packed_position\n"), "Compressed Gaussian splats"),
    ],
)
def test_faults_are_named(tmp_path, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load(tmp_path / "a.ply", content)
