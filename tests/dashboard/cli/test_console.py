import subprocess
import sys
import time

import pytest

import hmlc_core as hc
from hmlc_dashboard.cli import console
from hmlc_dashboard.cli.main import main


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


@pytest.mark.parametrize("arguments", [["check", "rows.csv"], ["predict", "model.hmlc", "rows.csv"]])
def test_a_reader_that_leaves_early_brings_no_traceback(arguments, tmp_path):
    (tmp_path / "rows.csv").write_text("size,labels\n1.5,cat\n2.5,cat\n30,dog\n40,dog\n")
    hc.train(hc.load(tmp_path / "rows.csv"), "cssag").save(tmp_path / "model.hmlc")
    command = [sys.executable, "-u", "-m", "hmlc_dashboard.cli.main", *arguments]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 141


def test_an_unclear_file_gets_no_advice_about_python_arguments(tmp_path, capsys, monkeypatch):
    (tmp_path / "new.csv").write_text("size,weight\n1.5,2.5\n3.5,4.5\n")
    monkeypatch.setattr(sys, "argv", ["hmlc", "check", str(tmp_path / "new.csv")])
    with pytest.raises(SystemExit):
        main()
    message = capsys.readouterr().err
    assert "Data page" in message
    assert "labels=" not in message
