import zipfile

import psutil
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import archive_members, limits, read, read_bytes
from tests.readers.samples import BOX_OBJ, CORNERS, assert_is_box, lines, write, zipped


def test_members_are_the_models_and_nothing_else(tmp_path):
    clutter = ["__MACOSX/a.obj", "d/._a.obj", ".git/a.obj", "a.mtl", "LICENSE.txt", "index.csv"]
    files = dict.fromkeys([*clutter, "d\\b.OBJ", "../up.obj"], BOX_OBJ)
    files |= {"in.ZIP": zipped({"c.obj": BOX_OBJ}), "scan.txt": lines(CORNERS)}
    archive = write(tmp_path / "wow!" / "p.sh3f", zipped(files))
    members = archive_members(archive)
    assert members == [f"{archive}!/{name}" for name in ("d/b.OBJ", "in.ZIP!/c.obj", "scan.txt", "up.obj")]
    assert all(read(member).geometry.extent.tolist() == [1, 2, 3] for member in members)
    assert read_bytes(members[1]) == BOX_OBJ.encode()


def test_the_directory_is_parsed_once_until_the_archive_changes(tmp_path, monkeypatch):
    before, after = zipped({"a.obj": BOX_OBJ, "b.obj": BOX_OBJ}), zipped({"c.obj": BOX_OBJ})
    archive, opened, zip_file = write(tmp_path / "p.zip", before), [], zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda file: opened.append(file) or zip_file(file))
    for member in archive_members(archive):
        assert_is_box(read(member).geometry)
    assert len(opened) == 1
    write(archive, after)
    assert archive_members(archive) == [f"{archive}!/c.obj"]


def test_nesting_is_limited(tmp_path):
    content = zipped({"a.obj": BOX_OBJ})
    for _ in range(limits.MAX_ARCHIVE_DEPTH):
        content = zipped({"in.zip": content})
    (too_deep,) = archive_members(write(tmp_path / "p.zip", content))
    with pytest.raises(UnreadableFileError, match="nested more than 3 deep"):
        read(too_deep)


def test_the_unpacking_ratio_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "RATIO_EXEMPT_BYTES", 1000)
    archive = write(tmp_path / "p.zip", zipped({"a.obj": BOX_OBJ + "\n" * 2**21}))
    with pytest.raises(UnreadableFileError, match="times its size"):
        read(f"{archive}!/a.obj")


def test_faults_are_named(tmp_path):
    content = zipped({"a.obj": BOX_OBJ})
    locked = bytearray(content)
    locked[content.index(b"PK\x01\x02") + 8] |= 1
    with pytest.raises(UnreadableFileError, match="password"):
        read(f"{write(tmp_path / 'locked.zip', bytes(locked))}!/a.obj")
    with pytest.raises(UnreadableFileError, match="cut short"):
        archive_members(write(tmp_path / "cut.zip", content[:-30]))
    with pytest.raises(UnreadableFileError, match=r"no file named b\.obj"):
        read(f"{write(tmp_path / 'p.zip', content)}!/b.obj")
    with pytest.raises(UnreadableFileError, match="Name a model inside"):
        read(tmp_path / "p.zip")


def test_an_archive_is_not_left_open(tmp_path):
    archive = write(tmp_path / "p.zip", zipped({"a.obj": BOX_OBJ}))
    assert_is_box(read(f"{archive}!/a.obj").geometry)
    assert not [file for file in psutil.Process().open_files() if archive.samefile(file.path)]
