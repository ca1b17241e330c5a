"""A tiny stand-in for the model, and files whose meaning it can tell.

A text's vector is the sum of one fixed random vector for each word. A shape is "a red tall box" by
its colour and proportions, and a scene is a point cloud whose objects each have a colour of their own.
"""

import io
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from shapeseek.analysis.prompts import Prompt
from shapeseek.analysis.results import Analysis, Candidates, Grounded, Preview, Scene, SceneObject
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.types import Geometry

COLOURS = {"red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1), "yellow": (1, 1, 0), "black": (0, 0, 0)}
TALL, FLAT = (1, 1, 3), (3, 2, 1)

CORNERS = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])
FACES = np.concatenate([_QUADS[:, :3], _QUADS[:, [0, 2, 3]]]).astype(np.int32)


def write_box(path: Path, colour: str = "red", size: Sequence[float] = TALL) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    colours = np.tile(np.array([*COLOURS[colour], 1], np.uint8) * 255, (8, 1))
    path.write_bytes(ply_bytes(Geometry(CORNERS * size, FACES, colours)))
    return path


def write_obj(path: Path, material_library: str) -> Path:
    """A tall box that takes its colour from the material `paint`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f"mtllib {material_library}", "usemtl paint", *(f"v {x} {y} {z}" for x, y, z in CORNERS * TALL)]
    path.write_text("\n".join(lines + [f"f {a} {b} {c}" for a, b, c in FACES + 1]))
    return path


def write_mtl(path: Path, colour: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"# {colour}\nnewmtl paint\nKd {' '.join(map(str, COLOURS[colour]))}\n")


def write_room(path: Path, colours: Sequence[str] = ("red", "green"), offset: float = 0) -> Path:
    """Object i is a unit cube of 50 points that starts at x = 2i. Ten black points belong to none."""
    path.parent.mkdir(parents=True, exist_ok=True)
    cube = np.concatenate([CORNERS, np.random.default_rng(0).random((42, 3))])
    points = np.concatenate([*(cube + np.array([2 * i, 0, 0]) for i in range(len(colours))), cube[:10] - 3])
    palette = [[*COLOURS[name], 1] for name in (*colours, "black")]
    paint = np.repeat(palette, [50] * len(colours) + [10], axis=0)
    path.write_bytes(ply_bytes(Geometry(points + offset, colours=(255 * paint).astype(np.uint8))))
    return path


def embed(text: str) -> np.ndarray:
    seeds = [zlib.crc32(word.encode()) for word in text.lower().split() if word != "a"] or [0]
    total = sum(np.random.default_rng(seed).standard_normal(768) for seed in seeds)
    return (total / np.linalg.norm(total)).astype(np.float32)


def _colour_name(rgb: np.ndarray) -> str:
    return min(COLOURS, key=lambda name: np.abs(255 * np.array(COLOURS[name]) - rgb[:3]).sum())


def _jpeg(colour: str) -> bytes:
    buffer = io.BytesIO()
    Image.new("RGB", (8, 8), colour).save(buffer, "JPEG")
    return buffer.getvalue()


class StandInAnalyser:
    def __init__(self, fingerprint: str = "stand-in") -> None:
        self.fingerprint = fingerprint
        self.analysed = 0
        self.embedded: list[str] = []

    def analyse(
        self, geometries: Sequence[Geometry], *, kind: str = "auto", up: str = "auto"
    ) -> list[Analysis]:
        if any(geometry.extent.max() > 1000 for geometry in geometries):
            raise ShapeseekError("It is too large for the stand-in.")
        self.analysed += len(geometries)
        return [self._analyse(geometry, kind, "z" if up == "auto" else up) for geometry in geometries]

    def _analyse(self, geometry: Geometry, kind: str, up: str) -> Analysis:
        if kind == "scene" or (kind == "auto" and geometry.is_cloud):
            return Analysis(embed("room"), "a room", _jpeg("white"), up, self._scene(geometry))
        colour = "grey" if geometry.colours is None else _colour_name(geometry.colours[0])
        caption = f"a {colour} {'tall' if 'xyz'[geometry.extent.argmax()] == up else 'flat'} box"
        return Analysis(embed(caption), caption, _jpeg(colour), up)

    def _scene(self, geometry: Geometry) -> Scene:
        names = np.array([_colour_name(rgb) for rgb in geometry.colours])
        instance = np.full(len(names), -1, np.int32)
        objects = []
        for number, name in enumerate(dict.fromkeys(names[names != "black"].tolist())):
            instance[names == name] = number
            box = tuple(Geometry(geometry.vertices[names == name]).bounds.ravel())
            caption = f"a {name} box"
            objects.append(SceneObject(number, name, caption, 0.9, box, box, embed(caption), _jpeg(name)))
        preview = Preview(geometry.vertices.astype(np.float32), geometry.colours[:, :3], instance)
        return Scene(tuple(objects), instance, preview)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        self.embedded += texts
        return np.stack([embed(text) for text in texts])

    embed_labels = embed_texts

    def embed_images(self, images: Sequence[Image.Image]) -> np.ndarray:
        return np.stack([embed(_colour_name(np.array(image.getpixel((0, 0))))) for image in images])

    def label_probabilities(self, vectors: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        similarities = vectors @ labels.T
        odds = np.exp(10 * similarities)
        return odds / odds.sum(axis=1, keepdims=True), similarities.max(axis=1) > 0.3

    def name_objects(self, scene: Scene, labels: Sequence[str] | None) -> list[tuple[str, float]]:
        if not labels:
            return [(found.label, found.score) for found in scene.objects]
        scores = np.stack([found.vector for found in scene.objects]) @ self.embed_texts(labels).T
        return [(labels[row.argmax()], row.max()) for row in scores]

    def prompt(self, text: str) -> Prompt:
        return Prompt(target=embed(text))

    def ground(self, prompt: Prompt, candidates: Candidates) -> list[Grounded]:
        """Every object's anchor is the one before it."""
        scores = candidates.vectors @ prompt.target
        return [Grounded(i, scores[i], scores[i] > 0.6, (i - 1,) if i else ()) for i in np.argsort(-scores)]
