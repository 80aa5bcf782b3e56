"""A private PulseAudio server and a private JACK server. A test module imports the fixtures."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile

import numpy as np
import pytest

from desktop import running, wait_for
from harness import environment
from media import RATE

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
# It has a process of its own, since JACK reads the name of its server only once.
KEYBOARD = """
import sys, rtmidi
port = rtmidi.MidiOut(rtmidi.API_UNIX_JACK, sys.argv[1])
port.open_virtual_port("out")
print(flush=True)
for line in sys.stdin:
    port.send_message(list(map(int, line.split())))
port.delete()
"""


class SoundServer:
    """Its one output goes nowhere, and its one input hears that output."""

    def __init__(self, folder):
        self.folder = folder
        self.env = environment(PULSE_SERVER=f"unix:{folder}/socket", SDL_AUDIODRIVER="pulseaudio")

    @contextlib.contextmanager
    def running(self):
        with running("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--realtime=no",
                     "-L", f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1",
                     "-L", f"module-null-sink rate={RATE} format=float32le norewinds=1",
                     env={**self.env, "HOME": self.folder, "XDG_RUNTIME_DIR": self.folder}, **QUIET):
            wait_for(lambda: subprocess.run(["pactl", "info"], env=self.env, **QUIET).returncode == 0)
            yield self

    def monitor(self):
        """A process whose output is the left side of what is played, as floats."""
        return running("parec", "-d", "null.monitor", "--format=float32le", f"--rate={RATE}", "--channels=1",
                       "--channel-map=front-left", "--latency-msec=5", env=self.env, stdout=subprocess.PIPE)

    def listen(self, seconds=0.1):
        with self.monitor() as monitor:
            return np.frombuffer(monitor.stdout.read(4 * round(seconds * RATE)), "<f4")


@pytest.fixture
def sound_server():
    """It is not running yet. Its folder is short enough for a socket."""
    with tempfile.TemporaryDirectory() as folder:
        yield SoundServer(folder)


@pytest.fixture
def pulse(sound_server):
    with sound_server.running():
        yield sound_server


class Jack:
    def __init__(self, name):
        self.env = environment(JACK_DEFAULT_SERVER=name, JACK_NO_AUDIO_RESERVATION="1")

    @contextlib.contextmanager
    def keyboard(self, name="keys"):
        """Plugs one in, and gives a function that sends a message."""
        with subprocess.Popen([sys.executable, "-c", KEYBOARD, name], env=self.env, text=True, stdin=subprocess.PIPE,
                              stdout=subprocess.PIPE) as process:
            assert process.stdout.readline()
            yield lambda *message: print(*message, file=process.stdin, flush=True)


@pytest.fixture(scope="module")
def jack():
    server = Jack(name := f"luster-{os.getpid()}")
    with running("jackd", "-n", name, "--no-realtime", "--sync", "-d", "dummy", env=server.env, **QUIET):
        wait_for(lambda: subprocess.run(["jack_lsp"], env=server.env, **QUIET).returncode == 0)
        yield server


def free_udp_port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
