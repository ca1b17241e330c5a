"""Real labelled scans as rooms to train on, beside the composed ones."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track
from scipy.spatial import KDTree

from shapeseek.analysis.survey import survey
from shapeseek.datasets.layouts import open_scans
from shapeseek.datasets.scans import LabelledScan, ScanSet
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.segments import segment_cloud
from shapeseek.model.frozen import Encoder
from shapeseek.synthetic.furniture import CLUTTER, STRUCTURE, role_of
from shapeseek.training.pack import Pack, to_int8
from shapeseek.training.room_data import Room, RoomPool, cached_room, central_square, voted_room

ScanName = tuple[ScanSet, str]


class MixedPool(RoomPool):
    """Odd rooms are cut from the scans in turn, and even ones are composed, if there are meshes for it."""

    def __init__(
        self, pack: Pack, shapes: np.ndarray, cache: Path, seed: int, scans: Sequence[ScanName]
    ) -> None:
        super().__init__(pack, shapes, cache, seed)
        self.scans = [scans[place] for place in np.random.default_rng(seed).permutation(len(scans))]

    def __getitem__(self, number: int) -> Room:
        if self.stock and number % 2 == 0:
            return super().__getitem__(number)
        scans, name = self.scans[number // 2 % len(self.scans)]
        return cached_room(
            self.cache / f"{self.seed}-{number}-scan-{zlib.crc32(name.encode()):08x}.npz",
            lambda: room_from_scan(scans.read(name), self.rows, np.random.default_rng([self.seed, number])),
        )


def with_scans(
    pack: Pack, file: Path, folders: Sequence[Path], encoder: Encoder
) -> tuple[Pack, list[ScanName]]:
    """The pack with the scans' names and sentences after its own texts, and the scans that have labels.

    Every scan is read here, so that a bad file stops the run at its start.
    """
    listed = [
        (scans, name) for scans in (open_scans(folder, "train") for folder in folders) for name in scans.names
    ]
    labelled, texts = [], set[str]()
    for scans, name in track(listed, "Reading scans", console=Console(stderr=True)):
        if (scan := scans.read(name)).instance.max() >= 0:
            labelled.append((scans, name))
            texts.update(*_phrases(scan))
    if not labelled:
        raise ShapeseekError(f"No scan in {', '.join(map(str, folders))} has instance labels to learn from.")
    if new := sorted(texts.difference(pack.texts)):
        vectors = np.vstack([pack.text_vectors, to_int8(encoder.texts(new))])
        pack = replace(pack, texts=np.append(pack.texts, new), text_vectors=vectors)
        pack.save(file)  # cached rooms refer to texts by their rows
    return pack, labelled


def room_from_scan(scan: LabelledScan, rows: dict[str, int], random: np.random.Generator) -> Room:
    """A square of the scan as analysis would see it. Points of no instance are left out."""
    surveyed = survey(scan.geometry, "z")
    pieces = scan.instance[KDTree(scan.geometry.vertices).query(surveyed.in_file(surveyed.points))[1]]
    kept = np.flatnonzero(pieces >= 0)
    plan = surveyed.points[kept, :2]
    kept = kept[central_square(plan - random.choice(plan))]
    cloud = segment_cloud(surveyed.points[kept], None if surveyed.colours is None else surveyed.colours[kept])
    roles = [
        kind if kind in STRUCTURE else role_of(name.lower())
        for name, kind in zip(scan.names, scan.classes, strict=True)
    ]
    return voted_room(cloud, pieces[kept], roles, [rows[random.choice(own)] for own in _phrases(scan)])


def _phrases(scan: LabelledScan) -> list[list[str]]:
    """What each instance may be called: its name, or any sentence about it."""
    phrases = [[name.lower() or CLUTTER] for name in scan.names]
    for sentence in scan.sentences:
        if sentence.instance is not None:
            phrases[sentence.instance].append(sentence.text)
    return phrases
