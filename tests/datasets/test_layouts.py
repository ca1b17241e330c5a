import numpy as np
import pytest
from pytest import approx

from shapeseek.datasets.layouts import open_scans
from shapeseek.errors import ShapeseekError
from tests.datasets.layouts import cube_box, write_arrays, write_s3dis, write_scannet


def test_arrays_with_and_without_labels(tmp_path):
    scans = open_scans(write_arrays(tmp_path / "set"), "val")
    den, hall = map(scans.read, scans.names)
    assert den.names[den.instance[-1]] == "floor" and den.geometry.has_colour
    assert [(one.text, one.kind) for one in den.sentences] == [
        ("green box", "name"),
        ("blue box", "relation"),
    ]
    assert hall.names == () and (hall.instance == -1).all()


def test_scannet_is_aligned_and_labelled_through_its_segments(tmp_path):
    scans = open_scans(write_scannet(tmp_path), "train")
    assert scans.names == ("scene0000_00",) and len(scans.classes) == 20
    scan = scans.read("scene0000_00")
    assert scan.instance.tolist() == np.repeat([0, 1, 2, 3, -1], 8).tolist()
    assert scan.names == ("office chair", "chair", "wall", "backpack")
    assert scan.classes == ("chair", "chair", "wall", "otherprop")
    assert scan.geometry.bounds[:, 1] == approx([1, 1.05])
    assert scan.sentences == ()


def test_scanrefer_gives_each_sentence_its_object_and_kind(tmp_path):
    sentences = open_scans(write_scannet(tmp_path), "val").read("scene0001_00").sentences
    assert [(one.instance, one.kind) for one in sentences] == [
        (0, "multiple"),
        (1, "multiple"),
        (3, "unique"),
    ]
    assert sentences[2].box == approx(np.add(cube_box(3), [0, 1, 0, 0, 1, 0]))


def test_s3dis_holds_out_area_5_and_survives_a_stray_byte(tmp_path):
    folder = write_s3dis(tmp_path)
    chair = folder / "Area_5/office_1/Annotations/chair_1.txt"
    chair.write_bytes(chair.read_bytes().replace(b"0.050", b"0.05\x100", 1))
    assert open_scans(folder, "train").names == ("Area_1/office_1",)
    scans = open_scans(folder, "val")
    scan = scans.read(*scans.names)
    assert scan.classes == ("chair", "floor", "clutter") and scan.names[2] == "stairs"
    assert scan.instance.tolist() == np.repeat([0, 1, 2], 8).tolist()
    assert scan.geometry.colours[8].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize(
    ("write", "file", "content", "message"),
    [
        (write_scannet, "scannetv2_val.txt", None, "not scannetv2_val.txt"),
        (write_scannet, "scans/scene0001_00/scene0001_00.aggregation.json", None, "does not exist"),
        (write_scannet, "scans/scene0001_00/scene0001_00.aggregation.json", '{"segGroups": []}', "object 0"),
        (write_scannet, "scanrefer/ScanRefer_filtered_val.json", "[{", "val.json cannot be read"),
        (write_s3dis, "Area_5/office_1/Annotations/chair_1.txt", "1 2", "chair_1.txt cannot be read"),
        (write_arrays, "queries.jsonl", '\n{"scene": "den", "text": "a bed"}', "Line 2 is not"),
        (
            write_arrays,
            "queries.jsonl",
            '{"scene": "loft", "text": "a", "box": [0,0,0,1,1,1]}',
            "loft, which",
        ),
        (write_arrays, "den.npz", "text", "den.npz cannot be read"),
    ],
)
def test_a_bad_file_is_named_in_a_sentence(tmp_path, write, file, content, message):
    folder = write(tmp_path / "set")
    if content is None:
        (folder / file).unlink()
    else:
        (folder / file).write_text(content)
    with pytest.raises(ShapeseekError, match=message):
        scans = open_scans(folder, "val")
        scans.read(scans.names[0])


def test_a_folder_of_no_known_layout(tmp_path):
    with pytest.raises(ShapeseekError, match="no labelled scans"):
        open_scans(tmp_path, "val")
