import struct

import laspy
import lzf
import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import is_model, read
from tests.readers.samples import CORNERS, RED, lines, load, write, zipped

REDS = np.tile(RED[:3], (8, 1))
FAR_AWAY = np.array([665_187.001, 5_648_349.002, 240])


def write_las(path, colour):
    las = laspy.create(point_format=2)
    las.header.offsets, las.header.scales = FAR_AWAY.round(), [0.001] * 3
    las.x, las.y, las.z = (CORNERS + FAR_AWAY).T
    las.red, las.green, las.blue = np.tile(colour, (8, 1)).T
    las.write(path)
    return path


@pytest.mark.parametrize("suffix", [".las", ".laz"])
@pytest.mark.parametrize("scale", [1, 256, 257])
def test_las_keeps_millimetres_and_colour_of_either_depth(tmp_path, suffix, scale):
    cloud = read(write_las(tmp_path / f"a{suffix}", np.multiply(RED[:3], scale))).geometry
    assert np.abs(cloud.vertices - CORNERS - FAR_AWAY).max() < 1e-6
    assert (cloud.colours == RED).all() and cloud.up == "z"


def test_unfilled_las_colour_is_none_also_from_an_archive(tmp_path):
    content = write_las(tmp_path / "a.laz", (0, 0, 0)).read_bytes()
    cloud = read(f"{write(tmp_path / 'p.zip', zipped({'a.laz': content}))}!/a.laz").geometry
    assert len(cloud.vertices) == 8 and not cloud.has_colour


def test_truncated_las(tmp_path):
    with pytest.raises(UnreadableFileError, match="cut short"):
        load(tmp_path / "b.las", write_las(tmp_path / "a.las", RED[:3]).read_bytes()[:-26])


@pytest.mark.parametrize("encoding", ["ascii", "ascii float", "binary", "binary_compressed"])
def test_organised_pcd_loses_only_its_holes(tmp_path, encoding):
    points = np.insert(CORNERS, 2, np.nan, axis=0).astype("<f4")
    packed = np.full(9, 0xC82814, "<u4").view("<f4")
    columns = np.column_stack([points, np.zeros((9, 2), "<f4"), packed])
    by_field = points.T.tobytes() + bytes(72) + packed.tobytes()
    compressed = lzf.compress(by_field)
    body = {
        "ascii": lines(points, suffix=f" 0 0 {0xFFC82814}").encode(),
        "ascii float": lines(columns).encode(),
        "binary": columns.tobytes(),
        "binary_compressed": struct.pack("<2I", len(compressed), len(by_field)) + compressed,
    }[encoding]
    header = (
        "# .PCD\nFIELDS x y z _ rgb\nSIZE 4 4 4 4 4\nTYPE F F F F F\nCOUNT 1 1 1 2 1\nWIDTH 3\nHEIGHT 3\n"
    )
    cloud = load(tmp_path / "a.pcd", f"{header}DATA {encoding.split()[0]}\n".encode() + body)
    assert np.array_equal(cloud.vertices, CORNERS)
    assert (cloud.colours == RED).all()


def test_e57_scans_are_posed_and_invalid_points_dropped(tmp_path):
    pye57 = pytest.importorskip("pye57")
    names = ["cartesianX", "cartesianY", "cartesianZ", "colorRed", "colorGreen", "colorBlue"]
    scan = dict(zip(names, [*CORNERS.T.copy(), *REDS.T.astype(np.uint8)], strict=True))
    with pye57.E57(str(tmp_path / "a.e57"), mode="w") as file:
        file.write_scan_raw(scan | {"cartesianInvalidState": np.int8([2] + [0] * 7)})
        file.write_scan_raw(scan, rotation=np.array([0.0, 0, 0, 1]), translation=np.array([10.0, 0, 0]))
    cloud = read(tmp_path / "a.e57").geometry
    assert np.allclose(cloud.vertices, [*CORNERS[1:], *(CORNERS * (-1, -1, 1) + (10, 0, 0))])
    assert (cloud.colours == RED).all() and cloud.up == "z"


@pytest.mark.parametrize(
    ("arrays", "has_colour"),
    [
        ({"xyz": CORNERS, "rgb": REDS.astype(np.uint8), "names": np.array([{}])}, True),
        ({"points": np.asfortranarray(CORNERS, np.float16), "colors": REDS / 255}, True),
        ({"points": np.c_[CORNERS, REDS]}, True),
        ({"points": np.c_[CORNERS, np.tile((0.6, 0, 0.8), (8, 1))]}, False),
    ],
)
def test_npz(tmp_path, arrays, has_colour):
    np.savez(tmp_path / "a.npz", **arrays)
    cloud = read(tmp_path / "a.npz").geometry
    assert is_model(tmp_path / "a.npz")
    assert np.array_equal(cloud.vertices, CORNERS)
    assert (cloud.colours == RED).all() if has_colour else not cloud.has_colour


def test_npy(tmp_path):
    np.save(tmp_path / "a.npy", np.c_[CORNERS, REDS / 255])
    assert (read(tmp_path / "a.npy").geometry.colours == RED).all()


@pytest.mark.parametrize("array", [CORNERS.astype(object), np.zeros((8, 768)), np.zeros(8)])
def test_pickles_and_other_arrays_are_not_models(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    assert not is_model(tmp_path / "a.npy")
    with pytest.raises(UnreadableFileError, match="Save plain numbers"):
        read(tmp_path / "a.npy")
