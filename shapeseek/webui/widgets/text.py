"""Words on the page. Streamlit reads most strings as Markdown, so users' text goes through here."""

import html
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from shapeseek.errors import ShapeseekError
from shapeseek.store.columns import printable


def heading(words: str) -> None:
    st.html(f'<h2 class="ss-heading">{_escaped(words)}</h2>')


def aside(words: str) -> None:
    st.html(f'<p class="ss-aside">{_escaped(words)}</p>')


def notice(tone: Literal["info", "success", "warning", "error"], words: str) -> None:
    role = "alert" if tone == "error" else "status"
    st.html(f'<p class="ss-notice ss-{tone}" role="{role}">{_escaped(words)}</p>')


def invitation(title: str, words: str) -> None:
    """What a page says before it has anything to show."""
    st.html(
        f'<div class="ss-invitation"><h2 class="ss-heading">{_escaped(title)}</h2>'
        f'<p class="ss-aside">{_escaped(words)}</p></div>'
    )


def facts(values: Mapping[str, str]) -> None:
    """Empty values are left out."""
    rows = (f"<dt>{_escaped(name)}</dt><dd>{_escaped(value)}</dd>" for name, value in values.items() if value)
    st.html(f'<dl class="ss-facts">{"".join(rows)}</dl>')


@contextmanager
def errors_as_sentences() -> Iterator[None]:
    try:
        yield
    except (ShapeseekError, OSError) as error:
        notice("error", str(error))


def typed_path(typed: str) -> str:
    """Without the quotes that Windows copies a path in."""
    return typed.strip().strip('"')


def file_name(path: str) -> str:
    return printable(os.path.basename(path))  # noqa: PTH119 - a Path for each of 50,000 items is slow


def dimensions(sides: Iterable[float]) -> str:
    sign = " \N{MULTIPLICATION SIGN} "
    return sign.join(f"{side:.3g}" if side < 100 else f"{side:,.0f}" for side in sides)


def _escaped(words: str) -> str:
    return html.escape(printable(words))
