"""A whole training run: the pack, the heavy stage, then the light one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from rich.console import Console
from rich.progress import Progress

from shapeseek.analysis.engine import Engine
from shapeseek.errors import ShapeseekError
from shapeseek.geometry.types import Axis
from shapeseek.model.config import Preset
from shapeseek.model.device import choose_runtime
from shapeseek.model.frozen import Encoder, FrozenEncoder
from shapeseek.model.point_encoder import load_mask3d_backbone
from shapeseek.model.uni3dl import Uni3DL
from shapeseek.model.weights import FILE, find_weights
from shapeseek.training.adapting import fit_view_adapter
from shapeseek.training.captioning import fit_captioner
from shapeseek.training.catalogue import find_entries
from shapeseek.training.gating import fit_gate, sample_shapes
from shapeseek.training.held_out import HeldOut
from shapeseek.training.judging import fit_pose_judge, see_poses
from shapeseek.training.labelled_scans import MixedPool, with_scans
from shapeseek.training.nouns import choose_vocabulary
from shapeseek.training.pack import Pack, to_int8
from shapeseek.training.prepare import prepare_pack
from shapeseek.training.prompting import fit_prompt_stage
from shapeseek.training.recipes import FINE_TUNING, RECIPES
from shapeseek.training.room_data import RoomPool
from shapeseek.training.stream_trainer import StreamTrainer

PACK = "pack.npz.xz"
VALIDATE_EVERY, MOST_LIGHT_STEPS = 300, 1250


@dataclass(frozen=True, kw_only=True)
class Options:
    scratch: Preset | None = None
    """Start this preset from nothing. By default `weights` are fine-tuned."""
    weights: str | Path | None = None
    backbone: Path | None = None
    """A Mask3D checkpoint to start the `paper` U-Net from."""
    steps: int | None = None
    hold_out: Collection[str] = ()
    scans: Sequence[Path] = ()
    """Folders of labelled scans, which then make up half of the rooms."""
    up: Axis = "y"
    """For files that do not say."""
    wordnet: Path = Path("/usr/share/wordnet")
    device: str = "auto"
    workers: int = 0
    """Processes that compose rooms and draw pictures."""
    seed: int = 0


@dataclass(frozen=True)
class Validation:
    """The whole model's figures on the held-out shapes."""

    held_out: int
    before: dict[str, float]
    after: dict[str, float]


def train(folders: Sequence[Path], out: Path, options: Options, encoder: Encoder | None = None) -> Validation:
    """Write weights into `out`, carrying on from whatever an earlier run left there."""
    runtime = choose_runtime(options.device)
    encoder = encoder or FrozenEncoder(runtime)
    torch.manual_seed(options.seed)
    pack = _pack(folders, out, options, encoder)
    model = _starting_model(pack, options, encoder).to(runtime.device)

    recipe = RECIPES[options.scratch] if options.scratch else FINE_TUNING
    recipe = recipe.for_a_cpu() if runtime.device.type == "cpu" else recipe
    shapes = np.flatnonzero(~pack.held_out)
    if options.scans:
        pack, scans = with_scans(pack, out / PACK, options.scans, encoder)
        pool: RoomPool = MixedPool(pack, shapes, out / "rooms", options.seed, scans)
    else:
        pool = RoomPool(pack, shapes, out / "rooms", options.seed)
    rooms = recipe.rooms if pool.stock or options.scans else 0
    recipe = replace(recipe, steps=options.steps or recipe.steps, rooms=rooms)

    engine = Engine(model.eval(), encoder, runtime)
    before = HeldOut(engine, pack, options.up).figures()
    trainer = StreamTrainer(model.stream, pack, pool, recipe, runtime, out / "stream.pt")
    _heavy_stage(trainer, options.workers)
    fit_view_adapter(model.eval().view_adapter, encoder, pack, recipe, options.workers, options.seed)
    if options.scratch:
        _fit_small_heads(engine, trainer, options.workers)
    held_out = HeldOut(engine, pack, options.up)
    fit_gate(held_out)
    model.save(out / FILE)
    return Validation(held_out.count, before, held_out.figures())


def _pack(folders: Sequence[Path], out: Path, options: Options, encoder: Encoder) -> Pack:
    out.mkdir(parents=True, exist_ok=True)
    entries = find_entries(folders)
    if not (out / PACK).exists():
        prepare_pack(entries, encoder, up=options.up, hold_out=options.hold_out).save(out / PACK)
    pack = Pack.load(out / PACK)
    if not {str(entry.path) for entry in entries}.issuperset(pack.paths):
        raise ShapeseekError(f"{out} holds a run on other files. Choose another folder for this one.")
    return pack


def _starting_model(pack: Pack, options: Options, encoder: Encoder) -> Uni3DL:
    if options.scratch:
        model = Uni3DL(options.scratch, choose_vocabulary(pack, options.wordnet))
        words = encoder.texts(model.captioner.vocabulary.tokens)
        model.captioner.embeddings.copy_(torch.from_numpy(to_int8(words)))
    else:
        model = Uni3DL.load(find_weights(options.weights)).requires_grad_()
    if options.backbone:
        load_mask3d_backbone(model.stream.point_encoder, options.backbone)
    return model


def _heavy_stage(trainer: StreamTrainer, workers: int) -> None:
    with Progress(console=Console(stderr=True)) as progress:
        task = progress.add_task("Training the 3D stream", total=trainer.recipe.steps, completed=trainer.step)
        for losses in trainer.run(workers):
            progress.advance(task)
            if trainer.step % VALIDATE_EVERY == 0:
                figures = (f"{name} {value:.2f}" for name, value in (losses | trainer.validate()).items())
                progress.console.print(f"Step {trainer.step}: {', '.join(figures)}")


def _fit_small_heads(engine: Engine, trainer: StreamTrainer, workers: int) -> None:
    """A shortened heavy stage shortens this too."""
    model, pack, pool = engine.model, trainer.pack, trainer.rooms.pool
    random, steps = np.random.default_rng(pool.seed), min(1 + trainer.step // 3, MOST_LIGHT_STEPS)
    rooms = (pool[number] for number in trainer.rooms.in_use(trainer.step))
    fit_pose_judge(model.pose_judge, see_poses(engine, pack, steps, workers, pool.seed), steps)
    fit_captioner(model.captioner, pack, steps, random)
    fit_prompt_stage(model.prompt_stage, rooms, trainer.targets.texts.cpu().numpy(), steps, random)
    sample_shapes(model.calibration, pack, random)
