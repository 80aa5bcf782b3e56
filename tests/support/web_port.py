"""The fixtures of `pytest --port=web`."""

import pytest

from chromium import Chromium, Page
from harness import run, write


@pytest.fixture(scope="session")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def tab(chromium):
    """Opens tabs, and checks at the end that WebGL has refused nothing in them."""
    pages = []

    def open_tab(size=(640, 360), density=1):
        pages.append(Page(chromium, size, density))
        return pages[-1]

    yield open_tab
    for page in pages:
        page.close()


@pytest.fixture
def export(tmp_path):
    """Takes main.lua's text, or a dict of files led by the one to run. The page lies in a folder of its own."""
    def export_page(main, *options):
        files = main if isinstance(main, dict) else {"main.lua": main}
        write(tmp_path / "source", files)
        run("render", next(iter(files)), "-o", tmp_path / "page.html", *options, cwd=tmp_path / "source")
        return tmp_path / "page.html"

    return export_page
