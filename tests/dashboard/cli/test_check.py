import pytest

import hmlc_core as hc
from hmlc_dashboard.cli.check import main
from tests.support.faulty_data import faulty_data


def test_a_serious_finding_sets_the_status_and_the_report_has_it(tmp_path, capsys):
    file = hc.export_dataset(faulty_data(), "csv")
    (tmp_path / file.name).write_bytes(file.content)
    assert main([str(tmp_path / file.name), "--report", str(tmp_path / "report.html")]) == 1
    assert "SERIOUS: 2 features give a label away" in capsys.readouterr().out
    assert "2 features give a label away" in (tmp_path / "report.html").read_text("utf-8")


def test_a_small_table_passes_and_says_what_was_not_checked(tmp_path, capsys):
    (tmp_path / "pets.csv").write_text("id,kg,tags\nRex,30,dog\nTom,4,cat\nKit,3,cat")
    assert main([str(tmp_path / "pets.csv")]) == 0
    assert "Not checked, as no label has enough rows with and without it" in capsys.readouterr().out
    with pytest.raises(hc.InputError, match="ends in"):
        main([str(tmp_path / "pets.csv"), "--report", str(tmp_path / "pets.csv")])
