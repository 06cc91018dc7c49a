"""LIBSVM's multi-label form, with or without the header line of the extreme-classification sets.

On a large file this is about twice as fast as scikit-learn's reader, which takes neither that header nor named labels.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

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
BLANK_LINE = re.compile(r"\n([ \t]*)(?=\n)")
WIDEST = 2**20
LAST_INDEX = 2**32


class Sizes(NamedTuple):
    """What a header line declares."""

    features: int
    labels: int


class Lines(NamedTuple):
    """Some rows: their labels as written, their features, and their line numbers."""

    labels: pa.Array
    features: sparse.csr_matrix
    numbers: NDArray[np.int64]


def read_libsvm(files: list[File], hints: Hints) -> ParsedRows:
    """Read the parts of one data set. A feature is named after its index in the file."""
    notes: list[str] = []
    parts, declared = zip(*(_read_file(file, notes) for file in files), strict=True)
    if len(set(declared)) > 1:
        listed = " and ".join(file.name for file in files)
        raise InputError(f"The parts disagree: the headers of {listed} give different sizes.")
    n_features, n_labels = declared[0]
    lists, X, _ = _joined(parts)
    high = max(n_features, int(X.indices.max(initial=0)) + 1)
    low = int(X.indices.min(initial=1)) if high > n_features else 0
    indices = np.arange(low, high) if high <= WIDEST else np.unique(X.indices)
    columns = X.indices - low if high <= WIDEST else np.searchsorted(indices, X.indices)
    X = sparse.csr_matrix((X.data, columns, X.indptr), shape=(X.shape[0], len(indices)))
    X.eliminate_zeros()
    labelsets = lists.dictionary_encode()
    used = set(pc.split_pattern(labelsets.dictionary, ",").flatten().unique().to_pylist())
    first_label = str(n_labels) in used and "0" not in used
    names = [*(f"feature {index}" for index in indices.tolist()), "labels"]
    roles = [hints.columns.get(name, "label list" if name == "labels" else "number") for name in names]
    hints.seen |= {name: (role, []) for name, role in zip(names, roles, strict=True)}
    if high > WIDEST:
        notes.append(f"Feature indices left out because no row uses them: {high - low - len(indices):,}.")
    return ParsedRows(
        Places.of({file.name: part.numbers for file, part in zip(files, parts, strict=True)}),
        names,
        roles,
        sparse.hstack([X.tocsc(), sparse.csc_matrix(labelsets.indices.to_numpy()[:, None])], format="csc"),
        levels={len(indices): labelsets.dictionary.to_pylist()},
        is_sparse=True,
        labels=[str(label + first_label) for label in range(n_labels)],
        separator=",",
        notes=notes,
    )


def _read_file(file: File, notes: list[str]) -> tuple[Lines, Sizes]:
    header = SIZES.match(file.text)
    n_rows, n_features, n_labels = map(int, header.groups()) if header else (_count_rows(file), 0, 0)
    check_limit(file.name, "rows", n_rows)
    check_limit(file.name, "labels", n_labels)
    # The header counts the features, so their indices end one higher if they start at 1.
    width = n_features + (re.search(r"\s0:", file.text) is None) if header else LAST_INDEX
    start = header.end() if header else 0
    blocks = [_read_block(file, *block, width) for block in file.blocks(start)]
    written = sum(len(block.numbers) for block in blocks)
    if not written:
        raise InputError(f"{file.name} has no rows.")
    blank = _blank_rows(file.text, start, written, n_rows - written if header else None)
    if header and n_rows != written + len(blank):
        raise file.error(1, f"the header promises {n_rows} rows, but the file has {written + len(blank)}.")
    lines = _joined(blocks)
    if blank:
        check_limit(file.name, "rows", written + len(blank))
        notes.append(f"Blank lines of {file.name} read as rows without labels or features: {len(blank):,}.")
        empty = Lines(pa.array([""] * len(blank)), sparse.csr_matrix((len(blank), LAST_INDEX)), np.array(blank))
        labels, features, numbers = _joined([lines, empty])
        order = np.argsort(numbers)
        lines = Lines(labels.take(order), features[order], numbers[order])
    return lines, Sizes(n_features, n_labels)


def _blank_rows(text: str, start: int, written: int, promised: int | None) -> list[int]:
    """The numbers of the blank lines that are rows. A header says how many there are.

    Writers leave a space on such a line, and editors remove it. So an empty line is a row too, but not at either end
    of the file, nor if the file is double-spaced.
    """
    text = f"\n{text}"
    top = len(text) - len(text.lstrip())
    bottom = len(text.rstrip())
    spaced = []
    between = []
    outer = []
    number = counted = 0
    for found in BLANK_LINE.finditer(text, start):
        number = number + text.count("\n", counted, found.end())
        counted = found.end()
        if found[1]:
            spaced.append(number)
        elif top < found.start() + 1 < bottom:
            between.append(number)
        else:
            outer.append(number)
    if promised is not None:
        return [*spaced, *between, *outer][: max(promised, 0)]
    return spaced if len(between) >= max(written - 1, 2) else spaced + between


def _joined(blocks: Sequence[Lines]) -> Lines:
    labels, features, numbers = zip(*blocks, strict=True)
    return Lines(pa.concat_arrays(labels), sparse.vstack(features, format="csr"), np.concatenate(numbers))


def _count_rows(file: File) -> int:
    return (
        sum(len(split_lines(block, 1)[1]) for _, block in file.blocks())
        if file.text.count("\n") > LIMITS["rows"]
        else 0
    )


def _read_block(file: File, first_line: int, block: str, width: int) -> Lines:
    if "#" in block:
        block = re.sub("#.*", "", block)
    lines, numbers = split_lines(block.replace(", ", ","), first_line)
    listed = pc.ascii_split_whitespace(lines)
    words = listed.flatten()
    starts = listed.offsets.to_numpy()
    pairs = pc.split_pattern(words, ":")
    is_label = np.zeros(len(words), dtype=bool)
    is_label[starts[:-1]] = pairs.value_lengths().to_numpy()[starts[:-1]] == 1
    rows = np.repeat(np.arange(len(lines)), np.diff(starts))
    if (bad := first(~is_label & (pairs.value_lengths().to_numpy() != 2))) is not None:
        raise file.error(numbers[rows[bad]], f"expected index:value, but found {quoted(words[bad].as_py())}.")
    rows = rows[~is_label]
    halves = pairs.filter(~is_label).flatten()
    indices, values = (
        parse_numbers(halves, lambda half, cause: file.error(numbers[rows[half // 2]], cause)).reshape(-1, 2).T
    )
    if (bad := first(indices != np.clip(np.floor(indices), 0, min(width, LAST_INDEX) - 1))) is not None:
        raise file.error(numbers[rows[bad]], f"the index {indices[bad]:.15g} is not a whole number below {width:,}.")
    places = np.sort(rows * LAST_INDEX + indices.astype(np.int64), kind="stable")
    if (bad := first(places[1:] == places[:-1])) is not None:
        raise file.error(numbers[rows[bad]], f"the index {places[bad] % LAST_INDEX} appears twice.")
    row_starts = np.searchsorted(rows, np.arange(len(lines) + 1))
    features = sparse.csr_matrix((values.copy(), indices.astype(np.int64), row_starts), shape=(len(lines), LAST_INDEX))
    return Lines(pc.if_else(is_label[starts[:-1]], words.take(starts[:-1]), ""), features, numbers)
