"""Makes sounds and clips whose contents are known, and reads the sound of an export."""

import io
import struct

import numpy as np
from PIL import Image

from videos import output_of

RATE = 44100
# A frame's number is its grey, in steps of this.
GREY_STEP = 4


def sine(hertz, seconds, amplitude=0.5):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * RATE)) / RATE)


def ramp(seconds):
    """Each sample is a tenth of its own time."""
    return np.arange(round(seconds * RATE)) / RATE / 10


def wav(*channels, rate=RATE):
    data = np.stack(channels, axis=1).astype("<f4").tobytes()
    size = 4 * len(channels)
    head = struct.pack("<4sI4s4sIHHIIHH4sI", b"RIFF", 36 + len(data), b"WAVE", b"fmt ", 16, 3, len(channels), rate,
                       rate * size, size, 32, b"data", len(data))
    return head + data


def ffmpeg(*words):
    """A string is split at its spaces, and a path is not."""
    split = [part for word in words for part in (word.split() if isinstance(word, str) else [word])]
    return output_of("ffmpeg", "-v", "error", "-y", *split)


def counting_clip(path, options="", frames=60, rate="30", size="32x16", sound=None):
    """A clip whose frames get brighter by GREY_STEP."""
    source = f"color=s={size}:r={rate},format=gbrp,geq=r=N*{GREY_STEP}:g=N*{GREY_STEP}:b=N*{GREY_STEP}"
    ffmpeg(f"-f lavfi -i {source},trim=end_frame={frames}", *(["-i", sound] if sound else []),
           "-sws_flags accurate_rnd+full_chroma_int", options, path)


def animation(kind, delays):
    """The same as a GIF or a WebP, with each frame's milliseconds."""
    frames = [Image.new("RGB", (8, 8), (n * GREY_STEP,) * 3) for n in range(len(delays))]
    frames[0].save(file := io.BytesIO(), kind, save_all=True, append_images=frames[1:], duration=delays, lossless=True)
    return file.getvalue()


def sound_of(path):
    """Rows of left and right."""
    return np.frombuffer(ffmpeg("-i", path, f"-ar {RATE} -ac 2 -f f32le -"), "<f4").reshape(-1, 2)


def pitch(samples):
    return np.argmax(abs(np.fft.rfft(samples * np.hanning(len(samples))))) * RATE / len(samples)
