"""The loop that every light-stage head is fitted with."""

from collections.abc import Callable

import torch
from rich.console import Console
from rich.progress import track
from torch import nn

from shapeseek.training.optimiser import Optimiser, hold_then_fade


def fit(name: str, module: nn.Module, loss: Callable[[], torch.Tensor], steps: int, rate: float) -> None:
    optimiser = Optimiser(module.requires_grad_().train())
    for step in track(range(steps), f"Fitting the {name}", console=Console(stderr=True)):
        loss().backward()
        optimiser.step(rate * hold_then_fade(step, steps))
    module.eval()
