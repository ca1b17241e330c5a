"""Search by a sentence, a picture, a 3D file or an indexed item. With no query, browse."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from shapeseek.library import Library
from shapeseek.search.results import Hit
from shapeseek.store.filters import EVERYTHING, Filter
from shapeseek.store.records import Item
from shapeseek.webui import visit
from shapeseek.webui.phrases import counted
from shapeseek.webui.widgets import text, uploads
from shapeseek.webui.widgets.details import show_details
from shapeseek.webui.widgets.filters import filters
from shapeseek.webui.widgets.gallery import PAGE_SIZE, gallery, item_card, pager
from shapeseek.webui.workspace import Workspace

MOST_HITS = 10 * PAGE_SIZE
_BADGES = {"shape": "", "scene": "scene"}


@dataclass(frozen=True)
class Query:
    identity: object
    summary: str
    """Completes "Best matches for"."""
    search: Callable[..., list[Hit]]
    """Takes `k` and `where`."""


def show(workspace: Workspace) -> None:
    library = workspace.library
    with st.container(horizontal=True, vertical_alignment="center"):
        sentence = st.text_input(
            "Search",
            key="q",
            type="search",
            placeholder="Say what you are looking for, such as a red wooden chair",
            label_visibility="collapsed",
            bind="query-params",
            on_change=_sentence_changed,
        )
        with st.popover("Photo or 3D file", icon=":material/add_photo_alternate:"):
            upload = st.file_uploader(
                "Drop a photo, a 3D file, or a ZIP of a model with its textures",
                uploads.PICTURE_SUFFIXES + uploads.MODEL_SUFFIXES,
                key=f"example {st.session_state.get('examples', 0)}",
                on_change=_upload_changed,
            )
        where = filters(workspace, _to_first_page)

    query = _query(library, sentence, upload)
    summary, grid = st.container(horizontal=True, vertical_alignment="center"), st.container()
    found: Sequence[Hit | Item]
    if query is None:
        count = library.count(where)
        page = pager(count, key="page", in_url=True)
        found = library.items(where, offset=page.start, limit=PAGE_SIZE)
    else:
        with summary:
            hits = _hits(workspace, query, where)
        count, found = len(hits), hits[pager(len(hits), key="page", in_url=True)]

    with summary:
        text.aside(counted(count, "item") if query is None else f"Best matches for {query.summary}")
        if query is not None and not sentence:
            st.button("Clear", icon=":material/close:", type="tertiary", on_click=_sentence_changed)
    with grid:
        if not found:
            advice = "The library has nothing else." if where == EVERYTHING else "Try with fewer filters."
            text.invitation("Nothing matches", advice)
        cards = [item_card(library, one.path, one.caption, _BADGES[one.kind]) for one in found]
        picked = gallery(cards, key="results")
    show_details(workspace, picked)


def _hits(workspace: Workspace, query: Query, where: Filter) -> list[Hit]:
    def search() -> list[Hit]:
        with st.spinner("Searching"):
            return query.search(k=MOST_HITS, where=where)

    return visit.remember("hits", (query.identity, where, workspace.revision()), search)


def _query(library: Library, sentence: str, upload: UploadedFile | None) -> Query | None:
    if "like" in st.query_params:
        # Anyone can write a URL, and `search` would read any file: `item` refuses all but indexed ones.
        item = library.item(visit.from_token(st.query_params["like"]))
        number = st.query_params.get("object", "")
        thing = int(number) if number.isdecimal() and len(number) < 9 else None
        name = ("" if thing is None else f"object {thing} of ") + text.file_name(item.path)
        return Query((item.path, thing), name, partial(library.search, like=item.path, object=thing))
    if upload is not None:
        return Query(upload.file_id, upload.name, partial(_search_by_upload, library, upload))
    if sentence.strip():
        return Query(sentence, f"“{sentence}”", partial(library.search, sentence))
    return None


def _search_by_upload(library: Library, upload: UploadedFile, *, k: int, where: Filter) -> list[Hit]:
    if uploads.is_picture(upload):
        return library.search(image=io.BytesIO(upload.getvalue()), k=k, where=where)
    with uploads.on_disk(upload) as path:
        return library.search(like=path, root=path.parent, k=k, where=where)


def _sentence_changed() -> None:
    st.session_state["examples"] = st.session_state.get("examples", 0) + 1  # a new key empties the uploader
    _start_afresh()


def _upload_changed() -> None:
    st.session_state["q"] = ""
    _start_afresh()


def _start_afresh() -> None:
    for name in ("like", "object"):
        st.query_params.pop(name, None)
    _to_first_page()


def _to_first_page() -> None:
    st.session_state["page"] = 1
