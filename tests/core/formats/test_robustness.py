import gzip
import random

import numpy as np
import pytest

import hmlc_core as hc
from hmlc_core.limits import LIMITS
from tests.support import examples as ex
from tests.support.examples import frame, workbook, zipped

CASES = {
    "meka": {"a.arff": ex.MEKA},
    "tree": {"a.arff": ex.CLUS_TREE},
    "dag": {"train.arff": ex.CLUS_DAG, "test.arff": ex.CLUS_DAG},
    "mulan": {"a.arff": ex.MULAN, "a.xml": ex.XML},
    "listed": {"a.csv": ex.LISTED, "h.csv": ex.EDGES},
    "wide": {"a.csv": ex.WIDE, "h.txt": "top/b\ntop/c/café\n"},
    "long": {"a.tsv": ex.LONG, "f.csv": ex.FEATURES},
    "libsvm": {"a.txt": "4 5 20\n" + ex.LIBSVM},
    "go": {"go.obo": ex.OBO, "a.gaf": ex.GAF},
    "scores": {"s.csv": ex.WIDE_SCORES, "h.csv": ex.EDGES, "a.csv": ex.LISTED},
    "cafa": {"s.txt": ex.CAFA_SCORES, "h.csv": ex.EDGES},
    "json": {
        "a.jsonl": frame(ex.LISTED).to_json(orient="records", lines=True),
        "h.json": '{"top": ["b", "c", "café"]}',
    },
    "paths": {"a.csv": 'id,text,labels\nr1,"one, two",a/b; a/c\nr2,three,a/c/d\nr3,four,e\n'},
    "fasttext": {"a.txt": "__label__a __label__b one two\n__label__b three\n__label__a four\n"},
    "xlsx": {"a.xlsx": workbook(ex.LISTED)},
    "parquet": {"a.parquet": frame(ex.LISTED).to_parquet()},
    "zip": {"a.zip": zipped({"a.csv.gz": gzip.compress(ex.LISTED.encode()), "h.csv": ex.EDGES})},
}
PIECES = [
    *(bytes([byte]) for byte in b",;\t\n\r '\"\\{}?@/%:#-01e\0\xff"),
    b"",
    b"9" * 30,
    b"inf",
    b"nan",
    b"1e999",
    b"[Term]",
]


def mutated(content, chance):
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        lines = content.split(b"\n")
        line = chance.randrange(len(lines))
        content = chance.choice(
            [
                content[:start] + chance.choice(PIECES) + content[start + chance.choice([0, 1, 1, 5]) :],
                content[:start] + chance.choice(PIECES) + content[start + 1 :],
                content[:start],
                b"\n".join(lines[:line] + lines[line + 1 :]),
                b"\n".join(lines[: line + 1] + lines[line:]),
            ]
        )
    return content


def check_mutant(case, seed):
    chance = random.Random(seed)
    files = {upload.name: upload.content for upload in ex.uploads(CASES[case])}
    name = chance.choice(list(files))
    files[name] = mutated(files[name], chance)
    try:
        data = ex.read(files)
    except hc.InputError as error:
        assert "." in str(error)
        return False
    assert len(data) and all(data.labels) and len(set(data.labels)) == len(data.labels)
    assert data.X is None or (data.X.shape[1] == len(data.feature_names) and not np.isinf(ex.dense(data.X)).any())
    assert data.scores is None or np.isfinite(ex.dense(data.scores)).all()
    assert data.hierarchy is None or data.hierarchy.orphans(data.Y).nnz == 0
    return True


@pytest.mark.parametrize("case", CASES)
def test_mutated_files_give_an_input_error_or_a_sound_data_set(case):
    ex.read(CASES[case])
    loaded = sum(check_mutant(case, seed) for seed in range(40))
    # Refusing everything would pass otherwise. A checksum makes nearly all damage to an archive show,
    # and so do two parts that must declare the same hierarchy.
    assert loaded >= (1 if case == "dag" else 4) or case in ("xlsx", "parquet", "zip")


@pytest.mark.parametrize(
    ("what", "limit", "case"),
    [
        ("bytes per upload", 50, "meka"),
        *(("bytes after decompression", 60, case) for case in ("zip", "xlsx", "parquet")),
        *(("rows", 2, case) for case in ("meka", "listed", "long", "libsvm", "go", "xlsx", "parquet")),
        *(("cells in a table", 10, case) for case in ("listed", "json", "parquet", "xlsx")),
        *(("labels", 1, case) for case in ("meka", "tree", "mulan", "wide", "long", "libsvm", "go", "cafa")),
    ],
)
def test_every_format_keeps_the_limits(monkeypatch, what, limit, case):
    monkeypatch.setitem(LIMITS, what, limit)
    with pytest.raises(hc.InputError, match=f"past the limit of .*{what.removeprefix('bytes')}"):
        ex.read(CASES[case])


def test_a_bomb_and_five_million_rows_are_refused(monkeypatch):
    with pytest.raises(hc.InputError, match="5,000,000 rows"):
        ex.read({"a.csv": "a,b\n" + "1,0\n" * 5_001_000})
    with pytest.raises(hc.InputError, match="5,000,000 rows"):
        ex.read({"a.gz": gzip.compress(b"a,b\n") + gzip.compress(b"1,0\n" * 2**20) * 20})
    wide = b"1," * 999 + b"1\n"
    with pytest.raises(hc.InputError, match="150,000,000 cells"):
        ex.read({"a.gz": gzip.compress(wide * 2**12) * 100})
    monkeypatch.setitem(LIMITS, "bytes after decompression", 100 * 2**20)
    with pytest.raises(hc.InputError, match="100 MB after decompression"):
        ex.read({"a.gz": gzip.compress(b"0" * 2**20) * 5000})


def test_a_chain_100000_deep():
    chain = "".join(f"n{step},n{step + 1}\n" for step in range(99_999))
    assert ex.read({"a.csv": "id,labels\nr1,n99999\n", "h.csv": chain}).Y.nnz == 100_000


def rows_of(data):
    return list(zip(ex.labelsets(data), map(str, ex.dense(data.X)[:, data.feature_names.index("size")]), strict=True))


def longer(text):
    """A table or ARFF file with its rows three times over, and the number of lines above them."""
    lines = text.splitlines()
    top = next((place for place, line in enumerate(lines) if line.lower() == "@data"), 0) + 1
    return [
        *lines[:top],
        *(line.replace("r", f"r{copy}", line[0] == "r") for copy in range(3) for line in lines[top:]),
    ], top


@pytest.mark.parametrize("text", [ex.LISTED, ex.WIDE, ex.MEKA, ex.CLUS_TREE], ids=["listed", "wide", "meka", "clus"])
def test_damage_to_one_row_is_refused_or_leaves_the_others_right(text):
    lines, top = longer(text)
    clean = ex.read({"a": "\n".join(lines)})
    for seed in range(40):
        chance = random.Random(seed)
        row = chance.randrange(len(lines) - top)
        line, start = lines[top + row], chance.randrange(len(lines[top + row]))
        damaged = line[:start] + chance.choice(",;\t '\"\\{}?@/|%#-012x") + line[start + chance.choice([0, 1, 3]) :]
        try:
            data = ex.read({"a": "\n".join([*lines[: top + row], damaged, *lines[top + row + 1 :]])})
        except hc.InputError:
            continue
        found, expected = rows_of(data), rows_of(clean)
        after = len(expected) - row - 1
        assert found[:row] == expected[:row] and found[len(found) - after :] == expected[row + 1 :], damaged
