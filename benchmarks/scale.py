"""How a library answers at scale, each figure beside its baseline from the same run.

    python -m benchmarks.scale                  1M vectors, 100,000 files, 1,000 scenes: 4 GB of disk
    python -m benchmarks.scale search growth
    python -m benchmarks.scale --share 0.05

The rows are synthetic, and the model is the real one.
"""

import argparse
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.synthetic_rows import NOUNS, Clusters, InstantAnalyser, fill_library, synthetic_path
from shapeseek import Filter, Library
from shapeseek.analysis.analyser import Analyser
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.readers import read
from shapeseek.geometry.types import Geometry
from shapeseek.store import catalogue, schema
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.neighbours import Indexes
from shapeseek.synthetic.demo import write_demo

ADJECTIVES = ("red", "old", "tall", "round", "wooden", "small", "modern", "broken", "glass")
TEXTS = [f"a {adjective} {noun}" for adjective in ADJECTIVES for noun in NOUNS][:100]
QUERIES = TEXTS[::3]
AIMS = dict(zip(QUERIES, Clusters().queries(len(QUERIES)), strict=True))
FILTERS = {
    "no filter": Filter(),
    "one format (25%)": Filter(formats=["stl"]),
    "a range of triangle counts (5%)": Filter(max_triangles=599),
    "one tag (1%)": Filter(tags=["favourite"]),
    "one folder (1,000 items)": Filter(folder="/synthetic/set1"),
}

BARE_WALK = """
import os, sys
for folder, _, names in os.walk(sys.argv[1]):
    for name in names:
        os.stat(os.path.join(folder, name))
"""


class AimedAnalyser(Analyser):
    """Takes the real encoder's time, but answers with vectors that mean something among synthetic rows."""

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        super().embed_texts(texts)
        return np.stack([AIMS[text] for text in texts])


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work: Callable[..., object], inputs: Iterable[object]) -> float:
    return statistics.median(seconds(partial(work, one)) for one in inputs)


def report(work: str, took: float, baseline: str, baseline_took: float, more: str = "") -> None:
    print(f"| {work} | {took * 1000:,.0f} ms | {took / baseline_took:.2f}x {baseline} | {more} |", flush=True)


@cache
def unit_seconds() -> float:
    """One fp32 image in a batch of 12, through stock open_clip."""
    import open_clip
    import torch

    model = open_clip.create_model("hf-hub:timm/ViT-B-16-SigLIP2").eval()
    with torch.inference_mode():
        return median_seconds(model.encode_image, torch.rand(3, 12, 3, 224, 224)) / 12


def make_library(path: Path, **contents: int | str) -> float:
    """Returns how long the FAISS indexes took to build."""
    with closing(Database(path)) as database:
        fill_library(database, weights=Analyser().fingerprint, **contents)
        return seconds(Indexes(database).maintain)


def exact_top_ten(path: Path, where: Filter) -> list[set[str]]:
    aims = np.stack(list(AIMS.values()))
    paths, scores = [], []
    with closing(Database(path)) as database, database.read() as connection:
        for rows in catalogue.scan(connection, schema.embeddings.c.vector, where):
            paths += [row.path for row in rows]
            scores.append(aims @ unpack_vectors(row.vector for row in rows).T)
    return [{paths[place] for place in np.argsort(-row)[:10]} for row in np.hstack(scores)]


def search(path: Path, share: float) -> None:
    count = round(1_000_000 * share)
    built = make_library(path, shapes=count)
    analyser = AimedAnalyser()
    with Library(path, analyser=analyser) as library:
        library.search(QUERIES[0])
        for name, where in FILTERS.items():
            exact = exact_top_ten(path, where)  # first, since it also brings the rows into the disk cache
            ask = partial(library.search, where=where)
            first = seconds(partial(ask, QUERIES[0]))
            encoder, whole = [], []
            for text in QUERIES:  # in turns, so that both meet the same load on the machine
                encoder.append(seconds(partial(analyser.embed_texts, [text])))
                whole.append(seconds(partial(ask, text)))
            answers = library.search_many(QUERIES, where=where, words=False)
            pairs = zip(answers, exact, strict=True)
            recall = np.mean([len({hit.path for hit in hits} & best) / len(best) for hits, best in pairs])
            more = f"recall@10 {recall:.3f}; the first takes {first * 1000:,.0f} ms"
            report(f"search {count:,}, {name}", np.median(whole), "the encoder", np.median(encoder), more)
        size, faiss_size = library.status().disk_bytes / 1e6, (path / "items.faiss").stat().st_size / 1e6
    print(f"| build FAISS for {count:,} | {built:.0f} s | | {faiss_size:,.0f} MB of {size:,.0f} MB on disk |")


