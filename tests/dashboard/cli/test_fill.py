import sys

import pandas as pd
import pytest

import hmlc_core as hc
from hmlc_dashboard.cli import fill, main
from tests.support.tagged_texts import tagged_texts

TRUTH = tagged_texts(300)


def partly_tagged(folder, n_tagged):
    path = folder / "notes.csv"
    TRUTH.assign(tags=TRUTH.tags[:n_tagged]).to_csv(path, index=False)
    return str(path)


def test_the_file_comes_back_with_a_models_labels_marked(tmp_path, capsys):
    source = partly_tagged(tmp_path, 100)
    hc.load(source, blank="unknown").save(tmp_path / "work.hmlc")
    for given in (source, tmp_path / "work.hmlc"):
        assert fill.main([str(given), "--output", str(tmp_path / "filled.csv")]) == 0
        table = pd.read_csv(tmp_path / "filled.csv")
        by_model = table[table["labelled by"] == "model"]
        assert f"{len(by_model)} can be filled in at 95% right" in capsys.readouterr().out
        assert len(by_model) > 150
        assert by_model.confidence.between(0.5, 1).all()
        assert (by_model.tags == TRUTH.tags[by_model.index]).mean() >= 0.95
        assert table[table["labelled by"] == "person"][TRUTH.columns].equals(TRUTH[:100])


def test_nothing_is_written_from_too_few_rows_over_an_input_or_in_another_format(tmp_path, capsys):
    source = partly_tagged(tmp_path, 30)
    assert fill.main([source, "--output", str(tmp_path / "filled.csv")]) == 1
    assert "Too few rows" in capsys.readouterr().out
    for output, cause in ((source, "overwritten"), (tmp_path / "filled.xlsx", "must end in .csv")):
        with pytest.raises(hc.InputError, match=cause):
            fill.main([source, "--output", str(output)])
    assert len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("command", [[], ["check"], ["train", "-o", "model.hmlc"], ["evaluate"]])
def test_each_command_asks_what_blanks_mean_and_takes_embed(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    source = partly_tagged(tmp_path, 100)
    for options, said in (([], "--blank unknown"), (["--blank", "unknown", "--embed", str(tmp_path)], "pretrained")):
        monkeypatch.setattr(sys, "argv", ["hmlc", *command, source, *options])
        with pytest.raises(SystemExit, match="2"):
            main.main()
        assert said in capsys.readouterr().err
