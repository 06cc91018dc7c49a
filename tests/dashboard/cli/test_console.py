import io
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hmlc_core as hc
from hmlc_core.datasets.saved import load_saved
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


@pytest.fixture
def hmlc(tmp_path, monkeypatch):
    """Run the command beside rows.csv and model.hmlc, and return its exit status."""
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"r{n},{n % 2 * 30 + n / 9},{['猫', 'dog'][n % 2]}\n" for n in range(60))
    Path("rows.csv").write_text(f"id,大きさ,labels\n{rows}", "utf-8")
    hc.train(hc.load("rows.csv"), "cssag").save("model.hmlc")
    hc.load_model("model.hmlc").predict("rows.csv").save("予測.csv", "scores")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["hmlc", *line.split()])
        with pytest.raises(SystemExit) as end:
            main()
        return end.value.code

    return run


WRITING = [
    "check rows.csv --report",
    "train rows.csv --method cssag --output",
    "predict model.hmlc rows.csv --output",
    "evaluate rows.csv --scores 予測.csv --output",
    "evaluate rows.csv --scores 予測.csv --figure",
]


@pytest.mark.parametrize("command", WRITING)
def test_each_command_replaces_only_its_own_kind_of_file_and_prints_under_cp1252(hmlc, command, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    path = Path("結果.svg" if "figure" in command else "結果.html")
    hc.load("rows.csv").save(path)
    assert hmlc(f"{command} {path}") == 2
    assert "--force" in capsys.readouterr().err
    assert len(hc.load(path)) == 60
    assert hmlc(f"{command} {path} --force") == hmlc(f"{command} {path}") != 2
    with pytest.raises(hc.InputError):
        load_saved(path)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")  # noqa: PTH110
@pytest.mark.parametrize("command", ["predict model.hmlc rows.csv", "check rows.csv"])
def test_a_full_disk_ends_with_a_message(hmlc, command, monkeypatch, capsys):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert hmlc(command) == 2
    assert "No space left" in capsys.readouterr().err


def test_unbuffered_output_that_takes_part_of_a_write_gets_the_rest(hmlc, monkeypatch):
    class Little(io.BytesIO):
        def write(self, content):
            return super().write(content[:100])

    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(Little()))
    assert hmlc("predict model.hmlc rows.csv --form scores") == 0
    assert sys.stdout.buffer.getvalue().decode() == Path("予測.csv").read_text("utf-8-sig")
