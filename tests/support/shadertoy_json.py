"""Builds the JSON that Shadertoy's API and its site save."""

import json

SITE_IDS = {257: "4dXGR8", 258: "XsXGR8", 259: "4sXGR8", 260: "XdfGR8", 41: "4dX3Rr"}


def link(kind, channel=0, id=1, src="", **sampler):
    return {"ctype": kind, "channel": channel, "id": id, "src": src,
            "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false", **sampler}}


def tab(kind, code, *inputs, id=37):
    return {"type": kind, "name": "", "code": code, "inputs": list(inputs), "outputs": [{"id": id, "channel": 0}]}


def from_api(*tabs):
    return json.dumps({"Shader": {"info": {}, "renderpass": tabs}})


def from_site(*tabs):
    def convert(old):
        names = {"ctype": "type", "src": "filepath"}
        return {**{names.get(key, key): value for key, value in old.items()}, "id": SITE_IDS.get(old["id"], "XdX3zn")}

    return json.dumps([{"renderpass": [{**one, "inputs": [*map(convert, one["inputs"])],
                                        "outputs": [*map(convert, one["outputs"])]} for one in tabs]}], indent=1)
