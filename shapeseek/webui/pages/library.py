"""What the library holds, and adding to it."""

import streamlit as st
from rich import filesize

from shapeseek.errors import ShapeseekError
from shapeseek.indexer.results import IndexReport
from shapeseek.library import Library
from shapeseek.store.columns import printable
from shapeseek.store.filters import Filter
from shapeseek.store.records import Item, Status
from shapeseek.webui import visit
from shapeseek.webui.background import BackgroundIndexer, Unfinished
from shapeseek.webui.phrases import counted, found_nothing, index_summary
from shapeseek.webui.widgets import options, text
from shapeseek.webui.widgets.details import show_details
from shapeseek.webui.widgets.gallery import Card, gallery, pager
from shapeseek.webui.workspace import Workspace

GROUPS_A_PAGE = 10
COPIES_SHOWN = 50
FAILURES_SHOWN = 3


def show(workspace: Workspace) -> None:
    # Asked once and first, or a run that ends meanwhile would leave old counts and dead buttons.
    busy = workspace.indexer.running
    status = workspace.library.status()
    if status.shapes or status.scenes:
        _counts(status)
    else:
        how = (
            "Name a folder of 3D models or room scans below. Your files are only read, never changed. "
            "To try it on generated shapes first, run “shapeseek demo” in a terminal."
        )
        text.invitation("This library is empty", how if workspace.writable else "Its owner can fill it.")
    if workspace.writable:
        _add_or_rescan(workspace.indexer, status, busy)
    else:
        text.notice("info", "This library is read-only here. Its owner can allow changes with --writable.")
    if busy:
        _progress(workspace.indexer)
    elif workspace.indexer.outcome is not None:
        _outcome(workspace.indexer.outcome)
    if status.sources:
        _tabs(workspace, status)


def _counts(status: Status) -> None:
    counts = {
        "Shapes": f"{status.shapes:,}",
        "Scenes": f"{status.scenes:,}",
        "Objects in scenes": f"{status.objects:,}",
        "Failed files": f"{len(status.failed):,}",
        "Disk use": filesize.decimal(status.disk_bytes),
    }
    with st.container(horizontal=True, key="totals"):
        for name, value in counts.items():
            st.metric(name, value, border=True)
    if status.outdated:
        outdated = counted(status.outdated, "item")
        text.notice("info", f"Other weights than today's indexed {outdated}. A rescan refreshes them.")


def _add_or_rescan(indexer: BackgroundIndexer, status: Status, busy: bool) -> None:
    row = st.container(border=True, horizontal=True, vertical_alignment="bottom")
    with row.form("add", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            "Folder, archive or file", key="new-folder", placeholder="~/models", icon=":material/folder:"
        )
        kind, up = options.kind(), options.up_axis()
        add = st.form_submit_button("Add", icon=":material/add:", type="primary", disabled=busy)
    # Outside the form, or Enter may press it in place of Add.
    rescan = row.button("Rescan all", icon=":material/refresh:", disabled=busy or not status.sources)
    with text.errors_as_sentences():
        if rescan:
            indexer.start()
        elif not add:
            return
        elif path := text.typed_path(typed):
            indexer.start(path, kind=kind, up=up)
        else:
            raise ShapeseekError("Type the path of a folder first.")
        st.rerun()


@st.fragment(run_every=0.7)
def _progress(indexer: BackgroundIndexer) -> None:
    if not indexer.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        if (now := indexer.progress) is None:
            st.progress(0, "Looking for changes")
        else:
            failed = f", {now.failed:,} failed" if now.failed else ""
            words = f"Indexing: {now.done:,} of {now.total:,}{failed}. You can search meanwhile."
            st.progress(min(now.done / now.total, 1.0), words)
        st.button("Stop", icon=":material/stop:", on_click=indexer.stop)


def _outcome(outcome: IndexReport | Unfinished) -> None:
    if isinstance(outcome, Unfinished):
        text.notice("warning", outcome.reason)
    else:
        went_well = not (outcome.failed or found_nothing(outcome))
        text.notice("success" if went_well else "warning", index_summary(outcome))
        # A mistyped folder is not kept among the failed files, so only this says what was wrong.
        text.facts({failure.path: failure.reason for failure in outcome.failed[:FAILURES_SHOWN]})


def _tabs(workspace: Workspace, status: Status) -> None:
    names = ["Folders", "Failed files", "Duplicates"]
    folders, failed, duplicates = st.tabs(names, key="tab", on_change="rerun", bind="query-params")
    if failed.open:
        with failed:
            _failures(status)
    elif duplicates.open:
        with duplicates:
            picked = _duplicates(workspace)
        show_details(workspace, picked)
    else:
        with folders:
            _folders(workspace, status)


def _folders(workspace: Workspace, status: Status) -> None:
    rows, page = st.container(), pager(len(status.sources), key="folder-page")
    for source in status.sources[page]:
        token = visit.to_token(source.path)
        with rows.container(border=True, horizontal=True, vertical_alignment="center"):
            count = workspace.library.count(Filter(folder=source.path))
            text.aside(f"{source.path} · {counted(count, 'item')}")
            if st.button("Browse", key=f"browse {token}", icon=":material/grid_view:", type="tertiary"):
                visit.go_to("search", folder=printable(source.path))
            if not workspace.writable or workspace.indexer.running:
                continue
            with st.popover("Remove", icon=":material/delete:", type="tertiary"):
                st.markdown("Its items leave the library. The files themselves stay.")
                if st.button("Remove from the library", key=f"remove {token}", type="primary"):
                    workspace.library.remove(source.path)
                    workspace.edited()
                    st.rerun()
    formats = ", ".join(f"{count:,} {name.upper()}" for name, count in status.formats.items())
    text.facts({"Formats": formats, "Stored in": status.library})


def _failures(status: Status) -> None:
    if not status.failed:
        text.aside("Every file was read.")
        return
    rows, page = st.container(), pager(len(status.failed), key="failure-page")
    with rows:
        text.facts({failure.path: failure.reason for failure in status.failed[page]})


def _duplicates(workspace: Workspace) -> str | None:
    library = workspace.library
    with st.spinner("Comparing shapes"):
        groups = visit.remember("duplicates", workspace.revision(), library.duplicates)
    text.aside(f"{counted(len(groups), 'group')} with the same geometry, in any format, scale or rotation.")
    rows, page = st.container(), pager(len(groups), key="group-page", size=GROUPS_A_PAGE)
    picked = None
    for number, group in enumerate(groups[page]):
        cards = [_copy_card(library, item) for item in group[:COPIES_SHOWN]]
        with rows.container(border=True):
            text.aside(f"{len(group):,} copies of {group[0].caption}")
            picked = gallery(cards, key=f"copies-{number}", layout="small") or picked
    return picked


def _copy_card(library: Library, item: Item) -> Card:
    size = filesize.decimal(item.size)
    return Card(item.path, library.thumbnail(item.path), text.file_name(item.path), size)
