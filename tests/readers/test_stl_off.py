import struct

import pytest

from shapeseek.errors import UnreadableFileError
from tests.readers.samples import CORNERS, QUADS, RED, TRIANGLES, assert_is_box, face_colour, lines, load


def binary_stl(header=b"", count=12, attribute=0):
    facets = (struct.pack("<12fH", 0, 0, 0, *corners.ravel(), attribute) for corners in CORNERS[TRIANGLES])
    return header.ljust(80) + struct.pack("<I", count) + b"".join(facets)


FACETS = "".join(
    f"facet normal 0 0 0\nouter loop\n{lines(c, 'vertex ')}endloop\nendfacet\n" for c in CORNERS[TRIANGLES]
)
TEXT_STL = f"solid outer vertex part\n{FACETS}endsolid outer vertex part\n"
STLS = {
    "binary": binary_stl(),
    "binary that says solid": binary_stl(b"solid box") + b"\r\n",
    "no count": binary_stl(count=0),
    "count too low": binary_stl(count=3),
    "count too high": binary_stl(count=99),
    "padded": binary_stl() + bytes(100),
    "no last attribute": binary_stl()[:-2],
    "text": TEXT_STL,
    "text in capitals": "\ufeff\n " + TEXT_STL.upper().replace(" ", "\t").replace("\n", "\r\n"),
    "text on one line": TEXT_STL.replace("\n", " "),
    "text with no start or end": FACETS + "\0\0",
    "text with decimal commas": TEXT_STL.replace(" 3\n", " 3,0e+000\n"),
}


@pytest.mark.parametrize("kind", STLS)
def test_sloppy_stl(tmp_path, kind):
    box = load(tmp_path / "a.stl", STLS[kind])
    assert_is_box(box)
    assert not box.has_colour


@pytest.mark.parametrize(
    ("header", "attribute", "colour"),
    [
        (b"COLOR=" + bytes(RED), 0x8000, RED),
        (b"COLOR=" + bytes(RED), 0, RED),
        (b"COLOR=" + bytes(RED), 31, (255, 0, 0, 255)),
        (b"", 0x8000 | 31, (0, 0, 255, 255)),
    ],
)
def test_stl_colours(tmp_path, header, attribute, colour):
    assert face_colour(load(tmp_path / "a.stl", binary_stl(header, attribute=attribute))) == colour


@pytest.mark.parametrize("content", [binary_stl()[:-20], TEXT_STL[: TEXT_STL.rindex("vertex 1")], b"tiny"])
def test_truncated_stl(tmp_path, content):
    with pytest.raises(UnreadableFileError, match="cut short"):
        load(tmp_path / "a.stl", content)


@pytest.mark.parametrize(
    ("header", "after_vertex", "after_face", "colour"),
    [
        ("OFF8 6 0", "", "", None),
        ("# made by hand\nOFF\n\n8 6", "", "", None),
        ("NOFF\n8 6 0", " 0 1 0", "", None),
        ("COFF\n8 6 0", " 200 40 20 255", "", RED),
        ("CNOFF 8 6 0", " 0 1 0 1 0 0.2", "", (255, 0, 51, 255)),
        ("OFF\n8 6 0", "", " 200 40 20", RED),
    ],
)
def test_off(tmp_path, header, after_vertex, after_face, colour):
    box = load(
        tmp_path / "a.off", f"{header}\n{lines(CORNERS, '', after_vertex)}{lines(QUADS, '4 ', after_face)}"
    )
    assert_is_box(box)
    assert (face_colour(box) if box.has_colour else None) == colour


def test_truncated_off(tmp_path):
    with pytest.raises(UnreadableFileError, match="cut short"):
        load(tmp_path / "a.off", "OFF\n8 6 0\n" + lines(CORNERS))
