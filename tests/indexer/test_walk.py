import os
import zipfile
from pathlib import Path

from shapeseek.indexer.walk import Walk


def _touch(top: Path, *names: str) -> None:
    for name in names:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()


def _found(top: Path, **options) -> list[str]:
    return sorted(os.path.relpath(path, top) for path, _ in Walk(str(top), **options))


def test_hidden_and_system_files_are_skipped(tmp_path):
    top = tmp_path / ".a hidden folder that was asked for"
    _touch(top, "a.OBJ", "notes.pdf", "._a.obj", ".git/b.obj", "__MACOSX/c.obj", "deep/er/d.obj")
    _touch(top, "$RECYCLE.BIN/e.obj")
    assert _found(top) == ["a.OBJ", "deep/er/d.obj"]


def test_patterns_match_names_and_relative_paths(tmp_path):
    top = tmp_path / "old"
    _touch(top, "a.obj", "a_LOD1.obj", "old/b.obj", "bold/c.obj", "x/y/d.obj", "x/e.obj", "z/f.obj")
    assert _found(top, exclude=["*_lod?.*", "old/", "./x/y", "b*.obj", str(top / "z")]) == [
        "a.obj",
        "bold/c.obj",
        "x/e.obj",
    ]


def test_links_are_followed_once_and_loops_end(tmp_path):
    top = tmp_path / "top"
    _touch(tmp_path, "top/real/a.obj", "elsewhere/b.obj")
    (top / "alias").symlink_to(top / "real")
    (top / "real" / "loop").symlink_to(top)
    (top / "outside").symlink_to(tmp_path / "elsewhere")
    (top / "itself").symlink_to(top / "itself")
    assert _found(top) == ["outside/b.obj", "real/a.obj"]


def test_a_pipe_with_a_3d_suffix_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.obj")
    assert _found(tmp_path) == []


def test_archives_are_listed_with_the_same_exclusions(tmp_path):
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        for name in ("a.obj", "old/b.obj", "__MACOSX/._a.obj"):
            archive.writestr(name, "v 0 0 0")
    assert _found(tmp_path, exclude=["old"]) == ["pack.zip!/a.obj"]


def test_a_damaged_archive_is_reported(tmp_path):
    (tmp_path / "pack.zip").write_bytes(b"not a zip")
    walk = Walk(str(tmp_path))
    assert list(walk) == []
    assert [failure.path for failure in walk.unreachable] == [str(tmp_path / "pack.zip")]
