"""Copying a model under a name that says nothing about it."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from shapeseek.evaluation.bench import Bench
from shapeseek.geometry.readers import read_bytes


def hidden_copy(bench: Bench, original: str, side_files: Iterable[Path]) -> Path:
    """Its side files keep their names, which no search sees, and their places relative to it."""
    model = Path(original)
    folder = model.parent.resolve()
    places = {file: Path(os.path.relpath(file, folder)) for file in side_files if file.is_file()}
    depth = max((place.parts.count("..") for place in places.values()), default=0)
    copy = bench.new_path(original, model.suffix, depth)
    copy.write_bytes(read_bytes(original))
    for file, place in places.items():
        targets = [copy.parent / place]
        if (first := Path(place.parts[0])).stem.casefold() == model.stem.casefold():
            # It may have been found by the model's own name, as chair.mtl and chair.fbm/ are.
            targets.append(copy.with_suffix(first.suffix).joinpath(*place.parts[1:]))
        for target in targets:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    return copy
