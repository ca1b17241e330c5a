"""Referring expressions about composed rooms: "the <role> <relation> the <role>", with one right answer."""

from dataclasses import dataclass

import numpy as np

from shapeseek.geometry.relations import Relation, enclosing, fit
from shapeseek.synthetic.furniture import CLUTTER, STRUCTURE

CLEAR_LEAD, PLAUSIBLE = 0.6, -3.0
"""People choose a relation that holds, and that tells the target well from the others of its kind."""
_COMPARISONS = (Relation.NEAREST, Relation.FARTHEST)


@dataclass(frozen=True)
class Reference:
    target: int
    relation: Relation
    anchors: tuple[int, ...]


def refer(boxes: np.ndarray, roles: np.ndarray, random: np.random.Generator) -> Reference | None:
    """Try for one expression about M objects. Anchors are the only ones of their role."""
    kinds, counts = np.unique(roles[~np.isin(roles, [*STRUCTURE, CLUTTER])], return_counts=True)
    if (counts == 1).sum() < 3:
        return None
    relation = Relation(random.choice([*Relation, *[Relation.NEAR, *_COMPARISONS] * 3]))
    kind = random.choice(kinds, p=counts**2 / (counts**2).sum())
    rivals = np.flatnonzero(roles == kind)
    landmarks = random.permutation(np.flatnonzero(np.isin(roles, kinds[(counts == 1) & (kinds != kind)])))
    scores = fit(relation, boxes[rivals], boxes[landmarks], enclosing(boxes), boxes[landmarks[-1]])
    ranked = np.sort(np.vstack([scores, np.full(len(landmarks), -99)]), axis=0)
    holds = (ranked[-1] > PLAUSIBLE) | (relation in _COMPARISONS) | (not relation.needs_anchor)
    usable = np.flatnonzero((holds & (ranked[-1] - ranked[-2] > CLEAR_LEAD))[:-1])
    if not len(usable) or (len(rivals) == 1 and (relation in _COMPARISONS or not relation.needs_anchor)):
        return None
    special = {Relation.BETWEEN: 2, Relation.LEFT: 1, Relation.RIGHT: 1}
    anchors = special.get(relation, int(relation.needs_anchor))
    named = (int(landmarks[usable[0]]), int(landmarks[-1]))[:anchors]
    return Reference(int(rivals[scores[:, usable[0]].argmax()]), relation, named)
