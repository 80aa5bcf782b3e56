"""Drops files on a window through the XDND protocol, as a file manager does."""

import contextlib
import select

from Xlib import X
from Xlib.display import Display
from Xlib.protocol import event

from harness import PATIENCE

XDND_VERSION = 5


def next_event(display):
    while not display.pending_events():
        assert select.select([display], [], [], PATIENCE)[0], "the window does not answer the drop"
    return display.next_event()


def hand_over(request, uris):
    request.requestor.change_property(request.property, request.target, 8, uris)
    request.requestor.send_event(event.SelectionNotify(
        time=request.time, requestor=request.requestor, selection=request.selection, target=request.target,
        property=request.property))


def drop(window, *paths):
    """Returns once the window has taken the list."""
    with contextlib.closing(Display(window.desktop.display)) as display:
        atom = display.intern_atom
        source = display.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        target = display.create_resource_object("window", window.id)

        def send(name, *data):
            target.send_event(event.ClientMessage(window=target, client_type=atom(name),
                                                  data=(32, [source.id, *data])))

        left, top = window.box()[:2]
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        send("XdndEnter", XDND_VERSION << 24, atom("text/uri-list"), 0, 0)
        send("XdndPosition", 0, (left + 5) << 16 | (top + 5), X.CurrentTime, atom("XdndActionCopy"))
        while True:
            answer = next_event(display)
            if answer.type == X.SelectionRequest:
                hand_over(answer, "".join(f"{path.as_uri()}\r\n" for path in paths).encode())
            elif answer.type == X.ClientMessage and answer.client_type == atom("XdndStatus"):
                send("XdndDrop", 0, X.CurrentTime, 0, 0)
            elif answer.type == X.ClientMessage and answer.client_type == atom("XdndFinished"):
                return
