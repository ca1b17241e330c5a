"""How fast the model works, each figure beside its baseline from the same run.

    python -m benchmarks.speed                                  all but `floor`, on the demo's files
    python -m benchmarks.speed shapes cold --shapes DIR
    python -m benchmarks.speed room unet floor --room SCAN      in metres, with Z up

A unit is the time that stock open_clip takes for one fp32 image in a batch of 12.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.scale import median_seconds, report, seconds, unit_seconds
from shapeseek import Library
from shapeseek.analysis.analyser import Analyser
from shapeseek.analysis.views import posed
from shapeseek.geometry.camera import View
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.readers import read
from shapeseek.geometry.render import Renderer
from shapeseek.geometry.sampling import sample_surface, select_points
from shapeseek.geometry.types import Geometry, merge
from shapeseek.geometry.voxels import voxelise
from shapeseek.model.config import PRESETS
from shapeseek.model.device import choose_runtime
from shapeseek.model.download import ENCODER, encoder_file
from shapeseek.model.frozen import TOKENIZER
from shapeseek.model.level import Level
from shapeseek.model.point_encoder import PointEncoder
from shapeseek.store.records import Item
from shapeseek.synthetic.demo import write_demo

ROOM_POINTS, FLOOR_POINTS, POINTS_PER_FLOOR_ROOM = 150_000, 20_000_000, 1_000_000
USUAL_SHAPES, TUNED_SHAPES, COLD_RUNS = 12, 96, 3
QUERY = "a wooden chair"

# A child starts with its parent's peak memory, so a small process stands between.
MEASURED = """
import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps([time.perf_counter() - start, peak / 1e9]))
"""
STOCK_SEARCH = f"""
import sys, open_clip, tokenizers, torch
model = open_clip.create_model("hf-hub:{ENCODER}").eval()
tokens = tokenizers.Tokenizer.from_file(sys.argv[1]).compile().encode(sys.argv[2]).ids
with torch.inference_mode():
    model.encode_text(torch.tensor([(tokens + [0] * 64)[:64]]))
"""


@dataclass(frozen=True)
class Setting:
    scratch: Path
    shapes: Path
    room: Geometry
    unit: float
    share: float
    """Of the full sizes."""
    analyser: Analyser

    def new_library(self) -> Library:
        return Library(tempfile.mkdtemp(dir=self.scratch), analyser=self.analyser)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.share))

    def write(self, name: str, geometry: Geometry) -> Path:
        (path := self.scratch / f"{name}.ply").write_bytes(ply_bytes(geometry))
        return path


def run_python(*arguments: object) -> tuple[float, float]:
    """A new process's seconds, and the peak gigabytes of the largest process in it."""
    ran = subprocess.run(
        [sys.executable, "-c", MEASURED, *map(str, arguments)], capture_output=True, text=True
    )
    if ran.returncode:
        sys.exit(ran.stderr)
    took, peak = json.loads(ran.stdout)
    return took, peak


def stock_seconds(items: list[Item], views: int, dtype: torch.dtype) -> float:
    """For each shape: read it, draw it with our own renderer, and encode the views with stock open_clip."""
    import open_clip

    tower = open_clip.create_model(f"hf-hub:{ENCODER}").visual.eval().to(dtype)

    @torch.inference_mode()
    def embed(item: Item) -> None:
        renderer = Renderer(posed(read(item.path, root=item.root).geometry, item.up))
        pictures = np.stack([renderer(View(30 + 360 * n / views, 20)) for n in range(views)])
        tower((torch.from_numpy(pictures).permute(0, 3, 1, 2) / 127.5 - 1).to(dtype)).mean(dim=0)

    embed(items[0])
    return float(np.mean([seconds(lambda item=item: embed(item)) for item in items]))


def shapes(setting: Setting) -> None:
    setting.analyser.analyse([Geometry(np.eye(3), np.array([[0, 1, 2]], np.int32))])  # loads the model
    with setting.new_library() as library:
        through_api = seconds(lambda: library.index(setting.shapes))
        items = library.items()
    command = "-m", "shapeseek", "--library", setting.scratch / "by-command", "index", setting.shapes
    by_command, peak = run_python(*command)

    shuffled = np.random.default_rng(0).permutation(items).tolist()
    few, many = (shuffled[: setting.scaled(count)] for count in (USUAL_SHAPES, TUNED_SHAPES))
    tuned_dtype = choose_runtime("cpu").dtype  # a CPU without bf16 would only emulate it
    usual, tuned = stock_seconds(few, 12, torch.float32), stock_seconds(many, 4, tuned_dtype)
    report(f"a shape by 12 stock views in fp32, mean of {len(few)}", usual, "a unit", setting.unit)
    report(f"a shape by 4 stock views in {tuned_dtype}, mean of {len(many)}", tuned, "a unit", setting.unit)
    for way, took in (("the API", through_api), (f"a new process (peak {peak:.1f} GB)", by_command)):
        each = took / len(items)
        gains = f"{usual / each:.1f}x as fast as 12 views, {tuned / each:.1f}x as fast as 4"
        report(f"a shape of {len(items):,}, through {way}", each, "a unit", setting.unit, gains)


