import numpy as np
import pytest
from scipy import stats

from hmlc_core.evaluation.lead_interval import Resampling, find_lead, mean_of
from hmlc_core.evaluation.measure_names import MEASURES


def lead_of(measure="accuracy", groups=None, **per_row):
    resampling = Resampling(np.arange(len(per_row["a"])) if groups is None else groups)
    return find_lead({name: mean_of(rows).estimate(resampling) for name, rows in per_row.items()}, MEASURES[measure])


@pytest.mark.parametrize("n_rows", [300, 9000])
def test_a_small_steady_lead_is_real_although_the_own_intervals_overlap(n_rows):
    random = np.random.default_rng(0)
    b = random.random(n_rows)
    a = b + random.normal(0.004, 0.01, n_rows)
    lead, expected = lead_of(a=a, b=b), stats.ttest_rel(a, b).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(expected, abs=0.1 * (expected.high - expected.low))
    assert lead.is_real and lead.sentence().startswith("a beats b by 0.004")
    assert lead_of("hamming_loss", a=a, b=b).leader == "b"


def test_equally_good_methods_are_seldom_told_apart():
    random = np.random.default_rng(0)
    assert sum(lead_of(a=random.random(60), b=random.random(60)).is_real for _ in range(200)) <= 20


def test_copies_and_a_handful_of_rows_make_no_lead_real():
    gains = np.random.default_rng(1).normal(0.1, 1, 20)
    copies = {"a": gains.repeat(100), "b": np.zeros(2000)}
    assert lead_of(**copies).is_real and not lead_of(groups=np.arange(20).repeat(100), **copies).is_real
    assert "too few rows" in lead_of(a=[1, 1, 1], b=[0, 0, 0]).sentence()
    assert (
        lead_of(a=gains, b=gains, c=gains).sentence() == "No clear winner: a and b tie. Too close to call as well: c."
    )
