import pytest

import strict_glsl
from drivers import pytest_addoption, pytest_configure, pytest_report_header, select_for_driver
from harness import ROOT, Session, write
from quick import mark_quick

__all__ = ["pytest_addoption", "pytest_configure", "pytest_report_header"]
pytest_plugins = ["ports", "shares"]


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(config, items):
    """Adds the markers before -m and -k select by them."""
    for item in items:
        if item.path.parent == ROOT / "tests/drawing":
            item.add_marker("drawing")
    mark_quick(items)
    yield
    select_for_driver(config, items)


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def live(tmp_path):
    """Starts a small headless run of `main`, which is main.lua's text or a dict of files led by the one to run."""
    sessions = []

    def start(main, *options, size=("--size", "64x48"), env=None):
        files = main if isinstance(main, dict) else {"main.lua": main}
        write(tmp_path, files)
        sessions.append(Session(tmp_path, next(iter(files)), "--headless", *size, *options, env=env))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()


@pytest.fixture
def resizable(live):
    """The size is the sketch's to change, since the command line gives none."""
    return lambda main, **others: live({"main.lua": main, **others}, size=())


@pytest.fixture(autouse=True)
def strict_shaders(tmp_path_factory, monkeypatch):
    """Every shader that any test gets past the driver must also satisfy glslang. Yields the captures' folder."""
    folder = tmp_path_factory.mktemp("glsl")
    monkeypatch.setenv("MESA_SHADER_CAPTURE_PATH", str(folder))
    yield folder
    assert strict_glsl.complaints(folder) == ""
