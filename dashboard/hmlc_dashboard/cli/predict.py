"""``hmlc predict``: label new rows with a saved model."""

import argparse
import sys
from pathlib import Path

import hmlc_core as hc
from hmlc_core.wording import counted
from hmlc_dashboard.cli.console import add_force, check_outputs, console_progress


def main(arguments: list[str]) -> int:
    """Write the predictions to a file, or else to standard output."""
    options = _parser().parse_args(arguments)
    # What a file of scores looks like depends on the model's labels, so its kind is checked as it is saved.
    check_outputs([(options.output, None)], [options.model, *options.sources], options.force)
    from hmlc_core.formats.writers.safe_csv import BOM

    with console_progress("Reading the model and the rows") as progress:
        model = hc.load_model(options.model)
        predictions = model.predict(*options.sources, L=options.L, t=options.t, progress=progress)
    for note in predictions.notes:
        print(f"Note: {note}", file=sys.stderr)
    if options.output:
        with console_progress() as progress:
            predictions.save(options.output, options.form, progress, overwrite=options.force)
        rows = counted(len(predictions.row_names), "row")
        print(f"Wrote the predictions for {rows} to {options.output}.", file=sys.stderr)
    else:
        for chunk in predictions.stream(options.form):
            # The mark of the encoding is for spreadsheets, not for pipes.
            rest = chunk.removeprefix(BOM)
            # Unbuffered output takes what still fits on the disk, and fails only at the next write.
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="hmlc predict",
        description="Label new rows with a saved model. Their columns are matched to the model's by name.",
        epilog="example: hmlc predict model.hmlc new.csv --output labels.csv",
    )
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a file from hmlc train, model.save or the Predictions page")
    add("sources", nargs="+", metavar="FILE", help="the new rows: a table, an ARFF file or a LIBSVM file")
    add("--output", "-o", type=Path, metavar="FILE", help="the file to write (default: standard output)")
    add("--form", choices=["labels", "scores", "cafa"], default="labels", help="what to write (default: %(default)s)")
    add("-L", type=int, help="stop at this many labels, instead of where the model stops")
    add("-t", type=float, help="keep the labels that score above this, instead of where the model stops")
    add_force(parser)
    return parser
