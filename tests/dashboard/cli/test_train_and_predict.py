import subprocess
import sys

import pandas as pd
import pytest

import hmlc_core as hc
from hmlc_dashboard.cli import predict, train
from tests.support.tagged_texts import LEAVES, NEW, tagged_texts


def test_a_model_predicts_in_another_folder_after_its_data_is_deleted(tmp_path, capsys):
    data, elsewhere = tmp_path / "notes.csv", tmp_path / "elsewhere"
    elsewhere.mkdir()
    tagged_texts().to_csv(data, index=False)
    assert train.main([str(data), "--output", str(elsewhere / "model.hmlc")]) == 0
    said = capsys.readouterr().out
    assert "learnt from 160 rows" in said
    assert "taken_for" in said
    assert hc.load_model(elsewhere / "model.hmlc").verdict in said
    data.unlink()
    NEW.to_csv(elsewhere / "new.csv", index=False)
    command = [sys.executable, "-m", "hmlc_dashboard.cli.main", "predict", "model.hmlc", "new.csv"]
    printed = subprocess.run(command, cwd=elsewhere, check=True, capture_output=True).stdout
    predict.main([str(elsewhere / "model.hmlc"), str(elsewhere / "new.csv"), "--output", str(tmp_path / "labels.csv")])
    assert (tmp_path / "labels.csv").read_text("utf-8-sig").splitlines() == printed.decode().splitlines()
    labels = pd.read_csv(tmp_path / "labels.csv").groupby("id").label.agg(set).to_dict()
    assert labels == {name: {leaf, leaf.split("/")[0]} for name, leaf in LEAVES.items()}


def test_no_input_is_overwritten(tmp_path):
    data = tmp_path / "notes.csv"
    data.write_text("precious")
    for command, arguments in ((train, [data]), (predict, ["model.hmlc", data])):
        with pytest.raises(hc.InputError, match="overwritten"):
            command.main([*map(str, arguments), "--output", str(data)])
    assert data.read_text() == "precious"
