"""S3DIS (Armeni et al. 2016): Area_N/room/Annotations/class_N.txt, each a table of x y z r g b."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from shapeseek.datasets.scans import LabelledScan, ScanSet, Split, failures_named
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers.colours import any_range_to_rgba
from shapeseek.geometry.types import Geometry

ANNOTATIONS = "Area_*/*/Annotations"
VALIDATION_AREA = "Area_5"
CLASSES = (
    *("ceiling", "floor", "wall", "beam", "column", "window", "door"),
    *("table", "chair", "sofa", "bookcase", "board", "clutter"),
)

_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1f]")  # a few of its files are known to hold a stray one


def open_s3dis(folder: Path, split: Split) -> ScanSet:
    rooms = (path.parent.relative_to(folder) for path in sorted(folder.glob(ANNOTATIONS)))
    names = (room.as_posix() for room in rooms if (room.parts[0] == VALIDATION_AREA) == (split == "val"))
    return ScanSet(tuple(names), partial(_read_room, folder), CLASSES)


def _read_room(folder: Path, name: str) -> LabelledScan:
    annotations = folder / name / "Annotations"
    if not (files := sorted(annotations.glob("*.txt"))):
        raise ShapeseekError(f"{annotations} holds no objects. Unpack the set again.")
    tables = [_read_object(file) for file in files]
    table = np.concatenate(tables)
    geometry = Geometry(table[:, :3].copy(), colours=any_range_to_rgba(table[:, 3:]))
    instance = np.repeat(np.arange(len(tables)), [len(rows) for rows in tables])
    names = tuple(file.stem.rpartition("_")[0] for file in files)
    return LabelledScan(geometry, instance, names, tuple(n if n in CLASSES else "clutter" for n in names))


def _read_object(file: Path) -> np.ndarray:
    with failures_named(file):
        lines = _CONTROL_BYTES.sub(b"", file.read_bytes()).splitlines()
        return np.loadtxt(lines, usecols=range(6), ndmin=2)
