"""The loaded model, behind calls that take and return plain arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from shapeseek.model import router
from shapeseek.model.captioner import Caption
from shapeseek.model.device import Runtime
from shapeseek.model.frozen import Encoder
from shapeseek.model.inputs import Batch, Sample, collate, shape_sample
from shapeseek.model.uni3dl import Uni3DL
from shapeseek.synthetic.furniture import CLASSES

SHAPE_BATCH = 32
COMMON_NOUNS = 900


@dataclass(frozen=True)
class Engine:
    model: Uni3DL
    encoder: Encoder
    runtime: Runtime

    def tensor(self, array: np.ndarray | Sequence[int]) -> torch.Tensor:
        tensor = torch.tensor(array, device=self.runtime.device)
        return tensor.float() if tensor.is_floating_point() else tensor

    def batch(self, samples: Sequence[Sample], *, of_shapes: bool) -> Batch:
        return collate(samples, self.runtime.device, self.runtime.dtype, of_shapes=of_shapes)

    @cached_property
    def classes(self) -> torch.Tensor:
        """(K, 768) embeddings of `CLASSES`, which the captioner's table already holds."""
        captioner = self.model.captioner
        return captioner.table()[[captioner.vocabulary.tokens.index(name) for name in CLASSES]]

    @cached_property
    def common_nouns(self) -> np.ndarray:
        captioner = self.model.captioner
        things = captioner.table()[-len(captioner.vocabulary.things) :]
        return things[:COMMON_NOUNS].cpu().numpy()

    @torch.no_grad()
    def judge(self, points: np.ndarray) -> tuple[np.ndarray, float]:
        """See `OrientationHead.judge`."""
        with self.runtime.autocast():
            ups, scene = self.model.orientation.judge(self.tensor(points)[None])
        return ups[0].cpu().numpy(), scene.item()

    @torch.no_grad()
    def embed_clouds(self, clouds: Sequence[np.ndarray]) -> np.ndarray:
        """The 3D stream's (B, 768) embeddings of upright (P, 3) clouds."""
        embeddings = []
        for start in range(0, len(clouds), SHAPE_BATCH):
            samples = [
                shape_sample(cloud, self.model.stream.config) for cloud in clouds[start : start + SHAPE_BATCH]
            ]
            with self.runtime.autocast():
                embeddings.append(
                    self.model.stream(self.batch(samples, of_shapes=True), router.SHAPE_TASKS).embedding
                )
        return torch.cat(embeddings).cpu().numpy()

    @torch.no_grad()
    def fuse(self, shapes: np.ndarray, views: np.ndarray, sources: Sequence[int]) -> np.ndarray:
        return self.model.gate(self.tensor(shapes), self.tensor(views), self.tensor(sources)).cpu().numpy()

    @torch.no_grad()
    def caption(
        self, vectors: np.ndarray, palettes: np.ndarray, *, places: bool = False, expected: Sequence[str] = ()
    ) -> list[Caption]:
        """See `Captioner.describe`."""
        given = self.tensor(vectors), self.tensor(palettes)
        return self.model.captioner.describe(*given, places=places, expected=expected)


def unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-9)).astype(np.float32)


def unit_sums(vectors: np.ndarray, counts: Sequence[int]) -> np.ndarray:
    """The direction of each run of `counts` vectors."""
    return unit(np.add.reduceat(vectors, np.cumsum([0, *counts[:-1]])))
