"""Choices about how files are read."""

from typing import TypeVar, get_args

import streamlit as st

from shapeseek.store.records import KindOption, UpOption

T = TypeVar("T", bound=str)


def up_axis() -> UpOption:
    return _choice("Up axis", get_args(UpOption))


def kind() -> KindOption:
    return _choice("The files are", get_args(KindOption))


def _choice(label: str, options: tuple[T, ...]) -> T:
    return st.segmented_control(label, options, default=options[0], required=True, format_func=str.title)
