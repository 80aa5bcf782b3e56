"""A second opinion on the GLSL that Luster gives the driver, since Mesa takes more than the specification allows."""

import re
import subprocess

STAGES = {"vertex": "vert", "fragment": "frag", "compute": "comp", "geometry": "geom",
          "tessellation control": "tesc", "tessellation evaluation": "tese"}
accepted = set()


def captured_stages(folder):
    """Mesa writes each program that it links into the folder that MESA_SHADER_CAPTURE_PATH names."""
    for path in folder.glob("*.shader_test"):
        parts = re.split(r"^\[([\w ]+) shader\]\n", path.read_text(errors="replace"), flags=re.M)
        yield from zip(parts[1::2], parts[2::2])


def complaints(folder):
    """What glslangValidator has against the captured stages."""
    files = {}
    for stage, text in set(captured_stages(folder)) - accepted:
        path = folder / f"{len(files)}.{STAGES[stage]}"
        path.write_text(text)
        files[path] = (stage, text)
    done = subprocess.run(["glslangValidator", *files], capture_output=True, text=True) if files else None
    if done and done.returncode:
        return done.stdout
    accepted.update(files.values())
    return ""
