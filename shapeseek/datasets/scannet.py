"""ScanNet v2 (Dai et al. 2017), with ScanRefer's sentences where they lie in the same folder."""

import json
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from shapeseek.datasets.scanrefer import Description, read_descriptions, with_sentences
from shapeseek.datasets.scans import LabelledScan, ScanSet, Split, failures_named, find_file
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import read
from shapeseek.geometry.tables import read_lines, read_records
from shapeseek.geometry.types import Geometry

MESH_ENDING = "_vh_clean_2.ply"
LABEL_MAP = "scannetv2-labels.combined.tsv"
CLASSES = {
    1: "wall",
    2: "floor",
    3: "cabinet",
    4: "bed",
    5: "chair",
    6: "sofa",
    7: "table",
    8: "door",
    9: "window",
    10: "bookshelf",
    11: "picture",
    12: "counter",
    14: "desk",
    16: "curtain",
    24: "refrigerator",
    28: "shower curtain",
    33: "toilet",
    34: "sink",
    36: "bathtub",
    39: "other furniture",
}
"""The benchmark's twenty, by their NYU40 ids."""


def open_scannet(folder: Path, split: Split) -> ScanSet:
    names = read_lines(_needed(folder, f"scannetv2_{split}.txt"))
    with failures_named(_needed(folder, LABEL_MAP)) as table:
        classes = {
            row["raw_category"]: CLASSES.get(int(row["nyu40id"]), row["nyu40class"])
            for row in read_records(table, ("raw_category", "nyu40id", "nyu40class"))
        }
    read_scan = partial(_read_scan, folder / "scans", classes, read_descriptions(folder, split))
    return ScanSet(tuple(names), read_scan, tuple(CLASSES.values()), uncounted=("wall", "floor"))


def _needed(folder: Path, name: str) -> Path:
    if (path := find_file(folder, name)) is None:
        raise ShapeseekError(f"{folder} holds ScanNet's scans but not {name}. Put it there.")
    return path


def _read_scan(
    scans: Path, classes: dict[str, str], descriptions: dict[str, list[Description]], name: str
) -> LabelledScan:
    folder = scans / name
    with failures_named(folder / f"{name}{MESH_ENDING}") as path:
        mesh = read(path).geometry
    with failures_named(folder / f"{name}.txt") as path:
        mesh = _aligned(mesh, path.read_text("utf-8"))
    with failures_named(folder / f"{name}_vh_clean_2.0.010000.segs.json") as path:
        segments = np.reshape(json.loads(path.read_bytes())["segIndices"], len(mesh.vertices))
    with failures_named(folder / f"{name}.aggregation.json") as path:
        groups = json.loads(path.read_bytes())["segGroups"]
        labels = {group["objectId"]: group["label"] for group in groups}
        instance = np.full(len(segments), -1)
        for group in groups:
            instance[np.isin(segments, group["segments"])] = group["objectId"]
    names = tuple(labels.get(number, "") for number in range(max(labels, default=-1) + 1))
    scan = LabelledScan(mesh, instance, names, tuple(classes.get(label, label) for label in names))
    return with_sentences(scan, descriptions.get(name, []), tuple(CLASSES.values()))


def _aligned(mesh: Geometry, facts: str) -> Geometry:
    """With the walls along X and Y, the frame in which published boxes are measured."""
    if not (found := re.search(r"axisAlignment\s*=(.*)", facts)):
        return mesh
    matrix = np.array(found[1].split(), float).reshape(4, 4)
    return replace(mesh, vertices=mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])
