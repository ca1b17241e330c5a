"""PQ3D's prompt stage: ranks a scene's stored objects from phrase scores, a relation and their boxes.

It sees scores and never nouns, so what it learns on composed rooms holds for any vocabulary.
"""

from typing import NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from torch import nn

from shapeseek.geometry.relations import Relation, fit
from shapeseek.model.attention import FeedForward, SpatialSelfAttention
from shapeseek.model.query_transformer import RELATIONS, spatial_relations

TARGETS, ANCHORS = 10, 4
"""Only the objects that best match each phrase are weighed."""


class Question(NamedTuple):
    """One relation over a shortlist of objects. In a batch each field has a first axis more."""

    relation: torch.Tensor
    target_scores: torch.Tensor
    """(TARGETS,), best first."""
    anchor_scores: torch.Tensor
    """(ANCHORS,)."""
    fits: torch.Tensor
    """(TARGETS, ANCHORS) fixed geometric scores."""
    distinct: torch.Tensor
    """(TARGETS, ANCHORS): false where the two are one object."""
    centres: torch.Tensor
    """(TARGETS, 3)."""


def shortlist(scores: np.ndarray, length: int) -> tuple[np.ndarray, np.ndarray]:
    """The best objects and their scores. A small scene is padded with repeats that score -1."""
    best = np.resize(np.argsort(-scores, kind="stable")[:length], length)
    return best, np.where(np.arange(length) < len(scores), scores[best], -1)


def ask(
    relation: Relation,
    boxes: np.ndarray,
    room: np.ndarray,
    target_scores: np.ndarray,
    anchor_scores: np.ndarray,
) -> tuple[Question, np.ndarray, int]:
    """From (M, 6) boxes, and the (M,) target and (0 to 2, M) anchor scores.

    Also returns the objects on the anchors' shortlist, and the second anchor of BETWEEN.
    """
    targets, target_scores = shortlist(target_scores, TARGETS)
    if len(anchor_scores):
        anchors, scores = shortlist(anchor_scores[0], ANCHORS)
        other = int(np.where(np.arange(len(boxes)) == anchors[0], -1, anchor_scores[-1]).argmax())
        anchor_boxes = boxes[anchors]
    else:
        # With nothing named, the speaker faces the likeliest targets.
        anchors, scores, other = np.full(ANCHORS, -1), np.zeros(ANCHORS), 0
        anchor_boxes = np.tile(boxes[targets[:2]].mean(axis=0), (ANCHORS, 1))
    distinct = targets[:, None] != anchors
    if relation == Relation.BETWEEN:
        distinct &= (targets[:, None] != other) & (anchors != other)
    fits = fit(relation, boxes[targets], anchor_boxes, room, boxes[other])
    arrays = target_scores, scores, fits, distinct, (boxes[targets, :3] + boxes[targets, 3:]) / 2
    fields = (torch.tensor(array, dtype=torch.float32) for array in arrays)
    question = Question(torch.tensor(int(relation)), *fields)
    return question, anchors, other


class PromptStage(nn.Module):
    def __init__(self, width: int = 32, layers: int = 2) -> None:
        super().__init__()
        self.anchor_sharpness = nn.Parameter(torch.tensor(0.4))
        self.gains = nn.Parameter(torch.ones(len(Relation)))
        self.relation_words = nn.Embedding(len(Relation), width)
        self.read = nn.Linear(4, width)
        self.attentions = nn.ModuleList(SpatialSelfAttention(width, 2, RELATIONS) for _ in range(layers))
        self.feed_forwards = nn.ModuleList(FeedForward(width) for _ in range(layers))
        self.correct = nn.Linear(width, 1)
        nn.init.zeros_(self.correct.weight)

    def forward(self, question: Question) -> tuple[torch.Tensor, torch.Tensor]:
        """(B, TARGETS) logits, and the place on the anchors' shortlist that each rests on."""
        # Prompt attention: each target attends to the anchors, by their scores and by where they stand.
        belief = (100 * self.anchor_sharpness * question.anchor_scores).log_softmax(dim=-1)
        fits = self.gains[question.relation, None, None] * question.fits
        pairs = belief[:, None] + fits - 20 * (1 - question.distinct)
        behind = question.target_scores - question.target_scores[:, :1]
        # Objects that score about as well as the best are equally likely, and the relation decides.
        evidence = F.logsigmoid(45 * behind + 3)
        support = pairs.logsumexp(dim=-1)
        support = support - (evidence.softmax(dim=-1) * support).sum(dim=-1, keepdim=True)

        seen = [10 * behind.clamp(min=-0.3), evidence.exp(), support.clamp(-9, 9) / 3, support.tanh()]
        x = self.read(torch.stack(seen, dim=-1)) + self.relation_words(question.relation)[:, None]
        relations = spatial_relations(question.centres)
        for attention, feed_forward in zip(self.attentions, self.feed_forwards, strict=True):
            x = feed_forward(attention(x, relations))
        return evidence + support + self.correct(x)[..., 0], pairs.argmax(dim=-1)
