import numpy as np
import pytest
import torch

from shapeseek.analysis.views import portray
from shapeseek.geometry.readers import read
from shapeseek.geometry.sampling import sample_surface
from shapeseek.geometry.types import Geometry
from shapeseek.model import download
from shapeseek.model.device import Runtime, choose_runtime
from shapeseek.model.frozen import CHECKPOINT, TOKENIZER, FrozenEncoder
from shapeseek.model.siglip import ImageTower, TextTower
from shapeseek.model.view_adapter import ViewAdapter
from shapeseek.synthetic.demo import write_demo

CPU = torch.device("cpu")
FP32 = Runtime(CPU, torch.float32)
INT8 = Runtime(CPU, torch.float32, int8=True)
on_x86 = pytest.mark.skipif("AVX" not in torch.backends.cpu.get_cpu_capability(), reason="int8 is for x86")
BF16 = Runtime(CPU, torch.bfloat16)
with_bf16 = pytest.mark.skipif(choose_runtime("cpu") != BF16, reason="this CPU has no bf16")


def test_the_towers_equal_open_clips():
    import open_clip

    checkpoint = download.encoder_file(CHECKPOINT)
    stock = open_clip.create_model("ViT-B-16-SigLIP2", pretrained=str(checkpoint)).eval()
    text_tower = TextTower(checkpoint, download.encoder_file(TOKENIZER), choose_runtime("cpu"))
    texts = ["A red office-chair!", "椅子", "word " * 200]
    pictures = np.random.default_rng(0).integers(0, 255, (2, 7, 7, 3), np.uint8).repeat(32, 1).repeat(32, 2)
    with torch.inference_mode():
        words = stock.encode_text(torch.tensor([text_tower.tokenise(text) for text in texts]), normalize=True)
        sights = stock.encode_image(torch.tensor(pictures).movedim(-1, 1) / 127.5 - 1, normalize=True)
    assert (text_tower(texts) * words).sum(dim=1).min() > 0.999
    assert (ImageTower(checkpoint, FP32)(pictures) * sights).sum(dim=1).min() > 0.9999
    assert (ImageTower(checkpoint, choose_runtime("cpu"))(pictures) * sights).sum(dim=1).min() > 0.998


@pytest.mark.parametrize(
    ("runtime", "least"), [pytest.param(BF16, 0.999, marks=with_bf16), pytest.param(INT8, 0.99, marks=on_x86)]
)
def test_renders_look_the_same_in_every_precision_and_batch(analyser, tmp_path, runtime, least):
    chair, adapter = read(write_demo(tmp_path).shapes["chair"]).geometry, analyser.engine.model.view_adapter
    cloud = sample_surface(Geometry(chair.vertices, chair.faces), 1024)
    renders = [*portray(chair, "z").pictures, *portray(cloud, "z").pictures]
    encoder = FrozenEncoder(runtime)
    seen = encoder.images(renders, adapter)
    assert (seen * FrozenEncoder(FP32).images(renders, adapter)).sum(axis=1).min() > least
    assert encoder.images(renders[-1:], adapter)[0] @ seen[-1] > 0.999


@pytest.mark.parametrize("runtime", [choose_runtime("cpu"), pytest.param(INT8, marks=on_x86)])
def test_the_view_adapter_starts_as_nothing_and_can_learn_through_the_tower(runtime):
    encoder, adapter = FrozenEncoder(runtime), ViewAdapter()
    pictures = [np.full((224, 224, 3), 99, np.uint8)]
    plain, adapted = encoder.images(pictures), encoder.look(pictures, adapter)
    np.testing.assert_allclose(adapted.detach(), plain, atol=0.01)
    adapted[0, 0].backward()
    assert all(weights.grad.any() for weights in adapter.up)