def rescan(path: Path, share: float) -> None:
    count, folder = round(100_000 * share), str(path / "models")
    for number in range(count):
        file = Path(synthetic_path(folder, number))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    make_library(path / "library", shapes=count, folder=folder)
    environment = os.environ | {"SHAPESEEK_LIBRARY": str(path / "library")}
    run = partial(subprocess.run, env=environment, check=True, capture_output=True)

    walk = median_seconds(run, [[sys.executable, "-c", BARE_WALK, folder]] * 5)
    for arguments in (["index", folder], ["status"], ["--help"]):
        took = median_seconds(run, [[sys.executable, "-m", "shapeseek", *arguments]] * 5)
        report(f"`shapeseek {arguments[0]}`, {count:,} unchanged files", took, "a bare walk", walk)


def label(path: Path, share: float) -> None:
    count, unit = round(100_000 * share), unit_seconds()
    make_library(path, shapes=count)
    with Library(path) as library:
        library.label(["warm"], where=Filter(tags=["favourite"]))
        report(f"label {count:,} with 100 names", seconds(lambda: library.label(TEXTS)), "a unit", unit)
        report(f"duplicates among {count:,}", seconds(library.duplicates), "a unit", unit)


def locate(path: Path, share: float) -> None:
    count = round(1000 * share)
    make_library(path, scenes=count)
    with Library(path) as library:
        library.locate("the door")
        took = median_seconds(library.locate, [f"the {noun} next to the window" for noun in NOUNS])
    report(f"locate in {count:,} scenes", took, "a unit", unit_seconds())


def write_stretched(folder: Path, shapes: Sequence[Geometry], count: int) -> Path:
    """The shapes in turn. No two files are alike, since copies would share an analysis."""
    for number, stretch in enumerate(np.random.default_rng(count).uniform(0.8, 1.2, (count, 3))):
        shape = shapes[number % len(shapes)]
        file = Path(synthetic_path(str(folder), number)).with_suffix(".ply")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(ply_bytes(replace(shape, vertices=shape.vertices * stretch)))
    return folder


def warm_indexing_seconds(make_analyser: Callable[[], Analyser], warm_up: Path, folder: Path) -> float:
    analyser = make_analyser()
    for files in (warm_up, folder):
        with Library(tempfile.mkdtemp(dir=folder.parent), analyser=analyser) as library:
            took = seconds(partial(library.index, files))
            assert library.count() == len(list(files.rglob("*.ply")))
    return took


def in_new_process(work: Callable[[], float]) -> tuple[float, float]:
    """Its result, and the most gigabytes that it and its workers held together, sampled 5 times a second."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        result, peak = pool.submit(work), 0
        while wait([result], timeout=0.2).not_done:
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))
        return result.result(), peak / 1e9


def growth(path: Path, share: float) -> None:
    """Ten times the files, with the model and then with nothing but the reading and the bookkeeping."""
    demo = [read(file).geometry for file in write_demo(path / "demo").shapes.values()][:12]
    triangle = [Geometry(np.eye(3), np.array([[0, 1, 2]], np.int32))]
    for name, make_analyser, shapes, size in [
        ("with the model", Analyser, demo, 60),
        ("without the model", InstantAnalyser, triangle, 10_000),
    ]:
        few = max(1, round(size * share))
        warm_up = write_stretched(path / name / "warm-up", shapes, len(shapes))
        timing = partial(warm_indexing_seconds, make_analyser, warm_up)
        (tenth, tenth_peak), (took, peak) = (
            in_new_process(partial(timing, write_stretched(path / name / str(count), shapes, count)))
            for count in (few, 10 * few)
        )
        peaks = f"peak {peak:.2f} GB, against {tenth_peak:.2f} GB"
        report(f"index {10 * few:,} files {name}", took, f"{few:,} files", tenth, peaks)


ROWS = {row.__name__: row for row in (rescan, label, locate, search, growth)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}")
    parser.add_argument("--share", type=float, default=1, help="run at this share of the full sizes")
    arguments = parser.parse_args()
    if not ROWS.keys() >= set(arguments.rows):
        parser.error(f"The rows are {', '.join(ROWS)}.")

    print(f"One unit is {unit_seconds() * 1000:.0f} ms.\n\n| Work | Time | Ratio | |\n|---|---|---|---|")
    for row in arguments.rows or ROWS:
        with tempfile.TemporaryDirectory() as scratch:
            ROWS[row](Path(scratch), arguments.share)


if __name__ == "__main__":
    main()
