"""`pytest --share K/N` runs every Nth test from the Kth on, so N such runs hold each test once."""

import argparse
import re

import pytest


def parse_share(text):
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"'{text}' is not K/N with K from 1 to N")
    return int(found[1]), int(found[2])


def pytest_addoption(parser):
    parser.addoption("--share", type=parse_share, default=(1, 1), metavar="K/N", help="run one of N parts of the tests")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    first, count = config.getoption("share")
    config.hook.pytest_deselected(items=[item for i, item in enumerate(items, 1) if (i - first) % count])
    items[:] = items[first - 1::count]
