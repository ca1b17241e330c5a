"""A first run, and rescans after every kind of change."""

import os
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from shapeseek import Filter, Library, ShapeseekError
from shapeseek.errors import ModelUnavailableError
from shapeseek.indexer import staleness
from tests.standin import FLAT, StandInAnalyser, write_box, write_mtl, write_obj, write_room


def counts(report) -> tuple[int, int, int, int]:
    return report.indexed, report.unchanged, report.removed, len(report.failed)


def names(library) -> list[str]:
    return [Path(item.path).name for item in library.items()]


def test_items_keep_what_was_read_and_said(library, models):
    room = write_room(models / "room.ply")
    seen = []
    report = library.index(models, progress=seen.append)

    assert counts(report) == (4, 0, 0, 0)
    assert report.scenes == (str(room),)
    assert [(step.done, step.total) for step in seen] == [(0, 4), (4, 4)]
    item = library.item(models / "inner" / "3.ply")
    assert (item.kind, item.caption, item.format, item.triangles) == ("shape", "a blue flat box", "ply", 12)
    assert (item.extent, item.has_colour, item.size) == (FLAT, True, len(library.file_bytes(item.path)))
    assert library.thumbnail(item.path).startswith(b"\xff\xd8")
    assert len(library.geometry(item.path).faces) == 12
    status = library.status()
    assert (status.shapes, status.scenes, status.objects, status.formats) == (3, 1, 2, {"ply": 4})


def test_a_rescan_follows_additions_edits_and_deletions(library, models, stand_in):
    library.index(models)
    assert counts(library.index(models)) == (0, 3, 0, 0)

    write_box(models / "1.ply", "yellow")
    write_box(models / "4.ply", "blue")
    (models / "2.ply").unlink()
    os.utime(models / "inner" / "3.ply", (1, 1))
    assert counts(library.index()) == (2, 1, 1, 0)
    assert stand_in.analysed == 5
    captions = {hit.caption for hit in library.search("box")}
    assert captions == {"a yellow tall box", "a blue tall box", "a blue flat box"}


def test_side_files_that_appear_or_change_refresh_the_item(library, tmp_path):
    box = write_obj(tmp_path / "pack" / "box.obj", "box.mtl")
    assert library.index(box.parent).warned == 1
    assert "box.mtl" in library.item(box).warnings[0]
    for colour in ("red", "green"):
        write_mtl(box.with_suffix(".mtl"), colour)
        assert library.index(box.parent).indexed == 1
        assert (library.item(box).caption, library.item(box).warnings) == (f"a {colour} tall box", ())


def test_an_edited_texture_refreshes_the_item(library, tmp_path, stand_in):
    (pack := tmp_path / "pack").mkdir()
    corners = "v 0 0 0\nv 1 0 0\nv 0 1 1\nvt 0 0\nvt 1 0\nvt 0 1\n"
    (pack / "sign.obj").write_text(f"mtllib sign.mtl\nusemtl paint\n{corners}f 1/1 2/2 3/3\n")
    (pack / "sign.mtl").write_text("newmtl paint\nmap_Kd paint.png\n")
    for run, colour in enumerate(["red", "green"], 1):
        Image.new("RGB", (4, 4), colour).save(pack / "paint.png")
        os.utime(pack / "paint.png", (run, run))
        assert (library.index(pack).indexed, library.index(pack).unchanged, stand_in.analysed) == (1, 1, run)


def test_a_new_reader_reads_again_but_the_model_sees_only_other_geometry(
    library, models, stand_in, monkeypatch
):
    library.index(models)
    monkeypatch.setattr(staleness, "READER_VERSION", "newer")
    seen = []
    assert counts(library.index(progress=seen.append)) == (0, 3, 0, 0)
    assert (seen[-1].done, stand_in.analysed) == (3, 3)


def test_a_wider_root_finds_the_side_file_that_was_outside(library, tmp_path):
    box = write_obj(tmp_path / "pack" / "meshes" / "box.obj", "../box.mtl")
    write_mtl(tmp_path / "pack" / "box.mtl", "blue")
    library.index(box.parent)
    assert not library.item(box).has_colour
    library.index(tmp_path / "pack")
    assert library.item(box).caption == "a blue tall box"
    assert [source.path for source in library.status().sources] == [str(tmp_path / "pack")]


def test_a_rescan_repeats_each_sources_own_options(library, models):
    library.index(models, exclude=["2.*"])
    assert library.index(models / "inner", up="x").indexed == 1
    assert counts(library.index()) == (0, 2, 0, 0)
    assert library.item(models / "inner" / "3.ply").caption == "a blue tall box"


def test_rows_of_another_fingerprint_still_answer_until_index_refreshes_them(library, models, database_url):
    library.index(models)
    newer = StandInAnalyser("newer")
    with Library(library.path, database=database_url, analyser=newer) as upgraded:
        assert upgraded.status().outdated == 3
        assert upgraded.search("red")[0].path == str(models / "1.ply")
        assert counts(upgraded.index()) == (3, 0, 0, 0)
        assert (upgraded.status().outdated, newer.analysed) == (0, 3)


def test_copies_are_analysed_once(library, models, stand_in):
    shutil.copytree(models / "inner", models / "copy")
    assert library.index(models).indexed == 4
    assert stand_in.analysed == 3
    assert [Path(hit.path).parent.name for hit in library.search("blue", k=2)] == ["copy", "inner"]


