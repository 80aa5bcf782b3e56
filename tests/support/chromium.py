"""Drives a headless Chromium through its DevTools protocol, as a reader of a page would."""

import base64
import io
import json
import os
import select
import subprocess
import time
from contextlib import closing
from pathlib import Path

from harness import DRIVER_REFUSAL, PATIENCE, environment, open_picture

FLAGS = ["--headless", "--remote-debugging-pipe", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
         "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-quic", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
CTRL, SHIFT = 2, 8
KEY_CODES = {"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36, "ArrowLeft": 37,
             **{f"F{n}": 111 + n for n in range(1, 13)}}


def picture_at(data_url):
    return open_picture(io.BytesIO(base64.b64decode(data_url.partition(",")[2])))


class Chromium:
    def __init__(self, profile):
        its_input, self.requests = os.pipe()
        self.answers, its_output = os.pipe()
        flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
        # It reads descriptor 3 and writes descriptor 4.
        self.process = subprocess.Popen(["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >&2 </dev/null', "sh", *flags],
                                        stdin=its_input, stdout=its_output, stderr=subprocess.DEVNULL,
                                        env=environment())
        os.close(its_input)
        os.close(its_output)
        self.unread, self.calls, self.events = b"", 0, []

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.answers], [], [], PATIENCE)[0], "Chromium does not answer"
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, session=None, **parameters):
        self.calls += 1
        request = {"id": self.calls, "method": method, "params": parameters}
        request |= {"sessionId": session} if session else {}
        os.write(self.requests, json.dumps(request).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def close(self):
        os.close(self.requests)
        try:
            self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            os.close(self.answers)


class Page:
    """One tab."""

    def __init__(self, chromium, size=(640, 360), density=1):
        self.chromium = chromium
        self.target = chromium.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = chromium.call("Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Runtime", "Log", "Network", "Page"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(size, density)

    def call(self, method, **parameters):
        return self.chromium.call(method, self.session, **parameters)

    def resize(self, size, density=1):
        self.call("Emulation.setDeviceMetricsOverride", width=size[0], height=size[1], deviceScaleFactor=density,
                  mobile=False)

    def run(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def wait_for(self, condition):
        """Takes JavaScript or a function."""
        deadline = time.monotonic() + PATIENCE
        while not (value := self.run(condition) if isinstance(condition, str) else condition()):
            assert time.monotonic() < deadline, f"{condition}\n{self.log}"
            time.sleep(0.02)
        return value

    def load(self, path, query="", state=None):
        self.run("delete document.documentElement.dataset.state")
        self.call("Page.navigate", url=Path(path).as_uri() + query)
        reached = self.wait_for("document.documentElement?.dataset.state")
        assert reached == (state or ("stopped" if query else "running")), self.log
        return self

    def events(self, method):
        return [event["params"] for event in self.chromium.events
                if event.get("sessionId") == self.session and event.get("method") == method]

    @property
    def log(self):
        printed = [" ".join(str(part.get("value", part.get("description"))) for part in event["args"])
                   for event in self.events("Runtime.consoleAPICalled")]
        thrown = [json.dumps(event) for event in self.events("Runtime.exceptionThrown")]
        # WebGL's advice on speed is no fault.
        entries = [event["entry"]["text"] for event in self.events("Log.entryAdded")]
        browsers = [text for text in entries if "erformance" not in text]
        return "".join(line + "\n" for line in printed + thrown + browsers)

    def command(self, line):
        answer = self.run(f"luster.command({json.dumps(line)})")
        assert answer["ok"], answer
        return answer

    def eval(self, code):
        return self.command(f"eval {code}")["value"]

    def save(self, path, text):
        self.run(f"luster.write({json.dumps(path)}, {json.dumps(text)})")

    def picture(self):
        """What the canvas holds."""
        return picture_at(self.run("document.querySelector('canvas').toDataURL()"))

    def screenshot(self):
        return open_picture(io.BytesIO(base64.b64decode(self.call("Page.captureScreenshot")["data"])))

    def mouse(self, kind, x, y, button="none", buttons=0, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, button=button, buttons=buttons, **more)

    def click(self, x, y):
        self.mouse("Moved", x, y)
        self.mouse("Pressed", x, y, "left", 1, clickCount=1)
        self.mouse("Released", x, y, "left", clickCount=1)

    def click_on(self, selector):
        box = self.run(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        self.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def key(self, kind, key, modifiers=0, code=None):
        is_typed = len(key) == 1
        text = {"text": key} if is_typed and kind == "Down" and not modifiers & CTRL else {}
        self.call("Input.dispatchKeyEvent", type=f"key{kind}", key=key, modifiers=modifiers, **text,
                  code=code or (f"Key{key.upper()}" if is_typed else key),
                  windowsVirtualKeyCode=KEY_CODES.get(key, ord(key.upper()) if is_typed and key.isalnum() else 0))

    def press(self, key, modifiers=0):
        self.key("Down", key, modifiers)
        self.key("Up", key, modifiers)

    def type(self, text):
        for character in text:
            self.press(character)

    def close(self):
        log = self.log
        self.chromium.call("Target.closeTarget", targetId=self.target)
        self.chromium.events = [event for event in self.chromium.events if event.get("sessionId") != self.session]
        assert DRIVER_REFUSAL not in log and "GL_INVALID" not in log and "WebGL:" not in log, log


def answer_of(folder, script):
    """Runs JavaScript in a browser of its own."""
    with closing(Chromium(folder / "profile")) as chromium:
        return Page(chromium).run(script)


def canvas_pictures(folder, scripts, width, height):
    """Each script draws through `c`, over black and in white."""
    functions = ", ".join(f"c => {{ {script} }}" for script in scripts)
    return [picture_at(url) for url in answer_of(folder, f"""[{functions}].map(script => {{
        const canvas = Object.assign(document.createElement("canvas"), {{ width: {width}, height: {height} }});
        const c = canvas.getContext("2d", {{ willReadFrequently: true }}); // This keeps it off the GPU.
        c.fillRect(0, 0, {width}, {height});
        c.fillStyle = c.strokeStyle = "white";
        script(c);
        return canvas.toDataURL();
      }})""")]
