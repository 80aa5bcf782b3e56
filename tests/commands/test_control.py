"""--control: one command a line, and one line of JSON for each."""

import json
import signal
import subprocess

import pytest

from desktop import wait_for
from harness import LUSTER, PATIENCE, environment, near, open_picture, write

COUNTER = "count = 0\nfunction update() count = count + 1 end\nfunction draw() gfx.clear(count / 5, 0.4, 0.6) end\n"


@pytest.fixture
def piped(tmp_path):
    """Feeds all of `commands` at once, and returns the answers and standard error."""
    def feed(commands, source=COUNTER):
        write(tmp_path, {"main.lua": source})
        done = subprocess.run([LUSTER, "main.lua", "--headless", "--control", "--size", "16x16"], cwd=tmp_path,
                              env=environment(), input=commands, capture_output=True, timeout=PATIENCE)
        assert done.returncode == 0, done.stderr
        return [json.loads(line.decode()) for line in done.stdout.splitlines()], done.stderr

    return feed


def frame(session):
    return session.command("status")["frame"]


def test_a_headless_run_starts_paused_before_frame_0(live):
    session = live(COUNTER)
    assert session.send("status") == {"ok": True, "frame": 0, "time": 0, "paused": True, "errors": []}
    assert session.eval("count") == "0"


def test_step(live):
    session = live(COUNTER, "--fps", 8)
    assert [session.command(line)["frame"] for line in ("step", "step 3", "step 0")] == [1, 4, 4]
    assert session.eval("count") == "4" and session.command("status")["time"] == 0.5


def test_a_save_is_seen_by_the_next_step_and_no_sooner(live):
    session = live("function draw() gfx.clear(0.2) end")
    session.step()
    session.save("main.lua", "function draw() gfx.clear(0.6) end")
    assert near(session.picture().getpixel((1, 1)), (51, 51, 51))
    session.step()
    assert near(session.picture().getpixel((1, 1)), (153, 153, 153))


def test_eval(live):
    session = live(COUNTER)
    for code, value in [
        ("1 + 2", "3"),
        ("1, 2", "1"),
        ("nil", "nil"),
        ("false", "false"),
        ("''", ""),
        (r"""'é "%s" \\ \n\t\1'""", 'é "%s" \\ \n\t\1'),
        ("setmetatable({}, { __tostring = function() return 'shown' end })", "shown"),
        ("local twice = 2 * 21 return twice", "42"),
        ("count = 10", "nil"),
    ]:
        assert session.eval(code) == value
    session.step()
    assert session.eval("count") == "11"


def test_a_failed_eval_does_not_stop_the_sketch(live):
    session = live(COUNTER, "--timeout", 1)
    for code, message in [("error('oops')", "oops"), ("1 +", "near"), ("while true do end", "--timeout")]:
        answer = session.send(f"eval {code}")
        assert answer["ok"] is False and message in answer["error"]
    session.step()
    assert session.errors() == [] and session.eval("count") == "1"


def test_a_fault_shows_in_status_and_leaves_the_last_good_frame(live):
    session = live("function draw()\n  gfx.clear(app.frame / 5)\n  assert(app.frame < 3, 'too far')\nend")
    session.step(9)
    assert session.errors() == [{"file": "main.lua", "line": 3, "message": "too far"}]
    assert frame(session) == 3
    assert session.picture().getcolors() == [(64 * 48, (102, 102, 102, 255))]


def test_screenshot(live, tmp_path):
    session = live(COUNTER)
    session.step(4)
    session.command("screenshot mon été %d.PNG")
    picture = open_picture(tmp_path / "mon été %d.PNG")
    assert picture.size == (64, 48) and near(picture.getpixel((1, 1)), (204, 102, 153, 255))


def test_pause_and_resume(live):
    session = live(COUNTER)
    for stopper in ("pause", "step"):
        start = frame(session)
        session.command("resume")
        assert session.command("status")["paused"] is False
        wait_for(lambda: frame(session) > start + 2)
        session.command(stopper)
        statuses = [session.command("status") for _ in range(50)]
        assert statuses[0]["paused"] is True and statuses == [statuses[0]] * 50
    assert statuses[0]["time"] == pytest.approx(statuses[0]["frame"] / 60)


