"""Gene Ontology annotations: GAF, GPAD, gene2go and QuickGO's table. Each has a line for a gene and one term."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import as_text, first
from hmlc_core.formats.files import File
from hmlc_core.formats.labels import LabelValues, from_triples, in_two_parts
from hmlc_core.formats.parsed_rows import Places

__all__ = ["read_annotations"]


@dataclass(frozen=True)
class Dialect:
    """Where a format has each field. ``last`` is the last that every line has."""

    name: str
    places: dict[str, int]
    delimiter: str = "\t"
    header_end: int = 0  # where in the text the header ends, if there is one


GAF = Dialect("GAF", {"database": 0, "id": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6, "last": 14})
GPAD_1 = Dialect("GPAD", {"database": 0, "id": 1, "qualifier": 2, "term": 3, "evidence": 5, "last": 9})
GPAD_2 = Dialect("GPAD", {"id": 0, "qualifier": 1, "term": 3, "evidence": 5, "last": 9})
GENE2GO = Dialect("gene2go", {"species": 0, "id": 1, "term": 2, "evidence": 3, "qualifier": 4, "last": 7})
GENE2GO_HEADINGS = {
    "species": "tax_id",
    "id": "geneid",
    "term": "go_id",
    "evidence": "evidence",
    "qualifier": "qualifier",
}
QUICKGO_HEADINGS = {
    "database": "gene product db",
    "id": "gene product id",
    "symbol": "symbol",
    "term": "go term",
    "evidence": "go evidence code",
    "qualifier": "qualifier",
}
OPTIONAL_FIELDS = ("species", "database", "symbol")
DELIMITERS = "\t,;"  # the last two where a spreadsheet has saved the file
TERM = re.compile(r"(?!RO:|BFO:)[A-Za-z]+[:_]\d{7}")  # GPAD 2 has a relation, from RO or BFO, before the term

# GPAD gives a term of the Evidence and Conclusion Ontology where the others give a code.
ECO_NUMBERS = {
    **{"EXP": [269], "IDA": [314], "IPI": [353], "IMP": [315], "IGI": [316], "IEP": [270], "HTP": [6056]},
    **{"HDA": [7005], "HMP": [7001], "HGI": [7003], "HEP": [7007], "IBA": [318], "IBD": [319], "IKR": [320]},
    **{"IRD": [321], "ISS": [250], "ISO": [266], "ISA": [247], "ISM": [255], "IGC": [317], "RCA": [245]},
    **{"TAS": [304], "NAS": [303], "IC": [305], "ND": [307], "IEA": [256, 265, 322, 323, 363, 366, 501, 7322, 7669]},
}
CODES = {f"ECO:{number:07}": code for code, numbers in ECO_NUMBERS.items() for number in numbers}


def read_annotations(
    files: list[File], parts: list[str], evidence: Collection[str] | None, seen: Counter[str]
) -> tuple[LabelValues, dict[str, str]]:
    """The annotations with one of the evidence codes (any, if None), and each item's symbol where the file has one.

    ``parts`` gives each file's part, or "data" for all. ``seen`` gets the count of each evidence code.
    """
    tables = {file.name: _annotations(file) for file in files}
    table = pd.concat(tables.values(), ignore_index=True)
    counts = table["evidence"].value_counts().drop("ND", errors="ignore")
    seen.update(counts.to_dict())
    wanted = counts.index if evidence is None else [_code(code) for code in evidence]
    is_kept = np.ones(len(table), dtype=bool)
    notes = []
    for what, is_skipped in {
        "Lines without an identifier or a term, skipped": (table["id"] == "") | (table["term"] == ""),
        "NOT annotations skipped": table["qualifier"].str.contains(r"(?i)(?:^|[| ])NOT(?:$|[| _])"),
        "ND annotations (no data) skipped": table["evidence"] == "ND",
        "Annotations skipped for their evidence code": ~table["evidence"].isin(wanted),
    }.items():
        if count := np.count_nonzero(is_kept & is_skipped):
            notes.append(f"{what}: {count:,}.")
        is_kept &= ~is_skipped.to_numpy()
    if not is_kept.any():
        raise InputError(" ".join([f"{files[0].name} has no annotations that can be used.", *notes]))
    places = Places.of({name: own.index.to_numpy() for name, own in tables.items()}).of_rows(np.flatnonzero(is_kept))
    table = table[is_kept]
    items = _items(table, notes)
    truth = from_triples(
        as_text(pa.array(items)), as_text(pa.array(table["term"])), np.ones(len(table), dtype=bool), places
    )
    is_first = ~items.duplicated().to_numpy()
    if "data" not in parts:
        split = np.array(parts)[places.file_of_row]
        truth.split = split[is_first]
        if (bad := first(split != truth.split[items.factorize()[0]])) is not None:
            raise in_two_parts(items.iloc[bad], places.files)
    if "species" in table and (species := table["species"].nunique()) > 1:
        notes.append(f"Species whose genes were all kept: {species:,}.")
    truth.notes += notes
    symbols = table["symbol"][is_first].fillna("").tolist() if "symbol" in table else []
    return truth, dict(zip(truth.items, symbols, strict=False))


def _dialect(file: File) -> Dialect:
    """Told by where the first annotation has its term, since the header lines are often cut off."""
    lines = file.text[:1_000_000].split("\n")
    top = lines[0].lower()
    if "geneid" in top and "go_id" in top:
        is_old = top.startswith("#format:")  # older releases only describe the columns
        return GENE2GO if is_old else _by_headings(file, lines[:1], "gene2go", GENE2GO_HEADINGS)
    for number, line in enumerate(lines[:20], 1):  # a title may stand above the header
        if QUICKGO_HEADINGS["id"] in line.lower():
            return _by_headings(file, lines[:number], "QuickGO's table", QUICKGO_HEADINGS)
    for line, delimiter in product(lines, DELIMITERS):
        cells = [cell.strip(' "') for cell in line.split(delimiter, 5)]
        if len(cells) < 6 or cells[0].startswith(("!", "#")):
            continue
        if TERM.fullmatch(cells[2]) and cells[0].isdigit():
            return replace(GENE2GO, delimiter=delimiter)
        if TERM.fullmatch(cells[3]):
            return replace(GPAD_2 if cells[1] in ("", "NOT") else GPAD_1, delimiter=delimiter)
        if TERM.fullmatch(cells[4]):
            return replace(GAF, delimiter=delimiter)
    return GAF


def _by_headings(file: File, top: list[str], form: str, fields: dict[str, str]) -> Dialect:
    """A format whose ``top`` lines end in a header, so that its columns may have been moved."""
    line = top[-1].lower()
    delimiter = max(DELIMITERS, key=line.count)
    headings = [cell.strip(' "#') for cell in line.split(delimiter)]
    places = {name: headings.index(heading) for name, heading in fields.items() if heading in headings}
    if lacking := [heading for name, heading in fields.items() if name not in {*places, *OPTIONAL_FIELDS}]:
        raise file.error(len(top), f"{form} has a column {lacking[0]}, which this file lacks.")
    return Dialect(form, places | {"last": len(headings) - 1}, delimiter, header_end=len("\n".join(top)))


def _annotations(file: File) -> pd.DataFrame:
    """The fields of each line that is no comment, indexed by its number."""
    dialect = _dialect(file)
    width = dialect.places["last"] + 1
    header = dialect.delimiter.join(map(str, range(width)))
    tables = []
    for first_line, block in file.blocks(dialect.header_end):
        try:
            cells = pd.read_csv(
                io.BytesIO(f"{header}\n{block}".encode()),
                sep=dialect.delimiter,
                usecols=sorted({0, *dialect.places.values()}),
                index_col=False,
                dtype=str,
                na_filter=False,
                quoting=csv.QUOTE_NONE if dialect.delimiter == "\t" else csv.QUOTE_MINIMAL,
                skip_blank_lines=False,
                low_memory=False,
            ).apply(lambda column: column.str.strip(' "'))
        except pd.errors.ParserError as error:
            raise InputError(f"{file.name} has a quote that is never closed.") from error
        cells = cells[~cells["0"].str.startswith(("!", "#")) & (cells != "").any(axis=1)]
        table = pd.DataFrame({name: cells[str(place)] for name, place in dialect.places.items()})
        doubtful = table.index[table.pop("last") == ""]
        lines = block.split("\n") if len(doubtful) else []
        if short := [place for place in doubtful if lines[place].count(dialect.delimiter) + 1 < width]:
            found = lines[short[0]].count(dialect.delimiter) + 1
            values = "tab-separated values" if dialect.delimiter == "\t" else "values"
            cause = f"the row has {found} {values}, but {dialect.name} has at least {width}."
            raise file.error(first_line + short[0], cause)
        tables.append(table.set_axis(table.index + first_line))
    if not tables:
        raise InputError(f"{file.name} has no annotations.")
    table = pd.concat(tables)
    if dialect.places is GPAD_2.places:
        table["database"] = table["id"].str.replace(":.*", "", regex=True)
        table["id"] = table["id"].str.replace("^[^:]*:", "", regex=True)
    elif dialect.header_end:
        table["id"] = table["id"].str.removesuffix(".0")
    places, codes = table["evidence"].factorize()
    return table.assign(evidence=codes.map(_code).take(places))


def _code(evidence: str) -> str:
    return CODES.get(evidence.upper(), evidence.upper())


def _items(table: pd.DataFrame, notes: list[str]) -> pd.Series:
    """The identifiers. One that several databases use names several things, so there it takes the database's name."""
    if "database" not in table or table["database"].nunique() < 2:
        return table["id"]
    pairs = table.loc[table["database"].fillna("") != "", ["database", "id"]].drop_duplicates()
    shared = pairs["id"][pairs["id"].duplicated()].unique()
    if len(shared):
        notes.append(f"Identifiers that several databases use, kept apart by the database's name: {len(shared):,}.")
    return table["id"].mask(table["id"].isin(shared), table["database"].fillna("") + ":" + table["id"])
