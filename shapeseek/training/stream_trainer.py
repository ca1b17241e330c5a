"""The heavy stage: trains the 3D stream on shapes and composed rooms together. It needs only the pack."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.data import DataLoader

from shapeseek.model import router
from shapeseek.model.device import Runtime
from shapeseek.model.inputs import CENTRE, Batch, Sample, collate
from shapeseek.model.stream import Stream3D
from shapeseek.synthetic.furniture import CLASSES
from shapeseek.training.lessons import Lesson, Lessons, RoomLesson
from shapeseek.training.losses import RoomTruth, matching_loss, room_losses
from shapeseek.training.optimiser import Optimiser
from shapeseek.training.pack import from_int8

CHECKPOINT_EVERY = 100


class StreamTrainer:
    def __init__(self, stream: Stream3D, lessons: Lessons, runtime: Runtime, checkpoint: Path) -> None:
        self.stream, self.lessons, self.runtime = stream.to(runtime.device), lessons, runtime
        self.pack, self.recipe, self.checkpoint = lessons.pack, lessons.recipe, checkpoint
        self.optimiser = Optimiser(stream, muon=self.recipe.muon)
        self.texts, self.views = (
            self._tensor(from_int8(v)) for v in (self.pack.text_vectors, self.pack.view_vectors)
        )
        self.step = 0
        if checkpoint.exists():
            self._resume()

    def run(self, workers: int = 0) -> Iterator[dict[str, float]]:
        """Train to the recipe's end, yielding each step's losses. `workers` processes prepare lessons."""
        steps, context = range(self.step, self.recipe.steps), "spawn" if workers else None
        for lesson in DataLoader(
            self.lessons, None, sampler=steps, num_workers=workers, multiprocessing_context=context
        ):
            torch.manual_seed(self.lessons.seed + self.step)
            self.stream.train()
            with sdpa_kernel(SDPBackend.MATH):  # the fused kernel's backward pass is slow on a CPU
                losses = self._learn_shapes(lesson) | self._learn_rooms(lesson.rooms)
            self.optimiser.step(self.recipe.rate * self.recipe.schedule(self.step, self.recipe.steps))
            self.step += 1
            if self.step % CHECKPOINT_EVERY == 0 or self.step == self.recipe.steps:
                self._save()
            yield losses

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        """How often a held-out shape picks its own name among the held-out names, by the 3D stream alone."""
        self.stream.eval()
        shapes = np.flatnonzero(self.pack.held_out)
        names, right = np.unique(self.pack.names[shapes], return_inverse=True)
        random, embeddings = np.random.default_rng(0), []
        for start in range(0, len(shapes), self.recipe.shapes):
            samples = self.lessons.shape_samples(shapes[start : start + self.recipe.shapes], random)
            with self.runtime.autocast():
                embeddings.append(
                    self.stream(self._batch(samples, of_shapes=True), router.RETRIEVAL).embedding
                )
        ranked = (torch.cat(embeddings) @ self.texts[names].T).argsort(descending=True).cpu().numpy()
        return {f"top-{k}": float((ranked[:, :k] == right[:, None]).any(axis=1).mean()) for k in (1, 5)}

    def _learn_shapes(self, lesson: Lesson) -> dict[str, float]:
        head = self.stream.matching_head
        with self.runtime.autocast():
            embeddings = self.stream(self._batch(lesson.samples, of_shapes=True), router.RETRIEVAL).embedding
            names = matching_loss(head, embeddings, self.texts, self._tensor(self.pack.names[lesson.shapes]))
            views = matching_loss(head, embeddings, self.views, self._tensor(lesson.shapes))
        (names + views).backward()
        return {"names": names.item(), "views": views.item()}

    def _learn_rooms(self, lessons: Sequence[RoomLesson]) -> dict[str, float]:
        if not lessons:
            return {}
        batch = self._batch([lesson.sample for lesson in lessons], of_shapes=False)
        truths = [self._truth(lesson) for lesson in lessons]
        with self.runtime.autocast():
            outputs = self.stream(batch, router.SCENE_TASKS, torch.stack([truth.seeds for truth in truths]))
        assert outputs.objects
        rooms = [
            room_losses(self.stream, outputs.objects, room, truth, self.texts[: len(CLASSES)])
            | {
                "contents": 1
                - torch.cosine_similarity(outputs.embedding[room], truth.phrases.sum(dim=0), dim=0)
            }
            for room, truth in enumerate(truths)
        ]
        losses = {name: torch.stack([room[name] for room in rooms]).mean() for name in rooms[0]}
        torch.stack(list(losses.values())).sum().backward()
        return {name: loss.item() for name, loss in losses.items()}

    def _truth(self, room: RoomLesson) -> RoomTruth:
        return RoomTruth(
            owners=self._tensor(room.owners),
            sizes=self._tensor(room.sizes).float(),
            centres=self._tensor(room.sample.descriptors[:, CENTRE]),
            classes=self._tensor(room.classes),
            phrases=self.texts[room.names],
            seeds=self._tensor(room.seeds),
        )

    def _batch(self, samples: Sequence[Sample], *, of_shapes: bool) -> Batch:
        return collate(samples, self.runtime.device, self.runtime.dtype, of_shapes=of_shapes)

    def _tensor(self, array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, device=self.runtime.device)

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
