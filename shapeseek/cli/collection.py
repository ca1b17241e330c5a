"""The commands that show and tidy what a library holds."""

from typing import TYPE_CHECKING, Annotated

import typer
from rich.filesize import decimal

from shapeseek.cli import options
from shapeseek.cli.display import explain_nothing, note, print_facts, print_json, print_table, say
from shapeseek.cli.filters import with_filter
from shapeseek.cli.opening import with_library
from shapeseek.webui.phrases import counted

if TYPE_CHECKING:
    from shapeseek import Filter, Library, Source


@with_library
@with_filter
def list_(
    library: "Library",
    *,
    warnings: Annotated[
        bool, typer.Option("--warnings", help="Only items with warnings, and those.")
    ] = False,
    as_json: options.Json = False,
    where: "Filter",
) -> None:
    """List the items with their captions and tags."""
    items = [item for item in library.items(where) if item.warnings or not warnings]
    if as_json:
        print_json(items)
    elif not items:
        explain_nothing(library, "No item has warnings.", where)
    elif warnings:
        for item in items:
            for warning in item.warnings:
                say(f"{item.path}: {warning}")
    else:
        rows = [(item.kind, item.caption, ", ".join(item.tags) or "-", item.path) for item in items]
        print_table(("kind", "caption", "tags", "path"), rows)


@with_library
def tag(
    library: "Library",
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Items or folders. With none, list all tags."),
    ] = None,
    *,
    add: Annotated[list[str] | None, typer.Option("--add", "-a", metavar="A,B", help="Tags to add.")] = None,
    remove: Annotated[
        list[str] | None, typer.Option("--remove", "-r", metavar="A,B", help="Tags to take off.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Add or remove tags, which follow a file when it moves."""
    if bool(paths) != bool(add or remove):
        raise typer.BadParameter("Give paths together with --add or --remove, as in: tag chair.obj --add oak")
    if paths:
        added, removed = options.split_tags(library, add), options.split_tags(library, remove)
        tagged = library.tag(*paths, add=added, remove=removed)
        if as_json:
            print_json({"tagged": tagged})
        else:
            say(f"Changed the tags of {counted(tagged, 'item')}.")
    elif as_json:
        print_json(library.tags())
    elif tags := library.tags():
        print_table(("items", "tag"), [(f"{count:,}", name) for name, count in tags.items()])
    else:
        explain_nothing(library, "Nothing is tagged yet. Try: shapeseek tag FILE --add TAG")


@with_library
def status(library: "Library", *, as_json: options.Json = False) -> None:
    """Show what the library holds, where it came from and what failed."""
    state = library.status()
    if as_json:
        print_json(state)
        return
    print_facts(
        {
            "library": state.library,
            "shapes": f"{state.shapes:,}",
            "scenes": f"{state.scenes:,}, with {counted(state.objects, 'object')}",
            "descriptions": f"{state.descriptions:,}",
            "formats": ", ".join(f"{name} {count:,}" for name, count in state.formats.items()) or "-",
            "on disk": decimal(state.disk_bytes),
        }
    )
    sections = {
        "Indexed": [_as_typed(source) for source in state.sources],
        "Removed by hand": list(state.ignored),
        "Failed": [f"{failure.path}: {failure.reason}" for failure in state.failed],
    }
    for heading, lines in sections.items():
        if lines:
            say()
            say(heading, bold=True)
        for line in lines:
            say(f"  {line}")
    if state.outdated:
        note(f"{counted(state.outdated, 'item')} came from other weights. To refresh them: shapeseek index")
    elif not state.sources:
        note("To fill it: shapeseek index FOLDER")


def _as_typed(source: "Source") -> str:
    chosen = [("--as", source.kind), ("--up", source.up), *(("--exclude", p) for p in source.exclude)]
    return " ".join([source.path, *(f"{option} {value}" for option, value in chosen if value != "auto")])
