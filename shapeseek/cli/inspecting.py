"""The command that shows how a file is read."""

from contextlib import closing
from typing import Annotated

import typer

from shapeseek.cli import options
from shapeseek.cli.display import print_facts, print_json, say


def inspect(
    file: Annotated[str, typer.Argument(metavar="FILE")],
    *,
    root: options.Root = None,
    up: options.Up = "auto",
    as_json: options.Json = False,
) -> None:
    """Show what is read from a file. Needs no model and no library."""
    from shapeseek.indexer.single import read_one
    from shapeseek.indexer.workers import Workers

    with closing(Workers()) as workers:
        reading = read_one(workers, file, root)
    geometry = reading.geometry
    facts = {
        "triangles": len(geometry.faces),
        "points": len(geometry.vertices),
        "extent": geometry.extent.tolist(),
        "has_colour": geometry.has_colour,
        "textures": len(geometry.textures),
        "up": geometry.up if up == "auto" else up,
    }
    if as_json:
        print_json(facts | {"warnings": reading.warnings})
        return
    extent = " x ".join(f"{side:.6g}" for side in geometry.extent)
    has_colour = "yes" if geometry.has_colour else "no"
    print_facts(facts | {"extent": extent, "has_colour": has_colour, "up": facts["up"] or "not declared"})
    for warning in reading.warnings:
        say(f"Warning: {warning}", fg="yellow")
