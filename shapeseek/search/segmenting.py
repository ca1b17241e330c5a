"""A scene's objects as a list, and as a PLY file."""

from collections.abc import Sequence

import numpy as np

from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.results import Box, Scene
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.types import Geometry
from shapeseek.search.results import Segment


def segments_of(scene: Scene, analyser: Analyser, labels: Sequence[str] | None) -> list[Segment]:
    names = analyser.name_objects(scene, labels)
    return [
        Segment(found.id, label, found.caption, float(score), _plain(found.box))
        for found, (label, score) in zip(scene.objects, names, strict=True)
    ]


def _plain(box: Box) -> Box:
    return tuple(np.array(box, float).tolist())


def segmented_ply(
    geometry: Geometry, instance: np.ndarray, segments: Sequence[Segment], labels: Sequence[str] | None
) -> bytes:
    """The user's labels are numbered in their order, and any others after them."""
    legend = dict.fromkeys([*(labels or ()), *sorted(segment.label for segment in segments)])
    numbers = {label: number for number, label in enumerate(legend)}
    label_of_object = np.array([*(numbers[segment.label] for segment in segments), -1])
    return ply_bytes(
        geometry,
        properties={"instance": instance, "label": label_of_object[instance]},
        comments=[f"label {number} {label}" for label, number in numbers.items()],
    )
