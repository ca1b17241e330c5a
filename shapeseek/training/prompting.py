"""Fits the prompt stage on referring expressions about composed rooms."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.geometry.relations import enclosing
from shapeseek.model.prompt_stage import TARGETS, PromptStage, Question, ask, shortlist
from shapeseek.synthetic.furniture import CLASSES
from shapeseek.synthetic.references import refer
from shapeseek.training.fitting import fit
from shapeseek.training.room_data import Room

TRIES_PER_ROOM = 30
MATCH, MATCH_SPREAD, NOISE = 0.4, 0.25, 0.045
"""A model of the scores that scanned objects get: the right name's mean, its relative spread, and noise."""


def fit_prompt_stage(
    stage: PromptStage, rooms: Iterable[Room], classes: np.ndarray, steps: int, random: np.random.Generator
) -> None:
    """`classes` are the (K, 768) embeddings of `CLASSES`."""
    asked = [pair for room in rooms for pair in _questions(room, classes, random)]
    if not asked:  # with too few kinds of furniture to refer to, the fixed geometric fits stand alone
        return
    questions, answers = zip(*asked, strict=True)
    device = stage.gains.device
    fields = [torch.stack(field).to(device) for field in zip(*questions, strict=True)]
    right = torch.tensor(answers, device=device)

    def loss() -> torch.Tensor:
        rows = random.integers(len(right), size=128)
        return F.cross_entropy(stage(Question(*(field[rows] for field in fields)))[0], right[rows])

    fit("prompt stage", stage, loss, steps, 2e-3)


def _questions(
    room: Room, classes: np.ndarray, random: np.random.Generator
) -> Iterator[tuple[Question, int]]:
    points, owners = room.cloud.points, room.owners[room.cloud.segments]
    parts = (points[owners == instance] for instance in range(len(room.classes)))
    boxes = np.array([[*part.min(axis=0), *part.max(axis=0)] for part in parts])
    likeness, roles = classes[room.classes] @ classes[room.classes].T, np.array(CLASSES)[room.classes]
    for _ in range(TRIES_PER_ROOM):
        if reference := refer(boxes, roles, random):
            ideal = likeness[[reference.target, *reference.anchors]]
            strengths = MATCH * random.normal(1, MATCH_SPREAD, len(boxes))
            scores = strengths * ideal + random.normal(0, NOISE, ideal.shape)
            found = boxes + random.normal(0, 0.04, boxes.shape)
            places = np.flatnonzero(shortlist(scores[0], TARGETS)[0] == reference.target)
            if len(places):
                question, *_ = ask(reference.relation, found, enclosing(found), scores[0], scores[1:])
                yield question, int(places[0])
