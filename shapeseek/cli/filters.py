"""The options that narrow a command down to some of the items."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from shapeseek.cli.opening import with_parameters
from shapeseek.cli.options import split_commas, split_tags

if TYPE_CHECKING:
    from shapeseek import Library
    from shapeseek.store.filters import Filter

_LARGEST = 2**62  # what a database's integers hold


def _quantity(text: str) -> int:
    """`1500`, `20k`, `1.5M` or `10MB`."""
    if (match := re.fullmatch(r"(\d{1,30}(?:\.\d+)?) ?([kmg]?)b?", text.lower())) is None:
        raise typer.BadParameter(f"{text} is not a number such as 1500, 20k or 1.5M.")
    return min(round(float(match[1]) * 1000 ** " kmg".index(match[2] or " ")), _LARGEST)


def _option(*names: str, help: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Filters", **settings)


def _bound(help: str) -> Any:
    return _option(help=help, parser=_quantity, metavar="N")


def _make_filter(
    *,
    folder: Annotated[str | None, _option(metavar="PATH", help="Only in this folder or archive.")] = None,
    kind: Annotated[Literal["shape", "scene"] | None, _option(help="Only of this kind.")] = None,
    formats: Annotated[
        list[str] | None, _option("--format", metavar="SUFFIX", help="Only these formats, as in stl,3mf.")
    ] = None,
    tags: Annotated[
        list[str] | None, _option("--tag", metavar="A,B", help="Only with all of these tags.")
    ] = None,
    min_size: Annotated[int | None, _bound("Smallest file size, as in 500kB.")] = None,
    max_size: Annotated[int | None, _bound("Largest file size, as in 20MB.")] = None,
    min_triangles: Annotated[int | None, _bound("Fewest triangles.")] = None,
    max_triangles: Annotated[int | None, _bound("Most triangles, as in 10k.")] = None,
    min_extent: Annotated[
        float | None, _option(metavar="X", help="Least length of the longest side, in the file's units.")
    ] = None,
    max_extent: Annotated[
        float | None, _option(metavar="X", help="Greatest length of the longest side.")
    ] = None,
) -> "Filter":
    from shapeseek.store.filters import Filter

    return Filter(
        folder=folder,
        kind=kind,
        formats=split_commas(",".join(formats or ())),
        tags=tags or (),
        min_size=min_size,
        max_size=max_size,
        min_triangles=min_triangles,
        max_triangles=max_triangles,
        min_extent=min_extent,
        max_extent=max_extent,
    )


def with_filter(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options in place of its keyword parameter `where`, which gets the `Filter`."""
    added = inspect.signature(_make_filter).parameters

    @functools.wraps(command)
    def run(library: "Library", **options: Any) -> None:
        options["tags"] = split_tags(library, options["tags"])
        where = _make_filter(**{name: options.pop(name) for name in added})
        command(library, where=where, **options)

    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "where"]
    return with_parameters(run, [*own, *added.values()])
