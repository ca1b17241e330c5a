"""What each training step learns from. A lesson depends only on the seed and the step."""

from dataclasses import dataclass

import numpy as np
from torch.utils.data import Dataset

from shapeseek.model.config import Config
from shapeseek.model.inputs import Sample, scene_sample, shape_sample
from shapeseek.training.pack import Pack
from shapeseek.training.recipes import Recipe
from shapeseek.training.room_data import Room, RoomPool, augmented
from shapeseek.training.shape_data import augmented_cloud, sampling_odds


@dataclass(frozen=True)
class RoomLesson:
    sample: Sample
    owners: np.ndarray
    """As in `Room`, like `classes` and `names`."""
    classes: np.ndarray
    names: np.ndarray
    sizes: np.ndarray
    """(S,) points in each segment."""
    seeds: np.ndarray
    """(Q,) segment of each query."""


@dataclass(frozen=True)
class Lesson:
    shapes: np.ndarray
    """(B,) rows of the pack."""
    samples: list[Sample]
    rooms: list[RoomLesson]


class Lessons(Dataset[Lesson]):
    def __init__(self, pack: Pack, rooms: RoomPool, recipe: Recipe, config: Config, seed: int) -> None:
        self.pack, self.rooms, self.recipe, self.config, self.seed = pack, rooms, recipe, config, seed
        self.odds = sampling_odds(pack)

    def __getitem__(self, step: int) -> Lesson:
        random = np.random.default_rng([self.seed, step, 1])
        shapes = random.choice(len(self.pack), self.recipe.shapes, p=self.odds)
        samples = self.shape_samples(shapes, random)
        # Composing a room costs more than learning from it, so new ones join one a step.
        numbers = random.integers(min(self.recipe.distinct_rooms, 8 + step), size=self.recipe.rooms)
        return Lesson(
            shapes, samples, [self._room(augmented(self.rooms[n], random), random) for n in numbers]
        )

    def shape_samples(self, shapes: np.ndarray, random: np.random.Generator) -> list[Sample]:
        clouds = (augmented_cloud(self.pack, shape, self.config.shape_points, random) for shape in shapes)
        return [shape_sample(cloud, self.config) for cloud in clouds]

    def _room(self, room: Room, random: np.random.Generator) -> RoomLesson:
        # Every instance gets a seed, and then small ones get more than their share.
        order = np.argsort(
            random.exponential(size=len(room.owners)) * np.bincount(room.owners)[room.owners] ** 0.5
        )
        firsts = order[np.unique(room.owners[order], return_index=True)[1]]
        seeds = np.resize(np.concatenate([firsts, order[~np.isin(order, firsts)]]), self.config.queries)
        sample, sizes = scene_sample(room.cloud, self.config), np.bincount(room.cloud.segments)
        return RoomLesson(sample, room.owners, room.classes, room.names, sizes, seeds)
