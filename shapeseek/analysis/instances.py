"""From the masks of all queries to one instance for each point of a room."""

from dataclasses import dataclass

import numpy as np
import torch

from shapeseek.analysis.engine import Engine, unit
from shapeseek.analysis.results import STRUCTURE
from shapeseek.geometry.segments import SegmentedCloud
from shapeseek.model.inputs import scene_sample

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
    stream = engine.model.stream
    batch = engine.batch([scene_sample(cloud, stream.config)], of_shapes=False)
    count, queries = batch.valid.shape[1], stream.config.queries
    order = np.random.default_rng(0).permutation(count)
    rounds = engine.tensor(np.resize(order, (-(-count // queries), 1, queries)))
    with engine.runtime.autocast():
        segments = stream.encode(batch)
        outputs = [stream.find(segments, batch, seeds) for seeds in rounds]
    found = [output.objects for output in outputs if output.objects]
    rows = np.argsort(order)
    embeddings = torch.cat([objects.embeddings[0] for objects in found])[rows]
    return Opinions(
        masks=torch.cat([objects.masks[-1][0] for objects in found])[rows].sigmoid().cpu().numpy(),
        overlaps=torch.cat([objects.overlaps[0] for objects in found])[rows].sigmoid().cpu().numpy(),
        classes=stream.class_head(embeddings, engine.classes).softmax(dim=-1).cpu().numpy(),
        embeddings=embeddings.cpu().numpy(),
        whole=outputs[0].embedding[0].cpu().numpy(),
    )


def settle(opinions: Opinions, cloud: SegmentedCloud) -> Instances:
    sizes = np.bincount(cloud.segments).astype(np.float32)
    structure = _structure(opinions, sizes)
    thingness = (1 - structure.sum(axis=1)).clip(min=0)
    masks, scores = _consensus(
        opinions.masks * (thingness > 0.25), opinions.overlaps * thingness, thingness > 0.5, sizes
    )

    claims = np.vstack(
        [structure.T, np.where(masks > 0.4, masks * np.sqrt(scores[:, None]) * (0.5 + thingness), 0)]
    )
    owners = np.where(claims.max(axis=0) > 0.15, claims.argmax(axis=0), -1)
    held = (owners == np.arange(len(claims))[:, None]) * sizes
    # A mask that lost most of its segments to better ones is what is left of a wrong guess.
    kept_share = held[len(STRUCTURE) :].sum(axis=1) / ((masks > 0.4) @ sizes).clip(min=1)
    certainty = (held[: len(STRUCTURE)] * structure.T).sum(axis=1) / held[: len(STRUCTURE)].sum(axis=1).clip(
        min=1
    )
    scores = np.concatenate([certainty, scores * np.sqrt(kept_share.clip(max=1))])
    return Instances(
        owners[cloud.segments], scores, unit(np.sqrt(held) @ opinions.embeddings), opinions.whole
    )


def _structure(opinions: Opinions, sizes: np.ndarray) -> np.ndarray:
    """(S, 3) chances of wall, floor and ceiling, by a segment's own class and by the masks of sure ones."""
    own = opinions.classes[:, : len(STRUCTURE)]
    authority = own**3 * np.sqrt(sizes)[:, None]
    chances = 0.3 * own + 0.7 * opinions.masks.T @ authority / (authority.sum(axis=0) + 1)
    # Training seeds favour small things, so the odds of structure come out about half what they are.
    return 2 * chances / (1 + chances)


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
