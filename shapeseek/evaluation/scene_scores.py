"""Marking what any method found in scans. The product and the baseline are both scored here."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shapeseek.analysis.results import STRUCTURE, Box
from shapeseek.datasets.scans import LabelledScan, ScanSet
from shapeseek.evaluation.report import Figures, percentages
from shapeseek.metrics.boxes import accuracy_at, box_iou, boxes_around
from shapeseek.metrics.masks import class_accuracy, class_iou, confusion, mask_iou
from shapeseek.metrics.precision import MAP_THRESHOLDS, Detections, average_precision, mean_average_precision
from shapeseek.search.results import Segment

NO_BOX: Box = (0, 0, 0, 0, 0, 0)
THRESHOLDS = (0.25, 0.5)


@dataclass(frozen=True)
class Answers:
    instance: np.ndarray
    """(N,) place in `objects` for each vertex, or -1."""
    objects: Sequence[Segment]
    """Under the method's own labels."""
    classified: Sequence[Segment]
    """The same objects, labelled with the benchmark's classes."""
    located: Sequence[Box]
    """The first answer to each sentence, or `NO_BOX`."""


@dataclass(frozen=True)
class Marks:
    """All that the figures need of one scan, without its points."""

    objects: Detections
    structure: np.ndarray
    """The `confusion` of `STRUCTURE` and all else, as `semantics` is of the benchmark's classes."""
    semantics: np.ndarray
    masks: Detections
    boxes: Detections
    predicted: np.ndarray
    """The classes of the predictions in `masks` and `boxes`, as `true` has those of their objects."""
    true: np.ndarray
    sentences: list[tuple[str, Box, np.ndarray]]
    """The kind, the answer and the true box of each."""


def mark(scan: LabelledScan, answers: Answers, scans: ScanSet) -> Marks:
    table = confusion(answers.instance, scan.instance, (len(answers.objects), len(scan.names)))
    overlaps, present = mask_iou(table), table[:, :-1].any(axis=0)
    true = np.array(scan.classes, str)
    labels, predicted = _labels(answers.objects), _labels(answers.classified)
    counted = [name for name in scans.classes if name not in scans.uncounted]
    is_counted = present & np.isin(true, counted)

    def share_in(columns: np.ndarray) -> np.ndarray:
        """Of each prediction's points, in these true instances or in none."""
        return table[:-1, np.append(columns, True)].sum(axis=1) / np.maximum(table[:-1].sum(axis=1), 1)

    def by_point(given: np.ndarray, classes: Sequence[str], true_other: int) -> np.ndarray:
        """Any other true class is numbered `true_other`, where -1 leaves its points out."""
        guesses = _numbers(given, classes, -1)[answers.instance]
        truth = _numbers(true, classes, true_other)[scan.instance]
        return confusion(guesses, truth, (len(classes) + 1, len(classes) + 1))

    objects = Detections(overlaps, _scores(answers.objects), share_in(np.zeros(len(true), bool)))
    true_boxes = boxes_around(scan.geometry.vertices, scan.instance, len(true))
    box_overlaps = box_iou([one.box for one in answers.classified], true_boxes)
    answered = zip(scan.sentences, answers.located, strict=True)
    return Marks(
        objects=objects.among(~np.isin(labels, STRUCTURE), present & ~np.isin(true, STRUCTURE)),
        structure=by_point(labels, STRUCTURE, len(STRUCTURE)),
        semantics=by_point(predicted, scans.classes, -1),
        masks=Detections(overlaps[:, is_counted], _scores(answers.classified), share_in(~is_counted)),
        boxes=Detections(box_overlaps[:, is_counted], _scores(answers.classified)),
        predicted=predicted,
        true=true[is_counted],
        sentences=[(sentence.kind, box, sentence.box) for sentence, box in answered],
    )


def scene_figures(marks: Sequence[Marks]) -> Figures:
    """Only the figures that the scans have the truth for."""
    objects = [one.objects for one in marks]
    shares = {f"AP{100 * least:.0f}": average_precision(least, objects) for least in THRESHOLDS}
    structure = class_iou(np.sum([one.structure for one in marks], axis=0))
    shares |= {f"{name} IoU": iou for name, iou in zip(STRUCTURE, structure, strict=False)}
    counts = {"scans": len(marks), "objects": sum(one.overlaps.shape[1] for one in objects)}
    return counts | percentages(shares | _by_class(marks)) | _grounding(marks)


def _by_class(marks: Sequence[Marks]) -> dict[str, float]:
    semantics = np.sum([one.semantics for one in marks], axis=0)
    if not semantics[:, :-1].any():
        return {}
    classes = [one.predicted for one in marks], [one.true for one in marks]
    masks, boxes = [one.masks for one in marks], [one.boxes for one in marks]
    shares = {
        "mIoU": np.nanmean(class_iou(semantics)),
        "mAcc": np.nanmean(class_accuracy(semantics)),
        "mAP": np.mean([mean_average_precision(least, masks, *classes) for least in MAP_THRESHOLDS]),
    }
    for name, detections in (("mAP", masks), ("box mAP", boxes)):
        for least in THRESHOLDS:
            shares[f"{name}{100 * least:.0f}"] = mean_average_precision(least, detections, *classes)
    return shares


def _grounding(marks: Sequence[Marks]) -> Figures:
    sentences = [sentence for one in marks for sentence in one.sentences]
    groups = {"": sentences} if sentences else {}
    for kind in sorted({kind for kind, _, _ in sentences} - {""}):
        groups[f"{kind} "] = [sentence for sentence in sentences if sentence[0] == kind]
    figures: Figures = {}
    for prefix, group in groups.items():
        _, located, true = zip(*group, strict=True)
        figures[f"{prefix}sentences"] = len(group)
        shares = {f"{prefix}Acc@{least}": accuracy_at(least, located, true) for least in THRESHOLDS}
        figures |= percentages(shares)
    return figures


def _labels(objects: Sequence[Segment]) -> np.ndarray:
    return np.array([one.label for one in objects], str)


def _scores(objects: Sequence[Segment]) -> np.ndarray:
    return np.array([one.score for one in objects])


def _numbers(names: np.ndarray, classes: Sequence[str], other: int) -> np.ndarray:
    """Each name's place among the classes, and then -1 for the points of no instance."""
    return np.array([*(classes.index(name) if name in classes else other for name in names), -1])
