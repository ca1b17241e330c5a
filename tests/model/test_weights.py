import json
import subprocess
import sys

import pytest
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from shapeseek.errors import ModelUnavailableError
from shapeseek.model import download
from shapeseek.model.config import PRESETS
from shapeseek.model.point_encoder import PointEncoder, load_mask3d_backbone
from shapeseek.model.uni3dl import Uni3DL
from shapeseek.model.weights import find_weights


def test_the_shipped_weights_fit_in_16_mib_and_survive_a_round_trip(tmp_path):
    assert find_weights().stat().st_size <= 16 * 2**20
    Uni3DL.load(find_weights()).save(tmp_path / "model.safetensors")
    torch.testing.assert_close(load_file(find_weights(tmp_path)), load_file(find_weights()))


def test_missing_or_incomplete_weights_are_an_error(tmp_path):
    with pytest.raises(ModelUnavailableError, match=r"no model\.safetensors"):
        find_weights(tmp_path)
    tensors = load_file(find_weights())
    del tensors["gate.trust"]
    save_file(tensors, tmp_path / "model.safetensors", safe_open(find_weights(), "pt").metadata())
    with pytest.raises(ModelUnavailableError, match="damaged"):
        Uni3DL.load(find_weights(tmp_path))


def test_a_failed_download_is_one_sentence_and_can_be_tried_again(monkeypatch, tmp_path):
    attempts = iter([ConnectionResetError(), None])

    def fetch(repository, name):
        if error := next(attempts):
            raise error
        return str(tmp_path / name)

    monkeypatch.setattr(download, "hf_hub_download", fetch)
    with pytest.raises(ModelUnavailableError, match="run the command again"):
        download.hub_file("nobody/nothing", "weights")
    assert download.hub_file("nobody/nothing", "weights") == tmp_path / "weights"


def test_a_mask3d_checkpoint_loads_strictly_into_the_paper_preset(outside_data, tmp_path):
    layout = json.loads((outside_data / "minkowski" / "res16unet34c-keys.json").read_text())
    saved = {f"model.backbone.{name}": torch.full(shape, 3) for name, shape in layout.items()}
    torch.save({"state_dict": saved | {"model.class_embed.weight": torch.ones(2)}}, tmp_path / "whole.ckpt")
    encoder = PointEncoder(PRESETS["paper"].unet)
    load_mask3d_backbone(encoder, tmp_path / "whole.ckpt")
    assert all((tensor == 3).all() for tensor in encoder.state_dict().values())

    torch.save({"state_dict": dict(list(saved.items())[:5])}, tmp_path / "part.ckpt")
    with pytest.raises(ModelUnavailableError):
        load_mask3d_backbone(encoder, tmp_path / "part.ckpt")


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("shapeseek", "numpy torch sqlalchemy"),
        ("shapeseek.analysis.analyser", "torch numba"),
        (
            "shapeseek.training.stream_trainer",
            "trimesh open_clip faiss sqlalchemy tokenizers huggingface_hub PIL",
        ),
    ],
)
def test_imports_stay_light(module, unwanted):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert not set(loaded.split()) & set(unwanted.split())
