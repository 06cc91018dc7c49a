"""A data set's findings, for the pages that show them."""

from functools import partial

from hmlc_core.dataset import Dataset
from hmlc_core.diagnostics.findings import Findings, diagnose
from hmlc_dashboard.visitor import jobs
from hmlc_dashboard.widgets.page import progress_bar


def findings_of(data: Dataset) -> Findings:
    """``diagnose``, once for all visitors, with a progress bar."""
    with progress_bar() as progress:
        return jobs.run_here(partial(diagnose, data), progress)
