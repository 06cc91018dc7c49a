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
    a = b + random.normal(0.01, 0.01, n_rows)
    lead, expected = lead_of(a=a, b=b), stats.ttest_rel(a, b).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(expected, abs=0.1 * (expected.high - expected.low))
    assert lead.is_real and lead.sentence().startswith("a beats b by 0.010")
    assert lead_of("hamming_loss", a=a, b=b).leader == "b"


@pytest.mark.parametrize(("n_rows", "names"), [(12, "ab"), (60, "ab"), (60, "abcd")])
def test_equally_good_methods_get_a_winner_at_most_once_in_twenty(n_rows, names):
    random = np.random.default_rng(0)
    assert sum(lead_of(**{name: random.random(n_rows) for name in names}).is_real for _ in range(400)) <= 20


def test_a_winner_leads_every_other_by_enough_to_matter():
    noise = np.tile([-1.0, 1.0], 50)
    assert lead_of(a=noise + 0.1, b=noise, c=-noise - 0.01).sentence() == "No clear winner: a and c share the top."
    tiny = lead_of(a=noise + 0.001, b=noise)
    assert not tiny.is_real and "by 0.001, which is too little" in tiny.sentence()


def test_copies_and_a_handful_of_rows_make_no_lead_real():
    gains = np.random.default_rng(1).normal(0.1, 1, 20)
    copies = {"a": gains.repeat(100), "b": np.zeros(2000)}
    assert lead_of(**copies).is_real and not lead_of(groups=np.arange(20).repeat(100), **copies).is_real
    assert "too few rows" in lead_of(a=[1, 1, 1], b=[0, 0, 0]).sentence()
    assert lead_of(a=gains, b=gains, c=gains).sentence() == "No clear winner: a, b and c share the top."
