"""A small collection to try things on. Its files' names say nothing, so every answer comes from shape."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.types import Geometry
from shapeseek.synthetic.demo import furniture, household, outdoors
from shapeseek.synthetic.demo.room import living_room


@dataclass(frozen=True)
class Demo:
    """Every file is a PLY with Z up."""

    folder: Path
    """Holds the shapes and nothing else."""
    shapes: dict[str, Path]
    """By what they show."""
    room: Path


def write_demo(folder: Path) -> Demo:
    models = {
        make.__name__.replace("_", " "): make()
        for make in (*furniture.MODELS, *household.MODELS, *outdoors.MODELS)
    }
    models["teapot in millimetres"] = replace(models["teapot"], vertices=models["teapot"].vertices * 1000)
    numbers = np.random.default_rng(3).permutation(len(models)) + 1
    shapes = {name: folder / "shapes" / f"{n:04}.ply" for name, n in zip(models, numbers, strict=True)}
    for name, path in shapes.items():
        _write(path, models[name])
    _write(room := folder / "scans" / "scan-01.ply", living_room())
    return Demo(folder / "shapes", shapes, room)


def _write(path: Path, geometry: Geometry) -> None:
    """A file that is already right keeps its date, so that it is not read again."""
    content = ply_bytes(replace(geometry, vertices=geometry.vertices.astype(np.float32)))
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
