"""Tiny sets of our own in each layout. The stand-in analyser tells their objects by colour."""

import json
from pathlib import Path

import numpy as np

from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.types import Geometry
from tests.standin import COLOURS, CORNERS, FACES

SIDE = 0.05


def cubes(*colours: str) -> Geometry:
    """Cube i has vertices 8i to 8i + 7, and starts at x = 2i sides."""
    places = np.arange(len(colours))[:, None, None]
    paint = np.repeat([[*COLOURS[name], 1] for name in colours], 8, axis=0)
    return Geometry(
        SIDE * (CORNERS + places * [2, 0, 0]).reshape(-1, 3),
        (FACES + 8 * places).reshape(-1, 3).astype(np.int32),
        (255 * paint).astype(np.uint8),
    )


def cube_box(place: int) -> list[float]:
    return [SIDE * value for value in (2 * place, 0, 0, 2 * place + 1, 1, 1)]


def write_arrays(folder: Path) -> Path:
    """The stand-in finds the first two things, takes the next two for one, and misses the fifth."""
    folder.mkdir()
    room = cubes("red", "green", "blue", "blue", "black", "yellow")
    names = ["red", "green", "blue", "blue", "lamp", "floor"]
    np.savez(
        folder / "den.npz", xyz=room.vertices, rgb=room.colours, instance=np.arange(48) // 8, names=names
    )
    np.savez(folder / "hall.npz", xyz=room.vertices[:16], rgb=room.colours[:16])
    queries = [
        {"scene": "den", "text": "green box", "kind": "name", "box": cube_box(1)},
        {"scene": "den", "text": "blue box", "kind": "relation", "box": cube_box(2)},
        {"scene": "hall", "text": "red box", "kind": "name", "box": cube_box(0)},
        {"scene": "hall", "text": "green box", "kind": "relation", "box": cube_box(0)},
    ]
    (folder / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)) + "\n")
    return folder


def write_scannet(folder: Path) -> Path:
    """Two chairs, a wall, a backpack and a cube without a label, aligned by a move of 1 along Y."""
    for split, name in (("train", "scene0000_00"), ("val", "scene0001_00")):
        scan = folder / "scans" / name
        scan.mkdir(parents=True)
        (folder / f"scannetv2_{split}.txt").write_text(f"{name}\n")
        (scan / f"{name}_vh_clean_2.ply").write_bytes(
            ply_bytes(cubes("red", "green", "blue", "yellow", "black"))
        )
        (scan / f"{name}.txt").write_text(
            "axisAlignment = 1 0 0 0 0 1 0 1 0 0 1 0 0 0 0 1\nsceneType = Office\n"
        )
        segments = {"segIndices": (100 + np.arange(40) // 4).tolist()}
        (scan / f"{name}_vh_clean_2.0.010000.segs.json").write_text(json.dumps(segments))
        groups = [
            {"id": n, "objectId": n, "segments": [100 + 2 * n, 101 + 2 * n], "label": label}
            for n, label in enumerate(["office chair", "chair", "wall", "backpack"])
        ]
        (scan / f"{name}.aggregation.json").write_text(json.dumps({"segGroups": groups}))
    rows = ["id\traw_category\tnyu40id\tnyu40class", "1\twall\t1\twall", "2\tchair\t5\tchair"]
    rows += ["3\toffice chair\t5\tchair", "4\tbackpack\t40\totherprop"]
    (folder / "scannetv2-labels.combined.tsv").write_text("\n".join(rows))
    (folder / "scanrefer").mkdir()
    entries = [
        {"scene_id": "scene0001_00", "object_id": str(number), "description": text}
        for number, text in [(0, "red box"), (1, "red box"), (3, "yellow box")]
    ]
    (folder / "scanrefer" / "ScanRefer_filtered_val.json").write_text(json.dumps(entries))
    return folder


def write_s3dis(folder: Path) -> Path:
    room = cubes("red", "green", "blue")
    table = np.column_stack([room.vertices, room.colours[:, :3]])
    for area in ("Area_1", "Area_5"):
        annotations = folder / area / "office_1" / "Annotations"
        annotations.mkdir(parents=True)
        for rows, name in zip(np.split(table, 3), ("chair_1", "floor_1", "stairs_1"), strict=True):
            np.savetxt(annotations / f"{name}.txt", rows, "%.3f %.3f %.3f %d %d %d")
    return folder
