"""The dialog that one item opens in."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from rich import filesize

from shapeseek.store.records import Item
from shapeseek.webui import visit
from shapeseek.webui.widgets import text
from shapeseek.webui.widgets.buffers import Drawable, drawable_shape
from shapeseek.webui.widgets.viewer import open_scene, viewer
from shapeseek.webui.workspace import Workspace


def show_details(workspace: Workspace, path: str | None, extra: Callable[[Item], None] | None = None) -> None:
    """Does nothing without a path. `extra` adds a page's own controls."""
    if path is not None:
        kind = workspace.library.item(path).kind
        st.dialog(kind.title(), width="large")(_contents)(workspace, path, extra)


def _contents(workspace: Workspace, path: str, extra: Callable[[Item], None] | None) -> None:
    view, side = st.columns([3, 2], gap="medium")
    with side, text.errors_as_sentences():
        item = workspace.library.item(path)
        text.heading(item.caption)
        if extra is not None:
            extra(item)
        text.facts(_facts(item))
        for warning in item.warnings:
            text.notice("warning", warning)
        _edit_tags(workspace, item)
        _actions(workspace, item)
    # Last, since reading a large file takes a while and the file may be gone.
    with view, text.errors_as_sentences():
        with st.spinner("Reading the file"):
            drawable = _drawable(workspace, workspace.library.item(path))
        viewer(drawable, key="details-view")


def _drawable(workspace: Workspace, item: Item) -> Drawable:
    if item.kind == "scene":
        return open_scene(workspace, item.path).drawable
    return visit.remember(
        "shape",
        (item.path, item.size, item.up),
        lambda: drawable_shape(workspace.library.geometry(item.path), item.up),
    )


def _facts(item: Item) -> dict[str, str]:
    return {
        "Dimensions": text.dimensions(item.extent),
        "Triangles": f"{item.triangles:,}" if item.triangles else "",
        "Points": "" if item.triangles else f"{item.points:,}",
        "File": f"{item.format.upper()}, {filesize.decimal(item.size)}",
        "Path": item.path,
        "Descriptions": " · ".join(item.descriptions),
    }


def _edit_tags(workspace: Workspace, item: Item) -> None:
    if not workspace.writable:
        text.facts({"Tags": ", ".join(item.tags)})
        return
    key = f"tags {visit.to_token(item.path)}"
    chosen = st.multiselect(
        "Tags",
        list(workspace.library.tags()),
        default=item.tags,
        key=key,
        placeholder="Choose a tag, or type a new one",
        accept_new_options=True,
        select_all=False,
        on_change=lambda: st.session_state.update(tags_edited=True),
    )
    if st.session_state.pop("tags_edited", False):
        removed = [tag for tag in item.tags if tag not in chosen]
        workspace.library.tag(item.path, add=chosen, remove=removed)
        workspace.edited()


def _actions(workspace: Workspace, item: Item) -> None:
    token = visit.to_token(item.path)
    with st.container(horizontal=True):
        if item.kind == "scene" and st.button("Locate objects", icon=":material/my_location:"):
            visit.go_to("locate", scene=token)
        if st.button("More like this", icon=":material/image_search:", type="primary"):
            visit.go_to("search", like=token)
        download("Download", text.file_name(item.path), partial(workspace.library.file_bytes, item.path))


def download(label: str, name: str, content: Callable[[], bytes]) -> None:
    """`content` is called on the click, and not before."""
    st.download_button(
        label, content, name, "application/octet-stream", icon=":material/download:", on_click="ignore"
    )
