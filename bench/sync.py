"""How far a window's picture is from its sound, seen from outside: /usr/bin/python3 bench/sync.py [SECONDS]

The sketch shows its time as a colour, and each sample of its sound holds its own time. One process reads both, from
the X server and from the sound server's monitor. The sketch is saved every five seconds.
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from Xlib import X, display

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/support"))

from desktop import Window, open_desktop
from harness import write
from media import RATE, wav
from servers import SoundServer

PERIOD, SAVE_SECONDS, CHUNK = 10, 5, 128
SKETCH = f"""app.load_sound("ramp.wav"):play{{ loop = true }}
function draw()
  local milliseconds = math.floor(app.time % {PERIOD} * 1000)
  gfx.clear(0, milliseconds // 256 / 255, milliseconds % 256 / 255)
end -- """


def measure(window: Window, server: SoundServer, seconds: float) -> list[tuple[float, float]]:
    """Gives each moment, with the sound's lead over the picture in milliseconds."""
    pixels = display.Display(window.desktop.display).create_resource_object("window", window.id)
    leads, start, saves = [], time.monotonic(), 0
    with server.monitor() as monitor:
        while (elapsed := time.monotonic() - start) < seconds:
            # The last sample of all that has come is the one being played.
            heard = np.frombuffer(monitor.stdout.read1(1 << 20), "<f4")[-CHUNK:] * PERIOD
            blue, green = pixels.get_image(9, 9, 1, 1, X.ZPixmap, 0xFFFFFFFF).data[:2]
            if heard.all() and np.ptp(heard) < 0.01:
                lead = (heard[-1] - (green * 256 + blue) / 1000 + PERIOD / 2) % PERIOD - PERIOD / 2
                leads.append((elapsed, 1000 * lead))
            if elapsed > (saves + 1) * SAVE_SECONDS:
                window.save("main.lua", SKETCH + str(saves := saves + 1))
    return leads


def main(seconds: float) -> None:
    with tempfile.TemporaryDirectory() as folder, SoundServer(folder).running() as server, \
            open_desktop(Path(folder)) as desktop:
        desktop.env.update({name: server.env[name] for name in ("PULSE_SERVER", "SDL_AUDIODRIVER")})
        write(folder, {"main.lua": SKETCH, "ramp.wav": wav(np.arange(PERIOD * RATE) / (PERIOD * RATE))})
        window = Window(desktop, folder, "main.lua", "--size", "320x180")
        window.find()
        moments, leads = np.array(measure(window, server, seconds)).T
        window.close()
    print("The sound's lead over the picture, in milliseconds: 1st percentile, median, 99th")
    for name, chosen in [("first tenth", moments < seconds / 10), ("last tenth", moments > seconds * 0.9),
                         ("whole run", moments >= 0)]:
        print(f"{name:12}", *(f"{value:6.1f}" for value in np.percentile(leads[chosen], [1, 50, 99])))
    print(f"within 40 ms: {np.mean(abs(leads) <= 40):.2%} of {len(leads)} readings")
    sys.exit(int(np.mean(abs(leads) <= 40) < 0.99))


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 600)
