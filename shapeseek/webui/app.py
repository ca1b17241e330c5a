"""The frame around the pages."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from shapeseek.webui import visit
from shapeseek.webui.pages import describe, label, library, locate, search
from shapeseek.webui.widgets import text
from shapeseek.webui.widgets.component import ASSETS
from shapeseek.webui.workspace import Workspace

_PAGES = {
    "search": (search.show, ":material/search:"),
    "describe": (describe.show, ":material/notes:"),
    "label": (label.show, ":material/label:"),
    "locate": (locate.show, ":material/my_location:"),
    "library": (library.show, ":material/folder_open:"),
}
_USEFUL_WHEN_EMPTY = ("describe", "library")


def entry_point(workspace: Workspace) -> Callable[[], None]:
    """What Streamlit runs for each click of each visitor."""

    def run() -> None:
        logo = (ASSETS / "logo.svg").read_text("utf-8")
        # First, or the page's own icon becomes the tab's, which Streamlit fetches from a CDN.
        st.set_page_config(page_icon=logo, layout="wide")
        pages = {
            name: st.Page(partial(_show, name, workspace), title=name.title(), icon=icon, url_path=name)
            for name, (_, icon) in _PAGES.items()
        }
        visit.know_pages(pages)
        page = st.navigation(list(pages.values()), position="top")
        st.set_page_config(f"{page.title} · shapeseek")
        st.logo(logo, size="large")
        st.html(ASSETS / "page.css")
        page.run()

    return run


def _show(name: str, workspace: Workspace) -> None:
    with text.errors_as_sentences():
        if name not in _USEFUL_WHEN_EMPTY and workspace.library.is_empty():
            visit.go_to("library")
        _PAGES[name][0](workspace)


def apologise(error: Exception) -> bool:
    """For faults of our own. Streamlit has already written the traceback to the terminal."""
    text.notice("error", "Something went wrong. The terminal that runs the app has the details.")
    return True
