"""The ``hmlc`` command, steered by files in its work folder, so that no test depends on how long anything takes.

While "hold" exists every job waits, after writing its process's id into "held"; with "hold fits", so do the pages' own
fits. Once "hurry" exists, the server gives up on absent visitors at once, and lists the data sets that it still holds
in "alive". The Review page fails on ``?fail=1``.
"""

import gc
import os
import time
from pathlib import Path

from hmlc_dashboard.cli.main import main


def _file(name):
    return Path(os.environ["HMLC_WORK"], name)


def _wait():
    while _file("hold").exists():
        time.sleep(0.02)


def _held_job(task):
    from hmlc_dashboard.visitor import workers

    _file("held").write_text(str(os.getpid()))
    _wait()
    return workers._run(task)


def _steer():
    from hmlc_core.dataset import Dataset
    from hmlc_dashboard.cli import housekeeping
    from hmlc_dashboard.views import review
    from hmlc_dashboard.visitor import address, jobs, models, workers

    show_review, fitted, withdraw = review.show, models.Models._fitted, jobs.withdraw_unattended

    def withdraw_soon(present):
        if _file("hurry").exists():
            housekeeping._CLOSED_SECONDS, housekeeping._EMPTY_SECONDS, housekeeping._BYTES_WHEN_EMPTY = 0, 1, 0
            jobs._REJOIN_SECONDS = 0
            gc.collect()
            _file("alive").write_text(repr([item.name for item in gc.get_objects() if isinstance(item, Dataset)]))
        withdraw(present)

    def fit_later(self, *arguments):
        if _file("hold fits").exists():
            _wait()
        return fitted(self, *arguments)

    review.show = lambda: Path(__file__, "nowhere").read_text() if address.get("fail", False) else show_review()
    workers._run, models.Models._fitted, jobs.withdraw_unattended = _held_job, fit_later, withdraw_soon
    jobs._REJOIN_SECONDS = 600
    gc.freeze = lambda: None  # frozen objects could not be listed


if __name__ == "__main__":
    _steer()
    main()
