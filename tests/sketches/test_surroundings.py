"""A sketch and the system round it: commands, locales, and being stopped by Ctrl-Z."""

import os
import signal
import subprocess
import time

import pytest

from desktop import wait_for
from harness import environment, open_picture, run, write


@pytest.mark.parametrize("folder", ["art", "it's $HOME; *", "-", "."])
def test_commands_start_in_the_sketchs_folder(tmp_path, folder):
    write(tmp_path, {f"{folder}/main.lua": """
        io.write(io.popen("pwd"):read("a"))
        local pipe = io.popen("cat > piped", "w") pipe:write("in") pipe:close()
        print(os.execute("cp piped copied # and a comment"))
        print(os.execute("exit 3"))
        print(os.execute(), os.execute(""))"""})
    done = run("render", f"./{folder}/main.lua", "--size", "8x8", "-o", "out.png", cwd=tmp_path)
    assert done.stdout.splitlines() == [os.path.realpath(tmp_path / folder), "true\texit\t0", "nil\texit\t3",
                                        "true\ttrue\texit\t0"]
    assert (tmp_path / folder / "copied").read_text() == "in"


def test_neither_a_command_nor_the_sketch_reaches_the_control_channel(live):
    session = live("")
    assert session.eval("io.popen('cat'):read('a') .. io.read('a')") == ""
    assert session.eval("os.execute('cat; echo noise')") == "true"
    assert "noise" in session.log
    ends = {os.readlink(f"/proc/self/fd/{pipe.fileno()}") for pipe in (session.process.stdin, session.process.stdout)}
    inherited = session.eval("io.popen('ls -l /proc/self/fd'):read('a')")
    assert "/dev/null" in inherited and not any(end in inherited for end in ends)


# The least that localedef takes: a decimal comma, and days with names of their own.
COMMA_LOCALE = """LC_NUMERIC
decimal_point ","
thousands_sep ""
grouping -1
END LC_NUMERIC
LC_TIME
abday "a";"a";"a";"a";"a";"a";"a"
day "Tag";"Tag";"Tag";"Tag";"Tag";"Tag";"Tag"
END LC_TIME
"""


@pytest.mark.parametrize("call, day", [("os.setlocale('')", "Tag"), ("os.setlocale('comma', 'numeric')", "Monday")])
def test_a_locale_changes_dates_but_no_number(tmp_path, call, day):
    write(tmp_path, {"source": COMMA_LOCALE, "main.lua": f"""
        assert({call})
        print(0.5, ("%.1f"):format(0.5), vec2(0.5), os.date("%A"), os.setlocale(nil, "numeric"), os.setlocale("none"))
        function draw() gfx.clear(0.2, 0.4, 0.6) gfx.effect("blur") end"""})
    subprocess.run(["localedef", "-c", "-i", "./source", "./comma"], cwd=tmp_path, capture_output=True)
    done = run("render", "main.lua", "--size", "8x8", "-o", "out.png", cwd=tmp_path,
               env=environment(LOCPATH=str(tmp_path), LC_ALL="comma"))
    assert done.stdout == f"0.5\t0.5\tvec2(0.5, 0.5)\t{day}\tC\tnil\n"
    assert open_picture(tmp_path / "out.png").getpixel((4, 4)) == (51, 102, 153, 255)


def stop_for(session, seconds):
    session.process.send_signal(signal.SIGSTOP)
    time.sleep(seconds)
    session.process.send_signal(signal.SIGCONT)


def test_time_spent_stopped_is_no_endless_loop(live, tmp_path):
    session = live("""function update()
        io.open("entered", "w"):close()
        while not os.remove("released") do end
        if endless then while true do end end
      end""")
    session.process.stdin.write(b"step\n")
    session.process.stdin.flush()
    wait_for((tmp_path / "entered").exists)
    stop_for(session, 2.2)
    time.sleep(0.1)  # for the watchdog's timer, which is overdue
    write(tmp_path, {"released": ""})
    session.process.stdout.readline()
    assert session.errors() == []
    session.eval("endless = true")
    write(tmp_path, {"released": ""})
    session.step()
    assert "is this loop endless" in session.errors()[0]["message"]
