"""Made-up files of a CAFA round: an ontology of three namespaces, true terms, information accretion and predictors."""

import numpy as np

NAMESPACES = ("biological_process", "cellular_component", "molecular_function")


def write_cafa_round(folder, seed=0, n_terms=25, n_proteins=40):
    """Writes go.obo, truth.tsv, ia.txt and predictions/{full,partial,leaves}.tsv. Returns the folder.

    ``full`` scores any terms of every protein, some by old identifiers. ``partial`` is sharper, but leaves out half
    the proteins and one namespace. ``leaves`` scores only terms without children.
    """
    random = np.random.default_rng(seed)
    terms = np.array([f"GO:{1000 * (space + 1) + term:07}" for space in range(3) for term in range(n_terms)])
    stanzas, has_child = ["format-version: 1.2\n"], np.zeros(len(terms), dtype=bool)
    for column, term in enumerate(terms):
        space, place = divmod(column, n_terms)
        parents = column - place + np.unique(random.integers(place, size=2)) if place else np.arange(0)
        has_child[parents] = True
        links = [f"{kind} {terms[up]}\n" for kind, up in zip(("is_a:", "relationship: part_of"), parents, strict=False)]
        about = f"id: {term}\nname: term {column}\nnamespace: {NAMESPACES[space]}\nalt_id: {_old(term)}\n"
        stanzas.append(f"[Term]\n{about}{''.join(links)}")
    (folder / "go.obo").write_text("\n".join(stanzas))

    true = random.random((n_proteins, len(terms))) < 0.06
    true[:, 1] |= ~true.any(axis=1)
    (folder / "truth.tsv").write_text("".join(f"P{row:05}\t{terms[column]}\n" for row, column in np.argwhere(true)))
    bits = random.exponential(2, len(terms)) * (random.random(len(terms)) < 0.9) * (np.arange(len(terms)) % n_terms > 0)
    (folder / "ia.txt").write_text("".join(f"{term}\t{value}\n" for term, value in zip(terms, bits, strict=True)))

    some = (np.arange(n_proteins) % 2 == 0)[:, None] & (np.arange(len(terms)) < 2 * n_terms)
    (folder / "predictions").mkdir()
    for name, sharpness, listed in (("full", 0.4, True), ("partial", 0.6, some), ("leaves", 0.2, ~has_child)):
        scores = (sharpness * true + (1 - sharpness) * random.random(true.shape)).round(2)
        kept = np.argwhere(listed & (true | (random.random(true.shape) < 0.4)))
        lines = [
            f"P{row:05}\t{_old(terms[column]) if row == 3 else terms[column]}\t{scores[row, column]}\n"
            for row, column in kept
        ]
        (folder / "predictions" / f"{name}.tsv").write_text("".join([*lines, f"P99999\t{terms[-1]}\t0.5\n"]))
    return folder


def _old(term):
    return term.replace("GO:0", "GO:9")
