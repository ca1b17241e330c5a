"""The commands that open the web app."""

import functools
import os
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapeseek.cli.display import box_text, note, print_table, report_failures, say
from shapeseek.cli.indexing import progress_bar
from shapeseek.cli.opening import with_library

if TYPE_CHECKING:
    from shapeseek import Library
    from shapeseek.synthetic.demo import Demo

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="By default 8501, or any free one.")
]
Browser = Annotated[bool, typer.Option(help="Open the app in your browser.")]

_SEARCHES = ("a red sports car", "something to drink coffee from", "a musical instrument", "a bath toy")
_LABELS = ("furniture", "vehicle", "plant", "tableware", "tool", "toy")
_SENTENCES = ("the blue sofa", "the chair next to the table", "the potted plant")


@with_library
def ui(
    library: "Library",
    *,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 serves other machines too.")
    ] = "127.0.0.1",
    port: Port = None,
    writable: Annotated[
        bool | None,
        typer.Option(
            "--writable/--read-only",
            help="Whether visitors may tag, and index any folder. By default only if the host is local.",
        ),
    ] = None,
    browser: Browser = True,
) -> None:
    """Open the web app: search, describe, label and locate without the terminal."""
    _serve(library, browser, host=host, port=port, writable=writable)


def _serve(library: "Library", browser: bool, **options: Any) -> None:
    from shapeseek.webui.server import serve

    def announce(url: str, writable: bool) -> None:
        say(f"The app is at {url}{'' if writable else ' (read-only)'}. Ctrl-C stops it.")
        if browser:
            _open_in_browser(url)

    serve(library, on_ready=announce, **options)


def _open_in_browser(url: str) -> None:
    import threading
    import webbrowser

    os.environ.pop("TERM", None)  # or, with no desktop, a text browser would take over the terminal
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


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
        _serve(library, browser, port=port)
    else:
        note(f"To look around: shapeseek ui --library {shlex.quote(str(library.path))}")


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
