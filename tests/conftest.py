import os
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import hmlc_core as hc

DATASETS = Path(__file__).parents[2] / "shared" / "datasets"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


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
