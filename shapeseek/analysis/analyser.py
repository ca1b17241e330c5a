"""The door to the model. Making an `Analyser` costs nothing: each part loads when it is first needed."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from shapeseek.analysis.prompts import Constraint, Prompt
from shapeseek.analysis.results import STRUCTURE, Analysis, Candidates, Grounded, Kind, Scene
from shapeseek.analysis.sentences import parse
from shapeseek.geometry.types import Axis, Geometry
from shapeseek.model.weights import find_weights, fingerprint

if TYPE_CHECKING:
    from PIL.Image import Image

    from shapeseek.analysis.engine import Engine
    from shapeseek.model.frozen import Encoder

ANALYSIS_VERSION = 2
"""Raise it when the same weights give other results, so that `index` refreshes stored rows."""


class Analyser:
    def __init__(
        self, *, weights: str | Path | None = None, device: str = "auto", encoder: Encoder | None = None
    ) -> None:
        self._weights, self._device, self._encoder = weights, device, encoder
        self._engine: Engine | None = None
        self._loading = threading.RLock()

    @cached_property
    def fingerprint(self) -> str:
        return f"{fingerprint(find_weights(self._weights))}.{ANALYSIS_VERSION}"

    @property
    def encoder(self) -> Encoder:
        from shapeseek.model.device import choose_runtime
        from shapeseek.model.frozen import FrozenEncoder

        with self._loading:
            self._encoder = self._encoder or FrozenEncoder(choose_runtime(self._device))
            return self._encoder

    @property
    def engine(self) -> Engine:
        from shapeseek.analysis.engine import Engine
        from shapeseek.model.device import choose_runtime
        from shapeseek.model.uni3dl import Uni3DL

        with self._loading:
            if self._engine is None:
                runtime = choose_runtime(self._device)
                self._engine = Engine(
                    Uni3DL.load(find_weights(self._weights)).to(runtime.device), self.encoder, runtime
                )
            return self._engine

    def analyse(
        self,
        geometries: Sequence[Geometry],
        *,
        kind: Literal["auto"] | Kind = "auto",
        up: Literal["auto"] | Axis = "auto",
    ) -> list[Analysis]:
        """Run the full model. No result depends on what else is in the batch."""
        from shapeseek.analysis.scenes import analyse_scene
        from shapeseek.analysis.shapes import analyse_shapes
        from shapeseek.analysis.triage import triage

        engine = self.engine
        judged = list(zip(geometries, triage(engine, geometries, kind, up), strict=True))
        shapes = iter(analyse_shapes(engine, [pair for pair in judged if pair[1].kind == "shape"]))
        return [
            next(shapes) if verdict.kind == "shape" else analyse_scene(engine, geometry, verdict.up)
            for geometry, verdict in judged
        ]

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self.encoder.texts(list(texts))

    def embed_labels(self, labels: Sequence[str]) -> np.ndarray:
        """Labels compete with each other, and a second wording evens out their quirks."""
        wordings = self.embed_texts([*labels, *(f"a 3d model of a {label}" for label in labels)])
        summed = wordings[: len(labels)] + wordings[len(labels) :]
        return summed / np.linalg.norm(summed, axis=1, keepdims=True)

    def embed_images(self, images: Sequence[Image]) -> np.ndarray:
        from shapeseek.analysis.photos import to_picture

        return self.encoder.images([to_picture(image) for image in images])

    def label_probabilities(
        self, vectors: np.ndarray, label_vectors: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """(N, K) chances, and (N,) whether any label fits."""
        engine = self.engine
        chances, confident = engine.model.calibration(engine.tensor(vectors), engine.tensor(label_vectors))
        return chances.cpu().numpy(), confident.cpu().numpy()

    def name_objects(self, scene: Scene, labels: Sequence[str] | None) -> list[tuple[str, float]]:
        """Each object's best label, with its chance of being both whole and rightly named."""
        if not labels or not scene.objects:
            return [(thing.label, thing.score) for thing in scene.objects]
        chances, _ = self.label_probabilities(
            np.stack([thing.vector for thing in scene.objects]), self.embed_labels(labels)
        )
        return [
            (thing.label, thing.score)
            if thing.label in STRUCTURE
            else (labels[row.argmax()], thing.score * float(row.max()))
            for thing, row in zip(scene.objects, chances, strict=True)
        ]

    def prompt(self, text: str) -> Prompt:
        sentence = parse(text)
        anchors = [anchor for clause in sentence.clauses for anchor in clause.anchors]
        vectors = self.embed_texts([sentence.target, *anchors])
        constraints = (
            Constraint(clause.relation, vectors[[1 + anchors.index(anchor) for anchor in clause.anchors]])
            for clause in sentence.clauses
        )
        return Prompt(vectors[0], tuple(constraints))

    def ground(self, prompt: Prompt, candidates: Candidates) -> list[Grounded]:
        """The likeliest objects of one scene, best first."""
        from shapeseek.analysis.grounding import ground

        return ground(self.engine.model, prompt, candidates)
