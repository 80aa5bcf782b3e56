"""Who gets the Esc key, and when it quits."""

from desktop import desktop, wait_for, windowed
from harness import PATIENCE

__all__ = ["desktop", "windowed"]

SIZE = ("--size", "320x120")
BLUE, NOTICE = (51, 102, 153), (21, 24, 34)
TUNABLE = "function draw() size = param.slider('size', 1, 0, 9) gfx.clear(0.2, 0.4, 0.6) end"
READER = "count = 0\nfunction update() if input.pressed('escape') then count = count + 1 end end"


def tuned(windowed, *options):
    window = windowed(TUNABLE, *SIZE, *options)
    window.wait_until("size ~= nil")
    window.command("inspector off")
    return window


def test_unsaved_tuning_needs_a_second_press(windowed):
    window = tuned(windowed, "--set", "size=2")
    window.command("set size=5")
    window.wait_to_show({(12, 16): BLUE})
    window.keys("Escape")
    window.wait_to_show({(12, 16): NOTICE})
    assert window.eval("size") == "5.0"
    window.keys("Escape", "Escape")  # the question may have timed out
    assert window.process.wait(PATIENCE) == 0
    assert "tuned but not saved to source: size=5" in window.log


def test_a_value_from_the_command_line_is_not_unsaved(windowed):
    window = tuned(windowed, "--set", "size=2")
    window.keys("Escape")
    assert window.process.wait(PATIENCE) == 0


def test_a_sketch_that_reads_the_key_gets_it_until_a_save_takes_that_out(windowed):
    window = windowed(READER, *SIZE)
    window.wait_for_frames()
    for count in ("1", "2"):
        window.keys("Escape")
        window.wait_until("count", count)
    window.command("pause")
    window.keys("Escape")
    wait_for(lambda: window.step() or window.eval("count") == "3")
    window.save("main.lua", "saved = true")
    window.command("resume")
    window.wait_until("saved")
    window.wait_for_frames()
    window.keys("Escape")
    assert window.process.wait(PATIENCE) == 0


def test_a_sketch_that_a_fault_has_stopped_does_not_keep_it(windowed):
    window = windowed(READER + "\nfunction draw() assert(app.frame < 2) end", *SIZE)
    wait_for(window.errors)
    window.keys("Escape")
    assert window.process.wait(PATIENCE) == 0
