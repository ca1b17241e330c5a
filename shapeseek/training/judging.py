"""Fits the pose judge: of three pictures of a shape, it should pick the upright one."""

import numpy as np
import torch

from shapeseek.analysis.engine import Engine
from shapeseek.geometry.pose import AXES, ROTATIONS
from shapeseek.model.pose_head import PoseJudge
from shapeseek.training.fitting import fit
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack
from shapeseek.training.sketches import Sketches

SHAPES_PER_STEP, BATCH = 4, 256
NOISE, SHRINKAGE = 0.045, 1.5e-3
"""Without these it learns the training shapes by heart."""


def see_poses(engine: Engine, pack: Pack, steps: int, workers: int, seed: int) -> torch.Tensor:
    """(N, 3, 768) views: of each shape upright, and in two wrong poses."""
    random = np.random.default_rng(seed)
    shapes = random.choice(len(pack), steps * SHAPES_PER_STEP, p=sampling_odds(pack))
    right = AXES.index("z")
    ups = random.choice(np.delete(range(len(AXES)), right), (len(shapes), 3))
    ups[:, 0] = right
    pictures = Sketches(pack, shapes.repeat(3), ROTATIONS[ups.ravel()], seed).drawn(workers)
    return engine.tensor(engine.see(pictures)).unflatten(0, (-1, 3))


def fit_pose_judge(judge: PoseJudge, poses: torch.Tensor, steps: int) -> None:
    def loss() -> torch.Tensor:
        views = poses[torch.randint(len(poses), (BATCH,))]
        doubt = -judge(views + NOISE * torch.randn_like(views)).log_softmax(dim=1)[:, 0].mean()
        return doubt + SHRINKAGE * sum(weights.square().sum() for weights in judge.parameters())

    fit("pose judge", judge, loss, steps, 3e-3)
