"""The controls that narrow a page down to some of the items. They are kept in the URL."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from shapeseek.store.filters import Filter
from shapeseek.webui.widgets.text import typed_path
from shapeseek.webui.workspace import Workspace

_RANGES = {"triangles": ("Triangles", 1), "extent": ("Longest side", 1.0), "size": ("Megabytes", 1.0)}
_KEYS = ("kind", "format", "tag", "folder", *(f"{end}_{name}" for name in _RANGES for end in ("min", "max")))
_LARGEST = 10**9


def filters(workspace: Workspace, on_change: Callable[[], None] | None = None) -> Filter:
    active = sum(key in st.query_params for key in _KEYS)
    shared: dict[str, Any] = {"bind": "query-params", "on_change": on_change}
    with st.popover(f"Filters ({active})" if active else "Filters", icon=":material/tune:", key="filters"):
        kind = st.segmented_control("Kind", ("shape", "scene"), format_func=str.title, key="kind", **shared)
        left, right = st.columns(2)
        formats = left.multiselect("Formats", list(workspace.status().formats), key="format", **shared)
        tags = right.multiselect("Tags", list(workspace.library.tags()), key="tag", **shared)
        folder = st.text_input("In folder", key="folder", placeholder="A path, such as ~/models", **shared)
        bounds = _bounds(shared | {"placeholder": "Any"})
    for key in ("min_size", "max_size"):
        bounds[key] = None if bounds[key] is None else round(bounds[key] * 1e6)
    return Filter(kind=kind, formats=formats, tags=tags, folder=typed_path(folder) or None, **bounds)


def _bounds(shared: dict[str, Any]) -> dict[str, Any]:
    bounds = {}
    for name, (title, step) in _RANGES.items():
        # Streamlit tells whole numbers from fractions by the type of these.
        scale: dict[str, Any] = {"min_value": 0 * step, "max_value": _LARGEST * step, "step": step}
        sides = {f"min_{name}": f"{title} from", f"max_{name}": f"{title} up to"}
        for column, (key, label) in zip(st.columns(2), sides.items(), strict=True):
            bounds[key] = column.number_input(label, value=None, key=key, **scale, **shared)
    return bounds
