"""The frozen text and image space that every vector lives in."""

import threading
from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Protocol, TypeVar

import numpy as np
import torch
import torch.nn.functional as F
from safetensors.torch import load

from shapeseek.model.config import EMBEDDING
from shapeseek.model.device import Runtime
from shapeseek.model.download import encoder_file
from shapeseek.model.siglip import ImageTower, TextTower
from shapeseek.model.view_adapter import ViewAdapter

CHECKPOINT, TOKENIZER = "open_clip_model.safetensors", "tokenizer.json"

Item = TypeVar("Item")


class Encoder(Protocol):
    """Each method returns (N, 768) float32 unit vectors."""

    def texts(self, texts: Sequence[str]) -> np.ndarray: ...

    def images(self, images: Sequence[np.ndarray], adapter: ViewAdapter | None = None) -> np.ndarray:
        """From (224, 224, 3) uint8 pictures."""

    def look(self, images: Sequence[np.ndarray], adapter: ViewAdapter | None) -> torch.Tensor:
        """As `images`, in one batch that the adapter can learn from."""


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
        return self._in_batches(self._read, texts, cpu_batch=16)

    def images(self, images: Sequence[np.ndarray], adapter: ViewAdapter | None = None) -> np.ndarray:
        return self._in_batches(lambda batch: self.look(batch, adapter), images, cpu_batch=4)

    def look(self, images: Sequence[np.ndarray], adapter: ViewAdapter | None) -> torch.Tensor:
        with self._loading:
            self._image_tower = self._image_tower or ImageTower(encoder_file(CHECKPOINT), self.runtime)
        return self._centred(self._image_tower(np.stack(images), adapter), "image")

    def _read(self, texts: Sequence[str]) -> torch.Tensor:
        with self._loading:
            self._text_tower = self._text_tower or TextTower(
                encoder_file(CHECKPOINT), encoder_file(TOKENIZER), self.runtime
            )
        return self._centred(self._text_tower(texts), "text")

    def _centred(self, vectors: torch.Tensor, modality: str) -> torch.Tensor:
        return F.normalize(vectors - self._centres[modality].to(vectors.device), dim=-1)

    @torch.no_grad()
    def _in_batches(
        self, embed: Callable[[Sequence[Item]], torch.Tensor], items: Sequence[Item], cpu_batch: int
    ) -> np.ndarray:
        batch = cpu_batch if self.runtime.device.type == "cpu" else 128
        vectors = np.empty((len(items), EMBEDDING), np.float32)
        for start in range(0, len(items), batch):
            vectors[start : start + batch] = embed(items[start : start + batch]).cpu().numpy()
        return vectors
