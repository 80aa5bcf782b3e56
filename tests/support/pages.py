"""Reads the pack in an exported page."""

import base64
import json
import re
import zlib


def unpack(path):
    """Returns the manifest, and all of the pack as bytes."""
    pack = zlib.decompress(base64.b64decode(re.search(r'id="sketch"[^>]*>([^<]*)<', path.read_text())[1]))
    return json.loads(pack.partition(b"\n")[0]), pack


def names_in(path):
    return {entry["path"] for entry in unpack(path)[0]["entries"]}
