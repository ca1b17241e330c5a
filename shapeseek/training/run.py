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
from shapeseek.training.captioning import fit_captioner
from shapeseek.training.catalogue import find_entries
from shapeseek.training.gating import fit_gate, fit_scan_style, in_every_form
from shapeseek.training.labelled_scans import MixedPool, with_scans
from shapeseek.training.lessons import Lessons
from shapeseek.training.nouns import choose_vocabulary
from shapeseek.training.orientation import fit_orientation
from shapeseek.training.pack import Pack, to_int8
from shapeseek.training.prepare import prepare_pack
from shapeseek.training.prompting import fit_prompt_stage
from shapeseek.training.recipes import FINE_TUNING, RECIPES
from shapeseek.training.room_data import RoomPool
from shapeseek.training.stream_trainer import StreamTrainer

PACK = "pack.npz.xz"
VALIDATE_EVERY = 300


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
    """Processes that prepare the lessons."""
    seed: int = 0


def train(
    folders: Sequence[Path], out: Path, options: Options, encoder: Encoder | None = None
) -> dict[str, dict[str, float]]:
    """Write weights into `out`, carrying on from whatever an earlier run left there.

    Returns the 3D stream's validation figures before and after.
    """
    runtime = choose_runtime(options.device)
    encoder = encoder or FrozenEncoder(runtime)
    torch.manual_seed(options.seed)
    pack = _pack(folders, out, options, encoder)
    model = _starting_model(pack, options, encoder).to(runtime.device)

    recipe = RECIPES[options.scratch] if options.scratch else FINE_TUNING
    recipe = replace(recipe, steps=options.steps or recipe.steps)
    shapes = np.flatnonzero(~pack.held_out)
    if options.scans:
        pack, scans = with_scans(pack, out / PACK, options.scans, encoder)
        rooms: RoomPool = MixedPool(pack, shapes, out / "rooms", options.seed, scans)
        recipe = replace(recipe, distinct_rooms=max(recipe.distinct_rooms, 2 * len(scans)))
    else:
        rooms = RoomPool(pack, shapes, out / "rooms", options.seed)
        recipe = replace(recipe, rooms=recipe.rooms if rooms.stock else 0)
    trainer = StreamTrainer(
        model.stream,
        Lessons(pack, rooms, recipe, model.stream.config, options.seed),
        runtime,
        out / "stream.pt",
    )
    before = trainer.validate()
    _heavy_stage(trainer, options.workers)
    engine = Engine(model.eval(), encoder, runtime)
    if options.scratch:
        _light_stage(engine, trainer)
    fit_gate(engine, pack, *in_every_form(engine, pack, options.up), restyle=bool(options.scratch))
    model.save(out / FILE)
    return {"before": before, "after": trainer.validate()}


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
        model.captioner.embeddings.copy_(
            torch.from_numpy(to_int8(encoder.texts(model.captioner.vocabulary.tokens)))
        )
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
                figures = ", ".join(
                    f"{name} {value:.2f}" for name, value in (losses | trainer.validate()).items()
                )
                progress.console.print(f"Step {trainer.step}: {figures}")


def _light_stage(engine: Engine, trainer: StreamTrainer) -> None:
    """Each head's share of the work follows the length of the heavy stage."""
    model, pack, rooms = engine.model, trainer.pack, trainer.lessons.rooms
    random, steps = np.random.default_rng(trainer.lessons.seed), min(trainer.recipe.steps, 5000)
    numbers = range(min(trainer.recipe.distinct_rooms, 8 + steps, 1500))
    fit_orientation(model.orientation, pack, rooms, numbers, engine.runtime, 1 + steps * 4 // 5, random)
    fit_captioner(model.captioner, pack, 1 + steps // 4, random)
    classes = trainer.texts.cpu().numpy()
    fit_prompt_stage(model.prompt_stage, (rooms[n] for n in numbers), classes, 1 + steps // 4, random)
    fit_scan_style(engine, pack, (rooms[n] for n in numbers[:16]))
