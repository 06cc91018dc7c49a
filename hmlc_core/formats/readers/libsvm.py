"""LIBSVM's multi-label form, with or without the header line of the extreme-classification sets."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from hmlc_core.errors import InputError
from hmlc_core.formats.cells import first, parse_numbers, quoted, split_lines
from hmlc_core.formats.files import File
from hmlc_core.formats.limits import LIMITS, check_limit
from hmlc_core.formats.parsed_rows import Hints, ParsedRows, Places

__all__ = ["read_libsvm"]

SIZES = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,12})[ \t]+(\d{1,12})[ \t]*$", re.MULTILINE)
WIDEST = 2**20
LAST_INDEX = 2**32


def read_libsvm(files: list[File], hints: Hints) -> ParsedRows:
    """Read the parts of one data set. A feature is named after its index in the file."""
    lists, blocks, lines, declared = [], [], {}, {}
    for file in files:
        sizes = SIZES.match(file.text)
        start = sizes.end() if sizes else 0
        check_limit(file.name, "rows", int(sizes[1]) if sizes else _count_rows(file))
        check_limit(file.name, "labels", int(sizes[3]) if sizes else 0)
        # The header counts the features, so their indices end one higher if they start at 1.
        width = int(sizes[2]) + (re.search(r"\s0:", file.text) is None) if sizes else LAST_INDEX
        read = [_read_block(file, *block, width) for block in file.blocks(start)]
        lines[file.name] = np.concatenate([np.zeros(0, dtype=np.int64), *(numbers for _, _, numbers in read)])
        if not len(lines[file.name]):
            raise InputError(f"{file.name} has no rows.")
        if sizes and int(sizes[1]) != len(lines[file.name]):
            raise file.error(1, f"the header promises {sizes[1]} rows, but the file has {len(lines[file.name])}.")
        declared[file.name] = (int(sizes[2]), int(sizes[3])) if sizes else None
        lists += [labels for labels, _, _ in read]
        blocks += [block for _, block, _ in read]
    if len(set(declared.values())) > 1:
        raise InputError(f"The parts disagree: the headers of {' and '.join(declared)} give different sizes.")
    n_features, n_labels = declared[files[0].name] or (0, 0)
    X = sparse.vstack(blocks, format="csr")
    high = max(n_features, int(X.indices.max(initial=0)) + 1)
    low = int(X.indices.min(initial=1)) if high > n_features else 0
    indices = np.arange(low, high) if high <= WIDEST else np.unique(X.indices)
    columns = X.indices - low if high <= WIDEST else np.searchsorted(indices, X.indices)
    X = sparse.csr_matrix((X.data, columns, X.indptr), shape=(X.shape[0], len(indices)))
    X.eliminate_zeros()
    labelsets = pa.concat_arrays(lists).dictionary_encode()
    used = set(pc.split_pattern(labelsets.dictionary, ",").flatten().unique().to_pylist())
    first_label = str(n_labels) in used and "0" not in used
    names = [*(f"feature {index}" for index in indices.tolist()), "labels"]
    roles = [hints.columns.get(name, "label list" if name == "labels" else "number") for name in names]
    hints.seen |= {name: (role, []) for name, role in zip(names, roles, strict=True)}
    return ParsedRows(
        Places.of(lines),
        names,
        roles,
        sparse.hstack([X.tocsc(), sparse.csc_matrix(labelsets.indices.to_numpy()[:, None])], format="csc"),
        levels={len(indices): labelsets.dictionary.to_pylist()},
        is_sparse=True,
        labels=[str(label + first_label) for label in range(n_labels)],
        separator=",",
        notes=[f"Feature indices left out because no row uses them: {high - low - len(indices):,}."] * (high > WIDEST),
    )


def _count_rows(file: File) -> int:
    return (
        sum(len(split_lines(block, 1)[1]) for _, block in file.blocks())
        if file.text.count("\n") > LIMITS["rows"]
        else 0
    )


def _read_block(
    file: File, first_line: int, block: str, width: int
) -> tuple[pa.Array, sparse.csr_matrix, NDArray[np.int64]]:
    """Each row's labels, its features and its line number."""
    if "#" in block:
        block = re.sub("#.*", "", block)
    lines, numbers = split_lines(block.replace(", ", ","), first_line)
    listed = pc.ascii_split_whitespace(lines)
    words, starts = listed.flatten(), listed.offsets.to_numpy()
    pairs = pc.split_pattern(words, ":")
    is_label = np.zeros(len(words), dtype=bool)
    is_label[starts[:-1]] = pairs.value_lengths().to_numpy()[starts[:-1]] == 1
    rows = np.repeat(np.arange(len(lines)), np.diff(starts))
    if (bad := first(~is_label & (pairs.value_lengths().to_numpy() != 2))) is not None:
        raise file.error(numbers[rows[bad]], f"expected index:value, but found {quoted(words[bad].as_py())}.")
    rows, halves = rows[~is_label], pairs.filter(~is_label).flatten()
    indices, values = (
        parse_numbers(halves, lambda half, cause: file.error(numbers[rows[half // 2]], cause)).reshape(-1, 2).T
    )
    if (bad := first(indices != np.clip(np.floor(indices), 0, min(width, LAST_INDEX) - 1))) is not None:
        raise file.error(numbers[rows[bad]], f"the index {indices[bad]:.15g} is not a whole number below {width:,}.")
    places = np.sort(rows * LAST_INDEX + indices.astype(np.int64), kind="stable")
    if (bad := first(places[1:] == places[:-1])) is not None:
        raise file.error(numbers[rows[bad]], f"the index {places[bad] % LAST_INDEX} appears twice.")
    row_starts = np.searchsorted(rows, np.arange(len(lines) + 1))
    features = sparse.csr_matrix((values, indices.astype(np.int64), row_starts), shape=(len(lines), LAST_INDEX))
    return pc.if_else(is_label[starts[:-1]], words.take(starts[:-1]), ""), features, numbers
