"""Evaluating on scans: segmentation, detection and grounding, as saved and in other frames."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from shapeseek.datasets.scans import LabelledScan, ScanSet
from shapeseek.evaluation.bench import Bench
from shapeseek.evaluation.report import AS_SAVED, THOSE_VARIED, Figures, Report, percentages
from shapeseek.evaluation.scene_scores import NO_BOX, Answers, Marks, mark, scene_figures
from shapeseek.evaluation.variations import SCAN_FRAMES, in_frame
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.readers.ply.body import BinaryBody
from shapeseek.geometry.readers.ply.header import read_header
from shapeseek.library import Library
from shapeseek.store.batches import batched
from shapeseek.store.records import UpOption

SCANS_IN_MEMORY = 16


@dataclass(frozen=True, kw_only=True)
class SceneOptions:
    up: UpOption = "auto"
    """What the library is told of the scans as saved. It is told nothing of their variations."""
    variations: Collection[str] = ()
    """Keys of `SCAN_FRAMES`."""
    limit: int | None = None
    vary_limit: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class _Outcome:
    marks: Marks
    taken_for_scene: bool
    stood_upright: bool


def evaluate_scenes(bench: Bench, scans: ScanSet, options: SceneOptions) -> Report:
    names = np.random.default_rng(options.seed).permutation(scans.names).tolist()[: options.limit]
    varied = names[: options.vary_limit]
    rows: dict[str, list[_Outcome]] = defaultdict(list)
    for batch in batched(names, SCANS_IN_MEMORY):
        saved = {name: scans.read(name) for name in batch}
        rows[AS_SAVED] += _run(bench, saved, scans, options.up, "z")
        for frame in options.variations:
            moved = {name: in_frame(saved[name], SCAN_FRAMES[frame]) for name in batch if name in varied}
            rows[frame] += _run(bench, moved, scans, "auto", "y" if frame == "y-up" else "z")
    if len(varied) < len(names):
        rows[THOSE_VARIED] = rows[AS_SAVED][: len(varied)]
    return Report({row: _figures(outcomes) for row, outcomes in rows.items()}, tuple(bench.failed))


def _run(
    bench: Bench, batch: dict[str, LabelledScan], scans: ScanSet, up: UpOption, true_up: str
) -> list[_Outcome]:
    """The library gets the points and their colours, and none of the labels."""
    files = {str(bench.new_path(name)): scan for name, scan in batch.items()}
    for path, scan in files.items():
        Path(path).write_bytes(ply_bytes(scan.geometry))
    bench.index(files, up=up)
    kinds = {item.path: item.kind for item in bench.library.items(bench.only(files))}
    # As `index` advises a user to. The mistake has a figure of its own.
    bench.index((path for path, kind in kinds.items() if kind == "shape"), kind="scene", up=up)
    ups = {item.path: item.up for item in bench.library.items(bench.only(files)) if item.kind == "scene"}

    outcomes = []
    for path, scan in files.items():
        answers = _ask(bench.library, Path(path), scan, scans.classes) if path in ups else _no_answers(scan)
        marks = mark(scan, answers, scans)
        outcomes.append(_Outcome(marks, kinds.get(path) == "scene", ups.get(path) == true_up))
        Path(path).unlink()
    return outcomes


def _ask(library: Library, path: Path, scan: LabelledScan, classes: Sequence[str]) -> Answers:
    segmented = path.with_stem("segmented")
    objects = library.segment(path, out=segmented)
    with segmented.open("rb") as stream:
        vertices = read_header(stream).elements[0]
        instance = np.concatenate([chunk["instance"] for chunk in BinaryBody(stream).chunks(vertices)])
    segmented.unlink()
    located = (library.locate(sentence.text, scene=path, k=1) for sentence in scan.sentences)
    return Answers(
        instance,
        objects,
        library.segment(path, labels=classes) if classes else objects,
        [found[0].box if found else NO_BOX for found in located],
    )


def _no_answers(scan: LabelledScan) -> Answers:
    return Answers(np.full(len(scan.instance), -1), [], [], [NO_BOX] * len(scan.sentences))


def _figures(outcomes: Sequence[_Outcome]) -> Figures:
    shares = {
        "right kind": fmean(outcome.taken_for_scene for outcome in outcomes),
        "right way up": fmean(outcome.stood_upright for outcome in outcomes),
    }
    return scene_figures([outcome.marks for outcome in outcomes]) | percentages(shares)
