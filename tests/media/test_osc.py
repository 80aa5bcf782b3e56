"""OSC over real UDP, on loopback."""

import os
import random
import socket
import struct
import subprocess
from pathlib import Path

import pytest

from desktop import wait_for
from harness import run
from servers import free_udp_port

SKETCH = """function draw()
  local values = table.pack(input.osc("/a"))
  for i = 1, values.n do values[i] = ("%q"):format(values[i]) end
  got = table.concat(values, " "):gsub("0x[%x.]+p[+-]%d+", tonumber)
  size, ink, shape = param.slider("size", 1, 0, 9, 1), param.color("ink", "#000"), param.choice("shape", { "disc",
  "box" })
  print(got, size)
end"""


def padded(text):
    data = text if isinstance(text, bytes) else text.encode()
    return data + bytes(4 - len(data) % 4)


def message(address, types="", data=b""):
    return padded(address) + padded("," + types) + data


def bundle(*elements):
    return padded("#bundle") + bytes(8) + b"".join(struct.pack(">I", len(each)) + each for each in elements)


def whole(number, address="/a"):
    return message(address, "i", struct.pack(">i", number))


@pytest.fixture
def listening(live):
    port = free_udp_port()
    session = live(SKETCH, "--osc", port)
    session.step()
    with socket.socket(type=socket.SOCK_DGRAM) as sender:
        session.port = port
        session.packet = lambda data: sender.sendto(data, ("127.0.0.1", port))
        session.oscsend = lambda *words: subprocess.run(["oscsend", "127.0.0.1", *map(str, (port, *words))], check=True)
        session.got = lambda code="got": session.step() or session.eval(code)
        yield session


def udp_addresses(session):
    links = {os.readlink(path) for path in Path(f"/proc/{session.process.pid}/fd").iterdir()}
    rows = [row.split() for name in ("udp", "udp6") for path in Path("/proc/net").glob(name)
            for row in path.read_text().splitlines()]
    return [row[1] for row in rows if f"socket:[{row[9]}]" in links]


def test_only_the_option_opens_a_socket_and_on_loopback(listening, live):
    assert udp_addresses(listening) == [f"0100007F:{listening.port:04X}"]
    deaf = live(SKETCH)
    deaf.step(3)
    assert udp_addresses(deaf) == [] and deaf.log.count("without --osc") == 1


def test_values_arrive_and_are_rewound_and_exported(listening, tmp_path):
    assert listening.got() == "nil"
    listening.oscsend("/a", "fisTFdh", 0.1, -7, "é, 100%s", 2.5, 2 ** 40)
    expected = '0.1 -7 "é, 100%s" true false 2.5 1099511627776'
    assert listening.got() == listening.got() == expected
    listening.packet(bundle(whole(1), bundle(whole(2), whole(3, "/b")), whole(5, "/param/size")))
    assert listening.got("got .. ' ' .. size") == "2 5"
    played = listening.log
    listening.command("save-take a.take")
    assert run("render", "main.lua", "--take", "a.take", "-o", "a.png", cwd=tmp_path).stdout == played
    listening.command("seek 2")
    assert listening.got() == expected


def test_a_message_sets_a_parameter_and_nothing_else(listening):
    listening.oscsend("/param/ink", "fff", 1, 0.5, 0)
    listening.oscsend("/param/shape", "s", "box")
    for address, text in [("/param/size", "os.exit()"), ("/param/u_texture", "main.lua"), ("/param/size=3", "4"),
                          ("/eval", "x=1")]:
        listening.oscsend(address, "s", text)
    assert listening.got("ink.y .. shape .. size .. tostring(x)") == "0.5box1nil"
    assert listening.log.count("is ignored") == 2
    listening.oscsend("/param/size", "f", 4.4)
    assert listening.got("size") == "4"


def test_malformed_packets_are_dropped(listening):
    listening.packet(whole(1))
    good, rng = whole(2), random.Random(1)
    nested = good
    for _ in range(1000):
        nested = bundle(nested)
    for packet in [b"", good[:-1], good[:-4], good + bytes(4), message("/a", "s", b"abcd"),
                   message("/a", "b", b"\xff" * 8),
                   message("/a", "f", struct.pack(">f", float("nan"))), message("/a", "s", padded(b"\xff")),
                   message("/a", "s", padded("x" * 300)), message("/a", "T" * 65), message("/a", "?"), nested,
                   bundle(good)[:-4], padded("#bundle") + bytes(8) + b"\xff" * 8,
                   message("/param/size", "s", padded("\x1b[2J")),
                   *(b"/a\0\0," + rng.randbytes(rng.randrange(3, 60)) for _ in range(100))]:
        listening.packet(packet)
    assert listening.got() == "1" and "warning" not in listening.log


def test_a_flood_takes_fixed_memory_and_spares_what_is_read(listening):
    def flood(first):
        for batch in range(first, first + 400):
            listening.packet(bundle(*(message(f"/{batch}/{i}", "s", padded("x" * 250)) for i in range(200))))
            if batch % 3 == 0:
                listening.step()
        return int(Path(f"/proc/{listening.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")

    listening.packet(whole(1))
    before = flood(0)
    grown = flood(400) - before
    assert listening.got() == "1"
    # AddressSanitizer holds on to what is freed.
    assert grown < 4 << 20 or "libasan" in Path(f"/proc/{listening.process.pid}/maps").read_text()
    wait_for(lambda: listening.packet(whole(2)) and listening.got() == "2")


def test_a_port_that_is_taken_warns_and_the_session_goes_on(listening, live):
    second = live(SKETCH, "--osc", f"localhost:{listening.port}")
    second.step()
    assert second.log.count("warning") == 1 and "address already in use" in second.log


@pytest.mark.parametrize("value", ["0", "65536", "x", "example.invalid:9000", ":9000", "9000:"])
def test_a_bad_port_is_wrong_usage(value):
    assert "--osc needs a port" in run("a.lua", "--osc", value, status=2).stderr
