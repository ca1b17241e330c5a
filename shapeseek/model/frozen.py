"""The frozen text and image space that every vector lives in."""

import threading
from collections.abc import Callable, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load

from shapeseek.model.config import EMBEDDING
from shapeseek.model.device import Runtime
from shapeseek.model.download import encoder_file
from shapeseek.model.siglip import ImageTower, TextTower

CHECKPOINT, TOKENIZER = "open_clip_model.safetensors", "tokenizer.json"


class Encoder(Protocol):
    """Both methods return (N, 768) float32 unit vectors."""

    def texts(self, texts: Sequence[str]) -> np.ndarray: ...

    def images(self, images: Sequence[np.ndarray]) -> np.ndarray:
        """From (224, 224, 3) uint8 pictures."""


class FrozenEncoder:
    """SigLIP 2, less each modality's mean, so that words and pictures share an origin.

    The means are the mean embeddings of the training names and renders. Stored vectors depend on them,
    so they never change. Each tower loads when it is first needed.
    """

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._centres = load(files(__package__).joinpath("centres.safetensors").read_bytes())
        self._text_tower: TextTower | None = None
        self._image_tower: ImageTower | None = None
        self._loading = threading.Lock()

    def texts(self, texts: Sequence[str]) -> np.ndarray:
        with self._loading:
            self._text_tower = self._text_tower or TextTower(
                self._checkpoint, encoder_file(TOKENIZER), self.runtime
            )
        tower = self._text_tower
        return self._embed(lambda rows: tower(texts[rows]), len(texts), self._centres["text"], cpu_batch=16)

    def images(self, images: Sequence[np.ndarray]) -> np.ndarray:
        with self._loading:
            self._image_tower = self._image_tower or ImageTower(self._checkpoint, self.runtime)
        tower = self._image_tower
        return self._embed(
            lambda rows: tower(np.stack(images[rows])), len(images), self._centres["image"], cpu_batch=4
        )

    @property
    def _checkpoint(self) -> Path:
        return encoder_file(CHECKPOINT)

    def _embed(
        self, run: Callable[[slice], torch.Tensor], count: int, centre: torch.Tensor, cpu_batch: int
    ) -> np.ndarray:
        batch = cpu_batch if self.runtime.device.type == "cpu" else 128
        vectors = torch.empty(count, EMBEDDING)
        for start in range(0, count, batch):
            vectors[start : start + batch] = run(slice(start, start + batch)).cpu()
        return F.normalize(vectors - centre, dim=-1).numpy()
