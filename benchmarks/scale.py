"""How a library answers at scale, each figure beside its baseline from the same run.

    python -m benchmarks.scale            1M vectors, 100,000 files, 1,000 scenes: 4 GB of disk and of memory
    python -m benchmarks.scale --share 0.05

The rows are synthetic, and the model is the real one.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.synthetic_rows import NOUNS, Clusters, fill_library, synthetic_path
from shapeseek import Filter, Library
from shapeseek.analysis.analyser import Analyser
from shapeseek.store import catalogue, schema
from shapeseek.store.columns import unpack_vectors
from shapeseek.store.database import Database
from shapeseek.store.neighbours import Indexes

ADJECTIVES = ("red", "old", "tall", "round", "wooden", "small", "modern", "broken", "glass")
TEXTS = [f"a {adjective} {noun}" for adjective in ADJECTIVES for noun in NOUNS][:100]
QUERIES = TEXTS[::3]
AIMS = dict(zip(QUERIES, Clusters().queries(len(QUERIES)), strict=True))
FILTERS = {
    "no filter": Filter(),
    "one format (25%)": Filter(formats=["stl"]),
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
    return statistics.median(seconds(lambda one=one: work(one)) for one in inputs)


def report(work: str, took: float, baseline: str, baseline_took: float, more: str = "") -> None:
    print(f"| {work} | {took * 1000:,.0f} ms | {took / baseline_took:.2f}x {baseline} | {more} |", flush=True)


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


def search(path: Path, count: int) -> None:
    built = make_library(path, shapes=count)
    analyser = AimedAnalyser()
    with Library(path, analyser=analyser) as library:
        library.search(QUERIES[0])
        for name, where in FILTERS.items():
            first = seconds(lambda where=where: library.search(QUERIES[0], where=where))
            encoder, whole = [], []
            for text in QUERIES:  # in turns, so that both meet the same load on the machine
                encoder.append(seconds(lambda text=text: analyser.embed_texts([text])))
                whole.append(seconds(lambda text=text, where=where: library.search(text, where=where)))
            answers = library.search_many(QUERIES, where=where, words=False)
            pairs = zip(answers, exact_top_ten(path, where), strict=True)
            recall = np.mean([len({hit.path for hit in hits} & best) / len(best) for hits, best in pairs])
            more = f"recall@10 {recall:.3f}; the first takes {first * 1000:,.0f} ms"
            report(f"search {count:,}, {name}", np.median(whole), "the encoder", np.median(encoder), more)
        size, faiss_size = library.status().disk_bytes / 1e6, (path / "items.faiss").stat().st_size / 1e6
    print(f"| build FAISS for {count:,} | {built:.0f} s | | {faiss_size:,.0f} MB of {size:,.0f} MB on disk |")


def rescan_and_label(path: Path, count: int, unit: float) -> None:
    folder = str(path / "models")
    for number in range(count):
        file = Path(synthetic_path(folder, number))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    make_library(path / "library", shapes=count, folder=folder)

    def process_seconds(*arguments: str) -> float:
        command, environment = (
            [sys.executable, *arguments],
            os.environ | {"SHAPESEEK_LIBRARY": str(path / "library")},
        )
        return median_seconds(
            lambda _: subprocess.run(command, env=environment, check=True, capture_output=True), range(5)
        )

    walk = process_seconds("-c", BARE_WALK, folder)
    for arguments in (["index", folder], ["status"], ["--help"]):
        took = process_seconds("-m", "shapeseek", *arguments)
        report(f"`shapeseek {arguments[0]}`, {count:,} unchanged files", took, "a bare walk", walk)

    with Library(path / "library") as library:
        library.label(["warm"], where=Filter(tags=["favourite"]))
        report(f"label {count:,} with 100 names", seconds(lambda: library.label(TEXTS)), "a unit", unit)
        report(f"duplicates among {count:,}", seconds(library.duplicates), "a unit", unit)


def locate(path: Path, count: int, unit: float) -> None:
    make_library(path, scenes=count)
    with Library(path) as library:
        library.locate("the door")
        took = median_seconds(library.locate, [f"the {noun} next to the window" for noun in NOUNS])
    report(f"locate in {count:,} scenes", took, "a unit", unit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--share", type=float, default=1, help="run at this share of the full sizes")
    share = parser.parse_args().share
    unit = unit_seconds()
    print(f"One unit is {unit * 1000:.0f} ms.\n\n| Work | Time | Ratio | |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        rescan_and_label(Path(scratch, "rescan"), round(100_000 * share), unit)
        locate(Path(scratch, "locate"), round(1000 * share), unit)
        search(Path(scratch, "search"), round(1_000_000 * share))


if __name__ == "__main__":
    main()
