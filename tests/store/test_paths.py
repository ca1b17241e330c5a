"""The spelling of paths, on this system and as Windows has it."""

import ntpath
import re
from types import SimpleNamespace

import pytest
from sqlalchemy import create_engine, literal, select

from shapeseek.store import paths
from shapeseek.store.columns import FilePath


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(paths, "os", SimpleNamespace(sep="\\", path=ntpath))
    monkeypatch.setattr(paths, "_JOINT", re.compile(r"/|\\"))


def test_the_places_around_a_path_start_at_the_root():
    assert list(paths.enclosing("/a/b.zip!/c/d.obj"))[:-1] == ["/", "/a", "/a/b.zip", "/a/b.zip!/c"]
    assert list(paths.enclosing("/a/b/c.obj", below="/a")) == ["/a/b", "/a/b/c.obj"]


@pytest.mark.parametrize("root", ["D:\\", "\\\\server\\share\\"])
def test_a_windows_path_lies_in_each_place_around_it_and_in_no_other(windows, root):
    path = root + r"a\b.zip!/c.obj"
    around = [root, root + "a", root + r"a\b.zip", path]
    assert list(paths.enclosing(path)) == around
    with create_engine("sqlite://").connect() as connection:
        for folder in [*around, root + r"a\b", root + "a b", "E:\\"]:
            in_sql = connection.scalar(select(paths.within(literal(path, FilePath), folder)))
            assert in_sql == paths.is_within(path, folder) == (folder in around)
