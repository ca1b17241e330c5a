"""The paper's losses (equations 5 to 13), with its weights."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from scipy.optimize import linear_sum_assignment

from shapeseek.model.heads import GroundingHead, Similarity
from shapeseek.model.stream import Objects, Stream3D
from shapeseek.synthetic.furniture import STRUCTURE

CLASS, BCE, DICE, GROUNDING_CLASS, CAPTION, RETRIEVAL = 2.0, 5.0, 5.0, 0.4, 2.0, 2.0
SOFTNESS = 0.1
"""Temperature of the soft targets, which keep "sofa" from counting as wrong for "couch"."""


@dataclass(frozen=True)
class RoomTruth:
    """One room's S segments, I instances and Q queries."""

    owners: torch.Tensor
    """(S,) instance of each segment."""
    sizes: torch.Tensor
    """(S,) points in each segment."""
    centres: torch.Tensor
    """(S, 3) of each segment."""
    classes: torch.Tensor
    """(I,)."""
    phrases: torch.Tensor
    """(I, 768) embedding of each instance's own name."""
    seeds: torch.Tensor
    """(Q,) segment of each query."""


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


def room_losses(
    stream: Stream3D, found: Objects, room: int, truth: RoomTruth, classes: torch.Tensor
) -> dict[str, torch.Tensor]:
    """The class, mask and grounding losses of one room of the batch.

    Hungarian matching gives each instance its one best query. The others learn the instance under their
    seed instead of "no object", which gives many times the signal from each room.
    """
    count = len(truth.owners)
    masks = [layer[room, :, :count] for layer in found.masks]
    instances = (truth.owners == torch.arange(len(truth.classes), device=classes.device)[:, None]).float()
    weights = truth.sizes.sqrt()
    class_logits = stream.class_head(found.embeddings[room], classes)

    with torch.no_grad():
        likelihood = class_logits.softmax(dim=-1)[:, truth.classes]
        strays = 1 - instances.T[truth.seeds]
        matched = hungarian(_mask_costs(masks[-1], instances, weights) - CLASS * likelihood + DICE * strays)
        targets = truth.owners[truth.seeds]
        targets[matched[1]] = matched[0]
        inside, wanted = (masks[-1] > 0).float(), instances[targets]
        overlaps = (inside * wanted) @ truth.sizes / (torch.maximum(inside, wanted) @ truth.sizes)

    mask_losses = torch.stack(
        [_mask_costs(layer, instances, weights).gather(1, targets[:, None])[:, 0] for layer in masks]
    )
    centres = (instances * truth.sizes) @ truth.centres / (instances @ truth.sizes)[:, None]
    movable = truth.classes[truth.owners] >= len(STRUCTURE)
    missed = (found.votes[room, :count] - centres[truth.owners]).abs().sum(dim=1)
    grounding = _grounding_loss(stream.grounding_head, found.embeddings[room], truth, targets, matched)
    return {
        "class": CLASS * F.cross_entropy(class_logits, truth.classes[targets]) / 2,
        "mask": mask_losses.mean(),
        "grounding": grounding + mask_losses[-1, matched[1]].mean() / 2,
        "overlap": 2 * F.binary_cross_entropy_with_logits(found.overlaps[room], overlaps),
        "vote": 2 * (missed * movable).sum() / movable.sum().clamp(min=1),
    }


def hungarian(costs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """(Q, I) costs -> the instances, and the query that each is matched with."""
    instances, queries = linear_sum_assignment(costs.T.float().cpu())
    return torch.as_tensor(instances, device=costs.device), torch.as_tensor(queries, device=costs.device)


def _mask_costs(logits: torch.Tensor, instances: torch.Tensor, weights: torch.Tensor) -> torch.Tensor:
    """Equation 6 for each of the (Q, S) masks against each of the (I, S) instances: (Q, I)."""
    weighted = (instances * weights).T
    bce = ((F.softplus(logits) @ weights)[:, None] - logits @ weighted) / weights.sum()
    chances = logits.sigmoid()
    dice = 1 - (2 * chances @ weighted + 1) / ((chances @ weights)[:, None] + weighted.sum(dim=0) + 1)
    return BCE * bce + DICE * dice


def _grounding_loss(
    head: GroundingHead,
    embeddings: torch.Tensor,
    truth: RoomTruth,
    targets: torch.Tensor,
    matched: tuple[torch.Tensor, torch.Tensor],
) -> torch.Tensor:
    """Equations 7 to 9. Other queries on a thing of the same name are not wrong, so they are left out."""
    instances, queries = matched
    phrases = truth.phrases[instances]
    also_right = phrases @ truth.phrases[targets].T > 0.99
    also_right[torch.arange(len(queries)), queries] = False
    choice = F.cross_entropy(head(phrases, embeddings).masked_fill(also_right, -torch.inf), queries)
    mentions = head.mentions(phrases)
    mentioned = F.one_hot(truth.classes[instances], mentions.shape[1]).float()
    return GROUNDING_CLASS * choice + F.binary_cross_entropy_with_logits(mentions, mentioned)
