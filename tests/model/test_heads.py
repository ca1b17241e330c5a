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
from shapeseek.model.inputs import CENTRE, scene_batch, scene_points, shape_batch
from shapeseek.model.stream import Stream3D
from shapeseek.training.losses import RoomTruth, caption_loss, hungarian, matching_loss, room_losses

TINY = replace(PRESETS["compact"], unet=UNetConfig(12, 8, 1, (8,) * 8, (1,) * 8, True), width=32, layers=2)
CPU = torch.device("cpu")


@pytest.fixture
def words():
    torch.manual_seed(0)
    return F.normalize(torch.randn(8, 768), dim=1)


def three_blobs(config):
    """A room of three things, each of two segments."""
    random, segments = np.random.default_rng(0), np.arange(600) // 100
    centres = np.array([[0, 0, 0], [0.3, 0, 0], [1, 0, 1], [1, 0.3, 1], [-1, 2, 0.5], [-1, 2, 0.8]])
    points = (centres[segments] + random.normal(0, 0.1, (600, 3))).astype(np.float32)
    cloud = SegmentedCloud(points, None, np.ones_like(points) / 3**0.5, segments)
    owners, classes = torch.arange(6) // 2, torch.tensor([3, 4, 5])
    fields = owners, torch.full((6,), 100.0), classes, classes, torch.arange(6)
    return scene_batch(scene_points([cloud]), config, CPU), RoomTruth(*(field[None] for field in fields))


def loss_of(stream, batch, truth, words):
    outputs = stream(batch, router.SCENE_TASKS, truth.seeds)
    return sum(room_losses(stream, outputs, batch.descriptors[..., CENTRE], truth, words).values())


def four_boxes(config):
    sizes = torch.tensor([[1, 1, 1], [1, 1, 0.1], [0.1, 0.1, 1], [1, 0.1, 1]])
    return shape_batch(torch.rand(4, 200, 3) * sizes[:, None], torch.ones(4, dtype=torch.bool), config)


def memorise(module, loss, steps):
    optimiser = torch.optim.Adam(module.parameters(), 4e-3)
    for _ in range(steps):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()


def test_the_class_mask_and_grounding_heads_memorise_a_room(words):
    stream, (batch, truth) = Stream3D(TINY), three_blobs(TINY)
    memorise(stream, lambda: loss_of(stream, batch, truth, words), 60)
    objects, owners, classes = (
        stream(batch, router.SCENE_TASKS, truth.seeds).objects,
        truth.owners[0],
        truth.classes[0],
    )
    assert (objects.masks[-1][0] > 0).equal(owners[:, None] == owners)
    assert stream.class_head(objects.embeddings[0], words).argmax(dim=1).equal(classes[owners])
    chosen = stream.grounding_head(words[classes], objects.embeddings[0]).argmax(dim=1)
    assert owners[chosen].tolist() == [0, 1, 2]


def test_the_matching_and_pose_heads_memorise_shapes(words):
    stream, batch, answers = Stream3D(TINY), four_boxes(TINY), torch.arange(4)

    def loss():
        outputs = stream(batch, router.RETRIEVAL)
        matching = matching_loss(stream.matching_head, outputs.embedding, words, answers)
        return matching + F.cross_entropy(outputs.pose.ups, answers)

    memorise(stream, loss, 40)
    outputs = stream(batch, router.RETRIEVAL)
    assert (outputs.embedding @ words.T).argmax(dim=1).equal(answers)
    assert outputs.pose.ups.argmax(dim=1).equal(answers)


def test_the_text_generation_head_memorises_captions_and_invents_no_colour(words):
    captioner = Captioner(Vocabulary(("kitchen",), ("apple", "coffee table")))
    captioner.embeddings.copy_(torch.randint(-99, 99, captioner.embeddings.shape))
    said = [["red", "and", "green", "apple"], ["brown", "and", "white", "coffee table"]]
    tokens = torch.tensor([[captioner.vocabulary.tokens.index(word) for word in caption] for caption in said])
    vectors, palettes = words[:2], torch.full((2, 12), 0.08)
    likeness = vectors @ captioner.table.T

    memorise(
        captioner, lambda: caption_loss(captioner(vectors, palettes, likeness, tokens[:, :-1]), tokens), 300
    )
    captions = captioner.eval().describe(vectors, palettes)
    assert [caption.modifiers for caption in captions] == [tuple(caption[:3]) for caption in said]
    assert {caption.noun for caption in captions} <= {"apple", "coffee table"}
    unclear = captioner.describe(vectors, palettes, expected=["apple"])
    assert {caption.noun for caption in unclear} == {"object"}
    assert not any(
        set(caption.modifiers) & set(MODIFIERS) for caption in captioner.describe(vectors, 0 * palettes)
    )


def test_the_paper_preset_runs_forward_and_backward(words):
    config = PRESETS["paper"]
    stream, (batch, truth) = Stream3D(config), three_blobs(config)
    shapes = stream(four_boxes(config), router.RETRIEVAL)
    matching = matching_loss(stream.matching_head, shapes.embedding, words, torch.arange(4))
    (loss_of(stream, batch, truth, words) + matching + shapes.pose.ups.sum()).backward()
    assert len(stream.query_transformer.layers) == 15
    assert all(weights.grad is not None and weights.grad.isfinite().all() for weights in stream.parameters())


def test_hungarian_matching_minimises_the_total_cost_and_ignores_padding():
    costs = torch.tensor([[1.0, 2], [2, 9], [8, 8]]).expand(2, -1, -1)
    assert hungarian(costs, [2, 1]).tolist() == [[1, 0, -1], [0, -1, -1]]
