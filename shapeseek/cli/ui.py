"""The command that opens the web app."""

import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from shapeseek.cli.display import say
from shapeseek.cli.opening import with_library

if TYPE_CHECKING:
    from shapeseek import Library

Port = Annotated[
    int | None, typer.Option(min=0, max=65535, metavar="N", help="By default 8501, or any free one.")
]
Browser = Annotated[bool, typer.Option(help="Open the app in your browser.")]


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
    open_app(library, browser, host=host, port=port, writable=writable)


def open_app(library: "Library", browser: bool, **options: Any) -> None:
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
