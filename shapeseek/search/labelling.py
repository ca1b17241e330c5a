"""Zero-shot labels for stored items."""

import csv
import gc
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from sqlalchemy import Connection

from shapeseek.analysis.analyser import Analyser
from shapeseek.search.results import Labelled, LabelScore
from shapeseek.store import catalogue
from shapeseek.store.columns import unpack_directions
from shapeseek.store.filters import Filter
from shapeseek.store.schema import embeddings

CSV_START = "path,label,score,confident,other_labels\r\n".encode("utf-8-sig")  # Excel needs the BOM


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Half a million results hold no cycle, and looking for one would take most of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_cycle_collection()
def label_items(
    connection: Connection, analyser: Analyser, labels: Sequence[str], k: int, where: Filter
) -> list[Labelled]:
    label_vectors = analyser.embed_labels(labels)
    names = np.array(labels, object)
    labelled: list[Labelled] = []
    for rows in catalogue.scan(connection, embeddings.c.vector, where):
        paths, vectors = zip(*rows, strict=True)
        probabilities, confident = analyser.label_probabilities(unpack_directions(vectors), label_vectors)
        best = np.argsort(-probabilities, axis=1)[:, :k]
        scores = np.take_along_axis(probabilities, best, axis=1)
        ranked = zip(names[best].tolist(), scores.tolist(), strict=True)
        best_labels = [tuple(map(LabelScore, own_names, own_scores)) for own_names, own_scores in ranked]
        labelled += map(Labelled, paths, best_labels, confident.tolist())
    return sorted(labelled, key=lambda item: item.path)


def labels_csv(labelled: Iterable[Labelled]) -> bytes:
    """One row an item, which a spreadsheet opens as text and never as a formula."""
    table = io.StringIO()
    writer = csv.writer(table)
    for item in labelled:
        best, *others = item.labels
        other_labels = "; ".join(f"{other.label} {other.score:.3f}" for other in others)
        cells = (item.path, best.label, f"{best.score:.4f}", str(item.confident).lower(), other_labels)
        writer.writerow(f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) else cell for cell in cells)
    return CSV_START + table.getvalue().encode(errors="replace")
