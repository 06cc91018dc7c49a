"""The ``hmlc`` command with short waits, and with a Review page that fails on ``?fail=1``.

Each time that it frees memory, it lists the data sets that are still alive in the file "alive" of its work folder.
"""

import gc
import os
from pathlib import Path

from hmlc_dashboard.cli.main import main


def _hurry():
    from hmlc_core.dataset import Dataset
    from hmlc_dashboard.cli import housekeeping
    from hmlc_dashboard.views import review
    from hmlc_dashboard.visitor import address, jobs

    def list_alive():
        gc.collect()
        names = [item.name for item in gc.get_objects() if isinstance(item, Dataset)]
        Path(os.environ["HMLC_WORK"], "alive").write_text(repr(names))

    show = review.show
    review.show = lambda: Path(__file__, "nowhere").read_text() if address.get("fail", False) else show()
    housekeeping.release_free_memory = list_alive
    housekeeping._CLOSED_SECONDS, housekeeping._EMPTY_SECONDS, housekeeping._BYTES_WHEN_EMPTY = 0, 1, 0
    jobs._REJOIN_SECONDS = 0


if __name__ == "__main__":
    _hurry()
    main()
