"""What cannot be seen for the moment has not been deleted."""

import os
import shutil

import pytest

from shapeseek.store import ledger
from tests.standin import write_box


@pytest.mark.parametrize("leaves_mount_point", [False, True])
def test_an_unplugged_folder_removes_nothing(library, models, tmp_path, leaves_mount_point):
    library.index(models)
    models.rename(tmp_path / "unplugged")
    if leaves_mount_point:
        models.mkdir()
    report = library.index(models)
    assert (report.removed, [failure.path for failure in report.failed]) == (0, [str(models)])
    assert len(library.search(like=models / "1.ply")) == 2


def test_a_copy_of_an_unplugged_file_shares_its_tags_and_takes_nothing(library, models, tmp_path):
    library.index(models)
    library.tag(models / "1.ply", add=["oak"])
    backup = shutil.copytree(models, tmp_path / "backup")
    models.rename(tmp_path / "unplugged")
    assert library.index(backup).moved == 0
    assert library.item(models / "1.ply").tags == library.item(backup / "1.ply").tags == ("oak",)


@pytest.mark.parametrize("source", [".", "inner"])
def test_an_emptied_folder_does_remove_its_items(library, models, source):
    library.index(models / source)
    (models / "inner" / "3.ply").unlink()
    report = library.index()
    assert (report.removed, report.failed) == (1, ())


def test_a_link_to_an_unplugged_drive_removes_nothing(library, models, tmp_path):
    drive = write_box(tmp_path / "drive" / "4.ply", "yellow").parent
    (models / "link").symlink_to(drive)
    library.index(models)
    drive.rename(tmp_path / "unplugged")
    report = library.index(models)
    assert (report.removed, len(report.failed), library.count()) == (0, 1, 4)


def test_an_unreadable_folder_removes_nothing(library, models, monkeypatch):
    library.index(models)
    scandir = os.scandir

    def denied(path):  # permissions would not stop root, who runs the tests in a container
        if path == str(models / "inner"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", denied)
    report = library.index(models)
    assert (report.removed, library.count()) == (0, 3)
    assert "Permission denied" in report.failed[0].reason


@pytest.fixture
def drive(library, models, monkeypatch):
    """An indexed folder's subfolder, which passes for a mount point while it holds `4.ply`."""
    folder = write_box(models / "usb" / "4.ply", "yellow").parent
    write_box(folder / "deep" / "5.ply", "black")
    monkeypatch.setattr(os.path, "ismount", lambda path: path == str(folder) and (folder / "4.ply").exists())
    library.index(models)
    return folder


@pytest.mark.parametrize("left_behind", ["nothing", "an empty folder", "a folder with a note"])
def test_a_drive_below_an_indexed_folder_removes_nothing(library, drive, tmp_path, stand_in, left_behind):
    library.tag(drive, add=["oak"])
    before = library.items()
    away = drive.rename(tmp_path / "unplugged")
    if left_behind != "nothing":
        drive.mkdir()
    if left_behind == "a folder with a note":
        (drive / "not mounted").touch()
    for _ in range(2):
        report = library.index()
        assert (report.removed, [failure.path for failure in report.failed]) == (0, [str(drive)])
        assert library.items() == before

    shutil.rmtree(drive, ignore_errors=True)
    away.rename(drive)
    shutil.rmtree(drive / "deep")
    report = library.index()
    assert (report.unchanged, report.removed, report.failed, stand_in.analysed) == (4, 1, (), 5)


def test_a_bind_mount_is_known_by_the_empty_folder_that_it_leaves(library, models, tmp_path):
    library.index(models)
    (models / "inner").rename(tmp_path / "unplugged")
    (models / "inner").mkdir()
    (models / "1.ply").unlink()
    report = library.index()
    assert (report.removed, [failure.path for failure in report.failed]) == (1, [str(models / "inner")])


def test_a_folder_that_is_renamed_and_made_anew_is_no_drive(library, models):
    library.index(models)
    (models / "inner").rename(models / "last year")
    (models / "inner").mkdir()
    report = library.index()
    assert (report.moved, report.failed) == (1, ())


def test_a_copy_takes_nothing_from_an_unplugged_drive_below(library, models, drive, tmp_path):
    library.tag(drive, add=["oak"])
    copy = shutil.copy(drive / "4.ply", models)
    drive.rename(tmp_path / "unplugged")
    assert library.index().moved == 0
    assert library.item(drive / "4.ply").tags == library.item(copy).tags == ("oak",)


def test_a_drive_that_is_mounted_under_a_new_name_has_moved(library, models, drive):
    drive.rename(models / "usb1")
    assert library.index().moved == 2
    assert (library.index().failed, library.count()) == ((), 5)


def test_a_drive_that_is_gone_for_good_can_be_removed(library, drive):
    shutil.rmtree(drive)
    assert "shapeseek remove" in library.index().failed[0].reason
    assert library.remove(drive) == 2
    assert library.index().failed == ()


@pytest.mark.parametrize("on_other_drive", [None, "other.ply", "1.ply"])
def test_notes_outlast_another_drive_in_the_same_place(
    library, models, tmp_path, monkeypatch, on_other_drive
):
    monkeypatch.setattr(ledger, "DEPARTURES_KEPT_S", -1)
    library.index(models)
    library.tag(models, add=["oak"])
    library.import_descriptions(b"path,description\n1.ply,a wardrobe\ninner/3.ply,a tray")
    before = library.items()

    away = models.rename(tmp_path / "unplugged")
    (models / "lost+found").mkdir(parents=True)
    if on_other_drive:
        write_box(models / on_other_drive, "yellow")
    library.index()
    library.index()
    assert library.count() == bool(on_other_drive)

    shutil.rmtree(models)
    away.rename(models)
    library.index()
    assert library.items() == before


def test_notes_come_back_with_a_drive_whose_backup_took_them_meanwhile(library, models, tmp_path):
    library.index(models)
    library.tag(models, add=["oak"])
    backup = shutil.copytree(models, tmp_path / "backup")
    away = models.rename(tmp_path / "unplugged")
    write_box(models / "other.ply", "yellow")
    library.index(models, backup)

    shutil.rmtree(models)
    away.rename(models)
    library.index()
    assert library.tags() == {"oak": 6}
