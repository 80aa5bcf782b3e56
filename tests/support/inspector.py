"""Drives the inspector of a real window with the mouse and keys.

Widgets are found by their text, which the `inspector` control command lists with their places. `text` is the
whole of it, or a compiled pattern to search for; where several match, `index` chooses.
"""

import re
from collections import namedtuple

from desktop import wait_for

Widget = namedtuple("Widget", "text x y width height")


def matches(text, wanted):
    return wanted.search(text) if isinstance(wanted, re.Pattern) else text == wanted


class Inspector:
    def __init__(self, window):
        self.window = window
        self.xdotool = window.desktop.xdotool

    def state(self):
        """Has `open`, and `panel`, the title of the one in view."""
        return self.window.command("inspector")

    def widgets(self):
        return [Widget(**widget) for widget in self.state()["widgets"]]

    def texts(self):
        return [widget.text for widget in self.widgets()]

    def open(self, panel=None):
        """Presses F1 unless it is open, and then clicks the panel's tab unless that is in view."""
        if not self.state()["open"]:
            self.window.keys("F1")
            wait_for(lambda: self.state()["open"])
        if panel and self.state()["panel"] != panel:
            self.click(panel)
            wait_for(lambda: self.state()["panel"] == panel)
        return self

    def close(self):
        self.window.keys("F1")
        wait_for(lambda: not self.state()["open"])

    def find(self, text, index=0):
        """Waits for the widget."""
        def found():
            return [widget for widget in self.widgets() if matches(widget.text, text)][index:][:1]

        return wait_for(found, lambda: f"no {text!r} among {self.texts()}\n{self.window.log}")[0]

    def wait_to_lose(self, text):
        wait_for(lambda: not any(matches(shown, text) for shown in self.texts()), lambda: f"{text!r} stays")

    def hover(self, text, along=0.5, index=0):
        """`along` runs from 0 at the widget's left edge to 1 at its right."""
        widget = self.find(text, index)
        self.window.move_mouse(widget.x + round(along * (widget.width - 1)), widget.y + widget.height // 2)

    def click(self, text, along=0.5, index=0, button=1):
        self.hover(text, along, index)
        self.xdotool("click", "--delay", 4, button)

    def drag(self, text, start, end, index=0):
        """From one place along the widget to another, which may be past its ends."""
        self.hover(text, start, index)
        self.xdotool("mousedown", 1)
        try:
            self.hover(text, end, index)
        finally:
            self.xdotool("mouseup", 1)

    def enter(self, text, value, index=0, keys=()):
        """Ctrl-clicks a slider, and types over its value."""
        self.xdotool("keydown", "ctrl")
        self.click(text, index=index)
        self.xdotool("keyup", "ctrl")
        self.type(value)
        self.window.keys(*keys, "Return")

    def type(self, text):
        """A line end is the Enter key."""
        self.xdotool("type", "--delay", 4, "--", text.replace("\n", "\r"))
