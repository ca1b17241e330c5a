"""Average precision of masks or boxes, pooled over scans."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

MAP_THRESHOLDS = tuple(percent / 100 for percent in range(50, 95, 5))
"""ScanNet's mAP is the mean over these."""


@dataclass(frozen=True)
class Detections:
    """The P predictions made in one scan, beside its T true objects."""

    overlaps: np.ndarray
    """(P, T) IoU, of masks or of boxes."""
    scores: np.ndarray
    """(P,)."""
    unlabelled: np.ndarray | None = None
    """(P,) share of each prediction that lies where the truth is unknown. A prediction that matches
    nothing is not held against the model when this is over the threshold, as in ScanNet's benchmark."""

    def among(self, predictions: np.ndarray, objects: np.ndarray) -> "Detections":
        """Only those picked by a (P,) and a (T,) boolean mask, such as the ones of a class."""
        unlabelled = None if self.unlabelled is None else self.unlabelled[predictions]
        return Detections(self.overlaps[predictions][:, objects], self.scores[predictions], unlabelled)


def average_precision(threshold: float, scans: Sequence[Detections]) -> float:
    """The area under the precision envelope, over all recalls. NaN if there is nothing to find."""
    objects = sum(scan.overlaps.shape[1] for scan in scans)
    if not objects:
        return float("nan")
    scores, right = np.hstack([_judge(scan, threshold) for scan in scans])
    order = np.argsort(-scores, kind="stable")
    # Equal scores are accepted together, so that the order of the scans plays no part.
    cuts = np.flatnonzero(np.diff(scores[order], append=-np.inf))
    found = right[order].cumsum()[cuts]
    envelope = np.maximum.accumulate((found / (cuts + 1))[::-1])[::-1]
    return float(envelope @ np.diff(found, prepend=0) / objects)


def mean_average_precision(
    threshold: float, scans: Sequence[Detections], predicted: Sequence[np.ndarray], true: Sequence[np.ndarray]
) -> float:
    """The mean over the classes that occur, given each scan's (P,) predicted and (T,) true classes."""
    figures = []
    for name in np.unique(np.concatenate(true)):
        classed = zip(scans, predicted, true, strict=True)
        own = [scan.among(guesses == name, answers == name) for scan, guesses, answers in classed]
        figures.append(average_precision(threshold, own))
    return float(np.mean(figures)) if figures else float("nan")


def _judge(scan: Detections, threshold: float) -> np.ndarray:
    """(2, P'): the score of each prediction that counts, and whether it was first to find an object."""
    free = np.ones(scan.overlaps.shape[1], bool)
    verdicts = []
    for prediction in np.argsort(-scan.scores, kind="stable"):
        overlaps = scan.overlaps[prediction] * free
        right = overlaps.max(initial=0) >= threshold
        if right:
            free[overlaps.argmax()] = False
        if right or scan.unlabelled is None or scan.unlabelled[prediction] <= threshold:
            verdicts.append((scan.scores[prediction], right))
    return np.array(verdicts, np.float64).reshape(-1, 2).T
