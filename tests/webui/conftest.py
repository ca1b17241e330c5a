"""The app on a copy of the demo's library, and a page that fails its test if it errs or calls out."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page

from shapeseek.synthetic.demo import Demo, write_demo
from tests.webui import driving


@pytest.fixture(scope="session")
def demo(demo_run) -> Demo:
    return write_demo(demo_run[0] / "demo")


@pytest.fixture(scope="package")
def served_library(demo_run, tmp_path_factory) -> Path:
    copy = tmp_path_factory.mktemp("served") / "library"
    return shutil.copytree(demo_run[0], copy, ignore=shutil.ignore_patterns("demo"))


@pytest.fixture(scope="package")
def browser() -> Iterator[Browser]:
    if driving.CHROMIUM is None:
        pytest.skip("The browser tests need Chromium on PATH.")
    with driving.chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def url(browser, served_library) -> Iterator[str]:
    with driving.served(served_library) as address:
        yield address


@pytest.fixture
def visit(browser) -> Iterator[Callable[[str], Page]]:
    """Opens a new tab on an app."""
    problems, pages = [], []

    def open_tab(url: str) -> Page:
        def note_if_outside(request) -> None:
            if not request.url.removeprefix("blob:").startswith((url, "data:")):
                problems.append(request.url)

        pages.append(page := driving.new_page(browser, url))
        page.on("request", note_if_outside)
        page.on("pageerror", lambda error: problems.append(error))
        return page

    yield open_tab
    for page in pages:
        problems += page.get_by_text("Something went wrong").all_inner_texts()
        page.close()
    assert not problems


@pytest.fixture
def page(visit, url) -> Page:
    return visit(url)