def test_bad_files_cost_only_themselves(library, models):
    (models / "empty.ply").touch()
    write_box(models / "huge.ply", size=(5000, 1, 1))
    (models / "prices.csv").write_text("name,price\nchair,10\n")
    report = library.index(models)
    assert counts(report) == (3, 0, 0, 2)
    assert "empty" in report.failed[0].reason and "too large" in report.failed[1].reason
    assert library.status().failed == report.failed

    (models / "huge.ply").unlink()
    write_box(models / "empty.ply", "yellow")
    assert counts(library.index()) == (1, 3, 0, 0)
    assert library.status().failed == ()


def test_a_pickle_in_a_file_is_never_run(library, tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    payload = np.array([[Payload()] * 3] * 100)
    np.save(tmp_path / "cloud.npy", payload)
    np.savez(tmp_path / "cloud.npz", points=payload)
    assert counts(library.index(tmp_path / "cloud.npy", tmp_path / "cloud.npz")) == (0, 0, 0, 2)
    assert not (tmp_path / "ran").exists()


def test_a_file_that_breaks_leaves_the_results_but_keeps_its_tags(library, models):
    library.index(models)
    library.tag(models / "1.ply", add=["oak"])
    (models / "1.ply").write_text("half a download")
    assert counts(library.index()) == (0, 2, 0, 1)
    assert names(library) == ["2.ply", "3.ply"]
    write_box(models / "1.ply", "yellow")
    library.index()
    assert library.item(models / "1.ply").tags == ("oak",)


def test_a_missing_model_stops_the_run(library, models, stand_in, monkeypatch):
    def unavailable(*_, **__):
        raise ModelUnavailableError("The download failed.")

    with monkeypatch.context() as patch, pytest.raises(ModelUnavailableError):
        patch.setattr(stand_in, "analyse", unavailable)
        library.index(models)
    assert counts(library.index()) == (3, 0, 0, 0)


def test_any_file_name_is_kept_exactly(library, tmp_path):
    odd = [os.fsdecode(b"caf\xe9.ply"), "100%_'quoted'.ply", "new\nline.ply", "椅子 🪑.ply", "wow!/a.ply"]
    paths = sorted(str(write_box(tmp_path / "odd" / name)) for name in odd)
    (tmp_path / "odd" / os.fsdecode(b"bad\xff.ply")).touch()
    assert counts(library.index(tmp_path / "odd")) == (5, 0, 0, 1)
    assert sorted(item.path for item in library.items()) == paths
    assert counts(library.index()) == (0, 5, 0, 1)


def test_a_folder_named_in_another_letter_case_is_not_added_twice(library, models):
    library.index(models)
    if not (shouted := models.with_name("MODELS")).exists():
        shouted.symlink_to(models)  # as on Windows and macOS, both names now lead to one folder
    assert counts(library.index(shouted)) == (0, 3, 0, 0)
    assert counts(library.index(shouted / "inner")) == (0, 1, 0, 0)
    assert library.count() == 3


def test_folders_that_differ_only_in_letter_case_stay_apart(library, models):
    if models.with_name("MODELS").exists():
        pytest.skip("this file system ignores letter case")
    library.index(models)
    library.index(write_box(models.with_name("MODELS") / "4.ply").parent)
    assert library.count() == 4


def test_models_in_an_archive_are_items(library, models, tmp_path):
    pack = tmp_path / "pack.zip"
    with zipfile.ZipFile(pack, "w") as archive:
        archive.write(models / "1.ply", "set/red.ply")
        archive.write(models / "2.ply", "green.ply")
    assert counts(library.index(pack)) == (2, 0, 0, 0)
    assert counts(library.index(pack)) == (0, 2, 0, 0)
    red = f"{pack}!/set/red.ply"
    assert library.file_bytes(red) == (models / "1.ply").read_bytes()
    assert library.item(red).size == (models / "1.ply").stat().st_size
    assert library.count(Filter(folder=pack)) == 2

    pack.write_bytes(b"cut short")
    assert counts(library.index(pack)) == (0, 0, 0, 1)
    pack.unlink()
    assert counts(library.index()) == (0, 0, 2, 0)


def test_a_wrong_path_is_a_failure_that_is_not_remembered(library, tmp_path):
    (failure,) = library.index(tmp_path / "typo").failed
    assert "Check the path" in failure.reason
    assert (library.status().sources, library.status().failed) == ((), ())
    with pytest.raises(ShapeseekError, match="nothing to rescan"):
        library.index()


def test_a_folder_without_models_is_not_remembered(library, models, tmp_path):
    (letters := tmp_path / "letters").mkdir()
    (letters / "note.txt").write_text("Dear Sam")
    assert counts(library.index(models, letters)) == (3, 0, 0, 0)
    assert [source.path for source in library.status().sources] == [str(models)]


def test_a_path_may_start_at_the_home_folder(library, models, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "photo.png")
    assert counts(library.index("~/models")) == (3, 0, 0, 0)
    (hit,) = library.search(image="~/photo.png", where=Filter(folder="~/models/inner"))
    assert hit.path == str(models / "inner" / "3.ply")


def test_a_misspelt_option_is_refused_and_not_remembered(library, models):
    with pytest.raises(ShapeseekError, match="not 'scenes'"):
        library.index(models, kind="scenes")
    for call in (library.index, library.describe):
        with pytest.raises(ShapeseekError, match="not 'Z'"):
            call(models / "1.ply", up="Z")
    assert library.status().sources == ()


def test_only_indexed_files_are_handed_out(library, models):
    library.index(models / "inner")
    for hand_out in (library.file_bytes, library.geometry, library.thumbnail):
        with pytest.raises(ShapeseekError, match="not in the library"):
            hand_out(models / "inner" / ".." / "1.ply")
