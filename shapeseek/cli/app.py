"""The `shapeseek` command: its verbs, and what becomes of an error."""

import atexit
import gc
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from shapeseek.cli import collection, demo, evaluating, indexing, inspecting, scenes, shapes, training, ui
from shapeseek.cli.display import warn
from shapeseek.cli.help import Command, Group
from shapeseek.cli.opening import DatabaseOption, DeviceOption, LibraryOption, WeightsOption
from shapeseek.errors import ShapeseekError

app = typer.Typer(
    name="shapeseek",
    cls=Group,
    help="Search 3D models and room scans by sentence, photo or shape.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Web app": [demo.demo, ui.ui],
    "Build a library": [indexing.index, indexing.import_descriptions, indexing.remove, inspecting.inspect],
    "Shapes": [shapes.search, shapes.describe, shapes.label, shapes.duplicates],
    "Scenes": [scenes.locate, scenes.segment, scenes.export],
    "Look after it": [collection.list_, collection.tag, collection.status],
    "Model": [training.train],
}
for panel, commands in _PANELS.items():
    for command in commands:
        name = command.__name__.rstrip("_").replace("_", "-")
        app.command(name, cls=Command, rich_help_panel=panel)(command)
app.add_typer(evaluating.evaluate, name="evaluate", rich_help_panel="Model")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"shapeseek {version('shapeseek')}")
        raise typer.Exit


@app.callback()
def _before_the_verb(
    context: typer.Context,
    library: LibraryOption = None,
    database: DatabaseOption = None,
    weights: WeightsOption = None,
    device: DeviceOption = "auto",
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    context.obj = {"library": library, "database": database, "weights": weights, "device": device}


def main() -> None:
    # Imports and rows make many objects and no garbage: searching them for cycles slows a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (ShapeseekError, OSError) as error:
        warn(str(error))
        sys.exit(1)
