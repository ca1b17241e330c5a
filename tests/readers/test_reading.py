import subprocess
import sys

import numpy as np
import pytest

from shapeseek.errors import UnreadableFileError
from shapeseek.geometry.readers import SUFFIXES, is_model, limits, read
from tests.readers.samples import BOX_OBJ, CORNERS, assert_is_box, lines, load, write


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.stl", "", "empty"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.obj", "\n<!DOCTYPE html>", "web page"),
        ("a.obj", "# nothing\n", "no triangles or points"),
        ("a.obj", "v 0 0 0\nv 1 0 0\nv 0 nan 0\nf 1 2 3\n", "NaN"),
        ("a.obj", "v 0 0 0\nv 0 0 0\nv 0 0 0\nf 1 2 3\n", "one spot"),
        ("a.blend", "BLENDER", r"no reader for \.blend files"),
    ],
)
def test_faults_are_named(tmp_path, name, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load(tmp_path / name, content)


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
def test_noise_is_refused_in_every_format(tmp_path, suffix):
    with pytest.raises(UnreadableFileError):
        load(tmp_path / f"noise{suffix}", np.random.default_rng(0).bytes(3001))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(UnreadableFileError, match="does not exist"):
        read(tmp_path / "a.obj")
    (tmp_path / "a.obj").mkdir()
    with pytest.raises(UnreadableFileError, match="not an ordinary file"):
        read(tmp_path / "a.obj")


@pytest.mark.parametrize("name", ["椅子 [1] #2.OBJ", "-a\n.obj", "pack.zip!/a.obj"])
def test_any_file_name(tmp_path, name):
    assert_is_box(load(tmp_path / name, BOX_OBJ))


@pytest.mark.parametrize("limit", ["MAX_TRIANGLES", "MAX_POINTS", "MAX_FILE_BYTES"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(UnreadableFileError, match="over the limit"):
        load(tmp_path / "a.obj", BOX_OBJ)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.STL", "judged by its suffix", True),
        ("a.mtl", "newmtl m", False),
        ("LICENSE.txt", "Copyright 2020 2021 2022\n" * 20, False),
        ("index.csv", "path,width,depth,height\n" + "a.obj,1,2,3\n" * 20, False),
        ("layout.csv", "path,x,y,z\n" + "a.obj,1,2,3\n" * 20, False),
        ("losses.csv", "step,train,test\n" + "1,2,3\n" * 20, False),
        ("pose.txt", lines(np.eye(4)), False),
        ("scan.txt", "# exported\n" + lines(CORNERS), True),
        ("scan.csv", "X;Y;Z\n1;2;3\n4;5;6\n", True),
        ("weights.npz", "damaged", False),
    ],
)
def test_what_a_folder_walk_picks_up(tmp_path, name, content, expected):
    assert is_model(write(tmp_path / name, content)) == expected


def test_a_missing_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pye57", None)
    monkeypatch.delitem(sys.modules, "shapeseek.geometry.readers.e57", raising=False)
    with pytest.raises(UnreadableFileError, match=r'pip install "\.\[e57\]"'):
        load(tmp_path / "a.e57", "ASTM-E57")


def test_importing_loads_no_format_library():
    heavy = "torch numba PIL laspy assimp_py DracoPy pxr cascadio pye57 scipy"
    code = f"import sys, shapeseek.geometry.readers; print(set(sys.modules) & set({heavy!r}.split()))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