def test_restart_forgets_state_and_repeats_the_run(live):
    session = live(COUNTER + "drawn = math.random(1 << 40)")
    drawn = session.eval("drawn")
    session.step(3)
    session.eval("extra = gfx.new_canvas()")
    session.command("restart")
    assert session.send("status") == {"ok": True, "frame": 0, "time": 0, "paused": True, "errors": []}
    assert [session.eval(name) for name in ("count", "extra", "drawn")] == ["0", "nil", drawn]


@pytest.mark.parametrize("line", ["quit", "eval app.quit()", "step 1000000000"])
def test_leaving_is_answered_and_needs_no_end_of_input(live, line):
    session = live(COUNTER, "--quit-after", 3)
    session.command(line)
    assert session.process.wait(PATIENCE) == 0


def test_a_signal_ends_a_long_step(live):
    session = live("function update() if app.frame == 1 then print('stepping') end end")
    session.process.stdin.write(b"step 1000000000\n")
    session.process.stdin.flush()
    wait_for(lambda: "stepping" in session.log)
    session.process.send_signal(signal.SIGTERM)
    assert session.process.wait(PATIENCE) == 0


def test_bad_commands_are_answered_and_change_nothing(piped):
    cases = {
        b"stpe": "'step'",
        b"": "unknown command",
        b"%s%n": "'%s%n'",
        b"\xff\xfe": "\ufffd",
        b"step two": "not 'two'",
        b"step -1": "count of frames",
        b"step 1.5": "count of frames",
        b"step 1 2": "count of frames",
        b"step 99999999999999999999": "count of frames",
        b"step\0 5": "zero byte",
        b"eval": "needs an argument",
        b"screenshot  ": "needs an argument",
        b"screenshot a.xyz": "must end in .png",
        b"screenshot nowhere/a.png": "nowhere/a.png: cannot write it",
        b"quit now": "takes no argument",
        b"eval " + b"1" * (17 << 20): "limit of 16 MiB",
    }
    answers, _ = piped(b"\n".join([*cases, b"eval count", b""]))
    assert answers.pop() == {"ok": True, "value": "0"} and len(answers) == len(cases)
    for answer, message in zip(answers, cases.values()):
        assert answer["ok"] is False and message in answer["error"]


def test_commands_as_windows_writes_them(piped, tmp_path):
    answers, _ = piped(b"\xef\xbb\xbfstep 2\r\n \tstep\t 1 \r\nscreenshot a.png\r\neval count\r\n")
    assert answers[-1] == {"ok": True, "value": "3"} and (tmp_path / "a.png").exists()


def test_invalid_utf8_still_gives_valid_json(piped):
    answers, _ = piped(b"eval 'a\xffb'\neval error('c\xc3')\nstatus\n", r"error('d\xe9')")
    assert answers[0]["value"] == "a\ufffdb"
    assert answers[1]["error"].endswith("c\ufffd")
    assert answers[2]["errors"][0]["message"] == "d\ufffd"


def test_a_line_may_be_longer_than_one_read(piped):
    assert piped(b"eval #'" + b"x" * 300000 + b"'\n")[0] == [{"ok": True, "value": "300000"}]


@pytest.mark.parametrize("commands, count", [(b"", 0), (b"step\nstep", 2), (b"step\nquit\nstep\n", 2)])
def test_the_end_of_input_quits(piped, commands, count):
    assert [answer["ok"] for answer in piped(commands)[0]] == [True] * count


def test_what_a_sketch_prints_is_on_standard_error_before_the_answer(live):
    session = live("print('top', 1) function draw() io.write('frame;') io.stdout:write('again;') end")
    assert session.send("step") == {"ok": True, "frame": 1}
    assert session.log == "top\t1\nframe;again;"


def test_a_reader_that_goes_away_ends_the_run(live):
    session = live(COUNTER)
    session.process.stdout.close()
    session.process.stdin.write(b"status\n")
    session.process.stdin.close()
    assert session.process.wait(PATIENCE) == 0
