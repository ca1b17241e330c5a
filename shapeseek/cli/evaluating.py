"""The commands that measure the model on data with known answers."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from shapeseek.cli import options
from shapeseek.cli.display import print_json, print_table, progress_bar, report_failures, say
from shapeseek.cli.help import Command, Group
from shapeseek.cli.opening import DeviceOption, WeightsOption, chosen_model

if TYPE_CHECKING:
    from shapeseek.evaluation.bench import Bench
    from shapeseek.evaluation.report import Report

SHAPE_VARIATIONS = ("turned", "stripped", "cloud", "mixed", "names")
SCENE_VARIATIONS = ("millimetres", "y-up", "offset")
_MOST_COLUMNS = 9

Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Use a seeded sample of this many.")]
VaryLimit = Annotated[int | None, typer.Option(min=1, metavar="N", help="Vary only this many of them.")]
Classes = Annotated[str, typer.Option(metavar="A,B,C", help="Also score with just these classes.")]

evaluate = typer.Typer(
    cls=Group, help="Measure accuracy on data whose answers you know.", no_args_is_help=True
)


@evaluate.command(cls=Command)
def shapes(
    context: typer.Context,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE",
            exists=True,
            help="A folder for each class, a CSV of path and name or description, or an NPZ of clouds.",
        ),
    ],
    *,
    up: options.Up = "auto",
    vary: Annotated[str, typer.Option(metavar="A,B", help=f"Any of {', '.join(SHAPE_VARIATIONS)}.")] = "",
    true_up: Annotated[
        Literal["x", "y", "z"], typer.Option(help="What variations take for up, if nothing else says.")
    ] = "y",
    classes: Classes = "",
    captions: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Mark captions by its path, description, noun, colour.")
    ] = None,
    root: Annotated[
        Path | None,
        typer.Option(metavar="DIR", exists=True, file_okay=False, help="Where paths start. Else at SOURCE."),
    ] = None,
    limit: Limit = None,
    vary_limit: VaryLimit = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    weights: WeightsOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Score search, zero-shot labels and captions, with the files' names hidden."""
    from shapeseek.evaluation.shape_sets import read_shape_set
    from shapeseek.evaluation.shapes import ShapeOptions, evaluate_shapes

    chosen = ShapeOptions(
        up=up,
        true_up=true_up,
        variations=_variations(vary, SHAPE_VARIATIONS),
        classes=options.split_commas(classes),
        captions=captions,
        limit=limit,
        vary_limit=vary_limit,
        seed=seed,
    )
    examples = read_shape_set(source, root)
    with _bench(context, weights, device) as bench:
        report = evaluate_shapes(bench, examples, chosen)
    _print_report(report, as_json)


@evaluate.command(cls=Command)
def scenes(
    context: typer.Context,
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", exists=True, file_okay=False, help="ScanNet v2, S3DIS, or NPZ files of scans."
        ),
    ],
    *,
    up: options.Up = "auto",
    vary: Annotated[str, typer.Option(metavar="A,B", help=f"Any of {', '.join(SCENE_VARIATIONS)}.")] = "",
    split: Annotated[Literal["train", "val"], typer.Option(help="Of ScanNet or S3DIS.")] = "val",
    classes: Classes = "",
    limit: Limit = None,
    vary_limit: VaryLimit = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    weights: WeightsOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Score segmentation, detection and locating by a sentence."""
    from shapeseek.datasets.layouts import open_scans
    from shapeseek.evaluation.scenes import SceneOptions, evaluate_scenes

    variations = _variations(vary, SCENE_VARIATIONS)
    chosen = SceneOptions(up=up, variations=variations, limit=limit, vary_limit=vary_limit, seed=seed)
    scans = open_scans(folder, split)
    scans = replace(scans, classes=tuple(options.split_commas(classes)) or scans.classes)
    with _bench(context, weights, device) as bench:
        report = evaluate_scenes(bench, scans, chosen)
    _print_report(report, as_json)


def _variations(text: str, known: Collection[str]) -> list[str]:
    wanted = list(dict.fromkeys(options.split_commas(text)))
    if not set(wanted).issubset(known):
        raise typer.BadParameter(f"--vary takes any of {', '.join(known)}, with commas between.")
    return wanted


@contextmanager
def _bench(context: typer.Context, weights: str | None, device: str) -> Iterator["Bench"]:
    from shapeseek.evaluation.bench import RememberingAnalyser, open_bench

    weights, device = chosen_model(context, weights, device)
    analyser = RememberingAnalyser(weights=weights, device=device)
    with progress_bar() as progress, open_bench(analyser, progress) as bench:
        yield bench


def _print_report(report: "Report", as_json: bool) -> None:
    if as_json:
        print_json(report)
    else:
        print_figures(report.figures)
    report_failures(report.failed)


def print_figures(rows: dict[str, dict[str, float]]) -> None:
    """A table for each group of rows that have the same figures, laid the way that keeps it narrow."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for row, figures in rows.items():
        groups.setdefault(tuple(figures), []).append(row)
    for number, (names, group) in enumerate(groups.items()):
        if number:
            say()
        table = [["", *names], *([row, *map(str, rows[row].values())] for row in group)]
        header, *body = table if len(names) <= _MOST_COLUMNS else zip(*table, strict=True)
        print_table(header, body)
