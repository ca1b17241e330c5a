"""The rooms of each training step. They depend only on the seed and the step."""

from typing import NamedTuple

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import Dataset

from shapeseek.model.config import Config
from shapeseek.model.inputs import Points, scene_points
from shapeseek.training.losses import RoomTruth
from shapeseek.training.recipes import Recipe
from shapeseek.training.room_data import Room, RoomPool, augmented

FIRST_ROOMS, IN_USE = 8, 1000


class RoomLesson(NamedTuple):
    points: Points
    truth: RoomTruth
    glimpses: torch.Tensor
    """(B, P, 3): as few of each room's points as a shape has."""


class RoomLessons(Dataset[RoomLesson]):
    def __init__(self, pool: RoomPool, recipe: Recipe, config: Config) -> None:
        self.pool, self.recipe, self.config = pool, recipe, config

    def in_use(self, step: int) -> range:
        """Composing a room costs more than learning from it, so a few join each step as the oldest leave."""
        made = FIRST_ROOMS + int(step * self.recipe.new_rooms)
        return range(max(made - IN_USE, 0), made)

    def __getitem__(self, step: int) -> RoomLesson:
        random = np.random.default_rng([self.pool.seed, step, 1])
        numbers = random.choice(self.in_use(step), self.recipe.rooms)
        rooms = [augmented(self.pool[number], random) for number in numbers]
        truths = (self._truth(room, random) for room in rooms)
        glimpses = [random.choice(room.cloud.points, self.config.shape_points) for room in rooms]
        return RoomLesson(
            scene_points([room.cloud for room in rooms]),
            RoomTruth(*(pad_sequence(list(field), batch_first=True) for field in zip(*truths, strict=True))),
            torch.from_numpy(np.stack(glimpses)),
        )

    def _truth(self, room: Room, random: np.random.Generator) -> tuple[torch.Tensor, ...]:
        # Every instance gets a seed, and then small ones get more than their share.
        crowding = np.bincount(room.owners)[room.owners] ** 0.5
        order = np.argsort(random.exponential(size=len(room.owners)) * crowding)
        firsts = order[np.unique(room.owners[order], return_index=True)[1]]
        seeds = np.resize(np.concatenate([firsts, order[~np.isin(order, firsts)]]), self.config.queries)
        sizes = np.bincount(room.cloud.segments).astype(np.float32)
        return tuple(map(torch.from_numpy, (room.owners, sizes, room.classes, room.names, seeds)))
