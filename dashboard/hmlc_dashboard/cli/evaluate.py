"""``hmlc evaluate``: CAFA's measures for the scores of your own predictors."""

import argparse
import gc
import sys
from pathlib import Path
from typing import Any

from hmlc_core.errors import InputError
from hmlc_core.progress import within
from hmlc_dashboard.cli.console import check_targets, console_progress


def main(arguments: list[str]) -> int:
    """Print a table for each namespace, and write the files that were asked for."""
    options = _parser().parse_args(arguments)
    # Imports and an ontology make many objects and little garbage, so collecting often is wasted time.
    gc.set_threshold(1_000_000)
    from hmlc_core.datasets.loading import load
    from hmlc_core.evaluation.paper_figure import FORMATS, save_figure
    from hmlc_core.evaluation.predictors import evaluate
    from hmlc_core.formats.writers.safe_csv import table_csv
    from hmlc_core.storage.container import replacing

    form = options.figure and options.figure.suffix.lower().removeprefix(".")
    if options.figure and form not in FORMATS:
        raise InputError(f"A figure's file must end in one of {', '.join(FORMATS)}; {options.figure} does not.")
    files = [file for path in options.scores for file in _files(path)]
    check_targets([options.output, options.curves, options.figure], [*options.sources, *files, options.information])
    with console_progress() as progress:
        data = load(*options.sources, progress=within(progress, 0, 0.2))
        if not files and data.scores is None:
            raise InputError("There are no scores to measure. Name each predictor's file after --scores.")
        if files and data.scores_file in [Path(source).name for source in options.sources]:
            raise InputError(f"{data.scores_file} holds scores. Name it after --scores, with the other predictors.")
        rows = data.test_rows if options.test_rows else None
        evaluation = evaluate(
            data, files or None, information=options.information, rows=rows, progress=within(progress, 0.2, 1)
        )
    for note in (*data.notes, *evaluation.notes):
        print(f"Note: {note}", file=sys.stderr)
    print("\n\n".join(_section(evaluation, namespace) for namespace in evaluation.namespaces))
    print(f"\nInformation accretion: {options.information or 'computed from the true labels'}.")
    for path, table in ((options.output, evaluation.table), (options.curves, evaluation.curves)):
        if path:
            with replacing(path) as file:
                file.write(table_csv(table))
    if options.figure:
        with replacing(options.figure) as file:
            save_figure(evaluation.figure(), file, form)
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hmlc evaluate",
        description="Measure predictors' scores against true labels: Fmax, Smin and more, for each namespace.",
        epilog="example: hmlc evaluate go.obo truth.tsv --scores mine.tsv blast.tsv --figure curves.pdf",
    )
    add = parser.add_argument
    add("sources", nargs="+", metavar="FILE", help="the true labels and their hierarchy, or a data set's name")
    add("--scores", nargs="+", action="extend", default=[], type=Path, metavar="FILE",
        help="a file for each predictor, or a folder of them")  # fmt: skip
    add("--information", "--ia", type=Path, metavar="FILE", help="information accretion (default: computed)")
    add("--test-rows", action="store_true", help="judge the data set's test rows only (default: every row)")
    add("--output", type=Path, metavar="CSV", help="write the table")
    add("--curves", type=Path, metavar="CSV", help="write the measures at every threshold")
    add("--figure", type=Path, metavar="PDF", help="draw precision against recall, as .pdf, .svg, .eps or .png")
    return parser


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    found = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    if not found:
        raise InputError(f"The folder {path} holds no file of scores.")
    return found


def _section(evaluation: Any, namespace: str) -> str:
    from hmlc_core.evaluation.measure_names import MEASURES
    from hmlc_core.evaluation.namespace_scores import EVALUATED
    from hmlc_core.wording import counted

    lines = evaluation.table[evaluation.table.namespace == namespace].sort_values(
        "fmax", ascending=False, kind="stable"
    )
    shown = lines.set_index("predictor").rename_axis(None)[["fmax", "threshold", *EVALUATED[1:]]]
    for name in EVALUATED:
        shown[name] = [f"{value:{MEASURES[name].digits}}" for value in shown[name]]
    shown.columns = [MEASURES[name].title if name in MEASURES else "at threshold" for name in shown]
    parts = [f"{namespace}: {counted(lines.rows.iloc[0], 'row')} with true labels", shown.to_string(na_rep="-")]
    if lead := evaluation.lead("fmax", namespace):
        parts.append(f"Fmax. {lead.sentence()}".replace("−", "-"))
    return "\n".join(parts)
