"""Gene Ontology annotation files (GAF 2.x)."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import first, split_lines
from hmlc_core.formats.files import File
from hmlc_core.formats.labels import LabelValues, from_triples, in_two_parts
from hmlc_core.formats.parsed_rows import Places

__all__ = ["read_gaf"]

FIELDS = {"id": 1, "symbol": 2, "qualifier": 3, "term": 4, "evidence": 6}
REQUIRED = 15


def read_gaf(
    files: list[File], parts: list[str], evidence: Collection[str] | None, seen: Counter[str]
) -> tuple[LabelValues, dict[str, str]]:
    """The annotations with one of the evidence codes (any, if None), and each item's symbol.

    ``parts`` gives each file's part, or "data" for all. ``seen`` gets the count of each evidence code.
    """
    pieces, lines = [], {}
    for file in files:
        numbers = []
        for first_line, block in file.blocks():
            text, at = split_lines(block, first_line)
            is_row = ~pc.starts_with(text, "!").to_numpy(zero_copy_only=False)
            rows, at = pc.split_pattern(text.filter(is_row), "\t", max_splits=REQUIRED), at[is_row]
            widths = rows.value_lengths().to_numpy()
            if (bad := first(widths < REQUIRED)) is not None:
                raise file.error(at[bad], f"the row has {widths[bad]} tab-separated values, but GAF has at least 15.")
            pieces.append({name: pc.ascii_trim(pc.list_element(rows, place), ' "') for name, place in FIELDS.items()})
            numbers.append(at)
        lines[file.name] = np.concatenate(numbers)
    table = {name: pa.concat_arrays([piece[name] for piece in pieces]) for name in FIELDS}
    codes = pc.ascii_upper(table["evidence"])
    seen.update({count["values"]: count["counts"] for count in codes.value_counts().to_pylist()})
    negated = pc.match_substring_regex(table["qualifier"], r"(?i)(^|\|)NOT($|\|)").to_numpy(zero_copy_only=False)
    wanted = pa.array(list(seen) if evidence is None else [code.upper() for code in evidence], pa.string())
    kept = np.flatnonzero(pc.is_in(codes, wanted).to_numpy(zero_copy_only=False) & ~negated)
    if not len(kept):
        raise InputError(
            f"{files[0].name} has no annotations{'' if evidence is None else ' with those evidence codes'}."
        )
    items = table["id"].take(kept)
    places = Places.of(lines).of_rows(kept)
    entries = from_triples(items, table["term"].take(kept), np.ones(len(kept), dtype=bool), places)
    firsts = pc.index_in(pa.array(entries.items), items)
    if "data" not in parts:
        split = np.array(parts)[places.file_of_row]
        entries.split = split[firsts.to_numpy()]
        if (bad := first(split != entries.split[items.dictionary_encode().indices.to_numpy()])) is not None:
            raise in_two_parts(items[bad].as_py(), places.files)
    skipped = {
        "NOT annotations skipped": negated.sum(),
        "Annotations skipped for their evidence code": (~negated).sum() - len(kept),
    }
    entries.notes += [f"{what}: {count:,}." for what, count in skipped.items() if count]
    symbols = table["symbol"].take(kept).take(firsts)
    return entries, dict(zip(entries.items, symbols.to_pylist(), strict=True))
