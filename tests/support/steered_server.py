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
    from hmlc_dashboard.visitor import pool

    _file("held").write_text(str(os.getpid()))
    _wait()
    return pool._run(task)


def _steer():
    from hmlc_core.dataset import Dataset
    from hmlc_dashboard.cli import housekeeping
    from hmlc_dashboard.views import review
    from hmlc_dashboard.visitor import address, jobs, models, pool

    show_review, fitted, tidy = review.show, models.fitted, jobs.tidy

    def tidy_soon(*arguments, **options):
        if _file("hurry").exists():
            jobs._RELOAD_SECONDS = 0
            gc.collect()
            _file("alive").write_text(repr([item.name for item in gc.get_objects() if isinstance(item, Dataset)]))
        tidy(*arguments, **options)

    def fit_later(*arguments, **options):
        if _file("hold fits").exists():
            _wait()
        return fitted(*arguments, **options)

    review.show = lambda: Path(__file__, "nowhere").read_text() if address.get("fail", False) else show_review()
    pool._run, models.fitted, jobs.tidy = _held_job, fit_later, tidy_soon
    jobs._RELOAD_SECONDS = 600
    housekeeping._EMPTY_SECONDS, housekeeping._BYTES_WHEN_EMPTY = 3, 0
    gc.freeze = lambda: None  # frozen objects could not be listed


if __name__ == "__main__":
    _steer()
    main()
