"""Writes the examples' music and video. After `make`, run: /usr/bin/python3 tools/make_media.py"""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Wave = NDArray[np.float64]

ROOT = Path(__file__).resolve().parent.parent
RATE, STEP, STEPS_IN_BAR = 44100, 0.15, 16
# Semitones above the A at 110 Hz.
CHORDS = [(0, 7, 12, 15, 19), (-4, 3, 12, 15, 19), (3, 7, 10, 15, 22), (-2, 5, 10, 14, 17)]
ARPEGGIO = (1, 2, 3, 4, 3, 2, 4, 3)
CLIP_SECONDS = 4
# Wax in a lamp. Every motion repeats after CLIP_SECONDS.
LAMP = """
float wax(vec3 p) {
  float turn = iTime * 6.2831853 / PERIOD, sum = 0.0;
  for (float i = 0.0; i < 9.0; i++) {
    vec3 centre = vec3(0.52 * (i - 4.0) + 0.2 * sin(turn + i * 4.0), 0.8 * sin(turn + i * 2.4), 0.5 * cos(i * 5.0));
    sum += exp(-7.0 * (length(p - centre) - 0.33 - 0.14 * sin(i * 1.7)));
  }
  return -log(sum) / 7.0;
}

void mainImage(out vec4 color, vec2 pixel) {
  vec2 at = (2.0 * pixel - iResolution.xy) / iResolution.y;
  vec3 p = vec3(0, 0, 4), ray = normalize(vec3(at, -3.1));
  vec3 light = pow(mix(vec3(0.07, 0.12, 0.36), vec3(0.5, 0.92, 0.95), smoothstep(-1.1, 0.9, at.y + 0.2 * at.x)),
                   vec3(2.2));
  for (int i = 0; i < 60 && p.z > -2.0; i++) p += ray * wax(p);
  if (p.z > -2.0) {
    vec2 e = vec2(0.002, 0);
    vec3 normal = normalize(vec3(wax(p + e.xyy), wax(p + e.yxy), wax(p + e.yyx)) - wax(p));
    vec3 hue = mix(vec3(1, 0.62, 0.08), vec3(0.95, 0.08, 0.25), smoothstep(-0.9, 0.7, p.y));
    light = hue * (0.12 + pow(0.5 + 0.5 * dot(normal, vec3(-0.45, -0.6, 0.66)), 2.5));
    light += pow(max(dot(reflect(ray, normal), vec3(0.5, 0.62, 0.6)), 0.0), 24.0) * 0.8;
  }
  color = vec4(pow(light, vec3(0.4545)), 1);
}
"""


def clock(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE)) / RATE


def tone(semitones: float, time: Wave, partials: int, darkening: float = 0) -> Wave:
    """A sawtooth with few partials, of which the higher die sooner."""
    phase = 2 * np.pi * 110 * 2 ** (semitones / 12) * time
    return np.sum([np.sin(n * phase) / n * np.exp(-darkening * n * time) for n in range(1, partials + 1)], axis=0)


def fade(time: Wave, attack: float, release: float) -> Wave:
    return np.minimum(np.minimum(time / attack, (time[-1] - time) / release), 1)


def compose(bars: int) -> Wave:
    """What rings on past the end comes round to the start, so the tune loops."""
    mix = np.zeros((round(bars * STEPS_IN_BAR * STEP * RATE), 2))
    noise = np.random.default_rng(1).standard_normal(RATE)

    def add(step: float, wave: Wave, pan: float = 0) -> None:
        places = (round(step * STEP * RATE) + np.arange(len(wave))) % len(mix)
        mix[places] += np.outer(wave, [1 - pan, 1 + pan])

    short, bar = clock(0.45), clock(STEPS_IN_BAR * STEP + 0.4)
    kick = np.sin(2 * np.pi * (46 * short + 3.2 * (1 - np.exp(-32 * short)))) * np.exp(-9 * short)
    snare = (0.3 * noise[:len(short)] + 0.4 * np.sin(2 * np.pi * 185 * short)) * np.exp(-19 * short)
    hat = np.diff(noise)[:len(short)] * np.exp(-22 * short)
    for step in range(bars * STEPS_IN_BAR):
        chord, place = CHORDS[step // STEPS_IN_BAR % len(CHORDS)], step % STEPS_IN_BAR
        if place == 0:
            for note in chord[1:]:
                for side in (-0.7, 0.7):
                    add(step, 0.018 * tone(note + side / 9, bar, 5) * fade(bar, 0.5, 0.6), side)
        if place % 4 == 0:
            add(step, 0.5 * kick * fade(short, 0.001, 0.05))
        if place % 8 == 4:
            add(step, 0.28 * snare)
        if place % 4 == 2:
            add(step, 0.045 * hat, 0.3)
            add(step, 0.2 * tone(chord[0] - 12, short, 9, 3) * fade(short, 0.008, 0.25))
        add(step, 0.02 * hat * np.exp(-20 * short), -0.4)
        pluck = tone(chord[ARPEGGIO[step % len(ARPEGGIO)]] + 12, short, 8, 7) * fade(short, 0.004, 0.2)
        for echo in range(3):
            add(step + 3 * echo, 0.075 * 0.4 ** echo * pluck, 0.6 * (echo > 0) * (-1) ** echo)
    return 0.85 * mix / np.abs(mix).max()


def encode(data: bytes, *options: str | Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *options[:-1], "-fflags", "+bitexact", options[-1]],
                   input=data, check=True)


def write_tune(path: Path, bars: int) -> None:
    encode(compose(bars).astype("<f4").tobytes(), "-f", "f32le", "-ar", str(RATE), "-ac", "2", "-i", "-",
           "-c:a", "libvorbis", "-q:a", "2", path)


def write_clip(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        shader = Path(folder) / "lamp.glsl"
        shader.write_text(LAMP)
        frames = subprocess.check_output([ROOT / "build/luster", "render", shader, f"-DPERIOD={CLIP_SECONDS}.0",
                                          "--size", "640x360", "--supersample", "2", "--fps", "30",
                                          "--seconds", str(CLIP_SECONDS), "-o", "-"])
    encode(frames, "-f", "rawvideo", "-pix_fmt", "rgba", "-s", "640x360", "-r", "30", "-i", "-",
           "-vf", "scale=out_color_matrix=bt709,format=yuv420p", "-colorspace", "bt709", "-c:v", "libvpx-vp9",
           "-crf", "38", "-b:v", "0", "-g", "30", path)


if __name__ == "__main__":
    write_tune(ROOT / "scripts/assets/night_drive.ogg", 4)
    write_tune(ROOT / "templates/audio/loop.ogg", 2)
    write_clip(ROOT / "scripts/assets/lamp.webm")
