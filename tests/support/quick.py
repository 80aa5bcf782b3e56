"""Chooses the tests for `pytest -m quick`: a sample of every file, so that a new file needs no upkeep."""

import zlib

ONE_IN = 14


def mark_quick(items):
    """Marks each file's first test and a share of the rest, but none that is marked `slow`.

    A hash of the name decides, so adding a test does not change which of the others run.
    """
    sampled_files = set()
    for item in items:
        if item.get_closest_marker("slow"):
            continue
        if item.path not in sampled_files or zlib.crc32(item.name.encode()) % ONE_IN == 0:
            item.add_marker("quick")
        sampled_files.add(item.path)
