"""Marking captions against a CSV of descriptions, with or without the nouns and colours to accept."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from shapeseek.errors import ShapeseekError
from shapeseek.evaluation.report import Figures, percentages
from shapeseek.evaluation.shape_sets import texts_by_path
from shapeseek.geometry.palette import COLOUR_NAMES
from shapeseek.metrics.captions import bleu_1, rouge_l, words

ALTERNATIVES = "|"


@dataclass(frozen=True)
class References:
    """Each by the shape's path."""

    descriptions: dict[str, list[str]]
    nouns: dict[str, list[str]]
    colours: dict[str, list[str]]


def read_references(table: Path, root: Path) -> References:
    def accepted(*columns: str) -> dict[str, list[str]]:
        cells = texts_by_path(table, root, columns)
        return {
            path: [" ".join(words(one)) for cell in own for one in cell.split(ALTERNATIVES) if words(one)]
            for path, own in cells.items()
        }

    if not (descriptions := texts_by_path(table, root, ["description"])):
        raise ShapeseekError(f"{table} has nothing in a column headed description. Add one.")
    return References(descriptions, accepted("noun"), accepted("colour", "color"))


def caption_figures(captions: dict[str, str], references: References) -> Figures:
    """`captions` are by path, and each of them has a description."""
    colour_words = {*COLOUR_NAMES, *(word for listed in references.colours.values() for word in listed)}
    checks = {
        "noun": [
            any(f" {noun} " in f" {' '.join(words(captions[path]))} " for noun in nouns)
            for path, nouns in references.nouns.items()
            if path in captions
        ],
        "colour": [
            _first_among(captions[path], colour_words) in colours
            for path, colours in references.colours.items()
            if path in captions
        ],
        "says a colour": [_first_among(caption, colour_words) is not None for caption in captions.values()],
    }
    said, expected = list(captions.values()), [references.descriptions[path] for path in captions]
    shares = {name: sum(passed) / len(passed) for name, passed in checks.items() if passed}
    shares |= {"BLEU-1": bleu_1(said, expected), "ROUGE-L": rouge_l(said, expected)}
    return {"captions": len(said)} | percentages(shares)


def _first_among(caption: str, wanted: Collection[str]) -> str | None:
    return next((word for word in words(caption) if word in wanted), None)
