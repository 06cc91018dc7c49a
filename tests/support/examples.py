"""Small made-up files in every format, and ways to look at what they load as."""

import io
import zipfile

import numpy as np
import pandas as pd
from scipy import sparse

import hmlc_core as hc
from hmlc_core.formats.files import Upload

LISTED = """id,size,colour,labels
r1,1.5,red,café;b
r2,2.25,blue,b
r3,-0.5,red,c;café
r4,1200.5,blue,c
"""
WIDE = """id,size,colour,b,c,café
r1,1.5,red,1,0,1
r2,2.25,blue,1,0,0
r3,-0.5,red,0,1,1
r4,1200.5,blue,0,1,0
"""
LONG = "EntryID\tterm\taspect\nr1\tcafé\tX\nr1\tb\tX\nr2\tb\tY\nr3\tc\tX\nr3\tcafé\tX\nr4\tc\tX\n"
FEATURES = "id,size,colour\nr1,1.5,red\nr2,2.25,blue\nr3,-0.5,red\nr4,1200.5,blue\n"
SETS = [{"café", "b"}, {"b"}, {"c", "café"}, {"c"}]
EDGES = "parent,child\ntop,b\ntop,c\nc,café\n"
WIDE_SCORES = "id,top,b,c,café\nr1,0.2,0.9,0.1,0.6\nr2,0.9,0.8,0.3,0\nr3,0.7,0,0.5,0.75\nr4,0.8,0.1,0.7,0.2\n"
CAFA_SCORES = "AUTHOR team\nMODEL 1\nKEYWORDS sequence alignment.\nr1\ttop\t0.2\nr1\tb\t0.9\nr3\tcafé\t0.75\nEND\n"

MEKA = """% made up
@RELATION 'toy: -C 2 -other 1'
@attribute b {0,1}
@ATTRIBUTE 'it\\'s, 50%' {0,1}
@attribute size REAL
@attribute colour {red,'dark blue'}
@Data
1,0,1.5,red
0, 1, ?, "dark blue" % a remark
{0 1, 2 -3e1}
{}
1,1,2,?, {5}
"""
CLUS_TREE = """@relation toy
@attribute size numeric
@attribute class hierarchical 01/01/03,02,01/02
@data
1,01/01/03@02
2,?
{1 3, 2 01/02}
"""
CLUS_DAG = """@relation toy
@attribute size numeric
@attribute class hierarchical root/GO0003674,root/B,GO0003674/C,B/C
@data
1,C@B
2,C
"""
MULAN = "@relation toy\n@attribute 'a\\'s' {0,1}\n@attribute size numeric\n@attribute b {0,1}\n@data\n0,1.5,1\n1,2,0\n"
XML = """<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels"><label name="a&apos;s"><label name="b"/></label></labels>
"""
LIBSVM = "3,17 1:0.5 3:2\n 2:1\n3\n10 1:-1e1\n"
OBO = """format-version: 1.2

[Term]
id: GO:9000001
name: activity
namespace: function

[Term]
id: GO:9000002
name: binding
namespace: function
alt_id: GO:9000012
def: "Sticks to things." []
is_a: GO:9000001 ! activity

[Term]
id: GO:9000003
name: tight binding
namespace: function
relationship: part_of GO:9000002 ! binding
relationship: regulates GO:9000004 ! cutting
relationship: part_of GO:9000005 ! growth

[Term]
id: GO:9000004
name: cutting
namespace: function
is_a: GO:9000001 {source="x"} ! activity

[Term]
id: GO:9000005
name: growth
namespace: process

[Term]
id: GO:9000006
name: obsolete slicing
namespace: function
is_obsolete: true
replaced_by: GO:9000004

[Term]
id: GO:9000007
name: obsolete magic
namespace: function
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
GAF = "!gaf-version: 2.2\n" + "".join(
    f"DB\t{item}\t{symbol}\t{qualifier}\tGO:{term}\tREF:1\t{code}\t\tF\t\t\tprotein\ttaxon:1\t20200101\tDB\t\t\n"
    for item, symbol, qualifier, term, code in [
        ("P1", "ABC", "enables", 9000003, "IDA"),
        ("P1", "ABC", "NOT|enables", 9000004, "IDA"),
        ("P2", "DEF", "enables", 9000012, "IEA"),
        ("P2", "DEF", "enables", 9000006, "IMP"),
        ("P3", "GHI", "enables", 9000007, "IDA"),
        ("P3", "GHI", "involved_in", 9000005, "IDA"),
    ]
)


def uploads(files):
    return [Upload(name, text.encode() if isinstance(text, str) else text) for name, text in files.items()]


def read(files, **options):
    return hc.load(*uploads(files), **options)


def labelsets(data, matrix=None):
    return [{data.labels[column] for column in row.indices} for row in (data.Y if matrix is None else matrix)]


def edges(data):
    return set(data.hierarchy.to_networkx().edges)


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def assert_same(found, expected):
    for field in ("labels", "names", "row_names", "feature_names", "hierarchy", "has_truth"):
        assert getattr(found, field) == getattr(expected, field), field
    for field in ("Y", "X", "scores", "split"):
        ours, theirs = dense(getattr(found, field)), dense(getattr(expected, field))
        assert (ours is None) == (theirs is None), field
        np.testing.assert_array_equal(ours, theirs, err_msg=field)


def frame(text):
    return pd.read_csv(io.StringIO(text))


def workbook(text, **options):
    buffer = io.BytesIO()
    frame(text).to_excel(buffer, index=False, **options)
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
