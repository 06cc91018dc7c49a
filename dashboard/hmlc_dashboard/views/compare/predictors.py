"""The tab that measures the scores of the user's own predictors, as CAFA does. It needs no features."""

import io
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from hmlc_core.dataset import Dataset
from hmlc_core.errors import InputError
from hmlc_core.evaluation.evaluation import Evaluation
from hmlc_core.evaluation.lead_interval import find_lead
from hmlc_core.evaluation.measure_names import MEASURES, namespace_heading
from hmlc_core.evaluation.namespace_scores import EVALUATED
from hmlc_core.evaluation.paper_figure import CURVE_KINDS
from hmlc_core.evaluation.predictors import LOADED_SCORES, evaluate_scores, loaded_scores, predictor_names
from hmlc_core.evaluation.rules import RULES, Rules, named_rules
from hmlc_core.formats.predictor_scores import read_predictor_scores
from hmlc_core.formats.writers.text_blocks import dense
from hmlc_core.wording import counted
from hmlc_dashboard.drawing.escaping import markdown_text
from hmlc_dashboard.views.compare import mistakes
from hmlc_dashboard.views.compare.charts import cafa_curves, measure_bars
from hmlc_dashboard.views.compare.styles import Styles, predictor_styles, show_verdict
from hmlc_dashboard.visitor import address
from hmlc_dashboard.visitor.caching import shared
from hmlc_dashboard.widgets.choice import choice, toggle
from hmlc_dashboard.widgets.download_button import download_button
from hmlc_dashboard.widgets.label_report import label_report_table
from hmlc_dashboard.widgets.measure_table import measure_table
from hmlc_dashboard.widgets.page import chart, download_table, line, progress_bar
from hmlc_dashboard.widgets.uploader import read_once, uploader

VIEWS = {"results": "Results", "labels": "Where it goes wrong"}
RULE_TITLES = {"default": "Default", "cafaeval": "CAFA-evaluator", "cafa5": "CAFA 5"}
MOST_NOTES = 5
KIND_OF_CURVE = {"weighted_fmax": "weighted", "smin": "information"}
# In a narrow window the curves go under the table, which would otherwise lose its last columns.
_STYLE = "<style>[class*=st-key-namespace-] .stColumn:first-child { min-width: min(36rem, 100%); }</style>"

_loaded_scores = shared()(loaded_scores)


def show(data: Dataset) -> list[str]:
    """Draw the tab, and return the Python that gives its result."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        dropped = uploader(
            "**Scores**: a file for each predictor. Further files are added to these", "predictors", keep_both=True
        )
    with right:
        information = _information_file()
    bar = line()
    with bar:
        rules = _rules(data)
    scores, sources = _read(data, dropped, rules, left)
    if not scores:
        _guide()
        return []
    rows = data.test_rows if _judges_test_rows(data, scores) else None
    inputs = data, dropped, information, rows, rules.name, rules.keep_roots
    with progress_bar() as progress:
        evaluation = _evaluate(*inputs, scores, progress)
    styles = predictor_styles(scores)
    if notes := evaluation.notes[1:]:
        # Many predictors have many notes, which would push the results off the screen.
        place = st.expander(f"What was left out or assumed ({len(notes)})") if len(notes) > MOST_NOTES else st
        place.caption("  \n".join(map(markdown_text, notes)))
    with bar:
        shows_results = choice("View", "view", VIEWS) == "results"
        if shows_results:
            titles = {name: MEASURES[name].title for name in EVALUATED}
            measure = choice("Measure", "measure", titles, widget=st.selectbox, label_visibility="collapsed", width=200)
            st.caption(MEASURES[measure].meaning)
    if shows_results:
        _results(evaluation, inputs, measure, styles)
    else:
        _mistakes(data, evaluation, styles)
    st.caption(markdown_text(evaluation.conventions))
    arguments = f"{{{', '.join(sources)}}}"
    if information:
        arguments += f", information={information.name!r}"
    if rows is not None:
        arguments += ", rows=data.test_rows"
    if rules.title != Rules().title:
        arguments += f', rules="{rules.name}", keep_roots={rules.keep_roots}'
    return [
        f"result = hc.evaluate(data, {arguments})",
        f'result.table, result.curves, result.report, result.lead("fmax", {next(iter(evaluation.namespaces))!r})',
        'result.figure().savefig("precision-recall.pdf", bbox_inches="tight")',
    ]


def _information_file() -> Any:
    about = "A label and its bits on each line, as in CAFA's IA.txt. Smin and weighted Fmax use it."
    files = uploader("**Information accretion** (optional)", "information", help=about)
    if not files:
        st.caption("Without a file, it is computed from the true labels.")
        return None
    if len(files) > 1:
        st.caption(f"Only {markdown_text(files[-1].name)} is used.")
    return files[-1]


def _rules(data: Dataset) -> Rules:
    about = "The default thresholds follow the scale of the scores. CAFA-evaluator and CAFA 5 fix theirs."
    with st.popover(f"Rules: {RULE_TITLES[address.get('rules', 'default', among=RULES)]}"):
        name = choice("Rules", "rules", RULE_TITLES, resets=("roots", "row"))
        st.caption(about)
        keep_roots = RULES[name].keep_roots
        if data.hierarchy is not None:
            keep_roots = toggle("Keep the roots", "roots", keep_roots, help="An ontology's root is true of every row.")
    return named_rules(name, keep_roots)


def _read(data: Dataset, files: list, rules: Rules, uploader_place: Any) -> tuple[dict, list[str]]:
    """Each predictor's scores, and how Python names them. A file that cannot be read is named, and the others go on."""
    scores = {}
    sources = []
    file_names = [file.name for file in files]
    if data.scores is None:
        names = predictor_names(file_names)
    else:
        loaded, *names = predictor_names([data.scores_file or LOADED_SCORES, *file_names])
        scores[loaded] = _loaded_scores(data)
        sources.append(f"{loaded!r}: data.scores")
        uploader_place.caption(f"**{markdown_text(loaded)}** came with the data set.")
    for name, file in zip(names, files, strict=True):
        try:
            scores[name] = read_once(read_predictor_scores, [file], data, max_terms=rules.max_terms)
            sources.append(f"{name!r}: {file.name!r}")
        except InputError as error:
            st.error(markdown_text(error))
    return scores, sources


