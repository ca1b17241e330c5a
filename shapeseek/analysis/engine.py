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
from shapeseek.model.hubness import prominence
from shapeseek.model.inputs import shape_batch
from shapeseek.model.uni3dl import Uni3DL
from shapeseek.synthetic.furniture import CLASSES

SHAPE_BATCH = {"cpu": 16, "cuda": 256}


@dataclass(frozen=True)
class Sensed:
    """What the 3D stream makes of B clouds. See `Pose` for all but the (B, 768) embeddings."""

    embeddings: np.ndarray
    ups: np.ndarray
    scenes: np.ndarray


@dataclass(frozen=True)
class Engine:
    model: Uni3DL
    encoder: Encoder
    runtime: Runtime

    def tensor(self, array: np.ndarray | Sequence[int]) -> torch.Tensor:
        tensor = torch.tensor(array, device=self.runtime.device)
        return tensor.float() if tensor.is_floating_point() else tensor

    @cached_property
    def classes(self) -> torch.Tensor:
        """(K, 768) embeddings of `CLASSES`, which the captioner's table already holds."""
        captioner = self.model.captioner
        return captioner.table[[captioner.vocabulary.tokens.index(name) for name in CLASSES]]

    @torch.no_grad()
    def sense(self, clouds: Sequence[np.ndarray], *, upright: bool) -> Sensed:
        """The 3D stream on (P, 3) clouds near the origin. Sparse ones have their points repeated."""
        stream, parts = self.model.stream, []
        points = self.tensor(
            np.stack([np.resize(cloud, (stream.config.shape_points, 3)) for cloud in clouds])
        )
        for some in points.split(SHAPE_BATCH[self.runtime.device.type]):
            batch = shape_batch(some, some.new_full((len(some),), upright, dtype=torch.bool), stream.config)
            with self.runtime.autocast():
                outputs = stream(batch, router.SHAPE_TASKS)
            assert outputs.pose
            parts.append((outputs.embedding, *outputs.pose))
        return Sensed(*(torch.cat(field).cpu().numpy() for field in zip(*parts, strict=True)))

    def see(self, renders: Sequence[np.ndarray]) -> np.ndarray:
        """The view stream."""
        return self.encoder.images(renders, self.model.view_adapter)

    @torch.no_grad()
    def fuse(self, shapes: np.ndarray, views: np.ndarray, sources: Sequence[int]) -> np.ndarray:
        return self.model.gate(self.tensor(shapes), self.tensor(views), self.tensor(sources)).cpu().numpy()

    @torch.no_grad()
    def uprightness(self, views: np.ndarray) -> np.ndarray:
        """See `PoseJudge`."""
        return self.model.pose_judge(self.tensor(views)).cpu().numpy()

    def familiarities(self, vectors: np.ndarray) -> np.ndarray:
        """(B,) likeness to the nearest word."""
        return (self.tensor(vectors) @ self.model.captioner.table.T).amax(dim=1).cpu().numpy()

    def prominences(self, vectors: np.ndarray) -> list[float]:
        """See `Analysis.prominence`."""
        return prominence(self.tensor(vectors), self.model.captioner.table).tolist()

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
