"""The commands that put things into a library and take them out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from shapeseek.cli import options
from shapeseek.cli.display import note, print_json, progress_bar, report_failures, say
from shapeseek.cli.opening import with_library
from shapeseek.webui.phrases import counted, index_summary

if TYPE_CHECKING:
    from shapeseek import IndexReport, Library

_MOST_SCENES_NAMED = 20


@with_library
def index(
    library: "Library",
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PATH", help="Folders, archives or files. With none, rescan all earlier ones."
        ),
    ] = None,
    *,
    kind: Annotated[
        Literal["auto", "shape", "scene"], typer.Option("--as", help="What the files are.")
    ] = "auto",
    up: options.Up = "auto",
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Skip names such as '*_lod?.*'. Repeatable.")
    ] = None,
    root: options.Root = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the model on a Ray cluster.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Add 3D files and room scans to the library, or bring it up to date with them."""
    if not paths and (kind != "auto" or up != "auto" or exclude or root):
        raise typer.BadParameter(
            "--as, --up, --exclude and --root need a PATH. A rescan keeps the earlier ones."
        )
    try:
        with progress_bar() as progress:
            report = library.index(
                *paths or (), kind=kind, up=up, exclude=exclude or (), root=root, ray=ray, progress=progress
            )
    except KeyboardInterrupt:
        note("Stopped. What was finished is kept, and the same command goes on from there.")
        raise
    if as_json:
        print_json(report)
    else:
        _summarise(report, chose_kinds=kind == "auto")
    report_failures(report.failed)


def _summarise(report: "IndexReport", *, chose_kinds: bool) -> None:
    for line in index_summary(report).splitlines():
        say(line)
    if chose_kinds and report.scenes:
        say(f"Took {counted(len(report.scenes), 'file')} for scenes, and any others for shapes (see --as):")
        for path in report.scenes[:_MOST_SCENES_NAMED]:
            say(f"  {path}")
        if len(report.scenes) > _MOST_SCENES_NAMED:
            say("  ... and more: shapeseek list --kind scene")
    elif chose_kinds and report.indexed:
        say("Took them for shapes. For a room scan, use --as scene.")
    if report.warned:
        note(f"{counted(report.warned, 'file')} had warnings. To see them: shapeseek list --warnings")


@with_library
def import_descriptions(
    library: "Library",
    table: Annotated[Path, typer.Argument(metavar="CSV", help="With the columns path and description.")],
    *,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop these items' earlier descriptions.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Attach your own descriptions to items, for `search` and `describe` to use."""
    report = library.import_descriptions(table, replace=replace)
    if as_json:
        print_json(report)
    else:
        say(f"{report.imported:,} imported, {report.unchanged:,} unchanged, {len(report.failed):,} failed.")
    report_failures(report.failed)


@with_library
def remove(
    library: "Library",
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files or folders.")],
    *,
    as_json: options.Json = False,
) -> None:
    """Take items out of the library, also in later rescans. The files themselves stay."""
    removed = library.remove(*paths)
    if as_json:
        print_json({"removed": removed})
    else:
        say(f"Removed {counted(removed, 'item')}. To undo this, give the same path to `shapeseek index`.")