def _judges_test_rows(data: Dataset, scores: dict) -> bool:
    """Whether to judge the test rows alone. That is where it starts if no predictor scored any other."""
    if data.split is None and data.features is None:
        return False
    only_those = all(np.isin(read.rows, data.test_rows).all() for read in scores.values())
    label = f"Judge only the {len(data.test_rows):,} test rows, and not all {len(data.labelled_rows):,}"
    return toggle(label, "test", only_those, resets=("row",))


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
def _evaluate(
    data: Dataset, files: list, information: Any, rows: Any, rules: str, keep_roots: bool, _scores: dict, _progress: Any
) -> Evaluation:
    """``files`` stands for the scores in the cache's key."""
    upload = information and information.upload()
    return evaluate_scores(
        data, _scores, information=upload, rows=rows, rules=named_rules(rules, keep_roots), progress=_progress
    )


def _results(evaluation: Evaluation, inputs: tuple, measure: str, styles: Styles) -> None:
    kind = KIND_OF_CURVE.get(measure, "precision-recall")
    st.html(_STYLE)
    for number, (namespace, lines) in enumerate(evaluation.table.groupby("namespace", sort=False)):
        title = namespace_heading(namespace)
        st.markdown(f"##### {markdown_text(title)} :gray[· {counted(lines.rows.iloc[0], 'row')} with true labels]")
        lines = lines.set_index("predictor")
        estimates = _estimates(inputs, measure, namespace, evaluation)
        left, right = st.container(key=f"namespace-{number}").columns([3, 2], gap="medium")
        with left:
            show_verdict(find_lead(estimates, MEASURES[measure]), styles)
            chart(measure_bars(lines[measure], estimates, MEASURES[measure], styles), f"bars-{number}")
            threshold = st.column_config.NumberColumn("Threshold", help="Where Fmax is reached", format="%.3g")
            shown = lines[["fmax", "threshold", *EVALUATED[1:]]]
            measure_table(shown, "Predictor", f"table-{number}", threshold=threshold)
        with right:
            curves = evaluation.curves[evaluation.curves.namespace == namespace]
            chart(cafa_curves(curves, CURVE_KINDS[kind], styles), f"cafa-curves-{number}")
    best = MEASURES[CURVE_KINDS[kind].measure].title
    st.caption(
        f"Whiskers are each predictor's own 95% interval. A curve lowers the threshold, and its diamond marks {best}. "
        "A row without scores misses all its labels."
    )
    with line():
        download_table(evaluation.table, "evaluation", "Results")
        download_table(evaluation.curves, "evaluation-curves", "Curves")
        for form in ("pdf", "svg", "png"):
            content = partial(_figure_file, evaluation, kind, form)
            download_button(f"Figure ({form.upper()})", content, f"{kind}.{form}", help="The curves, drawn for print")


@shared("Resampling the rows…")
def _estimates(inputs: tuple, measure: str, namespace: str, _evaluation: Evaluation) -> dict:
    return _evaluation.estimates(measure, namespace)


def _figure_file(evaluation: Evaluation, kind: str, form: str) -> bytes:
    file = io.BytesIO()
    evaluation.figure(kind).savefig(file, format=form, bbox_inches="tight")
    return file.getvalue()


def _report(data: Dataset, evaluation: Evaluation, predictor: str) -> None:
    report = evaluation.report[evaluation.report.predictor == predictor].loc[:, :"taken_for"]
    names = dict(zip(data.labels, mistakes.label_names(data), strict=True))
    with st.expander("Each label, the worst first. Click a line to list its rows.", expanded=True):
        # With another label or predictor the key changes, so that an old click chooses nothing again.
        label = label_report_table(report, names, f"report-{predictor}-{address.get('label', -1)}")
        download_table(evaluation.report.reset_index(), "evaluation-labels", "All labels")
    if label is not None:
        address.put(label=data.labels.index(label), pair=None)


def _mistakes(data: Dataset, evaluation: Evaluation, styles: Styles) -> None:
    names = list(evaluation.scores)
    left, right = st.columns(2, gap="medium")
    with left:
        name = mistakes.choose(names, names[0], styles)
        st.caption("Its labels are those at the threshold of its Fmax, in each namespace.")
        made = evaluation.mistakes(name)
        _report(data, evaluation, name)
        mistakes.confusions(data, made)
    with right:
        scores = evaluation.scores[name]
        mistakes.show_rows(data, made, name, lambda place: dense(scores[[place]])[0])
