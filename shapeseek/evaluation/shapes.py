"""Evaluating on shapes: retrieval, zero-shot labels and captions, as saved and in variations."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from shapeseek.errors import ShapeseekError
from shapeseek.evaluation.bench import Bench
from shapeseek.evaluation.captions import References, caption_figures, read_references
from shapeseek.evaluation.hiding import hidden_copy
from shapeseek.evaluation.report import AS_SAVED, THOSE_VARIED, Figures, Report
from shapeseek.evaluation.shape_scores import Shelf, labelling, mixed_thirds, retrieval
from shapeseek.evaluation.shape_sets import Example, ShapeSet, plain
from shapeseek.evaluation.variations import SHAPE_FORMS
from shapeseek.geometry.export import ply_bytes
from shapeseek.geometry.readers import Reading
from shapeseek.geometry.types import Axis
from shapeseek.store.records import Failure, UpOption

MIXED_FORMS = (AS_SAVED, "stripped", "cloud")
UPRIGHT_FORMS = (AS_SAVED, "cloud")
"""These keep the set's up axis, so the library may be told it."""


@dataclass(frozen=True, kw_only=True)
class ShapeOptions:
    up: UpOption = "auto"
    """What the library is told."""
    true_up: Axis = "y"
    """What variations turn about, if neither `up` nor the file says."""
    variations: Collection[str] = ()
    """Keys of `SHAPE_FORMS`, "mixed" or "names"."""
    classes: Sequence[str] = ()
    """A subset to score as well, with only its own labels to choose from."""
    captions: Path | None = None
    limit: int | None = None
    vary_limit: int | None = None
    seed: int = 0


def evaluate_shapes(bench: Bench, shapes: ShapeSet, options: ShapeOptions) -> Report:
    classes = _checked(shapes, options)
    references = options.captions and read_references(options.captions, shapes.root)
    if references and references.descriptions.keys().isdisjoint(one.origin for one in shapes.examples):
        raise ShapeseekError(
            f"{options.captions} describes none of the shapes. Paths start at {shapes.root}."
        )

    shelves = _write_forms(bench, shapes, options)
    for form, shelf in shelves.items():
        bench.index(filter(_was_written, shelf), up=options.up if form in UPRIGHT_FORMS else "auto")
    saved = shelves[AS_SAVED]
    paired = dict(islice(saved.items(), options.vary_limit))
    rows = shelves | ({THOSE_VARIED: paired} if len(paired) < len(saved) else {})

    figures = {}
    for row, shelf in rows.items():
        figures[row] = labelling(bench, shelf, shapes.texts) | retrieval(bench, shelf)
        if subset := {path: one for path, one in shelf.items() if not set(classes).isdisjoint(one.texts)}:
            figures[f"{row}, {len(classes)} classes"] = labelling(bench, subset, classes)
    if "mixed" in options.variations:
        alike = shelves | {AS_SAVED: paired}
        figures |= mixed_thirds(bench, {form: alike[form] for form in MIXED_FORMS})
    if "names" in options.variations:
        figures |= _with_words(bench, saved, shapes.root, options.up)
    if references:
        figures |= _descriptions(bench, shelves, references)
    return Report(figures, tuple(dict.fromkeys(bench.failed)))


def _checked(shapes: ShapeSet, options: ShapeOptions) -> list[str]:
    """Refuses what cannot work before the model has run, and returns the subset's classes."""
    classes = list(dict.fromkeys(map(plain, options.classes)))
    if unknown := sorted(set(classes).difference(shapes.texts)):
        raise ShapeseekError(f"The set has no class called {', '.join(unknown)}.")
    if "names" in options.variations and shapes.examples[0].cloud is not None:
        raise ShapeseekError("The clouds of an NPZ have no file names. Leave out the variation `names`.")
    return classes


def _write_forms(bench: Bench, shapes: ShapeSet, options: ShapeOptions) -> dict[str, Shelf]:
    """Each shape is read once, and written in every form that some figure needs."""
    needed = {*options.variations, *(MIXED_FORMS if "mixed" in options.variations else ())}
    forms = [AS_SAVED, *(form for form in SHAPE_FORMS if form in needed)]
    shelves: dict[str, Shelf] = {form: {} for form in forms}
    for number, example in enumerate(shapes.shuffled(options.seed)[: options.limit]):
        own_forms = forms if options.vary_limit is None or number < options.vary_limit else forms[:1]
        try:
            paths = list(_write(bench, example, shapes.root, own_forms, options, number))
        except ShapeseekError as error:
            reason = str(error).removeprefix(f"{example.origin} cannot be read. ")
            bench.failed.append(Failure(example.origin, reason))
            paths = [bench.new_path(example.origin) for _ in own_forms]
        for form, path in zip(own_forms, paths, strict=True):
            shelves[form][str(path)] = example
    return shelves


def _write(
    bench: Bench, example: Example, root: Path, forms: Sequence[str], options: ShapeOptions, number: int
) -> Iterator[Path]:
    if example.cloud is None:
        reading = bench.library.read(example.origin, root=root)
    else:
        reading = Reading(example.cloud, warnings=(), side_files=())
    shape = reading.geometry
    up = (shape.up or options.true_up) if options.up == "auto" else options.up
    for form in forms:
        if form == AS_SAVED and example.cloud is None:
            yield hidden_copy(bench, example.origin, reading.side_files)
            continue
        random = np.random.default_rng([options.seed, number])
        path = bench.new_path(example.origin)  # a PLY, which declares no up axis
        path.write_bytes(ply_bytes(shape if form == AS_SAVED else SHAPE_FORMS[form](shape, up, random)))
        yield path


def _was_written(path: str) -> bool:
    return Path(path).exists()


def _with_words(bench: Bench, hidden: Shelf, root: Path, up: UpOption) -> dict[str, Figures]:
    """The library knows the originals by their content, so the model does not run again."""
    named = {example.origin: example for example in hidden.values()}
    bench.index((example.origin for path, example in hidden.items() if _was_written(path)), up=up, root=root)
    return {
        "word search, meaningless names": retrieval(bench, hidden, words=True),
        "word search, real names": retrieval(bench, named, words=True),
    }


def _descriptions(bench: Bench, shelves: dict[str, Shelf], references: References) -> dict[str, Figures]:
    """Captions against the descriptions, and the descriptions as queries among all the shapes."""
    figures = {}
    for form, shelf in shelves.items():
        described = {
            path: replace(example, texts=tuple(references.descriptions.get(example.origin, ())))
            for path, example in shelf.items()
        }
        given = {item.path: item.caption for item in bench.library.items(bench.only(shelf))}
        if captions := {one.origin: given.get(path, "") for path, one in described.items() if one.texts}:
            marks = caption_figures(captions, references)
            figures[f"{form}, descriptions"] = marks | retrieval(bench, described)
    return figures
