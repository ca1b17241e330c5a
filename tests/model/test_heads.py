"""Each head can learn a tiny batch by heart, and the `paper` preset runs both ways."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import torch.nn.functional as F

from shapeseek.geometry.segments import SegmentedCloud
from shapeseek.model import router
from shapeseek.model.captioner import MODIFIERS, Captioner, Vocabulary
from shapeseek.model.config import PRESETS, UNetConfig
from shapeseek.model.inputs import CENTRE, collate, scene_sample, shape_sample
from shapeseek.model.stream import Stream3D
from shapeseek.training.losses import RoomTruth, caption_loss, hungarian, matching_loss, room_losses

TINY = replace(PRESETS["compact"], unet=UNetConfig(12, 8, 1, (8,) * 8, (1,) * 8, True), width=32, layers=2)
CPU = torch.device("cpu"), torch.float32


@pytest.fixture
def words():
    torch.manual_seed(0)
    return F.normalize(torch.randn(8, 768), dim=1)


def three_blobs(config, words):
    """A room of three things, each of two segments."""
    random, segments = np.random.default_rng(0), np.arange(600) // 100
    centres = np.array([[0, 0, 0], [0.3, 0, 0], [1, 0, 1], [1, 0.3, 1], [-1, 2, 0.5], [-1, 2, 0.8]])
    points = (centres[segments] + random.normal(0, 0.1, (600, 3))).astype(np.float32)
    sample = scene_sample(SegmentedCloud(points, None, np.ones_like(points) / 3**0.5, segments), config)
    owners, classes = torch.arange(6) // 2, torch.tensor([3, 4, 5])
    centres = torch.from_numpy(sample.descriptors[:, CENTRE])
    return collate([sample], *CPU, of_shapes=False), RoomTruth(
        owners, torch.full((6,), 100.0), centres, classes, words[classes], torch.arange(6)
    )


def memorise(module, loss, steps):
    optimiser = torch.optim.Adam(module.parameters(), 4e-3)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()


def test_the_class_mask_and_grounding_heads_memorise_a_room(words):
    stream, (batch, truth) = Stream3D(TINY), three_blobs(TINY, words)

    def found():
        return stream(batch, router.SCENE_TASKS, truth.seeds[None]).objects

    memorise(stream, lambda: sum(room_losses(stream, found(), 0, truth, words).values()), 60)
    objects = found()
    assert (objects.masks[-1][0] > 0).equal(truth.owners[:, None] == truth.owners)
    assert stream.class_head(objects.embeddings[0], words).argmax(dim=1).equal(truth.classes[truth.owners])
    assert truth.owners[
        stream.grounding_head(truth.phrases, objects.embeddings[0]).argmax(dim=1)
    ].tolist() == [0, 1, 2]


def test_the_matching_head_memorises_shapes(words):
    clouds = (
        np.random.default_rng(0).random((4, 200, 3))
        * np.array([[1, 1, 1], [1, 1, 0.1], [0.1, 0.1, 1], [1, 0.1, 1]])[:, None]
    )
    stream, batch = (
        Stream3D(TINY),
        collate([shape_sample(cloud, TINY) for cloud in clouds], *CPU, of_shapes=True),
    )

    def embeddings():
        return stream(batch, router.RETRIEVAL).embedding

    memorise(stream, lambda: matching_loss(stream.matching_head, embeddings(), words, torch.arange(4)), 40)
    assert (embeddings() @ words.T).argmax(dim=1).tolist() == [0, 1, 2, 3]


def test_the_text_generation_head_memorises_captions_and_invents_no_colour(words):
    captioner = Captioner(Vocabulary(("kitchen",), ("apple", "coffee table")))
    captioner.embeddings.copy_(torch.randint(-99, 99, captioner.embeddings.shape))
    said = [["red", "and", "green", "apple"], ["brown", "and", "white", "coffee table"]]
    tokens = torch.tensor([[captioner.vocabulary.tokens.index(word) for word in caption] for caption in said])
    vectors, palettes = words[:2], torch.full((2, 12), 0.08)
    likeness = vectors @ captioner.table().T

    memorise(
        captioner, lambda: caption_loss(captioner(vectors, palettes, likeness, tokens[:, :-1]), tokens), 300
    )
    captions = captioner.eval().describe(vectors, palettes)
    assert [caption.modifiers for caption in captions] == [tuple(caption[:3]) for caption in said]
    assert {caption.noun for caption in captions} <= {"apple", "coffee table"}
    assert not any(
        set(caption.modifiers) & set(MODIFIERS) for caption in captioner.describe(vectors, 0 * palettes)
    )


def test_the_paper_preset_runs_forward_and_backward(words):
    config = PRESETS["paper"]
    stream, (batch, truth) = Stream3D(config), three_blobs(config, words)
    outputs = stream(batch, router.SCENE_TASKS, truth.seeds[None])
    losses = room_losses(stream, outputs.objects, 0, truth, words)
    (
        sum(losses.values())
        + matching_loss(stream.matching_head, outputs.embedding, words, torch.tensor([0]))
    ).backward()
    assert len(outputs.objects.masks) == 16
    assert all(
        parameter.grad is not None and parameter.grad.isfinite().all() for parameter in stream.parameters()
    )


def test_hungarian_matching_minimises_the_total_cost():
    instances, queries = hungarian(torch.tensor([[1.0, 2], [2, 9], [8, 8]]))
    assert (instances.tolist(), queries.tolist()) == ([0, 1], [1, 0])
