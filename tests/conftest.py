import os
import sys
from functools import cache
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

import hmlc_core as hc
from tests.support.paths import DATASETS

# As in the dashboard, so that its figures equal the library's to the last digit.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
os.environ["SCIPY_ARRAY_API"] = "1"  # lets scikit-learn run its array checks

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as __main__, which later worker processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture(autouse=True)
def own_work_folder(monkeypatch, tmp_path_factory):
    """No test may touch the work that the user keeps."""
    monkeypatch.setenv("HMLC_WORK", str(tmp_path_factory.getbasetemp() / "work" / uuid4().hex))


@pytest.fixture(scope="session")
def require():
    """Skip with a reason on a user's machine; in CI nothing may be missing."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return check


@pytest.fixture(scope="session")
def datasets(require):
    """The folder of public benchmark files."""
    require(DATASETS.is_dir(), "needs the public benchmark files in ../shared/datasets")
    return DATASETS


@pytest.fixture(scope="session")
def public(datasets):
    """Load a catalog data set from that folder, once."""

    @cache
    def load(name):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HMLC_DATA", str(datasets))
            return hc.load(name)

    return load
