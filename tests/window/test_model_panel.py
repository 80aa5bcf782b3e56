"""The viewer's Model panel, in a real window."""

from desktop import desktop, wait_for, windowed
from inspector import Inspector
from model_files import Gltf, animate

__all__ = ["desktop", "windowed"]


def test_a_click_plays_another_animation(windowed):
    model = Gltf().paint({"baseColorFactor": [0, 1, 0, 1]}, extensions={"KHR_materials_unlit": {}})
    animate(model, "scale", [0, 2], [(1, 1, 1)] * 2, name="stand")
    animate(model, "rotation", [0, 0.5], [(0, 1, 0, 0)] * 2, name="turn away")
    window = windowed({"m.glb": model.binary()}, "--size", "800x400")

    def shows_front():
        return any(colour[:3] == (0, 255, 0) for _, colour in window.shown().getcolors(1 << 20))
    wait_for(shows_front)
    inspector = Inspector(window).open("Model")
    inspector.click("turn away, 0.50 s")
    wait_for(lambda: not shows_front())
    inspector.click("stand, 2.00 s")
    wait_for(shows_front)
