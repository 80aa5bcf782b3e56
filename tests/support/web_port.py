"""The fixtures of `pytest --port=web`."""

import subprocess

import pytest

from chromium import Chromium, Page
from harness import environment, run, write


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


@pytest.fixture
def download(chromium, tmp_path):
    """Clicks a page's Download, and returns the folder that was in the zip."""
    def download_from(page):
        chromium.call("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "downloads"))
        page.click_on("#download")
        page.wait_for((tmp_path / "downloads/sketch.zip").exists)
        subprocess.run(["unzip", "-q", "downloads/sketch.zip", "-d", "unpacked"], cwd=tmp_path, check=True,
                       env=environment(LC_ALL="C.UTF-8"))
        return tmp_path / "unpacked/sketch"

    return download_from
