"""The controls that narrow a page down to some of the items. They are kept in the URL."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from shapeseek.store.filters import Filter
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
        folder = st.text_input("In folder", key="folder", placeholder="Anywhere", **shared).strip()
        bounds: dict[str, Any] = {}
        for name, (title, one) in _RANGES.items():
            for column, end, word in zip(st.columns(2), ("min", "max"), ("from", "up to"), strict=True):
                key = f"{end}_{name}"
                bounds[key] = column.number_input(
                    f"{title} {word}",
                    0 * one,
                    _LARGEST * one,
                    None,
                    one,
                    key=key,
                    placeholder="Any",
                    **shared,
                )
    for key in ("min_size", "max_size"):
        bounds[key] = None if bounds[key] is None else round(bounds[key] * 1e6)
    return Filter(kind=kind, formats=formats, tags=tags, folder=folder or None, **bounds)
