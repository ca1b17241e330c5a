"""How long and how fast each preset is trained."""

from collections.abc import Callable
from dataclasses import dataclass

from shapeseek.model.config import Preset
from shapeseek.training.optimiser import hold_then_fade, paper_decay


@dataclass(frozen=True)
class Recipe:
    steps: int
    shapes: int
    """In each step, like `rooms`."""
    rooms: int
    distinct_rooms: int
    rate: float
    schedule: Callable[[int, int], float]
    muon: bool


RECIPES: dict[Preset, Recipe] = {
    "compact": Recipe(5000, 64, 3, 2800, 3e-3, hold_then_fade, muon=True),
    "paper": Recipe(50_000, 12, 8, 20_000, 1e-4, paper_decay, muon=False),
}
FINE_TUNING = Recipe(200, 48, 2, 100, 4e-4, hold_then_fade, muon=True)
