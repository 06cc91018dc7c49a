import subprocess
import sys
import time

from hmlc_dashboard.cli import console


def test_a_step_without_reports_still_prints_lines_until_it_ends(capsys, monkeypatch):
    monkeypatch.setattr(console, "_SECONDS_BETWEEN_LINES", 0.01)
    printed = ""
    with console.console_progress() as progress:
        progress(0.6, "Growing the tree")
        while printed.count(" 60% Growing the tree (0:") < 3:
            time.sleep(0.01)
            printed += capsys.readouterr().err
    capsys.readouterr()
    time.sleep(0.05)
    assert not capsys.readouterr().err


def test_a_reader_that_leaves_early_brings_no_traceback():
    command = [sys.executable, "-u", "-m", "hmlc_dashboard.cli.main", "check", "human_compartments"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141
