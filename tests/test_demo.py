import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from shapeseek import Library, ShapeseekError
from shapeseek.cli.app import app
from shapeseek.synthetic.demo import write_demo


def test_it_indexes_shapes_and_a_room_and_answers_all_four_queries(demo_run):
    folder, printed = demo_run
    with Library(folder) as library:
        status = library.status()
    assert (status.shapes, status.scenes, status.failed) == (40, 1, ())
    assert status.objects >= 5
    assert re.search(r"a red sports car +\d{4}\.ply +car\n", printed)
    assert re.search(r"\nteapot +\w", printed)
    assert re.search(r"\ntruck +vehicle \d+%", printed)
    assert re.search(r"\nthe blue sofa .* to \d", printed)


def test_its_shapes_are_recognisable_without_their_names(demo_run):
    folder, _ = demo_run
    shapes = write_demo(folder / "demo").shapes
    assert all(path.stem.isdecimal() for path in shapes.values())
    with Library(folder) as library:
        answers = library.search_many(list(shapes), k=3, words=False)
    found = [
        str(path) in [hit.path for hit in hits] for path, hits in zip(shapes.values(), answers, strict=True)
    ]
    assert sum(found) >= 0.9 * len(shapes)


def test_a_second_run_leaves_the_files_alone(demo_run):
    files = sorted((demo_run[0] / "demo").rglob("*.ply"))
    dates = [file.stat().st_mtime_ns for file in files]
    write_demo(demo_run[0] / "demo")
    assert [file.stat().st_mtime_ns for file in files] == dates


@pytest.mark.parametrize("named", [False, True])
def test_it_keeps_out_of_the_users_library_unless_an_option_names_it(named, tmp_path, monkeypatch):
    def stop(folder: Path) -> None:
        raise ShapeseekError(str(folder.parent))

    monkeypatch.setenv("SHAPESEEK_DATABASE", "a database that could not be opened")
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_: tmp_path / "data")
    monkeypatch.setattr("shapeseek.synthetic.demo.write_demo", stop)
    users = tmp_path / "library"

    result = CliRunner().invoke(app, [*(["--library", str(users)] if named else []), "demo"])

    assert str(result.exception) == str(users if named else tmp_path / "data" / "demo")
    assert users.exists() == named
