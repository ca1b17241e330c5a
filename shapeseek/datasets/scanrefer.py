"""ScanRefer (Chen et al. 2020): sentences about the objects of ScanNet."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from shapeseek.datasets.scans import LabelledScan, Sentence, Split, failures_named, find_file
from shapeseek.errors import ShapeseekError
from shapeseek.metrics.boxes import boxes_around


class Description(NamedTuple):
    instance: int
    text: str


def read_descriptions(folder: Path, split: Split) -> dict[str, list[Description]]:
    """By scan. There are none if the folder has no ScanRefer file."""
    descriptions = defaultdict(list)
    if path := find_file(folder, f"ScanRefer_filtered_{split}.json"):
        with failures_named(path):
            for entry in json.loads(path.read_bytes()):
                description = Description(int(entry["object_id"]), entry["description"])
                descriptions[entry["scene_id"]].append(description)
    return descriptions


def with_sentences(
    scan: LabelledScan, descriptions: Sequence[Description], classes: Collection[str]
) -> LabelledScan:
    """A sentence is "unique" if no other described object has its target's class, and else "multiple".

    All that is outside the benchmark's `classes` counts as one class.
    """
    described = {description.instance for description in descriptions}
    if missing := described.difference(range(len(scan.names))):
        raise ShapeseekError(
            f"ScanRefer describes an object {min(missing)} that its scan does not have. Use ScanNet v2."
        )
    kinds = {number: scan.classes[number] if scan.classes[number] in classes else "" for number in described}
    counts = Counter(kinds.values())
    boxes = boxes_around(scan.geometry.vertices, scan.instance, len(scan.names))
    sentences = (
        Sentence(text, "unique" if counts[kinds[number]] == 1 else "multiple", boxes[number], number)
        for number, text in descriptions
    )
    return replace(scan, sentences=tuple(sentences))
