"""Read human genes and the Gene Ontology from Bioconductor's GO.db and org.Hs.eg.db."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Sets = dict[int, set[str]]
"""What each gene has, by the gene's key in the database."""


class Annotations:
    """Both databases, found in an R site-library folder. A branch of GO is "bp", "cc" or "mf"."""

    def __init__(self, site_library: Path) -> None:
        genes, ontology = (
            f"{(site_library / file).resolve().as_uri()}?mode=ro"
            for file in ("org.Hs.eg.db/extdata/org.Hs.eg.sqlite", "GO.db/extdata/GO.sqlite")
        )
        self._connection = sqlite3.connect(genes, uri=True)
        self._connection.execute("ATTACH ? AS ontology", (ontology,))

    def query(self, sql: str) -> list[Any]:
        return self._connection.execute(sql).fetchall()

    def genes(self) -> dict[int, tuple[str, str]]:
        """Each gene's symbol and name, starting with the genes on which PubMed lists the most papers."""
        rows = self.query(
            "SELECT _id, symbol, gene_name FROM gene_info LEFT JOIN pubmed USING (_id)"
            " GROUP BY _id ORDER BY count(pubmed_id) DESC, symbol, _id"
        )
        return {gene: (symbol, name) for gene, symbol, name in rows}

    def domains(self) -> Sets:
        return _grouped(self.query("SELECT _id, pfam_id FROM pfam WHERE pfam_id IS NOT NULL"))

    def ec_numbers(self) -> Sets:
        return _grouped(self.query("SELECT _id, ec_number FROM ec"))

    def go_terms(self, branch: str, condition: str) -> Sets:
        """The terms that each gene is annotated with directly, under an SQL condition on go_id and evidence."""
        return _grouped(self.query(f"SELECT _id, go_id FROM go_{branch} WHERE {condition}"))

    def go_edges(self, branch: str) -> list[tuple[str, str]]:
        """The (parent, child) pairs joined by is_a or part_of."""
        return self.query(
            f"SELECT DISTINCT parent.go_id, child.go_id FROM go_{branch}_parents AS edge"
            " JOIN go_term AS parent ON parent._id = edge._parent_id JOIN go_term AS child ON child._id = edge._id"
            " WHERE relationship_type IN ('isa', 'part of') AND parent.go_id != 'all' ORDER BY 1, 2"
        )

    def go_definitions(self) -> dict[str, str]:
        """The definition of every current term that has one."""
        return dict(self.query("SELECT go_id, definition FROM go_term WHERE definition IS NOT NULL ORDER BY 1"))

    def go_names(self) -> dict[str, str]:
        """The name of every term: current, obsolete, or merged into another."""
        return dict(
            self.query(
                "SELECT go_id, term FROM go_term WHERE go_id != 'all' UNION SELECT go_id, term FROM go_obsolete"
                " UNION SELECT secondary, term FROM go_synonym JOIN go_term USING (_id) WHERE secondary IS NOT NULL"
                " ORDER BY 1"
            )
        )


def _grouped(pairs: Iterable[tuple[int, str]]) -> Sets:
    groups = defaultdict(set)
    for gene, item in pairs:
        groups[gene].add(item)
    return dict(groups)
