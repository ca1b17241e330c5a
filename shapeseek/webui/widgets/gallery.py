"""Thumbnails to click on, a page at a time."""

import base64
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import streamlit as st

from shapeseek.library import Library
from shapeseek.webui import visit
from shapeseek.webui.widgets import text
from shapeseek.webui.widgets.component import mount

PAGE_SIZE = 36


@dataclass(frozen=True)
class Card:
    id: str
    thumbnail: bytes
    """JPEG."""
    title: str
    subtitle: str
    badge: str = ""


def item_card(library: Library, path: str, title: str, badge: str = "") -> Card:
    return Card(path, library.thumbnail(path), title, text.file_name(path), badge)


def gallery(
    cards: Iterable[Card],
    *,
    key: str,
    layout: Literal["large", "small", "list"] = "large",
    current: str = "",
) -> str | None:
    """Returns the id of the card that was just clicked."""
    shown = [
        {
            "id": visit.to_token(card.id),
            "image": f"data:image/jpeg;base64,{base64.b64encode(card.thumbnail).decode()}",
            "title": card.title,
            "subtitle": card.subtitle,
            "badge": card.badge,
        }
        for card in cards
    ]
    picked = mount("gallery", {"cards": shown, "layout": layout, "current": visit.to_token(current)}, key=key)
    return None if picked is None else visit.from_token(picked)


def pager(count: int, *, key: str, size: int = PAGE_SIZE, in_url: bool = False) -> slice:
    """Returns the chosen page's part of `count` things."""
    if count <= size:
        return slice(0, size)
    with st.container(horizontal_alignment="center"):
        page = st.pagination(math.ceil(count / size), key=key, bind="query-params" if in_url else None)
    return slice((page - 1) * size, page * size)
