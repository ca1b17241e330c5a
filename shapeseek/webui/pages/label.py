"""Sort the collection under any list of names, and correct the result."""

import re
from functools import partial

import streamlit as st

from shapeseek.geometry.tables import read_labels
from shapeseek.library import Library
from shapeseek.search.labelling import labels_csv
from shapeseek.search.queries import clean_labels
from shapeseek.search.results import Labelled
from shapeseek.store.records import Item
from shapeseek.webui import visit
from shapeseek.webui.phrases import NONE_OF_THESE, counted, verdict
from shapeseek.webui.sheet import Sheet
from shapeseek.webui.widgets import text
from shapeseek.webui.widgets.component import mount
from shapeseek.webui.widgets.details import download, show_details
from shapeseek.webui.widgets.filters import filters
from shapeseek.webui.widgets.gallery import Card, gallery, item_card, pager
from shapeseek.webui.workspace import Workspace

RUNNERS_UP = 2


def show(workspace: Workspace) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        names = _names()
        where = filters(workspace)
    if not names:
        text.invitation(
            "Sort the collection under your own names",
            "Type a few names with commas between them, or upload a list. "
            "Each shape gets the one that fits it best, with no training.",
        )
        return

    def label() -> list[Labelled]:
        with st.spinner("Labelling"):
            return workspace.library.label(names, k=1 + RUNNERS_UP, where=where)

    labelled = visit.remember("labelled", (names, where, workspace.revision()), label)
    if not labelled:
        text.invitation("No shapes to label", "Try with fewer filters.")
        return
    # Corrections are work, so they outlast a change of the list for as long as their label does.
    corrections = st.session_state.setdefault("corrections", {})
    kept = {path: name for path, name in corrections.items() if name in (*names, NONE_OF_THESE)}
    _show_sheet(workspace, Sheet(names, labelled, kept, st.session_state.get("accept-guesses", False)))


def _names() -> list[str]:
    typed = st.text_input(
        "Labels",
        key="labels",
        icon=":material/label:",
        placeholder="Names to choose from, such as furniture, vehicle, plant, tool",
        label_visibility="collapsed",
        bind="query-params",
    )
    with st.popover("Upload a list", icon=":material/upload_file:"):
        upload = st.file_uploader("One name a line", [".txt", ".csv", ".tsv"], max_upload_size=5)
    names = re.split("[,;]", typed) + ([] if upload is None else read_labels(upload.getvalue()))
    return clean_labels(names) if any(name.strip() for name in names) else []


def _show_sheet(workspace: Workspace, sheet: Sheet) -> None:
    groups = sheet.groups()
    if (current := st.session_state.get("group")) not in groups:
        current = next(iter(groups))
    chart, galleries = st.columns([1, 3], gap="medium")
    with chart:
        bars = [(name, len(items)) for name, items in groups.items()]
        bar = mount("bars", {"bars": bars, "current": list(groups).index(current)}, key="counts")
        if bar is not None:
            st.session_state["group"] = list(groups)[int(bar)]
            st.rerun()
        st.toggle("Accept unsure guesses too", key="accept-guesses")
        _keep(workspace, sheet)
    with galleries:
        by_label, least_certain = st.tabs(["By label", "Least certain"], key="label-tabs", on_change="rerun")
        if least_certain.open:
            with least_certain:
                picked = _gallery(workspace, "Worth a second look", sheet.doubtful())
        else:
            with by_label:
                picked = _gallery(workspace, current, groups[current])
    show_details(workspace, picked, partial(_correct, sheet))


def _gallery(workspace: Workspace, title: str, items: list[Labelled]) -> str | None:
    text.heading(title)
    text.aside(f"{counted(len(items), 'item')}. Click one to see it or to correct its label.")
    grid = st.container()
    cards = [_card(workspace.library, item) for item in items[pager(len(items), key=f"page of {title}")]]
    with grid:
        return gallery(cards, key="labelled", layout="small")


def _card(library: Library, item: Labelled) -> Card:
    best = item.labels[0]
    badge = f"{best.label} {best.score:.0%}" if item.confident else f"{best.label}?"
    return item_card(library, item.path, library.item(item.path).caption, badge)


def _correct(sheet: Sheet, item: Item) -> None:
    options = list(dict.fromkeys([*sheet.names, NONE_OF_THESE]))
    current = next(verdict(one) for one in sheet.corrected() if one.path == item.path)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Label", options, options.index(current))
        if st.button("Set label", icon=":material/check:"):
            st.session_state["corrections"][item.path] = name
            st.rerun()


def _keep(workspace: Workspace, sheet: Sheet) -> None:
    with st.container(horizontal=True):
        save = workspace.writable and st.button("Save as tags", icon=":material/sell:", type="primary")
        download("Download CSV", "labels.csv", lambda: labels_csv(sheet.corrected()))
    if save:
        tagged = workspace.library.save_labels(sheet.corrected())
        workspace.edited()
        text.notice("success", f"Tagged {counted(tagged, 'item')}.")
