"""The command that trains the model."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from shapeseek.cli import options
from shapeseek.cli.display import note, print_json, print_table, say
from shapeseek.cli.opening import DeviceOption, WeightsOption, chosen_model


def train(
    context: typer.Context,
    folders: Annotated[
        list[Path],
        typer.Argument(
            metavar="FOLDER...",
            exists=True,
            file_okay=False,
            help="Models named by an index.csv (path, name), or else by their folders or files.",
        ),
    ],
    *,
    out: Annotated[
        Path, typer.Option(metavar="DIR", file_okay=False, help="For the weights. A run left there goes on.")
    ],
    scratch: Annotated[
        Literal["compact", "paper"] | None, typer.Option(help="Train this preset from nothing.")
    ] = None,
    backbone: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, dir_okay=False, help="A Mask3D checkpoint, for `paper`."),
    ] = None,
    steps: Annotated[int | None, typer.Option(min=1, metavar="N", help="Else the preset's own.")] = None,
    hold_out: Annotated[
        str, typer.Option(metavar="A,B", help="Names of folders to validate on. Else every eighth file.")
    ] = "",
    scans: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="DIR", exists=True, file_okay=False, help="ScanNet v2, S3DIS or NPZ scans. Repeatable."
        ),
    ] = None,
    up: Annotated[
        Literal["x", "y", "z"], typer.Option(case_sensitive=False, help="For models that do not say.")
    ] = "y",
    wordnet: Annotated[
        Path, typer.Option(metavar="DIR", help="The nouns of captions, for --scratch.")
    ] = Path("/usr/share/wordnet"),
    workers: Annotated[int, typer.Option(min=0, metavar="N", help="Processes that compose rooms.")] = 1,
    seed: options.Seed = 0,
    as_json: options.Json = False,
    weights: WeightsOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Fine-tune the model on your own named models and labelled scans, or train it from nothing."""
    weights, device = chosen_model(context, weights, device)
    if scratch and weights:
        raise typer.BadParameter("--scratch starts from nothing, so it takes no --weights.")
    from shapeseek.training import run

    chosen = run.Options(
        scratch=scratch,
        weights=weights,
        backbone=backbone,
        steps=steps,
        hold_out=options.split_commas(hold_out),
        scans=scans or (),
        up=up,
        wordnet=wordnet,
        device=device,
        workers=workers,
        seed=seed,
    )
    try:
        validation = run.train(folders, out, chosen)
    except KeyboardInterrupt:
        note("Stopped. The same command goes on from the last checkpoint.")
        raise
    if as_json:
        print_json({"weights": str(out.absolute()), **asdict(validation)})
        return
    figures = {"before": validation.before, "after": validation.after}
    rows = [(when, *(f"{share:.1%}" for share in shares.values())) for when, shares in figures.items()]
    print_table((f"{validation.held_out} held-out shapes", *validation.after), rows)
    if not scratch and sum(validation.after.values()) <= sum(validation.before.values()):
        say("The figures did not rise, so the weights that you started from may serve you better.")
    say(f"Wrote the weights. To use them: shapeseek --weights {out.absolute()} index")
