"""The heavy stage: trains the 3D stream on shapes and composed rooms together. It needs only the pack."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader

from shapeseek.model import router
from shapeseek.model.device import Runtime
from shapeseek.model.inputs import CENTRE, scene_batch, shape_batch
from shapeseek.model.stream import Outputs, Stream3D
from shapeseek.training.clouds import sometimes, spun, toppled
from shapeseek.training.losses import RoomTruth, mean_where, pose_losses, room_losses
from shapeseek.training.optimiser import Optimiser
from shapeseek.training.pack import Pack
from shapeseek.training.recipes import Recipe
from shapeseek.training.room_data import RoomPool
from shapeseek.training.room_lessons import RoomLesson, RoomLessons
from shapeseek.training.shape_lessons import ShapeLessons
from shapeseek.training.targets import Targets

CHECKPOINT_EVERY = 100

Losses = dict[str, torch.Tensor]


class StreamTrainer:
    def __init__(
        self, stream: Stream3D, pack: Pack, pool: RoomPool, recipe: Recipe, runtime: Runtime, checkpoint: Path
    ) -> None:
        self.stream, self.pack, self.recipe = stream.to(runtime.device), pack, recipe
        self.runtime, self.checkpoint = runtime, checkpoint
        self.shapes = ShapeLessons(pack, stream.config.shape_points, runtime.device)
        self.rooms = RoomLessons(pool, recipe, stream.config)
        self.optimiser = Optimiser(stream, muon=recipe.muon)
        self.targets = Targets(pack, runtime.device)
        self.step = 0
        if checkpoint.exists():
            self._resume()

    def run(self, workers: int = 0) -> Iterator[Losses]:
        """Train to the recipe's end, yielding each step's losses. `workers` processes prepare the rooms."""
        for rooms in self._room_lessons(workers):
            torch.manual_seed(self.rooms.pool.seed + self.step)
            self.stream.train()
            # The fused kernels are slow to go backward on a CPU, and to plan for each new size on a GPU.
            with sdpa_kernel(SDPBackend.MATH):
                losses = self._shape_losses(rooms) | (self._room_losses(rooms) if rooms else {})
            torch.stack(list(losses.values())).sum().backward()
            self.optimiser.step(self.recipe.rate * self.recipe.schedule(self.step, self.recipe.steps))
            self.step += 1
            if self.step % CHECKPOINT_EVERY == 0 or self.step == self.recipe.steps:
                self._save()
                self.rooms.pool.forget(self.rooms.in_use(self.step).start)
            yield {name: loss.detach() for name, loss in losses.items()}

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """How often a held-out shape picks its own name among the held-out names, by the 3D stream alone."""
        self.stream.eval()
        shapes = np.flatnonzero(self.pack.held_out)
        names, right = np.unique(self.pack.names[shapes], return_inverse=True)
        embeddings = [
            self._read_shapes(clouds, clouds.new_ones(len(clouds), dtype=torch.bool)).embedding
            for clouds in self.shapes.plain(shapes).split(self.recipe.shapes)
        ]
        scores = torch.cat(embeddings) @ self.targets.texts[names].T
        ranked = scores.argsort(descending=True).cpu().numpy()
        return {f"top-{k}": float((ranked[:, :k] == right[:, None]).any(axis=1).mean()) for k in (1, 5)}

    def _room_lessons(self, workers: int) -> Iterable[RoomLesson | None]:
        steps = range(self.step, self.recipe.steps)
        if not self.recipe.rooms:
            return [None] * len(steps)
        return DataLoader(
            self.rooms,
            batch_size=None,
            sampler=steps,
            num_workers=workers,
            multiprocessing_context="spawn" if workers else None,
            pin_memory=self.runtime.device.type == "cuda",
        )

    def _shape_losses(self, rooms: RoomLesson | None) -> Losses:
        """Glimpses of the rooms go along with the shapes, so that the pose head learns to tell them apart."""
        lesson = self.shapes.draw(self.recipe.shapes)
        glimpses = (rooms.glimpses if rooms else lesson.clouds[:0]).to(self.runtime.device)
        glimpses, room_ups = toppled(spun(glimpses, sometimes(0.7, glimpses)), sometimes(1, glimpses))
        upright = F.pad(lesson.upright, (0, len(glimpses)))
        is_room = F.pad(torch.zeros_like(lesson.upright), (0, len(glimpses)), value=True)
        outputs = self._read_shapes(torch.cat([lesson.clouds, glimpses]), upright)

        embeddings = outputs.embedding[: len(lesson.clouds)]
        pose = mean_where(~upright, pose_losses(outputs, torch.cat([lesson.ups, room_ups]), is_room))
        return self.targets.losses(self.stream.matching_head, embeddings, lesson.shapes) | {"pose": pose}

    def _room_losses(self, rooms: RoomLesson) -> Losses:
        batch = scene_batch(rooms.points, self.stream.config, self.runtime.device)
        truth = RoomTruth(*(field.to(self.runtime.device) for field in rooms.truth))
        with self.runtime.autocast():
            outputs = self.stream(batch, router.SCENE_TASKS, truth.seeds)
        return room_losses(self.stream, outputs, batch.descriptors[..., CENTRE], truth, self.targets.texts)

    def _read_shapes(self, clouds: torch.Tensor, upright: torch.Tensor) -> Outputs:
        batch = shape_batch(clouds, upright, self.stream.config)
        with self.runtime.autocast():
            return self.stream(batch, router.SHAPE_TASKS)

    def _save(self) -> None:
        partial = self.checkpoint.with_suffix(".partial")
        optimisers = [part.state_dict() for part in self.optimiser.parts]
        torch.save({"step": self.step, "stream": self.stream.state_dict(), "optimisers": optimisers}, partial)
        partial.replace(self.checkpoint)

    def _resume(self) -> None:
        saved = torch.load(self.checkpoint, map_location=self.runtime.device, weights_only=True)
        self.step = saved["step"]
        self.stream.load_state_dict(saved["stream"])
        for part, state in zip(self.optimiser.parts, saved["optimisers"], strict=True):
            part.load_state_dict(state)
