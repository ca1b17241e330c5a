"""Fits the orientation head on shapes and rooms, turned every way."""

from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.geometry.pose import UPRIGHT, yaw
from shapeseek.geometry.sampling import sample_surface
from shapeseek.model.device import Runtime
from shapeseek.model.orientation import POINTS, OrientationHead
from shapeseek.training.fitting import fit
from shapeseek.training.pack import Pack
from shapeseek.training.room_data import RoomPool
from shapeseek.training.shape_data import sampling_odds

SHAPES, ROOMS = 104, 24
"""In each step."""


def fit_orientation(
    head: OrientationHead,
    pack: Pack,
    rooms: RoomPool,
    numbers: Sequence[int],
    runtime: Runtime,
    steps: int,
    random: np.random.Generator,
) -> None:
    """`numbers` are the rooms of the pool to use."""
    clouds = [sample_surface(pack.mesh(shape), POINTS, random).vertices for shape in range(len(pack))]
    clouds += [rooms[number].cloud.points for number in numbers]
    points = np.stack(
        [cloud[np.resize(random.permutation(len(cloud)), POINTS)].astype(np.float32) for cloud in clouds]
    )
    points = (points - points.mean(axis=1, keepdims=True)) / np.ptp(points, axis=1).max(axis=1)[:, None, None]
    odds, lying = sampling_odds(pack), np.stack(list(UPRIGHT.values()))

    def loss() -> torch.Tensor:
        chosen = np.concatenate(
            [random.choice(len(pack), SHAPES, p=odds), len(pack) + random.integers(len(numbers), size=ROOMS)]
        )
        is_room, ups = chosen >= len(pack), random.integers(len(lying), size=len(chosen))
        askew = random.random(len(chosen)) < np.where(is_room, 0.7, 0.4)
        turns = np.stack(
            [
                yaw(turn)
                for turn in np.where(
                    askew, random.uniform(0, 360, len(chosen)), 90 * random.integers(4, size=len(chosen))
                )
            ]
        )
        stretches = random.uniform(0.8, 1.25, (len(chosen), 3, 1))
        stretches[:, 0] *= random.choice([-1, 1], (len(chosen), 1))
        matrices = (stretches * turns @ lying[ups]).astype(np.float32)
        # Sparse clouds reach the head with their points repeated.
        rows = np.arange(POINTS) % random.choice([POINTS, POINTS, POINTS // 2])
        batch = torch.from_numpy(points[chosen][:, rows]) @ torch.from_numpy(matrices)
        with runtime.autocast():
            logits = head(batch.to(runtime.device))
        up_loss = F.cross_entropy(
            logits[:, :-1], torch.tensor(ups, device=runtime.device), label_smoothing=0.02
        )
        return up_loss + F.binary_cross_entropy_with_logits(logits[:, -1], logits.new_tensor(is_room))

    fit("orientation head", head, loss, steps, 4e-3)
