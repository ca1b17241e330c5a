"""A folder with an NPZ for each scan (`xyz`, `rgb`, `instance`, `names`), and `queries.jsonl`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from shapeseek.datasets.scans import LabelledScan, ScanSet, Sentence, failures_named
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.readers import read


def open_arrays(folder: Path) -> ScanSet:
    names = tuple(path.stem for path in sorted(folder.glob("*.npz")))
    sentences: dict[str, list[Sentence]] = defaultdict(list)
    if (queries := folder / "queries.jsonl").exists():
        with failures_named(queries):
            for scene, sentence in _read_sentences(queries):
                if scene not in names:
                    raise ShapeseekError(f"It asks about {scene}, which has no NPZ beside it.")
                sentences[scene].append(sentence)
    return ScanSet(names, partial(_read_scan, folder, sentences))


def _read_sentences(queries: Path) -> Iterator[tuple[str, Sentence]]:
    for number, line in enumerate(queries.read_bytes().splitlines(), start=1):
        if not line.strip():
            continue
        try:
            query = json.loads(line)
            box = np.asarray_chkfinite(query["box"], float).reshape(6)
            yield query["scene"], Sentence(query["text"].strip(), query.get("kind", ""), box)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ShapeseekError(
                f"Line {number} is not a JSON object with a scene, a text and a box of six numbers."
            ) from None


def _read_scan(folder: Path, sentences: dict[str, list[Sentence]], name: str) -> LabelledScan:
    with failures_named(folder / f"{name}.npz") as path:
        geometry = read(path).geometry
        instance, names = np.full(len(geometry.vertices), -1), tuple[str, ...]()
        with np.load(path) as arrays:
            if "instance" in arrays:
                instance, names = arrays["instance"].astype(int), tuple(map(str, arrays["names"]))
        if instance.shape != (len(geometry.vertices),) or instance.min() < -1 or instance.max() >= len(names):
            raise ShapeseekError("`instance` must give each point a place in `names`, or -1.")
    return LabelledScan(geometry, instance, names, names, tuple(sentences[name]))
