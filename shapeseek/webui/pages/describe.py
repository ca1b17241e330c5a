"""Words for an uploaded shape."""

from dataclasses import dataclass

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shapeseek.library import Library
from shapeseek.search.results import Described
from shapeseek.store.records import UpOption
from shapeseek.webui import visit
from shapeseek.webui.phrases import counted
from shapeseek.webui.widgets import text, uploads
from shapeseek.webui.widgets.buffers import Drawable, drawable_shape
from shapeseek.webui.widgets.details import show_details
from shapeseek.webui.widgets.gallery import gallery, item_card
from shapeseek.webui.widgets.options import up_axis
from shapeseek.webui.widgets.viewer import viewer
from shapeseek.webui.workspace import Workspace


@dataclass(frozen=True)
class Examined:
    described: Described
    drawable: Drawable
    summary: str
    warnings: tuple[str, ...]


def show(workspace: Workspace) -> None:
    library = workspace.library
    with st.container(horizontal=True, vertical_alignment="bottom"):
        upload = st.file_uploader(
            "3D file", uploads.MODEL_SUFFIXES, key="upload", label_visibility="collapsed"
        )
        up = up_axis()
    if upload is None:
        text.invitation(
            "Get words for a shape",
            "Drop a 3D file above to see it, with its caption and the library's descriptions that fit it "
            "best. If it has textures in other files, drop a ZIP of them all. Nothing is kept.",
        )
        return

    examined = visit.remember("examined", (upload.file_id, up), lambda: _examine(library, upload, up))
    view, side = st.columns([3, 2], gap="medium")
    with view:
        viewer(examined.drawable, key="upload-view")
    with side:
        text.heading(examined.described.caption)
        text.aside(examined.summary)
        for warning in examined.warnings:
            text.notice("warning", warning)
        if any("beside the model" in warning for warning in examined.warnings):
            text.aside("To upload a model with its materials and textures, drop a ZIP of them all.")
        if nearest := examined.described.descriptions:
            st.markdown("**Nearest descriptions in the library**")
        cards = [item_card(library, one.path, one.text, f"{one.score:.2f}") for one in nearest]
        picked = gallery(cards, key="descriptions", layout="list")
    show_details(workspace, picked)


def _examine(library: Library, upload: UploadedFile, up: UpOption) -> Examined:
    with st.spinner("Looking at it"), uploads.on_disk(upload) as path:
        reading = library.read(path, root=path.parent)
        described = library.describe(path, up=up, root=path.parent)
    shape = reading.geometry
    parts = (len(shape.vertices), "point") if shape.is_cloud else (len(shape.faces), "triangle")
    summary = f"{text.dimensions(shape.extent)} · {counted(*parts)}"
    return Examined(described, drawable_shape(shape, described.up), summary, reading.warnings)
