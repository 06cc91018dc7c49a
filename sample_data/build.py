"""Rebuild the samples from Debian's r-bioc-go.db and r-bioc-org.hs.eg.db.

python -m sample_data.build /usr/lib/R/site-library
"""

import argparse
import gzip
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from hmlc_core.stratify import copy_groups, stratified_split
from sample_data.bioconductor import Annotations, Sets

HERE = Path(__file__).parent
SAMPLES = HERE / "hmlc_samples"
LABEL_GENES = 5  # a label stays if at least this many of the sample's genes have it
MOLECULAR_FUNCTION = "GO:0003674"
PROTEIN_BINDING = "GO:0005515"
BIOLOGICAL_PROCESS = "GO:0008150"
REGULATION = "GO:0065007"
# a label stays if at least that many of the texts lie under it
TEXTS = 2400
LABEL_TEXTS = 25
# None lies inside another, and those that hold most proteins (nucleus, cytosol, membrane) are left out.
COMPARTMENTS = [
    *("chromatin", "nucleolus", "nuclear speck", "PML body", "Cajal body", "nuclear envelope"),
    *("spliceosomal complex", "site of DNA damage", "chromosome, telomeric region", "replication fork"),
    *("kinetochore", "spindle", "centrosome", "midbody", "cleavage furrow", "cilium"),
    *("endoplasmic reticulum", "Golgi apparatus", "endosome", "lysosome", "autophagosome", "phagocytic vesicle"),
    *("mitochondrion", "peroxisome", "lipid droplet", "ribosome", "P-body", "cytoplasmic stress granule"),
    *("actin cytoskeleton", "focal adhesion", "lamellipodium", "ruffle", "filopodium", "cell-cell junction"),
    *("cell surface", "receptor complex", "membrane raft", "apical plasma membrane", "basolateral plasma membrane"),
    *("axon", "dendrite", "neuronal cell body", "extracellular space", "extracellular matrix"),
]


def molecular_functions(source: Annotations) -> dict[str, Any]:
    # A bare "protein binding" is on nearly every gene and says nothing about it.
    terms = source.go_terms("mf", f"evidence NOT IN ('IEA', 'ND') AND go_id != '{PROTEIN_BINDING}'")
    ontology = nx.DiGraph(source.go_edges("mf"))
    ontology.remove_node(MOLECULAR_FUNCTION)
    return sample(source, closed(terms, ontology), ontology, source.go_names(), rows=4000, domain_genes=6)


def enzymes(source: Annotations) -> dict[str, Any]:
    classes: Sets = {}
    tree = nx.DiGraph()
    for gene, numbers in source.ec_numbers().items():
        for number in numbers:
            digits = [digit for digit in number.split(".") if digit != "-"]
            path = [".".join(digits[: depth + 1]) for depth in range(len(digits))]
            tree.add_edges_from(pairwise(path))
            classes.setdefault(gene, set()).update(path)
    names = dict(line.split("\t") for line in (HERE / "ec_names.tsv").read_text("utf-8").splitlines())
    return sample(source, classes, tree, names, rows=2000, domain_genes=3)


def compartments(source: Annotations) -> dict[str, Any]:
    names = source.go_names()
    ontology = nx.DiGraph(source.go_edges("cc"))
    chosen = {term for term in ontology if names[term] in COMPARTMENTS}
    located = closed(source.go_terms("cc", "evidence = 'IDA'"), ontology)
    places = {gene: terms & chosen for gene, terms in located.items()}
    return sample(source, places, nx.DiGraph(), names, rows=1000, domain_genes=3)


