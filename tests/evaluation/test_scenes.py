from dataclasses import replace

import numpy as np
from typer.testing import CliRunner

from shapeseek.cli.app import app
from shapeseek.datasets.layouts import open_scans
from shapeseek.evaluation.scene_scores import Answers, mark, scene_figures
from shapeseek.evaluation.scenes import SceneOptions, evaluate_scenes
from shapeseek.metrics.boxes import boxes_around
from shapeseek.search.results import Segment
from tests.datasets.layouts import write_arrays, write_scannet


def test_the_figures_are_the_same_in_every_frame(bench, stand_in, tmp_path):
    scans = open_scans(write_arrays(tmp_path / "set"), "val")
    figures = evaluate_scenes(
        bench, scans, SceneOptions(variations=["millimetres", "y-up", "offset"])
    ).figures
    # Three of four predictions are right, for five objects. Those in the unlabelled scan do not count.
    assert figures["as saved"] == {
        **{"scans": 2, "objects": 5, "AP25": 45, "AP50": 45, "floor IoU": 0},
        **{"sentences": 4, "Acc@0.25": 75, "Acc@0.5": 50},
        **{"name sentences": 2, "name Acc@0.25": 100, "name Acc@0.5": 100},
        **{"relation sentences": 2, "relation Acc@0.25": 50, "relation Acc@0.5": 0},
        **{"right kind": 100, "right way up": 100},
    }
    assert figures["millimetres"] == figures["offset"] == figures["as saved"]
    assert figures["y-up"] == figures["as saved"] | {"right way up": 0}  # the stand-in always says Z
    assert stand_in.analysed == 2 * 4


def test_a_scan_taken_for_a_shape_is_indexed_again(bench, tmp_path):
    scans = replace(open_scans(write_scannet(tmp_path), "val"), classes=())
    figures = evaluate_scenes(bench, scans, SceneOptions()).figures["as saved"]
    assert (figures["right kind"], figures["unique Acc@0.5"], figures["multiple Acc@0.5"]) == (0, 100, 50)


def test_the_figures_by_class(tmp_path):
    scans = open_scans(write_scannet(tmp_path), "train")
    scan = scans.read(*scans.names)
    # One chair is right, and the other is called a sofa. The backpack and the loose cube are called chairs.
    instance, labels = np.arange(40) // 8, ["chair", "sofa", "wall", "chair", "chair"]
    boxes = boxes_around(scan.geometry.vertices, instance, 5)
    objects = [Segment(n, label, "", 0.1 * (n + 1), tuple(boxes[n])) for n, label in enumerate(labels)]
    figures = scene_figures([mark(scan, Answers(instance, objects, objects, []), scans)])
    assert figures["AP50"] == figures["wall IoU"] == 100
    assert figures["mIoU"] == figures["mAcc"] == 75  # wall 100, chair 50
    assert figures["mAP"] == figures["mAP25"] == 50  # masks on what is outside the benchmark do not count
    assert figures["box mAP50"] == 16.7  # boxes do: a precision of 1/3 up to a recall of 1/2


def test_the_command_prints_a_table_by_class(monkeypatch, stand_in, tmp_path):
    monkeypatch.setattr("shapeseek.evaluation.bench.RememberingAnalyser", lambda **_: stand_in)
    folder = write_arrays(tmp_path / "set")
    ran = CliRunner().invoke(app, ["evaluate", "scenes", str(folder), "--classes", "red,green,blue,yellow"])
    assert ran.exit_code == 0
    assert ["mIoU", "100.0"] in [line.split() for line in ran.stdout.splitlines()]