def resampled(room: Geometry, count: int, seed: int) -> Geometry:
    """Exactly `count` points. A cloud that has fewer repeats them, with a scanner's noise."""
    cloud = sample_surface(room, count, seed)
    cloud = select_points(cloud, np.arange(count) % len(cloud.vertices))
    return replace(cloud, vertices=cloud.vertices + np.random.default_rng(seed).normal(0, 0.002, (count, 3)))


def room(setting: Setting) -> None:
    count = setting.scaled(ROOM_POINTS)
    warm_up, timed = (setting.write(f"room{seed}", resampled(setting.room, count, seed)) for seed in (0, 1))
    with setting.new_library() as library:
        library.index(warm_up, kind="scene")
        took = seconds(lambda: library.index(timed, kind="scene"))
        found = f"{len(library.objects(timed))} objects"
    report(f"a room of {count:,} points", took, "a unit", setting.unit, found)


def unet(setting: Setting) -> None:
    config, runtime = PRESETS["paper"], choose_runtime("cpu")
    cells = voxelise(setting.room.vertices, config.scene_voxel)[0]
    cells = cells[: setting.scaled(len(cells))]
    network = PointEncoder(config.unet).eval()

    @torch.no_grad()
    def forward(features: torch.Tensor) -> None:
        with runtime.autocast():
            network(features, Level.of(torch.from_numpy(cells), torch.tensor(0))[0])

    took = median_seconds(forward, torch.rand(3, len(cells), config.unet.inputs).to(runtime.dtype))
    report(f"`paper` U-Net, {len(cells):,} voxels", took, "a unit", setting.unit, "kernel maps included")


def cold(setting: Setting) -> None:
    with setting.new_library() as library:
        library.index(write_demo(setting.scratch / "demo").folder)
    ours = "-m", "shapeseek", "--library", library.path, "search", QUERY
    stock = "-c", STOCK_SEARCH, encoder_file(TOKENIZER), QUERY
    runs = [(run_python(*ours), run_python(*stock)) for _ in range(setting.scaled(COLD_RUNS))]
    (took, peak), (stock_took, stock_peak) = np.median(runs, axis=0)
    memory = f"{peak:.2f} GB, {peak / stock_peak:.2f}x its memory"
    report("`shapeseek search` as a new process", took, "stock open_clip", stock_took, memory)


def floor(setting: Setting) -> None:
    """Copies of the room side by side, at a quarter of the full size and then at all of it."""
    step, each = setting.room.extent * [1, 1, 0] + [0.2, 0.2, 0], setting.scaled(POINTS_PER_FLOOR_ROOM)

    def index(rooms: int) -> tuple[float, float]:
        copies = (resampled(setting.room, each, seed) for seed in range(rooms))
        placed = [
            replace(one, vertices=one.vertices + step * [n % 5, n // 5, 0]) for n, one in enumerate(copies)
        ]
        scan, library = setting.write("floor", merge(placed)), setting.scratch / f"floor{rooms}"
        return run_python(
            "-m", "shapeseek", "--library", library, "index", scan, "--as", "scene", "--up", "z"
        )

    rooms = max(4, setting.scaled(FLOOR_POINTS // POINTS_PER_FLOOR_ROOM))
    (quarter, _), (took, peak) = index(rooms // 4), index(rooms)
    work = f"a floor of {rooms * each:,} points in {rooms} rooms"
    report(work, took, f"one of {rooms // 4 * each:,}", quarter, f"peak {peak:.1f} GB")


ROWS: dict[str, Callable[[Setting], None]] = {row.__name__: row for row in (shapes, room, unet, cold, floor)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--shapes", type=Path, metavar="DIR", help="a folder of models")
    parser.add_argument("--room", type=Path, metavar="SCAN", help="a scan of one room")
    parser.add_argument("--share", type=float, default=1, help="run at this share of the full sizes")
    arguments = parser.parse_args()
    if not ROWS.keys() >= set(arguments.rows):
        parser.error(f"The rows are {', '.join(ROWS)}.")

    unit = unit_seconds()
    print(f"One unit is {unit * 1000:.0f} ms.\n\n| Work | Time | Ratio | |\n|---|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        demo = write_demo(Path(scratch, "demo"))
        scan = read(arguments.room or demo.room).geometry
        setting = Setting(
            Path(scratch), arguments.shapes or demo.folder, scan, unit, arguments.share, Analyser()
        )
        for row in arguments.rows or [name for name in ROWS if name != "floor"]:
            ROWS[row](setting)


if __name__ == "__main__":
    main()
