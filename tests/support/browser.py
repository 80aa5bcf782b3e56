"""Draws on Chromium's canvas, for pictures to compare with."""

import base64
import io
import re
import subprocess

from harness import PATIENCE, environment, open_picture


def page_after_loading(folder, html):
    (folder / "page.html").write_text(html)
    return subprocess.run(["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
                           f"--user-data-dir={folder}/profile", "--dump-dom", (folder / "page.html").as_uri()],
                          env=environment(), capture_output=True, text=True, check=True, timeout=PATIENCE).stdout


def canvas_pictures(folder, scripts, width, height):
    """Each script draws through `c`, over black and in white."""
    draws = "".join(f"draw(c => {{ {script} }});\n" for script in scripts)
    page = page_after_loading(folder, f"""<body><script>
        function draw(script) {{
          const canvas = Object.assign(document.createElement("canvas"), {{ width: {width}, height: {height} }});
          const c = canvas.getContext("2d");
          c.fillRect(0, 0, {width}, {height});
          c.fillStyle = c.strokeStyle = "white";
          script(c);
          document.body.append("[" + canvas.toDataURL().split(",")[1] + "]");
        }}
        {draws}</script>""")
    pictures = [open_picture(io.BytesIO(base64.b64decode(data))) for data in re.findall(r"\[(iVBOR[^]]+)]", page)]
    assert len(pictures) == len(scripts)
    return pictures
