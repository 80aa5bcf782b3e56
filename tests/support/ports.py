"""`pytest --port NAME` runs only the tests in tests/NAME, and a run without it leaves out every port's.

If there is a module NAME_port beside this one, it is a plugin for that run.
"""

import importlib.util

from harness import ROOT

PORTS = ("windows", "web")


def pytest_addoption(parser):
    parser.addoption("--port", choices=PORTS, help="run only the tests of this port, which must have been built")


def pytest_configure(config):
    port = config.getoption("port")
    if port and importlib.util.find_spec(f"{port}_port"):
        config.pluginmanager.import_plugin(f"{port}_port")


def pytest_ignore_collect(collection_path, config):
    folder = next(iter(collection_path.relative_to(ROOT).parts[1:]), None) if ROOT in collection_path.parents else None
    port = config.getoption("port")
    is_left_out = folder not in (port, None) if port else folder in PORTS
    return is_left_out or None
