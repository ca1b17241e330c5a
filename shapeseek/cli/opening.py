"""The options that choose a library and a model, which may stand before or after the verb."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

_PANEL = "Library and model"

LibraryOption = Annotated[
    Path | None,
    typer.Option(
        "--library",
        metavar="DIR",
        help="The library's folder. Else $SHAPESEEK_LIBRARY, else one in your data directory.",
        rich_help_panel=_PANEL,
    ),
]
DatabaseOption = Annotated[
    str | None,
    typer.Option(
        "--database",
        metavar="URL",
        help="Keep the rows in PostgreSQL. Else $SHAPESEEK_DATABASE.",
        rich_help_panel=_PANEL,
    ),
]
WeightsOption = Annotated[
    str | None,
    typer.Option(
        "--weights", metavar="DIR|ID", help="Other weights: a folder or a hub id.", rich_help_panel=_PANEL
    ),
]
DeviceOption = Annotated[
    str, typer.Option("--device", metavar="NAME", help="auto, cpu, cuda, cuda:1 ...", rich_help_panel=_PANEL)
]

_OPTIONS = [
    inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
    for name, annotation, default in [
        ("library", LibraryOption, None),
        ("database", DatabaseOption, None),
        ("weights", WeightsOption, None),
        ("device", DeviceOption, "auto"),
    ]
]
_CONTEXT = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context)


def with_library(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options in place of its first parameter, which gets the open `Library`."""

    @functools.wraps(command)
    def run(context: typer.Context, **options: Any) -> None:
        from shapeseek.library import Library

        chosen = dict(context.obj)
        for option in _OPTIONS:
            if (value := options.pop(option.name)) != option.default:
                chosen[option.name] = value
        with Library(chosen.pop("library"), **chosen) as library:
            command(library, **options)

    _, *own = inspect.signature(command).parameters.values()
    return with_parameters(run, [*own, *_OPTIONS, _CONTEXT])


def chosen_model(context: typer.Context, weights: str | None, device: str) -> tuple[str | None, str]:
    """For a command that opens no library: its own two options, or else those before the verb."""
    return weights or context.obj["weights"], context.obj["device"] if device == "auto" else device


def with_parameters(
    function: Callable[..., None], parameters: list[inspect.Parameter]
) -> Callable[..., None]:
    """Set what Typer takes the function's parameters to be."""
    function.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function
