from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from shapeseek import Filter, ShapeseekError
from tests.standin import write_room

FAR = 1_000_000.001


@pytest.fixture
def rooms(library, models, tmp_path) -> tuple[Path, Path]:
    office = write_room(tmp_path / "rooms" / "office.ply", ["red", "green"])
    hall = write_room(tmp_path / "rooms" / "hall.ply", ["yellow", "red", "blue"], offset=FAR)
    library.index(models, office.parent)
    return office, hall


def ply_vertices(path: Path) -> np.ndarray:
    return trimesh.load(path, process=False).metadata["_ply_raw"]["vertex"]["data"]


def test_a_sentence_finds_the_object_across_scenes(library, rooms):
    office, hall = rooms
    best, *others = library.locate("blue box")
    assert (best.scene, best.object, best.caption, best.confident) == (str(hall), 2, "a blue box", True)
    assert best.box == pytest.approx(np.array([4, 0, 0, 5, 1, 1]) + FAR, abs=1e-6)
    assert (best.anchors, best.anchor_labels) == ((1,), ("red",))
    assert len(others) == 4 and not any(other.confident for other in others)
    for narrowed in (
        library.locate("blue box", scene=office),
        library.locate("box", where=Filter(folder=office)),
    ):
        assert [found.scene for found in narrowed] == [str(office)] * 2


def test_pictures_shapes_and_points_are_prompts_too(library, rooms, models):
    office, hall = rooms
    assert library.locate(image=Image.new("RGB", (4, 4), "yellow"))[0].label == "yellow"
    assert library.locate(like=models / "2.ply")[0].label == "green"
    assert library.locate(like=hall, object=1, scene=office)[0].label == "red"
    assert library.locate(at=(2.5, 0.5, 0.5), scene=office)[0].label == "green"


def test_an_object_finds_catalogue_shapes(library, rooms, models):
    hits = library.search(like=rooms[0], object=1)
    assert (hits[0].path, {hit.kind for hit in hits}) == (str(models / "2.ply"), {"shape"})


def test_wrong_scenes_and_objects_get_a_sentence(library, rooms, models):
    for ask, message in [
        (lambda: library.locate("box", scene=models / "1.ply"), "as a shape"),
        (lambda: library.locate("box", scene=models / "typo.ply"), "not in the library"),
        (lambda: library.locate(at=(0, 0, 0)), "which scene"),
        (lambda: library.locate(at=(0, 0, np.nan), scene=rooms[0]), "three numbers"),
        (lambda: library.export_object(rooms[0], 2), "no object 2"),
    ]:
        with pytest.raises(ShapeseekError, match=message):
            ask()


def test_an_indexed_scene_is_segmented_from_its_rows(library, rooms, stand_in):
    analysed = stand_in.analysed
    assert [(one.object, one.label) for one in library.segment(rooms[0])] == [(0, "red"), (1, "green")]
    assert [found.caption for found in library.objects(rooms[0])] == ["a red box", "a green box"]
    assert np.bincount(library.preview(rooms[0]).instance + 1).tolist() == [10, 50, 50]
    assert stand_in.analysed == analysed


def test_the_ply_has_the_points_in_order_with_instances_and_labels(library, tmp_path):
    room, out = write_room(tmp_path / "room.ply", offset=FAR), tmp_path / "out.ply"
    for _ in range(2):  # an earlier result may be replaced
        segments = library.segment(room, labels=["sofa", "green", "red"], out=out)
    assert [one.label for one in segments] == ["red", "green"]
    written, original = ply_vertices(out), ply_vertices(room)
    assert all(np.array_equal(written[name], original[name]) for name in original.dtype.names)
    assert written["instance"].tolist() == [0] * 50 + [1] * 50 + [-1] * 10
    assert written["label"].tolist() == [2] * 50 + [1] * 50 + [-1] * 10
    assert b"comment label 1 green\n" in out.read_bytes()
    assert library.is_empty()


def test_out_never_overwrites_a_users_file(library, tmp_path):
    room, theirs, link = write_room(tmp_path / "room.ply"), tmp_path / "theirs.ply", tmp_path / "link.ply"
    theirs.write_text("ply\nformat ascii 1.0\n")
    link.symlink_to(room)
    before = room.read_bytes(), theirs.read_bytes()
    for out in (room, theirs, link, tmp_path):
        with pytest.raises(ShapeseekError, match="never overwrites"):
            library.segment(room, out=out)
    assert (room.read_bytes(), theirs.read_bytes()) == before


def test_an_object_is_exported_only_from_the_file_that_was_indexed(library, rooms, tmp_path):
    office, _ = rooms
    (tmp_path / "object.ply").write_bytes(library.export_object(office, 1))
    assert np.array_equal(ply_vertices(tmp_path / "object.ply"), ply_vertices(office)[50:100])
    write_room(office, ["green", "red"], offset=1)
    with pytest.raises(ShapeseekError, match="has changed"):
        library.export_object(office, 1)
