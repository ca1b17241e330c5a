"""From the masks of all queries to one instance for each point of a room."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import torch

from shapeseek.analysis.engine import Engine, unit
from shapeseek.analysis.results import STRUCTURE
from shapeseek.geometry.segments import SegmentedCloud
from shapeseek.model.inputs import scene_batch, scene_points

SAME_OBJECT = 0.5
"""Masks that overlap by more than this IoU are opinions on one object."""


@dataclass(frozen=True)
class Opinions:
    """Each of S segments has been the seed of a query."""

    masks: np.ndarray
    """(S, S) chance that each segment belongs with each seed."""
    overlaps: np.ndarray
    """(S,) expected IoU of each mask."""
    classes: np.ndarray
    """(S, K + 1) chances."""
    embeddings: np.ndarray
    """(S, 768)."""
    whole: np.ndarray
    """(768,) for the room."""


@dataclass(frozen=True)
class Instances:
    """The first instances are always `STRUCTURE`, though they may have no points."""

    owners: np.ndarray
    """(P,) instance of each point, or -1."""
    scores: np.ndarray
    """(I,)."""
    embeddings: np.ndarray
    """(I, 768)."""
    whole: np.ndarray


def find_instances(engine: Engine, cloud: SegmentedCloud) -> Instances:
    return settle(poll(engine, cloud), cloud)


@torch.no_grad()
def poll(engine: Engine, cloud: SegmentedCloud) -> Opinions:
    """The mean opinion on the room and on its mirror image."""
    stream = engine.model.stream
    mirrored = replace(cloud, points=cloud.points[:, [1, 0, 2]], normals=cloud.normals[:, [1, 0, 2]])
    batch = scene_batch(scene_points([cloud, mirrored]), stream.config, engine.runtime.device)
    count, queries = batch.valid.shape[1], stream.config.queries
    order = np.random.default_rng(0).permutation(count)
    rounds = engine.tensor(np.resize(order, (-(-count // queries), queries)))
    with engine.runtime.autocast():
        segments = stream.encode(batch)
        outputs = [stream.find(segments, batch, seeds.expand(2, -1)) for seeds in rounds]
    found = [output.objects for output in outputs if output.objects]

    def by_seed(each_round: Iterable[torch.Tensor]) -> np.ndarray:
        return torch.cat([both.mean(dim=0) for both in each_round]).cpu().numpy()[np.argsort(order)]

    return Opinions(
        masks=by_seed(objects.masks[-1].sigmoid() for objects in found),
        overlaps=by_seed(objects.overlaps.sigmoid() for objects in found),
        classes=by_seed(
            stream.class_head(objects.embeddings, engine.classes).softmax(dim=-1) for objects in found
        ),
        embeddings=by_seed(objects.embeddings for objects in found),
        whole=unit(outputs[0].embedding.sum(dim=0).cpu().numpy()),
    )


def settle(opinions: Opinions, cloud: SegmentedCloud) -> Instances:
    sizes = np.bincount(cloud.segments).astype(np.float32)
    structure = _structure(opinions, sizes)
    thingness = (1 - structure.sum(axis=1)).clip(min=0)
    masks, scores = _consensus(
        opinions.masks * (thingness > 0.25), opinions.overlaps * thingness, thingness > 0.5, sizes
    )

    thing_claims = np.where(masks > 0.4, masks * np.sqrt(scores[:, None]) * (0.5 + thingness), 0)
    claims = np.vstack([structure.T, thing_claims])
    owners = np.where(claims.max(axis=0) > 0.15, claims.argmax(axis=0), -1)
    held = (owners == np.arange(len(claims))[:, None]) * sizes
    by_structure, by_things = np.split(held, [len(STRUCTURE)])
    certainty = (by_structure * structure.T).sum(axis=1) / by_structure.sum(axis=1).clip(min=1)
    # A mask that lost most of its segments to better ones is what is left of a wrong guess.
    kept_share = by_things.sum(axis=1) / ((masks > 0.4) @ sizes).clip(min=1)
    scores = np.concatenate([certainty, scores * np.sqrt(kept_share.clip(max=1))])
    return Instances(
        owners[cloud.segments], scores, unit(np.sqrt(held) @ opinions.embeddings), opinions.whole
    )


def _structure(opinions: Opinions, sizes: np.ndarray) -> np.ndarray:
    """(S, 3) chances of wall, floor and ceiling, by a segment's own class and by the masks of sure ones."""
    own = opinions.classes[:, : len(STRUCTURE)]
    authority = own**3 * np.sqrt(sizes)[:, None]
    return (own + opinions.masks.T @ authority / (authority.sum(axis=0) + 1)) / 2


def _consensus(
    masks: np.ndarray, scores: np.ndarray, is_thing: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Non-maximum suppression in which the suppressed masks still vote on the shape of the winner."""
    inside = (masks > 0.5).astype(np.float32)
    shared = (inside * np.sqrt(sizes)) @ inside.T
    overlap = shared / (shared.diagonal()[:, None] + shared.diagonal() - shared).clip(min=1e-6)
    waiting = is_thing & inside.any(axis=1)
    agreed, agreed_scores = [], []
    for seed in np.argsort(-scores):
        if waiting[seed]:
            voters = is_thing & (overlap[seed] > SAME_OBJECT)
            agreed.append(np.average(masks[voters], axis=0, weights=scores[voters] + 1e-6))
            agreed_scores.append(scores[seed])
            waiting &= ~voters & (agreed[-1] < 0.5)
    return np.array(agreed).reshape(-1, len(sizes)), np.array(agreed_scores)
