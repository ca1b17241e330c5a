import json
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from shapeseek.cli.app import app
from shapeseek.errors import ShapeseekError
from shapeseek.evaluation.captions import References, caption_figures
from shapeseek.evaluation.hiding import hidden_copy
from shapeseek.evaluation.shape_sets import read_shape_set
from shapeseek.evaluation.shapes import ShapeOptions, evaluate_shapes
from shapeseek.evaluation.variations import stripped
from shapeseek.geometry.readers import read
from tests.standin import CORNERS, FLAT, TALL, write_box, write_mtl, write_obj


@pytest.fixture
def table(tmp_path):
    """The stand-in sees three of these as they are named. Only its file's name says that one is yellow."""
    write_box(tmp_path / "set/a.ply", "red")
    write_box(tmp_path / "set/b.ply", "green")
    write_box(tmp_path / "set/c.ply", "blue", FLAT)
    write_box(tmp_path / "set/yellow_tall_box.ply", "red", FLAT)
    rows = [
        "a.ply,Red_tall_box",
        "b.ply,green tall box",
        "c.ply,blue flat box",
        "yellow_tall_box.ply,yellow tall box",
    ]
    (tmp_path / "set/index.csv").write_text("\n".join(["path,name", *rows]))
    return tmp_path / "set/index.csv"


def test_names_help_only_when_asked_and_each_form_is_analysed_once(bench, stand_in, table):
    options = ShapeOptions(variations=["mixed", "names"], classes=["red_tall_box", "blue flat box"])
    figures = evaluate_shapes(bench, read_shape_set(table), options).figures
    assert (figures["as saved"]["R@1"], figures["as saved"]["R@5"]) == (75, 100)
    assert figures["word search, meaningless names"]["R@1"] == 75
    assert figures["word search, real names"]["R@1"] == 100
    assert figures["as saved, 2 classes"]["shapes"] == 2 and figures["as saved, 2 classes"]["top-1"] == 100
    assert figures["third as saved, own kind"] == {"queries": 4, "R@1": 75, "R@5": 100}
    assert figures["third cloud, mixed library"]["queries"] == 4
    assert figures["cloud"]["right kind"] == 0  # the stand-in takes every cloud for a scene
    assert stand_in.analysed == 4 * 3


def test_a_file_that_fails_is_reported_and_counts_as_wrong(bench, tmp_path):
    write_box(tmp_path / "set/red_tall_box/test/1.ply", "red")
    write_box(tmp_path / "set/red_tall_box/train/2.ply", "blue")
    (tmp_path / "set/red_tall_box/test/3.ply").write_text("not a model")
    write_box(tmp_path / "set/green/inner/4.ply", "green", (1, 1, 5000))
    write_box(tmp_path / "set/green/5.ply", "green", FLAT)
    report = evaluate_shapes(bench, read_shape_set(tmp_path / "set"), ShapeOptions())
    assert sorted(Path(failure.path).name for failure in report.failed) == ["3.ply", "4.ply"]
    assert (report.figures["as saved"]["shapes"], report.figures["as saved"]["top-1"]) == (4, 50)


@pytest.mark.parametrize(("named", "found"), [("../paints/red.mtl",) * 2, ("lost.mtl", "chair.mtl")])
def test_a_hidden_copy_has_numbers_for_names_and_keeps_its_colours(bench, tmp_path, named, found):
    model = write_obj(tmp_path / "chairs/chair.obj", named)
    write_mtl(model.parent / found, "red")
    copy = hidden_copy(bench, str(model), read(model).side_files)
    assert all(part.isdigit() for part in copy.relative_to(bench.root.parent).with_suffix("").parts)
    assert read(copy, root=bench.root).geometry.colours[0].tolist() == [255, 0, 0, 255]


def test_a_limit_takes_the_classes_of_an_npz_in_turn(tmp_path):
    points = np.stack([CORNERS * TALL] * 6)
    np.savez(tmp_path / "set.npz", points=points, labels=[0, 0, 0, 0, 1, 2], classes=["tv_stand", "b", "c"])
    first = read_shape_set(tmp_path / "set.npz").shuffled(seed=0)[:3]
    assert sorted(example.texts for example in first) == [("b",), ("c",), ("tv stand",)]


def test_a_stripped_shape_lies_squarely_on_any_of_its_six_sides(tmp_path):
    shape = read(write_box(tmp_path / "box.ply")).geometry
    turns = [stripped(shape, "z", np.random.default_rng(seed)) for seed in range(40)]
    ups = {tuple((turn.vertices[1] - turn.vertices[0]).round(6) + 0.0) for turn in turns}
    assert ups == {tuple(sign * row + 0.0) for row in 3 * np.eye(3) for sign in (1, -1)}
    assert not any(turn.has_colour or turn.up for turn in turns)


def test_captions_need_a_whole_noun_and_the_right_colour_first():
    references = References(
        descriptions={"a": ["a red bath"], "b": ["a white bed"], "c": ["a lamp"]},
        nouns={"a": ["bath", "tub"], "b": ["bunk bed"], "c": ["lamp"]},
        colours={"a": ["red"], "b": ["white", "gold"]},
    )
    figures = caption_figures(
        {"a": "a blue and red bathrobe", "b": "a gold bunk bed", "c": "a lamp"}, references
    )
    assert (figures["noun"], figures["colour"], figures["says a colour"]) == (66.7, 50, 66.7)
    assert figures["BLEU-1"] == round(100 * 6 / 11, 1)


def test_a_subset_must_be_of_the_sets_classes(bench, table):
    with pytest.raises(ShapeseekError, match="no class called sofa"):
        evaluate_shapes(bench, read_shape_set(table), ShapeOptions(classes=["sofa"]))


def test_the_command_leaves_the_users_library_alone(monkeypatch, stand_in, table, tmp_path):
    monkeypatch.setattr("shapeseek.evaluation.bench.RememberingAnalyser", lambda **_: stand_in)
    monkeypatch.setenv("SHAPESEEK_DATABASE", f"sqlite:///{tmp_path / 'own.sqlite'}")
    captions = tmp_path / "captions.csv"
    captions.write_text(
        "path,description,noun,colour\na.ply,a red tall box,crate|box,red\nb.ply,green,box,blue"
    )
    command = ["evaluate", "shapes", str(table), "--captions", str(captions), "--json"]
    ran = CliRunner().invoke(app, [*command, "--vary", "turned", "--vary-limit", "2"])
    figures = json.loads(ran.stdout)["figures"]
    assert figures["turned"]["shapes"] == figures["as saved, those varied"]["shapes"] == 2
    assert (figures["as saved, descriptions"]["noun"], figures["as saved, descriptions"]["colour"]) == (
        100,
        50,
    )
    assert not (tmp_path / "own.sqlite").exists() and not (tmp_path / "library").exists()
    assert CliRunner().invoke(app, [*command, "--vary", "melted"]).exit_code == 2
