"""The files of the user's predictors on the Compare page: dropping them, reading them, and choosing the rows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation.evaluation import Evaluation
from hmlc_core.evaluation.predictors import LOADED_SCORES, evaluate_scores, loaded_scores, predictor_names
from hmlc_core.formats.predictor_scores import PredictorScores, read_predictor_scores
from hmlc_core.progress import Progress
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.page import progress_bar
from hmlc_dashboard.widgets.uploader import KeptFile, read_once, uploader

__all__ = ["ScoreFiles", "score_files"]

_loaded_scores = shared()(loaded_scores)


@dataclass(frozen=True)
class ScoreFiles:
    """Each predictor's scores, the files of those that were dropped here, and how to judge them."""

    data: Dataset
    scores: dict[str, PredictorScores]
    files: dict[str, KeptFile]
    information: KeptFile | None
    test_rows_only: bool

    @property
    def fingerprint(self) -> str:
        """What an evaluation depends on."""
        files = {name: file.fingerprint for name, file in self.files.items()}
        information = self.information and self.information.fingerprint
        return repr((self.data.fingerprint, files, information, self.test_rows_only))

    def evaluate(self) -> Evaluation:
        """Measure them, once."""
        with progress_bar() as progress:
            return _evaluate(self, progress)

    def call(self) -> str:
        """The same as a line of Python."""
        sources = [
            f"{name!r}: {self.files[name].name!r}" if name in self.files else f"{name!r}: data.scores"
            for name in self.scores
        ]
        arguments = ["data", f"{{{', '.join(sources)}}}"]
        if self.information is not None:
            arguments.append(f"information={self.information.name!r}")
        if self.test_rows_only:
            arguments.append("rows=data.test_rows")
        return f"hc.evaluate({', '.join(arguments)})"


def score_files(data: Dataset) -> ScoreFiles:
    """Draw the uploaders and the choice of rows. A file that cannot be read is named, and the others go on."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        dropped = uploader("**Scores**: a file for each predictor. Further files are added to these", "predictors")
    with right:
        about = "A label and its bits on each line, as in CAFA's IA.txt. Smin and weighted Fmax use it."
        weights = uploader("**Information accretion** (optional)", "information", help=about)
        if not weights:
            st.caption("Without a file, it is computed from the true labels.")
        elif len(weights) > 1:
            st.caption(f"Only {markdown_text(weights[-1].name)} is used.")
    scores = {}
    files = {}
    file_names = [file.name for file in dropped]
    if data.scores is None:
        names = predictor_names(file_names)
    else:
        loaded, *names = predictor_names([data.scores_file or LOADED_SCORES, *file_names])
        scores[loaded] = _loaded_scores(data)
        left.caption(f"**{markdown_text(loaded)}** came with the data set.")
    for name, file in zip(names, dropped, strict=True):
        try:
            scores[name] = read_once(read_predictor_scores, [file], data)
            files[name] = file
        except InputError as error:
            st.error(markdown_text(error))
    if not scores:
        _guide()
    test_rows_only = bool(scores) and _rows_choice(data, scores)
    return ScoreFiles(data, scores, files, weights[-1] if weights else None, test_rows_only)


def _rows_choice(data: Dataset, scores: dict[str, PredictorScores]) -> bool:
    """Whether to judge the test rows alone. That is where it starts if no predictor scored any other."""
    if data.split is None and data.X is None:
        return False
    only_those = all(np.isin(read.rows, data.test_rows).all() for read in scores.values())
    chosen = address.get("test", only_those)
    label = f"Judge only the {len(data.test_rows):,} test rows, and not all {len(data):,}"
    st.toggle(label, **address.bind("test", chosen, resets=("row",)))
    return chosen


def _guide() -> None:
    st.markdown(
        "Drop the scores that your models gave this data set's rows, in either form below. You get Fmax, Smin, "
        "coverage and average precision for each namespace, whether the best one's lead is real, and figures "
        "for a paper."
    )
    examples = {
        "A line for each score, as in CAFA": "P04637\tGO:0005634\t0.92\nP04637\tGO:0003677\t0.41",
        "A column for each label": "id,animal,fish,bird\nr1,0.4,0.9,0.1",
    }
    for column, (title, example) in zip(st.columns(2, gap="medium"), examples.items(), strict=True):
        column.caption(title)
        column.code(example, language=None)


@shared()
def _evaluate(files: ScoreFiles, _progress: Progress) -> Evaluation:
    information = files.information and files.information.upload()
    rows = files.data.test_rows if files.test_rows_only else None
    return evaluate_scores(files.data, files.scores, information=information, rows=rows, progress=_progress)
