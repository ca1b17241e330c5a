"""Our own elements, each a folder of `assets` with its HTML, CSS and scripts."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

ASSETS = Path(__file__).parent.parent / "assets"


def mount(name: str, data: object, *, key: str) -> str | None:
    """Show a component. Returns what was picked in it, on the run that follows the click."""
    picked = _registered(name)(data=data, key=key, on_picked_change=lambda: None).picked
    return None if picked is None else str(picked)


@cache
def _registered(name: str) -> Callable[..., Any]:
    """The scripts are joined into one module and sent with the page, so nothing else needs serving."""
    folder = ASSETS / name
    scripts = [ASSETS / "dom.js", *sorted(folder.glob("*.js"))]
    return st.components.v2.component(
        f"shapeseek_{name}",
        html=(folder / f"{name}.html").read_text("utf-8"),
        css=(folder / f"{name}.css").read_text("utf-8"),
        js="\n".join(script.read_text("utf-8") for script in scripts),
    )
