"""The command that tries everything on generated files."""

import functools
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapeseek.cli.display import box_text, note, print_table, progress_bar, report_failures, say
from shapeseek.cli.opening import with_library
from shapeseek.cli.ui import Browser, Port, open_app

if TYPE_CHECKING:
    from shapeseek import Library
    from shapeseek.synthetic.demo import Demo

_SEARCHES = ("a red sports car", "something to drink coffee from", "a musical instrument", "a bath toy")
_LABELS = ("furniture", "vehicle", "plant", "tableware", "tool", "toy")
_SENTENCES = ("the blue sofa", "the chair next to the table", "the potted plant")


def _away_from_the_users_library(command: Callable[..., None]) -> Callable[..., None]:
    """Only an option, never the environment, can point the command at a library other than its own."""

    @functools.wraps(command)
    def run(context: typer.Context, **options: Any) -> None:
        from platformdirs import user_data_path

        os.environ.pop("SHAPESEEK_DATABASE", None)
        context.obj["library"] = context.obj["library"] or user_data_path("shapeseek", False) / "demo"
        command(context, **options)

    return run


@_away_from_the_users_library
@with_library
def demo(
    library: "Library",
    *,
    ui: Annotated[bool, typer.Option(help="Open the web app afterwards.")] = True,
    port: Port = None,
    browser: Browser = True,
) -> None:
    """Try it on generated shapes and a room, in a library of their own."""
    from shapeseek.synthetic.demo import write_demo

    made = write_demo(library.path / "demo")
    note(f"Made {len(made.shapes)} shapes and a room scan in {made.folder.parent}.")
    with progress_bar() as progress:
        report_failures(library.index(made.folder, kind="shape", up="z", progress=progress).failed)
        report_failures(library.index(made.room, kind="scene", up="z", progress=progress).failed)
    for show in (_show_search, _show_describe, _show_label, _show_locate):
        show(library, made)
    say()
    if ui:
        open_app(library, browser, port=port)
    else:
        note(f'To look around: shapeseek ui --library "{library.path}"')


def _heading(text: str) -> None:
    say()
    say(text, fg="cyan")


def _show_search(library: "Library", made: "Demo") -> None:
    from shapeseek import Filter

    _heading("Search. The files' names are only numbers.")
    shows = {str(path): name for name, path in made.shapes.items()}
    answers = library.search_many(_SEARCHES, k=1, where=Filter(folder=made.folder))
    rows = [
        (text, Path(best.path).name, shows.get(best.path, ""))
        for text, (best,) in zip(_SEARCHES, answers, strict=True)
    ]
    print_table(("asked for", "found", "which is the"), rows)


def _show_describe(library: "Library", made: "Demo") -> None:
    _heading("Describe")
    rows = [(name, library.describe(made.shapes[name]).caption) for name in ("sofa", "teapot", "aeroplane")]
    print_table(("shape", "caption"), rows)


def _show_label(library: "Library", made: "Demo") -> None:
    _heading(f"Label with: {', '.join(_LABELS)}")
    best = {item.path: item.labels[0] for item in library.label(_LABELS, k=1)}
    chosen = [(name, best[str(made.shapes[name])]) for name in ("bed", "truck", "fir tree", "hammer")]
    print_table(("shape", "label"), [(name, f"{one.label} {one.score:.0%}") for name, one in chosen])


def _show_locate(library: "Library", made: "Demo") -> None:
    _heading("Locate in the room")
    rows = [
        (text, found.caption, box_text(found.box))
        for text in _SENTENCES
        for found in library.locate(text, scene=made.room, k=1)
    ]
    print_table(("asked for", "found", "box in metres"), rows)