def definitions(source: Annotations) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Definitions of biological processes, each tagged with the broad processes above it; and those tags' edges."""
    names = source.go_names()
    texts = source.go_definitions()
    ontology = nx.DiGraph(source.go_edges("bp"))
    # "Regulation of" terms are made from a template, and would be two fifths of the rows.
    ontology.remove_nodes_from([BIOLOGICAL_PROCESS, REGULATION, *nx.descendants(ontology, REGULATION)])
    narrow = [term for term in texts if term in ontology and ontology.in_degree(term) and ontology.out_degree(term) < 3]
    above = {
        term: nx.ancestors(ontology, term) for term in np.random.default_rng(0).permutation(narrow)[:TEXTS].tolist()
    }
    counts = Counter(ancestor for ancestors in above.values() for ancestor in ancestors)
    broad = ontology.subgraph(term for term, count in counts.items() if count >= LABEL_TEXTS)
    rows = []
    for term, ancestors in above.items():
        tags = sorted(names[tag] for tag in ancestors if tag in broad and ancestors.isdisjoint(broad.succ[tag]))
        if tags and term not in broad:
            rows.append((names[term], texts[term], "; ".join(tags)))
    edges = sorted((names[parent], names[child]) for parent, child in broad.edges)
    alone = sorted(("", names[tag]) for tag in nx.isolates(broad))
    return (
        pd.DataFrame(rows, columns=["name", "definition", "labels"]),
        pd.DataFrame(edges + alone, columns=["parent", "child"]),
    )


def closed(terms: Sets, ontology: nx.DiGraph) -> Sets:
    """Add every term's ancestors."""
    used = set().union(*terms.values()) & set(ontology)
    above = {term: nx.ancestors(ontology, term) | {term} for term in used}
    return {gene: set().union(*(above[term] for term in own & used)) for gene, own in terms.items()}


def frequent(sets: Sets, genes: list[int], at_least: int) -> set[str]:
    counts = Counter(item for gene in genes for item in sets[gene])
    return {item for item, count in counts.items() if count >= at_least}


def sample(
    source: Annotations,
    labelsets: Sets,
    hierarchy: nx.DiGraph,
    names: dict[str, str],
    *,
    rows: int,
    domain_genes: int,
) -> dict[str, Any]:
    """The most studied genes that have both a frequent domain and a frequent label."""
    described = source.genes()
    domains = source.domains()
    candidates = [gene for gene in described if gene in domains and labelsets.get(gene)]
    while True:
        genes = candidates[:rows]
        features = frequent(domains, genes, domain_genes)
        labels = frequent(labelsets, genes, LABEL_GENES)
        bare = {gene for gene in genes if not (domains[gene] & features and labelsets[gene] & labels)}
        if not bare:
            break
        candidates = [gene for gene in candidates if gene not in bare]
    feature_order = sorted(features)
    label_order = sorted(labels, key=lambda label: [part.zfill(4) for part in label.split(".")])
    X = indicator(domains, genes, feature_order)
    Y = indicator(labelsets, genes, label_order)
    return {
        "row_names": ["{} ({})".format(*described[gene]) for gene in genes],
        "feature_names": feature_order,
        "labels": label_order,
        "names": [names[label] for label in label_order],
        "edges": sorted(hierarchy.subgraph(labels).edges),
        "X": {"indices": X.indices.tolist(), "indptr": X.indptr.tolist()},
        "Y": {"indices": Y.indices.tolist(), "indptr": Y.indptr.tolist()},
        "split": stratified_split(Y, groups=copy_groups(X.astype(float))).tolist(),
    }


def indicator(sets: Sets, genes: list[int], columns: list[str]) -> sparse.csr_matrix:
    return sparse.csr_matrix(np.array([[item in sets[gene] for item in columns] for gene in genes]))


def save(content: object, path: Path) -> None:
    path.write_bytes(gzip.compress(json.dumps(content, separators=(",", ":")).encode(), mtime=0))
    print(f"{path.name}: {path.stat().st_size:,} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the samples.")
    parser.add_argument("site_library", type=Path, help="the R library folder that holds GO.db and org.Hs.eg.db")
    source = Annotations(parser.parse_args().site_library)
    save(molecular_functions(source), SAMPLES / "human_GO.json.gz")
    save(enzymes(source), SAMPLES / "human_EC.json.gz")
    save(compartments(source), SAMPLES / "human_compartments.json.gz")
    rows, edges = definitions(source)
    rows.to_csv(SAMPLES / "GO_definitions.csv.gz", index=False, compression={"method": "gzip", "mtime": 0})
    edges.to_csv(SAMPLES / "GO_definitions.hierarchy.csv", index=False)
    # Older data sets use terms that GO has since retired, under the names that they had then.
    names = {term: name.removeprefix("obsolete ") for term, name in source.go_names().items()}
    save(names, SAMPLES / "go_names.json.gz")


if __name__ == "__main__":
    main()
