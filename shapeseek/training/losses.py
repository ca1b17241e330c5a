"""The paper's losses (equations 5 to 13), with its weights."""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from scipy.optimize import linear_sum_assignment

from shapeseek.model.heads import GroundingHead, Similarity
from shapeseek.model.query_transformer import take
from shapeseek.model.stream import Outputs, Stream3D
from shapeseek.synthetic.furniture import CLASSES, STRUCTURE

CLASS, BCE, DICE, GROUNDING_CLASS, CAPTION, RETRIEVAL = 2.0, 5.0, 5.0, 0.4, 2.0, 2.0
SOFTNESS = 0.1
"""Temperature of the soft targets, which keep "sofa" from counting as wrong for "couch"."""


class RoomTruth(NamedTuple):
    """B rooms with Q queries each, padded with zeros to S segments and I instances."""

    owners: torch.Tensor
    """(B, S) instance of each segment."""
    sizes: torch.Tensor
    """(B, S) points in each segment."""
    classes: torch.Tensor
    """(B, I) rows of the texts, which start with `CLASSES`."""
    names: torch.Tensor
    """(B, I) row of each instance's own name."""
    seeds: torch.Tensor
    """(B, Q) segment of each query."""


def matching_loss(
    head: Similarity, embeddings: torch.Tensor, bank: torch.Tensor, rows: torch.Tensor
) -> torch.Tensor:
    """Equation 12. Each shape competes for its row among the whole bank, and each row among the batch."""
    logits, likeness = head(embeddings, bank), (bank[rows] @ bank.T).float() / SOFTNESS
    to_bank = F.cross_entropy(logits, likeness.softmax(dim=1))
    to_batch = F.cross_entropy(logits[:, rows].T, likeness[:, rows].softmax(dim=1))
    return RETRIEVAL * (0.7 * to_bank + 0.3 * to_batch + 1 - (embeddings * bank[rows]).sum(dim=1).mean()) / 2


def caption_loss(logits: torch.Tensor, tokens: torch.Tensor) -> torch.Tensor:
    """Equation 11, over (B, T, V) logits. Padding is -100."""
    return CAPTION * F.cross_entropy(logits.flatten(0, 1).float(), tokens.flatten())


def pose_losses(outputs: Outputs, ups: torch.Tensor, is_room: torch.Tensor) -> torch.Tensor:
    """(B,), which the paper has no need of: its data is upright, and it is told what is a room."""
    assert outputs.pose
    up = F.cross_entropy(outputs.pose.ups, ups, reduction="none", label_smoothing=0.02)
    return 2 * up + F.binary_cross_entropy_with_logits(outputs.pose.scene, is_room.float(), reduction="none")


def room_losses(
    stream: Stream3D, outputs: Outputs, centres: torch.Tensor, truth: RoomTruth, texts: torch.Tensor
) -> dict[str, torch.Tensor]:
    """The class, mask, grounding and matching losses of rooms whose segments have (B, S, 3) centres.

    Hungarian matching gives each instance its one best query. The others learn the instance under their
    seed instead of "no object", which gives many times the signal from each room.
    """
    found = outputs.objects
    assert found
    members = F.one_hot(truth.owners, truth.classes.shape[1]).float()  # (B, S, I)
    points = members * truth.sizes[..., None]
    present = points.sum(dim=1) > 0
    class_logits = stream.class_head(found.embeddings, texts[: len(CLASSES)])
    mask_costs = _mask_costs(torch.stack(found.masks), members, truth.sizes.sqrt())

    with torch.no_grad():
        likelihood = class_logits.softmax(dim=-1).take_along_dim(truth.classes[:, None], dim=-1)
        strays = 1 - take(members, truth.seeds)
        matches = hungarian(mask_costs[-1] - CLASS * likelihood + DICE * strays, present.sum(dim=1).tolist())
        matched = matches >= 0
        targets = torch.where(matched, matches, truth.owners.gather(1, truth.seeds))
        inside, wanted, sizes = found.masks[-1] > 0, take(members.mT, targets) > 0, truth.sizes[:, None]
        overlaps = ((inside & wanted) * sizes).sum(dim=-1) / ((inside | wanted) * sizes).sum(dim=-1)

    classes, phrases = truth.classes.gather(1, targets), texts[truth.names.gather(1, targets)]
    mask_losses = mask_costs.take_along_dim(targets[None, :, :, None], dim=-1)[..., 0]
    grounding = _grounding_losses(stream.grounding_head, found.embeddings, phrases, classes)
    middles = points.mT @ centres / points.sum(dim=1)[..., None].clamp(min=1)
    missed = (found.votes - take(middles, truth.owners)).abs().sum(dim=-1)
    movable = (truth.classes.gather(1, truth.owners) >= len(STRUCTURE)) & (truth.sizes > 0)
    contents = (texts[truth.names] * present[..., None]).sum(dim=1)
    return {
        "class": CLASS * F.cross_entropy(class_logits.mT, classes) / 2,
        "mask": mask_losses.mean(),
        "grounding": mean_where(matched, grounding + mask_losses[-1] / 2),
        "overlap": 2 * F.binary_cross_entropy_with_logits(found.overlaps, overlaps),
        "vote": 2 * mean_where(movable, missed),
        "contents": 1 - torch.cosine_similarity(outputs.embedding, contents).mean(),
    }


def mean_where(chosen: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """0 if none is chosen."""
    return (values * chosen).sum() / chosen.sum().clamp(min=1)


def hungarian(costs: torch.Tensor, counts: list[int]) -> torch.Tensor:
    """(B, Q, I) costs of each room's first `counts` instances -> (B, Q) instance of each query, or -1."""
    matches = np.full(costs.shape[:2], -1)
    for room, own in enumerate(costs.cpu().numpy()):
        queries, instances = linear_sum_assignment(own[:, : counts[room]])
        matches[room, queries] = instances
    return torch.as_tensor(matches, device=costs.device)


def _mask_costs(logits: torch.Tensor, members: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Equation 6 for (L, B, Q, S) masks against (B, S, I) instances, with (B, S) weights: (L, B, Q, I)."""
    weights = weights[..., None]
    weighted, chances = members * weights, logits.sigmoid()
    bce = (F.softplus(logits) @ weights - logits @ weighted) / weights.sum(dim=1, keepdim=True)
    dice = 1 - (2 * chances @ weighted + 1) / (chances @ weights + weighted.sum(dim=1, keepdim=True) + 1)
    return BCE * bce + DICE * dice


def _grounding_losses(
    head: GroundingHead, embeddings: torch.Tensor, phrases: torch.Tensor, classes: torch.Tensor
) -> torch.Tensor:
    """Equations 7 to 9, (B, Q): each query should be chosen by the name of its instance.

    Other queries on a thing of the same name are not wrong, so they are left out.
    """
    itself = torch.eye(phrases.shape[1], dtype=torch.bool, device=phrases.device)
    also_right = (phrases @ phrases.mT > 0.99) & ~itself
    choices = head(phrases, embeddings).masked_fill(also_right, -torch.inf).log_softmax(dim=-1)
    mentions = head.mentions(phrases)
    mentioned = F.one_hot(classes, mentions.shape[-1]).float()
    categories = F.binary_cross_entropy_with_logits(mentions, mentioned, reduction="none").mean(dim=-1)
    return categories - GROUNDING_CLASS * choices.diagonal(dim1=1, dim2=2)
