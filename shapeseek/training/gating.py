"""Fits the gate and the calibration on shapes that neither stream has been trained on."""

import numpy as np
import torch
import torch.nn.functional as F

from shapeseek.model.fusion import USUAL_LABELS, Calibration
from shapeseek.training.fitting import fit
from shapeseek.training.held_out import HeldOut
from shapeseek.training.odds import sampling_odds
from shapeseek.training.pack import Pack

REFUSED = 0.1
"""The share of right names that score too low to be confident."""


def fit_gate(held_out: HeldOut) -> None:
    gate, calibration, answers = held_out.model.gate, held_out.model.calibration, held_out.answers
    sharpness = calibration.sharpness.item()
    fit("gate", gate, lambda: F.cross_entropy(sharpness * held_out.scores(), answers), 200, 0.05)
    _calibrate(calibration, held_out.scores().detach(), answers)


def sample_shapes(calibration: Calibration, pack: Pack, random: np.random.Generator) -> None:
    """Choose the shapes that labels' handicaps are measured on, as often as they were trained on."""
    odds, count = sampling_odds(pack), len(calibration.shapes)
    chosen = random.choice(len(pack), count, replace=bool(np.count_nonzero(odds) < count), p=odds)
    calibration.shapes.copy_(torch.from_numpy(pack.view_vectors[chosen]))


def _calibrate(calibration: Calibration, scores: torch.Tensor, answers: torch.Tensor) -> None:
    """On label lists of a usual length, with the right name first."""
    others = torch.rand_like(scores).scatter(1, answers[:, None], 2).argsort(dim=1)[:, :-1]
    listed = scores.gather(1, torch.cat([answers[:, None], others[:, : USUAL_LABELS - 1]], dim=1))
    first = torch.zeros_like(answers)
    fit("calibration", calibration, lambda: F.cross_entropy(calibration.sharpness * listed, first), 200, 0.3)
    calibration.floor.data = listed[:, 0].quantile(REFUSED)
