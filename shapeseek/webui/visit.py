"""What belongs to one browser tab: its address, and the answers that it has already waited for."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn, TypeVar
from urllib.parse import quote, unquote

import streamlit as st

T = TypeVar("T")


def remember(name: str, question: object, answer: Callable[[], T]) -> T:
    """Streamlit reruns a page for each click. This calls `answer` only when the question has changed."""
    kept = st.session_state.get(slot := f"remembered {name}")
    if kept is None or kept[0] != question:
        kept = st.session_state[slot] = question, answer()
    return kept[1]


def know_pages(pages: Mapping[str, Any]) -> None:
    st.session_state["pages"] = pages


def go_to(page: str, **query: str) -> NoReturn:
    st.switch_page(st.session_state["pages"][page], query_params=query)


def to_token(path: str) -> str:
    """A path as the browser may hold it, even if its bytes are not UTF-8."""
    return quote(path, safe="/\\:! ", errors="surrogateescape")


def from_token(token: str) -> str:
    return unquote(token, errors="surrogateescape")
