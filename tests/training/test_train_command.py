"""`shapeseek train` from end to end, on a few boxes and one scan, with a stand-in for the frozen encoder."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from typer.testing import CliRunner

from shapeseek.cli.app import app
from shapeseek.datasets.scans import LabelledScan, Sentence
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.model.uni3dl import Uni3DL
from shapeseek.model.weights import FILE, find_weights
from shapeseek.synthetic.furniture import CLASSES
from shapeseek.training import run, stream_trainer
from shapeseek.training.labelled_scans import room_from_scan
from shapeseek.training.pack import Pack
from tests.standin import CORNERS, FACES, embed, write_box


class StandInEncoder:
    def texts(self, texts):
        return np.stack([embed(text) for text in texts])

    def images(self, images, adapter=None):
        return self.texts([str(image.sum()) for image in images])

    def look(self, images, adapter):
        seen = torch.from_numpy(self.images(images))
        return seen + adapter(seen, 0)


@pytest.fixture
def scan():
    """A floor, a chair, a thing of no known kind, and a lump that has no label."""
    parts = [
        ((2, 2, 0), (0, 0, 0)),
        ((0.4, 0.4, 0.6), (0.2, 0.2, 0.2)),
        *[((0.3,) * 3, (1.4, y, 0.2)) for y in (0.2, 1.4)],
    ]
    points = [sample_surface(Geometry(CORNERS * size + place, FACES), 1500).vertices for size, place in parts]
    names = ("floor", "Office chair", "gizmo")
    sentence = Sentence("the seat in the corner", "", np.zeros(6), instance=1)
    return LabelledScan(
        Geometry(np.vstack(points)), np.repeat([0, 1, 2, -1], 1500), names, names, (sentence,)
    )


def test_a_scan_becomes_a_room_whose_objects_go_by_their_names_and_sentences(scan):
    rows = {"floor": 0, "office chair": 1, "the seat in the corner": 2, "gizmo": 3}
    rooms = [room_from_scan(scan, rows, np.random.default_rng(seed)) for seed in range(6)]
    assert [CLASSES[row] for row in rooms[0].classes] == ["floor", "office chair", "object"]
    assert {tuple(room.names) for room in rooms} == {(0, 1, 3), (0, 2, 3)}
    heights, owners = rooms[0].cloud.points[:, 2], rooms[0].owners[rooms[0].cloud.segments]
    assert ((heights < 0.1) == (owners == 0)).all()


def test_a_resumed_run_equals_an_uninterrupted_one(monkeypatch, scan, tmp_path):
    for place, (folder, name) in enumerate([(f, n) for f in ("own", "held") for n in ("chair", "table")]):
        write_box(tmp_path / folder / f"{name}.ply", "red", (1, 1 + place, 2))
    (tmp_path / "scans").mkdir()
    np.savez(tmp_path / "scans/den.npz", xyz=scan.geometry.vertices, instance=scan.instance, names=scan.names)
    monkeypatch.setattr(run, "FrozenEncoder", lambda runtime: StandInEncoder())
    monkeypatch.setattr(run, "FINE_TUNING", replace(run.FINE_TUNING, shapes=2, rooms=2))
    monkeypatch.setattr(stream_trainer, "CHECKPOINT_EVERY", 1)
    monkeypatch.chdir(tmp_path)

    def train(out):
        options = "--hold-out held --scans scans --steps 3 --workers 0 --device cpu --json"
        return CliRunner().invoke(app, f"train own held --out {out} {options}")

    def stop_after_one_step(trainer, workers):
        next(trainer.run(workers))
        raise KeyboardInterrupt

    whole = json.loads(train("whole").stdout)
    with monkeypatch.context() as interrupted:
        interrupted.setattr(run, "_heavy_stage", stop_after_one_step)
        assert train("resumed").exit_code != 0
    assert json.loads(train("resumed").stdout)["after"] == whole["after"]

    start, first, second = (
        load_file(path) for path in (find_weights(None), f"whole/{FILE}", f"resumed/{FILE}")
    )
    assert all(torch.equal(first[name], second[name]) for name in first)
    assert not all(torch.equal(first[name], start[name]) for name in first if name.startswith("stream."))
    assert not torch.equal(first["view_adapter.up.0"], start["view_adapter.up.0"])
    assert "gizmo" in Pack.load(tmp_path / "whole" / run.PACK).texts
    assert {"scan" in room.name for room in (tmp_path / "whole/rooms").iterdir()} == {True, False}


@pytest.mark.skipif(not run.Options.wordnet.is_dir(), reason="WordNet is not installed")
def test_a_run_from_scratch_fits_every_part(monkeypatch, tmp_path):
    for place, name in enumerate(
        ["chair", "table", "bed", "sofa", "door", "window", "wardrobe", "cup", "mug"]
    ):
        write_box(tmp_path / ("own" if place < 7 else "held") / f"{name}.ply", "red", (1, 1 + place / 9, 1))
    monkeypatch.setitem(run.RECIPES, "compact", replace(run.FINE_TUNING, shapes=2, rooms=1))
    options = run.Options(scratch="compact", steps=2, hold_out=["held"], device="cpu")
    run.train([tmp_path / "own", tmp_path / "held"], tmp_path / "out", options, StandInEncoder())

    model = Uni3DL.load(find_weights(tmp_path / "out"))
    assert {*CLASSES, "teapot"} <= set(model.captioner.vocabulary.things)
    assert model.captioner.familiarity.any() and model.prompt_stage.correct.weight.any()
    assert model.view_adapter.up[0].any() and model.calibration.shapes.any()
