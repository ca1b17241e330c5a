"""Answering a prompt from a scene's stored objects. The backbone is not run again."""

import numpy as np
import torch

from shapeseek.analysis.prompts import Prompt
from shapeseek.analysis.results import STRUCTURE, Candidates, Grounded
from shapeseek.geometry.relations import Relation, enclosing
from shapeseek.model.prompt_stage import TARGETS, Question, ask, shortlist
from shapeseek.model.uni3dl import Uni3DL

WHOLENESS = 0.1
"""A fragment may look like its whole, so each object's score is marked down by its doubt times this."""
GOOD_MATCH = 0.22


def ground(model: Uni3DL, prompt: Prompt, candidates: Candidates) -> list[Grounded]:
    if not len(candidates.vectors):
        return []
    doubt = WHOLENESS * (1 - candidates.scores)
    likeness = candidates.vectors @ prompt.target
    scores, boxes = likeness - doubt, candidates.upright_boxes
    targets = shortlist(scores, TARGETS)[0][: len(scores)]
    logits = model.stream.grounding_head.similarity.eta.exp().item() * scores[targets]
    anchors: list[tuple[int, ...]] = [()] * len(targets)

    if prompt.constraints:
        logits = np.zeros(len(targets))
    for constraint in prompt.constraints:
        anchor_scores = constraint.anchors @ candidates.vectors.T - doubt
        anchor_scores[:, np.isin(candidates.labels, STRUCTURE)] = -1  # their boxes touch everything
        question, listed, other = ask(constraint.relation, boxes, enclosing(boxes), scores, anchor_scores)
        device = model.gate.trust.device
        ranking, rests_on = model.prompt_stage(Question(*(field[None].to(device) for field in question)))
        logits += ranking[0, : len(targets)].cpu().numpy()
        if len(constraint.anchors):
            second = (other,) if constraint.relation == Relation.BETWEEN else ()
            anchors = [
                (*had, int(listed[n]), *second) for had, n in zip(anchors, rests_on[0].tolist(), strict=False)
            ]

    # The best object scores as well as its scene matches the target, so that scenes can be compared.
    order = np.argsort(-logits, kind="stable")
    shares = np.sqrt(torch.from_numpy(logits - logits.max()).exp().numpy())
    best = float(np.clip((scores.max() + scores[targets[order[0]]]) / 2, 1e-3, 1))
    return [
        Grounded(
            int(targets[n]),
            best * float(shares[n]),
            bool(likeness[targets[n]] >= GOOD_MATCH and shares[n] > 0.3),
            anchors[n],
        )
        for n in order
    ]
