"""Asking a library about shapes, and marking its answers."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from shapeseek.evaluation.bench import Bench
from shapeseek.evaluation.report import Figures, percentages
from shapeseek.evaluation.shape_sets import Example
from shapeseek.metrics.ranking import recall_at

Shelf = dict[str, Example]
"""The files of one library under test, by path."""

DEPTHS = (1, 5)


def retrieval(
    bench: Bench, shelf: Shelf, *, sought: Collection[str] | None = None, words: bool = False
) -> Figures:
    """Text to shape: each distinct text is one query, and any shape that it belongs to is right.

    With `sought`, only those files are asked for. Their namesakes are then neither right nor wrong.
    """
    owners = defaultdict(set)
    for path, example in shelf.items():
        for text in example.texts:
            owners[text].add(path)
    wanted = set(shelf if sought is None else sought)
    right = {text: paths & wanted for text, paths in owners.items() if paths & wanted}
    neutral = [owners[text] - wanted for text in right]
    depth = max(DEPTHS) + max(map(len, neutral))
    answers = bench.library.search_many(list(right), k=depth, where=bench.only(shelf), words=words)
    rankings = [
        [hit.path for hit in hits if hit.path not in namesakes]
        for hits, namesakes in zip(answers, neutral, strict=True)
    ]
    shares = {f"R@{k}": recall_at(k, rankings, list(right.values())) for k in DEPTHS}
    return {"queries": len(right)} | percentages(shares)


def labelling(bench: Bench, shelf: Shelf, labels: Sequence[str]) -> Figures:
    """Shape to text. A shape that failed, or that was taken for a scene, gets no label and is wrong."""
    labelled = bench.library.label(labels, k=max(DEPTHS), where=bench.only(shelf))
    given = {item.path: [label.label for label in item.labels] for item in labelled}
    rankings, right = [given.get(path, []) for path in shelf], [example.texts for example in shelf.values()]
    shares = {f"top-{k}": recall_at(k, rankings, right) for k in DEPTHS}
    shares["right kind"] = len(given) / len(shelf)
    return {"shapes": len(shelf), "labels": len(labels)} | percentages(shares)


def mixed_thirds(bench: Bench, shelves: dict[str, Shelf]) -> dict[str, Figures]:
    """Each form's recall in a library that holds every shape in one of the forms, and among its own kind.

    The shelves list the same shapes in the same order. The thirds take turns, so that every shape is
    sought in every form, and the figures are the means over the turns.
    """
    forms = [list(shelf.items()) for shelf in shelves.values()]
    turns: dict[str, list[Figures]] = defaultdict(list)
    for turn in range(len(forms)):
        thirds = [dict(form[(turn + n) % len(forms) :: len(forms)]) for n, form in enumerate(forms)]
        mixed = {path: example for third in thirds for path, example in third.items()}
        for (name, shelf), third in zip(shelves.items(), thirds, strict=True):
            if third:
                turns[f"third {name}, mixed library"].append(retrieval(bench, mixed, sought=third))
                turns[f"third {name}, own kind"].append(retrieval(bench, shelf, sought=third))
    return {row: _pooled(figures) for row, figures in turns.items()}


def _pooled(turns: list[Figures]) -> Figures:
    queries = [turn["queries"] for turn in turns]
    recalls = {f"R@{k}": round(fmean([turn[f"R@{k}"] for turn in turns], queries), 1) for k in DEPTHS}
    return {"queries": sum(queries)} | recalls
