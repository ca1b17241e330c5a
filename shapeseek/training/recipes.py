"""How long and how fast each preset is trained."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from shapeseek.model.config import Preset
from shapeseek.training.optimiser import hold_then_fade, paper_decay


@dataclass(frozen=True, kw_only=True)
class Recipe:
    steps: int
    shapes: int
    """In each step, like `rooms` and `new_rooms`."""
    rooms: int
    new_rooms: float
    rate: float
    schedule: Callable[[int, int], float] = hold_then_fade
    muon: bool = True
    pictures: int = 128
    """In each of the view adapter's steps, which are a fifth as many."""
    names: float = 0.15
    """The adapter's weight for matching a shape's name, beside matching its views."""

    def for_a_cpu(self) -> "Recipe":
        """With steps that take about a second, and fit in a laptop's memory."""
        return replace(
            self,
            shapes=min(self.shapes, 64),
            rooms=min(self.rooms, 3),
            new_rooms=min(self.new_rooms, 0.5),
            pictures=min(self.pictures, 16),
        )


RECIPES: dict[Preset, Recipe] = {
    "compact": Recipe(steps=4000, shapes=768, rooms=20, new_rooms=3, rate=3e-3),
    "paper": Recipe(
        steps=50_000, shapes=12, rooms=8, new_rooms=0.4, rate=1e-4, schedule=paper_decay, muon=False
    ),
}
FINE_TUNING = Recipe(steps=200, shapes=64, rooms=2, new_rooms=0.5, rate=4e-4, pictures=16, names=1)
